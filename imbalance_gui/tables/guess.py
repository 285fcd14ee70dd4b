"""Guesses which column holds the classes."""

import numpy as np

from .column import Column
from .limits import MAX_CLASSES
from .options import Role
from .roles import words_of
from .table import Table

_TITLES = {"class", "target", "label", "y", "outcome", "cls", "klasse", "classe", "clase"}
# Matched at the start of a word, so that “fail” finds failed and failure.
_EVENTS = (
    *("churn", "fraud", "default", "attrition", "surviv", "exited", "diagnos", "fail", "fault"),
    *("defect", "anomal", "spam", "bankrupt", "readmi", "deceased", "death", "died", "convert"),
    *("cancel", "respon", "approved", "delinq", "disease", "purchased", "clicked", "subscribed"),
)
_HINTS = {
    *("status", "result", "late", "left", "quality", "severity", "species", "flag", "risk"),
    *("satisfaction", "deposit", "decision"),
}
_CATEGORY = ("kategorie", "category", "categoria", "catégorie", "결과", "여부", "판정")
_TRAITS = {"gender", "sex", "marital", "country", "state", "city", "region", "month", "year"}
_ECHOES = {"flagged", "predicted", "prediction", "pred", "suspected", "reason", "previous", "prior"}


def class_candidates(table: Table) -> list[str]:
    """The columns that have enough values to be classes, and not too many."""
    return [c.name for c in table.columns if c.has_at_most(MAX_CLASSES) and c.distinct >= 2]


def guess_class_column(table: Table) -> str | None:
    candidates = [table.by_name[name] for name in reversed(class_candidates(table))]
    likely = [c for c in candidates if c.role is Role.CATEGORY or c.distinct * 2 <= table.rows]
    names = {frozenset(words_of(column.name)) for column in likely} - {frozenset()}
    likely = [column for column in likely if not _is_echo(column, names)]
    return max(likely, key=lambda column: _score(column, table)).name if likely else None


def _is_echo(column: Column, names: set[frozenset[str]]) -> bool:
    """Whether its name is another's with such a word added, as isFlaggedFraud is isFraud's."""
    words = frozenset(words_of(column.name))
    return bool(words & _ECHOES) and any(name < words and not name & _ECHOES for name in names)


def _score(column: Column, table: Table) -> float:
    """Add up the signs of a class column: its name, its place, and few, uneven values."""
    words = words_of(column.name)
    score = max(
        4.0 * (bool(_TITLES.intersection(words)) and len(words) == 1),
        3.0 * any(word.startswith(_EVENTS) for word in words),
        2.5 * bool((_TITLES - {"y"}).intersection(words)),
        2.0 * bool(_HINTS.intersection(words) or any(w.endswith(_CATEGORY) for w in words)),
    )
    score -= 2.0 * bool(_TRAITS.intersection(words))

    place = table.columns.index(column)
    if place == len(table.columns) - 1:
        score += 3.0
    elif all(other.role is Role.IDENTIFIER for other in table.columns[:place]):
        score += 1.5

    score -= np.log2(column.distinct - 1) * 0.6 + 3.0 * column.is_date
    if column.distinct > 20 or (column.role is Role.NUMBER and column.step != 1):
        return score - 3.0
    codes = column.groups.codes[:: max(table.rows // 100_000, 1)]
    counts = np.bincount(codes + 1, minlength=2)
    unevenness = 1 - counts[1:].min() / max(counts[1:].max(), 1)
    # A value that almost no row has is a rare detail more often than a class.
    score -= 1.5 * (column.distinct == 2 and counts[1:].min() < min(5, len(codes) / 40))
    return score + 0.8 * unevenness - 4.0 * counts[0] / len(codes)
