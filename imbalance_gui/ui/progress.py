"""What is running, how long it has left, and Cancel."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from .jobs import Runner
from .widgets import ShortLabel, button, explain, row

# Quick jobs would only make it flicker.
_SHOWN_AFTER = 0.25


class ProgressStrip(QWidget):
    """Visible only while one of its runners has been busy for a moment."""

    def __init__(self) -> None:
        super().__init__()
        self._watched: dict[Runner, Callable[[], object] | None] = {}
        self.text = ShortLabel(look="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        explain(self._bar, "Progress")
        self.cancel = button("Cancel", self.stop, "Stop this work and keep what you had", "link")
        self.setLayout(row(self.text, self._bar, self.cancel))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._update)
        self.hide()

    def watch(self, runner: Runner, cancel: Callable[[], object] | None = None) -> None:
        self._watched[runner] = cancel or runner.cancel
        runner.busy_changed.connect(self._update)

    def watch_to_the_end(self, runner: Runner) -> None:
        """For work that the window cannot do without, and that therefore has no Cancel."""
        self.watch(runner)
        self._watched[runner] = None

    def stop(self) -> None:
        for runner, cancel in self._watched.items():
            if runner.busy and cancel:
                cancel()

    def _update(self) -> None:
        runner = next((runner for runner in self._watched if runner.job), None)
        if runner is None or (job := runner.job) is None:
            self._timer.stop()
            self.hide()
            return
        if not self._timer.isActive():
            self._timer.start()
        if job.age > _SHOWN_AFTER:
            self.text.setText(f"{job.step or 'Working'}…{_time_left(job.seconds_left)}")
            self._bar.setRange(0, 1000 if job.fraction > 0 else 0)
            self._bar.setValue(round(1000 * min(1.0, job.fraction)))
            self.cancel.setVisible(self._watched[runner] is not None)
            self.show()


def _time_left(seconds: float | None) -> str:
    if seconds is None or seconds < 1:
        return ""
    return f" about {seconds / 60:.0f} min left" if seconds > 90 else f" about {seconds:.0f} s left"
