"""Reads dates and times as seconds from 1970, and learns how a column spells them."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa

from imbalance_gui.api import FloatArray, IntArray

from .date_style import DAY, WEEKDAYS, DateStyle, Part
from .months import month_number, months_like
from .shapes import Shapes

# The patterns match shapes, in which every digit is 0. One of `first` and `second` is the day.
_NAME = r"(?P<name>[a-zà-û]{3,10}(?:\.(?=[-/ ]))?)"
_WEEKDAY = rf"(?:(?P<weekday>{'|'.join(f'{d[:3]}(?:{d[3:]})?' for d in WEEKDAYS)}),? )?"
_DAY = r"(?P<day>00?)(?P<th>st|nd|rd|th)?"
_YEAR = r"(?P<year>0000|00)"
_DAYS = (
    r"(?P<year>0000)[-/.년年] ?(?P<month>00?)[-/.월月] ?(?P<day>00?)[.일日]?",
    rf"(?P<first>00?)[-/](?P<second>00?)[-/]{_YEAR}",
    # 1.2.10 is more likely a version.
    rf"(?!0\.00?\.00$|00\.0\.00$)(?P<first>00?)\. ?(?P<second>00?)\. ?{_YEAR}",
    rf"{_DAY}(?:[-/. ]{{0,2}}| de ){_NAME}(?:[-/., ]{{0,2}}| de ){_YEAR}",
    rf"{_NAME}[-/. ]{{1,2}}{_DAY}[-/, ]{{1,2}}{_YEAR}",
    rf"(?P<year>0000)[-/ ]{_NAME}[-/ ]{_DAY}",
    r"(?P<year>0000)(?P<month>00)(?P<day>00)",
)
_MONTHS = (
    r"(?P<year>0000)[-/](?P<month>00)",
    r"(?P<month>00?)/(?P<year>0000)",
    # “Jan 23” may be a day, and “Set 23” no date at all.
    rf"{_NAME}(?:[-/]| (?:de )?(?=0000)){_YEAR}",
)
_MINUTES = r"[:.](?P<minute>00)(?:[:.](?P<seconds>00)(?:[.,](?P<fraction>0{1,9}))?)?"
_HALF = r"(?:\s?(?P<half>[ap]m|[ap]\. ?m\.))?"
_ZONE = r"(?: ?(?:UTC|GMT)??(?P<zone>Z|UTC|GMT|[-+]00?(?::?00)?))?"
# After a date, SAS puts a colon, and Oracle writes the time with dots.
_TIME = rf"(?:(?:[T:]|,? +)(?P<hour>00?)(?:[시時时]|{_MINUTES}){_HALF}{_ZONE})?"
_FIRST_YEAR = 1950
_MOST_SHAPES = 2000


@cache
def _patterns() -> list[re.Pattern[str]]:
    days = [_WEEKDAY + day + _TIME for day in _DAYS]
    every = [*days, *_MONTHS, rf"(?P<hour>0{{1,4}})(?=:00(?!\.)){_MINUTES}{_HALF}"]
    return [re.compile(rf"\s*{pattern}\s*", re.IGNORECASE | re.ASCII) for pattern in every]


@lru_cache(maxsize=4096)
def fields_of(shape: str) -> dict[str, tuple[int, int]] | None:
    """Where each field of a date lies in a shape; None if it is no date's shape."""
    if "00" in shape:
        shape = shape.lower().replace("\u202f", " ").replace("\xa0", " ")
        for pattern in _patterns():
            found = pattern.fullmatch(shape)
            if found and month_number(found.groupdict().get("name", "may")):
                return {name: found.span(name) for name, text in found.groupdict().items() if text}
    return None


@dataclass(frozen=True, eq=False)
class Dates:
    """A column read as dates or times."""

    values: FloatArray
    seen: FloatArray
    """Each of `values` at least once."""
    strays: IntArray
    spelling: DateStyle
    evidence: bool | None
    """Whether the day comes first, if the cells themselves prove it."""
    doubt: int | None
    """A row, such as 01/02/2024, that the other order would read differently."""


