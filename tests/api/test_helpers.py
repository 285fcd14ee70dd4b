import threading
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_gui.api import (
    Copies,
    Family,
    Method,
    Plan,
    Refusal,
    choice,
    flag,
    in_parallel,
    integer,
    interruptibly,
    number,
    share_by_weight,
    share_evenly,
    shortfalls,
)
from imbalance_gui.messages import Cancelled, no_progress
from imbalance_gui.testing import check_method


@given(st.integers(0, 10**8), st.lists(st.integers(0, 50), min_size=1, max_size=30).filter(any))
def test_shares_add_up_and_each_is_within_one_of_its_quota(total, weights):
    rng, weights = np.random.default_rng(0), np.array(weights)
    shares = share_by_weight(total, weights, rng)
    assert shares.sum() == total
    assert np.abs(shares - total * weights / weights.sum()).max() < 1
    even = share_evenly(total, len(weights), rng)
    assert even.sum() == total
    assert np.ptp(even) <= 1


def test_parallel_work_keeps_its_order_and_passes_errors_on():
    assert in_parallel(lambda n: n * n, range(50), no_progress) == [n * n for n in range(50)]
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda n: 1 / n, [1, 0], no_progress)


def test_a_call_that_does_not_return_can_be_cancelled():
    release, reports = threading.Event(), iter([None])

    def progress(done):
        if next(reports, True):
            raise Cancelled

    with pytest.raises(Cancelled):
        interruptibly(release.wait, progress)
    release.set()


@dataclass(frozen=True)
class Options:
    k: int = integer(5, low=1, high=9, label="K", help=".")
    share: float = number(0.5, low=0, high=1, label="Share", help=".")
    way: str = choice("up", choices={"up": "Up", "down": "Down"}, label="Way", help=".")
    strict: bool = flag(False, label="Strict", help=".")


def method(resample=None):
    return Method(
        id="m", name="M", family=Family.OVER, summary=".", resample=resample, options=Options
    )


def test_typed_values_become_the_declared_types():
    typed = {"k": " 3.0", "share": "1", "way": "DOWN", "strict": "Yes"}
    assert method().configured(typed) == Options(3, 1.0, "down", True)


@pytest.mark.parametrize(
    "values", [{"k": 10}, {"k": 2.5}, {"share": "nan"}, {"way": "left"}, {"strict": 2}, {"z": 1}]
)
def test_a_bad_value_is_refused_by_its_parameters_name(values):
    with pytest.raises(Refusal, match=next(iter(values))):
        method().configured(values)


def copier(choose):
    def resample(data, options, context):
        missing = shortfalls(data, context)
        return Plan(new=[Copies(choose(data.rows(c), n, options)) for c, n in missing])

    return resample


def silent(data, options, context):
    gaps = enumerate(context.targets - data.counts)
    return Plan(new=[Copies(np.resize(data.rows(label), count)) for label, count in gaps])


@pytest.mark.parametrize(
    ("resample", "failure"),
    [
        (copier(lambda rows, n, _: np.random.default_rng().choice(rows, n)), "the same seed"),
        (copier(lambda rows, n, _: np.resize(rows[1], n)), "a one-row class"),
        (copier(lambda rows, n, o: np.resize(rows, n + (o.k == 9))), "the setting {'k': 9}"),
        (silent, "it can be cancelled"),
    ],
)
def test_the_conformance_suite_names_the_check_that_a_method_fails(resample, failure):
    with pytest.raises(AssertionError) as caught:
        check_method(method(resample))
    assert f"- {failure}" in str(caught.value)
    assert "many classes" not in str(caught.value)
