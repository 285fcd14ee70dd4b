"""The Columns tab."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from ..fields import Segments
from ..state import State
from ..widgets import STRETCH, column, row
from .roles import RolesPage
from .rules import RulesPage
from .shifts import ShiftsPage


class ColumnsTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.roles, self.rules, self.shifts = RolesPage(state), RulesPage(state), ShiftsPage(state)
        self.pages = Segments(
            [
                (
                    "Roles and ranges",
                    "How each column is used, and the values that new rows may have",
                ),
                ("Rules", "What holds in your rows, and is kept in the new ones"),
                ("Real against new", "Whether the new values are spread like the real ones"),
            ]
        )
        stack = QStackedWidget()
        for page in (self.roles, self.rules, self.shifts):
            stack.addWidget(page)
        self.pages.edited.connect(stack.setCurrentIndex)
        self.setLayout(column(row(self.pages, STRETCH), stack))
