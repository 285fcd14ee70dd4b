"""To the rules, a carried column is a category that always comes from the nearer parent."""

from dataclasses import replace

from imbalance_gui.tables.features import Features

from .rule import Parents


def with_carried(features: Features) -> Features:
    return replace(features, categories={**features.categories, **features.carried})


def carrying(parents: Parents, features: Features) -> Parents:
    return replace(
        parents,
        donors=lambda name: parents.parent if name in features.carried else parents.donors(name),
    )
