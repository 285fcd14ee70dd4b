"""Values as they appear in a rule's text."""

import numpy as np

from imbalance_gui.tables.features import Features

DAY = 86400
TIME_UNITS: dict[float, str] = {
    7 * DAY: "week",
    DAY: "day",
    3600: "hour",
    60: "minute",
    1: "second",
}


def number(value: float) -> str:
    # Years and short codes read badly with a thousands separator.
    return f"{value + 0.0:{',' if abs(value) >= 10_000 else ''}.12g}"


def moment(seconds: float) -> str:
    text = str(np.datetime64(round(seconds), "s"))
    return text.removesuffix("T00:00:00").replace("T", " ")


def shown(real: Features, name: str, value: float) -> str:
    """A value of a column, with dates as dates."""
    return moment(value) if name in real.dates else number(value)


def span(real: Features, name: str, low: float, high: float) -> str:
    first, last = shown(real, name, low), shown(real, name, high)
    return first if low == high else f"from {first} to {last}"


def duration(seconds: float) -> str:
    """Give “3 days” or “90 minutes”, in the largest unit that it fills."""
    whole = (size for size in TIME_UNITS if size <= DAY and seconds % size == 0)
    size = next(whole, 1)
    return f"{number(seconds / size)} {TIME_UNITS[size]}{'' if seconds == size else 's'}"
