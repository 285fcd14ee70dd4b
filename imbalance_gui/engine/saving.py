"""Write files so that they appear whole and together, or not at all."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from imbalance_gui.messages import Refusal, quoted

Writer = Callable[[BinaryIO], object]

_ADVICE = {
    errno.ENOSPC: "the disk is full",
    errno.EACCES: "the folder is read-only, or the file is open in another program",
    errno.EROFS: "the disk is read-only",
}


def check_destinations(paths: Iterable[Path], source: Path | None) -> None:
    """Refuse, before any work, what could be seen to fail or to overwrite the source."""
    seen = set()
    for path in paths:
        with _explained(path):
            place, name = _place(path), quoted(path.name)
            if place in seen:
                raise Refusal(f"Two of the files to write are both {name}. Name them apart.")
            seen.add(place)
            if not place.parent.is_dir():
                raise Refusal(f"{name} cannot be written: its folder does not exist.")
            if not place.exists():
                continue
            if source is not None and source.exists() and place.samefile(source):
                raise Refusal(
                    f"{name} is the source file, which is never overwritten. Choose another name."
                )
            if not place.is_file():
                raise Refusal(f"{name} cannot be written: it is a folder or a device.")
            if not place.stat().st_mode & stat.S_IWUSR:
                raise Refusal(f"{name} is read-only. Choose another name.")


def save_files(writers: Mapping[Path, Writer], source: Path | None) -> None:
    """Write each file beside its destination, then rename them all into place."""
    check_destinations(writers, source)
    drafts = {path: _beside(path, "part") for path in writers}
    try:
        for path, write in writers.items():
            with _explained(path), drafts[path].open("xb") as file:
                replaces = path.exists()
                if replaces:
                    shutil.copymode(path, drafts[path])
                write(file)
                if replaces:
                    # Otherwise a power cut after the rename could leave neither version.
                    file.flush()
                    os.fsync(file.fileno())
        _rename_all(list(drafts.items()))
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _rename_all(drafts: list[tuple[Path, Path]]) -> None:
    """Rename the first draft into place, and undo that if any of the rest fails."""
    (path, draft), *rest = drafts
    place = _place(path)
    with _explained(path):
        backup = _kept_copy(place) if rest and place.exists() else None
        try:
            draft.replace(place)
            try:
                if rest:
                    _rename_all(rest)
            except BaseException:
                if backup:
                    backup.replace(place)
                else:
                    place.unlink()
                raise
        finally:
            if backup:
                backup.unlink(missing_ok=True)


def _kept_copy(place: Path) -> Path:
    backup = _beside(place, "old")
    try:
        backup.hardlink_to(place)
    except OSError:  # Memory sticks and some network drives have no links.
        shutil.copy2(place, backup)
    return backup


def _place(path: Path) -> Path:
    """Where the bytes go: a link is written through, not replaced."""
    return Path(os.path.realpath(path))


def _beside(path: Path, ending: str) -> Path:
    place = _place(path)
    return place.with_name(f".{place.name[:40]}.{secrets.token_hex(4)}.{ending}")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = _ADVICE.get(error.errno or 0) or error.strerror or str(error)
        raise Refusal(
            f"{quoted(path.name)} could not be written: {cause}. No file was changed."
        ) from error
