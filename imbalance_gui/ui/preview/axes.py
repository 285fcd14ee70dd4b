"""A plot axis for numbers, dates or categories."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from imbalance_gui.engine.picture import Scale

from ..theme import theme

_LEVEL_WIDTH = 90
_TITLE_WIDTH = 280


class ScaleAxis(pg.DateAxisItem):
    def __init__(self, orientation: str) -> None:
        super().__init__(orientation=orientation, utcOffset=0)
        self._is_date = False
        self._title = ""
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, tickLength=0, tickTextOffset=6, tickAlpha=255)
        self.setTickDensity(1.6)

    def show_scale(self, scale: Scale) -> None:
        metrics, right = QFontMetrics(self.font()), Qt.TextElideMode.ElideRight
        self._is_date = scale.is_date
        self._title = metrics.elidedText(" ".join(scale.title.split()), right, _TITLE_WIDTH)
        ticks = None
        if scale.levels is not None:
            names = enumerate(["(blank)", *scale.levels], start=-1)
            ticks = [[(code, metrics.elidedText(n, right, _LEVEL_WIDTH)) for code, n in names]]
        self.setTicks(ticks)
        self.restyle()

    def restyle(self) -> None:
        colors = theme().colors
        self.setPen(colors.outline)
        self.setTickPen(colors.grid)
        self.setTextPen(colors.muted)
        self.setLabel(html.escape(self._title), color=colors.muted)

    def linkToView(self, view: Any) -> None:
        # A date axis would limit the view to the years that it can name.
        pg.AxisItem.linkToView(self, view)

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if self._is_date and max(abs(low), abs(high)) < 1e11:
            return super().tickValues(low, high, size)[:2]
        return pg.AxisItem.tickValues(self, low, high, size)[:1]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._is_date and any(spec.spacing == spacing for spec in self._date_ticks()):
            return super().tickStrings(values, scale, spacing)
        return [f"{round(value / spacing) * spacing + 0.0:,.10g}" for value in values]

    def _date_ticks(self) -> Any:
        return getattr(getattr(self, "zoomLevel", None), "tickSpecs", ())
