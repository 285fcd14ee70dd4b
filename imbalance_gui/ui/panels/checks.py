"""Every notice in plain words, with a button where there is a fix."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from imbalance_gui.messages import Notice

from ..messages import level_icon
from ..state import State
from ..widgets import STRETCH, button, column, holder, label, row, scrolled, set_look

# Notices that are about to be replaced stay for a moment, so that a slider does not flicker them.
_STALE_AFTER_MS = 500


class ChecksPanel(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        set_look(self, "card")
        self._state = state
        self.shown: list[Notice] = []
        self._entries: list[QWidget] = []
        self._list = column(spacing=10)
        self._waiting = label("Checking…", "muted")
        body = column(label("Checks", "heading"), self._waiting, self._list, STRETCH, margin=10)
        self.setLayout(column(scrolled(body), margin=2))
        self._stale = QTimer(self, singleShot=True, interval=_STALE_AFTER_MS)
        self._stale.timeout.connect(self._empty)
        state.notices_changed.connect(self._follow)
        state.opened.connect(self._empty)

    def _follow(self) -> None:
        if self._state.notices is None:
            self._stale.start()
        else:
            self._stale.stop()
            self._show(self._state.notices)

    def _empty(self) -> None:
        self._show([])

    def _show(self, notices: list[Notice]) -> None:
        """Notices that still hold keep their widgets, and so their focus and scroll position."""
        self._waiting.setVisible(not notices)
        old, spare = list(self.shown), self._entries
        self.shown, self._entries = notices, []
        for place, notice in enumerate(notices):
            if notice in old:
                entry = spare.pop(old.index(notice))
                old.remove(notice)
                self._list.removeWidget(entry)
            else:
                entry = self._entry(notice)
            self._list.insertWidget(place, entry)
            entry.show()
            self._entries.append(entry)
        for entry in spare:
            entry.hide()
            entry.deleteLater()

    def _entry(self, notice: Notice) -> QWidget:
        text = label(notice.text, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = column(text, spacing=5)
        if fix := notice.fix:
            action = partial(self._state.change, fix.setting, fix.value)
            words.addLayout(row(button(fix.label, action), STRETCH))
        entry = row(level_icon(notice.level), words, spacing=6)
        entry.itemAt(0).setAlignment(Qt.AlignmentFlag.AlignTop)  # type: ignore[union-attr]
        return holder(entry)
