"""The conformance suite. Call `check_method(method)` from a plugin's tests."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from imbalance_gui.api import Context, Dataset, Family, Method, Plan
from imbalance_gui.api.parameters import Kind
from imbalance_gui.engine.run import run_method
from imbalance_gui.engine.targets import class_targets
from imbalance_gui.messages import Cancelled, Progress, Refusal, no_progress
from imbalance_gui.space.draft import Draft
from imbalance_gui.space.space import Space
from imbalance_gui.tables.features import Features

__all__ = ["check_method", "checks", "example_table"]

Check = Callable[[], object]


def check_method(method: Method) -> None:
    """Run every check, and raise one AssertionError that lists those that failed."""
    failures = []
    for name, check in checks(method):
        try:
            check()
        except (AssertionError, Refusal) as failure:
            failures.append(f"- {name}: {failure}")
    if failures:
        raise AssertionError("\n".join([f"{method.id} fails these checks:", *failures]))


def checks(method: Method) -> Iterator[tuple[str, Check]]:
    """Each check with its name. Every run is also validated as it is in the application."""
    table = example_table(60, 15)
    yield "the same seed gives the same rows", partial(_repeats, method, table)
    yield "the input is left untouched", partial(_leaves_input, method, example_table(60, 15))
    yield "it can be cancelled", partial(_cancels, method, table)
    yield "a ratio under 1", partial(_run, method, Space(table), ratio=0.6)
    yield "a ratio that is already met", partial(_run, method, Space(table), ratio=0.1)
    yield "unscaled columns", partial(_run, method, Space(table, scale=False))
    if method.family is Family.CLEAN:
        for counts in ((40, 40), (40, 6, 1)):
            space = Space(example_table(*counts))
            yield f"after over-sampling, on {counts}", partial(_run, method, space, protect=False)
    else:
        count = 7 if method.family is Family.UNDER else 90
        exact = dict.fromkeys(table.classes, count)
        yield "exact counts for every class", partial(_run, method, Space(table), exact=exact)
    for name, awkward in _awkward_tables(table):
        yield name, partial(_run, method, Space(awkward))
    for values in _extremes(method):
        yield f"the setting {values}", partial(_run, method, Space(table), values)


def example_table(*counts: int, seed: int = 0) -> Features:
    """Overlapping classes of the given sizes, in three number columns and one of categories."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    return Features(
        labels=labels,
        classes=tuple(f"class {label}" for label in range(len(counts))),
        numbers={name: rng.normal(labels * 0.8) * 10**power for power, name in enumerate("xyz")},
        categories={"kind": rng.integers(0, 3, len(labels))},
        levels={"kind": ("a", "b", "c")},
    )


def _awkward_tables(table: Features) -> Iterator[tuple[str, Features]]:
    size = len(table)
    holes = np.arange(size) % 4 == 0
    numbers, kind = table.numbers, table.categories["kind"]
    yield "many classes", example_table(40, 25, 12, 12, 9, 7, 6, 3)
    yield "a one-row class", example_table(40, 10, 1)
    yield "a two-row class", example_table(40, 2)
    yield "a class with no rows", example_table(40, 0, 10)
    yield "a single class", example_table(20, 0)
    yield "three rows", example_table(2, 1)
    yield "equal classes", example_table(20, 20)
    yield "duplicates", replace(table.take(np.arange(size) % 7), labels=table.labels)
    yield "identical rows", replace(table.take(np.zeros(size, np.intp)), labels=table.labels)
    yield "a constant column", replace(table, numbers={**numbers, "same": np.full(size, 0.1)})
    yield "an empty column", replace(table, numbers={**numbers, "none": np.full(size, np.nan)})
    yield (
        "blanks",
        replace(
            table,
            numbers={name: np.where(holes, np.nan, values) for name, values in numbers.items()},
            categories={"kind": np.where(holes[::-1], -1, kind)},
        ),
    )
    yield "huge numbers", replace(table, numbers={**numbers, "huge": numbers["x"] * 1e307})
    yield "only categories", replace(table, numbers={})
    yield "only one number", replace(table, numbers={"x": numbers["x"]}, categories={})
    yield "no columns", replace(table, numbers={}, categories={})


def _extremes(method: Method) -> Iterator[dict[str, object]]:
    for parameter in method.parameters:
        values: list[object] = [parameter.low, parameter.high]
        if parameter.kind is Kind.CHOICE:
            values = list(parameter.choices)
        elif parameter.kind is Kind.FLAG:
            values = [False, True]
        yield from ({parameter.name: value} for value in values if value != parameter.default)


def _run(
    method: Method,
    space: Space,
    values: Mapping[str, object] | None = None,
    *,
    ratio: float = 1,
    exact: Mapping[str, int] | None = None,
    protect: bool = True,
    progress: Progress = no_progress,
) -> Features:
    targets, _ = class_targets(space.counts, space.classes, method.family, ratio, exact or {})
    draft, _ = run_method(
        method, space, values or {}, targets, 0, protect_smallest=protect, progress=progress
    )
    return _with_origin(draft)


def _with_origin(draft: Draft) -> Features:
    result = draft.features()
    origin = np.concatenate([draft.keep, draft.source])
    return replace(result, categories={**result.categories, "": origin})


def _contents(table: Features) -> list[bytes]:
    arrays = [table.labels, *table.numbers.values(), *table.categories.values()]
    return [array.tobytes() for array in arrays]


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def _repeats(method: Method, table: Features) -> None:
    cold = Space(table)
    first = _contents(_run(method, cold))
    _require(first == _contents(_run(method, cold)), "a second run differs; use only context.rng")
    warm = Space(table)
    warm.neighbors(np.arange(len(warm)), 30)
    for rows in map(warm.rows, range(len(warm.classes))):
        warm.neighbors(rows, 30, among=rows)
    _require(first == _contents(_run(method, warm)), "a run on cached neighbours differs")


def _leaves_input(method: Method, table: Features) -> None:
    before, space = _contents(table), Space(table)
    _run(method, space)
    same = before == _contents(table) and np.array_equal(space.points, Space(table).points)
    _require(same, "the table was changed")


def _cancels(method: Method, table: Features) -> None:
    """Cancel at the first report from within the method, which must not carry on to a plan."""
    started, finished = [], []

    def resample(data: Dataset, options: object, context: Context) -> Plan:
        started.append(True)
        plan = method.resample(data, options, context)
        finished.append(True)
        return plan

    def progress(done: float) -> None:
        if started:
            raise Cancelled

    with suppress(Cancelled):
        _run(replace(method, resample=resample), Space(table), progress=progress)
    _require(not finished, "it never called context.progress, or it caught the cancellation")
