"""A method's description, and the hook through which a plugin offers it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import pluggy

from imbalance_gui.messages import Refusal, quoted

from .context import Context
from .dataset import Dataset
from .parameters import Parameter, parameters_of
from .plan import Plan

PROJECT = "imbalance_gui"
hookimpl = pluggy.HookimplMarker(PROJECT)
hookspec = pluggy.HookspecMarker(PROJECT)


class Family(StrEnum):
    """What a method does to the counts, which decides the targets that it is given."""

    OVER = "over"
    UNDER = "under"
    REDRAW = "redraw"
    CLEAN = "clean"


@dataclass(frozen=True)
class NoOptions:
    """The options of a method that has no parameters."""


@dataclass(frozen=True, kw_only=True)
class Method:
    id: str
    name: str
    family: Family
    summary: str
    """One plain sentence on what it does and when to use it."""
    resample: Callable[[Dataset, Any, Context], Plan]
    options: type = NoOptions
    common: bool = False
    """Common methods are listed first, and compared by default."""
    plugin: str = ""
    """The third party's plugin that offers it, for messages. The registry fills this in."""

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return parameters_of(self.options)

    def configured(self, values: Mapping[str, object]) -> Any:
        """Build the options from some parameters' values, refusing any that is not valid."""
        known = {parameter.name: parameter for parameter in self.parameters}
        for name in values:
            if name not in known:
                offer = f"It has: {', '.join(known)}." if known else "It has none."
                raise Refusal(f"{self.name} has no parameter {quoted(name)}. {offer}")
        return self.options(**{name: known[name].checked(values[name]) for name in values})


@hookspec
def resampling_methods() -> list[Method]:
    """Return the methods that this plugin offers."""
    raise NotImplementedError
