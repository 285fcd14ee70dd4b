"""Plots as files and on the clipboard."""

import re

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from ..theme import theme

_SHARPNESS = 2


def as_image(widget: QWidget) -> QImage:
    image = QImage(widget.size() * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    _paint(widget, image)
    return image


def as_bytes(widget: QWidget, suffix: str) -> bytes:
    """A PNG file, or an SVG file if the suffix says so."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix.lower() == ".svg":
        svg = QSvgGenerator()
        svg.setOutputDevice(buffer)
        svg.setResolution(widget.logicalDpiX())
        svg.setSize(widget.size())
        svg.setViewBox(widget.rect())
        svg.setTitle("Before and after balancing")
        _paint(widget, svg)
        # A viewer that lacks this computer's font would otherwise fall back on a serif one.
        drawing = bytes(buffer.data().data())
        return re.sub(rb'(\sfont-family=")([^"]+)"', rb'\1&quot;\2&quot;, sans-serif"', drawing)
    as_image(widget).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _paint(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.fillRect(widget.rect(), QColor(theme().colors.card))
        widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
