"""Category columns that stand for numbers, such as the 0/1 flags that a total counts."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.tables.features import Features

_FLAGS = {"yes": 1, "no": 0, "true": 1, "false": 0}


def _figures(levels: Sequence[str]) -> FloatArray | None:
    with suppress(ValueError):
        figures = np.array([float(_FLAGS.get(level.casefold(), level)) for level in levels])
        if len(figures) > 1 and np.isfinite(figures).all():
            # The extra entry is where a blank's code of −1 lands.
            return np.append(figures, np.nan)
    return None


def countable(real: Features) -> list[str]:
    """The category columns whose every value is a number, a yes or a no."""
    return [name for name in real.categories if _figures(real.levels[name]) is not None]


def values_of(real: Features, name: str, rows: IntArray | slice = slice(None)) -> FloatArray:
    """A number column's values, or a countable category's."""
    if name in real.numbers:
        return real.numbers[name][rows]
    figures = _figures(real.levels[name])
    assert figures is not None
    return figures[real.categories[name][rows]]
