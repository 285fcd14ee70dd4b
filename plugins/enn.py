"""Edited nearest neighbours (Wilson, 1972), repeated, and for all k (Tomek, 1976)."""

from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np

from imbalance_gui import api


def voters_option() -> Any:
    return api.integer(
        3,
        low=1,
        high=50,
        label="Neighbours",
        help="How many of a row's most similar rows vote on its class.",
    )


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = voters_option()
    strict: bool = api.flag(
        False,
        label="Strict",
        help="Remove a row when any neighbour is of another class, not only when it is outvoted.",
    )


def outvoted(
    data: api.Dataset,
    rows: api.IntArray,
    k: int,
    among: api.IntArray | None = None,
    strict: bool = False,
) -> api.BoolArray:
    """Mark those of `rows` that fail the test. A row whose class ties for commonest passes."""
    failing = rows[data.near_other_class(rows, k, among)]
    if not strict and len(failing):
        votes = data.labels[data.neighbors(failing, k, among).rows]
        own = np.count_nonzero(votes == data.labels[failing, None], axis=1)
        most = np.max([np.count_nonzero(votes == v[:, None], axis=1) for v in votes.T], axis=0)
        failing = failing[own < most]
    marks = np.zeros(len(data), dtype=bool)
    marks[failing] = True
    return marks


def once(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    rows = np.flatnonzero(api.removable(data, context))
    return api.cleaned(
        data, context, outvoted(data, rows, options.neighbors, strict=options.strict)
    )


def in_passes(
    data: api.Dataset, options: Options, context: api.Context, *, every_k: bool
) -> api.Plan:
    gone, open_to_removal = np.zeros(len(data), dtype=bool), api.removable(data, context)
    # After over-sampling the classes are equal, so any removal would go below the smallest.
    floor = min((data.counts[label] for label in context.protected), default=1)
    sizes = range(1, options.neighbors + 1) if every_k else repeat(options.neighbors)
    for passes, k in enumerate(sizes):
        context.progress(passes / options.neighbors if every_k else 1 - 0.7**passes)
        left = np.flatnonzero(~gone)
        failing = outvoted(data, left[open_to_removal[left]], k, left, options.strict)
        after = np.bincount(data.labels[~gone & ~failing], minlength=len(data.counts))
        if len(starved := np.flatnonzero((after < floor) & (data.counts > 0))):
            names = api.listed(api.quoted(data.classes[label]) for label in starved)
            size = "fewer rows than the smallest class" if context.protected else "no rows"
            context.notice(
                f"Cleaning stopped before pass {passes + 1}, which would have left {names} "
                f"with {size}."
            )
            break
        if not every_k and not failing.any():
            break
        gone |= failing
    return api.cleaned(data, context, gone)


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="enn",
            name="Edited nearest neighbours (ENN)",
            family=api.Family.CLEAN,
            summary="Removes rows that their neighbours outvote; use it where classes overlap.",
            options=Options,
            resample=once,
        ),
        api.Method(
            id="repeated-enn",
            name="Repeated ENN",
            family=api.Family.CLEAN,
            summary="Removes outvoted rows again and again until none is left; a thorough "
            "cleaning.",
            options=Options,
            resample=partial(in_passes, every_k=False),
        ),
        api.Method(
            id="all-knn",
            name="All-kNN",
            family=api.Family.CLEAN,
            summary="Removes rows outvoted by one neighbour, then two, and so on; firmer than ENN.",
            options=Options,
            resample=partial(in_passes, every_k=True),
        ),
    ]
