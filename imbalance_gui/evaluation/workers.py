"""Worker processes that run trials, and that can be killed in the middle of one."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, Self

from imbalance_gui.engine.registry import Registry, described
from imbalance_gui.messages import Refusal

from .measures import Answers
from .study import FOLDS, Study
from .trial import Fold, Trial

_POLL_SECONDS = 0.05
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


class Workers:
    """Start them early: they load their libraries while the table is being prepared."""

    def __init__(self, count: int | None = None) -> None:
        from joblib import cpu_count

        self._lanes = [_Lane() for _ in range(count or min(cpu_count(), FOLDS))]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for lane in self._lanes:
            lane.stop()

    def run(
        self, study: Study, trials: Iterable[Trial], waiting: Callable[[], None]
    ) -> Iterator[tuple[Trial, Answers | str]]:
        """Give each trial's answers, or why it failed, as they come.

        `waiting` is called often. If it raises, the trials under way are killed.
        """
        trials = iter(trials)
        queue: list[Trial] = []
        owners: dict[int, _Lane] = {}
        running: dict[Future[Answers | str], tuple[_Lane, Trial]] = {}

        def start(lane: _Lane) -> None:
            queue.extend(islice(trials, 2 * study.fold_count + 1 - len(queue)))
            if queue:
                # A worker keeps to its folds, whose rules and neighbours it has found already.
                own = (trial for trial in queue if owners.setdefault(trial.fold, lane) is lane)
                trial = next(own, queue[0])
                queue.remove(trial)
                running[lane.submit(study, trial)] = lane, trial

        try:
            for lane in self._lanes:
                start(lane)
            while running:
                waiting()
                for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    lane, trial = running.pop(future)
                    try:
                        answers = future.result()
                    except BrokenExecutor:
                        lane.stop()
                        answers = "It ended the process that ran it, perhaps for lack of memory."
                    start(lane)
                    yield trial, answers
        finally:
            for lane, _ in running.values():
                lane.stop()


class _Lane:
    """One process with an executor of its own, so that a crash is pinned on the right trial."""

    def __init__(self) -> None:
        self._executor: Any = None
        self._start()

    def _start(self) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        watched, self._lifeline = multiprocessing.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(
            1, context=_context(), initializer=_settle, initargs=(watched,), env=_ONE_THREAD
        )
        self._study: Study | None = None
        self._executor.submit(_load)

    def submit(self, study: Study, trial: Trial) -> Future[Answers | str]:
        if self._executor is None:
            self._start()
        unsent, self._study = None if study is self._study else study, study
        try:
            return self._executor.submit(_run, trial, unsent)
        except BrokenExecutor as error:
            failed: Future[Answers | str] = Future()
            failed.set_exception(error)
            return failed

    def stop(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
            self._lifeline.close()
            self._executor = None


def _context() -> Any:
    # loky starts a worker with `python -m`, which a bundled application does not understand.
    # Its entry point must call multiprocessing.freeze_support() for this to work.
    return multiprocessing.get_context("spawn") if getattr(sys, "frozen", False) else None


# What follows runs in a worker.

_folds: Callable[[int], Fold]


def _settle(lifeline: Connection) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        # Workers fill every core, and the window must still get its turn at once.
        os.nice(10)
    warnings.simplefilter("ignore")
    # What a plugin prints must not end up in the JSON.
    sys.stdout = sys.stderr


@cache
def _registry() -> Registry:
    return Registry.load()


def _load() -> None:
    from threadpoolctl import threadpool_limits

    # Importing leaves no garbage, and looking for some would delay the first result.
    gc.disable()
    # Importing makes many objects and no garbage.
    gc.disable()
    import_module("sklearn.linear_model")
    gc.freeze()
    gc.enable()
    gc.freeze()
    gc.enable()
    threadpool_limits(1)


def _run(trial: Trial, study: Study | None) -> Answers | str:
    global _folds
    if study is not None:
        _folds = cache(lambda fold: Fold(study, fold, _registry()))
    try:
        return _folds(trial.fold).run(trial)
    except Refusal as refusal:
        return str(refusal)
    except Exception as error:
        return f"It failed with {described(error)}."