def read_dates(cells: pa.Array, day_first: bool) -> Dates | None:
    """Read in the order of day and month that the cells prove, or else as `day_first` says."""
    shapes = Shapes.of(cells)
    dated = _dated(shapes)
    evidence, doubt = _order_evidence(shapes, dated)
    day_first = day_first if evidence is None else evidence
    first_year = _first_year(shapes, dated)
    values = _values(shapes, dated, day_first, first_year)
    if np.isnan(values).all():
        return None
    style = _style(shapes, dated, values, day_first, first_year)
    strays = shapes.strays(values)
    return Dates(shapes.by_row(values), values, strays, style, evidence, shapes.first_row(doubt))


def date_values(
    cells: pa.Array, day_first: bool = True, first_year: int = _FIRST_YEAR
) -> FloatArray:
    """Each cell's seconds from 1970, or NaN."""
    shapes = Shapes.of(cells)
    return shapes.by_row(_values(shapes, _dated(shapes), day_first, first_year))


Dated = dict[int, dict[str, tuple[int, int]]]


def _dated(shapes: Shapes) -> Dated:
    """The shapes that are dates, commonest first. A bare time among dates is not one."""
    common = np.argsort(-shapes.counts, kind="stable")[:_MOST_SHAPES].tolist()
    dated = {shape: fields for shape in common if (fields := fields_of(shapes.texts[shape]))}
    usual = next(iter(dated.values()), {})
    return {n: fields for n, fields in dated.items() if ("year" in fields) == ("year" in usual)}


def _order_evidence(shapes: Shapes, dated: Dated) -> tuple[bool | None, int | None]:
    lead, doubt, dotted = 0, None, False
    for shape, fields in dated.items():
        if "first" in fields:
            rows = shapes.rows(shape)
            first, second = (shapes.digits(rows, shape, *fields[n]) for n in ("first", "second"))
            lead += int((first > 12).sum() - (second > 12).sum())
            dotted |= shapes.texts[shape][fields["first"][1]] == "."
            if doubt is None and (first != second).any():
                doubt = int(rows[np.argmax(first != second)])
    # Nobody who writes dates with dots puts the month first.
    return (lead >= 0, None) if lead or dotted else (None, doubt)


def _first_year(shapes: Shapes, dated: Dated) -> int:
    """Two-digit years that run through 49 and 50, as those of births do, are of one century."""
    seen = np.zeros(100, bool)
    for shape, fields in dated.items():
        start, end = fields.get("year", (0, 0))
        if end - start == 2:
            seen[shapes.digits(shapes.rows(shape), shape, start, end)] = True
    if not (seen[45:50].any() and seen[50:55].any()):
        return _FIRST_YEAR
    years = np.flatnonzero(seen)
    after_gap = int(years[np.argmax(np.diff(years, prepend=years[-1] - 100))])
    return 1900 + after_gap if 10 <= after_gap < 50 else _FIRST_YEAR


def _ordered(name: str, day_first: bool) -> str:
    if name in ("first", "second"):
        return "day" if (name == "first") == day_first else "month"
    return name


def _values(shapes: Shapes, dated: Dated, day_first: bool, first_year: int) -> FloatArray:
    values = np.full(len(shapes.codes), np.nan)
    for shape, fields in dated.items():
        named = {_ordered(name, day_first): span for name, span in fields.items()}
        rows = shapes.rows(shape)
        for start in range(0, len(rows), 2**16):
            block = rows[start : start + 2**16]
            values[block] = _seconds(shapes, shape, block, named, first_year)
    return values


