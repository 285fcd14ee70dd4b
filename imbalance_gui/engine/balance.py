"""Run a recipe's method, and then its cleaner, on a problem."""

import numpy as np

from imbalance_gui.api import Family, IntArray, Method
from imbalance_gui.messages import (
    Notice,
    Progress,
    Refusal,
    counted,
    listed,
    no_progress,
    portion,
    quoted,
)
from imbalance_gui.rules import Rulebook

from .outcome import Outcome
from .problem import Problem
from .recipe import MAX_SEED, Recipe
from .registry import Registry
from .run import run_method
from .targets import class_targets

ADDING = (Family.OVER, Family.REDRAW)


def chosen_methods(recipe: Recipe, registry: Registry) -> list[Method]:
    """The recipe's method and its cleaner, if any. Refuses settings that cannot be run."""
    methods = [registry.method(name) for name in (recipe.method, recipe.clean) if name is not None]
    if len(methods) > 1 and methods[1].family is not Family.CLEAN:
        cleaners = [method.id for method in registry.methods if method.family is Family.CLEAN]
        raise Refusal(
            f"{methods[1].name} is not a cleaning method. Choose from: {', '.join(cleaners)}."
        )
    for method in methods:
        method.configured(recipe.values_for(method.id))
    if not 0 <= recipe.seed <= MAX_SEED:
        raise Refusal(f"The seed must be from 0 to {MAX_SEED:,}, not {recipe.seed}.")
    for name, (low, high) in recipe.ranges.items():
        if low > high:
            raise Refusal(f"The range of {quoted(name)} must start below its end.")
    return methods


def recipe_targets(
    problem: Problem, recipe: Recipe, method: Method
) -> tuple[IntArray, list[Notice]]:
    """The rows that each class is to have after the method."""
    space = problem.space
    return class_targets(space.counts, space.classes, method.family, recipe.ratio, recipe.counts)


def balance(
    problem: Problem, recipe: Recipe, registry: Registry, progress: Progress = no_progress
) -> Outcome:
    method, *cleaners = chosen_methods(recipe, registry)
    targets, notices = recipe_targets(problem, recipe, method)
    share = 0.1 if cleaners else 1.0
    draft, said = run_method(
        method,
        problem.space,
        recipe.values_for(method.id),
        targets,
        recipe.seed,
        progress=portion(progress, 0, share),
    )
    rulebook = None
    if recipe.rules and not draft.is_copy.all():
        rules = problem.rules(lambda _: progress(share))
        ranges = {
            name: ends for name, ends in recipe.ranges.items() if name in problem.features.numbers
        }
        rulebook = Rulebook(problem.features, rules, recipe.rules_off, ranges)
    outcome = Outcome(problem.features, draft, rulebook, [*notices, *said])
    for cleaner in cleaners:
        # The cleaner judges the new rows as they will be exported, not as they were drafted.
        space = problem.space.with_features(outcome.as_features(lambda _: progress(share)))
        cleaning, said = run_method(
            cleaner,
            space,
            recipe.values_for(cleaner.id),
            outcome.counts,
            recipe.seed,
            protect_smallest=method.family not in ADDING,
            progress=portion(progress, share, 1),
        )
        cleaned = Outcome(problem.features, draft, rulebook, outcome.notices, cleaning.keep)
        cleaned.notices += (*said, _removals(cleaner, outcome, cleaned))
        outcome = cleaned
    return outcome


def _removals(cleaner: Method, before: Outcome, after: Outcome) -> Notice:
    real, new = before.kept - after.kept, before.added - after.added
    parts = [
        f"{real[label]:,} real and {counted(new[label], 'new row')} of "
        f"{quoted(before.features.classes[label])}"
        for label in np.flatnonzero(real + new)
    ]
    return Notice(f"{cleaner.name} then removed {listed(parts, most=8) or 'nothing'}.")
