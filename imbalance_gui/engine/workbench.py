"""The stages from a file to a result, each remembered on what it depends on."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from imbalance_gui.messages import Progress, no_progress
from imbalance_gui.tables.options import ReadOptions
from imbalance_gui.tables.reading import read_pasted, read_table
from imbalance_gui.tables.table import Table

from .balance import balance, chosen_methods
from .recipe import Recipe
from .registry import Registry
from .result import Result
from .setup import Setup, set_up

T = TypeVar("T")

Steps = Callable[[str], Progress]
"""Takes the words for a step that is starting, and gives that step's Progress."""


def no_steps(step: str) -> Progress:
    return no_progress


class Workbench:
    """One file, or one text of pasted cells. Any thread may use it."""

    def __init__(self, source: Path | str) -> None:
        self.source = source
        self._stages: dict[str, tuple[object, Any]] = {}

    def table(self, options: ReadOptions, steps: Steps = no_steps) -> Table:
        def read() -> Table:
            if isinstance(self.source, Path):
                return read_table(self.source, options, steps("Reading the file"))
            return read_pasted(self.source, options, steps("Reading the cells"))

        return self._remembered("table", options, read)

    def setup(self, recipe: Recipe, steps: Steps = no_steps) -> Setup:
        table = self.table(recipe.read, steps)
        split = (recipe.test_share, recipe.seed) if recipe.test_share else None
        return self._remembered(
            "setup",
            (recipe.read, recipe.target, recipe.roles, recipe.group, recipe.scale, split),
            lambda: set_up(table, recipe, steps("Looking at the columns")),
        )

    def result(self, recipe: Recipe, registry: Registry, steps: Steps = no_steps) -> Result:
        methods = tuple(chosen_methods(recipe, registry))
        setup = self.setup(recipe, steps)
        step = "Running " + " and ".join(method.name for method in methods)
        outcome = self._remembered(
            "outcome",
            (setup, methods, replace(recipe, origin=False, shuffle=False, guard_formulas=True)),
            lambda: balance(setup.problem, recipe, registry, steps(step)),
        )
        return Result(setup, recipe, methods, outcome)

    def _remembered(self, stage: str, depends_on: object, compute: Callable[[], T]) -> T:
        entry = self._stages.get(stage)
        if entry is None or entry[0] != depends_on:
            entry = self._stages[stage] = (depends_on, compute())
        return entry[1]
