"""Small plots of real against new values, the most distorted first."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate

from imbalance_gui.engine.result import Result
from imbalance_gui.engine.shift import Shift, column_shifts
from imbalance_gui.palette import class_color
from imbalance_gui.tables.features import Features, as_datetime

from ..following import ResultView
from ..names import shortened, shortened_together
from ..rows_view import Index
from ..state import State
from ..theme import theme
from ..widgets import column, explain, label

_LEAST_WIDTH = 230
_HEIGHT = 160
_MOST_BARS = 8
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


class ShiftsPage(ResultView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.shifts: list[Shift] = []
        self.features: Features | None = None
        self.about = label(look="muted", wrap=True)
        self._titles = QStringListModel(self)
        self.view = QListView()
        explain(self.view, "Real against new values")
        self.view.setModel(self._titles)
        self.view.setItemDelegate(_Plot(self))
        self.view.setFlow(QListView.Flow.LeftToRight)
        self.view.setWrapping(True)
        self.view.setUniformItemSizes(True)
        self.view.setResizeMode(QListView.ResizeMode.Adjust)
        self.view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.view.verticalScrollBar().setSingleStep(24)
        self.setLayout(column(self.about, self.view))

    def forget(self) -> None:
        self.shifts, self.features = [], None
        self._titles.setStringList([])
        self.about.setText("")

    def refresh(self, result: Result) -> None:
        def done(shifts: list[Shift]) -> None:
            features = self.features = result.outcome.features
            self.shifts = shifts
            self._titles.setStringList(
                [f"{s.column}, {features.classes[s.label]}: {_verdict(s)}" for s in shifts]
            )
            self.about.setText(
                "Real values are shaded grey and new ones are in colour. "
                "The columns that changed most come first."
                if shifts
                else "There are no new values to compare. Choose a method that makes new rows."
            )

        self.runner.start(lambda _: column_shifts(result.outcome), done, queue=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = max(_LEAST_WIDTH, self.width() - 18)
        self.view.setGridSize(QSize(room // (room // _LEAST_WIDTH), _HEIGHT))


def _verdict(shift: Shift) -> str:
    return f"differs by {shift.distortion:.0%}"


class _Plot(QStyledItemDelegate):
    def __init__(self, page: ShiftsPage) -> None:
        super().__init__(page)
        self._page = page

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return self._page.view.gridSize()

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        shift, features = self._page.shifts[index.row()], self._page.features
        if features is None:
            return
        colors, line = theme().colors, option.fontMetrics.height()
        area = QRectF(option.rect).adjusted(12, 8, -12, -8)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        bold = QFont(option.font)
        bold.setBold(True)
        painter.setFont(bold)
        painter.setPen(QColor(colors.text))
        _write(painter, area, shift.column, _LEFT)
        painter.setFont(option.font)
        painter.setPen(QColor(colors.muted))
        second = area.adjusted(0, line, 0, 0)
        _write(painter, second, _verdict(shift), _RIGHT)
        taken = option.fontMetrics.horizontalAdvance(_verdict(shift)) + 8
        _write(painter, second.adjusted(0, 0, -taken, 0), features.classes[shift.label], _LEFT)

        plot = area.adjusted(0, 2 * line + 4, 0, -line)
        below = QRectF(plot.left(), plot.bottom(), plot.width(), line)
        if shift.levels is None:
            for value, side in ((shift.x[0], _LEFT), (shift.x[-1], _RIGHT)):
                _write(painter, below, _end(value, shift.column in features.dates), side)
            _curves(painter, plot, shift)
        else:
            _bars(painter, plot, below, shift, shift.levels)
        painter.restore()


def _write(painter: QPainter, area: QRectF, text: str, side: Qt.AlignmentFlag) -> None:
    painter.drawText(area, side, shortened(text, painter.fontMetrics(), area.width()))


def _end(value: float, is_date: bool) -> str:
    if is_date:
        return as_datetime(value).date().isoformat()
    if 1e5 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    # Below 10,000 it may be a year, which takes no comma.
    return f"{value:,.7g}" if abs(value) >= 1e4 else f"{value:.7g}"


def _curves(painter: QPainter, plot: QRectF, shift: Shift) -> None:
    top = max(shift.real.max(), shift.new.max()) or 1
    x = np.linspace(plot.left(), plot.right(), len(shift.x))
    real, new = (
        list(map(QPointF, x, plot.bottom() - plot.height() * values / top))
        for values in (shift.real, shift.new)
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme().colors.outline))
    painter.drawPolygon(QPolygonF([plot.bottomLeft(), *real, plot.bottomRight()]))
    painter.setPen(QPen(QColor(class_color(shift.label)), 2))
    painter.drawPolyline(QPolygonF(new))


def _bars(
    painter: QPainter, plot: QRectF, below: QRectF, shift: Shift, levels: tuple[str, ...]
) -> None:
    shown = np.argsort(-np.maximum(shift.real, shift.new), kind="stable")[:_MOST_BARS]
    top, width = max(shift.real.max(), shift.new.max()) or 1, plot.width() / len(shown)
    bar = min(22, 0.4 * width)
    small = painter.font()
    small.setPointSizeF(small.pointSizeF() * 0.85)
    painter.setFont(small)
    names = shortened_together([levels[n] for n in shown], painter.fontMetrics(), width - 4)
    for place, level in enumerate(shown):
        left = plot.left() + place * width
        for start, share, color in (
            (left + width / 2 - bar, shift.real[level], theme().colors.outline),
            (left + width / 2, shift.new[level], class_color(shift.label)),
        ):
            height = plot.height() * share / top
            painter.fillRect(QRectF(start, plot.bottom() - height, bar, height), QColor(color))
        name = QRectF(left + 1, below.top() + 1, width - 2, below.height())
        _write(painter, name, names[place], Qt.AlignmentFlag.AlignHCenter)
