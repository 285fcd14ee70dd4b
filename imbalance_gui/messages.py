"""What the product says to its user: refusals, notices and progress."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum


class Refusal(Exception):
    """The work cannot be done. The text names the cause, and is shown to the user as it is."""


class Cancelled(BaseException):
    """The user stopped the work. Like KeyboardInterrupt, it passes through `except Exception`."""


Progress = Callable[[float], None]
"""Takes the share of the work that is done, from 0 to 1, and raises Cancelled to stop it."""


def no_progress(done: float) -> None:
    """Stand in for a Progress where nobody is watching."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The Progress of a step that takes the whole from `start` to `end`."""
    return lambda done: progress(start + (end - start) * min(done, 1))


class Level(StrEnum):
    WARNING = "warning"
    INFO = "info"
    GOOD = "good"

    @property
    def word(self) -> str:
        return {Level.WARNING: "Warning", Level.INFO: "Note", Level.GOOD: "OK"}[self]


@dataclass(frozen=True)
class Fix:
    """A button on a notice. It sets a recipe's `setting`, such as ("roles", "age"), to `value`."""

    label: str
    setting: tuple[str, ...]
    value: object


@dataclass(frozen=True)
class Notice:
    text: str
    level: Level = Level.INFO
    fix: Fix | None = None


def shortened(text: str, longest: int) -> str:
    """On one line and cut in the middle, since long names often differ only at their ends."""
    line, tail = one_line(text), longest // 4
    return line if len(line) <= longest else f"{line[: longest - tail - 1]}…{line[-tail:]}"


def one_line(text: str) -> str:
    """With one space for each run of spaces and line breaks, and none at the ends."""
    return " ".join(text.split())


def quoted(name: str, longest: int = 60) -> str:
    """Put a user's word in quotation marks, cut to a readable length."""
    return f"“{shortened(name, longest)}”"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Give “1 row” or “1,200 rows”."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 5) -> str:
    """Give “a, b and c”, or “a, b and 7 more”."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
