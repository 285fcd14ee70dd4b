"""Recipes as versioned JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from enum import StrEnum
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from imbalance_gui.messages import Refusal, quoted

from .recipe import Recipe

FORMAT = "imbalance-gui recipe"
VERSION = 1
MAX_BYTES = 20_000_000


class _Damaged(Exception):
    """Holds the path of the setting that is wrong, and what is wrong with it."""


def recipe_text(recipe: Recipe) -> str:
    document = {"format": FORMAT, "version": VERSION, **asdict(recipe)}
    return json.dumps(document, indent=2, ensure_ascii=False, default=sorted) + "\n"


def load_recipe(path: Path) -> Recipe:
    try:
        with path.open("rb") as file:
            return parse_recipe(file.read(MAX_BYTES), path.name)
    except OSError as error:
        raise Refusal(
            f"The recipe {quoted(path.name)} cannot be read: {error.strerror}."
        ) from error


def parse_recipe(text: str | bytes, name: str) -> Recipe:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise Refusal(
            f"{quoted(name)} is damaged or is not a recipe: it is not valid JSON{where}."
        ) from error
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise Refusal(f"{quoted(name)} is not a recipe saved by Imbalance GUI.")
    try:
        version = _typed(document.pop("version", None), int, ("version",))
        if version > VERSION:
            raise Refusal(
                f"{quoted(name)} was saved by a newer Imbalance GUI (recipe version {version}). "
                "Update to open it."
            )
        return _typed(document, Recipe, ())
    except _Damaged as error:
        setting, fault = error.args
        raise Refusal(
            f"The recipe {quoted(name)} is damaged: {quoted(' / '.join(setting))} {fault}."
        ) from error


def _typed(value: Any, kind: Any, setting: tuple[str, ...]) -> Any:
    """Turn JSON into the type that Recipe declares, so that its fields are listed only there."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        exact = next((part for part in parts if type(value) is part), parts[0])
        return _typed(value, exact, setting)
    if is_dataclass(kind) and isinstance(kind, type) and isinstance(value, dict):
        hints = get_type_hints(kind)
        for name in value:
            if name not in hints:
                raise _Damaged((*setting, name), "is not a setting")
        return kind(**{name: _typed(value[name], hints[name], (*setting, name)) for name in value})
    if origin is Mapping and isinstance(value, dict):
        return {
            _typed(name, str, setting): _typed(value[name], parts[1], (*setting, name))
            for name in value
        }
    if origin is frozenset and isinstance(value, list):
        return frozenset(_typed(item, parts[0], setting) for item in value)
    if origin is tuple and isinstance(value, list) and len(value) == len(parts):
        return tuple(_typed(item, part, setting) for item, part in zip(value, parts, strict=True))
    if isinstance(kind, type) and issubclass(kind, StrEnum) and value in list(kind):
        return kind(value)
    if kind is float and type(value) is int and abs(value) < 2**63:
        return float(value)
    if type(value) is kind and _is_storable(value):
        return value
    raise _Damaged(setting, f"cannot be {quoted(json.dumps(value))}")


def _is_storable(value: object) -> bool:
    if isinstance(value, str):
        return not any("\ud800" <= character <= "\udfff" for character in value)
    if isinstance(value, int):
        return abs(value) < 2**63
    return not isinstance(value, float) or math.isfinite(value)
