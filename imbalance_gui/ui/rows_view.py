"""A grid of rows that computes only the cells on screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from imbalance_gui.api import IntArray
from imbalance_gui.engine.result import Result
from imbalance_gui.messages import one_line
from imbalance_gui.tables.options import Role
from imbalance_gui.tables.table import Table

from .theme import theme
from .widgets import explain, plain_tip

Index = QModelIndex | QPersistentModelIndex
BLOCK = 128
_ROOT = QModelIndex()
_LONGEST_SHOWN = 300


@dataclass(frozen=True)
class Cells:
    names: Sequence[str] = ()
    rows: int = 0
    block: Callable[[int, int], list[str]] = lambda block, column: []
    """One column's text, BLOCK rows at a time."""
    numeric: frozenset[str] = frozenset()
    is_new: Callable[[int], bool] = lambda row: False
    title: Callable[[int], str] = lambda row: f"{row + 1:,}"


class CellsModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.show_cells(Cells())

    def show_cells(self, cells: Cells) -> None:
        self.beginResetModel()
        self.names, self._cells = cells.names, cells
        self._block = lru_cache(maxsize=512)(cells.block)
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._cells.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def text(self, row: int, column: int) -> str:
        return self._block(row // BLOCK, column)[row % BLOCK] or ""

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())[:_LONGEST_SHOWN]
        if role == _ALIGNMENT and self.names[index.column()] in self._cells.numeric:
            return _RIGHT
        if role == _BACKGROUND and self._cells.is_new(index.row()):
            return QColor(theme().colors.alert)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role == _DISPLAY:
                return self._cells.title(section)
        elif role == _DISPLAY:
            return one_line(self.names[section])
        elif role == _ALIGNMENT and self.names[section] in self._cells.numeric:
            return _RIGHT
        elif role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(self.names[section])
        return None


# Looked up once: the view asks for each of them in every cell.
_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
_BACKGROUND = Qt.ItemDataRole.BackgroundRole.value
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def row_title(result: Result, row: int) -> str:
    position = row - result.setup.table.rows
    if position < 0:
        return f"Row {row + 1:,}"
    return f"{'Copy' if result.outcome.is_copy[position] else 'New'} {position + 1:,}"


class RowsView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        explain(self, name)
        self.cells = CellsModel(self)
        self.setModel(self.cells)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        # With millions of rows, selecting a whole column would freeze the window.
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setDefaultAlignment(_LEFT)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)

    def show_rows(
        self, result: Result | None, rows: IntArray | None = None, titles: Sequence[str] = ()
    ) -> None:
        """Some of a result's rows, each headed by its title and where it came from."""
        if result is None or rows is None:
            self._show(Cells())
            return
        table, names = result.setup.table, result.names
        contents = lru_cache(maxsize=8)(
            lambda block: result.rows(rows[block * BLOCK :][:BLOCK], result.recipe.origin)
        )
        cells = Cells(
            names,
            len(rows),
            lambda block, column: contents(block).cells(table, names[column]).to_pylist(),
            frozenset([*result.setup.named(Role.NUMBER), *result.origin_names[1:]]),
            lambda row: bool(rows[row] >= table.rows),
            lambda row: (titles[row] if titles else "") + row_title(result, int(rows[row])),
        )
        self._show(cells)

    def show_table(self, table: Table) -> None:
        columns = table.columns
        cells = Cells(
            [column.name for column in columns],
            min(table.rows, BLOCK),
            lambda _, column: columns[column].cells[:BLOCK].to_pylist(),
            frozenset(column.name for column in columns if column.role is Role.NUMBER),
        )
        self._show(cells)

    def fit_height(self) -> None:
        bar = self.horizontalScrollBar().sizeHint().height()
        header = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(header + self.verticalHeader().length() + bar + 4)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy) and index.isValid():
            QGuiApplication.clipboard().setText(self.cells.text(index.row(), index.column()))
        else:
            super().keyPressEvent(event)

    def _show(self, cells: Cells) -> None:
        same_columns = cells.names == self.cells.names
        bars = {bar: bar.value() for bar in (self.horizontalScrollBar(), self.verticalScrollBar())}
        widths = [self.columnWidth(column) for column in range(len(self.cells.names))]
        self.cells.show_cells(cells)
        for column in range(len(cells.names)):
            self.setColumnWidth(column, widths[column] if same_columns else self._width(column))
        self.updateGeometries()
        for bar, value in bars.items():
            bar.setValue(value if same_columns else 0)

    def _width(self, column: int) -> int:
        looked_at = min(self.cells.rowCount(), 30 if column < 60 else 0)
        texts = [self.cells.names[column], *(self.cells.text(r, column) for r in range(looked_at))]
        widest = max(map(self.fontMetrics().horizontalAdvance, {text[:60] for text in texts}))
        return max(76, min(240, widest + 26))
