"""What is worth telling the user about the real rows, and about the new ones."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.messages import Fix, Level, Notice, counted, listed, quoted
from imbalance_gui.rules import Parents, fingerprints
from imbalance_gui.tables.features import Features
from imbalance_gui.tables.options import Role

from .outcome import Outcome
from .shift import contrasts, new_features, rows_per_class, some

TINY_CLASS = 10
GIVEAWAY_SCORE = 0.93
MOST_STRETCH, SUGGESTED_STRETCH = 20, 10
NOTABLE_SHIFT = 0.15

_MOST_GIVEAWAYS = 5
_CHECKED_CELLS, _FEWEST_CHECKED = 200_000, 500


def table_checks(features: Features) -> list[Notice]:
    """Notices that depend on the real rows alone."""
    counts = np.bincount(features.labels, minlength=len(features.classes))
    return [
        *_giveaways(features, counts),
        *_tiny_classes(features, counts),
        *_contradictions(features, counts),
    ]


def outcome_checks(outcome: Outcome) -> list[Notice]:
    """Notices about the new rows. Those of a large table are judged on a sample."""
    notices = [*_stretched(outcome), *_shifted(outcome)]
    synthetic = np.flatnonzero(~outcome.is_copy)
    if len(synthetic):
        width = max(1, len(_columns(outcome.features)))
        positions = some(synthetic, max(_FEWEST_CHECKED, _CHECKED_CELLS // width))
        new = new_features(outcome, positions)
        notices += _rules_kept(outcome, new, positions, len(synthetic))
        notices += _repeats(outcome.features, new, len(synthetic))
        notices += _twin_parents(outcome, positions, len(synthetic))
    return notices


def _giveaways(features: Features, counts: IntArray) -> Iterator[Notice]:
    judged = np.flatnonzero(counts >= TINY_CLASS)
    if len(judged) < 2:
        return
    most = min(1000, rows_per_class(features, len(judged)))
    groups = [some(np.flatnonzero(features.labels == label), most) for label in judged]
    sample = features.take(np.concatenate(groups))
    labels = np.searchsorted(judged, sample.labels)
    bins = {name: _binned(values, labels) for name, values in sample.numbers.items()}
    bins |= {name: codes.astype(np.intp) + 1 for name, codes in sample.categories.items()}
    scores = {name: _balanced_accuracy(codes, labels) for name, codes in bins.items()}
    for name in sorted(scores, key=lambda name: -scores[name])[:_MOST_GIVEAWAYS]:
        if scores[name] >= GIVEAWAY_SCORE:
            yield Notice(
                f"{quoted(name)} gives the class away: on its own it is right for about "
                f"{scores[name]:.0%} of rows, with every class counting equally. If it is only "
                "known afterwards, a model that uses it will fail on new cases.",
                Level.WARNING,
                Fix("Leave it out", ("roles", name), Role.DROPPED),
            )


def _binned(values: FloatArray, labels: IntArray) -> IntArray:
    """Cut a column at each class's quantiles, so that a small class gets bins of its own."""
    blank = np.isnan(values)
    edges = [np.empty(0)]
    for label in range(labels.max() + 1):
        own = np.sort(values[(labels == label) & ~blank])
        edges += [own[:: max(8, len(own) // 30)], np.nextafter(own[-1:], np.inf)]
    return np.where(
        blank, 0, np.searchsorted(np.unique(np.concatenate(edges)), values, "right") + 1
    )


def _balanced_accuracy(codes: IntArray, labels: IntArray) -> float:
    """The mean recall of guessing each row's class from the other rows with its code."""
    sizes = np.bincount(labels)
    codes = np.unique(codes, return_inverse=True)[1]
    table = np.bincount(codes * len(sizes) + labels, minlength=(codes.max() + 1) * len(sizes))
    shares = table.reshape(-1, len(sizes)) / sizes
    own = shares[codes, labels]
    second, first = np.sort(shares, axis=1)[codes, -2:].T
    right = own - 1 / sizes[labels] > np.where(own == first, second, first) + 1e-12
    return float(np.mean(np.bincount(labels, right) / sizes))


def _tiny_classes(features: Features, counts: IntArray) -> Iterator[Notice]:
    tiny = np.flatnonzero((counts > 0) & (counts < TINY_CLASS))
    if len(tiny):
        names = listed(quoted(features.classes[label]) for label in tiny)
        sizes = f"has only {counted(counts[tiny[0]], 'row')}"
        if len(tiny) > 1:
            sizes = f"each have fewer than {TINY_CLASS} rows"
        yield Notice(
            f"{names} {sizes}, too few to learn from or to score. Balancing cannot make up for "
            "that: collect more rows, or merge small classes.",
            Level.WARNING,
        )


def _columns(features: Features) -> list[NDArray[Any]]:
    return [*features.numbers.values(), *features.categories.values()]


def _hashes(features: Features) -> NDArray[np.uint64]:
    return fingerprints(_columns(features), len(features))


def _lookalikes(real: Features, others: Features) -> Features:
    """The real rows that might equal one of the others, judged by the most varied columns."""
    theirs, ours = _columns(others), _columns(real)
    varied = np.argsort([-len(np.unique(column[:100])) for column in theirs], kind="stable")[:2]
    shift = np.uint64(42)
    marked = np.zeros(1 << 22, dtype=bool)
    marked[fingerprints([theirs[place] for place in varied], len(others)) >> shift] = True
    hashes = fingerprints([ours[place] for place in varied], len(real))
    return real.take(np.flatnonzero(marked[hashes >> shift]))


def _contradictions(features: Features, counts: IntArray) -> Iterator[Notice]:
    if not _columns(features):
        return
    # Of two rows with different classes, at least one is outside the largest class.
    rows = _lookalikes(features, features.take(np.flatnonzero(features.labels != counts.argmax())))
    kinds, kind = np.unique(_hashes(rows), return_inverse=True)
    one_class = np.empty(len(kinds), dtype=rows.labels.dtype)
    one_class[kind] = rows.labels
    mixed = np.bincount(kind, one_class[kind] != rows.labels, len(kinds)) > 0
    affected = np.bincount(rows.labels[mixed[kind]], minlength=len(counts))
    if affected.any():
        names = listed(quoted(features.classes[label]) for label in np.flatnonzero(affected))
        yield Notice(
            f"{counted(affected.sum(), 'row')} of {names} have the same values as a row of another "
            "class, so no model can get them all right. Check their classes, or add a column that "
            "tells them apart.",
            Level.WARNING if (affected > counts / 4).any() else Level.INFO,
        )


def _stretched(outcome: Outcome) -> Iterator[Notice]:
    before, after = outcome.before, outcome.counts
    stretched = np.flatnonzero(after > MOST_STRETCH * before)
    if not len(stretched):
        return
    worst = stretched[np.argmax(after[stretched] / before[stretched])]
    others = [quoted(outcome.features.classes[label]) for label in stretched if label != worst]
    also = f", and {listed(others)} over {MOST_STRETCH} times" if others else ""
    ratio = SUGGESTED_STRETCH * before[worst] / before.max()
    scale = 10 ** (1 - math.floor(math.log10(ratio)))
    ratio = math.floor(ratio * scale) / scale
    yield Notice(
        f"{quoted(outcome.features.classes[worst])} is stretched from "
        f"{counted(before[worst], 'real row')} to {after[worst]:,}, "
        f"{after[worst] / before[worst]:,.0f} times as many{also}. "
        "New rows add no new facts, so a lower balance often works as well.",
        Level.WARNING,
        Fix(f"Balance to {100 * ratio:.3g}%", ("ratio",), ratio) if ratio < 1 else None,
    )


def _shifted(outcome: Outcome) -> Iterator[Notice]:
    shifted: dict[int, list[tuple[float, str]]] = {}
    for contrast in contrasts(outcome):
        # Two samples of one distribution differ by more than this 1 time in 20 (Smirnov).
        chance = 1.36 * math.sqrt(1 / len(contrast.real) + 1 / len(contrast.new))
        if (distortion := contrast.distortion) >= NOTABLE_SHIFT + chance:
            shifted.setdefault(contrast.label, []).append((-distortion, contrast.column))
    for label, columns in sorted(shifted.items(), key=lambda pair: min(pair[1]))[:3]:
        yield Notice(
            f"New {quoted(outcome.features.classes[label])} rows are spread differently from the "
            f"real ones in {listed(quoted(name) for _, name in sorted(columns))}. Methods that "
            "work along the border or add noise do this; the Columns tab shows how much."
        )


def _about(count: int, checked: int, total: int) -> str:
    """A count among the rows checked, as a figure for all the rows."""
    if checked == total:
        return f"{count:,}"
    return f"About {int(float(f'{count * total / checked:.2g}')):,}"


def _rules_kept(
    outcome: Outcome, new: Features, positions: IntArray, total: int
) -> Iterator[Notice]:
    rulebook = outcome.rulebook
    if rulebook is None:
        if new.numbers:
            yield Notice(
                "Rules are off, so new numbers may be out of range, unrounded or inconsistent.",
                Level.WARNING,
                Fix("Keep the rules", ("rules",), True),
            )
        return
    parents = Parents(
        outcome.parent[positions],
        outcome.source[positions],
        outcome.partner[positions],
        lambda name: outcome.donors(name, positions),
    )
    broken = rulebook.broken(new.numbers, parents)
    for rule in sorted(broken, key=lambda rule: -broken[rule])[:3]:
        yield Notice(
            f"{_about(broken[rule], len(new), total)} of the {total:,} synthetic rows could not "
            f"keep this rule: {rule.text} A range that you set, or categories taken from several "
            "rows, can leave no value that does.",
            Level.WARNING,
        )
    if rulebook.rules:
        count = len(rulebook.rules)
        kept = {1: "the rule", 2: "both rules"}.get(count, f"all {count:,} rules")
        if broken:
            kept = f"{count - len(broken):,} of the {count:,} rules"
        sampled = f" (checked on {len(new):,} of them)" if len(new) < total else ""
        yield Notice(
            f"Synthetic rows keep {kept} in force, such as ranges and precision{sampled}.",
            Level.INFO if broken else Level.GOOD,
        )


def _repeats(real: Features, new: Features, total: int) -> Iterator[Notice]:
    count = int(np.isin(_hashes(new), _hashes(_lookalikes(real, new))).sum())
    if not count:
        among = "" if len(new) == total else f" of the {len(new):,} checked"
        yield Notice(f"No synthetic row{among} equals a real one.", Level.GOOD)
        return
    text = (
        f"{_about(count, len(new), total)} of the {counted(total, 'synthetic row')} "
        f"{'equals' if count == 1 and len(new) == total else 'equal'} a real row."
    )
    if count < len(new) / 4:
        yield Notice(text)
    else:
        cause = (
            "The columns have few values, or the real rows repeat, so they are in effect copies."
        )
        yield Notice(f"{text} {cause}", Level.WARNING)


def _twin_parents(outcome: Outcome, positions: IntArray, total: int) -> Iterator[Notice]:
    """A blend of two identical rows may differ from them in a last digit, and is no less a copy."""
    blends = positions[outcome.partner[positions] >= 0]
    ends = (
        _hashes(outcome.features.take(rows[blends])) for rows in (outcome.source, outcome.partner)
    )
    count = int(np.count_nonzero(next(ends) == next(ends)))
    if count > len(positions) / 50:
        yield Notice(
            f"{_about(count, len(positions), total)} of the {counted(total, 'synthetic row')} "
            "blend two identical real rows, so they are in effect copies. Remove repeated rows "
            "from the file, or use more neighbours.",
            Level.WARNING if count > len(positions) / 4 else Level.INFO,
        )
