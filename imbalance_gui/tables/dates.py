"""Reads dates and times as seconds from 1970, and learns how a column spells them."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa

from imbalance_gui.api import FloatArray, IntArray

from .date_style import DAY, MONTHS, WEEKDAYS, DateStyle, Part
from .shapes import Shapes

# The patterns match shapes, in which every digit is 0. One of `first` and `second` is the day.
_NAME = rf"(?P<name>{'|'.join(f'{m[:3]}(?:{m[3:]})?' for m in MONTHS)}|Sept)"
_WEEKDAY = rf"(?:(?P<weekday>{'|'.join(f'{d[:3]}(?:{d[3:]})?' for d in WEEKDAYS)}),? )?"
_DAY = r"(?P<day>00?)(?P<th>st|nd|rd|th)?"
_YEAR = r"(?P<year>0000|00)"
_DAYS = (
    r"(?P<year>0000)[-/.년年] ?(?P<month>00?)[-/.월月] ?(?P<day>00?)[.일日]?",
    rf"(?P<first>00?)[-/](?P<second>00?)[-/]{_YEAR}",
    # 1.2.10 is more likely a version.
    rf"(?!0\.00?\.00$|00\.0\.00$)(?P<first>00?)\. ?(?P<second>00?)\. ?{_YEAR}",
    rf"{_DAY}[-/. ]{{0,2}}{_NAME}[-/., ]{{0,2}}{_YEAR}",
    rf"{_NAME}[-/. ]{{1,2}}{_DAY}[-/, ]{{1,2}}{_YEAR}",
    rf"(?P<year>0000)[-/ ]{_NAME}[-/ ]{_DAY}",
    r"(?P<year>0000)(?P<month>00)(?P<day>00)",
)
_MONTHS = (
    r"(?P<year>0000)[-/](?P<month>00)",
    r"(?P<month>00?)/(?P<year>0000)",
    rf"{_NAME}[- ]{_YEAR}",
)
_MINUTES = r":(?P<minute>00)(?::(?P<seconds>00)(?:[.,](?P<fraction>0{1,9}))?)?"
_HALF = r"(?:\s?(?P<half>[ap]m))?"
_ZONE = r"(?: ?(?P<zone>Z|UTC|GMT|[-+]00(?::?00)?))?"
_TIME = rf"(?:(?:T|,? +)(?P<hour>00?)(?:[시時时]|{_MINUTES}){_HALF}{_ZONE})?"
_MOST_SHAPES = 2000


@cache
def _patterns() -> list[re.Pattern[str]]:
    days = [_WEEKDAY + day + _TIME for day in _DAYS]
    every = [*days, *_MONTHS, rf"(?P<hour>0{{1,4}}){_MINUTES}{_HALF}"]
    return [re.compile(rf"\s*{pattern}\s*", re.IGNORECASE | re.ASCII) for pattern in every]


@lru_cache(maxsize=4096)
def fields_of(shape: str) -> dict[str, tuple[int, int]] | None:
    """Where each field of a date lies in a shape; None if it is no date's shape."""
    if "00" in shape:
        for pattern in _patterns():
            if found := pattern.fullmatch(shape.replace("\u202f", " ").replace("\xa0", " ")):
                return {name: found.span(name) for name, text in found.groupdict().items() if text}
    return None


@dataclass(frozen=True, eq=False)
class Dates:
    """A column read as dates or times."""

    values: FloatArray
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
    values = _values(shapes, dated, day_first)
    if np.isnan(values).all():
        return None
    style = _style(shapes, dated, values, day_first)
    return Dates(values, shapes.strays(values), style, evidence, doubt)


def date_values(cells: pa.Array, day_first: bool) -> FloatArray:
    """Each cell's seconds from 1970, or NaN."""
    shapes = Shapes.of(cells)
    return _values(shapes, _dated(shapes), day_first)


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


def _ordered(name: str, day_first: bool) -> str:
    if name in ("first", "second"):
        return "day" if (name == "first") == day_first else "month"
    return name


def _values(shapes: Shapes, dated: Dated, day_first: bool) -> FloatArray:
    values = np.full(len(shapes.codes), np.nan)
    for shape, fields in dated.items():
        named = {_ordered(name, day_first): span for name, span in fields.items()}
        rows = shapes.rows(shape)
        for start in range(0, len(rows), 2**16):
            block = rows[start : start + 2**16]
            values[block] = _seconds(shapes, shape, block, named)
    return values


def _seconds(
    shapes: Shapes, shape: int, rows: IntArray, fields: dict[str, tuple[int, int]]
) -> FloatArray:
    def number(name: str, otherwise: int) -> IntArray:
        if name not in fields:
            return np.array([otherwise])
        return shapes.digits(rows, shape, *fields[name])

    def text(name: str) -> str:
        return shapes.texts[shape][slice(*fields.get(name, (0, 0)))].lower()

    year, day = number("year", 1970), number("day", 1)
    if len(text("year")) == 2:
        year += np.where(year < 50, 2000, 1900)
    named = [month[:3].lower() for month in MONTHS].index(text("name")[:3] or "jan")
    month = number("month", named + 1)
    months = (year - 1970) * 12 + month - 1
    starts = np.arange(months.min(), months.max() + 2).astype("M8[M]").astype("M8[D]").astype(int)
    days = starts[months - months.min()] + day - 1
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1)
    valid = valid & (days < starts[months - months.min() + 1])

    hour, minute, second = number("hour", 0), number("minute", 0), number("seconds", 0)
    valid = valid & (minute < 60) & (second < 60) & ((hour < 24) | ("year" not in fields))
    if text("half"):
        valid &= hour <= 12
        hour = hour % 12 + 12 * (text("half") == "pm")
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
    minutes = shapes.digits(rows, shape, end - 2, end) if len(zone) > 3 else 0
    seconds = shapes.digits(rows, shape, start + 1, start + 3) * 3600 + minutes * 60
    return -seconds if zone[0] == "-" else seconds


def _style(shapes: Shapes, dated: Dated, values: FloatArray, day_first: bool) -> DateStyle:
    """The commonest spelling's fields and punctuation, padded if all of its shapes are."""
    spellings: dict[str, Dated] = {}
    for shape, fields in dated.items():
        spellings.setdefault(re.sub(r"\w+", "0", shapes.texts[shape]), {})[shape] = fields
    dated = max(spellings.values(), key=lambda alike: shapes.counts[list(alike)].sum())
    shape, fields = next(iter(dated.items()))
    row = shapes.rows(shape)[:1]
    example = shapes.cells[int(row[0])].as_py()
    parts, position = [], len(example) - len(example.lstrip())
    for name, (start, end) in sorted(fields.items(), key=lambda field: field[1]):
        seen = [shapes.texts[n][slice(*f[name])] for n, f in dated.items() if name in f]
        model = example[start:end]
        if name in ("name", "weekday"):
            model = max(seen, key=lambda word: len(word) * (word.lower() != "sept"))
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
    return DateStyle(tuple(part for part in parts if part.text), step, offset, day_first)
