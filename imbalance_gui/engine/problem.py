"""The real rows that a method learns from, with what is worth computing only once for them."""

from imbalance_gui.messages import Progress, no_progress
from imbalance_gui.rules import Rule, find_rules
from imbalance_gui.space.space import Space
from imbalance_gui.tables.features import Features


class Problem:
    def __init__(self, features: Features, scale: bool = True) -> None:
        self.features = features
        self.space = Space(features, scale)
        self._rules: tuple[Rule, ...] | None = None

    def rules(self, progress: Progress = no_progress) -> tuple[Rule, ...]:
        """What holds in these rows. They are looked for on first use."""
        if self._rules is None:
            self._rules = find_rules(self.features, progress)
        return self._rules
