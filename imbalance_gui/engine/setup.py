"""A table with its class column and roles settled, and its test rows set aside."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from imbalance_gui.api import IntArray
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
from imbalance_gui.tables.column import Column
from imbalance_gui.tables.features import Features
from imbalance_gui.tables.guess import guess_class_column
from imbalance_gui.tables.limits import MAX_CLASSES
from imbalance_gui.tables.options import Role
from imbalance_gui.tables.table import Table

from .checks import table_checks
from .problem import Problem
from .recipe import MAX_TEST_SHARE, Recipe
from .split import set_aside

# Each value of a category is a column of the space.
MAX_CATEGORIES = 1_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Setup:
    table: Table
    target: str
    roles: Mapping[str, Role]
    """Of every column but the class column, in the table's order."""
    labelled: Features
    """Every row that has a class, test rows included. Classes run from largest to smallest."""
    groups: IntArray | None
    """For each of those rows, its code in the group column, −1 where blank."""
    problem: Problem
    """The rows that take part."""
    rows: IntArray
    """The table's row for each of the problem's."""
    test_rows: IntArray
    unlabelled_rows: IntArray
    notices: tuple[Notice, ...]

    @cached_property
    def checks(self) -> list[Notice]:
        return table_checks(self.problem.features)

    def named(self, *roles: Role) -> list[str]:
        return _named(self.roles, *roles)


def set_up(table: Table, recipe: Recipe, progress: Progress = no_progress) -> Setup:
    roles = column_roles(table, recipe.roles)
    target = _class_column(table, recipe.target)
    del roles[target.name]
    classes, labels = _classes(target)
    rows, unlabelled = np.flatnonzero(labels >= 0), np.flatnonzero(labels < 0)

    group = None if recipe.group is None else table.column(recipe.group)
    if group is target:
        raise Refusal(f"{quoted(target.name)} is the class column, so it cannot group the rows.")
    labelled = _features(table, roles, classes, labels, progress)
    if len(unlabelled):
        labelled = labelled.take(rows)
    groups = None if group is None else group.categories.codes[rows]

    training, test_rows = labelled, rows[:0]
    notices = list(_notices(target.name, roles, len(unlabelled)))
    if not 0 <= recipe.test_share <= MAX_TEST_SHARE:
        raise Refusal(
            f"The test share must be from 0 to {MAX_TEST_SHARE}, not {recipe.test_share:g}."
        )
    if recipe.test_share:
        is_test, said = set_aside(labelled, groups, recipe.test_share, recipe.seed)
        training = labelled.take(np.flatnonzero(~is_test))
        rows, test_rows = rows[~is_test], rows[is_test]
        notices += said
    return Setup(
        table=table,
        target=target.name,
        roles=roles,
        labelled=labelled,
        groups=groups,
        problem=Problem(training, recipe.scale),
        rows=rows,
        test_rows=test_rows,
        unlabelled_rows=unlabelled,
        notices=tuple(notices),
    )


def column_roles(table: Table, chosen: Mapping[str, Role]) -> dict[str, Role]:
    """Each column's inferred role, or the one chosen for it."""
    roles = {column.name: column.role for column in table.columns}
    for name, role in chosen.items():
        try:
            column = table.column(name)
        except Refusal as missing:
            raise Refusal(f"The settings or recipe give {quoted(name)} a role. {missing}") from None
        if role not in column.roles:
            raise Refusal(
                f"{quoted(column.name)} cannot have the role {role}. Its cells allow: "
                f"{', '.join(column.roles)}."
            )
        if role is Role.CATEGORY and column.distinct > MAX_CATEGORIES:
            raise Refusal(
                f"{quoted(column.name)} has {column.distinct:,} different values, and a category "
                f"can have {MAX_CATEGORIES:,}. Give it the role carried instead."
            )
        roles[column.name] = role
    return roles


def _class_column(table: Table, name: str | None) -> Column:
    name = guess_class_column(table) if name is None else name
    if name is None:
        raise Refusal(
            f"No column of {quoted(table.name)} can be the class column: it needs from 2 to "
            f"{MAX_CLASSES:,} different values, each shared by several rows."
        )
    return table.column(name)


def _classes(target: Column) -> tuple[tuple[str, ...], IntArray]:
    if target.distinct > MAX_CLASSES:
        raise Refusal(
            f"{quoted(target.name)} has {target.distinct:,} different values, and a class column "
            f"can have {MAX_CLASSES:,}. Choose a column that sorts the rows into a few classes."
        )
    codes, levels = target.categories
    if len(levels) < 2:
        holds = f"has only one value, {quoted(levels[0])}" if levels else "is empty"
        raise Refusal(
            f"{quoted(target.name)} {holds}, so there is nothing to balance. "
            "Choose a column with at least two classes."
        )
    counts = np.bincount(codes[codes >= 0], minlength=len(levels))
    order = sorted(range(len(levels)), key=lambda code: (-counts[code], levels[code]))
    # The extra entry is where a blank's code of −1 lands.
    label_of = np.append(np.argsort(order), -1).astype(np.int32)
    return tuple(levels[code] for code in order), label_of[codes]


def _features(
    table: Table,
    roles: Mapping[str, Role],
    classes: tuple[str, ...],
    labels: IntArray,
    progress: Progress,
) -> Features:
    numbers, steps, categories, carried, levels = {}, {}, {}, {}, {}
    for done, column in enumerate(table.columns):
        progress(done / len(table.columns))
        name, role = column.name, roles.get(column.name)
        if role is Role.CATEGORY:
            categories[name], levels[name] = column.categories
        elif role is Role.CARRIED:
            if column.has_at_most(min(MAX_CATEGORIES, table.rows // 2)) and column.distinct > 1:
                carried[name], levels[name] = column.categories
        elif role in (Role.NUMBER, Role.DATE) and column.numbers is not None:
            numbers[name], steps[name] = column.numbers, column.step
    return Features(
        labels=labels,
        classes=classes,
        numbers=numbers,
        steps=steps,
        categories=categories,
        carried=carried,
        levels=levels,
        dates=frozenset(_named(roles, Role.DATE)),
    )


def _named(roles: Mapping[str, Role], *wanted: Role) -> list[str]:
    return [name for name, role in roles.items() if role in wanted]


def _notices(target: str, roles: Mapping[str, Role], unlabelled: int) -> Iterator[Notice]:
    if unlabelled:
        yield Notice(
            f"{quoted(target)} is blank in {counted(unlabelled, 'row')}. "
            "Rows without a class take no part, and are kept as they are."
        )
    if not _named(roles, Role.NUMBER, Role.DATE, Role.CATEGORY):
        yield Notice(
            "No column has the role number, date or category, so methods cannot tell "
            "which rows are alike.",
            Level.WARNING,
        )
    if dropped := _named(roles, Role.DROPPED):
        yield Notice(f"Left out of the export: {listed(map(quoted, dropped))}.")
