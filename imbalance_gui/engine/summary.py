"""A result in words: what it does, and every notice about it."""

from collections.abc import Iterator, Sequence

import numpy as np

from imbalance_gui.api import Family, IntArray
from imbalance_gui.messages import Fix, Level, Notice, counted, listed, quoted
from imbalance_gui.tables.options import Role

from .checks import outcome_checks
from .result import Result

SUGGESTED_TEST_SHARE = 0.2


def percent(share: float) -> str:
    """One decimal, or as many as it takes for a share short of all not to read 100%."""
    decimals = 1
    while share < 1 and round(100 * share, decimals) == 100:
        decimals += 1
    return f"{share:.{decimals}%}"


def guessing_sentence(classes: Sequence[str], counts: IntArray) -> str:
    largest = int(np.argmax(counts))
    others = quoted(classes[1 - largest]) + " row" if len(classes) == 2 else "row of another class"
    return (
        f"Always guessing {quoted(classes[largest])} is {percent(counts[largest] / counts.sum())} "
        f"accurate and finds no {others}."
    )


def change_sentence(result: Result) -> str:
    outcome = result.outcome
    removed = outcome.before - outcome.kept
    if not outcome.added.any() and not removed.any():
        return "Nothing is added or removed: the rows are unchanged."
    if not outcome.kept.any():
        return (
            f"Replaces all {counted(removed.sum(), 'real row')} with new ones: "
            f"{_per_class(outcome.features.classes, outcome.added)}."
        )
    return (
        f"Adds {_per_class(outcome.features.classes, outcome.added)}. "
        f"Removes {_per_class(outcome.features.classes, removed)}."
    )


def _per_class(classes: Sequence[str], counts: IntArray) -> str:
    labels = np.flatnonzero(counts).tolist()
    if not labels:
        return "none"
    if len(labels) > 4:
        return f"{counts.sum():,} rows in {len(labels)} classes"
    parts = listed(f"{counts[label]:,} {quoted(classes[label])}" for label in labels)
    return f"{parts} {'row' if counts.sum() == 1 else 'rows'}"


def result_notices(result: Result) -> list[Notice]:
    """Everything worth saying about a result, warnings first."""
    setup = result.setup
    notices = [
        *setup.table.notices,
        *setup.notices,
        *result.outcome.notices,
        *_about_the_rows(result),
        *setup.checks,
        *outcome_checks(result.outcome),
        *_about_scoring(result),
    ]
    return sorted(notices, key=lambda notice: list(Level).index(notice.level))


def _about_the_rows(result: Result) -> Iterator[Notice]:
    setup, outcome = result.setup, result.outcome
    if not len(outcome.keep):
        yield Notice(f"{result.methods[0].name} keeps no real row: every row is new.")
    elif len(outcome.keep) == len(outcome.features):
        yield Notice(f"Your {counted(setup.table.rows, 'row')} are unchanged.", Level.GOOD)
    else:
        kept = counted(len(outcome.keep), "real row")
        yield Notice(f"The {kept} that stay are unchanged.", Level.GOOD)
    if result.methods[0].family is Family.CLEAN:
        yield Notice(f"{result.methods[0].name} only cleans. It does not even out the classes.")
    if outcome.is_copy.all():
        return
    if identifiers := setup.named(Role.IDENTIFIER):
        verb = "is an identifier" if len(identifiers) == 1 else "are identifiers"
        yield Notice(
            f"{listed(map(quoted, identifiers))} {verb}: new rows get fresh ones.", Level.GOOD
        )
    if carried := setup.named(Role.CARRIED):
        yield Notice(
            f"New rows take {listed(map(quoted, carried))} from the nearer real row. "
            "Carried columns play no part in finding neighbours."
        )


def _about_scoring(result: Result) -> Iterator[Notice]:
    outcome, test_rows = result.outcome, result.setup.test_rows
    if len(test_rows):
        yield Notice(
            f"{counted(len(test_rows), 'real row')} set aside for testing played no part here. "
            "Score your model on the test file.",
            Level.GOOD,
        )
    elif len(outcome.labels) or len(outcome.keep) < len(outcome.features):
        rows = "cleaned" if result.methods[0].family is Family.CLEAN else "balanced"
        yield Notice(
            f"A model scored on {rows} rows looks better than it is.",
            Level.WARNING,
            Fix("Set test rows aside", ("test_share",), SUGGESTED_TEST_SHARE),
        )
