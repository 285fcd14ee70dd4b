"""Lets a search report progress and be cancelled without a method passing anything to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from imbalance_gui.messages import Progress, no_progress

_HALF_THE_BAR = 1e8
"""A search of this many pairs of rows takes half of what is left of the progress bar."""


class Watch:
    """Merges a method's own reports and its searches' into one share that never goes back."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._done = self._reported = 0.0
        self._stride = 1.0

    def report(self, done: float) -> None:
        if done > self._reported:
            # A method that reports its own steps leaves a search no more room than one step.
            self._stride, self._reported = done - self._reported, done
        self._advance(done)

    def _advance(self, done: float) -> None:
        self._done = min(1.0, max(self._done, float(done)))
        self._progress(self._done)

    def search(self, pairs: int) -> Progress:
        start = self._done
        room = max(0, min(1, self._reported + self._stride) - start)
        span = 0.9 * room * pairs / (pairs + _HALF_THE_BAR)
        return lambda done: self._advance(start + span * done)


_current: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching(progress: Progress) -> Iterator[Progress]:
    """Send this thread's searches to `progress`, and give the Progress for the work around them."""
    watch = Watch(progress)
    token = _current.set(watch)
    try:
        yield watch.report
    finally:
        _current.reset(token)


def search_progress(pairs: int) -> Progress:
    """The Progress for a search that compares so many pairs of rows."""
    watch = _current.get()
    return watch.search(pairs) if watch else no_progress
