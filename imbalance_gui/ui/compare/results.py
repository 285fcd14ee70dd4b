"""A comparison's scores, curves and plots, and the row that the user has picked."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from imbalance_gui.evaluation.choices import Contender
from imbalance_gui.evaluation.comparison import Comparison
from imbalance_gui.evaluation.score import Score
from imbalance_gui.evaluation.sheet import optimistic_sentences

from ..fields import Chooser, Segments
from ..messages import level_icon
from ..state import State
from ..widgets import STRETCH, button, clear, column, explain, label, row, scrolled
from .curves import Curves
from .gallery import Gallery
from .scores import ScoreTable

_VIEWS = (
    ("Scores", "Counts and scores, with their spread"),
    ("Curves", "Precision against recall, and how honest the probabilities are"),
    ("Plots", "What each method does to the rows"),
)


class Results(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.shown: Comparison | None = None
        self.chosen: Score | None = None
        self._picked: Score | None = None
        self._in_use: list[bool] = []
        self.views = Segments(_VIEWS)
        self.choice = Chooser("Chosen row", "The row whose curves are marked, and which to use.")
        self.choice.setMaximumWidth(230)
        self.use = button("Use this", self._use)
        self.use.setMinimumWidth(self.use.sizeHint().width())
        self.table, self.curves, self.gallery = ScoreTable(), Curves(), Gallery(state)
        self._notices = column(spacing=2)
        self.notes = label(look="muted", wrap=True)

        pages = QStackedWidget()
        pages.addWidget(scrolled(column(self._notices, self.table, self.notes, STRETCH, spacing=6)))
        pages.addWidget(self.curves)
        pages.addWidget(self.gallery)
        tools = row(self.views, STRETCH, self.choice, self.use)
        tools.setStretchFactor(self.choice, 20)
        self.setLayout(column(tools, pages, spacing=6))

        self.views.edited.connect(pages.setCurrentIndex)
        self.choice.edited.connect(self.choose)
        self.table.chosen.connect(self.choose)
        self.gallery.chosen.connect(self._choose_contender)
        state.recipe_changed.connect(self._follow_recipe)

    def show_comparison(self, comparison: Comparison | None, finished: bool = False) -> None:
        self.shown = comparison if comparison and comparison.scores else None
        self.gallery.show_comparison(self.shown if finished else None)
        clear(self._notices)
        if comparison is None or self.shown is None:
            self.chosen = self._picked = None
            return
        for notice in comparison.notices:
            line = row(column(level_icon(notice.level), STRETCH), label(notice.text, wrap=True))
            self._notices.addLayout(line)
        self.notes.setText("\n".join([comparison.explanation, *optimistic_sentences(comparison)]))
        self.choice.offer({score: comparison.title(score) for score in comparison.scores})
        best = next((score for score in comparison.scores if not score.is_baseline), None)
        self.chosen = self._picked or best or comparison.scores[0]
        self.curves.show_comparison(comparison, self.chosen)
        self._show_choice()

    def choose(self, score: Score) -> None:
        if self.shown:
            self.chosen = self._picked = score
            self.curves.show_comparison(self.shown, score)
            self.choice.show_value(score)
            self.table.show_choice(score)
            self._show_use(score)

    def _choose_contender(self, contender: Contender) -> None:
        for score in self.table.scores:
            if score.contender is contender:
                self.choose(score)

    def _is_current(self, score: Score) -> bool:
        recipe = self._state.recipe
        return not score.is_baseline and score.contender.applied_to(recipe) == recipe

    def _follow_recipe(self) -> None:
        """Filling the table is too slow to do at every tick of a slider."""
        if self.shown and self._in_use != list(map(self._is_current, self.shown.scores)):
            self._show_choice()

    def _show_choice(self) -> None:
        if self.shown and self.chosen:
            self._in_use = list(map(self._is_current, self.shown.scores))
            self.table.show_comparison(self.shown, self._is_current)
            self.table.show_choice(self.chosen)
            self.choice.show_value(self.chosen)
            self._show_use(self.chosen)

    def _show_use(self, score: Score) -> None:
        in_use = self._is_current(score)
        self.use.setText("In use" if in_use else "Use this")
        self.use.setEnabled(not in_use and not score.is_baseline)
        help = f"Switch to {score.contender.settings}"
        if score.is_baseline:
            help = "A baseline needs no balanced file. Train your model on the file as it is."
        explain(self.use, self.use.text(), help)

    def _use(self) -> None:
        if self.chosen:
            self._state.apply(self.chosen.contender.applied_to(self._state.recipe))
