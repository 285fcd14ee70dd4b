"""The key under the plots. Clicking an entry hides or shows its points."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from imbalance_gui.engine.picture import Layer, Mark

from ..theme import theme
from ..widgets import explain
from .markers import marker

Key = tuple[Mark, int]
_MOST_LINES = 3


def key_of(layer: Layer) -> Key:
    return layer.mark, 0 if layer.mark is Mark.REMOVED else layer.index


class Legend(QListWidget):
    toggled = Signal()

    def __init__(self) -> None:
        super().__init__()
        explain(self, "Legend", "Click an entry to hide or show its points.")
        self.hidden: set[Key] = set()
        self._entries: dict[Key, str] = {}
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(14, 14))
        self.setStyleSheet("QListView { border: none; } QListView::item { padding-right: 8px; }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self._toggle)
        theme().changed.connect(self._fill)

    def show_layers(self, layers: Sequence[Layer]) -> None:
        marks = list(Mark)
        ordered = sorted(
            layers, key=lambda it: (max(2, marks.index(it.mark)), it.index, marks.index(it.mark))
        )
        entries = {key_of(layer): self._text(layer) for layer in ordered}
        if entries != self._entries:
            self._entries = entries
            self._fill()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and self.currentItem():
            self._toggle(self.currentItem())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _text(self, layer: Layer) -> str:
        name = " ".join(layer.name.split())
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 170)
        return {
            Mark.REAL: name,
            Mark.NEW: f"{name}, new",
            Mark.COPY: f"{name}, copied",
            Mark.REMOVED: "Removed",
            Mark.TAG: f"{name[:1].upper()}{name[1:]} ({len(layer.rows):,})",
        }[layer.mark]

    def _fill(self) -> None:
        self.clear()
        colors = theme().colors
        for key, text in self._entries.items():
            item = QListWidgetItem(QIcon(marker(*key, 11, self.devicePixelRatioF(), colors)), text)
            self.addItem(item)
            self._style(item, key in self.hidden)
        self._fit()

    def _style(self, item: QListWidgetItem, hidden: bool) -> None:
        font = self.font()
        font.setStrikeOut(hidden)
        item.setFont(font)
        item.setForeground(QColor(theme().colors.faint if hidden else theme().colors.text))

    def _fit(self) -> None:
        self.doItemsLayout()
        if self.count():
            first, last = (self.visualItemRect(self.item(n)) for n in (0, self.count() - 1))
            height = last.bottom() - first.top() + 1
            self.setFixedHeight(min(height, _MOST_LINES * first.height()) + 4)

    def _toggle(self, item: QListWidgetItem) -> None:
        key = list(self._entries)[self.row(item)]
        self.hidden ^= {key}
        self._style(item, key in self.hidden)
        self.toggled.emit()
