"""Repair together the columns that orders and formulas tie to one another."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray

from .domain import Domain, Room, reflected
from .figures import values_of
from .formulas import Formula
from .groups import Within
from .orders import Order
from .rule import Numbers, Parents, Relation
from .sample import fingerprints

_KEPT = np.array([1, 0.6, 0.3, 0.12, 0.04, 0])
"""The share of its distance from the parent that a value keeps after each failed attempt."""
_ATTEMPTS = 10
_SWEEPS = 8
_MOST_MOVES = 400
"""Hundreds of orders get fewer sweeps, which keeps an attempt quick."""


class Cluster:
    """Mends a row directly if it can, and else draws the columns at fault towards the parent."""

    def __init__(self, domains: Mapping[str, Domain], relations: Sequence[Relation]) -> None:
        self.domains = domains
        self._real = next(iter(domains.values())).real
        self._relations = relations
        self._orders = [rule for rule in relations if isinstance(rule, Order)]
        self._formulas = {rule.target: rule for rule in relations if isinstance(rule, Formula)}
        self._inputs = {name: {name} for name in domains}
        for name, formula in self._formulas.items():
            self._inputs[name].update(*(self._inputs.get(part, ()) for part in formula.columns))
        self._categories = sorted({name for r in relations for name in r.columns} - set(domains))

    def repaired(self, numbers: Numbers, parents: Parents) -> dict[str, FloatArray]:
        rooms = {name: domain.room(parents) for name, domain in self.domains.items()}
        start = {name: numbers[name] for name in rooms}
        given = {
            name: values_of(self._real, name, parents.donors(name)) for name in self._categories
        }
        done, faults = self._attempt(start | given, rooms, parents.parent)
        rows = np.arange(len(parents.parent))
        failures = {name: np.zeros(len(rows), dtype=np.int8) for name in rooms}
        for attempt in range(1, _ATTEMPTS + 1):
            failed = np.flatnonzero(np.logical_or.reduce(list(faults.values())))
            if not len(failed):
                break
            rows = rows[failed]
            rooms = {name: room.take(failed) for name, room in rooms.items()}
            anchors = self._anchors[parents.parent[rows]]
            values = {name: given[name][rows] for name in given}
            for name in rooms:
                failures[name] = failures[name][failed] + faults[name][failed]
                kept = _KEPT.take(failures[name], mode="clip") * (attempt < _ATTEMPTS)
                raw, anchor = start[name][rows], self._real.numbers[name][anchors]
                drawn = anchor + kept * (raw - anchor)
                values[name] = np.where((kept == 1) | np.isnan(anchor), raw, drawn)
            if attempt < _ATTEMPTS:
                values, faults = self._attempt(values, rooms, anchors)
            else:
                values = self._last_resort(values, rooms, anchors != parents.parent[rows])
            for name in rooms:
                done[name][rows] = values[name]
        return done

    def _last_resort(
        self, values: Numbers, rooms: Mapping[str, Room], stood_in: BoolArray
    ) -> dict[str, FloatArray]:
        """A real row's values. A stand-in's may defy a category, but they keep every relation."""
        return {
            name: np.where(stood_in, values[name], room.fit(values[name]))
            for name, room in rooms.items()
        }

    def _attempt(
        self, start: Numbers, rooms: Mapping[str, Room], anchors: IntArray
    ) -> tuple[dict[str, FloatArray], dict[str, BoolArray]]:
        """Mend the rows once. Give the values, and the rows in which each column is at fault."""
        values = {**start, **{name: room.fit(start[name]) for name, room in rooms.items()}}
        self._work_out(values, anchors)
        if self._orders:
            sweeps = min(_SWEEPS, math.ceil(_MOST_MOVES / len(self._orders)))
            self._sort_out(values, rooms, anchors, sweeps)
        checks = [(rule.columns, rule.broken(values)) for rule in self._relations]
        for name in self._formulas:
            room = rooms[name]
            off_grid = np.abs(room.snapped(values[name]) - values[name]) > 0
            checks.append(((name,), room.excludes(values[name]) | off_grid))
        faults = {name: np.zeros(len(anchors), dtype=bool) for name in rooms}
        for columns, broken in checks:
            for name in set().union(*(self._inputs.get(column, ()) for column in columns)):
                faults[name] |= broken
        return values, faults

    def _work_out(self, values: dict[str, FloatArray], anchors: IntArray) -> None:
        for name, formula in self._formulas.items():
            result = formula.result(values)
            if formula.loose:
                real = {
                    column: values_of(self._real, column, anchors) for column in formula.columns
                }
                result = result + (real[name] - formula.result(real))
            if step := self.domains[name].step:
                result = step.snap(result)
            known = np.isfinite(result) & ~np.isnan(values[name])
            values[name] = np.where(known, result, values[name])

    def _sort_out(
        self,
        values: dict[str, FloatArray],
        rooms: Mapping[str, Room],
        anchors: IntArray,
        sweeps: int,
    ) -> None:
        """Mending one order can break the next, so the rows that moved are swept again."""
        moved = np.zeros(len(anchors), dtype=bool)
        for order in self._orders:
            rows = np.flatnonzero(order.broken(values))
            if len(rows):
                self._put_in_order(order, values, rooms, rows)
                moved[rows] = True
        rows = np.flatnonzero(moved)
        if not len(rows):
            return
        part = {name: column[rows] for name, column in values.items()}
        self._work_out(part, anchors[rows])
        if sweeps > 1:
            narrowed = {name: room.take(rows) for name, room in rooms.items()}
            self._sort_out(part, narrowed, anchors[rows], sweeps - 1)
        for name in rooms:
            values[name][rows] = part[name]

    def _put_in_order(
        self, order: Order, values: Numbers, rooms: Mapping[str, Room], rows: IntArray
    ) -> None:
        """Reflect each wrong gap, sharing the move between the columns that are free to move."""
        pair = {name: rooms[name].take(rows) for name in order.columns}
        free = {
            name: (room.low < room.high) * float(name not in self._formulas)
            for name, room in pair.items()
        }
        lower, upper = order.columns
        gaps = values[upper][rows] - values[lower][rows]
        wanted = reflected(gaps, order.least - order.margin, order.most + order.margin)
        moved = values[lower][rows] - (wanted - gaps) * free[lower] / (1 + free[upper])
        values[lower][rows] = pair[lower].fit(moved)
        # Rounding half of a move can go either way, so the second column makes up the rest.
        values[upper][rows] = pair[upper].fit(values[lower][rows] + wanted)

    @cached_property
    def _anchors(self) -> IntArray:
        """The row towards which each real row's children are drawn.

        It is the row itself, unless that lies outside a range of the user's. Then a row inside
        stands in, of the same class and categories if there is one.
        """
        real = self._real
        anchors = np.arange(len(real))
        outside = np.zeros(len(real), dtype=bool)
        for name, domain in self.domains.items():
            if domain.chosen:
                low, high = domain.chosen
                outside |= (real.numbers[name] < low) | (real.numbers[name] > high)
        if not outside.any():
            return anchors
        inside = np.flatnonzero(~outside)
        needed = [np.isnan(real.numbers[name]) for name in self.domains]
        categories = [real.categories[name] for name in self._categories]
        limits = (rule for domain in self.domains.values() for rule in domain.limits)
        groupings = dict.fromkeys(rule.grouping for rule in limits if isinstance(rule, Within))
        groups = [grouping.codes(real) for grouping in groupings]
        for shared in ([], [real.labels], groups, [real.labels, *groups]):
            kinds = fingerprints([*needed, *categories, *shared], len(real))
            ordered = inside[np.argsort(kinds[inside], kind="stable")]
            first = np.searchsorted(kinds[ordered], kinds)
            count = np.searchsorted(kinds[ordered], kinds, "right") - first
            rows = np.flatnonzero(outside & (count > 0))
            anchors[rows] = ordered[first[rows] + rows % count[rows]]
        return anchors
