"""Look for the best settings on some rows, and score the winner on the others."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from imbalance_gui.api import Family
from imbalance_gui.api.parameters import Kind, Parameter, Value
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.messages import Progress, Refusal, no_progress

from .choices import BASELINES, Contender, Goal, contender
from .comparison import Comparison, Deliver, scored
from .score import Score
from .study import Study
from .verdict import judge
from .workers import Workers

MOST_SECONDS = 86_400
_PARTS = 3
_RATIOS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0)
_REPEATS_BEFORE_GIVING_UP = 500


class _TimeUp(Exception):
    pass


def search(
    study: Study,
    recipe: Recipe,
    registry: Registry,
    models: Sequence[str],
    goal: Goal,
    seconds: float,
    workers: Workers,
    progress: Progress = no_progress,
    deliver: Deliver = lambda comparison: None,
) -> Comparison:
    """The time is exceeded only when it does not allow one setting to be tried."""
    started = time.monotonic()
    final, inner = divided(study)
    comparison = Comparison(study=final, goal=goal, models=tuple(models), notices=study.notices)

    def elapsed() -> float:
        return time.monotonic() - started

    def report(trials: int) -> None:
        progress(min(0.99, elapsed() / seconds))

    tried: list[Score] = []
    searching_since = 0.0

    def watch(trials: int) -> None:
        report(trials)
        # Scoring the winner takes about as long as one setting has taken.
        if tried and elapsed() + (elapsed() - searching_since) / len(tried) > seconds:
            raise _TimeUp

    baselines = [(baseline, model) for baseline in BASELINES for model in models]
    results = list(scored(final, baselines, goal, workers, report))
    searching_since = elapsed()

    def entries() -> Iterator[tuple[Contender, str]]:
        for number, settings in enumerate(_settings(inner, recipe, registry, tried)):
            if elapsed() > seconds and number > len(registry.methods):
                return
            yield from ((contender(settings, registry), model) for model in models)

    failure = None
    with suppress(_TimeUp):
        for result in scored(inner, entries(), goal, workers, watch):
            if isinstance(result, Score):
                tried.append(replace(result, influence=result.influence[:0].copy()))
                deliver(replace(comparison, tried=len(tried)))
            else:
                failure = failure or result
    if not tried:
        raise Refusal(f"No settings could be tried. {failure.text if failure else ''}")

    best = max(tried, key=lambda score: score.merit)
    results += scored(final, [(best.contender, best.model)], goal, workers, report)
    for result in results:
        comparison = comparison.including(result)
    verdict = judge(final, comparison.scores, goal)
    reason = f"{verdict.reason} Best settings found: {best.contender.settings}"
    return replace(comparison, tried=len(tried), verdict=replace(verdict, reason=reason))


def divided(study: Study) -> tuple[Study, Study]:
    """A study whose one fold is the rows kept from the search, and one of the other rows."""
    thirds = study.among(np.arange(len(study.features)), _PARTS)
    final = replace(thirds, folds=np.where(thirds.folds == 0, 0, -1))
    inner = study.among(np.flatnonzero(final.folds < 0), _PARTS)
    if inner.fold_count < 2:
        raise Refusal(
            "The rare class has too few different rows to search on some and test on others. "
            "Compare the methods instead."
        )
    return final, inner


def _settings(
    study: Study, recipe: Recipe, registry: Registry, tried: Sequence[Score]
) -> Iterator[Recipe]:
    """The obvious settings first, then a mix of other methods and of changes to the best."""
    rng = np.random.default_rng(study.seed)
    present = study.whole[study.whole > 0]
    ratios = [ratio for ratio in _RATIOS if ratio > present.min() / present.max()] or [1.0]
    cleaners = [method.id for method in registry.methods if method.family is Family.CLEAN]
    plain = replace(recipe, clean=None, counts={}, parameters={})
    # The ratio moves the scores more than anything else, so a few are tried first.
    opening = [
        recipe,
        *(replace(recipe, counts={}, ratio=ratio) for ratio in ratios[1::3]),
        *(replace(plain, method=method.id) for method in registry.methods if method.common),
    ]

    def best() -> Recipe:
        winner = max(tried, key=lambda score: score.merit, default=None)
        return (winner and winner.contender.recipe) or plain

    def varied(start: Recipe) -> Recipe:
        method = registry.method(start.method)
        changes: list[tuple[tuple[str, ...], object]] = [
            (("parameters", method.id, parameter.name), _drawn(parameter, rng))
            for parameter in method.parameters
        ]
        if method.family is not Family.CLEAN:
            changes += 2 * [(("ratio",), ratios[rng.integers(len(ratios))])]
        if method.family is Family.OVER:
            changes.append((("clean",), [None, *cleaners][rng.integers(len(cleaners) + 1)]))
        for place in rng.permutation(len(changes))[: rng.integers(1, 3)]:
            start = start.changed(*changes[place])
        return replace(start, counts={})

    seen: set[str] = set()
    repeats = 0
    while repeats < _REPEATS_BEFORE_GIVING_UP:
        if opening:
            settings = opening.pop(0)
        elif rng.random() < 0.5:
            settings = varied(best())
        else:
            method = registry.methods[rng.integers(len(registry.methods))]
            settings = varied(replace(plain, method=method.id, ratio=best().ratio))
        words = contender(settings, registry).settings
        repeats = repeats + 1 if words in seen else 0
        if not repeats:
            seen.add(words)
            yield settings


def _drawn(parameter: Parameter, rng: np.random.Generator) -> Value:
    """A value from a third to three times the default, where a parameter is most often useful."""
    if parameter.kind is Kind.FLAG:
        return bool(rng.integers(2))
    if parameter.kind is Kind.CHOICE:
        return list(parameter.choices)[rng.integers(len(parameter.choices))]
    value = float(parameter.default) * 3 ** rng.uniform(-1, 1)
    value = value or rng.uniform(parameter.low, parameter.high)
    value = min(max(float(f"{value:.2g}"), parameter.low), parameter.high)
    return round(value) if parameter.kind is Kind.INTEGER else value
