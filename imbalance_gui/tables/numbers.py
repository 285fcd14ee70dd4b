"""Reads numbers as people write them, and learns how a column spells them."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import FloatArray, IntArray

from . import arrow
from .notation import Notation
from .repeats import Repeats
from .shapes import LONGEST_SHAPE, Shapes

_CODES = "USD|EUR|GBP|CHF|JPY|CNY|KRW|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|kr|zł|Kč|Ft|원|円|元"
_UNIT = rf"(?:[A-Z]{{0,2}}\$|[¢-¥₠-₿￥￦]|{_CODES})"
_MINUS = "-−–("
_EXACT_DIGITS = 15


def _pattern(decimal: str) -> re.Pattern[str]:
    marks = "'’ \xa0\u202f\u2009" + ("," if decimal == "." else ".")
    return re.compile(
        rf"(?P<lead>(?:[+{re.escape(_MINUS)}]?(?:{_UNIT}\s*|%)?|{_UNIT}\s*[+{re.escape(_MINUS)}]))"
        # Two-digit groups are the Indian way: 12,34,567.
        rf"(?P<whole>0{{1,3}}(?P<group>[{marks}])(?:000(?P=group)|00(?P=group))*000|0*)"
        rf"(?P<fraction>[{decimal}]0*)?(?P<exponent>[eE][-+]?0{{1,3}})?"
        rf"(?P<tail>\)?(?:\s?(?:%|{_UNIT}))?[-)]?)"
    )


_PATTERNS = {decimal: _pattern(decimal) for decimal in ".,"}


class Form(NamedTuple):
    """What one shape of number consists of."""

    lead: str
    digits: int
    group: str
    fraction: str
    exponent: str
    tail: str
    decimals: int
    negative: bool
    unit: str


@lru_cache(maxsize=4096)
def form_of(shape: str, decimal: str) -> Form | None:
    found = _PATTERNS[decimal].fullmatch(shape.strip())
    if not found or len(shape) >= LONGEST_SHAPE:
        return None
    lead, whole, group, fraction, exponent, tail = found.groups("")
    signs = sum((lead + tail).count(sign) for sign in _MINUS)
    if "0" not in whole + fraction or signs > 1 or lead.count("(") != tail.count(")"):
        return None
    unit = re.sub(rf"[+)\s{re.escape(_MINUS)}]", "", lead + tail)
    digits, decimals = whole.count("0"), fraction.count("0")
    return Form(lead, digits, group, fraction, exponent, tail, decimals, bool(signs), unit)


def is_number(shape: str) -> bool:
    return any(form_of(shape, decimal) for decimal in ".,")


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column read as numbers."""

    values: FloatArray
    seen: FloatArray
    """Each of `values` at least once."""
    strays: IntArray
    spelling: Notation
    evidence: str | None
    """The decimal mark that the cells themselves prove."""
    doubt: int | None
    """A row, such as 1.250, that the other decimal mark would read differently."""
    unit: str
    is_code: bool
    """Leading zeros, or more digits than a float holds, show that these are not quantities."""
    repeats: Repeats | None


def read_numbers(cells: pa.Array, decimal: str) -> Numbers | None:
    """Read with the decimal mark that the cells prove, or else with `decimal`."""
    shapes = Shapes.of(cells)
    evidence, doubt = _decimal_evidence(shapes)
    decimal = evidence or decimal
    forms = _forms(shapes, decimal)
    values = _values(shapes, forms, decimal)
    if np.isnan(values).all():
        return None
    width = _padded_width(shapes, forms)
    spelling = _notation(shapes, forms, values, decimal, width)
    unit = max(form.unit for form in forms.values())
    strays, is_code = shapes.strays(values), width > 1 or _are_labels(forms)
    doubt = shapes.first_row(doubt)
    return Numbers(
        shapes.by_row(values),
        values,
        strays,
        spelling,
        evidence,
        doubt,
        unit,
        is_code,
        shapes.few(),
    )


