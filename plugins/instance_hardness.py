"""Instance hardness threshold. Smith, Martinez and Giraud-Carrier, 2014."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from imbalance_gui import api

from .trees import fitted_tree, stratified_parts, tree_points

_MOST_OF_A_CLASS = 10_000
"""A tree learns from at most this many draws from each class."""


@dataclass(frozen=True, kw_only=True)
class Options:
    folds: int = api.integer(
        5,
        low=2,
        high=10,
        label="Folds",
        help="The rows are split into this many parts. Each is judged by a forest that has "
        "learnt from the others.",
        advanced=True,
    )
    trees: int = api.integer(
        20,
        low=5,
        high=200,
        label="Trees",
        help="The size of each forest. More trees judge more finely, and take longer.",
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    ease = cache(lambda: _own_class_probability(data, options, context))

    def choose(label: int, count: int) -> api.IntArray:
        rows = context.rng.permutation(data.rows(label))
        return rows[np.argsort(-ease()[rows], kind="stable")[:count]]

    return api.reduced(data, context, choose)


def _own_class_probability(
    data: api.Dataset, options: Options, context: api.Context
) -> api.FloatArray:
    if data.counts.max() > _MOST_OF_A_CLASS:
        context.notice(
            f"Each tree learnt from a sample of at most {_MOST_OF_A_CLASS:,} rows a class."
        )
    points, labels = tree_points(data, context), data.labels
    folds = stratified_parts(labels, options.folds, context.rng)
    probability = np.zeros(len(data))

    def judge(
        pools: list[api.IntArray], held: api.FloatArray, truth: api.IntArray, seed: int
    ) -> api.FloatArray:
        rng = np.random.default_rng(seed)
        drawn = [rng.choice(pool, min(len(pool), _MOST_OF_A_CLASS)) for pool in pools]
        rows, times = np.unique(np.concatenate(drawn), return_counts=True)
        tree = fitted_tree(
            points[rows], labels[rows], times, max_features="sqrt", random_state=seed
        )
        leaves = np.zeros((tree.tree_.node_count, len(data.counts)), dtype=np.float32)
        leaves[:, tree.classes_] = tree.tree_.value[:, 0]
        return leaves[tree.apply(held, check_input=False), truth]

    for done, fold in enumerate(folds):
        context.progress(done / len(folds))
        training = np.ones(len(data), dtype=bool)
        training[fold] = False
        pools = [rows[training[rows]] for rows in map(data.rows, range(len(data.counts)))]
        votes = api.in_parallel(
            partial(judge, pools, points[fold], labels[fold]),
            context.rng.integers(2**31, size=options.trees).tolist(),
            api.portion(context.progress, done / len(folds), (done + 1) / len(folds)),
        )
        probability[fold] = sum(votes) / len(votes)
    return probability


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="instance-hardness",
            name="Instance hardness",
            family=api.Family.UNDER,
            summary="Keeps the common rows that a model is surest of, to leave clearly separate "
            "classes.",
            options=Options,
            resample=resample,
        )
    ]
