"""ROSE, a smoothed bootstrap. Menardi and Torelli, 2014."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from imbalance_gui import api


def _spread_option(label: str, whose: str) -> Any:
    return api.number(
        1.0,
        low=0,
        high=5,
        label=label,
        help=f"How far new rows{whose} stray from the real ones. At 0 they repeat real values.",
    )


def _size_option() -> Any:
    return api.choice(
        "class",
        choices={"class": "The class's size", "table": "The whole table's size"},
        label="Noise is set by",
        help="The method's authors use the class's size. The whole table's, which "
        "imbalanced-learn uses, gives rare classes less noise.",
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class RedrawOptions:
    spread_minority: float = _spread_option("Spread of rare classes", " of the smaller classes")
    spread_majority: float = _spread_option("Spread of the largest class", " of the largest class")
    sample_size: str = _size_option()


@dataclass(frozen=True, kw_only=True)
class OversampleOptions:
    spread: float = _spread_option("Spread", "")
    sample_size: str = _size_option()


def _jitters(
    data: api.Dataset, context: api.Context, label: int, count: int, spread: float, sample_size: str
) -> api.Jitters:
    rows, d = data.rows(label), data.numeric
    n = len(rows) if sample_size == "class" else len(data)
    if not d:
        context.notice("ROSE varies only numbers and dates. With none, new rows repeat real ones.")
    elif len(rows) == 1:
        context.notice(f"{api.quoted(data.classes[label])} has only 1 row, so it was copied.")
    deviations = spread * data.deviations(label) * (4 / ((d + 2) * n)) ** (1 / (d + 4))
    return api.Jitters(
        context.rng.choice(rows, count), deviations, int(context.rng.integers(2**63))
    )


def redraw(data: api.Dataset, options: RedrawOptions, context: api.Context) -> api.Plan:
    new = []
    for label in np.flatnonzero(context.targets).tolist():
        context.progress(0)
        largest = label == data.counts.argmax()
        spread = options.spread_majority if largest else options.spread_minority
        count = int(context.targets[label])
        new.append(_jitters(data, context, label, count, spread, options.sample_size))
    return api.Plan(keep=np.zeros(0, dtype=np.intp), new=new)


def oversample(data: api.Dataset, options: OversampleOptions, context: api.Context) -> api.Plan:
    return api.enlarged(
        data,
        context,
        lambda label, count: [
            _jitters(data, context, label, count, options.spread, options.sample_size)
        ],
    )


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="rose",
            name="ROSE",
            family=api.Family.REDRAW,
            summary="Replaces every row with a slightly varied one, for a smooth table of the "
            "same size.",
            options=RedrawOptions,
            resample=redraw,
            common=True,
        ),
        api.Method(
            id="rose-oversample",
            name="ROSE, keeping real rows",
            family=api.Family.OVER,
            summary="Adds slightly varied copies of rare rows; useful when there are very few.",
            options=OversampleOptions,
            resample=oversample,
            common=True,
        ),
    ]
