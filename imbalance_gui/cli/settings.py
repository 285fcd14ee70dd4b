"""Build a recipe from a saved one and the options given beside it."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.recipe_file import load_recipe
from imbalance_gui.engine.registry import Registry


def table_recipe(options: Namespace) -> Recipe:
    """The settings that say how to read the table."""
    recipe = load_recipe(options.recipe) if options.recipe else Recipe()
    read = given(
        sheet=options.sheet,
        encoding=options.encoding,
        separator=options.separator,
        decimal=options.decimal,
        header_row=options.header_row,
        day_first=options.dates and options.dates == "day-first",
        merge_spellings=False if options.keep_spellings else None,
    )
    return replace(
        recipe,
        read=replace(recipe.read, **read),
        roles={**recipe.roles, **dict(options.role)},
        **given(target=options.target),
    )


def method_recipe(options: Namespace, registry: Registry) -> Recipe:
    """Those settings, and the ones that say how to balance it. The last `--method` is its own."""
    recipe = table_recipe(options)
    if recipe.target is None:
        options.usage_error("--target is required, unless a recipe names the class column")
    ids = [registry.method(name).id for name in options.method] or [recipe.method]
    recipe = replace(
        recipe,
        method=ids[-1],
        scale=recipe.scale and not options.no_scale,
        rules=recipe.rules and not options.no_rules,
        counts=recipe.counts if options.ratio is None else {},
        **given(
            clean=options.clean and registry.method(options.clean).id,
            ratio=options.ratio,
            seed=options.seed,
            group=options.group,
        ),
    )
    for name, value in options.set:
        recipe = _with_parameter(recipe, registry, ids, name, value)
    return recipe


def given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _with_parameter(
    recipe: Recipe, registry: Registry, ids: Sequence[str], name: str, value: str
) -> Recipe:
    """Give a value to the method that is named, else those that have it, else the cleaner."""
    owner, _, name = name.rpartition(".")
    name = name.replace("-", "_")

    def having(among: Sequence[str]) -> list[str]:
        return [id for id in among if any(p.name == name for p in registry.method(id).parameters)]

    cleaners = [recipe.clean] if recipe.clean else []
    for id in [owner] if owner else having(ids) or having(cleaners) or ids:
        method = registry.method(id)
        checked = getattr(method.configured({name: value}), name)
        recipe = recipe.changed(("parameters", method.id, name), checked)
    return recipe
