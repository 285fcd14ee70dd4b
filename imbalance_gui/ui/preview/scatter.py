"""One scatter plot."""

import html
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal

from imbalance_gui.engine.picture import Layer, Picture

from ..theme import theme
from .axes import ScaleAxis
from .cloud import Cloud
from .markers import whole_view

_HOVER_MS = 40


class ScatterPlot(pg.PlotWidget):
    hovered = Signal(object)
    picked = Signal(object)
    """Both carry a layer and the point's place in it, or None away from any point."""

    def __init__(self, name: str, zoom: float = 1.0) -> None:
        self._axes = {side: ScaleAxis(side) for side in ("bottom", "left")}
        super().__init__(axisItems=self._axes, enableMenu=False)
        self.setAccessibleName(name)
        self.setMinimumSize(160, 160)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.box = self.getViewBox()
        self.box.disableAutoRange()
        self.hideButtons()
        for axis in self._axes.values():
            axis.setGrid(255)
            axis.setZValue(self.box.zValue() - 1)
        self.cloud = Cloud(zoom)
        self.addItem(self.cloud)
        self._links = pg.PlotCurveItem(connect="pairs", antialias=True)
        self._rings = pg.ScatterPlotItem(size=15, brush=None, antialias=True)
        self.addItem(self._links)
        self.addItem(self._rings)

        self._title = ""
        self._scales: object = None
        self._home = QRectF(0, 0, 1, 1)
        self._pointer = QPointF()
        self._hover = QTimer(self, singleShot=True, interval=_HOVER_MS)
        self._hover.timeout.connect(self._look)
        self.scene().sigMouseMoved.connect(self._moved)
        self.scene().sigMouseClicked.connect(self._clicked)
        theme().changed.connect(self._restyle)
        self._restyle()

    def show_layers(self, picture: Picture, layers: Sequence[Layer], title: str) -> None:
        """The view stays where the user put it, unless the axes have changed."""
        if picture.scales is not self._scales:
            self._scales, self._home = picture.scales, whole_view(picture)
            for axis, scale in zip(self._axes.values(), picture.scales, strict=True):
                axis.show_scale(scale)
            self.reset_view()
        self.cloud.set_layers(layers)
        if title != self._title:
            self._title = title
            self._show_title()

    def empty(self) -> None:
        self._scales = None
        self.cloud.set_layers(())
        self.join([])

    def reset_view(self) -> None:
        self.box.setRange(self._home, padding=0)
        self.cloud.redraw()

    def follow(self, other: "ScatterPlot") -> None:
        """Pan and zoom with another plot."""
        other.box.sigRangeChanged.connect(self._take_range)

    def join(self, points: Sequence[tuple[float, float]]) -> None:
        """Ring some points, and join the first to the others."""
        self._rings.setData([x for x, _ in points], [y for _, y in points])
        ends = [end for other in points[1:] for end in (points[0], other)]
        self._links.setData([x for x, _ in ends], [y for _, y in ends], connect="pairs")

    def leaveEvent(self, event: QEvent) -> None:
        self._hover.stop()
        super().leaveEvent(event)

    def _take_range(self, _: object, ranges: list[list[float]]) -> None:
        if ranges != self.box.viewRange():
            self.box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)

    def _under(self, place: QPointF) -> tuple[Layer, int] | None:
        if not self.box.sceneBoundingRect().contains(place):
            return None
        return self.cloud.nearest(self.box.mapSceneToView(place))

    def _moved(self, place: QPointF) -> None:
        self._pointer = place
        self._hover.start()

    def _look(self) -> None:
        if not self.scene().dragButtons:
            self.hovered.emit(self._under(self._pointer))

    def _clicked(self, event: Any) -> None:
        if event.double():
            self.reset_view()
        else:
            self.picked.emit(self._under(event.scenePos()))

    def _show_title(self) -> None:
        size = f"{self.font().pointSizeF() + 1:g}pt"
        self.setTitle(html.escape(self._title), color=theme().colors.text, size=size)

    def _restyle(self) -> None:
        colors = theme().colors
        self.setBackground(colors.card)
        for axis in self._axes.values():
            axis.restyle()
        self._links.setPen(colors.text, width=1.5)
        self._rings.setPen(colors.text, width=2)
        self._show_title()
        self.cloud.redraw()
