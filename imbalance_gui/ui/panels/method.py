"""The method and its settings. Every change goes straight to the preview."""

import secrets
from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QFrame, QWidget

from imbalance_gui.api import Family
from imbalance_gui.engine.balance import ADDING
from imbalance_gui.engine.recipe import MAX_SEED

from ..assets import icon
from ..fields import Chooser, NumberBox, TickBox
from ..state import State
from ..widgets import STRETCH, button, column, holder, label, scrolled, set_look
from .method_picker import MethodPicker
from .parameters import ParameterForm, form_line


class MethodPanel(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        set_look(self, "card")
        self._state = state
        self.picker = MethodPicker(state)
        self.summary = label(look="muted", wrap=True)
        self.form, self.more_form = ParameterForm(advanced=False), ParameterForm(advanced=True)
        self.clean_form, self.more_clean_form = ParameterForm(False), ParameterForm(True)
        self.clean = Chooser(
            "Then clean", "Afterwards, remove rows that lie among those of another class."
        )
        self.seed = NumberBox(
            "Random seed", "The same seed always gives the same rows.", 0, MAX_SEED
        )
        self.seed.setMaximumWidth(200)
        self.reroll = button("Reroll", self._reroll, "Try another random seed")
        self.scale = TickBox(
            "Put columns on one scale",
            "Without this, columns with large numbers decide which rows count as neighbours.",
        )
        self.rules = TickBox(
            "Keep the table's rules",
            "Round, bound and repair new numbers, so that new rows could be real.",
        )
        for name in ("clean", "seed", "scale", "rules"):
            getattr(self, name).edited.connect(partial(state.change, (name,)))
        self.picker.edited.connect(self._choose_method)
        for form in (self.form, self.more_form, self.clean_form, self.more_clean_form):
            form.edited.connect(state.change)

        self._clean_line = holder(form_line("Then clean", self.clean))
        self.more_button = button(
            "More settings", self._toggle_more, "Show or hide the settings that few need", "flat"
        )
        self.more_button.setIcon(icon("right"))
        self._more = holder(
            column(self.more_form, self.more_clean_form, self.scale, self.rules, spacing=6)
        )
        self._more.hide()
        body = column(
            label("Method", "heading"),
            self.picker,
            self.summary,
            self.form,
            self._clean_line,
            self.clean_form,
            form_line("Random seed", self.seed, self.reroll),
            self.more_button,
            self._more,
            STRETCH,
            spacing=6,
            margin=10,
        )
        self.setLayout(column(scrolled(body), margin=2))
        state.recipe_changed.connect(self._show)

    def _show(self) -> None:
        recipe, registry = self._state.recipe, self._state.registry
        method = registry.method(recipe.method)
        cleaner = registry.method(recipe.clean) if recipe.clean else None
        self.picker.show_value(method.id)
        self.summary.setText(method.summary)
        cleaners = {m.id: m.name for m in registry.methods if m.family is Family.CLEAN}
        self.clean.offer({None: "Nothing", **cleaners})
        self.clean.show_value(cleaner and cleaner.id)
        self._clean_line.setVisible(method.family in ADDING or cleaner is not None)
        before = self._controls()
        for form in (self.form, self.more_form):
            form.show_values(method, recipe.values_for(method.id))
        for form in (self.clean_form, self.more_clean_form):
            form.show_values(cleaner, recipe.values_for(cleaner.id) if cleaner else {})
        self.seed.show_value(recipe.seed)
        self.scale.show_value(recipe.scale)
        self.rules.show_value(recipe.rules)
        if (controls := self._controls()) != before:
            for first, second in pairwise(controls):
                self.setTabOrder(first, second)

    def _controls(self) -> list[QWidget]:
        """In the order in which Tab visits them."""
        return [
            self.picker,
            *self.form.controls,
            self.clean,
            *self.clean_form.controls,
            self.seed,
            self.reroll,
            self.more_button,
            *self.more_form.controls,
            *self.more_clean_form.controls,
            self.scale,
            self.rules,
        ]

    def _choose_method(self, id: object) -> None:
        if id in self.picker.methods:
            self._state.change(("method",), id)

    def _reroll(self) -> None:
        self._state.change(("seed",), (self._state.recipe.seed + 1 + secrets.randbelow(999)) % 1000)

    def _toggle_more(self) -> None:
        self._more.setVisible(self._more.isHidden())
        self.more_button.setIcon(icon("right" if self._more.isHidden() else "down"))
