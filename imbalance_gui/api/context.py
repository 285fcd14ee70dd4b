"""What a method is given besides the data and its options."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from imbalance_gui.messages import Progress

from .arrays import IntArray


@dataclass(frozen=True, kw_only=True)
class Context:
    rng: np.random.Generator
    """The only source of randomness that a method may use."""
    targets: IntArray
    """The rows that each class must have afterwards. A cleaner gets the present counts."""
    protected: frozenset[int]
    """The classes from which a cleaner must remove nothing."""
    progress: Progress
    """Call it now and then with the share done. It raises when the user cancels."""
    notice: Callable[[str], None]
    """Tell the user of a fallback or of anything else that they would want to know."""
