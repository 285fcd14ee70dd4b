"""The user's edits to the recipe, and undoing them."""

import time
from dataclasses import dataclass, replace

from imbalance_gui.engine.balance import ADDING
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.tables.table import Table

_KEPT = 200
_ONE_GESTURE_SECONDS = 0.7


@dataclass(frozen=True)
class History:
    present: Recipe
    past: tuple[Recipe, ...] = ()
    future: tuple[Recipe, ...] = ()
    gesture: tuple[str, ...] | None = None
    at: float = 0.0

    def then(self, recipe: Recipe, gesture: tuple[str, ...] | None = None) -> "History":
        """Quick changes in one gesture, such as dragging a slider, are undone together."""
        now = time.monotonic()
        continues = gesture and gesture == self.gesture and now - self.at < _ONE_GESTURE_SECONDS
        past = self.past if continues else (*self.past[-_KEPT:], self.present)
        return History(recipe, past, (), gesture, now)

    def undone(self) -> "History":
        return History(self.past[-1], self.past[:-1], (self.present, *self.future))

    def redone(self) -> "History":
        return History(self.future[0], (*self.past, self.present), self.future[1:])


def edited(recipe: Recipe, setting: tuple[str, ...], value: object, registry: Registry) -> Recipe:
    """Change one setting, and let go of the others that it leaves without meaning."""
    new = recipe.changed(setting, value)
    if new.group == new.target:
        new = replace(new, group=None)
    outdates_counts = setting[0] in ("ratio", "target", "read")
    family = registry.method(new.method).family
    if family is not registry.method(recipe.method).family:
        outdates_counts = True
        new = replace(new, clean=new.clean if family in ADDING else None)
    return replace(new, counts={}) if outdates_counts else new


def fitted(recipe: Recipe, table: Table) -> Recipe:
    """Without the choices about columns that another way of reading has done away with."""
    columns = {column.name: column for column in table.columns}
    return replace(
        recipe,
        target=recipe.target if recipe.target in columns else None,
        group=recipe.group if recipe.group in columns else None,
        roles={
            name: role
            for name, role in recipe.roles.items()
            if name in columns and role in columns[name].roles
        },
    )
