"""Light and dark colours, following the system unless the user picks one."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from .assets import RESOURCES

CHOICES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
_LEAST_POINTS = 10


@dataclass(frozen=True)
class Colors:
    window: str = "#f3f4f6"
    card: str = "#ffffff"
    field: str = "#ffffff"
    hover: str = "#eceff3"
    tint: str = "#e4eefb"
    alert: str = "#fdf1d8"
    grid: str = "#eceef1"
    border: str = "#dadee4"
    outline: str = "#c4cad3"
    faint: str = "#8c95a1"
    muted: str = "#535d6b"
    text: str = "#1b1f24"
    accent: str = "#0b5fc4"
    button: str = "#0b5fc4"
    button_hover: str = "#0a52a9"


LIGHT = Colors()
DARK = Colors(
    window="#16191d",
    card="#20242a",
    field="#292e35",
    hover="#333942",
    tint="#22364f",
    alert="#43371c",
    grid="#2c3138",
    border="#363c45",
    outline="#49515c",
    faint="#7d8794",
    muted="#a9b2bf",
    text="#e9ecf0",
    accent="#6db0ff",
    button="#1f6fd6",
    button_hover="#3380e3",
)


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colors = LIGHT
        self.choice = "system"
        self._applied: Colors | None = None
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, choice: str) -> None:
        self.choice = choice
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.choice == "dark" or (self.choice == "system" and system_is_dark)
        colors = DARK if dark else LIGHT
        app = QApplication.instance()
        if colors is self._applied or not isinstance(app, QApplication):
            return
        if self._applied is None:
            app.setStyle("Fusion")
            font = app.font()
            font.setPointSizeF(max(font.pointSizeF(), _LEAST_POINTS))
            app.setFont(font)
        self.colors = self._applied = colors
        app.setPalette(_palette(colors))
        sheet = (RESOURCES / "style.qss").read_text(encoding="utf-8")
        icons = (RESOURCES / "icons").as_posix()
        app.setStyleSheet(Template(sheet).safe_substitute(asdict(colors), icons=icons))
        self.changed.emit()


@cache
def theme() -> Theme:
    return Theme()


def _palette(colors: Colors) -> QPalette:
    palette = QPalette(QColor(colors.field), QColor(colors.window))
    role = QPalette.ColorRole
    for text in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(text, QColor(colors.text))
        palette.setColor(QPalette.ColorGroup.Disabled, text, QColor(colors.faint))
    for part, color in {
        role.Base: colors.card,
        role.AlternateBase: colors.window,
        role.ToolTipBase: colors.card,
        role.Highlight: colors.button,
        role.HighlightedText: "#ffffff",
        role.PlaceholderText: colors.faint,
        role.Link: colors.accent,
    }.items():
        palette.setColor(part, QColor(color))
    return palette
