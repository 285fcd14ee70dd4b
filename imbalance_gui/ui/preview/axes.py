"""A plot axis for numbers, dates or categories."""

import html
from math import ceil, floor
from typing import Any

import pyqtgraph as pg
from PySide6.QtGui import QFontMetrics

from imbalance_gui.engine.picture import Scale

from ..names import shortened, shortened_together
from ..theme import theme
from .dates import date_ticks

_LEVEL_WIDTH = 90
_LEAST_LEVEL_WIDTH = 36
_DATE_WIDTH = 48
# A name wider than this share of its place could overhang the axis, and would be left out.
_LEVEL_FILL = 0.83


class ScaleAxis(pg.AxisItem):
    def __init__(self, orientation: str) -> None:
        self._title = ""
        super().__init__(orientation=orientation)
        self._is_date = False
        self._levels: tuple[str, ...] | None = None
        self._names: dict[float, str] = {}
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, tickLength=0, tickTextOffset=6, tickAlpha=255)
        self.setTickDensity(1.6)

    def show_scale(self, scale: Scale) -> None:
        self._is_date, self._title, self._levels = scale.is_date, scale.title, scale.levels
        if self.orientation == "bottom":
            # Left to itself, the axis would let a second line of names touch its title.
            self.setHeight(3 * QFontMetrics(self.font()).height() + 8 if self._is_named else None)
        self.restyle()

    def restyle(self) -> None:
        colors = theme().colors
        self.setPen(colors.outline)
        self.setTickPen(colors.grid)
        self.setTextPen(colors.muted)
        self.setLabel(self._fitted_title(), color=colors.muted)
        # Only a resize centres the title.
        self.resizeEvent()

    def resizeEvent(self, event: Any = None) -> None:
        if self._title and self.label is not None and self.labelText != self._fitted_title():
            self.setLabel(self._fitted_title(), color=theme().colors.muted)
        super().resizeEvent(event)

    def tickValues(self, low: float, high: float, size: float) -> Any:
        pitch = max(size, 1) / ((high - low) or 1)
        if self._levels is not None:
            self._names = self._level_ticks(low, high, pitch, self._levels)
        elif self._is_date:
            self._names = date_ticks(low, high, _DATE_WIDTH / pitch)
        else:
            return super().tickValues(low, high, size)[:1]
        return [(1, list(self._names))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._is_named:
            return [self._names[value] for value in values]
        return [f"{round(value / spacing) * spacing + 0.0:,.10g}" for value in values]

    @property
    def _is_named(self) -> bool:
        return self._is_date or self._levels is not None

    def _level_ticks(
        self, low: float, high: float, pitch: float, levels: tuple[str, ...]
    ) -> dict[float, str]:
        """Every category that has room for its name. Zooming in makes room for the others."""
        metrics, is_across = QFontMetrics(self.font()), self.orientation == "bottom"
        step = ceil((_LEAST_LEVEL_WIDTH if is_across else metrics.height()) / pitch)
        codes = range(max(-1, ceil(low)), min(len(levels), floor(high) + 1), step)
        names = shortened_together(
            [levels[code] if code >= 0 else "(blank)" for code in codes],
            metrics,
            _LEVEL_FILL * step * pitch if is_across else _LEVEL_WIDTH,
            wrap=is_across or pitch > 2.5 * metrics.height(),
        )
        return dict(zip(codes, names, strict=True))

    def _fitted_title(self) -> str:
        length = self.width() if self.orientation == "bottom" else self.height()
        return html.escape(shortened(self._title, QFontMetrics(self.font()), max(40, length - 10)))