def _are_labels(forms: dict[int, Form]) -> bool:
    """Whether these are whole numbers too long for a float, telephone numbers, or like 231E45."""
    if all(f.digits > 1 and not f.fraction and f.exponent[:2] == "E0" for f in forms.values()):
        return True
    if any(form.fraction or form.exponent or form.unit for form in forms.values()):
        return False
    long = any(form.digits > _EXACT_DIGITS and not form.group for form in forms.values())
    return long or all(form.digits >= 9 and form.lead == "+" for form in forms.values())


def number_values(cells: pa.Array, like: Numbers) -> FloatArray:
    """Each cell's number, or NaN, by the decimal mark and the unit of a column."""
    shapes, decimal = Shapes.of(cells), like.spelling.decimal
    return shapes.by_row(_values(shapes, _forms(shapes, decimal, like.unit), decimal))


def _forms(shapes: Shapes, decimal: str, unit: str | None = None) -> dict[int, Form]:
    """The shapes that are numbers. Dollars among euros are not: they cannot be compared."""
    forms = {n: form for n, text in enumerate(shapes.texts) if (form := form_of(text, decimal))}
    units = _tally(shapes, {n: form.unit for n, form in forms.items() if form.unit})
    if unit is None:
        unit = next(iter(units), "")
        if unit == "%" and _tally(shapes, {n: form.unit for n, form in forms.items()})[0] != "%":
            unit = ""

    def fits(form: Form) -> bool:
        # Among percentages, 0.19 is as likely to be 19% as 0.19%.
        unclear = unit == "%" and form.digits <= 1 and form.decimals > 0
        return form.unit == unit or not (form.unit or unclear)

    return {n: form for n, form in forms.items() if fits(form)}


def _tally(shapes: Shapes, traits: dict[int, str]) -> list[str]:
    """The shapes' traits, the one that most cells have first."""
    cells: Counter[str] = Counter()
    for shape, trait in traits.items():
        cells[trait] += int(shapes.counts[shape])
    return [trait for trait, _ in cells.most_common()]


def _starts_with_zero(shapes: Shapes, shape: int) -> bool:
    first = shapes.texts[shape].index("0")
    return not shapes.digits(shapes.rows(shape), shape, first, first + 1).all()


def _decimal_evidence(shapes: Shapes) -> tuple[str | None, int | None]:
    proofs, doubtful = {}, {}
    for shape, text in enumerate(shapes.texts):
        point, comma = form_of(text, "."), form_of(text, ",")
        if bool(point) != bool(comma):
            proofs[shape] = "." if point else ","
        elif point != comma:
            doubtful[shape] = "." if "." in text else ","
    if not proofs:
        # No group of thousands starts with a zero.
        proofs = {n: mark for n, mark in doubtful.items() if _starts_with_zero(shapes, n)}
    if proofs:
        return _tally(shapes, proofs)[0], None
    return None, int(shapes.rows(min(doubtful))[0]) if doubtful else None


def _values(shapes: Shapes, forms: dict[int, Form], decimal: str) -> FloatArray:
    valid = np.array([shape in forms for shape in range(len(shapes.texts))], bool)
    texts = shapes.cells if valid.all() else arrow.only(shapes.cells, valid[shapes.codes])
    around = {c for n in forms for c in shapes.texts[n] if c.isspace()}
    around |= {c for form in forms.values() for c in form.lead + form.tail}
    decorated = bool(around - {"-"}) or any(form.tail for form in forms.values())
    if decorated:
        texts = pc.utf8_trim(texts, "".join(around))
    for mark in {form.group for form in forms.values()} - {""}:
        texts = pc.replace_substring(texts, mark, "")
    if decimal != "." and any(form.fraction for form in forms.values()):
        texts = pc.replace_substring(texts, decimal, ".")
    values = arrow.to_numpy(texts.cast(pa.float64()), np.nan)
    if decorated:
        signs = [-1.0 if n in forms and forms[n].negative else 1.0 for n in range(len(valid))]
        values = values * np.array(signs)[shapes.codes]
    if any(form.exponent or form.digits > 100 for form in forms.values()):
        # Distances square these values, and the square of a larger one would be infinite.
        values = np.where(np.abs(values) < 1e150, values, np.nan)
    return values


