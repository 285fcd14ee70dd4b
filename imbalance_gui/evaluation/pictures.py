"""A picture of each compared method's rows, all on the same axes."""

from contextlib import suppress

import numpy as np

from imbalance_gui.engine.balance import balance
from imbalance_gui.engine.picture import Picture, Plotter
from imbalance_gui.engine.problem import Problem
from imbalance_gui.engine.registry import Registry
from imbalance_gui.messages import Progress, Refusal, no_progress

from .choices import Contender
from .comparison import Comparison
from .trial import scaled_to


def pictures(
    comparison: Comparison, registry: Registry, progress: Progress = no_progress
) -> dict[Contender, Picture]:
    """From best to worst, on the rows that were compared."""
    study = comparison.study
    problem = Problem(study.features, study.scale)
    plotter = Plotter(problem.space)
    counts = np.bincount(study.features.labels, minlength=len(study.whole))
    recipes = {s.contender: s.contender.recipe for s in comparison.scores if s.contender.recipe}
    drawn: dict[Contender, Picture] = {}

    def report(done: float) -> None:
        progress((len(drawn) + done) / len(recipes))

    for contender, recipe in recipes.items():
        # A method that ran on every fold and refuses all the rows just has no picture.
        with suppress(Refusal):
            scaled, _ = scaled_to(counts, study, recipe, registry.method(recipe.method).family)
            drawn[contender] = plotter.picture(balance(problem, scaled, registry, report))
    return drawn
