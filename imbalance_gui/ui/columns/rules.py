"""The rules found in the real rows, each with a switch."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from imbalance_gui.engine.result import Result
from imbalance_gui.messages import counted
from imbalance_gui.rules import Rule

from ..fields import TickBox
from ..following import ResultView
from ..state import State
from ..widgets import STRETCH, column, explain, label, row


class RulesPage(ResultView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.rules: tuple[Rule, ...] = ()
        self.about = label(look="muted", wrap=True)
        self.enabled = TickBox(
            "Keep the rules in new rows", "Switch this off to get the method's raw numbers."
        )
        self.enabled.edited.connect(partial(state.change, ("rules",)))
        self.search = QLineEdit(placeholderText="Find a column", clearButtonEnabled=True)
        explain(self.search, "Find a column", "Show only the rules that mention this text.")
        self.search.textChanged.connect(self._filter)
        self.list = QListWidget()
        explain(self.list, "Rules")
        self.list.setWordWrap(True)
        self.list.setSpacing(3)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.itemChanged.connect(self._switch)
        self.setLayout(column(self.about, row(self.enabled, STRETCH, self.search), self.list))
        state.recipe_changed.connect(self._show_switches)

    def forget(self) -> None:
        self._show(())
        self.about.setText("Looking for rules…")

    def refresh(self, result: Result) -> None:
        problem = result.setup.problem
        self.runner.start(lambda steps: problem.rules(steps("Finding rules")), self._show)

    def _show(self, rules: tuple[Rule, ...]) -> None:
        self.about.setText(
            f"{counted(len(rules), 'rule')} found in your rows. Untick any that is an accident. "
            "Categories always come together from one real row."
            if rules
            else "There are no rules to find: they need a column with the role Number or Date."
        )
        # Rules between columns say the most, so they come first.
        ordered = tuple(sorted(rules, key=lambda rule: len(rule.columns) < 2))
        if ordered != self.rules:
            self.rules = ordered
            self.list.clear()
            self.list.addItems([rule.text for rule in ordered])
            self._filter()
        self._show_switches()

    def _show_switches(self) -> None:
        if not self.isVisible():
            return
        recipe = self.state.recipe
        self.enabled.show_value(recipe.rules)
        self.list.setEnabled(recipe.rules)
        with QSignalBlocker(self.list):
            for position, rule in enumerate(self.rules):
                off = rule.key in recipe.rules_off
                self.list.item(position).setCheckState(
                    Qt.CheckState.Unchecked if off else Qt.CheckState.Checked
                )

    def _switch(self, item: QListWidgetItem) -> None:
        key = self.rules[self.list.row(item)].key
        off = self.state.recipe.rules_off - {key}
        is_on = item.checkState() == Qt.CheckState.Checked
        self.state.change(("rules_off",), off if is_on else off | {key})

    def _filter(self) -> None:
        wanted = self.search.text().strip().casefold()
        for position, rule in enumerate(self.rules):
            self.list.setRowHidden(position, wanted not in rule.text.casefold())
