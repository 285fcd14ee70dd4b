"""Take the docs' screenshots from the real window, on the made-up card customers."""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from imbalance_gui.ui.app import share_time_with_jobs
from imbalance_gui.ui.assets import CARD_CUSTOMERS
from imbalance_gui.ui.jobs import Runner, wait_for_jobs
from imbalance_gui.ui.theme import theme
from imbalance_gui.ui.window import MainWindow

FOLDER = Path(__file__).parent.parent / "docs" / "images"


def settle(window: MainWindow) -> None:
    quiet = 0
    while quiet < 3:
        loop = QEventLoop()
        QTimer.singleShot(100, loop.quit)
        loop.exec()
        quiet = 0 if any(runner.busy for runner in window.findChildren(Runner)) else quiet + 1


def main(folder: Path) -> None:
    app = QApplication([])
    share_time_with_jobs(app)
    window = MainWindow()
    theme().choose("light")

    def shoot(name: str, widget: QWidget = window) -> None:
        settle(window)
        assert widget.grab().save(str(folder / f"{name}.png"))

    window.resize(960, 580)
    window.show()
    shoot("start")
    window.resize(1360, 760)
    window.open(CARD_CUSTOMERS.path)
    settle(window)
    state, space, commands = window.session.state, window.session.workspace, window.session.commands
    state.change(("method",), "borderline-smote-1")
    state.change(("ratio",), 0.12)
    shoot("window")
    state.change(("method",), "smote")
    space.tabs.setCurrentWidget(space.columns)
    space.columns.pages.buttons[2].click()
    shoot("columns")
    space.tabs.setCurrentWidget(space.compare)
    space.compare.controls.compare.click()
    shoot("compare")
    commands.export()
    commands.dialog.with_test.click()
    commands.dialog.name.setText("card-customers-balanced.csv")
    shoot("export", commands.dialog)
    window.close()
    wait_for_jobs(10)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["IMBALANCE_GUI_HOME"] = home
        main(Path(sys.argv[1]) if sys.argv[1:] else FOLDER)
