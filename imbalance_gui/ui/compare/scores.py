"""The table of counts and scores."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from imbalance_gui.evaluation.comparison import Comparison
from imbalance_gui.evaluation.score import Score
from imbalance_gui.evaluation.sheet import COUNTS, MEANINGS, cell, headings
from imbalance_gui.messages import one_line

from ..theme import theme
from ..widgets import explain, plain_tip

Index = QModelIndex | QPersistentModelIndex
_PADDING = 4
_NAME_WIDTH = 125


def _small(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(0.8 * font.pointSizeF())
    return small


class _TwoLines(QStyledItemDelegate):
    """A figure with its spread, or a name with its kind, in small print under it."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colors, box = theme().colors, option.rect
        main, _, under = index.data().partition("\n")
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(colors.tint))
        painter.setPen(QColor(colors.grid))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        box = box.adjusted(_PADDING, 0, -_PADDING, 0)
        side = Qt.AlignmentFlag.AlignRight if index.column() else Qt.AlignmentFlag.AlignLeft
        for text, font, color, edge in (
            (main, index.data(Qt.ItemDataRole.FontRole) or option.font, colors.text, "AlignTop"),
            (under, _small(option.font), colors.muted, "AlignBottom"),
        ):
            painter.setFont(font)
            painter.setPen(QColor(color))
            text = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, side | Qt.AlignmentFlag[edge], text)
        painter.restore()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        width = option.fontMetrics.horizontalAdvance(index.data().partition("\n")[0] + " ")
        return QSize(width + 2 * _PADDING, 0)


class ScoreTable(QTableWidget):
    """As tall as its rows, for a page that scrolls."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        explain(self, "Scores")
        self.scores: tuple[Score, ...] = ()
        self._widths: list[int] = []
        self.setItemDelegate(_TwoLines(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        header.setStyleSheet(f"QHeaderView::section {{ padding: 2px {_PADDING}px 2px 0; }}")
        self.itemSelectionChanged.connect(self._selected)

    def show_comparison(self, comparison: Comparison, is_current: Callable[[Score], bool]) -> None:
        columns = headings(comparison)
        bold = QFont(self.font())
        bold.setBold(True)
        ranking = list(columns)[len(COUNTS)]
        self.scores = comparison.scores
        with QSignalBlocker(self):
            self.setColumnCount(1 + len(columns))
            self.setRowCount(len(self.scores))
            about = f"Finding {comparison.rare_classes}"
            short = self.fontMetrics().elidedText(
                about, Qt.TextElideMode.ElideRight, _NAME_WIDTH - 8
            )
            corner = _item(f" {short}", about)
            corner.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
            self.setHorizontalHeaderItem(0, corner)
            for place, (key, heading) in enumerate(columns.items(), 1):
                title = _item(heading.replace(" ", "\n"), MEANINGS[key])
                self.setHorizontalHeaderItem(place, title)
            for line, score in enumerate(self.scores):
                kind = "baseline" if score.is_baseline else "your settings" * is_current(score)
                about = "\n".join([score.contender.settings, *(n.text for n in score.notices)])
                name = one_line(comparison.title(score))
                self.setItem(line, 0, _item(f"{name}\n{kind}", about))
                for place, key in enumerate(columns, 1):
                    item = _item("\n".join(cell(score, key)), MEANINGS[key])
                    if key == ranking:
                        item.setFont(bold)
                    self.setItem(line, place, item)
        self._widths = [
            max(self.sizeHintForColumn(place), self.horizontalHeader().sectionSizeHint(place))
            for place in range(self.columnCount())
        ]
        self._fit()

    def show_choice(self, score: Score | None) -> None:
        with QSignalBlocker(self):
            self.clearSelection()
            if score in self.scores:
                self.selectRow(self.scores.index(score))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if not self._widths:
            return
        name, *figures = self._widths
        room = self.width() - 2 * self.frameWidth() - sum(figures)
        spare = max(0, room - name) // len(self._widths)
        fits = room >= _NAME_WIDTH
        modes, bars = QHeaderView.ResizeMode, Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(
            bars.ScrollBarAlwaysOff if fits else bars.ScrollBarAlwaysOn
        )
        self.horizontalHeader().setSectionResizeMode(0, modes.Stretch if fits else modes.Fixed)
        if not fits:
            self.setColumnWidth(0, _NAME_WIDTH)
        for place, width in enumerate(figures, 1):
            self.setColumnWidth(place, width + spare)
        line = self.fontMetrics().height() + QFontMetrics(_small(self.font())).ascent()
        self.verticalHeader().setDefaultSectionSize(line)
        edges = self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()
        if not fits:
            edges += self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(edges + line * self.rowCount())

    def _selected(self) -> None:
        if items := self.selectedItems():
            self.chosen.emit(self.scores[items[0].row()])


def _item(text: str, tip: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(plain_tip(tip))
    return item
