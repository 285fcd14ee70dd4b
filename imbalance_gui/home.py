"""Where the user's settings, log and drop-in plugins are kept."""

import os
from pathlib import Path

from platformdirs import user_config_path


def home_folder() -> Path:
    return Path(
        os.environ.get("IMBALANCE_GUI_HOME") or user_config_path("imbalance-gui", appauthor=False)
    )
