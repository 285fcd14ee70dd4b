"""An outcome laid out as the rows and columns of the file to export."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from imbalance_gui.api import BoolArray, FloatArray, IntArray, Method
from imbalance_gui.tables import arrow
from imbalance_gui.tables.options import Role
from imbalance_gui.tables.rows import Rows

from .outcome import Outcome
from .recipe import Recipe
from .setup import Setup

ORIGIN_COLUMNS = ("origin", "source_row", "partner_row")
ORIGINS = ("real", "copy", "synthetic")


@dataclass(frozen=True, eq=False)
class Result:
    """A row is named by one number: a real row's place in the table, or `table.rows` plus a new
    row's position."""

    setup: Setup
    recipe: Recipe
    methods: tuple[Method, ...]
    """The method, and then the cleaner if there is one."""
    outcome: Outcome

    @property
    def total(self) -> int:
        return int(self.outcome.counts.sum()) + len(self.setup.unlabelled_rows)

    @property
    def kept_rows(self) -> IntArray:
        is_kept = np.zeros(self.setup.table.rows, dtype=bool)
        is_kept[self.setup.rows[self.outcome.keep]] = True
        is_kept[self.setup.unlabelled_rows] = True
        return np.flatnonzero(is_kept)

    @cached_property
    def removed_rows(self) -> IntArray:
        return np.delete(self.setup.rows, self.outcome.keep)

    @property
    def new_rows(self) -> IntArray:
        first = self.setup.table.rows
        return np.arange(first, first + len(self.outcome.labels), dtype=np.int32)

    @cached_property
    def order(self) -> IntArray:
        """The exported rows, from first to last."""
        rows = np.concatenate([self.kept_rows.astype(np.int32), self.new_rows])
        if self.recipe.shuffle:
            np.random.default_rng(self.recipe.seed).shuffle(rows)
        return rows

    @cached_property
    def origin_names(self) -> tuple[str, ...]:
        """The origin columns' names, numbered where the table has such a column already."""
        taken = {column.name.casefold() for column in self.setup.table.columns}
        names: tuple[str, ...] = ORIGIN_COLUMNS
        number = 1
        while taken.intersection(names):
            number += 1
            names = tuple(f"{name}_{number}" for name in ORIGIN_COLUMNS)
        return names

    @cached_property
    def table_names(self) -> list[str]:
        dropped = self.setup.named(Role.DROPPED)
        return [column.name for column in self.setup.table.columns if column.name not in dropped]

    @property
    def names(self) -> list[str]:
        """The exported columns."""
        return [*self.table_names, *(self.origin_names if self.recipe.origin else ())]

    def rows(self, wanted: IntArray, origin: bool) -> Rows:
        """Some rows' contents, with or without the origin columns."""
        setup, outcome = self.setup, self.outcome
        wanted = wanted.astype(np.intp)
        is_new = wanted >= setup.table.rows
        positions = wanted[is_new] - setup.table.rows
        base = wanted.copy()
        base[is_new] = setup.rows[outcome.parent[positions]]
        is_made = is_new.copy()
        is_made[is_new] = ~outcome.is_copy[positions]
        made = wanted[is_made] - setup.table.rows

        numbers, texts = {}, {}
        if len(made):
            values = outcome.numbers(outcome.features.numbers, made)
            numbers = {name: _spread(values[name], is_made) for name in values}
            texts = {name: _spread_text(cells, is_made) for name, cells in self._made_texts(made)}
        if origin:
            kind, source, partner = self.origin_names
            texts[kind] = arrow.take(arrow.strings(ORIGINS), is_new.astype(np.intp) + is_made)
            numbers[source] = wanted + 1.0
            numbers[source][is_new] = setup.rows[outcome.source[positions]] + 1
            partners = outcome.partner[positions]
            numbers[partner] = _spread(
                np.where(partners < 0, np.nan, setup.rows[partners] + 1), is_new
            )
        return Rows(base, numbers, texts)

    def pinned_recipe(self) -> Recipe:
        """The recipe with every guess and default written out, so that it means the same later."""
        recipe = self.recipe
        parameters = {
            method.id: vars(method.configured(recipe.values_for(method.id)))
            for method in self.methods
        }
        return replace(
            recipe, target=self.setup.target, roles=self.setup.roles, parameters=parameters
        )

    def _made_texts(self, made: IntArray) -> Iterator[tuple[str, pa.Array]]:
        setup, outcome = self.setup, self.outcome
        for name in setup.named(Role.IDENTIFIER):
            yield name, setup.table.column(name).fresh(made)
        parent = outcome.parent[made]
        for name in outcome.features.categories:
            donors = outcome.donors(name, made)
            if (donors != parent).any():
                yield name, arrow.take(setup.table.column(name).cells, setup.rows[donors])


def _spread(values: FloatArray, where: BoolArray) -> FloatArray:
    if len(values) == len(where):
        return values
    spread = np.full(len(where), np.nan)
    spread[where] = values
    return spread


def _spread_text(cells: pa.Array, where: BoolArray) -> pa.Array:
    if len(cells) == len(where):
        return cells
    return cells.take(arrow.from_numpy(np.cumsum(where) - 1, valid=where))
