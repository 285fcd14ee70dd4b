"""The system's dialogs for files and folders."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from imbalance_gui.messages import quoted


def documents() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(folder) if Path(folder).is_dir() else Path.home()


def ask_to_open(parent: QWidget, title: str, folder: Path, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder), f"{kinds};;All files (*)")
    return Path(name) if name else None


def ask_to_save(
    parent: QWidget, title: str, suggestion: Path, kinds: Mapping[str, str]
) -> Path | None:
    """`kinds` names each suffix. A name typed without one of them gets that of the chosen kind."""
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    first = next((kind for kind in suffixes if suffixes[kind] == suggestion.suffix), "")
    name, kind = QFileDialog.getSaveFileName(
        parent, title, str(suggestion), ";;".join(suffixes), first
    )
    if not name:
        return None
    if Path(name).suffix.lower() in kinds:
        return Path(name)
    path = Path(name + suffixes.get(kind, next(iter(kinds))))
    agreed = not path.exists() or confirm(parent, f"Replace {quoted(path.name)}?", "Replace")
    return path if agreed else None


def confirm(parent: QWidget, question: str, yes: str) -> bool:
    box = QMessageBox(QMessageBox.Icon.Question, "Imbalance GUI", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    agree = box.addButton(yes, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