def _seconds(
    shapes: Shapes, shape: int, rows: IntArray, fields: dict[str, tuple[int, int]], first_year: int
) -> FloatArray:
    def number(name: str, otherwise: int) -> IntArray:
        if name not in fields:
            return np.array([otherwise])
        return shapes.digits(rows, shape, *fields[name])

    def text(name: str) -> str:
        return shapes.texts[shape][slice(*fields.get(name, (0, 0)))].lower()

    year, day = number("year", 1970), number("day", 1)
    if len(text("year")) == 2:
        year = first_year + (year - first_year) % 100
    month = number("month", month_number(text("name")) or 1)
    months = (year - 1970) * 12 + month - 1
    starts = np.arange(months.min(), months.max() + 2).astype("M8[M]").astype("M8[D]").astype(int)
    days = starts[months - months.min()] + day - 1
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1)
    valid = valid & (days < starts[months - months.min() + 1])

    hour, minute, second = number("hour", 0), number("minute", 0), number("seconds", 0)
    valid = valid & (minute < 60) & (second < 60) & ((hour < 24) | ("year" not in fields))
    if text("half"):
        valid &= hour <= 12
        hour = hour % 12 + 12 * text("half").startswith("p")
    seconds = (
        days * DAY + hour * 3600 + minute * 60 + second - _offsets(shapes, shape, rows, fields)
    )
    return np.where(valid, seconds + number("fraction", 0) / 10 ** len(text("fraction")), np.nan)


def _offsets(
    shapes: Shapes, shape: int, rows: IntArray, fields: dict[str, tuple[int, int]]
) -> IntArray:
    """Seconds ahead of UTC."""
    start, end = fields.get("zone", (0, 0))
    zone = shapes.texts[shape][start:end]
    if "0" not in zone:
        return np.array([0])
    figures = zone.count("0")
    minutes = shapes.digits(rows, shape, end - 2, end) if figures > 2 else 0
    seconds = shapes.digits(rows, shape, start + 1, start + 3 - figures % 2) * 3600 + minutes * 60
    return -seconds if zone[0] == "-" else seconds


def _style(
    shapes: Shapes, dated: Dated, values: FloatArray, day_first: bool, first_year: int
) -> DateStyle:
    """The commonest spelling's fields and punctuation, padded if all of its shapes are."""
    spellings: dict[str, Dated] = {}
    names: Counter[str] = Counter()
    for shape, fields in dated.items():
        text = shapes.texts[shape]
        if "name" in fields:
            name = text[slice(*fields["name"])]
            names[name] += int(shapes.counts[shape])
            text = text.replace(name, "0")
        spellings.setdefault(re.sub(r"\w+", "0", text), {})[shape] = fields
    dated = max(spellings.values(), key=lambda alike: shapes.counts[list(alike)].sum())
    shape, fields = next(iter(dated.items()))
    row = shapes.rows(shape)[:1]
    example = shapes.cells[int(row[0])].as_py()
    parts, position = [], len(example) - len(example.lstrip())
    for name, (start, end) in sorted(fields.items(), key=lambda field: field[1]):
        seen = [shapes.texts[n][slice(*f[name])] for n, f in dated.items() if name in f]
        model = example[start:end]
        if name == "weekday":
            model = max(seen, key=len)
        elif name not in ("year", "zone", "half", "th", "fraction"):
            model = min(seen, key=len)
        parts += [Part("", example[position:start]), Part(_ordered(name, day_first), model)]
        position = end
    parts.append(Part("", example[position:].rstrip()))

    shown = {"seconds": 1.0, "minute": 60.0, "hour": 3600.0}
    step = next((size for name, size in shown.items() if name in fields), float(DAY))
    if "fraction" in fields:
        step = 10.0 ** -min(fields["fraction"][1] - fields["fraction"][0], 6)
    # Times that all read 00:00:00 are days, and new ones should be too.
    for coarser in (size for size in (DAY, 3600, 60, 1) if size > step):
        if not any((some % coarser > 0).any() for some in (values[:100], values)):
            step = float(coarser)
            break
    offset = int(_offsets(shapes, shape, row, fields)[0])
    months = months_like(names) if names else ()
    return DateStyle(tuple(p for p in parts if p.text), step, offset, day_first, first_year, months)
