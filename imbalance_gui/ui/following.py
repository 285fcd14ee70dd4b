"""A view that follows the result, and works only while it can be seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from imbalance_gui.engine.result import Result
from imbalance_gui.engine.setup import Setup

from .jobs import Runner
from .state import State


class ResultView(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.runner = Runner(self, state.report)
        self._asked: Result | None = None
        self._setup: Setup | None = None
        state.result_changed.connect(self._follow)

    def refresh(self, result: Result) -> None:
        """Show a result, through `runner` if that takes any time."""
        raise NotImplementedError

    def forget(self) -> None:
        """Stop showing what belongs to another table or another class column."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        result = self.state.result
        if result is None or result is self._asked:
            return
        old, new = self._setup, result.setup
        if old is None or old.table is not new.table or old.target != new.target:
            self.runner.cancel()
            self._setup = self._asked = None
            self.forget()
        if self.isVisible():
            self._asked, self._setup = result, new
            self.refresh(result)
