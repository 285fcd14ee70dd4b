"""All that a plugin imports."""

from imbalance_gui.messages import Progress, Refusal, counted, listed, portion, quoted

from .adapter import sampler_method
from .arrays import BoolArray, FloatArray, IntArray
from .context import Context
from .dataset import Dataset, Neighbors
from .method import Family, Method, NoOptions, hookimpl
from .parameters import choice, flag, integer, number
from .plan import Blends, Copies, Jitters, NewRows, Plan, Points, Tag
from .resizing import (
    class_neighbors,
    cleaned,
    enlarged,
    reduced,
    removable,
    shortfalls,
    smallest_classes,
)
from .shares import share_by_weight, share_evenly
from .threads import in_parallel, interruptibly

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
    "Progress",
    "Refusal",
    "Tag",
    "choice",
    "class_neighbors",
    "cleaned",
    "counted",
    "enlarged",
    "flag",
    "hookimpl",
    "in_parallel",
    "integer",
    "interruptibly",
    "listed",
    "number",
    "portion",
    "quoted",
    "reduced",
    "removable",
    "sampler_method",
    "share_by_weight",
    "share_evenly",
    "shortfalls",
    "smallest_classes",
]
