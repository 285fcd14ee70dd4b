"""How many rows each class should have afterwards."""

from collections.abc import Mapping, Sequence

import numpy as np

from imbalance_gui.api import Family, IntArray, share_by_weight
from imbalance_gui.messages import Fix, Level, Notice, Refusal, counted, listed, quoted
from imbalance_gui.tables.limits import MAX_RESULT_ROWS

_FEW_ROWS_A_CLASS = 10


def class_targets(
    counts: IntArray,
    classes: Sequence[str],
    family: Family,
    ratio: float,
    exact: Mapping[str, int],
) -> tuple[IntArray, list[Notice]]:
    """Work out each class's target from the ratio, then put the exact counts over them."""
    if not 0 < ratio <= 1:
        raise Refusal(
            f"The ratio must be above 0 and at most 1, not {ratio:g}. "
            "It is the smallest class's size as a share of the largest's."
        )
    targets = np.array(counts, dtype=np.int64)
    present = targets > 0
    if present.any():
        targets[present] = _by_ratio(targets[present], family, ratio)
    named: dict[int, int] = {}
    for name, count in exact.items():
        label = _label(name, classes)
        if named.setdefault(label, count) != count:
            raise Refusal(f"{quoted(classes[label])} is given two different counts. Keep one.")
        _check_reachable(quoted(classes[label]), int(counts[label]), count, family)
        targets[label] = min(count, 10**15)
    if targets.sum() > MAX_RESULT_ROWS:
        raise Refusal(
            f"The result would have {targets.sum():,} rows, and the limit is {MAX_RESULT_ROWS:,}. "
            "Lower the balance or the counts, or choose a method that removes rows."
        )
    return targets, _notices(counts, targets, classes, family, ratio, bool(exact))


def _rounded(value: float) -> int:
    # 0.35 × 10 is a hair under 3.5 in binary.
    return int(min(value, 2.0**62) * (1 + 1e-14) + 0.5)


def _by_ratio(counts: IntArray, family: Family, ratio: float) -> IntArray:
    if family is Family.OVER:
        return np.maximum(counts, _rounded(ratio * int(counts.max())))
    if family is Family.UNDER:
        return np.minimum(counts, _rounded(int(counts.min()) / ratio))
    if family is Family.CLEAN:
        return counts
    weights = np.maximum(counts / counts.max(), ratio)
    weights[counts == counts.min()] = ratio
    weights[counts.argmax()] = 1
    targets = share_by_weight(int(counts.sum()), weights)
    for starved in np.flatnonzero(targets == 0):
        targets[targets.argmax()] -= 1
        targets[starved] = 1
    return targets


def _label(name: str, classes: Sequence[str]) -> int:
    if name in classes:
        return classes.index(name)

    def plain(text: str) -> str:
        return "".join(text.split()).casefold()

    alike = [label for label, other in enumerate(classes) if plain(other) == plain(name)]
    if len(alike) == 1:
        return alike[0]
    if alike:
        options = listed(quoted(classes[label]) for label in alike)
        raise Refusal(
            f"{quoted(name)} fits the classes {options}. Spell it exactly as one of them."
        )
    raise Refusal(
        f"There is no class {quoted(name)}. The classes are {listed(map(quoted, classes), 10)}."
    )


def _check_reachable(name: str, now: int, count: int, family: Family) -> None:
    if family is Family.CLEAN:
        raise Refusal(
            f"A cleaning method decides for itself how many rows go, so {name} cannot be given "
            "a count. Remove the count, or choose a method that adds or removes rows."
        )
    if count < 1:
        raise Refusal(f"The count for {name} must be at least 1, not {count:,}.")
    if not now:
        raise Refusal(f"{name} has no rows here, so it cannot be brought to {count:,}.")
    if family is Family.OVER and count < now:
        raise Refusal(
            f"{name} has {counted(now, 'row')} and this method only adds rows, so it cannot reach "
            f"{count:,}. Ask for at least {now:,}, or choose a method that removes rows."
        )
    if family is Family.UNDER and count > now:
        raise Refusal(
            f"{name} has {counted(now, 'row')} and this method only removes rows, so it cannot "
            f"reach {count:,}. Ask for at most {now:,}, or choose a method that adds rows."
        )


def _notices(
    counts: IntArray,
    targets: IntArray,
    classes: Sequence[str],
    family: Family,
    ratio: float,
    typed: bool,
) -> list[Notice]:
    present = np.flatnonzero(counts)
    if family is Family.CLEAN or not len(present):
        return []
    if family is not Family.REDRAW and np.array_equal(counts, targets):
        nothing = f"Nothing was {'added' if family is Family.OVER else 'removed'}"
        smallest = present[counts[present].argmin()]
        if typed:
            text = f"{nothing}: every class already has the number of rows asked for."
            return [Notice(text, Level.WARNING)]
        if counts[smallest] == counts.max():
            return [Notice(f"{nothing}: the classes are already the same size.", Level.WARNING)]
        text = (
            f"{nothing}: the smallest class, {quoted(classes[smallest])}, already has "
            f"{counted(int(counts[smallest]), 'row')} to the largest's {counts.max():,}, which "
            f"meets the ratio of {ratio:g}. Raise the ratio to change the table."
        )
        return [Notice(text, Level.WARNING, Fix("Make the classes equal", ("ratio",), 1.0))]
    total, before = int(targets.sum()), int(counts.sum())
    if total < before and total < _FEW_ROWS_A_CLASS * len(present):
        text = (
            f"Only {counted(total, 'row')} of {before:,} remain, too few to learn much from. "
            "Ask for more rows, or choose a method that adds rows."
        )
        return [Notice(text, Level.WARNING, Fix("Use SMOTE", ("method",), "smote"))]
    return []
