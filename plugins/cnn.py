"""Condensed nearest neighbours (Hart, 1968) and one-sided selection (Kubat and Matwin, 1997)."""

import numpy as np

from imbalance_gui import api

from .tomek import linked


class _Store:
    """The rows kept so far, and for every other row the nearest of them that it has met."""

    def __init__(self, data: api.Dataset, context: api.Context) -> None:
        self._data = data
        self.held = ~api.removable(data, context)
        for label in np.flatnonzero(data.counts).tolist():
            self.held[context.rng.choice(data.rows(label))] = True
        self._added: list[int] = np.flatnonzero(self.held).tolist()
        order = context.rng.permutation(np.flatnonzero(~self.held))
        # Each batch costs a search of the store, and each added row a pass over its batch.
        size = int(np.clip(2 * np.sqrt(len(order)), 128, 1024))
        self._batches = np.split(order, range(size, len(order), size))
        self._met = [0] * len(self._batches)
        self._nearest = np.zeros(len(data), dtype=np.intp)
        self._distance = np.full(len(data), np.inf)

    def sweep(self, progress: api.Progress) -> bool:
        """Add each row in turn that the store misclassifies, and say whether there was any."""
        labels, before = self._data.labels, len(self._added)
        for index, batch in enumerate(self._batches):
            progress(index / len(self._batches))
            rows = batch[~self.held[batch]]
            fresh = np.array(self._added[self._met[index] :], dtype=np.intp)
            self._met[index] = len(self._added)
            if len(fresh) and len(rows):
                found = self._data.neighbors(rows, 1, fresh, remember=False)
                self._meet(rows, found.rows[:, 0], found.distances[:, 0])
            while len(wrong := np.flatnonzero(labels[self._nearest[rows]] != labels[rows])):
                progress(index / len(self._batches))
                added, rows = rows[wrong[:1]], rows[wrong[0] + 1 :]
                self.held[added] = True
                self._added.append(int(added[0]))
                self._meet(rows, added, self._data.distances(added, rows)[0])
        return len(self._added) > before

    def _meet(self, rows: api.IntArray, others: api.IntArray, distances: api.FloatArray) -> None:
        nearest, known = self._nearest[rows], self._distance[rows]
        nearer = (distances < known) | ((distances == known) & (others < nearest))
        self._nearest[rows] = np.where(nearer, others, nearest)
        self._distance[rows] = np.minimum(distances, known)


def condense(data: api.Dataset, options: api.NoOptions, context: api.Context) -> api.Plan:
    store, left = _Store(data, context), 1.0
    while store.sweep(api.portion(context.progress, 1 - left, 1 - left / 3)):
        left /= 3
    return api.cleaned(data, context, ~store.held)


def one_sided(data: api.Dataset, options: api.NoOptions, context: api.Context) -> api.Plan:
    store = _Store(data, context)
    store.sweep(api.portion(context.progress, 0, 0.9))
    links = linked(data, np.flatnonzero(store.held))
    tag = api.Tag("in a Tomek link", np.flatnonzero(links))
    return api.cleaned(data, context, ~store.held | links, tag)


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="cnn",
            name="Condensed nearest neighbours",
            family=api.Family.CLEAN,
            summary="Keeps only the rows needed to mark the borders; shrinks a table a great deal.",
            resample=condense,
        ),
        api.Method(
            id="oss",
            name="One-sided selection",
            family=api.Family.CLEAN,
            summary="Drops rows far from any border, then parts the closest pairs; shrinks and "
            "tidies.",
            resample=one_sided,
        ),
    ]
