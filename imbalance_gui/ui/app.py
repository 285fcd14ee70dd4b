"""Start the application, and end it cleanly."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from imbalance_gui.messages import Refusal

from .jobs import wait_for_jobs
from .window import TITLE, MainWindow

_COLLECT_MS = 500
_SECONDS_TO_END = 3


def open_window(file: Path | None) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise Refusal("There is no display for the window. --help lists what works without one.")
    app = QApplication.instance() or QApplication([TITLE])
    app.setApplicationName(TITLE)
    share_time_with_jobs(app)
    window = MainWindow()
    sys.excepthook = lambda kind, error, trace: window.report(error)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: window.close())
    window.show()
    if file:
        window.open(file)
    status = app.exec()
    if not wait_for_jobs(_SECONDS_TO_END):
        # Python would crash if it shut down around a thread that is stuck in a plugin.
        os._exit(status)
    return status


def share_time_with_jobs(owner: QObject) -> None:
    """Keep the window smooth and safe beside worker threads."""
    sys.setswitchinterval(0.0005)
    # A collection on a worker's thread would destroy widgets there, which Qt does not survive.
    gc.disable()
    timer = QTimer(owner, interval=_COLLECT_MS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    young, middle, old = gc.get_count()
    if young > 700:
        gc.collect(2 if old > 10 else 1 if middle > 5 else 0)
