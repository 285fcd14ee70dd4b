"""`imbalance-gui [FILE]`"""

from argparse import Namespace

from imbalance_gui.ui.app import open_window


def run(options: Namespace) -> int:
    return open_window(options.file)
