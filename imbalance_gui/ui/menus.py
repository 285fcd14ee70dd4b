"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from imbalance_gui import __version__
from imbalance_gui.messages import Level

from .assets import EXAMPLES
from .messages import Message
from .theme import CHOICES, theme

if TYPE_CHECKING:
    from .session import Session
    from .window import MainWindow

Key = QKeySequence.StandardKey
Keys = QKeySequence.StandardKey | str


def _has_table(session: "Session") -> bool:
    return session.state.result is not None


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[Session], bool]] = {}
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        help = bar.addMenu("&Help")
        for example in EXAMPLES:
            self._add(help, f"Example: {example.title}", partial(window.open, example.path))
        help.addSeparator()
        self._add(help, "&About Imbalance GUI", self._about)
        window.changed.connect(self._enable)
        self._enable()

    def _fill_file(self, menu: QMenu) -> None:
        self._add(menu, "&Open…", self._window.choose_file, Key.Open)
        self._recent = menu.addMenu("Open recen&t")
        menu.aboutToShow.connect(self._fill_recent)
        self._on_table(menu, "&Change how it is read…", lambda s: s.commands.change_reading())
        menu.addSeparator()
        self._on_table(menu, "&Export…", lambda s: s.commands.export(), "Ctrl+E")
        self._on_table(menu, "Save p&icture…", lambda s: s.commands.save_picture())
        self._on_table(menu, "Save re&port…", lambda s: s.commands.save_report())
        menu.addSeparator()
        self._on_table(menu, "Open &recipe…", lambda s: s.commands.open_recipe(), "Ctrl+Shift+O")
        self._on_table(menu, "&Save recipe…", lambda s: s.commands.save_recipe(), Key.Save)
        menu.addSeparator()
        self._on_table(menu, "Plu&gins…", lambda s: s.commands.show_plugins(), when=lambda _: True)
        self._add(menu, "&Quit", self._window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        self._on_table(
            menu, "&Undo", lambda s: s.state.undo(), Key.Undo, lambda s: bool(s.state.history.past)
        )
        self._on_table(
            menu,
            "&Redo",
            lambda s: s.state.redo(),
            Key.Redo,
            lambda s: bool(s.state.history.future),
        )
        menu.addSeparator()
        self._on_table(menu, "&Copy picture", lambda s: s.commands.copy_picture(), "Ctrl+Shift+C")
        self._add(menu, "&Paste cells as a table", self._window.paste, Key.Paste)
        menu.addSeparator()
        self._add(menu, "Cancel the &work under way", self._window.progress.stop, "Esc")

    def _fill_view(self, menu: QMenu) -> None:
        for position, title in enumerate(["&Preview", "&Columns", "&Table", "C&ompare"]):
            self._on_table(menu, title, partial(_show_tab, position), f"Ctrl+{position + 1}")
        menu.addSeparator()
        self._on_table(menu, "Zoom &in", partial(_zoom, 0.8), Key.ZoomIn)
        self._on_table(menu, "Zoom o&ut", partial(_zoom, 1.25), Key.ZoomOut)
        self._on_table(menu, "&Fit", lambda s: s.workspace.preview.before.reset_view(), "Ctrl+0")
        menu.addSeparator()
        group = QActionGroup(self)
        for choice, title in CHOICES.items():
            action = self._add(menu, title, partial(self._choose_theme, choice))
            action.setCheckable(True)
            action.setChecked(choice == theme().choice)
            group.addAction(action)

    def _add(self, menu: QMenu, title: str, act: Callable[[], object], keys: Keys = "") -> QAction:
        action = self.actions[title.replace("&", "").rstrip("…")] = menu.addAction(title)
        if isinstance(keys, str):
            action.setShortcut(keys)
        else:
            action.setShortcuts(keys)
        action.triggered.connect(lambda: act())
        return action

    def _on_table(
        self,
        menu: QMenu,
        title: str,
        act: Callable[["Session"], object],
        keys: Keys = "",
        when: Callable[["Session"], bool] = _has_table,
    ) -> None:
        action = self._add(menu, title, lambda: (s := self._window.session) and act(s), keys)
        self._conditions[action] = when

    def _enable(self) -> None:
        session = self._window.session
        for action, condition in self._conditions.items():
            action.setEnabled(session is not None and condition(session))

    def _fill_recent(self) -> None:
        self._recent.clear()
        for path in self._window.preferences.recent_paths:
            action = self._recent.addAction(path.name.replace("&", "&&"))
            action.triggered.connect(lambda _=False, path=path: self._window.open(path))
        self._recent.setEnabled(not self._recent.isEmpty())

    def _choose_theme(self, choice: str) -> None:
        theme().choose(choice)
        self._window.preferences.theme = choice

    def _about(self) -> None:
        text = (
            f"Imbalance GUI {__version__}. It works on this computer alone, and sends nothing "
            "anywhere. Rest the pointer on any control to see what it does."
        )
        self._window.banner.tell(Message(text, Level.INFO))


def _show_tab(position: int, session: "Session") -> None:
    session.workspace.tabs.setCurrentIndex(position)


def _zoom(factor: float, session: "Session") -> None:
    session.workspace.preview.before.box.scaleBy((factor, factor))
