"""The Preview tab: before and after, side by side."""

import html

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip

from imbalance_gui.engine.picture import Layer, Mark, Picture, Plotter, axis_title
from imbalance_gui.engine.result import Result
from imbalance_gui.engine.workbench import Steps
from imbalance_gui.messages import counted, listed, quoted
from imbalance_gui.space.projection import Axis

from ..fields import Chooser
from ..following import ResultView
from ..rows_view import RowsView, row_title
from ..state import State
from ..widgets import STRETCH, ShortLabel, button, column, holder, label, row
from .legend import Legend
from .scatter import ScatterPlot

Point = tuple[Layer, int]
_HOVER_COLUMNS = 12
_CLOSING_HINT = "Click another point to see its row, or an empty spot to close the list."


class PreviewTab(ResultView):
    save_wanted = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.picture: Picture | None = None
        self.shown: Result | None = None
        self._plotter: Plotter | None = None
        self._axes: tuple[Axis, Axis] | None = None

        self.x_axis = Chooser("Horizontal axis", "The column that runs from left to right.")
        self.y_axis = Chooser("Vertical axis", "The column that runs from bottom to top.")
        self.before, self.after = ScatterPlot("Before"), ScatterPlot("After")
        self.before.follow(self.after)
        self.after.follow(self.before)
        self.legend = Legend()
        self.legend.toggled.connect(self._draw)
        self.hint = ShortLabel(look="muted")
        self.family = RowsView("The chosen row and where it came from")
        self.family.hide()
        for plot in (self.before, self.after):
            plot.hovered.connect(self._hover)
            plot.picked.connect(self.pick)

        reset = button("Fit", self.before.reset_view, "Show all rows again after zooming")
        save = button("Save picture", self.save_wanted.emit, "Save both plots as PNG or SVG")
        tools = row(label("X"), self.x_axis, label("Y"), self.y_axis, STRETCH, reset, save)
        for chooser in (self.x_axis, self.y_axis):
            chooser.setMaximumWidth(220)
            tools.setStretchFactor(chooser, 20)
            chooser.edited.connect(self._choose_axes)
        plots = row(self.before, self.after, spacing=4)
        self.canvas = holder(column(plots, self.legend, spacing=2))
        layout = column(tools, self.canvas, self.hint, self.family, spacing=4)
        layout.setStretchFactor(self.canvas, 1)
        self.setLayout(layout)

    def forget(self) -> None:
        self.picture = self.shown = self._plotter = self._axes = None
        self.legend.hidden.clear()
        self.canvas.hide()
        self.family.show_rows(None)
        self.family.hide()
        self.hint.setText("")
        self.before.empty()
        self.after.empty()

    def refresh(self, result: Result) -> None:
        space = result.setup.problem.space
        offered: list[Axis] = [*space.features.numbers, *space.features.categories, 0, 1]
        for chooser in (self.x_axis, self.y_axis):
            chooser.offer({axis: axis_title(axis) for axis in offered})
        if self._axes and not set(self._axes) <= set(offered):
            self._axes = None
        known, axes = self._plotter, self._axes

        def work(steps: Steps) -> tuple[Result, Plotter, Picture]:
            plotter = known if known and known.space is space else Plotter(space)
            return result, plotter, plotter.picture(result.outcome, axes, steps("Drawing"))

        self.runner.start(work, self._arrived, queue=True)

    def pick(self, point: Point | None) -> None:
        """Ring a point and list its row. A new one is joined to the rows that it came from."""
        result, picture = self.shown, self.picture
        if result is None or picture is None:
            return
        self.family.setVisible(point is not None)
        self.hint.setText(_CLOSING_HINT if point else _hint(result, picture))
        if point is None:
            self.before.join([])
            self.after.join([])
            return
        layer, place = point
        parents = []
        if layer.mark in (Mark.NEW, Mark.COPY):
            ends = (result.outcome.source, result.outcome.partner)
            parents = [int(end[layer.rows[place]]) for end in ends if end[layer.rows[place]] >= 0]
        x, y = picture.scales
        spots = [(layer.x[place], layer.y[place]), *((x.real[r], y.real[r]) for r in parents)]
        self.after.join(spots)
        self.before.join(spots[1:] or spots)
        rows = np.array([_row_of(result, point), *result.setup.rows[parents]])
        self.family.show_rows(result, rows, ["", "Source: ", "Partner: "])
        self.family.fit_height()

    def _choose_axes(self) -> None:
        if self.state.result and None not in (self.x_axis.value, self.y_axis.value):
            self._axes = self.x_axis.value, self.y_axis.value
            self.refresh(self.state.result)

    def _arrived(self, drawn: tuple[Result, Plotter, Picture]) -> None:
        self.shown, self._plotter, self.picture = drawn
        if not self.runner.busy:
            self.x_axis.show_value(self.picture.scales[0].axis)
            self.y_axis.show_value(self.picture.scales[1].axis)
        self.legend.show_layers([*self.picture.before, *self.picture.after])
        self.hint.setText(_hint(self.shown, self.picture))
        self.canvas.show()
        if not self.family.isHidden():
            self.pick(None)
        self._draw()

    def _draw(self) -> None:
        if self.picture is None or self.shown is None:
            return
        outcome = self.shown.outcome
        for plot, layers, title, counts in (
            (self.before, self.picture.before, "Before", outcome.before),
            (self.after, self.picture.after, "After", outcome.counts),
        ):
            layers = tuple(filter(self.legend.shows, layers))
            plot.show_layers(self.picture, layers, f"{title}: {counted(counts.sum(), 'row')}")

    def _hover(self, point: Point | None) -> None:
        if point is None or self.shown is None or self.picture is None:
            QToolTip.hideText()
        else:
            QToolTip.showText(QCursor.pos(), row_tip(self.shown, self.picture, point), self)


def _row_of(result: Result, point: Point) -> int:
    layer, place = point
    if layer.mark in (Mark.NEW, Mark.COPY):
        return result.setup.table.rows + int(layer.rows[place])
    return int(result.setup.rows[layer.rows[place]])


def row_tip(result: Result, picture: Picture, point: Point) -> str:
    number, table = _row_of(result, point), result.setup.table
    title = row_title(result, number) + (", removed" if point[0].mark is Mark.REMOVED else "")
    first = [scale.axis for scale in picture.scales if isinstance(scale.axis, str)]
    names = list(dict.fromkeys([result.setup.target, *first, *result.table_names]))
    rows = result.rows(np.array([number]), origin=False)
    lines = [
        f"<tr><td>{html.escape(name[:40])}&nbsp;&nbsp;</td>"
        f"<td>{html.escape((rows.cells(table, name)[0].as_py() or '')[:60])}</td></tr>"
        for name in names[:_HOVER_COLUMNS]
    ]
    more = "Click for all columns." if len(names) > _HOVER_COLUMNS else ""
    return f"<b>{title}</b><table>{''.join(lines)}</table>{more}"


def _hint(result: Result, picture: Picture) -> str:
    new = len(result.outcome.labels)
    parts = [
        "Click a new point to see where it came from." if new else "Click a point for its row."
    ]
    if picture.new_drawn < new:
        parts.insert(0, f"{picture.new_drawn:,} of the {new:,} new rows are drawn.")
    if blanks := [quoted(scale.title) for scale in picture.scales if scale.blank is not None]:
        parts.append(f"Blanks in {listed(blanks)} are drawn at the median.")
    return " ".join([*parts, "Scroll to zoom, drag to move."])
