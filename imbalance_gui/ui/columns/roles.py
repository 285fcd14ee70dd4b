"""Each column's role and range, both editable."""

from dataclasses import dataclass
from datetime import datetime
from math import isfinite
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QTableView, QWidget

from imbalance_gui.engine.result import Result
from imbalance_gui.engine.setup import Setup
from imbalance_gui.engine.workbench import Steps
from imbalance_gui.messages import Refusal, one_line, quoted
from imbalance_gui.tables.column import Column
from imbalance_gui.tables.features import EPOCH, as_datetime
from imbalance_gui.tables.options import Role

from ..assets import icon
from ..fields import Chooser
from ..following import ResultView
from ..rows_view import Index
from ..state import State
from ..theme import theme
from ..widgets import column, explain, label, plain_tip

ROLES = {
    Role.NUMBER: ("Number", "Used to find neighbours. New rows get a value in between."),
    Role.DATE: ("Date", "Used to find neighbours. New rows get a date in between."),
    Role.CATEGORY: ("Category", "Used to find neighbours. New rows take a real row's value."),
    Role.IDENTIFIER: ("Identifier", "Not used. Each new row gets a fresh value."),
    Role.CARRIED: ("Carried along", "Not used. New rows take the nearer real row's value."),
    Role.DROPPED: ("Left out", "Not used, and not exported."),
}
NAME, ROLE, LOW, HIGH, EXAMPLES = range(5)
_HEADINGS = ("Column", "Role", "Lowest", "Highest", "Examples")
_RANGE_HELP = "New values stay within this range. Type to change it, or clear the cell to reset it."
_ROOT = QModelIndex()


@dataclass(frozen=True)
class _Line:
    column: Column
    found: tuple[float, float] | None
    examples: str


def _lines(setup: Setup) -> list[_Line]:
    lines = []
    for each in setup.table.columns:
        values = setup.problem.features.numbers.get(each.name)
        ends = None if values is None else (np.fmin.reduce(values), np.fmax.reduce(values))
        found = (float(ends[0]), float(ends[1])) if ends and isfinite(ends[0]) else None
        cells = dict.fromkeys(one_line((c or "")[:40]) for c in each.cells[:50].to_pylist())
        lines.append(_Line(each, found, " · ".join([cell for cell in cells if cell][:6])))
    return lines


def _written(value: float, is_date: bool) -> str:
    if not is_date:
        return f"{value:.12g}"
    return as_datetime(value).isoformat(" ").removesuffix(" 00:00:00")


def _typed(text: str, line: _Line) -> float:
    try:
        if line.column.is_date:
            return (datetime.fromisoformat(text) - EPOCH).total_seconds()
        if isfinite(value := float(text)):
            return value
    except (ValueError, TypeError):
        pass
    form = "a date such as 2024-12-31" if line.column.is_date else "a number such as 1250.5"
    raise Refusal(f"The range of {quoted(line.column.name)} needs {form}, not {quoted(text)}.")


