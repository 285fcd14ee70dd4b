"""The rules within one column."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from imbalance_gui.messages import quoted

from .grids import find_calendar, find_step, find_values, may_be_listed
from .rule import Rule
from .sample import Sample
from .spikes import find_spike, may_have_spike
from .wording import DAY, span


@dataclass(frozen=True, kw_only=True, eq=False)
class Range(Rule):
    kind = "range"
    low: float
    high: float


def find_column_rules(sample: Sample, name: str) -> Iterator[Rule]:
    real = sample.real
    low, high = sample.ranges[name]
    if np.isnan(low):
        return
    text = f"{quoted(name)} is {span(real, name, low, high)}."
    yield Range(columns=(name,), text=text, low=low, high=high)

    seen, seen_counts = np.unique(sample.ordered[name], return_counts=True)
    distinct = values = spike = None
    if may_be_listed(seen, len(sample)) or may_have_spike(sample, name, seen_counts):
        column = real.numbers[name]
        distinct, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    step = find_step(sample, name, distinct)
    if low < high:
        if distinct is not None:
            values = find_values(real, name, distinct, counts, step)
            spike = find_spike(sample, name, distinct, counts)
        if name in real.dates and not (step and step.step > DAY):
            values = values or find_calendar(sample, name)
    yield from filter(None, (step, values, spike))
