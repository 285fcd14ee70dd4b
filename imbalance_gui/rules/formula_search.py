"""Find formulas: fit them on a few rows, round their weights, and confirm them on all rows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter
from itertools import combinations

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.messages import Progress

from .figures import countable, values_of
from .formula_trial import Draft, Trial
from .formulas import Factors, Formula, formula_text, product
from .regression import Regressions
from .rule import Numbers
from .sample import Sample

_FIT_ROWS = 400
_MOST_PARTS, _MOST_FACTORS, _MOST_MIXED = 60, 8, 6
_MOST_PRODUCTS = 140
_ROUNDS = 4


def find_formulas(sample: Sample, steps: Mapping[str, float], progress: Progress) -> list[Formula]:
    """Formulas with a target each, in an order in which they can be worked out."""
    search = _Search(sample, steps, progress)
    for _ in range(_ROUNDS if sample.names else 0):
        if not search.extend():
            break
    order = TopologicalSorter({name: rule.columns[1:] for name, rule in search.found.items()})
    return [search.found[name] for name in order.static_order() if name in search.found]


class _Search:
    def __init__(self, sample: Sample, steps: Mapping[str, float], progress: Progress) -> None:
        self.found: dict[str, Formula] = {}
        self._sample, self._steps, self._progress = sample, steps, progress
        self._dates = sample.real.dates
        self._names = [*sample.names, *countable(sample.real)]
        self._rows = sample.rows[: self._fit_rows()]

    def _fit_rows(self) -> int:
        """Enough rows that a fit still has plenty after losing those with blanks."""
        present = min((len(self._sample.ordered[name]) for name in self._sample.names), default=1)
        return _FIT_ROWS * min(4, round(len(self._sample) / max(present, 1)) or 1)

    def extend(self) -> bool:
        """Search once, and say whether another search might find more."""
        real = self._sample.real
        numbers = {name: values_of(real, name, self._rows) for name in self._names}
        trial = Trial(numbers, self._steps, self._dates)
        ranked = sorted(filter(None, map(trial.settled, self._drafts(numbers))), key=trial.rank)
        before = len(self.found), len(self._rows)
        for rule in ranked:
            self._progress(1)
            if rule.target in self.found or self._results_of(rule.target) & set(rule.columns[1:]):
                continue
            broken = np.flatnonzero(rule.broken({n: values_of(real, n) for n in rule.columns}))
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
        yield from self._products(plain, numbers)
        yield from self._sums_of_products(plain, numbers)

    def _products(self, names: Sequence[str], numbers: Numbers) -> Iterator[Draft]:
        """A product is a sum of logarithms."""
        logs = {name: np.log(np.abs(numbers[name])) for name in names}
        logs = {name: v for name, v in logs.items() if (np.isfinite(v) & (v != 0)).any()}
        if len(logs) < 2:
            return
        matrix = np.column_stack(list(logs.values()))
        for target, terms, powers in self._sums([((n, 1),) for n in logs], matrix, _MOST_FACTORS):
            whole = np.rint(powers)
            if np.abs(powers - whole).max() < 0.1 and whole.all() and np.abs(whole).max() <= 3:
                factors = tuple((t[0][0], int(p)) for t, p in zip(terms, whole, strict=True))
                ratios = numbers[target] / product(factors, numbers)
                ratios = ratios[np.isfinite(ratios) & (ratios != 0)]
                if len(ratios) and (len(factors) > 1 or factors[0][1] != 1):
                    yield target, (factors,), np.array([np.median(ratios)])

    def _sums_of_products(self, plain: Sequence[str], numbers: Numbers) -> Iterator[Draft]:
        """Such as quantity × price + postage, which only a narrow table can afford to look for."""
        if math.comb(len(plain) + 1, 2) > _MOST_PRODUCTS:
            plain = [name for name in plain if name in self._sample.real.numbers]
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
            if target in self.found or target in self._sample.real.categories:
                continue
            if predictable is not None and not predictable[place]:
                continue
            allowed = np.ones(len(terms), dtype=bool)
            for name in self._results_of(target):
                allowed[uses.get(name, [])] = False
            patient = predictable is not None and len(terms) <= _MOST_PARTS
            for places, weights in regressions.fits(place, allowed, most, patient):
                order: IntArray = np.argsort(places)
                yield target, tuple(terms[each] for each in places[order]), weights[order]
