"""Search the real rows for every kind of rule."""

import numpy as np

from imbalance_gui.messages import Progress, no_progress
from imbalance_gui.tables.features import Features

from .carried import with_carried
from .columns import find_column_rules
from .formula_search import find_formulas
from .grids import Step
from .groups import find_groups
from .lookups import find_lookups
from .orders import find_orders
from .rule import Rule
from .sample import Sample
from .spikes import Spike

_STAGES = 5


def find_rules(features: Features, progress: Progress = no_progress) -> tuple[Rule, ...]:
    """The rules that every real row obeys, and that too many rows bear out to be chance."""
    if not len(features) or not features.numbers:
        return ()
    reached = 0.0

    def stage(index: int) -> Progress:
        def report(done: float) -> None:
            nonlocal reached
            reached = max(reached, (index + done) / _STAGES)
            progress(reached)

        return report

    # Overflow and division by 0 give values that are not finite, which no rule accepts.
    with np.errstate(all="ignore"):
        sample = Sample(with_carried(features))
        within: list[Rule] = []
        for done, name in enumerate(features.numbers):
            stage(0)(done / len(features.numbers))
            within += find_column_rules(sample, name)
        steps = {rule.columns[0]: rule.step for rule in within if isinstance(rule, Step)}
        spikes = [rule for rule in within if isinstance(rule, Spike)]
        formulas = find_formulas(sample, steps, stage(1))
        orders = list(find_orders(sample, steps, formulas, stage(2)))
        groups = list(find_groups(sample, spikes, stage(3)))
        lookups = list(find_lookups(sample, groups, formulas, stage(4)))
    return (*within, *formulas, *orders, *lookups, *groups)
