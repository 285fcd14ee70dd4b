"""Guesses which column holds the classes."""

from .limits import MAX_CLASSES
from .table import Table


def class_candidates(table: Table) -> list[str]:
    return [column.name for column in table.columns if 2 <= column.distinct <= MAX_CLASSES]


def guess_class_column(table: Table) -> str | None:
    return next(reversed(class_candidates(table)), None)
