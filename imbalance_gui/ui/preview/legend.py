"""The key under the plots. Clicking an entry hides or shows its points."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from imbalance_gui.engine.picture import Layer, Mark

from ..names import shortened
from ..theme import theme
from ..widgets import explain, plain_tip
from .markers import ANY_CLASS, marker

Key = tuple[Mark, int]
_MOST_LINES = 3
_MOST_NEW_ENTRIES = 2
_NAME_WIDTH = 170


class Legend(QListWidget):
    toggled = Signal()

    def __init__(self) -> None:
        super().__init__()
        explain(self, "Legend", "Click an entry to hide or show its points.")
        self.hidden: set[Key] = set()
        self._entries: dict[Key, tuple[str, str]] = {}
        self._shared = {Mark.REMOVED}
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
        """Where many classes have new rows, one entry stands for them all."""
        added = (Mark.NEW, Mark.COPY)
        many = len({it.index for it in layers if it.mark in added}) > _MOST_NEW_ENTRIES
        self._shared = {Mark.REMOVED, *(added if many else ())}

        def place(layer: Layer) -> tuple[bool, bool, int, int]:
            mark, index = self._key(layer)
            return mark is Mark.TAG, index == ANY_CLASS, index, list(Mark).index(mark)

        entries = {self._key(it): (self._text(it), it.name) for it in sorted(layers, key=place)}
        if entries != self._entries:
            self._entries = entries
            self._fill()

    def shows(self, layer: Layer) -> bool:
        """A class whose new rows have no entry of their own takes them along when it is hidden."""
        follows_class = layer.mark in self._shared and (Mark.REAL, layer.index) in self.hidden
        return self._key(layer) not in self.hidden and not follows_class

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and self.currentItem():
            self._toggle(self.currentItem())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _key(self, layer: Layer) -> Key:
        return layer.mark, ANY_CLASS if layer.mark in self._shared else layer.index

    def _text(self, layer: Layer) -> str:
        if layer.mark in self._shared:
            return {Mark.NEW: "New", Mark.COPY: "Copied", Mark.REMOVED: "Removed"}[layer.mark]
        name = shortened(layer.name, self.fontMetrics(), _NAME_WIDTH)
        return {
            Mark.REAL: name,
            Mark.NEW: f"{name}, new",
            Mark.COPY: f"{name}, copied",
            Mark.TAG: f"{name[:1].upper()}{name[1:]} ({len(layer.rows):,})",
        }[layer.mark]

    def _fill(self) -> None:
        self.clear()
        colors = theme().colors
        for key, (text, name) in self._entries.items():
            item = QListWidgetItem(QIcon(marker(*key, 11, self.devicePixelRatioF(), colors)), text)
            if key[1] != ANY_CLASS:
                item.setToolTip(plain_tip(name))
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
