"""The Compare tab: does balancing help, and which method?"""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from imbalance_gui.engine.workbench import Steps
from imbalance_gui.evaluation.choices import contenders
from imbalance_gui.evaluation.comparison import Comparison, compare
from imbalance_gui.evaluation.search import search
from imbalance_gui.evaluation.study import prepare
from imbalance_gui.evaluation.verdict import Finding
from imbalance_gui.evaluation.workers import Workers
from imbalance_gui.messages import counted

from ..jobs import Runner
from ..messages import error_message
from ..progress import ProgressStrip
from ..state import State
from ..widgets import STRETCH, card, column, holder, label, row, set_look
from .controls import Controls
from .results import Results

_INVITATION = (
    "Press Compare to find out. A model is trained with your settings, with other methods, and "
    "on the rows as they are. Each is then scored on real rows that it never saw.\n\n"
    "Often balancing makes no difference, and the verdict will say so."
)


class _Pages(QStackedWidget):
    """They take the height that is left. Asking for more would squeeze the controls above."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)

    def hasHeightForWidth(self) -> bool:
        return False


class CompareTab(QWidget):
    _grown = Signal(object, object)

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.comparison: Comparison | None = None
        """The finished comparison of the table as it is now set up."""
        self.runner = Runner(self, self._failed)
        self._basis: object = None
        self._run: object = None
        self._searching = False
        self._waiting: Callable[[], None] | None = None

        self.controls, self.results = Controls(state), Results(state)
        self.headline, self.reason = label(look="heading", wrap=True), label(wrap=True)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.progress = ProgressStrip()
        self.progress.watch(self.runner, self.cancel)
        self.progress.watch(self.results.gallery.runner)
        words = column(self.headline, self.reason, row(self.progress, STRETCH), spacing=1)
        words.setContentsMargins(10, 6, 10, 6)
        self.verdict = card(words, "banner")

        title, invitation = label("Does balancing help?", "lead"), label(_INVITATION, "muted", True)
        for text in (title, invitation):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.empty = holder(column(STRETCH, title, invitation, STRETCH, STRETCH, margin=40))
        self._pages = _Pages()
        self._blank = QWidget()
        for page in (self.empty, self._blank, self.results):
            self._pages.addWidget(page)
        layout = column(self.controls, self.verdict, self._pages, spacing=6)
        layout.setStretchFactor(self._pages, 1)
        self.setLayout(layout)
        self._forget()

        self._grown.connect(self._show_progress)
        self.results.views.edited.connect(self.controls.close_options)
        self.controls.compare_wanted.connect(self.compare)
        self.controls.search_wanted.connect(self.search)
        self.controls.question_changed.connect(self._ask_again)
        state.result_changed.connect(self._drop_if_stale)
        state.registry_changed.connect(self._drop_if_stale)
        state.runner.busy_changed.connect(self._resume)

    def compare(self) -> None:
        self._start(searching=False)

    def search(self) -> None:
        self._start(searching=True)

    def cancel(self) -> None:
        self.runner.cancel()
        self._run = None
        so_far = None if self._searching else self.results.shown
        self._show(so_far, finished=True)
        self._say("Stopped.", "There is no verdict until every method has been scored.")

    def _start(self, searching: bool) -> None:
        state, controls = self._state, self.controls
        if state.result is None or not state.is_current:
            self._waiting = self.search if searching else self.compare
            return
        self._forget()
        controls.close_options()
        run = self._run = object()
        self._basis, self._searching = self._present_basis(), searching
        setup, recipe, registry = state.result.setup, state.result.recipe, state.registry
        goal, models, seconds = controls.goal.value, [controls.model.value], controls.budget.value
        methods = contenders(recipe, registry, controls.ticked)

        def deliver(so_far: Comparison) -> None:
            with suppress(RuntimeError):  # The window has closed.
                self._grown.emit(run, so_far)

        def work(steps: Steps) -> Comparison:
            with Workers() as workers:
                study = prepare(setup, recipe, progress=steps("Dividing the rows"))
                if searching:
                    progress = steps("Searching")
                    return search(
                        study, recipe, registry, models, goal, seconds, workers, progress, deliver
                    )
                return compare(study, methods, models, goal, workers, steps("Scoring"), deliver)

        self.runner.start(work, self._finished)
        self._pages.setCurrentWidget(self._blank)
        self._say("Looking for the best settings" if searching else "Comparing", "")

    def _resume(self) -> None:
        if self._waiting and self._state.is_current:
            start, self._waiting = self._waiting, None
            start()

    def _ask_again(self) -> None:
        """A verdict for another goal or model would mislead."""
        if not self._searching and (self.comparison or self.runner.busy):
            self.compare()
        else:
            self._forget()

    def _present_basis(self) -> object:
        """What every score depends on. Choosing another method or ratio leaves them true."""
        result = self._state.result
        if result is None:
            return None
        recipe = result.recipe
        return result.setup, id(self._state.registry), recipe.rules, recipe.rules_off, recipe.ranges

    def _drop_if_stale(self) -> None:
        if self._basis is not None and self._basis != self._present_basis():
            self._forget()

    def _forget(self) -> None:
        self.runner.cancel()
        self.comparison = self._basis = self._run = None
        self.results.show_comparison(None)
        self.verdict.hide()
        self._pages.setCurrentWidget(self.empty)

    def _show_progress(self, run: object, so_far: Comparison) -> None:
        if run is self._run and self._searching:
            self._say(self.headline.text(), f"{counted(so_far.tried, 'setting')} tried so far.")
        elif run is self._run:
            self._show(so_far)

    def _finished(self, comparison: Comparison) -> None:
        self.comparison, self._run = comparison, None
        self._show(comparison, finished=True)
        if verdict := comparison.verdict:
            doubtful = verdict.finding in (Finding.UNFIT, Finding.NOTHING_COMPARED)
            self._say(verdict.headline, verdict.reason, "alert" if doubtful else "banner")

    def _failed(self, error: Exception) -> None:
        self._run = None
        self._show(None)
        self._say("The methods could not be compared.", error_message(error).text, "alert")

    def _show(self, comparison: Comparison | None, finished: bool = False) -> None:
        self.results.show_comparison(comparison, finished)
        self._pages.setCurrentWidget(self.results if self.results.shown else self._blank)

    def _say(self, headline: str, reason: str, look: str = "banner") -> None:
        self.headline.setText(headline)
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))
        set_look(self.verdict, look)
        self.verdict.show()
