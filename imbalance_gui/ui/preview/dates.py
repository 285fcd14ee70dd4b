"""Round dates and times for an axis whose values are seconds since 1970."""

from datetime import datetime

import numpy as np

from imbalance_gui.tables.features import EPOCH, as_datetime

_FIRST, _LAST = ((datetime(year, 1, 1) - EPOCH).total_seconds() for year in (1, 9999))
_DAY = 86_400
# numpy's name for a unit, its seconds, the round multiples of it, and how a tick is spelled.
_UNITS = (
    ("s", 1, (1, 5, 15, 30), "{0:%H:%M}\n{0.second} s"),
    ("m", 60, (1, 5, 15, 30), "{0:%H:%M}\n{0.day} {0:%b}"),
    ("h", 3600, (1, 3, 6, 12), "{0:%H:%M}\n{0.day} {0:%b}"),
    ("D", _DAY, (1, 2, 7, 14), "{0.day} {0:%b}\n{0.year}"),
    ("M", 30 * _DAY, (1, 2, 3, 6), "{0:%b}\n{0.year}"),
    ("Y", 365 * _DAY, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000), "{0.year}"),
)


def date_ticks(low: float, high: float, least_gap: float) -> dict[float, str]:
    """The ticks between two moments, no closer than a gap in seconds, and their names."""
    low, high = max(low, _FIRST), min(high, _LAST)
    steps = (
        (unit, step, spelling)
        for unit, seconds, multiples, spelling in _UNITS
        for step in multiples
        if step * seconds >= least_gap
    )
    found = next(steps, None)
    if found is None or low > high:
        return {}
    unit, step, spelling = found
    first, last = np.array([low, high]).astype("M8[s]").astype(f"M8[{unit}]").astype(np.int64)
    origin = EPOCH.year if unit == "Y" else 0
    counts = np.arange(first - (first + origin) % step, last + 1, step)
    moments = counts.astype(f"M8[{unit}]").astype("M8[s]").astype(np.int64).tolist()
    return {
        moment: spelling.format(as_datetime(moment)) for moment in moments if low <= moment <= high
    }
