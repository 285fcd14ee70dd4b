"""Work off the window's thread. The newest request wins, and stale results are dropped."""

import ctypes
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from imbalance_gui.messages import Cancelled, Progress

T = TypeVar("T")
Work = Callable[[Callable[[str], Progress]], T]

_NAME = "imbalance-gui job"
_WAIT_FOR_CANCELLED_MS = 200
_FORCE_AFTER_MS = 10_000


class Job:
    """One piece of work on a thread of its own, so that one that hangs blocks no other."""

    def __init__(
        self, work: Work[Any], done: Callable[[Any], object], failed: Callable[[Exception], object]
    ) -> None:
        self.work, self.done, self.failed = work, done, failed
        self.cancelled = False
        self.step = ""
        self.fraction = 0.0
        self.started = self._step_started = time.monotonic()
        self.thread: threading.Thread | None = None

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    @property
    def seconds_left(self) -> float | None:
        """Of the present step, once there is enough to go on."""
        spent = time.monotonic() - self._step_started
        if spent < 2 or not 0 < self.fraction < 1:
            return None
        return spent * (1 - self.fraction) / self.fraction

    def steps(self, step: str) -> Progress:
        self.step, self._step_started = step, time.monotonic()
        self._progress(0)
        return self._progress

    def _progress(self, done: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = done

    def force(self) -> None:
        """Raise Cancelled inside code that never reports progress, such as a plugin's loop."""
        if self.thread and self.thread.is_alive():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self.thread.ident or 0), ctypes.py_object(Cancelled)
            )


class Runner(QObject):
    """Runs one job at a time. `done` and `failed` are called on the window's thread."""

    busy_changed = Signal()
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject, failed: Callable[[Exception], object]) -> None:
        super().__init__(parent)
        self._failed = failed
        self._running: Job | None = None
        self._next: Job | None = None
        self._patience = QTimer(self, singleShot=True, interval=_WAIT_FOR_CANCELLED_MS)
        self._patience.timeout.connect(self._abandon)
        self._ended.connect(self._deliver)

    @property
    def job(self) -> Job | None:
        """The job whose result will come next."""
        return self._running if self._running and not self._running.cancelled else self._next

    @property
    def busy(self) -> bool:
        return self.job is not None

    def start(self, work: Work[T], done: Callable[[T], object], *, queue: bool = False) -> None:
        """Replace any earlier request. With `queue`, one that is running may finish first."""
        if not queue:
            self._stop()
        self._next = Job(work, done, self._failed)
        if self._running is None:
            self._start_next()
        self.busy_changed.emit()

    def cancel(self) -> None:
        self._next = None
        self._stop()
        self.busy_changed.emit()

    def _stop(self) -> None:
        if self._running and not self._running.cancelled:
            self._running.cancelled = True
            self._patience.start()

    def _abandon(self) -> None:
        if self._running:
            QTimer.singleShot(_FORCE_AFTER_MS, self._running.force)
        self._start_next()

    def _start_next(self) -> None:
        self._patience.stop()
        job = self._running = self._next
        self._next = None
        if job:
            job.thread = threading.Thread(target=self._run, args=[job], name=_NAME, daemon=True)
            job.thread.start()

    def _run(self, job: Job) -> None:
        value = error = None
        try:
            value = job.work(job.steps)
        except Cancelled:
            job.cancelled = True
        except Exception as raised:
            error = raised
        with suppress(RuntimeError):  # The window has closed.
            self._ended.emit(job, value, error)

    def _deliver(self, job: Job, value: object, error: Exception | None) -> None:
        if job is not self._running:
            return
        superseded = self._next is not None
        self._start_next()
        if not job.cancelled and error is None:
            job.done(value)
        elif not job.cancelled and error is not None and not superseded:
            job.failed(error)
        self.busy_changed.emit()


def stop_jobs(owner: QObject) -> None:
    for runner in owner.findChildren(Runner):
        runner.cancel()


def wait_for_jobs(seconds: float) -> bool:
    """Whether every job's thread ended in time."""
    deadline = time.monotonic() + seconds
    threads = [thread for thread in threading.enumerate() if thread.name == _NAME]
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))
    return not any(thread.is_alive() for thread in threads)
