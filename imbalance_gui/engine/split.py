"""Divide rows for testing so that a model never meets a test row, or its twin, in training."""

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray
from imbalance_gui.messages import Level, Notice, Refusal, counted, listed, quoted
from imbalance_gui.rules import fingerprints
from imbalance_gui.tables.features import Features

# With more of a class than this in one bundle, no division keeps the classes' shares.
_COARSE = 0.1


def set_aside(
    features: Features, groups: IntArray | None, share: float, seed: int
) -> tuple[BoolArray, list[Notice]]:
    """Mark a share of each class as test rows. Every class keeps a row for training."""
    labels = features.labels
    bundles, notices = find_bundles(features, groups)
    sizes = np.bincount(labels, minlength=len(features.classes))
    wanted = np.minimum(np.floor(np.round(share * sizes, 6) + 0.5).astype(np.intp), sizes - 1)
    is_test = draw(bundles, labels, wanted, np.random.default_rng(seed))
    for label in np.flatnonzero(np.bincount(labels[~is_test], minlength=len(sizes)) < (sizes > 0)):
        own = bundles[labels == label]
        is_test[bundles == own[np.argmin(np.bincount(bundles)[own])]] = False
    if not is_test.any():
        cause = (
            "Rows that are identical or in one group stay together, which leaves none to set aside"
            if wanted.max() > 0
            else f"{100 * share:g}% of each class is less than one row"
        )
        raise Refusal(f"{cause}. Raise the test share, or balance all rows.")

    got = np.bincount(labels[is_test], minlength=len(sizes))
    if abs(got.sum() - wanted.sum()) > 0.05 * wanted.sum():
        notices.append(
            Notice(
                f"The test file has {counted(int(got.sum()), 'row')}, not {wanted.sum():,}, "
                "because rows that are identical or in one group stay together."
            )
        )
    if absent := [quoted(features.classes[label]) for label in np.flatnonzero(got == 0)]:
        notices.append(
            Notice(
                f"The test file has no row of {listed(absent)}: there are too few different rows "
                "to spare one. Raise the test share to test every class.",
                Level.WARNING,
            )
        )
    return is_test, notices


def find_bundles(features: Features, groups: IntArray | None) -> tuple[IntArray, list[Notice]]:
    """For each row, the first of the rows that it must stay with: its twins and its group.

    Twins of different classes stay together too. Apart, each would teach a model the wrong
    answer for the other, and pure noise would score below chance.
    """
    alone = np.arange(len(features))
    twins = first_twins(features)
    grouped = alone if groups is None else first_alike(np.where(groups < 0, -1 - alone, groups))
    bundles = twins if groups is None else _joined(twins, grouped)
    patterns = np.count_nonzero(twins == alone)
    if (
        2 * patterns <= len(features)
        and _is_coarse(bundles, features.labels)
        and _alike_by_chance(features, twins)
    ):
        return grouped, [
            Notice(
                f"The {len(features):,} rows have only {counted(int(patterns), 'combination')} of "
                "values, so identical rows are taken to be separate cases that happen to agree. "
                "They can be both in training and in testing."
            )
        ]
    return bundles, []


def first_twins(features: Features) -> IntArray:
    """For each row, the first row with the same values, whatever its class."""
    return first_alike(fingerprints(_columns(features), len(features)).view(np.int64))


def first_alike(keys: IntArray) -> IntArray:
    """For each key, the position at which it first occurs."""
    order = np.argsort(keys)
    ordered = keys[order]
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    first = np.empty_like(order)
    first[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(keys)))
    return first


def draw(
    bundles: IntArray, labels: IntArray, wanted: IntArray, rng: np.random.Generator
) -> BoolArray:
    """Mark whole bundles at random, to get as near as they allow to `wanted` rows a class."""
    classes = len(wanted)
    rarest_first = np.argsort(np.bincount(labels, minlength=classes), kind="stable")
    ranks = np.argsort(rarest_first).astype(np.int16)[labels]
    # A bundle is drawn for its rarest class. The commoner classes then make up the difference.
    owners = np.full(bundles.max() + 1, classes, dtype=np.int16)
    np.minimum.at(owners, bundles, ranks)
    row_owners = owners[bundles]
    weights = np.bincount(bundles[row_owners == ranks], minlength=len(owners))
    is_drawn = np.zeros(len(owners), dtype=bool)
    missing = wanted.copy()
    for label, candidates, rows in zip(
        rarest_first, _positions(owners, classes), _positions(row_owners, classes), strict=True
    ):
        rng.shuffle(candidates)
        is_drawn[candidates] = _adding_up(weights[candidates], missing[label])
        missing -= np.bincount(labels[rows[is_drawn[bundles[rows]]]], minlength=classes)
    return is_drawn[bundles]


def _positions(values: IntArray, count: int) -> list[IntArray]:
    """Where each value below `count` occurs."""
    ends = np.cumsum(np.bincount(values, minlength=count))
    return np.split(np.argsort(values, kind="stable"), ends)[:count]


def _adding_up(weights: IntArray, total: int) -> BoolArray:
    """Mark the first weights that fit into a total, then make the one change that comes nearest."""
    is_taken = np.zeros(len(weights), dtype=bool)
    while len(fitting := np.flatnonzero(~is_taken & (weights <= total))):
        fitting = fitting[np.cumsum(weights[fitting]) <= total]
        is_taken[fitting] = True
        total -= weights[fitting].sum()
    if total > 0 and not is_taken.all():
        given, taken = np.append(0, np.unique(weights[is_taken])), np.unique(weights[~is_taken])
        misses = np.abs(taken - given[:, None] - total)
        back, forth = np.unravel_index(np.argmin(misses), misses.shape)
        if misses[back, forth] < total or not is_taken.any():
            added = np.argmax(~is_taken & (weights == taken[forth]))
            is_taken[np.flatnonzero(is_taken & (weights == given[back]))[:1]] = False
            is_taken[added] = True
    return is_taken


def _columns(features: Features) -> list[FloatArray | IntArray]:
    return [*features.numbers.values(), *features.categories.values()]


def _joined(one: IntArray, other: IntArray) -> IntArray:
    """For each row, the first row that any chain of the two kinds of link leads to."""
    roots = one.copy()
    while (apart := np.flatnonzero(roots != roots[other])).size:
        ends = roots[apart], roots[other[apart]]
        np.minimum.at(roots, np.maximum(*ends), np.minimum(*ends))
        while not np.array_equal(onward := roots[roots], roots):
            roots = onward
    return roots


def _is_coarse(bundles: IntArray, labels: IntArray) -> bool:
    sizes = np.bincount(labels)
    together = first_alike(bundles * len(sizes) + labels)
    counts = np.bincount(together, minlength=len(labels))
    return bool((counts > np.maximum(1, _COARSE * sizes[labels])).any())


def _alike_by_chance(features: Features, twins: IntArray) -> bool:
    """Whether twins differ in class, as copies do not, or the columns allow too few other rows."""
    labels = features.labels
    is_mixed = np.zeros(len(twins), dtype=bool)
    is_mixed[twins[labels != labels[twins]]] = True
    is_rare = labels != np.argmax(np.bincount(labels))
    if 2 * np.count_nonzero(is_mixed[twins[is_rare]]) >= np.count_nonzero(is_rare):
        return True
    different = features.take(np.flatnonzero(twins == np.arange(len(twins))))
    possible = sum(np.log(len(np.unique(values))) for values in _columns(different))
    return bool(possible <= np.log(len(features) / 4))
