"""Write a result, and its test rows if any were set aside."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from imbalance_gui.api import IntArray
from imbalance_gui.messages import Notice, counted, quoted
from imbalance_gui.tables.writing import check_writable, write_table

from .recipe import Recipe
from .recipe_file import recipe_text
from .result import Result
from .saving import Writer, save_files
from .workbench import Steps, no_steps


@dataclass(frozen=True)
class Exported:
    rows: Mapping[Path, int]
    notices: tuple[Notice, ...]

    @property
    def sentence(self) -> str:
        parts = [f"{counted(n, 'row')} to {quoted(path.name)}" for path, n in self.rows.items()]
        return f"Wrote {' and '.join(parts)}."


def destinations(path: Path, recipe: Recipe) -> list[Path]:
    """The balanced file, and then the test file if the recipe asks for one."""
    test = path.with_name(f"{path.stem}-test{path.suffix}") if recipe.test_share else None
    return [path, test] if test else [path]


def recipe_writer(result: Result) -> Writer:
    return lambda file: file.write(recipe_text(result.pinned_recipe()).encode())


def export(
    result: Result,
    path: Path,
    steps: Steps = no_steps,
    others: Mapping[Path, Writer] | None = None,
) -> Exported:
    """Write the tables and any other files, such as a report. All are written, or none."""
    table, recipe = result.setup.table, result.recipe
    orders = dict(
        zip(destinations(path, recipe), [result.order, result.setup.test_rows], strict=False)
    )
    for order in orders.values():
        check_writable(table, path.suffix, result.names, len(order))
    notices: list[Notice] = []

    def write(name: str, order: IntArray, file: BinaryIO) -> None:
        notices.extend(
            write_table(
                file,
                path.suffix,
                table,
                result.names,
                len(order),
                lambda start, stop: result.rows(order[start:stop], recipe.origin),
                guard_formulas=recipe.guard_formulas,
                progress=steps(f"Writing {name}"),
            )
        )

    writers = {place: partial(write, place.name, order) for place, order in orders.items()}
    save_files({**writers, **(others or {})}, table.path)
    return Exported({place: len(order) for place, order in orders.items()}, tuple(notices))
