"""The iterative-partitioning filter. Khoshgoftaar and Rebours, 2007."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from imbalance_gui.api import (
    BoolArray,
    Context,
    Dataset,
    Family,
    FloatArray,
    IntArray,
    Method,
    Plan,
    cleaned,
    hookimpl,
    in_parallel,
    integer,
    number,
    portion,
    removable,
)

from .trees import fitted_tree, stratified_parts, tree_points


@dataclass(frozen=True, kw_only=True)
class Options:
    parts: int = integer(
        9,
        low=2,
        high=25,
        label="Trees",
        help="The rows are split into this many parts, and a decision tree learns from each.",
    )
    quiet_share: float = number(
        0.01,
        low=0.001,
        high=0.5,
        label="A quiet pass removes under",
        help="A pass that removes less than this share of the table counts as quiet.",
        advanced=True,
    )
    quiet_passes: int = integer(
        3,
        low=1,
        high=10,
        label="Quiet passes",
        help="Cleaning stops after this many quiet passes in a row.",
        advanced=True,
    )


def resample(data: Dataset, options: Options, context: Context) -> Plan:
    all_points, open_to_removal = tree_points(data), removable(data, context)
    gone = np.zeros(len(data), dtype=bool)

    def errs(points: FloatArray, labels: IntArray, job: tuple[IntArray, int]) -> BoolArray:
        part, seed = job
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

    quiet, ahead = 0, 1.0
    while quiet < options.quiet_passes and len(left := np.flatnonzero(~gone)):
        labels = data.labels[left]
        parts = stratified_parts(labels, options.parts, context.rng)
        errors = in_parallel(
            partial(errs, all_points[left], labels),
            [(part, int(context.rng.integers(2**31))) for part in parts],
            portion(context.progress, 1 - ahead, 1 - 0.7 * ahead),
        )
        noise = left[(2 * np.sum(errors, axis=0) > len(parts)) & open_to_removal[left]]
        gone[noise] = True
        quiet = quiet + 1 if len(noise) < options.quiet_share * len(data) else 0
        ahead *= 0.7
    return cleaned(data, context, gone)


@hookimpl
def resampling_methods() -> list[Method]:
    return [
        Method(
            id="ipf",
            name="Iterative-partitioning filter",
            family=Family.CLEAN,
            summary="Removes rows that most of several models get wrong; use it when labels may be "
            "mistaken.",
            options=Options,
            resample=resample,
        )
    ]
