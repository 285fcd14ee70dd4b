"""A method's parameters, declared once as the fields of a dataclass."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

from imbalance_gui.messages import Refusal, quoted

Value = int | float | str | bool

_FLAG_WORDS = {"true": True, "yes": True, "on": True, "1": True}
_FLAG_WORDS |= {"false": False, "no": False, "off": False, "0": False}


class Kind(StrEnum):
    INTEGER = "integer"
    NUMBER = "number"
    CHOICE = "choice"
    FLAG = "flag"


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """The one description from which the form, `--set`, recipes and the reference derive."""

    name: str
    kind: Kind
    default: Value
    label: str
    help: str
    low: float = 0
    high: float = 0
    choices: Mapping[str, str] = field(default_factory=dict)
    advanced: bool = False

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        if self.kind is Kind.CHOICE:
            return " or ".join(self.choices)
        if self.kind is Kind.FLAG:
            return "true or false"
        noun = "a whole number" if self.kind is Kind.INTEGER else "a number"
        return f"{noun} from {self.low:g} to {self.high:g}"

    def checked(self, value: object) -> Value:
        """Give a typed or stored value in this parameter's own type, or refuse it."""
        parsed = self._parsed(str(value).strip().casefold())
        if parsed is None:
            raise Refusal(
                f"{self.label} ({self.name}) must be {self.allowed}, not {quoted(str(value))}."
            )
        return parsed

    def _parsed(self, text: str) -> Value | None:
        if self.kind is Kind.CHOICE:
            return next((key for key in self.choices if key.casefold() == text), None)
        if self.kind is Kind.FLAG:
            return _FLAG_WORDS.get(text)
        try:
            value = float(text)
        except ValueError:
            return None
        if not self.low <= value <= self.high:
            return None
        if self.kind is Kind.INTEGER:
            return int(value) if value.is_integer() else None
        return value


def _declare(kind: Kind, default: Value, **details: Any) -> Any:
    return field(default=default, metadata={Parameter: {"kind": kind, **details}})


def integer(
    default: int, *, low: int, high: int, label: str, help: str, advanced: bool = False
) -> Any:
    """Declare a whole number. An advanced parameter is shown under “More settings”."""
    return _declare(
        Kind.INTEGER, default, low=low, high=high, label=label, help=help, advanced=advanced
    )


def number(
    default: float, *, low: float, high: float, label: str, help: str, advanced: bool = False
) -> Any:
    """Declare a number that may have decimals."""
    return _declare(
        Kind.NUMBER, default, low=low, high=high, label=label, help=help, advanced=advanced
    )


def choice(
    default: str, *, choices: Mapping[str, str], label: str, help: str, advanced: bool = False
) -> Any:
    """Declare one of several values. `choices` maps each stored value to its words in the form."""
    return _declare(
        Kind.CHOICE, default, choices=choices, label=label, help=help, advanced=advanced
    )


def flag(default: bool, *, label: str, help: str, advanced: bool = False) -> Any:
    """Declare a tick box."""
    return _declare(Kind.FLAG, default, label=label, help=help, advanced=advanced)


def parameters_of(options: type) -> tuple[Parameter, ...]:
    """Read the declarations off an options dataclass."""
    parameters = []
    for declared in fields(options):
        if Parameter not in declared.metadata:
            raise TypeError(
                f"the option {declared.name} needs integer(), number(), choice() or flag()"
            )
        details = {"default": declared.default, **declared.metadata[Parameter]}
        parameter = Parameter(name=declared.name, **details)
        parameter.checked(parameter.default)
        parameters.append(parameter)
    return tuple(parameters)
