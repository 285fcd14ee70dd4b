"""What the window remembers from one day to the next."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from imbalance_gui.engine.saving import save_files
from imbalance_gui.home import home_folder
from imbalance_gui.messages import Refusal

VERSION = 1
_RECENT_KEPT = 10


@dataclass
class Preferences:
    recent: list[str] = field(default_factory=list)
    folders: dict[str, str] = field(default_factory=dict)
    """The folder last used for each purpose."""
    geometry: str = ""
    theme: str = "system"

    @property
    def recent_paths(self) -> list[Path]:
        return [Path(name) for name in self.recent]

    def remember_file(self, path: Path) -> None:
        name = str(path.absolute())
        self.recent = [name, *(other for other in self.recent if other != name)][:_RECENT_KEPT]
        self.remember_folder("open", path)

    def remember_folder(self, purpose: str, path: Path) -> None:
        self.folders[purpose] = str(path.absolute().parent)
        self.save()

    def folder(self, purpose: str, otherwise: Path) -> Path:
        name = self.folders.get(purpose)
        return Path(name) if name and Path(name).is_dir() else otherwise

    def save(self) -> None:
        text = json.dumps({"version": VERSION, **asdict(self)}, indent=2)
        # Forgetting a folder is not worth interrupting the user for.
        with suppress(OSError, Refusal):
            _path().parent.mkdir(parents=True, exist_ok=True)
            save_files({_path(): lambda file: file.write(text.encode())}, None)


def load_preferences() -> Preferences:
    """A damaged file is moved aside and refused, so that it is reported once and not lost."""
    try:
        return _parsed(json.loads(_path().read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return Preferences()
    except (OSError, ValueError, RecursionError) as error:
        aside = _path().with_name("settings-damaged.json")
        with suppress(OSError):
            _path().replace(aside)
        raise Refusal(
            "The settings file was damaged, so recent files and the window's size are forgotten. "
            f"It is kept as {aside}."
        ) from error


def _path() -> Path:
    return home_folder() / "settings.json"


def _parsed(document: object) -> Preferences:
    if not isinstance(document, dict):
        raise ValueError
    defaults = Preferences()
    stored = {name: document.get(name, value) for name, value in asdict(defaults).items()}
    if any(type(stored[name]) is not type(getattr(defaults, name)) for name in stored):
        raise ValueError
    if not all(isinstance(text, str) for text in [*stored["recent"], *stored["folders"].values()]):
        raise ValueError
    return replace(defaults, **stored)
