"""Find formulas: fit them on a few rows, round their weights, and confirm them on all rows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter
from itertools import combinations

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.api.messages import Progress

from .formulas import Factors, Formula, formula_text, product, time_unit
from .regression import Regressions
from .rule import Numbers
from .sample import Sample

_FIT_ROWS = 400
_MOST_PARTS, _MOST_FACTORS, _MOST_MIXED = 60, 8, 6
_MOST_PRODUCTS = 140
_ROUNDS = 4

Draft = tuple[str, tuple[Factors, ...], FloatArray]
"""A target, its terms, and their weights as fitted."""


def find_formulas(sample: Sample, steps: Mapping[str, float], progress: Progress) -> list[Formula]:
    """Formulas with a target each, in an order in which they can be worked out."""
    search = _Search(sample, steps, progress)
    if len(sample.names) > 1:
        for _ in range(_ROUNDS):
            if not search.extend():
                break
    order = TopologicalSorter({name: rule.columns[1:] for name, rule in search.found.items()})
    return [search.found[name] for name in order.static_order() if name in search.found]


class _Search:
    def __init__(self, sample: Sample, steps: Mapping[str, float], progress: Progress) -> None:
        self.found: dict[str, Formula] = {}
        self._sample, self._steps, self._progress = sample, steps, progress
        self._dates = sample.real.dates
        self._rows = sample.rows[: self._fit_rows()]

    def _fit_rows(self) -> int:
        """Enough rows that a fit still has plenty after losing those with blanks."""
        present = min((len(self._sample.ordered[name]) for name in self._sample.names), default=1)
        return _FIT_ROWS * min(4, round(len(self._sample) / max(present, 1)) or 1)

    def extend(self) -> bool:
        """Search once, and say whether another search might find more."""
        real = self._sample.real
        numbers = {name: real.numbers[name][self._rows] for name in self._sample.names}
        tested = (self._tested(draft, numbers) for draft in self._drafts(numbers))
        ranked = sorted(filter(None, tested), key=lambda rule: self._rank(rule, numbers))
        before = len(self.found), len(self._rows)
        for rule in ranked:
            self._progress(1)
            if rule.target in self.found or self._results_of(rule.target) & set(rule.columns[1:]):
                continue
            broken = np.flatnonzero(rule.broken(real.numbers))
            if len(broken):
                # These rows may show a part that is 0 in all the others.
                self._rows = np.union1d(self._rows, broken[:20])
            else:
                self.found[rule.target] = replace(rule, text=formula_text(rule, self._dates))
        return (len(self.found), len(self._rows)) != before

    def _results_of(self, name: str) -> set[str]:
        """A column, and those that are worked out from it at any remove."""
        results, latest = {name}, {name}
        while latest:
            latest = {key for key, rule in self.found.items() if latest & set(rule.columns[1:])}
            latest -= results
            results |= latest
        return results

    def _drafts(self, numbers: Numbers) -> Iterator[Draft]:
        singles: list[Factors] = [((name, 1),) for name in numbers]
        matrix = np.column_stack(list(numbers.values()))
        yield from self._sums(singles, matrix, _MOST_PARTS)
        if np.isnan(matrix).any():
            yield from self._sums(singles, np.nan_to_num(matrix), _MOST_PARTS)

        plain = [name for name in numbers if name not in self._dates]
        if len(plain) < 3:
            return
        logs = np.log(np.abs(np.column_stack([numbers[name] for name in plain])))
        for target, terms, powers in self._sums([((n, 1),) for n in plain], logs, _MOST_FACTORS):
            whole = np.rint(powers)
            if np.abs(powers - whole).max() < 0.1 and whole.all() and np.abs(whole).max() <= 3:
                factors = tuple((t[0][0], int(p)) for t, p in zip(terms, whole, strict=True))
                ratios = numbers[target] / product(factors, numbers)
                ratios = ratios[np.isfinite(ratios) & (ratios != 0)]
                if len(ratios) and (len(factors) > 1 or factors[0][1] != 1):
                    yield target, (factors,), np.array([np.median(ratios)])

        # A narrow table can afford sums of products, such as quantity × price + postage.
        mixed: list[Factors] = [((name, 1),) for name in plain]
        for size in (2, 3):
            if 0 < math.comb(len(plain), size) <= _MOST_PRODUCTS - len(mixed):
                mixed += [tuple((n, 1) for n in names) for names in combinations(plain, size)]
        if len(mixed) > len(plain):
            matrix = np.column_stack([product(term, numbers) for term in mixed])
            yield from self._sums(mixed, matrix, _MOST_MIXED)

    def _sums(self, terms: Sequence[Factors], matrix: FloatArray, most: int) -> Iterator[Draft]:
        regressions = Regressions(matrix)
        uses: dict[str, list[int]] = {}
        for place, term in enumerate(terms):
            for name, _ in term:
                uses.setdefault(name, []).append(place)
        predictable = regressions.predictable() if len(terms) == len(uses) else None
        for place, target in enumerate(uses):
            self._progress(place / len(uses))
            if target in self.found or (predictable is not None and not predictable[place]):
                continue
            allowed = np.ones(len(terms), dtype=bool)
            for name in self._results_of(target):
                allowed[uses.get(name, [])] = False
            patient = predictable is not None and len(terms) <= _MOST_PARTS
            for places, weights in regressions.fits(place, allowed, most, patient):
                order: IntArray = np.argsort(places)
                yield target, tuple(terms[each] for each in places[order]), weights[order]

    def _tested(self, draft: Draft, numbers: Numbers) -> Formula | None:
        """The draft with the roundest weights that make it hold, if enough rows bear it out."""
        target, terms, fitted = draft
        parts = tuple(dict.fromkeys(name for term in terms for name, _ in term))
        if not np.isfinite(fitted).all() or not fitted.all():
            return None
        rule = Formula(
            columns=(target, *parts), text="", terms=terms, weights=tuple(map(float, fitted))
        )
        if not self._steps.get(target):
            # Numbers at full precision may have been worked out in single precision.
            rule = replace(rule, precision=3e-7)
        blanks = any(np.isnan(numbers[name]).any() for name in parts)
        for zero in (True, False) if blanks else (False,):
            rule = replace(rule, blank_is_zero=zero)
            if not self._is_near(rule, numbers):
                continue
            roundings = (tuple(_rounded(w, digits) for w in fitted) for digits in range(1, 8))
            for weights in dict.fromkeys(roundings):
                for variant in self._variants(replace(rule, weights=weights), numbers):
                    if not variant.broken(numbers).any():
                        return variant if self._is_borne_out(variant, numbers) else None
        return None

    def _leeway(self, rule: Formula) -> float:
        """How far rounding every column of a plain sum could take it."""
        pairs = zip(rule.weights, rule.terms, strict=True)
        parts = sum(abs(weight) * self._steps.get(term[0][0], 0) for weight, term in pairs)
        return (self._steps.get(rule.target, 0) + (parts if _is_linear(rule) else 0)) / 2

    def _is_near(self, rule: Formula, numbers: Numbers) -> bool:
        errors = _errors(rule, numbers)
        if not len(errors):
            return False
        share = 1e-6 if _is_linear(rule) else 1e-2
        return errors.std() <= self._leeway(rule) + share * np.nanmax(np.abs(numbers[rule.target]))

    def _variants(self, rule: Formula, numbers: Numbers) -> Iterator[Formula]:
        """The ways in which the column may have been rounded, the strictest first."""
        errors = _errors(rule, numbers)
        half = self._steps.get(rule.target, 0) / 2
        middle, reach = errors.max() / 2 + errors.min() / 2, np.ptp(errors) / 2
        noise = 10 * rule.precision * max(np.nanmax(np.abs(numbers[n])) for n in rule.columns)
        constants = [0.0]
        if _is_linear(rule) and (rule.target in self._dates) == self._has_dates(rule):
            constants += dict.fromkeys(float(f"{middle:.{digits}g}") for digits in range(1, 13))
        for constant in constants:
            if abs(constant - middle) + reach <= 2 * half + noise:
                yield replace(rule, constant=constant)
                yield replace(rule, constant=constant, slack=half)
                for shift in () if constant else (-half, half):
                    yield replace(rule, shift=shift * (1 - 1e-6), slack=half)
        if self._is_plain(rule) and _is_linear(rule):
            for constant in constants[:5]:
                if abs(constant - middle) + reach <= self._leeway(rule) + noise:
                    yield replace(rule, constant=constant, slack=self._leeway(rule), loose=True)

    def _has_dates(self, rule: Formula) -> bool:
        return not self._dates.isdisjoint(rule.columns[1:])

    def _is_plain(self, rule: Formula) -> bool:
        """Whether it only adds and subtracts its terms."""
        return all(
            abs(weight) == 1 or time_unit(weight, term, rule.target, self._dates)
            for weight, term in zip(rule.weights, rule.terms, strict=True)
        )

    def _is_borne_out(self, rule: Formula, numbers: Numbers) -> bool:
        used = np.isfinite(numbers[rule.target] - rule.result(numbers))
        plain = self._is_plain(rule)
        for name in rule.columns[:1] if plain else rule.columns:
            # Rows on a column's commonest value, often 0, fit a formula all too easily.
            counts = np.unique(numbers[name][used], return_counts=True)[1]
            if counts.sum() - counts.max() < len(rule.terms) * (1 if plain else 3) + 7:
                return False
        return numbers[rule.target][used].std() >= (4 if plain else 12) * rule.slack

    def _rank(self, rule: Formula, numbers: Numbers) -> tuple[float, ...]:
        """Which of several formulas for the same fact to keep, the lowest first.

        A product holds only one way round, so it picks its target before a sum does. A sum takes
        the column that varies most, because a small part is ruined by noise in the large ones.
        """
        divides = any(power < 0 for term in rule.terms for _, power in term)
        plain = self._is_plain(rule)
        if plain and not divides and not _is_linear(rule) and len(rule.terms) == 1:
            tier = 0
        else:
            tier = 1 if plain and not rule.slack and not divides else 3 if rule.loose else 2
        spread = float(np.nanstd(numbers[rule.target]))
        return tier, divides, len(rule.columns), not rule.blank_is_zero, -spread


def _is_linear(rule: Formula) -> bool:
    return all(len(term) == 1 and term[0][1] == 1 for term in rule.terms)


def _errors(rule: Formula, numbers: Numbers) -> FloatArray:
    errors = numbers[rule.target] - rule.result(numbers)
    return errors[np.isfinite(errors)]


def _rounded(weight: float, digits: int) -> float:
    """The nearest number that has so many digits, or whose reciprocal has, such as 1 ÷ 12."""
    direct, inverse = float(f"{weight:.{digits}g}"), 1 / float(f"{1 / weight:.{digits}g}")
    return inverse if abs(inverse - weight) < abs(direct - weight) / 2 else direct
