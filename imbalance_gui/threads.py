"""Runs chunks of work side by side, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from imbalance_gui.messages import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKERS = min(os.cpu_count() or 1, 6)


def awaited(future: Future[Result], tick: Callable[[], None]) -> Result:
    """`tick` is called on the caller's thread while it waits, and may raise to stop."""
    tick()
    while wait([future], timeout=0.1).not_done:
        tick()
    return future.result()


def in_order(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    tick: Callable[[], None],
    workers: int = _WORKERS,
    ahead: int = 0,
) -> Iterator[Result]:
    """Like `map`, with `tick` as in `awaited`. `ahead` lets more results wait to be taken."""
    pool = ThreadPoolExecutor(workers)
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > max(2 * workers, ahead):
                yield awaited(running.popleft(), tick)
        while running:
            yield awaited(running.popleft(), tick)
    finally:
        # After a cancellation, a library call that cannot be interrupted is left to end by itself.
        pool.shutdown(wait=False, cancel_futures=True)


def each(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress,
    workers: int = _WORKERS,
) -> list[Result]:
    results: list[Result] = []

    def tick() -> None:
        progress(len(results) / len(items))

    for result in in_order(work, items, tick, workers, len(items)):
        results.append(result)
    return results
