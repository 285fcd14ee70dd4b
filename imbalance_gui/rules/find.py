"""Search the real rows for every kind of rule."""

from imbalance_gui.api.messages import Progress, no_progress
from imbalance_gui.tables.features import Features

from .rule import Rule


def find_rules(features: Features, progress: Progress = no_progress) -> tuple[Rule, ...]:
    return tuple(
        Rule(key=f"range:{name}", columns=(name,), text=f"{name} stays in its range.")
        for name in features.numbers
    )
