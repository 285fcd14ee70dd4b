"""Spells new dates and times like a column's real ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from imbalance_gui.api import FloatArray, IntArray

from . import arrow
from .months import cased
from .notation import Notation

DAY = 86_400
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_ORDINALS = [
    {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < day < 14 else day % 10, "th") for day in range(32)
]
_EXCEL_LETTERS = {"year": "y", "month": "m", "day": "d", "hour": "h", "minute": "m", "seconds": "s"}


class Part(NamedTuple):
    field: str
    """Empty for punctuation."""
    text: str
    """The punctuation, or a model of the field that shows its width and letter case."""


@dataclass(frozen=True)
class DateStyle:
    parts: tuple[Part, ...]
    step: float
    offset: int
    """Seconds by which the column's time zone is ahead of UTC."""
    day_first: bool
    first_year: int
    """The earliest that a year of two digits stands for."""
    months: tuple[str, ...]

    def shows(self, field: str) -> bool:
        return any(part.field == field for part in self.parts)

    def spell(self, values: FloatArray) -> pa.Array:
        """Give seconds from 1970 as text, to the nearest moment that the column can show."""
        steps = np.rint(np.asarray(values, np.float64) / self.step).astype(np.int64)
        seconds, micros = np.divmod(steps * round(self.step * 1e6), 10**6)
        seconds += self.offset
        if self.shows("year") and not self.shows("day"):
            seconds += 15 * DAY
        days = seconds // DAY
        months = days.astype("M8[D]").astype("M8[M]")
        day = days - months.astype("M8[D]").astype(np.int64) + 1
        month = months.astype(np.int64) % 12
        hour = (seconds % DAY if self.shows("year") else np.maximum(seconds, 0)) // 3600
        numbers = {
            "year": np.clip(months.astype(np.int64) // 12 + 1970, 0, 9999),
            "month": month + 1,
            "day": day,
            "hour": (hour + 11) % 12 + 1 if self.shows("half") else hour,
            "minute": seconds // 60 % 60,
            "seconds": seconds % 60,
        }

        def spelled(field: str, model: str) -> pa.Array | str:
            match field:
                case "" | "zone":
                    return model
                case "name":
                    return arrow.take(arrow.strings(self.months), month)
                case "weekday":
                    cut = None if len(model) > 3 else 3
                    return _words([name[:cut] for name in WEEKDAYS], (days + 3) % 7, model)
                case "half":
                    return _words(["a" + model[1:], "p" + model[1:]], hour // 12 % 2, model)
                case "th":
                    return _words(_ORDINALS, day, model)
                case "fraction":
                    figures = micros * 1000 // 10 ** (9 - len(model))
                case "year":
                    figures = numbers[field] % 10 ** len(model)
                case _:
                    figures = numbers[field]
            return Notation(decimals=0, width=len(model)).spell(figures.astype(np.float64))

        return arrow.joined(*(spelled(*part) for part in self.parts))

    @property
    def excel_format(self) -> str:
        """The number format with which a spreadsheet shows dates the same way."""

        def code(field: str, model: str) -> str:
            if field == "hour" and not (self.shows("year") or self.shows("half")):
                return f"[{'h' * min(len(model), 2)}]"
            if field in _EXCEL_LETTERS:
                return _EXCEL_LETTERS[field] * len(model)
            codes = {"weekday": "d" * min(len(model), 4), "half": "AM/PM", "th": ""}
            codes["name"] = "mmmm" if any(len(name) > 5 for name in self.months) else "mmm"
            codes["fraction"] = "0" * min(len(model), 3)
            return codes.get(field, "".join(c if c in ":." else "\\" + c for c in model))

        return "".join(code(*part) for part in self.parts)


def _words(words: list[str], positions: IntArray, model: str) -> pa.Array:
    return arrow.take(arrow.strings([cased(word, model) for word in words]), positions)
