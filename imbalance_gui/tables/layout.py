"""Finds the table in a grid: its header, its rows and its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import IntArray
from imbalance_gui.messages import Refusal

from . import arrow
from .categories import has_text, trimmed
from .dates import fields_of
from .grid import Grid, Layout, every_row
from .numbers import is_number
from .shapes import means_blank, shape_of
from .totals import ends_in_sums, without_subtotals

_SAMPLE_ROWS, _SAMPLE_COLUMNS, _MARGIN = 240, 80, 40
_TOTALS = re.compile(
    r"\W*((grand |sub-?)?total[se]?|sum|average|mean|summe|gesamt|totaal"
    r"|합계|총계|合計|合计)\W*",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=+|: ]*[-=]{3}[-=+|: ]*")
_PROMPTS = {"Response", "Open-Ended Response"}
"""What SurveyMonkey writes under each question."""
Line = list[str]


def find_layout(grid: Grid) -> Layout:
    filled = _without(every_row(len(grid.columns[0]) if grid.columns else 0), grid.columns, None)
    if not len(filled):
        raise Refusal("is empty.")
    used = [n for n, cells in enumerate(grid.columns) if len(arrow.octets(cells))]
    sample = [grid.columns[n] for n in _ends(used)]
    asked = grid.options.header_row
    if asked is not None and not 0 <= asked <= filled[-1] + 1:
        raise Refusal(f"has no {grid.unit} {asked:,} to take the column names from.")
    candidates = filled[filled >= asked - 1] if asked else filled
    if asked and candidates[0] != asked - 1:
        raise Refusal(f"has nothing in {grid.unit} {asked:,} to take the column names from.")
    lines = _lines(sample, candidates[:_SAMPLE_ROWS])
    body = _Body.of(lines)

    at = _header(lines, candidates, body) if asked is None else 0 if asked else None
    start = _first_row(lines, at, body)
    header = None if at is None else int(candidates[at])
    rows = candidates[start:]
    rows = rows[: len(rows) - _footer(_lines(sample, rows[-_MARGIN:]), rows[-_MARGIN:], body)]
    if ends_in_sums(sample, rows) and not body.is_labeled(_lines(sample, rows[-1:])[0]):
        rows = rows[:-1]
    if header is not None:
        names = [cells[header].as_py().strip() for cells in grid.columns]
        rows = _without(rows, grid.columns, names)
    kinds = list(zip(sample, body.kinds, strict=True))
    rows = without_subtotals(
        [cells for cells, kind in kinds if kind != "number"],
        [cells for cells, kind in kinds if kind == "number"],
        rows,
    )
    if not len(rows):
        raise Refusal("has column names but no rows under them.")

    def has_cells(cells: pa.Array) -> bool:
        named = header is not None and bool(cells[header].as_py().strip())
        return named or any(has_text(arrow.take(cells, some)).any() for some in (rows[:9], rows))

    columns = [n for n in used if has_cells(grid.columns[n])]
    return Layout(header=header, rows=rows, columns=columns, skipped=_others(filled, rows, header))


def _others(filled: IntArray, rows: IntArray, header: int | None) -> IntArray:
    start = np.searchsorted(filled, rows[0])
    if filled[start + len(rows) - 1] == rows[-1]:
        others = np.delete(filled, slice(start, start + len(rows)))
    else:
        others = np.setdiff1d(filled, rows, assume_unique=True)
    return others[others != header]


def _ends(columns: list[int]) -> list[int]:
    half = _SAMPLE_COLUMNS // 2
    return columns if len(columns) <= _SAMPLE_COLUMNS else columns[:half] + columns[-half:]


def _without(rows: IntArray, columns: list[pa.Array], texts: list[str] | None) -> IntArray:
    """Leave out the rows that consist of `texts`, or are empty. Few get past the first column."""
    same = rows
    for position, cells in enumerate(columns):
        wanted = texts[position] if texts else ""
        # Trimming is slow, and the first byte rules out most cells.
        first = arrow.first_octets(arrow.take(cells, same))
        same = same[(first <= 32) | (first > 127) | (first == (wanted or " ").encode()[0])]
        same = same[
            arrow.to_numpy(pc.equal(trimmed(arrow.take(cells, same)), arrow.scalar(wanted)))
        ]
        if not len(same):
            return rows
    return np.delete(rows, np.searchsorted(rows, same))


def _lines(columns: list[pa.Array], rows: IntArray) -> list[Line]:
    texts = [trimmed(arrow.take(cells, rows)).to_pylist() for cells in columns]
    return [list(line) for line in zip(*texts, strict=True)]


def _kind(text: str) -> str:
    return _kind_of_shape(shape_of(text))


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> str:
    if means_blank(shape):
        return "blank"
    return "number" if is_number(shape) else "date" if fields_of(shape) else "word"


def _outline(text: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", text))


def _count(line: Line) -> int:
    return sum(map(bool, line))


@dataclass(frozen=True)
class _Body:
    """What the table's rows look like, judged by the majority of the first ones."""

    kinds: list[str]
    words: list[Counter[str]]
    filled: float
    """How many cells a row usually has."""

    @classmethod
    def of(cls, lines: list[Line]) -> "_Body":
        kinds, words = [], []
        # A row that repeats the first may be the header again, and must not vouch for it.
        others = [line for line in lines[1:] if line != lines[0]]
        for column in zip(lines[0], *others, strict=True):
            seen = Counter(map(_kind, column[len(column) // 5 :: len(column) // 60 + 1]))
            kind = max(("number", "date", "word"), key=lambda name: seen[name])
            counts = Counter(text.lower() for text in column if text)
            repeats = sum(count for count in counts.values() if count > 1)
            if kind == "word" and repeats * 2 > counts.total():
                kind = "category"
            kinds.append(kind if seen[kind] or kind == "category" else "word")
            # Nor must a name that is merged over the rows of a header vouch for itself.
            stacked = (b.lower() for a, b in pairwise(column[:6]) if a == b and len(column) > 12)
            words.append(counts - Counter(stacked))
        return cls(kinds, words, float(np.median([_count(line) for line in lines])))

    def votes(self, line: Line) -> tuple[int, int]:
        """How many of a line's cells are out of place in their column, and how many at home."""
        strange, at_home = set(), 0
        for text, kind, words in zip(line, self.kinds, self.words, strict=True):
            if kind == "word" or not text or (kind != "category" and _kind(text) == "blank"):
                continue
            if words[text.lower()] > 1 if kind == "category" else _kind(text) == kind:
                at_home += 1
            else:
                strange.add(text)
        return len(strange), at_home

    def typed(self, line: Line) -> list[tuple[str, int]]:
        """A line's cells in the columns of numbers and dates, and how often each is seen there."""
        cells = zip(line, self.kinds, self.words, strict=True)
        return [(t, words[t.lower()]) for t, kind, words in cells if kind in ("number", "date")]

    def is_labeled(self, line: Line) -> bool:
        """Whether a line has a known category after its first cell, as no total or note does."""
        cells = [cell for cell in zip(line, self.kinds, self.words, strict=True) if cell[0]]
        return any(kind == "category" and words[t.lower()] > 1 for t, kind, words in cells[1:])

    def is_sparse(self, line: Line) -> bool:
        return _count(line) <= self.filled / 2


def _is_comment(line: Line) -> bool:
    """Such a line holds the names only if no other does."""
    return line[0].startswith("# ")


def _is_series(line: Line) -> bool:
    """Whether a line's numbers run on as names do: 0, 1, 2, or years, or many wavelengths."""
    texts = [text for text in line if _kind(text) == "number"]
    if len(texts) < 2 or not all(re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", text) for text in texts):
        return False
    numbers = list(map(float, texts))
    steps = {b - a for a, b in pairwise(numbers)}
    years = all(1900 < number < 2100 and number.is_integer() for number in numbers)
    return min(steps) > 0 and (years or len(texts) >= 8 or (steps == {1} and len(texts) > 2))


def _header(lines: list[Line], rows: IntArray, body: _Body) -> int | None:
    """The line above the data that is the most out of place, if any is."""
    best, best_rank, data_lines = None, (0.0, 0), 0
    for at, line in enumerate(lines[:_MARGIN]):
        if body.is_sparse(line):
            continue
        strange, at_home = body.votes(line)
        first = not data_lines and (best is None or _is_comment(lines[best]))
        if first and _is_series(line) and not any(map(_is_series, lines[at + 1 : at + 2])):
            kinds = Counter(map(_kind, line))
            strange, at_home = (
                max(min(strange, kinds["word"]), 1),
                max(at_home - kinds["number"], 0),
            )
        # A column may be named after one of its values, as “fraud” is.
        typed = body.typed(line)
        if first and typed and all(_kind(text) == "word" and seen <= 1 for text, seen in typed):
            at_home = 0
        # One strange cell may be a stray word in a row. Several are names, some of them numbers.
        if strange > at_home or (first and (not at_home or strange > 1)):
            # Between equals, an empty row sets the details of a report apart from its header.
            weight = min(strange, 0.5) if _is_comment(line) else strange
            rank = (weight - at_home / 1000, int(rows[at]) - at if at_home == 0 < strange else 0)
            if best is None or rank > best_rank:
                best, best_rank = at, rank
            data_lines += not strange
        else:
            data_lines += 1
        if data_lines >= (3 if body.filled <= 3 else 1):
            break
    return best


def _first_row(lines: list[Line], header: int | None, body: _Body) -> int:
    """Skip the units under a header, or the title above a table that has none."""
    start = 0 if header is None else header + 1
    while start < min(len(lines) - 1, _MARGIN):
        line = lines[start]
        if header is None:
            skipped = body.is_sparse(line) and not body.votes(line)[1]
        else:
            is_trim = _RULE.fullmatch("".join(line)) or (not line[0] and _PROMPTS & set(line))
            # A dash may stand for no unit, but beside a row's own name it is a missing value.
            named = any(t and kind == "word" for t, kind in zip(line, body.kinds, strict=True))
            has_units = any(t and not (named and means_blank(t)) for t, _ in body.typed(line))
            skipped = bool(is_trim) or (has_units and not body.votes(line)[1])
        if not skipped:
            break
        start += 1
    return start


def _footer(lines: list[Line], rows: IntArray, body: _Body) -> int:
    """How many of the last lines are totals or notes."""

    def is_footer(line: Line) -> bool:
        position, first = next(((n, text) for n, text in enumerate(line) if text), (0, ""))
        recurs = sum(other[position] == first for other in lines) > 1
        if recurs or body.words[position][first.lower()] > 1 or body.is_labeled(line):
            return False
        lone = _count(line) == 1 < body.filled and not body.votes(line)[1]
        # A row may be rated “Average”, but then it is as full as the others.
        rated = body.kinds[position] == "category" and _count(line) >= body.filled
        # A last row may have nothing but its name or its code yet.
        alike = body.kinds[position] == "word" and any(
            _outline(other[position]) == _outline(first) for other in lines if _count(other) > 1
        )
        is_note = lone and (position == 0 or " " in first) and not alike
        return is_note or (
            bool(_TOTALS.fullmatch(first)) and not (rated and "total" not in first.lower())
        )

    start = len(lines)
    for at in range(len(lines) - 1, 0, -1):
        if is_footer(lines[at]):
            start = at
        elif not body.is_sparse(lines[at]) or body.is_labeled(lines[at]):
            break
        elif rows[at] - rows[at - 1] > 1:
            start = at
    # A note counts only when nothing but notes, or a block set apart by an empty row, follows.
    while start < len(lines) and not (
        rows[start] - rows[start - 1] > 1 or all(map(is_footer, lines[start:]))
    ):
        start += 1
    return len(lines) - start
