"""The one message at a time that the window shows above its content."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QLabel

from imbalance_gui.faults import log_fault
from imbalance_gui.messages import Level, Refusal

from .assets import icon
from .widgets import button, clear, label, row, set_look


@dataclass(frozen=True)
class Message:
    text: str
    level: Level = Level.WARNING
    actions: Mapping[str, Callable[[], object]] = field(default_factory=dict)


def error_message(error: BaseException) -> Message:
    if isinstance(error, Refusal):
        return Message(str(error))
    fault = log_fault(error)
    copy = {"Copy details": lambda: QGuiApplication.clipboard().setText(fault.details)}
    return Message(fault.message, actions=copy)


def level_icon(level: Level, shown: QLabel | None = None) -> QLabel:
    shown = shown or QLabel()
    shown.setPixmap(icon(level).pixmap(15, 15))
    shown.setFixedSize(16, shown.fontMetrics().height())
    shown.setAccessibleName(level)
    return shown


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._icon = QLabel()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._actions = row()
        close = button("", self.hide, "Close this message", "flat", image="close")
        layout = row(self._icon, self.text, self._actions, close)
        layout.setContentsMargins(12, 6, 6, 6)
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        self.hide()

    def tell(self, message: Message | None) -> None:
        if message:
            set_look(self, "alert" if message.level is Level.WARNING else "banner")
            level_icon(message.level, self._icon)
            self.text.setText(message.text)
            clear(self._actions)
            for text, action in message.actions.items():
                self._actions.addWidget(button(text, action))
        self.setVisible(message is not None)
