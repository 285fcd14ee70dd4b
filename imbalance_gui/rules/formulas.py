"""A column that is worked out from others: a sum, a difference, a product or a ratio."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray
from imbalance_gui.messages import quoted

from .rule import Numbers, Relation
from .wording import TIME_UNITS, duration, moment, number

Factors = tuple[tuple[str, int], ...]
"""Columns to multiply, each with its power."""


def product(factors: Factors, numbers: Numbers) -> FloatArray:
    result = np.ones(len(numbers[factors[0][0]]))
    for name, power in sorted(factors, key=lambda factor: factor[1] < 0):
        for _ in range(abs(power)):
            result = result * numbers[name] if power > 0 else result / numbers[name]
    return result


@dataclass(frozen=True, kw_only=True, eq=False)
class Formula(Relation):
    """The first column is a constant plus a weighted sum of products of the others."""

    kind = "formula"
    terms: tuple[Factors, ...]
    weights: tuple[float, ...]
    constant: float = 0
    shift: float = 0
    """Added before rounding, for a result that is rounded down or up."""
    slack: float = 0
    """How far rounding may take the column from the shifted result."""
    precision: float = 1e-13
    """The error of the arithmetic itself, relative to the size of the terms."""
    loose: bool = False
    """The parts were rounded after they were added, so a new row keeps its parent's remainder."""
    blank_is_zero: bool = False

    @property
    def target(self) -> str:
        return self.columns[0]

    @property
    def is_linear(self) -> bool:
        return all(len(term) == 1 and term[0][1] == 1 for term in self.terms)

    def _subject(self) -> tuple[str, ...]:
        return tuple(sorted(self.columns))

    def _parts(self, numbers: Numbers) -> list[FloatArray]:
        if self.blank_is_zero:
            numbers = {name: np.nan_to_num(numbers[name]) for name in self.columns[1:]}
        pairs = zip(self.weights, self.terms, strict=True)
        return [weight * product(term, numbers) for weight, term in pairs]

    def result(self, numbers: Numbers) -> FloatArray:
        """The value to round; not finite where a part is blank or a divisor is 0."""
        return np.asarray(sum(self._parts(numbers), self.constant + self.shift))

    def broken(self, numbers: Numbers) -> BoolArray:
        parts = self._parts(numbers)
        errors = np.abs(numbers[self.target] - sum(parts, self.constant + self.shift))
        size = sum(map(np.abs, parts), abs(self.constant))
        return (errors > self.slack + self.precision * size) | np.isinf(errors)


def formula_text(formula: Formula, dates: frozenset[str]) -> str:
    pairs = sorted(zip(formula.weights, formula.terms, strict=True), key=lambda pair: pair[0] < 0)
    signed = [(weight, _term_text(abs(weight), term, formula, dates)) for weight, term in pairs]
    if formula.constant:
        constant = _constant_text(formula, dates)
        signed.insert(0 if signed[0][0] < 0 else len(signed), constant)
    words = "".join(f" {'−' if sign < 0 else '+'} {text}" for sign, text in signed)
    remarks = [
        (formula.shift < 0, ", rounded down"),
        (formula.shift > 0, ", rounded up"),
        (formula.loose, ", give or take rounding"),
        (formula.blank_is_zero, ", with a blank as 0"),
    ]
    ending = "".join(remark for applies, remark in remarks if applies)
    return f"{quoted(formula.target)} = {words.removeprefix(' + ').strip()}{ending}."


def _constant_text(formula: Formula, dates: frozenset[str]) -> tuple[float, str]:
    """The constant's sign and words. Where it stands for a fixed day, it is shown as that day."""
    pairs = zip(formula.weights, formula.terms, strict=True)
    pull = sum(weight for weight, term in pairs if term[0][0] in dates)
    constant = formula.constant
    if formula.target in dates:
        return (constant, duration(abs(constant))) if pull else (1, moment(constant))
    return (-pull, moment(-constant / pull)) if pull else (constant, number(abs(constant)))


def time_unit(weight: float, term: Factors, target: str, dates: frozenset[str]) -> str | None:
    """The unit that a weight stands for, where it turns a number into a time or back."""
    if (target in dates) == (term[0][0] in dates) or len(term) > 1:
        return None
    return TIME_UNITS.get(round(abs(weight) if target in dates else 1 / abs(weight), 6))


def _term_text(weight: float, term: Factors, formula: Formula, dates: frozenset[str]) -> str:
    if unit := time_unit(weight, term, formula.target, dates):
        return f"{quoted(term[0][0])} in {unit}s"
    above = [quoted(name) for name, power in term for _ in range(power)]
    below = [quoted(name) for name, power in term for _ in range(-power)]
    if len(number(1 / weight)) < len(number(weight)) - 2:
        below.append(number(1 / weight))
    elif weight != 1:
        above = [number(weight), *above]
    return " ÷ ".join([" × ".join(above) or "1", *below])
