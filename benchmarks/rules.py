"""What finding and applying rules adds to the time from file to file."""

from collections.abc import Iterator
from pathlib import Path

from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.workbench import Workbench
from imbalance_gui.rules import Parents, Rulebook, find_rules

from .harness import OURS, Options, Row, numeric_table, process, saved, timed


def run(options: Options) -> Iterator[Row]:
    rows = options.rows(284_807)
    source = saved(numeric_table(rows, 31, rare=0.0017), options.scratch / "rules.csv")
    command = [*OURS, "balance", source, "--target", "Class", "-o", options.scratch / "ruled.csv"]
    seconds, _ = process(command, repeats=3)
    raw, _ = process([*command, "--no-rules"], repeats=3)
    yield Row(f"File to file, {rows:,} × 31, beside --no-rules", seconds, raw)

    # Raw numbers have more digits to write, which hides the rules' cost in the row above.
    spent = min(_seconds_in_rules(source) for _ in range(3))
    share = 100 * spent / (seconds - spent)
    yield Row("Time that finding and applying rules adds to it", share, unit="%", target="≤ 25")


def _seconds_in_rules(source: Path) -> float:
    outcome = Workbench(source).result(Recipe(target="Class", rules=False), Registry.load()).outcome
    features = outcome.features
    raw = outcome.numbers(features.numbers, outcome.new)
    parents = Parents(outcome.parent, outcome.source, outcome.partner, lambda _: outcome.parent)
    return timed(lambda: Rulebook(features, find_rules(features)).apply(raw, parents))
