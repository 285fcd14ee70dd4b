"""Order between two numbers or two dates."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import BoolArray
from imbalance_gui.messages import Progress, quoted

from .formulas import Formula
from .rule import Numbers, Relation, evidence_needed
from .sample import Sample
from .wording import duration, number

_FIRST_ROWS = 64


@dataclass(frozen=True, kw_only=True, eq=False)
class Order(Relation):
    """The second column exceeds the first by `least` to `most`."""

    kind = "order"
    least: float
    most: float
    margin: float
    """How far beyond those a wrong gap is reflected, so that the ends get their fair share."""

    def broken(self, numbers: Numbers) -> BoolArray:
        lower, upper = (numbers[name] for name in self.columns)
        gaps = upper - lower
        # Subtracting floats can miss a decimal gap by a hair.
        slack = np.minimum(np.abs(upper) * 1e-14, self.least / 2)
        return (gaps < self.least - slack) | (gaps > self.most)


def find_orders(
    sample: Sample, steps: dict[str, float], formulas: Sequence[Formula], progress: Progress
) -> Iterator[Order]:
    """Every order that does not follow from the ranges or from a chain of other orders."""
    names = sample.names
    if len(names) < 2:
        return
    lows, highs = np.array([sample.ranges[name] for name in names]).T
    dates = np.array([name in sample.real.dates for name in names])
    possible = dates[:, None] == dates
    np.fill_diagonal(possible, False)
    for row in sample.matrix[:_FIRST_ROWS]:
        possible &= ~(row[:, None] > row)
    # Most pairs are too far in or out of order for chance to matter, so they are hardly tries.
    needed = evidence_needed(len(names) ** 2 / 20) - 1.5
    evident = {(part, rule.target) for rule in formulas for part in _smaller_parts(sample, rule)}
    # A column has more columns under it than any of those has.
    height = possible.sum(axis=0)
    possible &= highs[:, None] >= lows
    under = np.zeros_like(possible)
    for done, upper in enumerate(np.argsort(height, kind="stable")):
        progress(done / len(names))
        places = np.flatnonzero(possible[:, upper])
        places = places[~(sample.matrix[:, places] > sample.matrix[:, [upper]]).any(axis=0)]
        for lower in places[np.argsort(-height[places], kind="stable")]:
            pair = names[lower], names[upper]
            if under[upper, lower] or pair in evident:
                continue
            if _evidence(sample, *pair) >= needed and (rule := _confirmed(sample, steps, *pair)):
                progress(done / len(names))
                yield rule
                under[upper, lower] = True
                # A chain says nothing about a row that lacks its middle link.
                if not np.isnan(sample.real.numbers[pair[0]]).any():
                    under[upper] |= under[lower]


def _smaller_parts(sample: Sample, formula: Formula) -> tuple[str, ...]:
    """The parts of a total that none can exceed, because none is negative or blank."""
    real, parts = sample.real, formula.columns[1:]
    if not formula.is_linear or formula.slack or formula.constant or min(formula.weights) < 1:
        return ()
    numbers = (name for name in parts if name in real.numbers)
    plain = all(name not in real.dates and (real.numbers[name] >= 0).all() for name in numbers)
    return parts if plain else ()


def _evidence(sample: Sample, lower: str, upper: str) -> float:
    """−log of the chance that no row would be out of order if the columns were unrelated."""
    first, second = sample.features.numbers[lower], sample.features.numbers[upper]
    both = ~np.isnan(first + second)
    rows = np.count_nonzero(both)
    if not rows:
        return 0
    reversed_pairs = np.searchsorted(np.sort(second[both]), first[both]).sum() / rows**2
    return rows * sample.weight * -math.log1p(-min(reversed_pairs, 0.5))


def _confirmed(sample: Sample, steps: dict[str, float], lower: str, upper: str) -> Order | None:
    real = sample.real
    gaps = real.numbers[upper] - real.numbers[lower]
    least, most = float(np.fmin.reduce(gaps)), float(np.fmax.reduce(gaps))
    if not least >= 0 < most:
        return None
    step = min(steps.get(lower, 0), steps.get(upper, 0))
    margin = step / 2
    if lower in real.dates:
        text = f"{quoted(upper)} is {duration(least)} to {duration(most)} after {quoted(lower)}."
        if not least:
            text = f"{quoted(upper)} is never before {quoted(lower)}, "
            text += f"and at most {duration(most)} after it."
    else:
        most, margin = math.inf, 0
        # One row's gap is an accident; a gap that many rows share, and none undercuts, is a rule.
        if least > 1.5 * step and np.count_nonzero(gaps <= least + step / 2) >= 5:
            text = f"{quoted(lower)} is at least {number(float(f'{least:.9g}'))} less than "
        else:
            least = min(least, step)
            text = f"{quoted(lower)} is {'less than' if least else 'at most'} "
        text += f"{quoted(upper)}."
    return Order(columns=(lower, upper), text=text, least=least, most=most, margin=margin)
