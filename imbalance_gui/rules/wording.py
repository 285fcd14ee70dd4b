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
    if name not in real.dates:
        return number(value)
    is_time_of_day = 0 <= value < DAY and not (np.abs(real.numbers[name]) >= DAY).any()
    return str(np.datetime64(round(value), "s"))[-8:] if is_time_of_day else moment(value)


def span(real: Features, name: str, low: float, high: float) -> str:
    first, last = shown(real, name, low), shown(real, name, high)
    return first if low == high else f"from {first} to {last}"


def duration(seconds: float) -> str:
    """Give “3 days” or “1.5 hours”."""
    size = next((size for size in TIME_UNITS if size <= min(seconds, DAY)), 1)
    amount = number(round(seconds / size, 2) if size > 1 else seconds)
    return f"{amount} {TIME_UNITS[size]}{'' if amount == '1' else 's'}"
