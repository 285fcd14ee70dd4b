import csv
import gc

import pytest
from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from imbalance_gui.ui.assets import CARD_CUSTOMERS
from imbalance_gui.ui.jobs import Runner, wait_for_jobs
from imbalance_gui.ui.window import MainWindow


class Driver:
    """A real main window, and the few steps that most tests take with it."""

    def __init__(self):
        self.window = MainWindow()
        self.window.resize(1280, 680)
        self.window.show()
        self.wait(lambda: self.window.session is not None)
        self.state = self.window.session.state
        self.workspace = self.window.session.workspace
        self.commands = self.window.session.commands

    @property
    def message(self):
        banner = self.window.banner
        return "" if banner.isHidden() else banner.text.text()

    @property
    def counts(self):
        outcome = self.state.result.outcome
        return dict(zip(outcome.features.classes, outcome.counts.tolist(), strict=True))

    def wait(self, condition, seconds=60):
        """Run the real event loop, which lets worker threads run too, until a condition holds."""
        loop, poll, limit = QEventLoop(), QTimer(interval=2), QTimer(singleShot=True)
        poll.timeout.connect(lambda: condition() and loop.exit(0))
        limit.timeout.connect(lambda: loop.exit(1))
        poll.start()
        limit.start(seconds * 1000)
        timed_out = loop.exec()
        for timer in (poll, limit):
            timer.stop()
            timer.timeout.disconnect()
        assert not timed_out

    def settle(self, checks=False):
        runners = self.window.findChildren(Runner)
        self.wait(
            lambda: (
                not any(runner.busy for runner in runners)
                and not (checks and self.state.notices is None)
            )
        )

    def open(self, source=CARD_CUSTOMERS.path):
        self.window.open(source)
        self.settle()

    def choose(self, chooser, value):
        chooser.setCurrentIndex(chooser.values.index(value))
        self.settle()

    def export(self, path):
        self.workspace.top.export.click()
        dialog = self.commands.dialog
        dialog.name.setText(str(path))
        self.wait(dialog.save.isEnabled)
        dialog.save.click()
        self.settle()

    def exported_rows(self, path):
        self.export(path)
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def close(self):
        self.commands.writer.cancel()
        self.window.close()
        assert wait_for_jobs(30), "a job outlived its window"
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def launch(qtbot):
    """Starts windows. As in the application, only the window's thread collects garbage."""
    drivers = []
    gc.disable()

    def start():
        drivers.append(Driver())
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()
    drivers.clear()
    gc.collect(1)
    gc.enable()


@pytest.fixture
def app(launch):
    return launch()


@pytest.fixture
def cards(app):
    """A window with the card customers open."""
    app.open()
    return app
