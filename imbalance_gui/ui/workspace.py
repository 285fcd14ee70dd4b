"""The page for an open table: the panels and the tabs, laid out."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from .columns.tab import ColumnsTab
from .compare.tab import CompareTab
from .panels.checks import ChecksPanel
from .panels.classes import ClassesPanel
from .panels.method import MethodPanel
from .panels.top_bar import TopBar
from .preview.tab import PreviewTab
from .state import State
from .table_tab import TableTab
from .widgets import card, column, explain, holder

# What the top bar and an everyday method take up, in lines of text.
_OTHER_LINES = 20


class Workspace(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        # A click on a button or on empty space then enters a number that was being typed.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.top = TopBar(state)
        self.classes, self.method = ClassesPanel(state), MethodPanel(state)
        self.preview, self.columns = PreviewTab(state), ColumnsTab(state)
        self.table, self.compare = TableTab(state), CompareTab(state)
        self.checks = ChecksPanel(state)

        self.tabs = QTabWidget()
        explain(self.tabs.tabBar(), "Views")
        for page, title, help in (
            (self.preview, "Preview", "See the rows before and after"),
            (self.columns, "Columns", "Change roles and rules, and compare real with new values"),
            (self.table, "Table", "Browse the rows that will be exported"),
            (self.compare, "Compare", "Find out whether balancing helps a model"),
        ):
            page.setContentsMargins(0, 8, 0, 0)
            self.tabs.setTabToolTip(self.tabs.addTab(page, title), help)

        left = column(self.classes, self.method, spacing=6)
        left.setStretch(1, 1)
        self._panels = QSplitter(
            Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=6
        )
        for part, width in (
            (holder(left), 300),
            (card(column(self.tabs, margin=10)), 440),
            (self.checks, 210),
        ):
            part.setMinimumWidth(width)
            self._panels.addWidget(part)
        self._panels.setStretchFactor(1, 1)
        self._panels.setSizes([316, 600, 256])
        layout = column(self.top, self._panels)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        state.recipe_changed.connect(self._lock_while_opening)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.classes.keep_within(self.height() - _OTHER_LINES * self.fontMetrics().height())

    def _lock_while_opening(self) -> None:
        for part in (self._panels, self.top.target, self.top.export):
            part.setEnabled(self._state.opening is None)
