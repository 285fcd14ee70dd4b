"""A bar for each class, and the target to balance them to."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QWidget

from imbalance_gui.api import Family
from imbalance_gui.engine.summary import guessing_sentence
from imbalance_gui.messages import quoted
from imbalance_gui.palette import class_color
from imbalance_gui.tables.limits import MAX_RESULT_ROWS

from ..fields import NumberBox, SliderField
from ..state import State
from ..theme import theme
from ..widgets import ShortLabel, button, clear, column, holder, label, row, scrolled, set_look

_FEWEST_LINES = 3
# The heading, the sentence and the slider, in lines of text.
_OTHER_LINES = 9


class ClassBar(QWidget):
    """Real rows in the class's colour, then new ones lighter, or removed ones as an outline."""

    def __init__(self, index: int) -> None:
        super().__init__()
        self._index = index
        self._shares = (0.0, 0.0, 0.0)
        self.setFixedHeight(14)

    def show_shares(self, kept: float, added: float, removed: float) -> None:
        self._shares = (kept, added, removed)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        kept, added, removed = (s and max(2.0, s * self.width()) for s in self._shares)
        with QPainter(self) as painter:
            if removed:
                painter.setPen(QPen(QColor(theme().colors.faint), 1, Qt.PenStyle.DotLine))
                painter.drawRect(QRectF(0, 0, min(kept + removed, self.width()) - 1, 13))
            painter.fillRect(QRectF(0, 0, kept, 14), QColor(class_color(self._index)))
            painter.fillRect(QRectF(kept, 0, added, 14), QColor(class_color(self._index, True)))


class ClassLine(QWidget):
    def __init__(self, index: int, name: str) -> None:
        super().__init__()
        self.name = name
        self.detail = label(look="muted")
        self.bar = ClassBar(index)
        self.count = NumberBox(
            f"Rows of {name} afterwards",
            f"The rows that {quoted(name)} will have. Type over it to set an exact target.",
            1,
            MAX_RESULT_ROWS,
        )
        set_look(self.count, "small")
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight)
        names = row(ShortLabel(name, is_name=True), self.detail)
        names.setStretch(0, 1)
        self.setLayout(column(names, row(self.bar, self.count), spacing=1))

    def show_counts(self, before: int, kept: int, added: int, longest: int) -> None:
        removed = before - kept
        self.bar.show_shares(kept / longest, added / longest, removed / longest)
        detail = f"{before:,}"
        if not kept:
            detail += " replaced"
        elif removed:
            detail += f" − {removed:,}" + ("" if added else " removed")
        if kept and added:
            detail += f" + {added:,} new"
        self.detail.setText(detail)
        digits = "0" * max(5, len(f"{longest:,}"))
        self.count.setFixedWidth(self.fontMetrics().horizontalAdvance(digits) + 18)


class ClassesPanel(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        set_look(self, "card")
        self._state = state
        self.lines: list[ClassLine] = []
        self._room = 0
        self._list = column(spacing=3)
        self._area = scrolled(self._list)
        self.guess = label(look="muted", wrap=True)
        self.balance = SliderField(
            "Balance",
            "How large the smallest class will be, next to the largest. 100% makes them equal.",
            0.1,
            100,
            decimals=1,
        )
        self.balance.box.setSuffix("%")
        self.balance.slider.setMinimum(1)
        self.balance.edited.connect(self._set_ratio)
        self._balance_line = holder(row(label("Balance"), self.balance, spacing=14))
        self.forget_counts = button(
            "Use the slider again",
            partial(state.change, ("counts",), {}),
            "Forget the counts that you typed",
            "link",
        )
        self._no_target = label("A cleaning method takes no target.", "muted", wrap=True)
        heading = row(label("Classes", "heading"), None, self.forget_counts)
        parts = (heading, self._area, self.guess, self._balance_line, self._no_target)
        self.setLayout(column(*parts, spacing=6, margin=12))
        state.result_changed.connect(self._show_result)
        state.recipe_changed.connect(self._show_recipe)

    def keep_within(self, height: int) -> None:
        """Show as many classes as a panel of this height can, and scroll to the others."""
        self._room = height
        if not self.lines:
            return
        self.lines[0].ensurePolished()
        pitch = self.lines[0].sizeHint().height() + self._list.spacing()
        room = height - _OTHER_LINES * self.fontMetrics().height()
        fitting = max(_FEWEST_LINES, room // pitch)
        scrolls = len(self.lines) > fitting + 1
        self._list.setContentsMargins(0, 0, 4 * scrolls, 0)
        # A class that is cut off shows that there are more.
        self._area.setFixedHeight(round(pitch * (fitting + 0.7 if scrolls else len(self.lines))))

    def _show_result(self) -> None:
        if self._state.result is None:
            return
        outcome = self._state.result.outcome
        classes = outcome.features.classes
        if classes != tuple(line.name for line in self.lines):
            self._make_lines(classes)
        longest = int(max(outcome.before.max(), outcome.counts.max()))
        for line, *counts in zip(
            self.lines, outcome.before, outcome.kept, outcome.added, strict=True
        ):
            before, kept, added = map(int, counts)
            line.show_counts(before, kept, added, longest)
        self.guess.setText(guessing_sentence(classes, outcome.before))

    def _show_recipe(self) -> None:
        state, recipe = self._state, self._state.recipe
        if state.result is None:
            return
        takes_target = state.registry.method(recipe.method).family is not Family.CLEAN
        self.balance.show_value(100 * recipe.ratio)
        self._balance_line.setVisible(takes_target)
        self._no_target.setVisible(not takes_target)
        self.forget_counts.setVisible(bool(recipe.counts))
        for line, count in zip(self.lines, state.result.outcome.counts, strict=True):
            pending = None if state.is_current else recipe.counts.get(line.name)
            line.count.show_value(pending or int(count))
            line.count.setEnabled(takes_target)

    def _make_lines(self, classes: tuple[str, ...]) -> None:
        clear(self._list)
        self.lines = [ClassLine(index, name) for index, name in enumerate(classes)]
        previous: QWidget = self.forget_counts
        for line in self.lines:
            self._list.addWidget(line)
            line.count.edited.connect(partial(self._state.change, ("counts", line.name)))
            self.setTabOrder(previous, line.count)
            previous = line.count
        self.keep_within(self._room)

    def _set_ratio(self, percent: float) -> None:
        self._state.change(("ratio",), round(percent / 100, 6))
