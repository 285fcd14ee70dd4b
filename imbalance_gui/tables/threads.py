"""Runs chunks of work side by side, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from imbalance_gui.api.messages import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKERS = min(os.cpu_count() or 1, 6)


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], tick: Callable[[], None]
) -> Iterator[Result]:
    """Like `map`. `tick` is called on the caller's thread while it waits, and may raise to stop."""

    def finished(future: Future[Result]) -> Result:
        tick()
        while wait([future], timeout=0.1).not_done:
            tick()
        return future.result()

    pool = ThreadPoolExecutor(_WORKERS, thread_name_prefix="tables")
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * _WORKERS:
                yield finished(running.popleft())
        while running:
            yield finished(running.popleft())
    finally:
        # After a cancellation, a library call that cannot be interrupted is left to end by itself.
        pool.shutdown(wait=False, cancel_futures=True)


def each(work: Callable[[Item], Result], items: list[Item], progress: Progress) -> list[Result]:
    results: list[Result] = []
    for result in in_order(work, items, lambda: progress(len(results) / len(items))):
        results.append(result)
    return results


def part(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a stage that fills `start` to `end` of the whole."""
    return lambda done: progress(start + (end - start) * min(done, 1))
