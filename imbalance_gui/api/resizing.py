"""The steps that methods share: going class by class, and the usual fallbacks."""

from collections.abc import Callable, Iterator

import numpy as np

from imbalance_gui.messages import counted, quoted

from .arrays import BoolArray, IntArray
from .context import Context
from .dataset import Dataset
from .plan import Copies, NewRows, Plan, Tag

_FEW_ROWS = 10


def shortfalls(data: Dataset, context: Context) -> Iterator[tuple[int, int]]:
    """Each class that is below its target, with the number of rows to add."""
    for label in np.flatnonzero(context.targets > data.counts):
        context.progress(0)
        yield int(label), int(context.targets[label] - data.counts[label])


def enlarged(
    data: Dataset, context: Context, grow: Callable[[int, int], list[NewRows | Tag]]
) -> Plan:
    """Plan an over-sampling. `grow(label, count)` gives one class's new rows, and any tags.

    It is not called for a class of one row, or where there is no column to measure: those rows
    are copied, with a notice. Tags of the same name are merged.
    """
    new: list[NewRows] = []
    tagged: dict[str, list[IntArray]] = {}
    for label, count in shortfalls(data, context):
        rows, name = data.rows(label), quoted(data.classes[label])
        if len(rows) == 1:
            context.notice(f"{name} has only 1 row, so it was copied {counted(count, 'time')}.")
            new.append(Copies(np.repeat(rows, count)))
        elif not data.points_of(rows[:0]).shape[1]:
            context.notice(f"No column is a number, date or category, so {name} was copied.")
            new.append(Copies(context.rng.choice(rows, count)))
        else:
            for part in grow(label, count):
                if isinstance(part, Tag):
                    tagged.setdefault(part.name, []).append(part.rows)
                else:
                    new.append(part)
    tags = [Tag(name, np.sort(np.concatenate(rows))) for name, rows in tagged.items()]
    return Plan(new=new, tags=[tag for tag in tags if len(tag.rows)])


def reduced(data: Dataset, context: Context, choose: Callable[[int, int], IntArray]) -> Plan:
    """Plan an under-sampling. `choose(label, count)` gives the rows of one class that stay."""
    shrinking = context.targets < data.counts
    stays = ~shrinking[data.labels]
    for label in np.flatnonzero(shrinking):
        context.progress(0)
        stays[choose(int(label), int(context.targets[label]))] = True
    return Plan(keep=np.flatnonzero(stays))


def smallest_classes(data: Dataset) -> list[int]:
    """The class with the fewest rows, and any that tie with it. Empty classes do not count."""
    fewest = data.counts[data.counts > 0].min()
    return np.flatnonzero(data.counts == fewest).tolist()


def removable(data: Dataset, context: Context) -> BoolArray:
    """For each row, whether a cleaner may remove it."""
    return ~np.isin(data.labels, list(context.protected))


def cleaned(data: Dataset, context: Context, remove: BoolArray, *tags: Tag) -> Plan:
    """Plan a cleaning of the marked rows. Protected classes stay, as does one that would vanish."""
    allowed = removable(data, context)
    if not allowed.any():
        context.notice("No class is larger than the smallest, whose rows cleaning never removes.")
    remove = remove & allowed
    left = np.bincount(data.labels[~remove], minlength=len(data.counts))
    for label in np.flatnonzero((left < _FEW_ROWS) & (2 * left < data.counts)).tolist():
        name = quoted(data.classes[label])
        if left[label]:
            context.notice(
                f"Cleaning left only {left[label]} of {data.counts[label]:,} {name} rows."
            )
        else:
            remove[data.rows(label)] = False
            context.notice(
                f"Cleaning would have removed every row of {name}, so that class was left as it is."
            )
    return Plan(keep=np.flatnonzero(~remove), tags=[tag for tag in tags if len(tag.rows)])


def class_neighbors(
    data: Dataset, context: Context, label: int, k: int, sources: IntArray | None = None
) -> IntArray:
    """The k nearest in a class to its rows, or to `sources`. A small class gets a notice."""
    rows = data.rows(label)
    if len(rows) <= k:
        used = len(rows) - 1
        context.notice(
            f"{quoted(data.classes[label])} has only {counted(len(rows), 'row')}, so "
            f"{counted(used, 'neighbour')} {'was' if used == 1 else 'were'} used instead of {k}."
        )
    return data.neighbors(rows if sources is None else sources, k, among=rows).rows
