"""Every setting, as one immutable value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from typing import Any, Self

from imbalance_gui.api.parameters import Value
from imbalance_gui.tables.options import ReadOptions, Role

MAX_SEED = 2**31 - 1
MAX_TEST_SHARE = 0.9


@dataclass(frozen=True, kw_only=True)
class Recipe:
    read: ReadOptions = field(default_factory=ReadOptions)
    target: str | None = None
    """The class column. None leaves it to be guessed."""
    roles: Mapping[str, Role] = field(default_factory=dict)
    group: str | None = None
    """A column whose rows stay together when rows are set aside or put in folds."""
    test_share: float = 0.0
    scale: bool = True

    method: str = "smote"
    clean: str | None = None
    parameters: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    """By method ID, so that trying another method and coming back loses nothing."""
    ratio: float = 1.0
    counts: Mapping[str, int] = field(default_factory=dict)
    seed: int = 0

    rules: bool = True
    rules_off: frozenset[str] = frozenset()
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    origin: bool = False
    shuffle: bool = False
    guard_formulas: bool = True

    def changed(self, setting: Sequence[str], value: object) -> Self:
        """Set one setting by its path, such as ("roles", "age"). None removes a mapping's entry."""
        return _changed(self, setting, value)

    def values_for(self, method: str) -> Mapping[str, Value]:
        return self.parameters.get(method, {})


def _changed(holder: Any, setting: Sequence[str], value: object) -> Any:
    if not setting:
        return value
    name, *rest = setting
    if is_dataclass(holder) and not isinstance(holder, type):
        return replace(holder, **{name: _changed(getattr(holder, name), rest, value)})
    entries = {**holder, name: _changed(holder.get(name, {}), rest, value)}
    return {key: entry for key, entry in entries.items() if entry is not None and entry != {}}
