"""How a text file writes its cells, so that an export can write them the same way."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, NamedTuple

from .records import cells_of, is_quoted


class Quoting(NamedTuple):
    """Whether a column's cells are quoted even when they need not be."""

    always: bool = False
    but: tuple[str, ...] = ()
    """Texts that are written the other way, as R leaves NA bare among quoted words."""


class Alignment(NamedTuple):
    """Where a column stands in a file that is laid out with spaces."""

    edge: Literal["gap", "start", "end"] = "gap"
    at: int = 1


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """The default is what Excel opens correctly. Mappings go by a column's position in the file."""

    encoding: str = "utf-8"
    preamble: str = "\ufeff"
    """The byte-order mark and the `sep=` line."""
    separator: str = ","
    """With the space that follows it, in some files."""
    inner_quote: str = '""'
    """How a quotation mark is written inside a quoted cell."""
    is_lined_up: bool = False
    """Whether a cell's place along the line tells its column, so that it needs no quoting."""
    newline: str = "\r\n"
    trailing: int = 0
    """Separators after the last cell of each row."""
    header_trailing: int = 0
    header: Mapping[int, str] = field(default_factory=dict)
    """The header's fields as they stand in the file."""
    quoting: Mapping[int, Quoting] = field(default_factory=dict)
    alignment: Mapping[int, Alignment] = field(default_factory=dict)


def learn_quoting(lines: list[list[str]], position: int, separator: str) -> Quoting:
    fields = [line[position] for line in lines if position < len(line)]
    if not any('"' in field for field in fields):
        return Quoting()
    quoted: dict[bool, set[str]] = {True: set(), False: set()}
    for raw, text in zip(fields, cells_of(["", *fields], separator)[1:], strict=True):
        if not any(mark in text for mark in f'"\r\n{separator[0]}'):
            quoted[is_quoted(raw)].add(text)
    always = len(quoted[True] - {""}) >= max(len(quoted[False]), 1)
    return Quoting(always, tuple(sorted(quoted[not always] - quoted[always])))


def learn_alignment(lines: list[list[str]], position: int) -> Alignment:
    """Whichever is the most constant: the gap before the column, its start or its end."""
    seen: Counter[Alignment] = Counter()
    for line in lines:
        if position < len(line) and line[position]:
            end = list(accumulate(map(len, line[: position + 1])))[-1]
            size = len(line[position].lstrip(" \t"))
            gap = len(line[position]) - size
            seen.update([Alignment("gap", gap), Alignment("start", end - size)])
            seen.update([Alignment("end", end)])
    return seen.most_common(1)[0][0] if seen else Alignment()
