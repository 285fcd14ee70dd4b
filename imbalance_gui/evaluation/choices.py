"""What the user chooses for a comparison: a goal, models, and who takes part."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from imbalance_gui.api import Family
from imbalance_gui.api.parameters import Parameter, Value
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry

MODELS = {
    "logistic": "Logistic regression",
    "tree": "Decision tree",
    "forest": "Random forest",
    "boosting": "Gradient boosting",
    "neighbors": "Nearest neighbours",
}


@dataclass(frozen=True)
class Goal:
    """Each goal is an F score, since recall alone is won by flagging every row."""

    id: str
    name: str
    measure: str
    beta: float
    meaning: str


GOALS = {
    goal.id: goal
    for goal in (
        Goal("balance", "A balance", "F1", 1, "weighs recall and precision equally"),
        Goal("find-most", "Find the most", "F2", 2, "weighs recall twice as much as precision"),
        Goal(
            "fewest-alarms",
            "Fewest false alarms",
            "F0.5",
            0.5,
            "weighs precision twice as much as recall",
        ),
    )
}


@dataclass(frozen=True, eq=False)
class Contender:
    id: str
    name: str
    settings: str
    """How it is set up, in words."""
    recipe: Recipe | None = None
    """None for a baseline, which leaves the rows as they are."""

    def applied_to(self, recipe: Recipe) -> Recipe:
        """A recipe with this contender's way of balancing, and its other settings unchanged."""
        own = self.recipe or recipe
        used = {id: own.values_for(id) for id in (own.method, own.clean) if id}
        return replace(
            recipe,
            method=own.method,
            clean=own.clean,
            parameters={
                id: values for id, values in {**recipe.parameters, **used}.items() if values
            },
            ratio=own.ratio,
            counts=own.counts,
        )


NO_BALANCING = Contender("none", "No balancing", "The model is trained on the rows as they are.")
CLASS_WEIGHTS = Contender(
    "class-weights", "Class weights", "The model is told to weigh every class equally."
)
THRESHOLD = Contender(
    "threshold",
    "Tuned threshold",
    "The model is trained on the rows as they are, and flags a row at the probability "
    "that served the goal best on the training rows.",
)
BASELINES = (NO_BALANCING, CLASS_WEIGHTS, THRESHOLD)


def worded(parameter: Parameter, value: Value) -> str:
    """A parameter's value as its form shows it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return parameter.choices.get(value, value) if isinstance(value, str) else f"{value:g}"


def contender(recipe: Recipe, registry: Registry) -> Contender:
    methods = [registry.method(id) for id in (recipe.method, recipe.clean) if id]
    parts = []
    if methods[0].family is not Family.CLEAN:
        parts.append("the counts that you typed" if recipe.counts else f"ratio {recipe.ratio:.3g}")
    for method in methods:
        values = recipe.values_for(method.id)
        for parameter in method.parameters:
            value = values.get(parameter.name, parameter.default)
            if value != parameter.default:
                parts.append(f"{parameter.label.lower()}: {worded(parameter, value)}")
    name = " + ".join(method.name for method in methods)
    settings = f"{name} with {'; '.join(parts) or 'its usual settings'}."
    return Contender(methods[0].id, name, settings, recipe)


def contenders(
    recipe: Recipe, registry: Registry, ids: Iterable[str] | None = None
) -> list[Contender]:
    """The recipe as it stands, then other methods at its ratio: the common ones unless told."""
    if ids is None:
        ids = [method.id for method in registry.methods if method.common]
    recipes = [recipe]
    for id in ids:
        plain = replace(recipe, method=id, clean=None, counts={})
        if plain not in recipes:
            recipes.append(plain)
    found = [contender(each, registry) for each in recipes]
    if any(other.name == found[0].name for other in found[1:]):
        found[0] = replace(found[0], name=f"{found[0].name}, your counts")
    return found
