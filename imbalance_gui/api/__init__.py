"""All that a plugin imports."""

from .arrays import BoolArray, FloatArray, IntArray
from .context import Context
from .dataset import Dataset, Neighbors
from .messages import Refusal, counted, listed, quoted
from .method import Family, Method, NoOptions, hookimpl
from .parameters import choice, flag, integer, number
from .plan import Blends, Copies, Jitters, NewRows, Plan, Points, Tag

__all__ = [
    "Blends",
    "BoolArray",
    "Context",
    "Copies",
    "Dataset",
    "Family",
    "FloatArray",
    "IntArray",
    "Jitters",
    "Method",
    "Neighbors",
    "NewRows",
    "NoOptions",
    "Plan",
    "Points",
    "Refusal",
    "Tag",
    "choice",
    "counted",
    "flag",
    "hookimpl",
    "integer",
    "listed",
    "number",
    "quoted",
]
