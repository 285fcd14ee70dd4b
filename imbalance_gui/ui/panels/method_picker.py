"""The list of methods, each with a sentence and a picture of what it does to an example."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from PySide6.QtCore import QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QStandardItemModel
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

from imbalance_gui.api import Family, Method
from imbalance_gui.engine.picture import Picture, Plotter
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.workbench import Steps, Workbench
from imbalance_gui.messages import Refusal

from ..assets import TWO_COLUMNS
from ..fields import Chooser
from ..jobs import Runner
from ..preview.markers import rendered, whole_view
from ..rows_view import Index
from ..state import State
from ..theme import theme

_GROUPS = {
    Family.OVER: "More ways to add rare rows",
    Family.UNDER: "More ways to remove common rows",
    Family.REDRAW: "More ways to redraw every row",
    Family.CLEAN: "Clean the border between classes",
}
_PICTURE = QSize(120, 76)
_WIDTH = 560


@cache
def _example() -> tuple[Workbench, Plotter]:
    workbench = Workbench(TWO_COLUMNS.path)
    return workbench, Plotter(workbench.setup(Recipe()).problem.space)


class MethodPicker(Chooser):
    """Its values are the methods' IDs, and a tuple holding its words for each heading."""

    def __init__(self, state: State) -> None:
        super().__init__("Method", "How rows are added or removed. The list shows what each does.")
        self._state = state
        self.methods: dict[str, Method] = {}
        self.pictures: dict[str, Picture | None] = {}
        self.runner = Runner(self, state.report)
        self.setItemDelegate(_Entry(self))
        self.setMaxVisibleItems(8)
        self.view().setVerticalScrollMode(self.view().ScrollMode.ScrollPerPixel)
        state.registry_changed.connect(self._fill)
        self._fill()

    def showPopup(self) -> None:
        self._draw_next()
        super().showPopup()

    def hidePopup(self) -> None:
        self.runner.cancel()
        super().hidePopup()

    def _fill(self) -> None:
        self.methods = {method.id: method for method in self._state.registry.methods}
        self.pictures = {}
        choices: dict[str | Sequence[str], str] = {}
        for method in self.methods.values():
            heading = "Common methods" if method.common else _GROUPS[method.family]
            choices.setdefault((heading,), heading)
            choices[method.id] = method.name
        self.offer(choices)
        model = self.model()
        for position, value in enumerate(self.values):
            if isinstance(model, QStandardItemModel) and value not in self.methods:
                model.item(position).setEnabled(False)

    def _draw_next(self) -> None:
        # A third party's method comes last, in case it is slow.
        waiting = [method for method in self.methods.values() if method.id not in self.pictures]
        if not waiting:
            return
        id, registry = min(waiting, key=lambda method: bool(method.plugin)).id, self._state.registry

        def work(steps: Steps) -> Picture | None:
            workbench, plotter = _example()
            try:
                result = workbench.result(Recipe(method=id), registry, steps)
            except Refusal:
                return None
            return plotter.picture(result.outcome)

        def done(picture: Picture | None) -> None:
            self.pictures[id] = picture
            self.view().viewport().update()
            self._draw_next()

        self.runner.start(work, done)


class _Entry(QStyledItemDelegate):
    def __init__(self, picker: MethodPicker) -> None:
        super().__init__(picker)
        self._picker = picker

    def sizeHint(self, option: Any, index: Index) -> QSize:
        line = option.fontMetrics.height()
        if self._picker.values[index.row()] not in self._picker.methods:
            return QSize(_WIDTH, line + 14)
        return QSize(_WIDTH, max(_PICTURE.height(), 4 * line) + 8)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        colors, area = theme().colors, option.rect.adjusted(10, 4, -10, -4)
        method = self._picker.methods.get(self._picker.values[index.row()])
        bold = QFont(option.font)
        bold.setBold(True)
        painter.save()
        painter.setFont(bold)
        if method is None:
            painter.fillRect(option.rect, QColor(colors.window))
            painter.setPen(QColor(colors.muted))
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, index.data())
        else:
            if option.state & QStyle.StateFlag.State_Selected:
                painter.fillRect(option.rect, QColor(colors.tint))
            self._paint_picture(painter, QRect(area.topLeft(), _PICTURE), method)
            area.adjust(_PICTURE.width() + 12, 0, 0, 0)
            painter.setPen(QColor(colors.text))
            painter.drawText(area, Qt.AlignmentFlag.AlignTop, method.name)
            painter.setFont(option.font)
            painter.setPen(QColor(colors.muted))
            area.adjust(0, option.fontMetrics.height(), 0, 0)
            painter.drawText(area, Qt.TextFlag.TextWordWrap, method.summary)
        painter.restore()

    def _paint_picture(self, painter: QPainter, place: QRect, method: Method) -> None:
        painter.setPen(QColor(theme().colors.border))
        painter.setBrush(QColor(theme().colors.card))
        painter.drawRect(place)
        if picture := self._picker.pictures.get(method.id):
            ratio = painter.device().devicePixelRatioF()
            image = rendered(picture.after, whole_view(picture), QSizeF(_PICTURE), ratio, zoom=0.33)
            painter.drawPixmap(place.topLeft(), image)
