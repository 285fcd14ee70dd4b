"""The plot item that holds a scatter plot's points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, QTimer
from PySide6.QtGui import QPainter, QPixmap, QTransform

from imbalance_gui.engine.picture import Layer, Mark

from .markers import blank_pixmap, draw_layer, rendered

# With more points than this, panning moves the last picture, which is redrawn at each pause.
_LIVE_POINTS = 30_000
_PAUSE_MS = 90
_OWN_IMAGE_POINTS = 3_000
_REACH = 7


class Cloud(pg.GraphicsObject):
    def __init__(self, zoom: float = 1.0) -> None:
        super().__init__()
        self.layers: tuple[Layer, ...] = ()
        self._zoom = zoom
        self._image: QPixmap | None = None
        self._drawn_for: tuple[QRectF, QSizeF, float] | None = None
        self._layer_images: dict[Layer, QPixmap] = {}
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.redraw)

    def set_layers(self, layers: Sequence[Layer]) -> None:
        if tuple(layers) != self.layers:
            self.layers, self._image = tuple(layers), None
            images = self._layer_images
            self._layer_images = {layer: images[layer] for layer in layers if layer in images}
            self.update()

    def redraw(self) -> None:
        self._image = self._drawn_for = None
        self.update()

    def nearest(self, place: QPointF) -> tuple[Layer, int] | None:
        """The point under the pointer. Of two about as near, the one drawn on top."""
        box = self.getViewBox()
        width, height = (_REACH * step for step in box.viewPixelSize())
        found, best = None, 1.0
        for layer in reversed(self.layers):
            near = np.flatnonzero((layer.x > place.x() - width) & (layer.x < place.x() + width))
            if layer.mark is Mark.TAG or not len(near):
                continue
            gaps = np.hypot(
                (layer.x[near] - place.x()) / width, (layer.y[near] - place.y()) / height
            )
            if gaps.min() < best:
                found, best = (layer, int(near[gaps.argmin()])), gaps.min() - 0.15
        return found

    def boundingRect(self) -> QRectF:
        box = self.getViewBox()
        return box.viewRect() if isinstance(box, pg.ViewBox) else QRectF()

    def dataBounds(self, *_: Any, **__: Any) -> None:
        """The view's range is set by hand."""

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        box = self.getViewBox()
        wanted = (box.viewRect(), box.size(), painter.device().devicePixelRatioF())
        if not self.layers or wanted[1].isEmpty():
            return
        if self._drawn_for is None or wanted != self._drawn_for:
            if self._drawn_for and self._image and self._is_heavy():
                self._pause.start()
            else:
                self._drawn_for, self._image, self._layer_images = wanted, None, {}
        view, size, ratio = self._drawn_for
        if self._image is None:
            self._image = self._composed(view, size, ratio)
        place = painter.worldTransform().mapRect(view)
        painter.setWorldTransform(QTransform())
        painter.drawPixmap(place, self._image, QRectF(QPointF(), size * ratio))

    def _is_heavy(self) -> bool:
        return sum(len(layer.rows) for layer in self.layers) > _LIVE_POINTS

    def _composed(self, view: QRectF, size: QSizeF, ratio: float) -> QPixmap:
        """Large layers keep their own image, so that a slider redraws only the new rows."""
        image = blank_pixmap(size, ratio)
        with QPainter(image) as painter:
            for layer in self.layers:
                if len(layer.rows) < _OWN_IMAGE_POINTS:
                    draw_layer(painter, layer, view, size, self._zoom)
                    continue
                if layer not in self._layer_images:
                    self._layer_images[layer] = rendered([layer], view, size, ratio, self._zoom)
                painter.drawPixmap(0, 0, self._layer_images[layer])
        return image
