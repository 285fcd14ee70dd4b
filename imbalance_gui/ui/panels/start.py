"""The page that the window opens on."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QLayout, QWidget

from ..assets import EXAMPLES, icon
from ..widgets import STRETCH, ShortLabel, button, card, clear, column, holder, label, row, set_look

_RECENT_SHOWN = 5


class StartPage(QWidget):
    open_wanted = Signal()
    file_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(icon("app").pixmap(52, 52))
        title = column(
            label("Imbalance GUI", "title"),
            label("Even out the classes of a table, and see whether that helps.", "muted"),
            spacing=0,
        )
        self.open = button("Open…", self.open_wanted.emit, "Choose a table to open", "primary")
        prompts = (
            label("Drop a table here", "lead"),
            label("CSV, Excel, OpenDocument or Parquet. You can also paste cells.", "muted"),
            self.open,
            label("Your file stays on this computer, and is never changed.", "muted"),
        )
        inside = column(STRETCH, *prompts, STRETCH, spacing=12, margin=20)
        for prompt in prompts:
            inside.setAlignment(prompt, Qt.AlignmentFlag.AlignHCenter)
        self._drop = card(inside, "drop")
        self._drop.setMinimumHeight(230)

        self._recent = column(spacing=2)
        examples = column(label("Examples, with made-up data", "heading"), spacing=2, margin=14)
        for example in EXAMPLES:
            examples.addSpacing(6)
            examples.addLayout(row(self._link(example.title, example.path, example.about), STRETCH))
            about = label(example.about, "muted", wrap=True)
            about.setIndent(5)
            examples.addWidget(about)
        examples.addStretch()
        recent = column(label("Recent files", "heading"), self._recent, STRETCH, margin=14)
        lists = row(card(recent), card(examples), spacing=14)
        lists.setStretch(0, 1)
        lists.setStretch(1, 1)
        page = holder(column(row(logo, title, STRETCH, spacing=14), self._drop, lists, spacing=16))
        page.setFixedWidth(800)
        self.setLayout(row(STRETCH, column(STRETCH, page, STRETCH), STRETCH))

    def show_recent(self, paths: Sequence[Path]) -> None:
        clear(self._recent)
        for path in paths[:_RECENT_SHOWN]:
            self._recent.addLayout(self._recent_line(path))
        if not paths:
            self._recent.addWidget(label("The files that you open will be listed here.", "muted"))

    def show_drop_ready(self, ready: bool) -> None:
        set_look(self._drop, "drop-ready" if ready else "drop")

    def _recent_line(self, path: Path) -> QLayout:
        name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 230)
        line = row(self._link(name, path, str(path)), ShortLabel(path.parent.name, "muted"))
        line.setStretch(1, 1)
        return line

    def _link(self, text: str, path: Path, help: str) -> QWidget:
        link = button(text, partial(self.file_chosen.emit, path), help, "link")
        link.setCursor(Qt.CursorShape.PointingHandCursor)
        return link
