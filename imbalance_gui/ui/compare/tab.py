"""Does balancing help, and which method?"""

from PySide6.QtWidgets import QWidget

from ..state import State


class CompareTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.comparison = None