class RolesModel(QAbstractTableModel):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.setup: Setup | None = None
        self.lines: list[_Line] = []

    def show_lines(self, setup: Setup | None, lines: list[_Line]) -> None:
        if len(lines) == len(self.lines):
            self.setup, self.lines = setup, lines
            self.repaint()
        else:
            self.beginResetModel()
            self.setup, self.lines = setup, lines
            self.endResetModel()

    def repaint(self) -> None:
        if self.lines:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.lines) - 1, EXAMPLES))

    def role_of(self, line: _Line) -> Role | None:
        """None for the class column."""
        name = line.column.name
        if self.setup is None or name == self.setup.target:
            return None
        return self._state.recipe.roles.get(name, line.column.role)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        horizontal = orientation == Qt.Orientation.Horizontal
        return _HEADINGS[section] if horizontal and role == Qt.ItemDataRole.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        line, part = self.lines[index.row()], index.column()
        editable = self.role_of(line) if part == ROLE else part in (LOW, HIGH) and line.found
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag(0))

    def data(self, index: Index, role: int = 0) -> Any:
        line, part = self.lines[index.row()], index.column()
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return self._text(line, part)
        if role == Qt.ItemDataRole.ToolTipRole:
            if part == ROLE and (chosen := self.role_of(line)):
                return plain_tip(ROLES[chosen][1])
            text = self._text(line, part)
            return text and plain_tip(_RANGE_HELP if part in (LOW, HIGH) else text)
        if role == Qt.ItemDataRole.ForegroundRole:
            if part == EXAMPLES or self.role_of(line) is Role.DROPPED:
                return QColor(theme().colors.muted)
            if part in (LOW, HIGH) and self._range(line) != line.found:
                return QColor(theme().colors.accent)
        return None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        line, part = self.lines[index.row()], index.column()
        name, in_force = line.column.name, self._range(line)
        if part == ROLE:
            self._state.change(("roles", name), None if value is line.column.role else value)
        elif line.found and in_force and value != self._text(line, part):
            ends = list(in_force)
            try:
                text = value.strip()
                ends[part - LOW] = _typed(text, line) if text else line.found[part - LOW]
            except Refusal as refusal:
                self._state.report(refusal)
                return False
            self._state.change(("ranges", name), None if tuple(ends) == line.found else tuple(ends))
        return True

    def _range(self, line: _Line) -> tuple[float, float] | None:
        return line.found and self._state.recipe.ranges.get(line.column.name, line.found)

    def _text(self, line: _Line, part: int) -> str:
        if part == NAME:
            return one_line(line.column.name)
        if part == ROLE:
            return ROLES[role][0] if (role := self.role_of(line)) else "Class column"
        if part == EXAMPLES:
            return line.examples
        ends = self._range(line)
        return _written(ends[part - LOW], line.column.is_date) if ends else ""


class _RoleEditor(QStyledItemDelegate):
    def __init__(self, model: RolesModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model
        self._arrow = icon("down")

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        super().paint(painter, option, index)
        if index.flags() & Qt.ItemFlag.ItemIsEditable:
            corner = option.rect
            self._arrow.paint(painter, QRect(corner.right() - 19, corner.center().y() - 6, 14, 14))

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        line = self._model.lines[index.row()]
        editor = Chooser("Role", "", {role: ROLES[role][0] for role in line.column.roles})
        editor.setParent(parent)
        for position, role in enumerate(editor.values):
            editor.setItemData(position, plain_tip(ROLES[role][1]), Qt.ItemDataRole.ToolTipRole)
        editor.activated.connect(self._chosen)
        return editor

    def setEditorData(self, editor: Any, index: Index) -> None:
        editor.show_value(self._model.role_of(self._model.lines[index.row()]))

    def setModelData(self, editor: Any, model: Any, index: Index) -> None:
        if editor.value is not self._model.role_of(self._model.lines[index.row()]):
            self._model.setData(index, editor.value)

    def _chosen(self) -> None:
        editor = self.sender()
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)


class RolesPage(ResultView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.model = RolesModel(state)
        self.view = QTableView()
        explain(self.view, "Columns")
        self.view.setModel(self.model)
        self.view.setItemDelegateForColumn(ROLE, _RoleEditor(self.model, self.view))
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setTabKeyNavigation(False)
        self.view.setWordWrap(False)
        self.view.verticalHeader().hide()
        header = self.view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(EXAMPLES, QHeaderView.ResizeMode.Stretch)
        for part, width in enumerate([190, 125, 95, 95]):
            header.resizeSection(part, width)
        self.view.clicked.connect(self._edit)
        state.recipe_changed.connect(self.model.repaint)
        about = "Click a role to change it. New values stay between Lowest and Highest."
        self.setLayout(column(label(about, "muted", wrap=True), self.view))

    def forget(self) -> None:
        self.model.show_lines(None, [])

    def refresh(self, result: Result) -> None:
        setup = result.setup

        def work(_: Steps) -> list[_Line]:
            return _lines(setup)

        if setup is not self.model.setup:
            self.runner.start(work, lambda lines: self.model.show_lines(setup, lines))

    def _edit(self, index: QModelIndex) -> None:
        if index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.view.edit(index)
            if isinstance(editor := self.view.indexWidget(index), Chooser):
                editor.showPopup()
