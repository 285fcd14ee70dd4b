"""The main window: the start page or the workspace, a banner above and a status line below."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from imbalance_gui.messages import Refusal

from .assets import icon, is_example
from .files import ask_to_open, confirm, documents
from .jobs import Runner, stop_jobs
from .menus import Menus
from .messages import Banner, Message, error_message
from .panels.start import StartPage
from .preferences import Preferences, load_preferences
from .progress import ProgressStrip
from .theme import theme
from .widgets import ShortLabel, column, holder, row

if TYPE_CHECKING:
    from imbalance_gui.engine.registry import Registry
    from imbalance_gui.engine.workbench import Steps

    from .session import Session

TITLE = "Imbalance GUI"
_FIRST_PAINT_MS = 60
_FIRST_SIZE, _FRAME = QSize(1440, 860), QSize(8, 40)
_TABLES = "Tables (*.csv *.tsv *.txt *.dat *.data *.xlsx *.xlsm *.xls *.xlsb *.ods *.parquet)"


class MainWindow(QMainWindow):
    changed = Signal()
    """What can be done has changed."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setWindowIcon(icon("app"))
        self.setAcceptDrops(True)
        self.session: Session | None = None
        self._waiting: Path | str | None = None
        try:
            self.preferences, damage = load_preferences(), None
        except Refusal as refusal:
            self.preferences, damage = Preferences(), error_message(refusal)
        theme().choose(self.preferences.theme)

        self.banner, self.start, self.progress = Banner(), StartPage(), ProgressStrip()
        self.status = ShortLabel()
        self.status.setFixedHeight(self.progress.sizeHint().height())
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start)
        footer = row(self.status, self.progress)
        footer.setStretch(0, 1)
        layout = column(self.banner, self._pages, footer, spacing=4)
        layout.setStretch(1, 1)
        layout.setContentsMargins(10, 4, 10, 4)
        self.setCentralWidget(holder(layout))
        self.menus = Menus(self)

        self.start.open_wanted.connect(self.choose_file)
        self.start.file_chosen.connect(self.open)
        self.start.show_recent(self.preferences.recent_paths)
        self.banner.tell(damage)
        if not self.restoreGeometry(QByteArray.fromBase64(self.preferences.geometry.encode())):
            self._take_first_size()
        self._loader = Runner(self, self.report)
        self.progress.watch_to_the_end(self._loader)
        # Loading would slow the first paint down, so it starts just after.
        QTimer.singleShot(_FIRST_PAINT_MS, self, self._load)

    def report(self, error: BaseException) -> None:
        self.banner.tell(error_message(error))

    def open(self, source: Path | str) -> None:
        """Open a file, or a text of pasted cells."""
        if self.session:
            self.session.open(source)
        else:
            self._waiting = source

    def choose_file(self) -> None:
        folder = self.preferences.folder("open", documents())
        if path := ask_to_open(self, "Open a table", folder, _TABLES):
            self.open(path)

    def paste(self) -> None:
        if source := _source_in(QGuiApplication.clipboard().mimeData()):
            self.open(source)
        else:
            self.banner.tell(Message("Copy some rows in your spreadsheet first, then paste here."))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _source_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.start.show_drop_ready(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.start.show_drop_ready(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start.show_drop_ready(False)
        if source := _source_in(event.mimeData()):
            # A move would let the other program delete what was dragged.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.open(source)

    def closeEvent(self, event: QCloseEvent) -> None:
        writing = self.session is not None and self.session.commands.writer.busy
        if writing and not confirm(self, "A file is still being written. Close anyway?", "Close"):
            event.ignore()
            return
        if self.session:
            self.session.end()
        stop_jobs(self)
        self.preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.preferences.save()

    def _take_first_size(self) -> None:
        # The frame's size is not known yet, and would push the status line off a small screen.
        room = self.screen().availableSize() - _FRAME
        self.resize(room.boundedTo(_FIRST_SIZE))

    def _load(self) -> None:
        def load(steps: "Steps") -> "Registry":
            steps("Loading the methods")
            import_module("imbalance_gui.engine.export")
            return import_module("imbalance_gui.engine.registry").Registry.load()

        self._loader.start(load, self._loaded)

    def _loaded(self, registry: "Registry") -> None:
        from .session import Session

        session = self.session = Session(self, registry, self.preferences)
        state = session.state
        self._pages.addWidget(session.workspace)
        session.workspace.top.open_wanted.connect(self.choose_file)
        state.told.connect(self.banner.tell)
        state.opened.connect(self._opened)
        state.result_changed.connect(self._show_result)
        state.recipe_changed.connect(self.changed)
        self.progress.watch(state.runner, state.cancel)
        self.progress.watch(session.commands.writer)
        self.changed.emit()
        if self._waiting is not None:
            self.open(self._waiting)
        else:
            session.warm_up()
        session.offer_recovery()

    def _show_result(self) -> None:
        if self.session:
            self.status.setText(self.session.sentence)

    def _opened(self) -> None:
        if self.session and self.session.state.result:
            table = self.session.state.result.setup.table
            self.setWindowTitle(f"{table.name.replace('[*]', '[*][*]')} – {TITLE}")
            self._pages.setCurrentWidget(self.session.workspace)
            self.session.workspace.setFocus()
            if table.path and not is_example(table.path):
                self.preferences.remember_file(table.path)


def _source_in(data: QMimeData | None) -> Path | str | None:
    if data is None:
        return None
    if files := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
        return Path(files[0])
    return data.text() if "\n" in data.text().strip() else None
