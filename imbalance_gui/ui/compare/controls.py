"""What to compare: the goal, the model, the methods, and how long to search."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from imbalance_gui.evaluation.choices import GOALS, MODELS
from imbalance_gui.messages import counted, one_line

from ..assets import icon
from ..fields import Chooser
from ..state import State
from ..widgets import STRETCH, button, column, explain, holder, label, plain_tip, row

_BUDGETS = {15: "15 seconds", 60: "1 minute", 300: "5 minutes", 1800: "30 minutes"}
_LIST_LINES = 6


class Controls(QWidget):
    compare_wanted = Signal()
    search_wanted = Signal()
    question_changed = Signal()
    """The goal or the model is now another."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.goal = Chooser(
            "Goal",
            "What matters more: catching rare rows, or not raising false alarms?",
            {goal: goal.name for goal in GOALS.values()},
        )
        self.model = Chooser("Model", "The kind of model that is trained and scored.", MODELS)
        self.compare = button(
            "Compare",
            self.compare_wanted.emit,
            "Score your settings, the ticked methods and three baselines on unseen rows",
            "primary",
        )
        first = row(label("Goal"), self.goal, label("Model"), self.model, STRETCH, self.compare)
        for chooser in (self.goal, self.model):
            chooser.setMaximumWidth(190)
            first.setStretchFactor(chooser, 20)
            chooser.edited.connect(self.question_changed)

        self.more = button("", self._fold, "Choose methods, and a column that groups rows", "flat")
        self.search = button(
            "Find the best settings",
            self.search_wanted.emit,
            "Try methods, ratios and parameters, then score the winner on unseen rows",
        )
        self.budget = Chooser("Time for the search", "How long the search may take.", _BUDGETS)
        self.budget.setMinimumContentsLength(8)
        self.budget.show_value(60)

        self.methods = QListWidget()
        explain(self.methods, "Methods to compare with your settings")
        self.methods.setFlow(QListWidget.Flow.LeftToRight)
        self.methods.setWrapping(True)
        self.methods.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.methods.itemChanged.connect(self._name_options)
        self.group = Chooser(
            "Group column",
            "Rows with the same value here, such as one patient's visits, are never divided "
            "between training and testing.",
        )
        self.group.setMinimumContentsLength(14)
        self.group.edited.connect(lambda name: state.change(("group",), name))
        grouping = row(label("Keep rows together by"), self.group, STRETCH)
        self.options = holder(column(self.methods, grouping, spacing=6))
        self.options.hide()
        second = row(self.more, STRETCH, self.search, self.budget)
        self.setLayout(column(first, second, self.options, spacing=6))

        self._listed: dict[str, QListWidgetItem] = {}
        self._list_methods()
        state.registry_changed.connect(self._list_methods)
        state.recipe_changed.connect(self._show_group)

    @property
    def ticked(self) -> list[str]:
        checked = Qt.CheckState.Checked
        return [id for id, item in self._listed.items() if item.checkState() == checked]

    def close_options(self) -> None:
        self.options.hide()
        self._name_options()

    def _fold(self) -> None:
        self.options.setVisible(self.options.isHidden())
        self._name_options()

    def _name_options(self) -> None:
        self.more.setIcon(icon("right" if self.options.isHidden() else "down"))
        grouped = ", rows in groups" if self._state.recipe.group else ""
        self.more.setText(f"More choices: {counted(len(self.ticked), 'method')}{grouped}")
        self.more.setAccessibleName("More choices")

    def _list_methods(self) -> None:
        known, ticked = set(self._listed), self.ticked
        self._listed = {}
        self.methods.clear()
        line = self.fontMetrics().height()
        size = QSize(11 * line, line + 4)
        self.methods.setFixedHeight(_LIST_LINES * size.height() + 4)
        for method in self._state.registry.methods:
            item = QListWidgetItem(one_line(method.name))
            item.setSizeHint(size)
            item.setToolTip(plain_tip(f"{method.name}. {method.summary}"))
            wanted = method.id in ticked if method.id in known else method.common
            item.setCheckState(Qt.CheckState.Checked if wanted else Qt.CheckState.Unchecked)
            self.methods.addItem(item)
            self._listed[method.id] = item
        self._name_options()

    def _show_group(self) -> None:
        if result := self._state.result:
            self.group.offer({None: "Nothing", **{name: name for name in result.setup.roles}})
            self.group.show_value(self._state.recipe.group)
            self._name_options()
