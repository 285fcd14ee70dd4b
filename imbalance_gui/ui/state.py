"""What the window is working on. Panels show it and ask it for changes."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal

from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.result import Result
from imbalance_gui.engine.setup import Setup
from imbalance_gui.engine.summary import result_notices
from imbalance_gui.engine.workbench import Steps, Workbench
from imbalance_gui.evaluation.balanced_file import balanced_signs
from imbalance_gui.messages import Level, Notice

from .history import History, edited, fitted
from .jobs import Runner
from .messages import Message, error_message

_TUNING = ("ratio", "counts", "seed", "parameters", "test_share")
_WORTH_WAITING_SECONDS = 0.3
_CHECKS_DELAY_MS = 120


class State(QObject):
    """`recipe` is what the user has asked for, and `result` the last one that worked.

    A request that fails or is cancelled puts the recipe back to the result's.
    """

    recipe_changed = Signal()
    result_changed = Signal()
    notices_changed = Signal()
    registry_changed = Signal()
    opened = Signal()
    not_opened = Signal(object, object)
    """The file or pasted text, and the Message that says why."""
    told = Signal(object)
    """A Message, or None to take the last one away."""

    def __init__(self, parent: QObject, registry: Registry) -> None:
        super().__init__(parent)
        self.registry = registry
        self.workbench: Workbench | None = None
        self.result: Result | None = None
        self.notices: list[Notice] | None = None
        """None until the checks have caught up with the result."""
        self.history = self._good = History(Recipe())
        self.opening: Workbench | None = None
        self.runner = Runner(self, self._failed)
        self._checker = Runner(self, self.report)
        self._signs: WeakKeyDictionary[Setup, Notice | None] = WeakKeyDictionary()
        self._check_soon = QTimer(self, singleShot=True, interval=_CHECKS_DELAY_MS)
        self._check_soon.timeout.connect(self._check)

    @property
    def recipe(self) -> Recipe:
        return self.history.present

    @property
    def is_current(self) -> bool:
        """Whether the result is that of the settings on show."""
        return self.result is not None and not self.runner.busy

    def report(self, error: BaseException) -> None:
        self.told.emit(error_message(error))

    def open(self, source: Path | str | Workbench, recipe: Recipe | None = None) -> None:
        """Open a file or pasted cells. What is open now stays until that has worked."""
        self.history = self._good
        self.opening = source if isinstance(source, Workbench) else Workbench(source)
        self._request(self.opening, History(recipe or Recipe()))

    def change(self, setting: tuple[str, ...], value: object) -> None:
        """Change one setting of the recipe, such as ("ratio",)."""
        recipe = edited(self.recipe, setting, value, self.registry)
        if recipe != self.recipe:
            tuning = setting[0] in _TUNING
            history = self.history.then(recipe, setting if tuning else None)
            self._go(history, queue=tuning and self._worth_waiting(), refit=setting[0] == "read")

    def apply(self, recipe: Recipe) -> None:
        """Change many settings as one step."""
        if recipe != self.recipe:
            self._go(self.history.then(recipe))

    def undo(self) -> None:
        if self.history.past:
            self._go(self.history.undone())

    def redo(self) -> None:
        if self.history.future:
            self._go(self.history.redone())

    def cancel(self) -> None:
        if job := self.runner.job:
            self.runner.cancel()
            self._go_back()
            stopped = f"Stopped: {job.step}. " if job.step else "Stopped. "
            self.told.emit(Message(stopped + "Nothing has changed.", Level.INFO))

    def stop(self) -> None:
        """Start no more work: the window is closing."""
        self._check_soon.stop()

    def use_registry(self, registry: Registry) -> None:
        """Take reloaded plugins. A method that has gone gives way to the default."""
        ids = {method.id for method in registry.methods}
        recipe = self._good.present
        if recipe.method not in ids:
            recipe = replace(recipe, method=Recipe().method, counts={})
        if recipe.clean not in ids:
            recipe = replace(recipe, clean=None)
        self.registry = registry
        self.history = self._good = replace(self._good, present=recipe)
        self.registry_changed.emit()
        self._go(self.history)

    def _go(self, history: History, queue: bool = False, refit: bool = False) -> None:
        if self.workbench is None or self.opening:
            return
        try:
            for id in filter(None, [history.present.method, history.present.clean]):
                self.registry.method(id)
        except Exception as error:
            self.report(error)
            return
        self.history = history
        self._request(self.workbench, history, queue, refit)

    def _request(
        self, workbench: Workbench, history: History, queue: bool = False, refit: bool = False
    ) -> None:
        registry = self.registry

        def work(steps: Steps) -> Result:
            recipe = history.present
            if refit:
                recipe = fitted(recipe, workbench.table(recipe.read, steps))
            return workbench.result(recipe, registry, steps)

        self._check_soon.stop()
        self._checker.cancel()
        self.told.emit(None)
        self.runner.start(
            work, lambda result: self._arrived(workbench, history, result), queue=queue
        )
        self.recipe_changed.emit()

    def _worth_waiting(self) -> bool:
        """Let a running job finish if it is quick, or if it is finding neighbours for the first
        time: they are cached, so starting again would only throw that work away."""
        job, result = self.runner.job, self.result
        if job is None or result is None:
            return True
        shown, asked = result.recipe, self.recipe
        is_cold = shown.method != asked.method or shown.roles != asked.roles
        return job.age < _WORTH_WAITING_SECONDS or is_cold

    def _arrived(self, workbench: Workbench, history: History, result: Result) -> None:
        is_new = workbench is not self.workbench
        self._good = replace(history, present=result.recipe)
        if is_new or history is self.history:
            self.history = self._good
        self.workbench, self.result, self.notices, self.opening = workbench, result, None, None
        self.result_changed.emit()
        self.recipe_changed.emit()
        self.notices_changed.emit()
        if is_new:
            self.opened.emit()
        self._check_soon.start()

    def _failed(self, error: Exception) -> None:
        opening, message = self.opening, error_message(error)
        self._go_back()
        if opening:
            self.not_opened.emit(opening.source, message)
        else:
            self.told.emit(message)

    def _go_back(self) -> None:
        self.history, self.opening = replace(self._good, gesture=None), None
        self.recipe_changed.emit()
        self._check_soon.start()

    def _check(self) -> None:
        result = self.result
        if result and self.notices is None and self.is_current:
            self._checker.start(partial(self._notices_of, result), self._checked)

    def _notices_of(self, result: Result, steps: Steps) -> list[Notice]:
        setup = result.setup
        if setup not in self._signs:
            self._signs[setup] = balanced_signs(setup, steps("Checking"))
        return [*filter(None, [self._signs[setup]]), *result_notices(result)]

    def _checked(self, notices: list[Notice]) -> None:
        self.notices = [*self.registry.notices, *notices]
        self.notices_changed.emit()
