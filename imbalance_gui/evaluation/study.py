"""The rows of a comparison, and their folds."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.setup import Setup
from imbalance_gui.engine.split import draw, find_bundles
from imbalance_gui.messages import (
    Level,
    Notice,
    Progress,
    Refusal,
    counted,
    listed,
    no_progress,
    quoted,
)
from imbalance_gui.tables.features import Features

from .balanced_file import balanced_signs, marked_new, origin_columns

FOLDS = 5
MOST_ROWS = 40_000
MOST_CATEGORY_VALUES = 100
"""A model gets a column for each of this many of a category's commonest values."""
_MOST_CELLS = 6_000_000
_FEW_ROWS = 20


@dataclass(frozen=True, kw_only=True, eq=False)
class Study:
    features: Features
    whole: IntArray
    """Each class's rows in the table that the scores are to describe."""
    weights: FloatArray
    """How many of the table's rows a row of each class stands for."""
    bundles: IntArray
    folds: IntArray
    """The fold in which each row is scored, or −1 for a row that only ever trains."""
    rare: tuple[int, ...]
    """The classes whose rows count as caught or missed."""
    scale: bool
    seed: int
    unfit: bool = False
    """Whether the rows appear to include made ones that cannot be told from the real ones."""
    notices: tuple[Notice, ...] = ()

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    @property
    def scored(self) -> tuple[int, ...]:
        """The classes over which scores are averaged: the rare one of two, else all."""
        present = np.unique(self.features.labels[self.folds >= 0]).tolist()
        return self.rare if len(present) == 2 else tuple(present)

    def among(self, rows: IntArray, folds: int) -> Self:
        """Some of the rows, in folds of their own."""
        features, bundles = self.features.take(rows), self.bundles[rows]
        dealt = deal(bundles, features.labels, folds, self.seed)
        return replace(self, features=features, bundles=bundles, folds=dealt)


def prepare(setup: Setup, recipe: Recipe, progress: Progress = no_progress) -> Study:
    features, groups, notices = _real_rows(setup)
    if not features.numbers and not features.categories:
        raise Refusal(
            "No column has the role number, date or category, so a model has nothing to learn "
            "from. Change a column's role."
        )
    progress(0)
    signs = balanced_signs(setup, progress)
    whole = np.bincount(features.labels, minlength=len(features.classes))
    rows = _sample(features, whole, recipe.seed)
    if len(rows) < len(features):
        notices.append(_sampling_notice(features, whole, rows))
        features, groups = features.take(rows), None if groups is None else groups[rows]
    progress(0)
    labels, classes = features.labels, features.classes
    bundles, said = find_bundles(features, groups)
    separate = separate_rows(bundles, labels, len(classes))
    dealt = deal(bundles, labels, FOLDS, recipe.seed)
    testable = np.bincount(labels[dealt >= 0], minlength=len(classes)) > 0
    if np.count_nonzero(testable) < 2 or dealt.max() < 1:
        name = quoted(classes[len(classes) - 1 - np.argmin(separate[::-1])])
        raise Refusal(
            f"{signs.text + ' ' if signs else ''}{name} has too few real rows to train on some "
            "and test on others: it needs two that are neither identical nor in one group."
        )
    sizes = np.bincount(labels, minlength=len(classes))
    is_rare = testable & (whole < whole[testable].mean())
    if not is_rare.any():
        is_rare[np.flatnonzero(testable)[1:]] = True
    return Study(
        features=features,
        whole=whole,
        weights=whole / np.maximum(sizes, 1),
        bundles=bundles,
        folds=dealt,
        rare=tuple(np.flatnonzero(is_rare).tolist()),
        scale=recipe.scale,
        seed=recipe.seed,
        unfit=signs is not None and marked_new(setup) is None,
        notices=(
            *filter(None, [signs]),
            *notices,
            *said,
            *_small_classes(classes, separate * testable),
        ),
    )


