"""Everything that needs the engine. It is built once the start page is on screen."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.summary import change_sentence
from imbalance_gui.engine.workbench import Workbench
from imbalance_gui.messages import Level, quoted

from .assets import TWO_COLUMNS
from .commands import Commands
from .jobs import Runner
from .messages import Message
from .preferences import Preferences
from .recovery import Recovery
from .state import State
from .workspace import Workspace

_KEEP_AFTER_MS = 400


class Session(QObject):
    def __init__(self, parent: QObject, registry: Registry, preferences: Preferences) -> None:
        super().__init__(parent)
        self.state = State(self, registry)
        self.workspace = Workspace(self.state)
        self.commands = Commands(self.state, self.workspace, preferences)
        self.recovery = Recovery()
        self._keep_soon = QTimer(self, singleShot=True, interval=_KEEP_AFTER_MS)
        self._keep_soon.timeout.connect(self._keep)
        self.state.result_changed.connect(self._keep_soon.start)
        self.state.not_opened.connect(self._offer_options)

    @property
    def sentence(self) -> str:
        return change_sentence(self.state.result) if self.state.result else ""

    def open(self, source: Path | str) -> None:
        if isinstance(source, Path) and source.suffix.lower() == ".json" and self.state.result:
            self.commands.open_recipe(source)
        else:
            self.state.open(source)

    def warm_up(self) -> None:
        """Balance a small example unseen, so that the first real table pays for no import."""
        registry, example = self.state.registry, Workbench(TWO_COLUMNS.path)
        work = partial(example.result, Recipe(), registry)
        Runner(self, self.state.report).start(work, lambda _: None)

    def offer_recovery(self) -> None:
        if abandoned := self.recovery.take_abandoned():
            text = f"Imbalance GUI ended unexpectedly while {quoted(abandoned[0].name)} was open."
            again = {"Open it with the same settings": partial(self.state.open, *abandoned)}
            self.state.told.emit(Message(text, Level.INFO, again))

    def end(self) -> None:
        self._keep_soon.stop()
        self.state.stop()
        self.recovery.forget()
        if self.commands.dialog:
            self.commands.dialog.reject()

    def _keep(self) -> None:
        if result := self.state.result:
            self.recovery.keep(result.setup.table.path, result.recipe)

    def _offer_options(self, source: Path | str, message: Message) -> None:
        actions = dict(message.actions)
        if isinstance(source, str) or source.is_file():
            actions["Choose how to read it…"] = partial(self.commands.open_with_options, source)
        self.state.told.emit(Message(message.text, actions=actions))
