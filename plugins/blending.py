"""What the SMOTE family shares."""

from typing import Any

import numpy as np

from imbalance_gui import api


def neighbors_option(help: str = "") -> Any:
    return api.integer(
        5,
        low=1,
        high=50,
        label="Neighbours",
        help=help
        or "How many of a row's most similar rows it may be blended with. "
        "More gives more varied rows.",
    )


def danger_neighbors_option() -> Any:
    return api.integer(
        10,
        low=1,
        high=50,
        label="Border neighbours",
        help="How many of a row's most similar rows, of any class, decide whether it is safe, "
        "in danger or noise.",
    )


def drawn_partners(
    neighbors: api.IntArray, shares: api.IntArray, rng: np.random.Generator
) -> api.IntArray:
    """Draw from each line of neighbours as many times as its share."""
    k = neighbors.shape[1]
    picks = np.repeat(np.arange(0, neighbors.size, k), shares)
    picks += rng.integers(k, size=len(picks), dtype=np.int32)
    return neighbors.take(picks)


def blends(
    rows: api.IntArray, neighbors: api.IntArray, shares: api.IntArray, rng: np.random.Generator
) -> api.Blends:
    """Make each row's share of new rows, each a uniform step towards one of its neighbours."""
    partner = drawn_partners(neighbors, shares, rng)
    return api.Blends(np.repeat(rows, shares), partner, rng.random(len(partner)))


def random_blends(rows: api.IntArray, shares: api.IntArray, rng: np.random.Generator) -> api.Blends:
    """Make each row's share of new rows, each a uniform step towards any other of the rows."""
    own = np.repeat(np.arange(len(rows)), shares)
    other = (own + rng.integers(1, len(rows), size=len(own))) % len(rows)
    return api.Blends(rows[own], rows[other], rng.random(len(own)))


def plain_smote(
    data: api.Dataset, context: api.Context, label: int, count: int, k: int, because: str
) -> api.Blends:
    """The fallback of a method that finds nowhere to work. `{}` in the reason is the class."""
    rows = data.rows(label)
    reason = because.format(api.quoted(data.classes[label]))
    context.notice(f"{reason}, so plain SMOTE was used for it.")
    neighbors = api.class_neighbors(data, context, label, k)
    return blends(rows, neighbors, api.share_evenly(count, len(rows), context.rng), context.rng)


def outsiders(
    data: api.Dataset, label: int, m: int, rows: api.IntArray | None = None
) -> tuple[api.IntArray, int]:
    """For a class's rows, or some, how many of the m nearest are not in it; and the m used."""
    nearest = data.neighbors(data.rows(label) if rows is None else rows, m).rows
    return np.count_nonzero(data.labels[nearest] != label, axis=1), nearest.shape[1]