def deal(bundles: IntArray, labels: IntArray, most: int, seed: int) -> IntArray:
    """Give each row a fold, keeping bundles whole and the classes' shares even."""
    separate = separate_rows(bundles, labels, labels.max() + 1)
    folds = np.full(len(labels), -1)
    if np.count_nonzero(separate >= 2) < 2:
        return folds
    count = min(most, np.sort(separate)[-2])
    rng = np.random.default_rng(seed)
    # A class that is all in one bundle could be learnt or tested, but not both.
    left = np.flatnonzero(~np.isin(bundles, bundles[separate[labels] < 2]))
    for fold in range(count):
        if not len(left):
            break
        shares = np.bincount(labels[left]) / (count - fold)
        is_drawn = draw(bundles[left], labels[left], np.ceil(shares).astype(np.intp), rng)
        folds[left[is_drawn]] = fold
        left = left[~is_drawn]
    return folds


def separate_rows(bundles: IntArray, labels: IntArray, classes: int) -> IntArray:
    """The number of bundles that each class has rows in."""
    return np.bincount(np.unique(bundles * classes + labels) % classes, minlength=classes)


def _real_rows(setup: Setup) -> tuple[Features, IntArray | None, list[Notice]]:
    features, groups, notices = setup.problem.features, setup.groups, []
    if len(setup.test_rows):
        notices.append(
            Notice(
                f"The {counted(len(setup.test_rows), 'row')} set aside for the test file took no "
                "part, so they can still test the method that you choose."
            )
        )
        if groups is not None:
            groups = groups[np.isin(np.union1d(setup.rows, setup.test_rows), setup.rows)]
    hidden = origin_columns(setup.table)
    features = replace(
        features,
        numbers={n: values for n, values in features.numbers.items() if n not in hidden},
        categories={n: codes for n, codes in features.categories.items() if n not in hidden},
    )
    is_new = marked_new(setup)
    if is_new is not None:
        real = np.flatnonzero(~is_new)
        if not len(real):
            raise Refusal(
                f"{quoted(setup.table.name)} has already been balanced and holds no real row, "
                "so it is unfit for scoring. Open the original file."
            )
        features, groups = features.take(real), None if groups is None else groups[real]
        notices.append(
            Notice(
                f"Only the {counted(len(real), 'real row')} were compared. If balancing also "
                "removed real rows, these scores are too good: compare on the original file."
            )
        )
    return features, groups, notices


def _sample(features: Features, whole: IntArray, seed: int) -> IntArray:
    """Every row, or a share of each class that leaves the rare ones whole where they are small."""
    width = len(features.numbers) + sum(
        min(len(features.levels[name]), MOST_CATEGORY_VALUES) for name in features.categories
    )
    budget = min(MOST_ROWS, max(2_000, _MOST_CELLS // width))
    # Raising every class to the largest multiplies the rows.
    share = min(budget / len(features), 3 * budget / (len(whole) * whole.max()))
    if share >= 1:
        return np.arange(len(features))
    least = max(2 * FOLDS, budget // (4 * (len(whole) - 1)))
    wanted = np.minimum(whole, np.maximum(np.rint(share * whole).astype(np.intp), least))
    rng = np.random.default_rng(seed)
    by_class = np.split(np.argsort(features.labels.astype(np.int16), kind="stable"), whole.cumsum())
    chosen = [rng.choice(by_class[label], n, replace=False) for label, n in enumerate(wanted)]
    return np.sort(np.concatenate(chosen))


def _sampling_notice(features: Features, whole: IntArray, rows: IntArray) -> Notice:
    complete = np.flatnonzero(np.bincount(features.labels[rows], minlength=len(whole)) == whole)
    names = listed(quoted(features.classes[label]) for label in complete)
    return Notice(
        f"A sample of {len(rows):,} of the {len(features):,} rows was compared"
        f"{', with every row of ' + names if names else ''}. The sample is weighted, so that "
        "the scores and counts are estimates for the whole table."
    )


def _small_classes(classes: tuple[str, ...], separate: IntArray) -> list[Notice]:
    def names(which: BoolArray) -> str:
        return listed(quoted(classes[label]) for label in np.flatnonzero(which))

    notices = []
    if lone := names(separate < 2):
        text = f"Not scored: {lone}. A class needs two different rows, to train and to test."
        notices.append(Notice(text, Level.WARNING))
    if few := names((separate >= 2) & (separate < _FEW_ROWS)):
        text = f"With fewer than {_FEW_ROWS} different rows, the scores for {few} are rough."
        notices.append(Notice(text, Level.WARNING))
    return notices
