"""Running one method, and refusing whatever goes wrong in it."""

from collections.abc import Mapping

import numpy as np

from imbalance_gui.api import Context, Family, IntArray, Method, smallest_classes
from imbalance_gui.messages import (
    Cancelled,
    Notice,
    Progress,
    Refusal,
    counted,
    no_progress,
    quoted,
)
from imbalance_gui.space.draft import Draft
from imbalance_gui.space.space import Space
from imbalance_gui.space.validate import BadPlan, validated
from imbalance_gui.space.watch import watching

from .registry import described


def run_method(
    method: Method,
    space: Space,
    values: Mapping[str, object],
    targets: IntArray,
    seed: int,
    *,
    protect_smallest: bool = True,
    progress: Progress = no_progress,
) -> tuple[Draft, list[Notice]]:
    """Give the rows that a method makes of a space, and what it had to say."""
    if seed < 0:
        raise Refusal(f"The seed must be 0 or more, not {seed}.")
    cleaning = method.family is Family.CLEAN
    targets = np.array(space.counts if cleaning else targets)
    targets.flags.writeable = False
    said: list[str] = []
    who = (
        f"{method.name} (from the plugin {quoted(method.plugin)})" if method.plugin else method.name
    )
    try:
        with watching(progress) as report:
            report(0)
            context = Context(
                rng=np.random.default_rng(seed),
                targets=targets,
                protected=frozenset(smallest_classes(space) if protect_smallest else ()),
                progress=report,
                notice=lambda text: said.append(str(text)),
            )
            plan = method.resample(space, method.configured(values), context)
            draft = Draft(space, validated(plan, space))
            _check_outcome(method.family, draft, context)
            report(1)
    except (Cancelled, KeyboardInterrupt):
        raise
    except Refusal as refusal:
        if not method.plugin:
            raise
        raise Refusal(f"{who}: {refusal}") from refusal
    except BadPlan as fault:
        raise Refusal(f"{who} gave a result that cannot be used: {fault}.") from fault
    except MemoryError as error:
        raise Refusal(
            f"{who} ran out of memory. Ask for fewer rows, or choose another method."
        ) from error
    except BaseException as error:
        raise Refusal(f"{who} failed with {described(error)}. Choose another method.") from error
    return draft, [Notice(text) for text in dict.fromkeys(said)]


def _check_outcome(family: Family, draft: Draft, context: Context) -> None:
    space = draft.space
    if family is Family.OVER and draft.removes:
        raise BadPlan("it removed real rows, which a method of the family “over” may not do")
    if family is Family.CLEAN and len(draft):
        raise BadPlan("it added rows, which a method of the family “clean” may not do")
    if family is Family.UNDER and len(draft):
        # Rows that stand for removed ones, such as clusters' centres, are allowed.
        whole = (context.targets == space.counts)[draft.labels]
        if whole.any():
            raise BadPlan("it made rows in a class that was to stay as it is")
    for label in np.flatnonzero(draft.counts != context.targets):
        name, count = quoted(space.classes[label]), int(draft.counts[label])
        if not count:
            raise BadPlan(f"it removed every row of {name}")
        if family is not Family.CLEAN:
            target = context.targets[label]
            raise BadPlan(f"it left {name} with {counted(count, 'row')} instead of {target:,}")
        if label in context.protected:
            raise BadPlan(f"it removed rows of the smallest class, {name}")
