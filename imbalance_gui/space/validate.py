"""Checking that a plan, from anyone's method, refers only to what exists."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from imbalance_gui.api import (
    Blends,
    Copies,
    FloatArray,
    IntArray,
    Jitters,
    NewRows,
    Plan,
    Points,
    Tag,
)

from .space import Space


class BadPlan(Exception):
    """The text says what is wrong, as a clause."""


def validated(plan: object, space: Space) -> Plan:
    """Give the same plan with every array in its standard type, or raise BadPlan."""
    if not isinstance(plan, Plan):
        raise BadPlan(f"it returned {type(plan).__name__} instead of a Plan")
    for name, parts in (("new", plan.new), ("tags", plan.tags)):
        if not isinstance(parts, Sequence):
            raise BadPlan(f"Plan.{name} must be a list")
    keep = None if plan.keep is None else _indices(plan.keep, "Plan.keep", len(space))
    if keep is not None and not (keep[1:] > keep[:-1]).all():
        keep = np.sort(keep)
        if (keep[1:] == keep[:-1]).any():
            raise BadPlan("Plan.keep names a row twice")
    return Plan(
        keep=keep,
        new=[_new_rows(part, space) for part in plan.new],
        tags=[_tag(tag, space) for tag in plan.tags],
    )


def _tag(tag: object, space: Space) -> Tag:
    if not isinstance(tag, Tag):
        raise BadPlan(f"Plan.tags holds {type(tag).__name__} instead of a Tag")
    return Tag(str(tag.name), _indices(tag.rows, "Tag.rows", len(space)))


def _new_rows(part: object, space: Space) -> NewRows:
    if isinstance(part, Copies):
        return Copies(_indices(part.rows, "Copies.rows", len(space)))
    if isinstance(part, Blends):
        source = _indices(part.source, "Blends.source", len(space))
        donors, cells = part.donors, (len(source), len(space.features.categories))
        return Blends(
            source,
            _indices(part.partner, "Blends.partner", len(space), source.shape),
            _numbers(part.step, "Blends.step", source.shape),
            None if donors is None else _indices(donors, "Blends.donors", len(space), cells),
        )
    if isinstance(part, Jitters):
        if not isinstance(part.seed, Integral) or part.seed < 0:
            raise BadPlan("Jitters.seed must be a whole number, 0 or more")
        return Jitters(
            _indices(part.source, "Jitters.source", len(space)),
            _numbers(part.deviations, "Jitters.deviations", (space.numeric,)),
            int(part.seed),
        )
    if isinstance(part, Points):
        return _points(part, space)
    raise BadPlan(f"Plan.new holds {type(part).__name__} instead of new rows")


def _points(part: Points, space: Space) -> Points:
    labels = _indices(part.labels, "Points.labels", len(space.classes))
    if not space.counts[labels].all():
        raise BadPlan("Points.labels names a class that has no rows")
    source, width = part.source, space.width
    if source is not None:
        source = _indices(source, "Points.source", len(space), labels.shape)
        if (space.labels[source] != labels).any():
            raise BadPlan("Points.source names a row of another class than the new row's")
        if np.shape(part.values)[1:] == (space.numeric,):
            width = space.numeric
    return Points(_numbers(part.values, "Points.values", (len(labels), width)), labels, source)


def _array(values: object, name: str, shape: tuple[int, ...] | None) -> np.ndarray[Any, Any]:
    array = np.asarray(values)
    if shape is None and array.ndim != 1:
        raise BadPlan(f"{name} must have one dimension, not {array.ndim}")
    if shape is not None and array.shape != shape:
        raise BadPlan(f"{name} has the shape {array.shape} instead of {shape}")
    return array


def _indices(
    values: object, name: str, limit: int, shape: tuple[int, ...] | None = None
) -> IntArray:
    array = _array(values, name, shape)
    if array.size and array.dtype.kind not in "iu":
        raise BadPlan(f"{name} must hold whole numbers, not {array.dtype}")
    if array.size and (array.min() < 0 or array.max() >= limit):
        raise BadPlan(f"{name} holds a number outside 0 to {limit - 1:,}")
    return array.astype(np.intp, copy=False)


def _numbers(values: object, name: str, shape: tuple[int, ...]) -> FloatArray:
    array = _array(values, name, shape)
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise BadPlan(f"{name} must hold finite numbers")
    return array.astype(np.float64, copy=False)
