"""Running long work on threads in a way that the user can cancel."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, TypeVar

from imbalance_gui.messages import Progress
from imbalance_gui.threads import awaited, each

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Blas:
    """Holds matrix products to one thread each for as long as anyone asks for that."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = self._cores = 0
        self._limit: Any = None

    @cached_property
    def _controller(self) -> Any:
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController().select(user_api="blas")

    @contextmanager
    def single(self) -> Iterator[int]:
        """Gives the cores that BLAS would have used, which respects joblib's limits on workers."""
        with self._lock:
            if not self._users:
                threads = [pool.num_threads for pool in self._controller.lib_controllers]
                self._cores = max(threads, default=os.cpu_count() or 1)
                self._limit = self._controller.limit(limits=1)
            self._users += 1
        try:
            yield self._cores
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limit.restore_original_limits()


_BLAS = _Blas()


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress
) -> list[Result]:
    """Do short pieces of work on all cores, and give the results in order.

    Matrix products run on one thread each, so the results do not depend on the number of cores.
    """

    def piece(item: Item) -> Result:
        # A piece that outlives a cancellation would otherwise fight the next job for cores.
        with _BLAS.single():
            return work(item)

    with _BLAS.single() as cores:
        if len(items) == 1:
            progress(0)
            return [work(items[0])]
        return each(piece, items, progress, cores)


def interruptibly(work: Callable[[], Result], progress: Progress) -> Result:
    """Make one long call that cannot report progress. On Cancel it is left to finish unheeded."""
    future: Future[Result] = Future()

    def call() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return awaited(future, partial(progress, 0))
