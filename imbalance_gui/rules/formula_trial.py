"""Turn a fitted formula into an exact one: round its weights, and see how its result is rounded."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from imbalance_gui.api import FloatArray

from .formulas import Factors, Formula, time_unit
from .rule import Numbers
from .wording import TIME_UNITS

Draft = tuple[str, tuple[Factors, ...], FloatArray]
"""A target, its terms, and their weights as fitted."""

_MOST_DIGITS = 7
_SPARE_ROWS = 7
_SINGLE_PRECISION = 3e-7


@dataclass(frozen=True)
class Trial:
    """Some rows on which to try formulas."""

    numbers: Numbers
    steps: Mapping[str, float]
    dates: frozenset[str]

    def settled(self, draft: Draft) -> Formula | None:
        """The draft with the roundest weights that make it hold, if enough rows bear it out."""
        target, terms, fitted = draft
        if not np.isfinite(fitted).all() or not fitted.all():
            return None
        parts = tuple(dict.fromkeys(name for term in terms for name, _ in term))
        rule = Formula(
            columns=(target, *parts), text="", terms=terms, weights=tuple(fitted.tolist())
        )
        if not self.steps.get(target):
            rule = replace(rule, precision=_SINGLE_PRECISION)
        blanks = any(np.isnan(self.numbers[name]).any() for name in parts)
        for zero in (True, False) if blanks else (False,):
            rule = replace(rule, blank_is_zero=zero)
            if not self._is_near(rule):
                continue
            rounded = (replace(rule, weights=each) for each in dict.fromkeys(self._weights(rule)))
            holding = filter(None, map(self._holding, rounded))
            if best := min(holding, key=lambda rule: rule.slack, default=None):
                return best if self._is_borne_out(best) else None
        return None

    def rank(self, rule: Formula) -> tuple[float, ...]:
        """Which of several formulas for the same fact to keep, the lowest first.

        A product holds only one way round, so it picks its target before a sum does. A sum takes
        the column that varies most, because a small part is ruined by noise in the large ones.
        Of the rest, the tightest for its column implies the others.
        """
        divides = any(power < 0 for term in rule.terms for _, power in term)
        simple = self._is_plain(rule) and not divides
        if simple and not rule.is_linear and len(rule.terms) == 1:
            tier = 0
        else:
            tier = 1 if simple and not rule.slack else 3 if rule.loose else 2
        spread = round(float(np.log(np.nanstd(self.numbers[rule.target]))), 1)
        slack = (np.log(rule.slack) - spread if rule.slack else -math.inf) if tier == 2 else 0
        minuses = sum(weight < 0 for weight in rule.weights)
        size = len(rule.columns)
        return tier, slack, divides, size, not rule.blank_is_zero, -spread, minuses

    def _errors(self, rule: Formula) -> FloatArray:
        errors = self.numbers[rule.target] - rule.result(self.numbers)
        return errors[np.isfinite(errors)]

    def _leeway(self, rule: Formula) -> float:
        """How far the rounding of every column could take a sum."""
        pairs = zip(rule.weights, rule.terms, strict=True)
        parts = sum(abs(weight) * self.steps.get(term[0][0], 0) for weight, term in pairs)
        return (self.steps.get(rule.target, 0) + (parts if rule.is_linear else 0)) / 2

    def _is_near(self, rule: Formula) -> bool:
        errors = self._errors(rule)
        size = np.fmax.reduce(np.abs(self.numbers[rule.target]))
        share = 1e-6 if rule.is_linear else 1e-2
        return len(errors) > 0 and bool(errors.std() <= self._leeway(rule) + share * size)

    def _weights(self, rule: Formula) -> Iterator[tuple[float, ...]]:
        """The fitted weights, rounded less and less."""
        if not self.dates.isdisjoint(rule.columns):
            units = [*TIME_UNITS, *(1 / unit for unit in TIME_UNITS)]
            yield tuple(
                math.copysign(min(units, key=lambda unit: abs(math.log(abs(w) / unit))), w)
                for w in rule.weights
            )
        for digits in range(1, _MOST_DIGITS + 1):
            yield tuple(_rounded(weight, digits) for weight in rule.weights)

    def _holding(self, rule: Formula) -> Formula | None:
        return next((v for v in self._variants(rule) if not v.broken(self.numbers).any()), None)

    def _variants(self, rule: Formula) -> Iterator[Formula]:
        """The ways in which the column may have been rounded, the strictest first."""
        errors = self._errors(rule)
        half = self.steps.get(rule.target, 0) / 2
        middle, reach = errors.max() / 2 + errors.min() / 2, np.ptp(errors) / 2
        size = max(np.fmax.reduce(np.abs(self.numbers[name])) for name in rule.columns)
        noise = 10 * rule.precision * size
        constants = [0.0]
        if rule.is_linear:
            constants += dict.fromkeys(float(f"{middle:.{digits}g}") for digits in range(1, 13))
        for constant in constants:
            if abs(constant - middle) + reach <= noise:
                yield replace(rule, constant=constant)
        for constant in constants:
            if abs(constant - middle) + reach <= 2 * half + noise:
                yield replace(rule, constant=constant, slack=half)
                for shift in () if constant else (-half, half):
                    yield replace(rule, shift=shift * (1 - 1e-6), slack=half)
        if self._is_plain(rule) and rule.is_linear:
            for constant in constants[:5]:
                if abs(constant - middle) + reach <= self._leeway(rule) + noise:
                    yield replace(rule, constant=constant, slack=self._leeway(rule), loose=True)

    def _is_plain(self, rule: Formula) -> bool:
        """Whether it only adds and subtracts its terms."""
        return all(
            abs(weight) == 1 or time_unit(weight, term, rule.target, self.dates)
            for weight, term in zip(rule.weights, rule.terms, strict=True)
        )

    def _is_borne_out(self, rule: Formula) -> bool:
        numbers, plain = self.numbers, self._is_plain(rule)
        used = np.isfinite(numbers[rule.target] - rule.result(numbers))
        for name in rule.columns[:1] if plain else rule.columns:
            # Rows on a column's commonest value, often 0, fit a formula all too easily.
            counts = np.unique(numbers[name][used], return_counts=True)[1]
            if counts.sum() - counts.max() < len(rule.terms) * (1 if plain else 3) + _SPARE_ROWS:
                return False
        return bool(numbers[rule.target][used].std() >= (4 if plain else 12) * rule.slack)


def _rounded(weight: float, digits: int) -> float:
    """The nearest number that has so many digits, or whose reciprocal has, such as 1 ÷ 12."""
    direct, inverse = float(f"{weight:.{digits}g}"), 1 / float(f"{1 / weight:.{digits}g}")
    return inverse if abs(inverse - weight) < abs(direct - weight) / 2 else direct
