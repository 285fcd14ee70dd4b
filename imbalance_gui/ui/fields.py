"""Controls for one value. `edited` fires only for the user's own changes, not for `show_value`."""

from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPaintEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from imbalance_gui.messages import one_line

from .names import shortened_among
from .widgets import button, explain, row

_NUMBERS = QLocale(QLocale.Language.English)
_SLIDER_STEPS = 100
_HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


def _wheel(widget: QWidget, base: Any, event: QWheelEvent) -> None:
    """Scrolling a panel must not change whichever setting passes under the pointer."""
    if widget.hasFocus():
        base.wheelEvent(widget, event)
    else:
        event.ignore()


class NumberBox(QDoubleSpinBox):
    edited = Signal(object)

    def __init__(self, name: str, help: str, low: float, high: float, decimals: int = 0) -> None:
        super().__init__()
        explain(self, name, help)
        self.setLocale(_NUMBERS)
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setKeyboardTracking(False)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("100.0%") + 20)
        self.valueChanged.connect(self._changed)

    def show_value(self, value: float) -> None:
        if value != self.value():
            was_selected = self.lineEdit().hasSelectedText()
            with QSignalBlocker(self):
                self.setValue(value)
            if was_selected:
                self.selectAll()

    def event(self, event: QEvent) -> bool:
        """Once a number is entered, Undo is the window's and no longer the text's."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_entered = self.cleanText() == self.textFromValue(self.value())
            if is_entered and any(map(event.matches, _HISTORY_KEYS)):
                return False
        return super().event(event)

    def textFromValue(self, value: float) -> str:
        if not self.decimals():
            return f"{value:,.0f}"
        return f"{value:.{self.decimals()}f}".rstrip("0").rstrip(".")

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(self._plain(text), position)[0], text, position

    def valueFromText(self, text: str) -> float:
        return super().valueFromText(self._plain(text))

    def wheelEvent(self, event: QWheelEvent) -> None:
        _wheel(self, QDoubleSpinBox, event)

    def _plain(self, text: str) -> str:
        """A typed comma groups thousands in a whole number, and is the decimal mark otherwise."""
        return text.replace(",", "." if self.decimals() else "")

    def _changed(self, value: float) -> None:
        self.edited.emit(value if self.decimals() else round(value))


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        _wheel(self, QSlider, event)


class SliderField(QWidget):
    """A slider and a number box for the same value."""

    edited = Signal(object)

    def __init__(self, name: str, help: str, low: float, high: float, decimals: int = 0) -> None:
        super().__init__()
        self.box = NumberBox(name, help, low, high, decimals)
        # A round step, so that dragging gives values such as 0.35 rather than 0.347.
        steps = (size * 10.0**power for power in range(-decimals, 300) for size in (1, 2, 5))
        self._step = next(step for step in steps if (high - low) / step <= _SLIDER_STEPS)
        self.box.setSingleStep(self._step)
        self.slider = _Slider(Qt.Orientation.Horizontal)
        explain(self.slider, name, help)
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.slider.setMinimumWidth(50)
        self.slider.setRange(round(low / self._step), round(high / self._step))
        self.slider.valueChanged.connect(self._slid)
        self.box.edited.connect(self._typed)
        self.setLayout(row(self.slider, self.box))

    def show_value(self, value: float) -> None:
        self.box.show_value(value)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(value / self._step))

    def _slid(self, position: int) -> None:
        self.box.setValue(position * self._step)

    def _typed(self, value: float) -> None:
        self.show_value(value)
        self.edited.emit(value)


class Chooser(QComboBox):
    """A drop-down list of Python values."""

    edited = Signal(object)

    def __init__(self, name: str, help: str, choices: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        explain(self, name, help)
        self.values: list[Any] = []
        self._choices: dict[Any, str] = {}
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(18)
        self.setMinimumContentsLength(6)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.offer(choices or {})
        self.currentIndexChanged.connect(self._chosen)

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, choices: Mapping[Any, str]) -> None:
        if list(choices.items()) == list(self._choices.items()):
            return
        self._choices, self.values = dict(choices), list(choices)
        with QSignalBlocker(self):
            self.clear()
            self.addItems([one_line(text) for text in choices.values()])

    def show_value(self, value: object) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self.values.index(value) if value in self.values else -1)

    def showPopup(self) -> None:
        view = self.view()
        view.setMinimumWidth(min(600, max(self.width(), view.sizeHintForColumn(0) + 28)))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long name off in the middle of a letter."""
        option, box = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(
            box, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = shortened_among(
            self.currentText(), self._choices.values(), self.fontMetrics(), room.width()
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        _wheel(self, QComboBox, event)

    def _chosen(self) -> None:
        self.edited.emit(self.value)


class TickBox(QCheckBox):
    edited = Signal(object)

    def __init__(self, name: str, help: str) -> None:
        super().__init__(name.replace("&", "&&"))
        explain(self, name, help)
        self.clicked.connect(self._clicked)

    def show_value(self, value: object) -> None:
        self.setChecked(bool(value))

    def _clicked(self) -> None:
        self.edited.emit(self.isChecked())


class Segments(QWidget):
    """A few buttons of which one is down. Its value is that button's position."""

    edited = Signal(int)

    def __init__(self, choices: Iterable[tuple[str, str]]) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self.buttons = [button(text, lambda: None, help, "segment") for text, help in choices]
        for position, each in enumerate(self.buttons):
            each.setCheckable(True)
            self._group.addButton(each, position)
        self.buttons[0].setChecked(True)
        self._group.idClicked.connect(self.edited)
        self.setLayout(row(*self.buttons, spacing=2))

    @property
    def value(self) -> int:
        return self._group.checkedId()
