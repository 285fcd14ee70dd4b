"""What the menus and buttons do with the open table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog

from imbalance_gui.engine.export import Exported, export, recipe_writer
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.recipe_file import load_recipe
from imbalance_gui.engine.result import Result
from imbalance_gui.engine.saving import Writer, save_files
from imbalance_gui.engine.summary import result_notices
from imbalance_gui.messages import Level, Refusal, quoted
from imbalance_gui.tables.options import ReadOptions

from .assets import is_example
from .dialogs.export import ExportDialog, suggested_name
from .dialogs.plugins import PluginsDialog
from .dialogs.reading import ReadingDialog
from .files import ask_to_open, ask_to_save, documents, show_folder
from .jobs import Runner
from .messages import Message
from .preferences import Preferences
from .preview.pictures import as_bytes, as_image
from .state import State
from .workspace import Workspace


class Commands(QObject):
    def __init__(self, state: State, workspace: Workspace, preferences: Preferences) -> None:
        super().__init__(workspace)
        self._state, self._workspace, self._preferences = state, workspace, preferences
        self.writer = Runner(self, state.report)
        self.dialog: QDialog | None = None
        workspace.top.change_wanted.connect(self.change_reading)
        workspace.top.export_wanted.connect(self.export)
        workspace.preview.save_wanted.connect(self.save_picture)

    def export(self) -> None:
        if result := self._result_to_write(settled=False):
            suggestion = self._folder(result) / suggested_name(result)
            dialog = ExportDialog(self._workspace.window(), self._state, suggestion)
            self._run(dialog, lambda: self.export_to(dialog.path))

    def export_to(self, path: Path) -> None:
        def done(exported: Exported) -> None:
            text = " ".join([exported.sentence, *(notice.text for notice in exported.notices)])
            self._written(text, path)

        if result := self._result_to_write():
            self.writer.start(partial(export, result, path), done)

    def save_recipe(self) -> None:
        if result := self._result_to_write():
            self._save(result, "recipe", {".json": "Recipe"}, lambda _: recipe_writer(result))

    def save_report(self) -> None:
        result, comparison = self._result_to_write(), self._workspace.compare.comparison

        def writer(_: Path) -> Writer:
            from imbalance_gui.report.page import report_page

            assert result
            return lambda file: file.write(
                report_page(result, result_notices(result), comparison).encode()
            )

        if result:
            self._save(result, "report", {".html": "Web page"}, writer)

    def save_picture(self) -> None:
        def writer(path: Path) -> Writer:
            contents = as_bytes(self._workspace.preview.canvas, path.suffix)
            return lambda file: file.write(contents)

        self._workspace.tabs.setCurrentWidget(self._workspace.preview)
        if result := self._result_to_write():
            self._save(result, "picture", {".png": "PNG picture", ".svg": "SVG drawing"}, writer)

    def copy_picture(self) -> None:
        if self._workspace.preview.shown is self._state.result:
            QGuiApplication.clipboard().setImage(as_image(self._workspace.preview.canvas))
            self._state.told.emit(Message("The plots are on the clipboard.", Level.GOOD))
        else:
            self._workspace.tabs.setCurrentWidget(self._workspace.preview)
            self._state.told.emit(Message("Copy the plots once they are drawn.", Level.INFO))

    def open_recipe(self, path: Path | None = None) -> None:
        folder = self._preferences.folder("recipe", documents())
        path = path or ask_to_open(self._workspace, "Open a recipe", folder, "Recipes (*.json)")
        try:
            if path and self._state.result is None:
                raise Refusal("Open a table first, and then the recipe to apply to it.")
            if path:
                self._state.apply(load_recipe(path))
                self._preferences.remember_folder("recipe", path)
        except Refusal as refusal:
            self._state.report(refusal)

    def change_reading(self) -> None:
        if workbench := self._state.workbench:
            dialog = ReadingDialog(
                self._workspace.window(), workbench.source, self._state.recipe.read
            )
            self._run(dialog, lambda: self._state.change(("read",), dialog.options))

    def open_with_options(self, source: Path | str) -> None:
        """A second try at a file that did not open by itself."""
        dialog = ReadingDialog(self._workspace.window(), source, ReadOptions())
        self._run(dialog, lambda: self._state.open(dialog.workbench, Recipe(read=dialog.options)))

    def show_plugins(self) -> None:
        self._run(PluginsDialog(self._workspace.window(), self._state), lambda: None)

    def _run(self, dialog: QDialog, accepted: Callable[[], None]) -> None:
        def finished(code: int) -> None:
            self.dialog = None
            if code == QDialog.DialogCode.Accepted:
                accepted()
            dialog.deleteLater()

        self.dialog = dialog
        dialog.finished.connect(finished)
        dialog.open()

    def _result_to_write(self, settled: bool = True) -> Result | None:
        """The result on show. None, with a message, if it is about to be replaced."""
        state = self._state
        if self.writer.busy or state.opening or (settled and state.runner.busy):
            state.told.emit(Message("Wait for the work under way, or cancel it.", Level.INFO))
            return None
        return state.result

    def _folder(self, result: Result) -> Path:
        path = result.setup.table.path
        if path and not is_example(path):
            return path.absolute().parent
        return self._preferences.folder("save", documents())

    def _save(
        self, result: Result, what: str, kinds: dict[str, str], writer: Callable[[Path], Writer]
    ) -> None:
        source = result.setup.table.path
        name = f"{source.stem if source else 'pasted'}-{what}{next(iter(kinds))}"
        path = ask_to_save(self._workspace, f"Save the {what}", self._folder(result) / name, kinds)
        if path:
            writers, text = {path: writer(path)}, f"Wrote the {what} to {quoted(path.name)}."
            self.writer.start(
                lambda _: save_files(writers, source), lambda _: self._written(text, path)
            )

    def _written(self, text: str, path: Path) -> None:
        self._preferences.remember_folder("save", path)
        show = {"Open the folder": partial(show_folder, path.parent)}
        self._state.told.emit(Message(text, Level.GOOD, show))
