"""Remembers recent neighbour searches."""

import threading
from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import IntArray, Neighbors

MOST_BYTES = 512 << 20
MOST_ENTRIES = 512


@dataclass(frozen=True, eq=False)
class Entry:
    rows: IntArray
    """Sorted, each once."""
    among: IntArray | None
    found: Neighbors

    @property
    def k(self) -> int:
        return self.found.rows.shape[1]

    @property
    def size(self) -> int:
        among = 0 if self.among is None else self.among.nbytes
        return self.rows.nbytes + among + 2 * self.found.rows.nbytes

    def covers(self, rows: IntArray, among: IntArray | None) -> bool:
        if among is None or self.among is None:
            if among is not self.among:
                return False
        elif not _same(among, self.among):
            return False
        if len(rows) >= len(self.rows):
            return _same(rows, self.rows)
        return _same(self.rows.take(np.searchsorted(self.rows, rows), mode="clip"), rows)

    def answer(self, rows: IntArray, k: int) -> Neighbors:
        """A copy of the first k neighbours of some of the rows, in any order."""
        if _same(rows, self.rows):
            return Neighbors(self.found.rows[:, :k].copy(), self.found.distances[:, :k].copy())
        lines = np.searchsorted(self.rows, rows)
        return Neighbors(self.found.rows[lines, :k], self.found.distances[lines, :k])


def _same(one: IntArray, other: IntArray) -> bool:
    return len(one) == len(other) and one[0] == other[0] and np.array_equal(one, other)


class NeighborCache:
    """Drops the searches used longest ago once it is full. The newest always stays."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._lock = threading.Lock()

    def find(self, rows: IntArray, among: IntArray | None) -> Entry | None:
        """The search with the most neighbours that includes these sorted rows."""
        with self._lock:
            covering = (entry for entry in self._entries if entry.covers(rows, among))
            best = max(covering, key=lambda entry: entry.k, default=None)
            if best:
                self._entries.remove(best)
                self._entries.append(best)
            return best

    def add(self, entry: Entry) -> None:
        with self._lock:
            entries = [
                old
                for old in self._entries
                if old.k > entry.k or not entry.covers(old.rows, old.among)
            ]
            size = entry.size + sum(old.size for old in entries)
            while entries and (size > MOST_BYTES or len(entries) >= MOST_ENTRIES):
                size -= entries.pop(0).size
            self._entries = [*entries, entry]
