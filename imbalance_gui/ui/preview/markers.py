"""Draw layers of points quickly, however many there are."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.engine.picture import Layer, Mark, Picture
from imbalance_gui.palette import class_color

from ..theme import Colors, theme

# Past this many, points that fall on the same spot of the screen are drawn as one.
_CROWD = 12_000
_SPOT = 2
_IN_CACHE = 2**15
_EDGE = 8
ANY_CLASS = -1


def whole_view(picture: Picture) -> QRectF:
    """The rectangle, in the columns' units, that holds every real row."""
    (left, right), (low, high) = (_padded(scale.low, scale.high) for scale in picture.scales)
    return QRectF(left, low, right - left, high - low)


def _padded(low: float, high: float) -> tuple[float, float]:
    margin = 0.04 * (high - low) or 0.5
    return low - margin, high + margin


def rendered(
    layers: Iterable[Layer], view: QRectF, size: QSizeF, ratio: float, zoom: float = 1.0
) -> QPixmap:
    """`ratio` is the screen's pixels per point, and `zoom` scales the markers."""
    image = blank_pixmap(size, ratio)
    with QPainter(image) as painter:
        for layer in layers:
            draw_layer(painter, layer, view, size, zoom)
    return image


def draw_layer(painter: QPainter, layer: Layer, view: QRectF, size: QSizeF, zoom: float) -> None:
    # In a small picture, what the method did must shrink less than what was there.
    zoom = zoom if layer.mark is Mark.REAL else zoom**0.55
    x, y = _on_screen(layer, view, size)
    # Markers grow and darken as zooming in leaves fewer of them in view.
    count = len(x) if len(x) < _CROWD / 4 else len(layer.rows)
    diameter = round(2 * zoom * _diameter(layer, count)) / 2
    ratio = painter.device().devicePixelRatioF()
    sprite = marker(layer.mark, layer.index, diameter, ratio, theme().colors)
    _stamp(painter, sprite, x, y, _opacity(layer, count))


def blank_pixmap(size: QSizeF, ratio: float) -> QPixmap:
    image = QPixmap(max(1, ceil(size.width() * ratio)), max(1, ceil(size.height() * ratio)))
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    return image


def _on_screen(layer: Layer, view: QRectF, size: QSizeF) -> tuple[FloatArray, FloatArray]:
    """The places, in pixels, of the points that need drawing."""
    right, bottom = size.width() + _EDGE, size.height() + _EDGE

    def placed(points: IntArray | slice) -> tuple[FloatArray, FloatArray]:
        x = (layer.x[points] - view.left()) * (size.width() / view.width())
        return x, (view.bottom() - layer.y[points]) * (size.height() / view.height())

    def spots(values: FloatArray, most: float) -> IntArray:
        return (np.clip(values, -_EDGE, most, out=values).astype(np.int32) + _EDGE) // _SPOT

    shown: IntArray | slice = slice(None)
    if len(layer.rows) > _CROWD:
        across = int(right + _EDGE) // _SPOT + 1
        last = np.full(across * (int(bottom + _EDGE) // _SPOT + 1), -1)
        for start in range(0, len(layer.rows), _IN_CACHE):
            x, y = placed(slice(start, start + _IN_CACHE))
            last[spots(y, bottom) * across + spots(x, right)] = np.arange(start, start + len(x))
        shown = last[last >= 0]
    x, y = placed(shown)
    inside = (x > -_EDGE) & (x < right) & (y > -_EDGE) & (y < bottom)
    return x[inside], y[inside]


def _stamp(
    painter: QPainter, sprite: QPixmap, x: FloatArray, y: FloatArray, opacity: float
) -> None:
    if not len(x):
        return
    ratio, side = sprite.devicePixelRatio(), sprite.width()
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(x))
    fields = fragments.ndarray()
    fields[:] = [0, 0, 0, 0, side, side, 1 / ratio, 1 / ratio, 0, opacity]
    # Whole pixels keep the markers sharp and the copying quick.
    fields[:, 0], fields[:, 1] = np.rint(x * ratio) / ratio, np.rint(y * ratio) / ratio
    painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]


def _diameter(layer: Layer, count: int) -> float:
    dot = float(np.interp(np.log10(max(1, count)), [2, 3, 4, 5], [7, 5.5, 4, 3]))
    if layer.mark is Mark.TAG:
        return dot + (float(np.interp(count, [100, 600], [5, 1.5])) if layer.index == 0 else 2)
    if layer.mark is Mark.COPY:
        return 12 if count < 3_000 else 8
    return dot + (layer.mark is not Mark.REAL)


def _opacity(layer: Layer, count: int) -> float:
    if layer.mark is Mark.REMOVED:
        return float(np.interp(count, [300, 1_000, 5_000], [0.9, 0.4, 0.17]))
    if layer.mark is Mark.TAG:
        # Hundreds of full-strength rings would black out the rows that they mark.
        return float(np.interp(count, [100, 600, 5_000], [1, 0.6, 0.3]))
    if layer.mark is Mark.REAL and layer.index:
        return 1.0 if count < 1_000 else 0.8
    return float(np.interp(count, [300, 1_500], [0.9, 0.6])) if layer.mark is Mark.REAL else 0.8


@lru_cache(maxsize=1024)
def marker(mark: Mark, index: int, diameter: float, ratio: float, colors: Colors) -> QPixmap:
    side = 2 * ceil((diameter / 2 + 1) * ratio) / ratio
    image = blank_pixmap(QSizeF(side - 0.01, side - 0.01), ratio)
    radius, center = diameter / 2, QPointF(0, 0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        corners = [QPointF(*xy) * radius for xy in ((1, 0), (0, 1), (-1, 0), (0, -1))]
        if mark is Mark.REAL:
            outlined = index and diameter >= 5
            painter.setPen(QPen(QColor(colors.card), 0.7) if outlined else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(class_color(index)))
            painter.drawEllipse(center, radius, radius)
        elif mark in (Mark.NEW, Mark.COPY):
            painter.setPen(Qt.PenStyle.NoPen)
            color = colors.faint if index == ANY_CLASS else class_color(index, new=True)
            painter.setBrush(QColor(color))
            painter.drawPolygon(QPolygonF(corners))
        elif mark is Mark.REMOVED:
            painter.setPen(QPen(QColor(colors.faint), 1))
            painter.drawEllipse(center, radius - 0.5, radius - 0.5)
        else:
            painter.setPen(QPen(QColor(colors.text), 1.5 if index % 4 == 1 else 0.9))
            painter.rotate(45 * (index % 4 < 3))
            if index % 4 == 0:
                painter.drawEllipse(center, radius, radius)
            elif index % 4 == 1:
                painter.drawLines([corners[0], corners[2], corners[1], corners[3]])
            else:
                painter.drawPolygon(QPolygonF(corners))
    return image
