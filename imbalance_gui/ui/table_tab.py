"""The Table tab: the rows as they will be exported."""

from collections.abc import Callable

from imbalance_gui.api import IntArray
from imbalance_gui.engine.result import Result
from imbalance_gui.engine.workbench import Steps
from imbalance_gui.messages import counted

from .fields import Segments
from .following import ResultView
from .rows_view import RowsView
from .state import State
from .widgets import STRETCH, ShortLabel, column, row

# The button, its help, its rows, and what to say when there are none.
_FILTERS: tuple[tuple[str, str, Callable[[Result], IntArray], str], ...] = (
    ("All", "Every row of the export, in its order", lambda result: result.order, ""),
    (
        "Real",
        "Your own rows that stay",
        lambda result: result.kept_rows,
        "This method replaces every row.",
    ),
    (
        "New",
        "The rows that the method made or copied",
        lambda result: result.new_rows,
        "No row is added. Raise the balance, or choose a method that adds rows.",
    ),
    (
        "Removed",
        "Your rows that the export leaves out",
        lambda result: result.removed_rows,
        "No row is removed.",
    ),
    (
        "Test",
        "The real rows set aside for scoring a model",
        lambda result: result.setup.test_rows,
        "No test rows are set aside. You can choose that under Export.",
    ),
)


class TableTab(ResultView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.filter = Segments((name, help) for name, help, *_ in _FILTERS)
        self.filter.edited.connect(self._filtered)
        self.count = ShortLabel(look="muted")
        self.view = RowsView("The result's rows")
        self.setLayout(column(row(self.filter, STRETCH, self.count), self.view))

    def forget(self) -> None:
        self.view.show_rows(None)
        self.count.setText("")

    def refresh(self, result: Result) -> None:
        _, _, chosen, empty = _FILTERS[self.filter.value]

        def work(_: Steps) -> IntArray:
            # The first new row prepares the fresh identifiers, which can take a moment.
            result.rows(result.new_rows[:1], origin=True)
            return chosen(result)

        def done(rows: IntArray) -> None:
            self.view.show_rows(result, rows)
            self.count.setText(counted(len(rows), "row") if len(rows) else empty)

        self.runner.start(work, done, queue=True)

    def _filtered(self) -> None:
        self.view.scrollToTop()
        if self.state.result:
            self.refresh(self.state.result)
