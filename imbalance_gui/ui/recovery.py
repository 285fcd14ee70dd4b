"""Keep the settings in use on disk, to offer them again after a crash."""

import json
import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.recipe_file import parse_recipe, recipe_text
from imbalance_gui.home import home_folder
from imbalance_gui.messages import Refusal


class Recovery:
    """Each window has a file and holds its lock. A file whose lock is free has lost its window."""

    def __init__(self) -> None:
        self._folder = home_folder() / "recovery"
        self._file = self._folder / f"{secrets.token_hex(6)}.json"
        self._lock = _lock_of(self._file)

    def keep(self, source: Path | None, recipe: Recipe) -> None:
        """Pasted cells have no file to open again, and are never stored."""
        if source is None:
            self.forget()
            return
        text = json.dumps({"file": str(source.absolute()), "recipe": recipe_text(recipe)})
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            if self._lock.isLocked() or self._lock.tryLock(0):
                draft = self._file.with_suffix(".part")
                draft.write_text(text, encoding="utf-8")
                draft.replace(self._file)

    def forget(self) -> None:
        with suppress(OSError):
            self._file.unlink()
        self._lock.unlock()

    def take_abandoned(self) -> tuple[Path, Recipe] | None:
        """What a window that crashed was working on. It is offered once."""
        for file in self._folder.glob("*.json"):
            lock = _lock_of(file)
            if file == self._file or not lock.tryLock(0):
                continue
            try:
                with suppress(OSError, ValueError, LookupError, TypeError, Refusal):
                    text = file.read_bytes()
                    file.unlink()
                    document = json.loads(text)
                    return Path(document["file"]), parse_recipe(document["recipe"], file.name)
            finally:
                lock.unlock()
        return None


def _lock_of(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock
