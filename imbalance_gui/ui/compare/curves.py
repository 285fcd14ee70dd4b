"""Precision-recall and calibration curves, with one method and its baselines in colour."""

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from imbalance_gui.engine.picture import Scale
from imbalance_gui.evaluation.comparison import Comparison
from imbalance_gui.evaluation.score import Score
from imbalance_gui.evaluation.sheet import CURVES, CURVES_EXPLAINED, featured

from ..preview.axes import ScaleAxis
from ..theme import theme
from ..widgets import column, label, row


class _Square(pg.PlotWidget):
    def __init__(self, title: str, across: str, up: str) -> None:
        self._axes = {side: ScaleAxis(side) for side in ("bottom", "left")}
        super().__init__(axisItems=self._axes, enableMenu=False)
        self._title = title
        self.setAccessibleName(title)
        self.setMinimumSize(120, 40)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setRange(xRange=(-0.01, 1.04), yRange=(-0.01, 1.04), padding=0)
        for axis, name in zip(self._axes.values(), (across, up), strict=True):
            axis.setGrid(255)
            axis.show_scale(Scale(name, name, np.empty(0), 0, 1, 0, None))

    def wipe(self) -> None:
        self.clear()
        self.setBackground(theme().colors.card)
        self.setTitle(self._title, color=theme().colors.text, size=f"{self.font().pointSizeF()}pt")
        for axis in self._axes.values():
            axis.restyle()


class Curves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plots = {name: _Square(*titles) for name, titles in CURVES.items()}
        self.key = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self._shown: tuple[Comparison, Score | None] | None = None
        about = label(CURVES_EXPLAINED, "muted", wrap=True)
        layout = column(row(*self.plots.values(), spacing=4), self.key, about, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        theme().changed.connect(self._draw)

    def show_comparison(self, comparison: Comparison, chosen: Score | None) -> None:
        self._shown = comparison, chosen
        self._draw()

    def _draw(self) -> None:
        if self._shown is None:
            return
        comparison, colors = self._shown[0], theme().colors
        lines = featured(*self._shown)
        others = [score for score in comparison.scores if score not in lines]
        for name, plot in self.plots.items():
            plot.wipe()
            if name == "calibration":
                dashes = pg.mkPen(colors.faint, style=Qt.PenStyle.DashLine)
                plot.addItem(pg.PlotCurveItem([0, 1], [0, 1], pen=dashes, antialias=True))
            for score in [*others, *lines]:
                pen = pg.mkPen(lines.get(score, colors.outline), width=2 if score in lines else 1)
                plot.addItem(pg.PlotCurveItem(*getattr(score, name), pen=pen, antialias=True))
        entries = {comparison.title(score): color for score, color in lines.items()}
        entries |= {"The others": colors.outline} if others else {}
        self.key.setText(
            " &nbsp; ".join(
                f'<nobr><b style="color:{color}">●</b>&nbsp;{html.escape(name)}</nobr>'
                for name, color in entries.items()
            )
        )
