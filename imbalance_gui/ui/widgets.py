"""Small building blocks. Text given to any of them is shown as it is, never as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from imbalance_gui.messages import one_line

from .assets import icon

STRETCH = None
Part = QWidget | QLayout | None


def plain_tip(text: str) -> str:
    """A tooltip that wraps, and that shows any text literally."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"


def explain(widget: QWidget, name: str, help: str = "") -> None:
    """Name a control for screen readers, and say in a tooltip what it does."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(plain_tip(help) if help else "")


def set_look(widget: QWidget, look: str) -> None:
    """Choose one of the looks in style.qss."""
    widget.setProperty("look", look)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    if wrap:
        # Otherwise one long word in a user's name for a column would widen the panel.
        made.setMinimumWidth(40)
    set_look(made, look)
    return made


class ShortLabel(QLabel):
    """One line that is cut where it does not fit, with all of it in the tooltip."""

    def __init__(self, text: str = "", look: str = "", is_name: bool = False) -> None:
        super().__init__()
        self._cut = Qt.TextElideMode.ElideMiddle if is_name else Qt.TextElideMode.ElideRight
        self.setTextFormat(Qt.TextFormat.PlainText)
        set_look(self, look)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(one_line(text))
        self.setToolTip(plain_tip(text) if text else "")

    def minimumSizeHint(self) -> QSize:
        return QSize(min(30, self.sizeHint().width()), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.text()
        if self.width() < self.sizeHint().width():
            text = self.fontMetrics().elidedText(text, self._cut, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Left to Qt, Enter would do nothing, or press a dialog's Save while Close has the focus.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    text: str, action: Callable[[], object], help: str = "", look: str = "", image: str = ""
) -> QPushButton:
    made = _Button(text.replace("&", "&&"))
    explain(made, text or help, help)
    set_look(made, look)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if image:
        made.setIcon(icon(image))
    made.clicked.connect(lambda: action())
    return made


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def card(layout: QLayout, look: str = "card") -> QFrame:
    made = QFrame()
    set_look(made, look)
    made.setLayout(layout)
    return made


def scrolled(layout: QLayout) -> QScrollArea:
    """A see-through area that scrolls up and down when its content is too tall."""
    area, content = QScrollArea(), holder(layout)
    content.setObjectName("scrolled")
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def clear(layout: QLayout) -> None:
    """Delete everything in a layout."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()