def _padded_width(shapes: Shapes, forms: dict[int, Form]) -> int:
    """The width to which whole numbers are filled with leading zeros; 1 if they are not."""
    if any(form.fraction or form.exponent or form.unit for form in forms.values()):
        return 1
    padded = (
        form.digits for n, form in forms.items() if form.digits > 1 and _starts_with_zero(shapes, n)
    )
    return min(padded, default=1)


def _notation(
    shapes: Shapes, forms: dict[int, Form], values: FloatArray, decimal: str, width: int
) -> Notation:
    def commonest(traits: dict[int, str], otherwise: str) -> str:
        return next(iter(_tally(shapes, traits)), otherwise)

    frames = {n: f"{form.lead}0{form.tail}" for n, form in forms.items()}
    positive = commonest({n: frames[n] for n in forms if not forms[n].negative}, "")
    negative = commonest({n: frames[n] for n in forms if forms[n].negative}, "")
    positive = positive or re.sub(rf"[){re.escape(_MINUS)}]", "", negative)
    exponent = commonest({n: form.exponent for n, form in forms.items()}, "")
    like = {n: form for n, form in forms.items() if bool(form.exponent) == bool(exponent)}
    decimals = _decimals(shapes, forms, values)
    fewest = min(form.decimals for form in like.values())
    usual = len(commonest({n: "0" * form.decimals for n, form in like.items()}, ""))

    if usual > fewest and not exponent and _ends_in_zero(shapes, like, values, usual):
        fewest = usual
    return Notation(
        decimal=decimal,
        decimals=decimals,
        fewest=max(form.decimals for form in like.values()) if exponent else fewest,
        whole=decimals == 0 or (decimals is not None and _fit(values, 0)),
        width=width,
        group=commonest({n: form.group for n, form in forms.items() if form.digits > 3}, ""),
        lakhs=any(re.search(r"0,00,000", shapes.texts[n]) for n in forms),
        exponent=max((form.exponent for form in like.values()), key=lambda e: "+" in e),
        positive=positive,
        negative=negative or "-" + positive.lstrip("+"),
    )


def _ends_in_zero(shapes: Shapes, forms: dict[int, Form], values: FloatArray, usual: int) -> bool:
    """Whether the column is filled to `usual` decimals with zeros, but for a few typed cells."""
    if not 2 <= usual <= 9:
        return False
    full = np.array([n in forms and forms[n].decimals == usual for n in range(len(shapes.texts))])
    head = values[:2000][full[shapes.codes[:2000]]]
    return bool((np.rint(head * 10.0**usual) == 10 * np.rint(head * 10.0 ** (usual - 1))).any())


def _decimals(shapes: Shapes, forms: dict[int, Form], values: FloatArray) -> int | None:
    """The decimals that the column's values need; None at a float's full precision."""
    most = max(form.decimals for form in forms.values())
    digits = max(form.digits for form in forms.values())
    if not any(form.exponent for form in forms.values()) and (
        not most or most + digits <= _EXACT_DIGITS
    ):
        return most
    # 0.30000000000000004 and 4.772e+01 say nothing by their length, so try the values.
    for decimals in range(_EXACT_DIGITS):
        if _fit(values, decimals):
            return decimals
    return None


def _fit(values: FloatArray, decimals: int) -> bool:
    if len(values) > 500 and not _fit(values[:500], decimals):
        return False
    scaled = values * 10.0**decimals
    size = np.abs(scaled)
    too_long = size > 1e12 if decimals else False
    return not (
        (np.abs(scaled - np.rint(scaled)) > np.minimum(size * 1e-14, 0.01)) | too_long
    ).any()
