"""The file, how it was read, the class column, and Export."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from imbalance_gui.messages import counted
from imbalance_gui.tables.table import Table

from ..assets import is_example
from ..fields import Chooser
from ..state import State
from ..widgets import STRETCH, ShortLabel, button, label, row


class TopBar(QWidget):
    open_wanted = Signal()
    change_wanted = Signal()
    export_wanted = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._table: Table | None = None
        self.name = ShortLabel(look="heading", is_name=True)
        self.name.setMaximumWidth(300)
        self.about = ShortLabel(look="muted")
        self.target = Chooser(
            "Class column", "The column whose values you want to even out, such as Yes and No."
        )
        self.target.setFixedWidth(190)
        self.target.edited.connect(self._choose_target)
        self.export = button(
            "Export…", self.export_wanted.emit, "Save the balanced table as a new file", "primary"
        )
        self.setLayout(
            row(
                button("Open…", self.open_wanted.emit, "Open another table"),
                self.name,
                self.about,
                button("Change", self.change_wanted.emit, "Change how the file is read"),
                STRETCH,
                label("Class column"),
                self.target,
                self.export,
            )
        )
        state.recipe_changed.connect(self._show)

    def _show(self) -> None:
        if self._state.result is None:
            return
        setup = self._state.result.setup
        if (table := setup.table) is not self._table:
            self._table = table
            size = f"{counted(table.rows, 'row')} × {counted(len(table.columns), 'column')}"
            made_up = "made-up data" if table.path and is_example(table.path) else ""
            self.name.setText(table.name)
            self.about.setText(" · ".join(filter(None, [size, table.description, made_up])))
            self.target.offer({column.name: column.name for column in table.columns})
        asked = self._state.recipe.target
        self.target.show_value(asked if asked in self.target.values else setup.target)

    def _choose_target(self, name: str) -> None:
        self._state.change(("target",), name)
