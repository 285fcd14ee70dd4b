"""The iterative-partitioning filter. Khoshgoftaar and Rebours, 2007."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from imbalance_gui import api

from .trees import fitted_tree, stratified_parts, tree_points

_MOST_IN_A_PART = 20_000


@dataclass(frozen=True, kw_only=True)
class Options:
    parts: int = api.integer(
        9,
        low=2,
        high=25,
        label="Trees",
        help="The rows are split into this many parts, and a decision tree learns from each.",
    )
    quiet_share: float = api.number(
        0.01,
        low=0.001,
        high=0.5,
        label="A quiet pass removes under",
        help="A pass that removes less than this share of the table counts as quiet.",
        advanced=True,
    )
    quiet_passes: int = api.integer(
        3,
        low=1,
        high=10,
        label="Quiet passes",
        help="Cleaning stops after this many quiet passes in a row.",
        advanced=True,
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    all_points, open_to_removal = tree_points(data, context), api.removable(data, context)
    gone = np.zeros(len(data), dtype=bool)

    def errs(
        points: api.FloatArray, labels: api.IntArray, job: tuple[api.IntArray, int]
    ) -> api.BoolArray:
        part, seed = job
        if len(part) > _MOST_IN_A_PART:
            part = np.random.default_rng(seed).choice(part, _MOST_IN_A_PART, replace=False)
        # A leaf of several rows cannot learn one wrong label, but tiny parts cannot afford that.
        leaf = int(np.clip(len(part) // 20, 1, 5))
        tree = fitted_tree(
            points[part],
            labels[part],
            criterion="entropy",
            min_samples_leaf=leaf,
            random_state=seed,
        )
        verdicts = tree.classes_[tree.tree_.value[:, 0].argmax(axis=1)]
        return verdicts[tree.apply(points, check_input=False)] != labels

    if len(data) > options.parts * _MOST_IN_A_PART:
        context.notice(f"Each tree learnt from a sample of {_MOST_IN_A_PART:,} rows of its part.")
    quiet, ahead = 0, 1.0
    while quiet < options.quiet_passes and len(left := np.flatnonzero(~gone)):
        labels = data.labels[left]
        parts = stratified_parts(labels, options.parts, context.rng)
        context.progress(1 - ahead)
        errors = api.in_parallel(
            partial(errs, all_points[left], labels),
            [(part, int(context.rng.integers(2**31))) for part in parts],
            api.portion(context.progress, 1 - ahead, 1 - 0.7 * ahead),
        )
        noise = left[(2 * np.sum(errors, axis=0) > len(parts)) & open_to_removal[left]]
        gone[noise] = True
        quiet = quiet + 1 if len(noise) < options.quiet_share * len(data) else 0
        ahead *= 0.7
    return api.cleaned(data, context, gone)


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="ipf",
            name="Iterative-partitioning filter",
            family=api.Family.CLEAN,
            summary="Removes rows that most of several models get wrong; use it when labels may be "
            "mistaken.",
            options=Options,
            resample=resample,
        )
    ]
