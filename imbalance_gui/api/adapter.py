"""Offering any object with `fit_resample` as a method."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from imbalance_gui.messages import Refusal, counted, quoted

from .arrays import FloatArray, IntArray
from .context import Context
from .dataset import Dataset
from .method import Family, Method, NoOptions
from .plan import NewRows, Plan, Tag
from .resizing import cleaned, enlarged, reduced
from .threads import interruptibly
from .tracing import explained, matched

_MOST_RUNS = 20
"""How often a sampler is run for one class before the rest of its target is copied."""

Run = Callable[[IntArray, object], tuple[FloatArray, IntArray]]
"""Takes labels and a `sampling_strategy`, and gives the sampler's points and labels."""


def sampler_method(
    sampler: object,
    *,
    id: str,
    name: str,
    family: Family,
    summary: str,
    options: type = NoOptions,
) -> Method:
    """Wrap a sampler in the style of imbalanced-learn or smote-variants.

    Each run uses a copy of it, seeded from the recipe, with an attribute set for each option.
    In place of the sampler you may pass a function that builds one from the options.
    """
    if not hasattr(sampler, "fit_resample") and not callable(sampler):
        raise TypeError(f"the sampler of {id} has no fit_resample")

    def resample(data: Dataset, values: Any, context: Context) -> Plan:
        run = partial(_run, _built(sampler, values), data, context)
        return _PLANNERS[Family(family)](run, data, context)

    return Method(
        id=id, name=name, family=family, summary=summary, options=options, resample=resample
    )


def _built(sampler: Any, values: Any) -> Any:
    if isinstance(sampler, type):
        return sampler(**asdict(values))
    if not hasattr(sampler, "fit_resample"):
        return sampler(values)
    built = copy(sampler)
    for name, value in asdict(values).items():
        if not hasattr(built, name):
            raise Refusal(f"Its sampler has no setting {quoted(name)}.")
        setattr(built, name, value)
    return built


def _run(
    sampler: Any, data: Dataset, context: Context, labels: IntArray, strategy: object
) -> tuple[FloatArray, IntArray]:
    sampler = _seeded(sampler, int(context.rng.integers(2**31)))
    if strategy is not None and hasattr(sampler, "sampling_strategy"):
        sampler.sampling_strategy = strategy
    result = interruptibly(
        lambda: sampler.fit_resample(data.points.copy(), labels.copy()), context.progress
    )
    points, classes = np.asarray(result[0], dtype=float), np.asarray(result[1]).ravel()
    if points.shape != (len(classes), data.points.shape[1]) or not np.isfinite(points).all():
        raise Refusal("Its sampler did not return finite rows of the same columns, with classes.")
    return points, classes


def _seeded(sampler: Any, seed: int) -> Any:
    """A seeded copy of a sampler, and of the samplers and models that it is made of."""
    # Not a deep copy: an unseeded sampler of smote-variants holds the numpy.random module.
    sampler = copy(sampler)
    for name, part in list(getattr(sampler, "__dict__", {}).items()):
        if hasattr(part, "random_state") and not isinstance(part, type):
            setattr(sampler, name, _seeded(part, seed))
    if hasattr(sampler, "set_random_state"):
        sampler.set_random_state(seed)
    elif hasattr(sampler, "random_state"):
        sampler.random_state = seed
    return sampler


def _over(run: Run, data: Dataset, context: Context) -> Plan:
    def grow(label: int, count: int) -> list[NewRows | Tag]:
        rows = data.rows(label)
        # One class against the rest, since many samplers know only two.
        labels = (data.labels == label).astype(np.intp)
        copies, values = rows[:0], data.points[:0]
        for _ in range(_MOST_RUNS):
            points, classes = run(labels, {1: len(rows) + count})
            traced = matched(data, label, points[classes == 1])
            if len(traced.kept) < len(rows) or (classes == 0).sum() < len(data) - len(rows):
                context.notice("The sampler also removed real rows. They were kept.")
            copies = np.concatenate([copies, traced.copies])
            values = np.concatenate([values, traced.values])
            if len(copies) + len(values) >= count or not len(traced.copies) + len(traced.values):
                break
        return [*_exactly(data, context, label, count, copies, values)]

    return enlarged(data, context, grow)


def _exactly(
    data: Dataset, context: Context, label: int, count: int, copies: IntArray, values: FloatArray
) -> list[NewRows]:
    """Draw `count` of the sampler's new rows, or make up their number with copies."""
    made = len(copies) + len(values)
    if made < count:
        context.notice(
            f"The sampler left {quoted(data.classes[label])} {counted(count - made, 'row')} short "
            "of its target, so real rows were copied to make that up."
        )
        copies = np.concatenate([copies, context.rng.choice(data.rows(label), count - made)])
    elif made > count:
        drawn = context.rng.permutation(made) < count
        copies, values = copies[drawn[: len(copies)]], values[drawn[len(copies) :]]
    return explained(data, label, copies, values, context.progress)


def _under(run: Run, data: Dataset, context: Context) -> Plan:
    shrinking = np.flatnonzero(context.targets < data.counts).tolist()
    if not shrinking:
        return Plan()
    points, classes = run(data.labels, {label: int(context.targets[label]) for label in shrinking})
    new: list[NewRows] = []

    def choose(label: int, count: int) -> IntArray:
        traced = matched(data, label, points[classes == label])
        values = traced.values[:count]
        new.extend(explained(data, label, traced.copies[:0], values, context.progress))
        count -= len(values)
        if len(traced.kept) != count:
            context.notice(
                f"The sampler missed the target for {quoted(data.classes[label])} by "
                f"{counted(abs(len(traced.kept) - count), 'row')}, which were drawn at random."
            )
        spare = np.setdiff1d(data.rows(label), traced.kept)
        return np.concatenate([context.rng.permutation(r) for r in (traced.kept, spare)])[:count]

    return Plan(keep=reduced(data, context, choose).keep, new=new)


def _redraw(run: Run, data: Dataset, context: Context) -> Plan:
    points, classes = run(data.labels, None)
    keep, new = [], []
    for label in np.flatnonzero(context.targets).tolist():
        traced, count = matched(data, label, points[classes == label]), context.targets[label]
        keep.append(context.rng.permutation(traced.kept)[:count])
        new += _exactly(data, context, label, count - len(keep[-1]), traced.copies, traced.values)
    return Plan(keep=np.concatenate(keep), new=new)


def _clean(run: Run, data: Dataset, context: Context) -> Plan:
    labels = [c for c in np.flatnonzero(data.counts).tolist() if c not in context.protected]
    remove = np.ones(len(data), dtype=bool)
    if labels:
        points, classes = run(data.labels, labels)
        for label in labels:
            remove[matched(data, label, points[classes == label]).kept] = False
    return cleaned(data, context, remove)


_PLANNERS: Mapping[Family, Callable[[Run, Dataset, Context], Plan]] = {
    Family.OVER: _over,
    Family.UNDER: _under,
    Family.REDRAW: _redraw,
    Family.CLEAN: _clean,
}
