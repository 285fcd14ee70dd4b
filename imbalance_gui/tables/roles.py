"""Infers what a column is for, from its values and its name."""

import re
from typing import TYPE_CHECKING

import numpy as np

from imbalance_gui.api import FloatArray

from . import arrow
from .categories import trimmed
from .options import Role

if TYPE_CHECKING:
    from .column import Column

MOST_LEVELS = 60
"""Each level of a category is a dimension of the space, so columns with more are carried."""

_SAMPLE = 50_000
_KEYS = {"id", "uid", "uuid", "guid", "key", "identifier", "sku", "ssn", "iban", "isbn", "mrn"}
_SERIALS = {
    *("no", "nr", "num", "number", "nummer", "numero", "#", "ref", "reference", "serial", "index"),
    *("unnamed", "row", "account", "ticket", "invoice", "번호", "番号", "编号"),
}
_PLACES = {"zip", "zipcode", "postcode", "postal", "plz", "fips"}
_CODES = {
    *("code", "phone", "telephone", "mcc"),
    *("type", "typ", "category", "region", "district", "branch", "코드", "우편번호"),
}
_MEASURES = {
    *("amount", "price", "cost", "income", "salary", "revenue", "sales", "balance", "value"),
    *("total", "sum", "count", "of", "per", "age", "year", "years", "day", "days", "time"),
    *("timestamp", "seconds", "minutes", "duration", "score", "size", "weight", "length", "height"),
    *("width", "distance", "population", "limit", "rate", "bytes", "volume", "budget", "profit"),
    *("epoch", "unix"),
}
_TALLIES = {"n", "nb", "num", "number", "times", "anzahl", "rating", "stars", "hours", "months"}


def words_of(name: str) -> list[str]:
    """The words of customerID, policy_number or Zip Code, in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W\d_]+|#", spaced.lower())


def infer_role(column: "Column") -> Role:
    reading = column.reading
    if reading is None or column.is_code or column.held_objects:
        return _role_of_text(column)
    values = _spread(reading.values)
    values = values[~np.isnan(values)]
    stray_share = len(reading.strays) / max(len(column.cells), 1)
    if stray_share > 0.02 and len(reading.strays) > 1 and not _words_are_exceptions(column):
        return _role_of_text(column)
    if column.has_at_most(2):
        if column.distinct == 1:
            return Role.CARRIED
        if not column.is_date and (values == np.rint(values)).all():
            return Role.CATEGORY
    if column.is_date:
        return Role.DATE
    # pandas writes whole numbers as 7.0 once their column has a blank.
    if len(values) and (values == np.rint(values)).all() and values.min() >= 0:
        return _role_of_whole_numbers(column, np.sort(values))
    return Role.NUMBER


def _spread(values: FloatArray) -> FloatArray:
    return values[:: max(len(values) // _SAMPLE, 1)]


def _words_are_exceptions(column: "Column") -> bool:
    """True of “unknown” among ages, but not of “3+” among 0, 1 and 2, or of mixed ticket codes."""
    assert column.reading
    strays = column.reading.strays
    words = len(arrow.take(column.cells, strays).unique())
    numbers = int((~np.isnan(column.reading.values)).sum())
    return not column.has_at_most(words + 6) and (words <= 5 or len(strays) * 9 <= numbers)


def is_key_name(name: str) -> bool:
    words = words_of(name)
    return bool(_KEYS & {*words[:1], *words[-1:]}) or bool(re.search(r"[A-Z]{4}(?<!AC)ID$", name))


def _role_of_whole_numbers(column: "Column", ordered: FloatArray) -> Role:
    words, count = words_of(column.name), len(ordered)
    distinct = 1 + int((np.diff(ordered) > 0).sum())
    key = is_key_name(column.name)
    if not key and _MEASURES.intersection(words) and words[-1] not in _CODES | _PLACES:
        return Role.NUMBER
    serial = bool(words) and words[-1].endswith(("번호", "番号", "编号", "nummer"))
    serial |= bool(_SERIALS.intersection(words[-1:]))
    digits = len(f"{ordered[0]:.0f}")
    if distinct >= 0.95 * count and (key or serial):
        return Role.IDENTIFIER
    if key or _CODES.intersection(words[-1:]) or _PLACES.intersection(words):
        return _category_or_carried(column)
    if distinct >= 0.995 * count and count >= 10:
        # A measure this crowded would repeat itself, by the birthday paradox.
        middle_half = ordered[count * 3 // 4] - ordered[count // 4]
        expected_repeats = count**2 / (4 * max(middle_half, 1))
        crowded = expected_repeats >= 5 + 10 * (count - distinct) or distinct == np.ptp(ordered) + 1
        one_width = digits == len(f"{ordered[-1]:.0f}")
        if crowded or (one_width and digits >= (6 if column.position == 0 else 9)):
            return Role.IDENTIFIER
    # Long, unround numbers that keep coming back label something, such as a district.
    repeated = distinct * 10 <= count and digits >= 5 and (ordered % 10 > 0).mean() > 0.7
    if (repeated and np.ptp(ordered) > 100 * distinct) or (serial and digits >= 4):
        return _category_or_carried(column)
    small = distinct <= 12 and ordered[-1] <= 2 * distinct
    if small and not _TALLIES.intersection(words) and _is_jagged(ordered):
        return Role.CATEGORY
    return Role.NUMBER


def _is_jagged(values: FloatArray) -> bool:
    """Whether some value is much rarer than a lower and a higher one, and not by chance.

    Counts and ratings rise to one hump, and may pile up at either end. The frequencies of codes
    come in any order.
    """
    counts = np.unique(values, return_counts=True)[1]
    # Four values have no inside to speak of, so the ends count, and the dip must be deeper.
    counts, depth = (counts[1:-1], 2) if len(counts) > 4 else (counts, 3)
    rims = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    # Two equally likely values differ by four standard errors once in 16,000 times.
    return bool(((rims >= depth * counts) & (rims - counts >= 4 * np.sqrt(rims + counts))).any())


def _role_of_text(column: "Column") -> Role:
    if column.held_objects or _PLACES.intersection(words_of(column.name)):
        return _category_or_carried(column)
    if not column.has_at_most(MOST_LEVELS) or column.distinct * 2 > len(column.cells):
        rows = np.arange(0, len(column.cells), max(len(column.cells) // _SAMPLE, 1))
        texts = trimmed(arrow.take(column.cells, rows))
        texts = arrow.keep(texts, arrow.filled(texts))
        unique = len(texts.unique()) / max(len(texts), 1)
        named = is_key_name(column.name) or _SERIALS.intersection(words_of(column.name)[-1:])
        if named and unique >= 0.95:
            return Role.IDENTIFIER
        coded = arrow.matches(texts[:2000], r"^\S*[0-9_@]\S*$|^[A-Z]{3,}$")
        if unique >= 0.98 and len(texts) >= max(10, len(rows) / 2) and coded.mean() > 0.9:
            return Role.IDENTIFIER
    return _category_or_carried(column)


def _category_or_carried(column: "Column") -> Role:
    if not column.has_at_most(MOST_LEVELS):
        return Role.CARRIED
    filled = int((column.groups.codes >= 0).sum())
    if column.distinct == 1:
        # A tick or nothing is a yes or a no.
        return Role.CATEGORY if filled < 0.95 * len(column.cells) else Role.CARRIED
    return Role.CATEGORY if 0 < column.distinct <= max(filled / 2, 8) else Role.CARRIED
