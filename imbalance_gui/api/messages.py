from imbalance_gui.messages import *  # noqa: F403
