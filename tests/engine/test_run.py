import sys

import numpy as np
import pytest

from imbalance_gui.api import Blends, Copies, Family, Jitters, Method, Plan, Points, Refusal, Tag
from imbalance_gui.engine.run import run_method
from imbalance_gui.messages import Cancelled
from imbalance_gui.space.space import Space
from imbalance_gui.tables.features import Features

A = np.array


def run(resample, family="over", targets=(3, 3), **settings):
    features = Features(
        labels=A([0, 0, 0, 1, 1]), classes=("ok", "late"), numbers={"x": np.arange(5.0)}
    )
    method = Method(
        id="odd",
        name="Odd",
        family=Family(family),
        summary=".",
        resample=resample,
        plugin="oddities",
    )
    return run_method(method, Space(features), {}, A(targets), 0, **settings)


@pytest.mark.parametrize(
    ("family", "plan", "cause"),
    [
        ("over", None, "NoneType instead of a Plan"),
        ("over", Plan(), "left “late” with 2 rows instead of 3"),
        ("over", Plan(new=Copies(A([3]))), "must be a list"),
        ("over", Plan(new=[A([3])]), "ndarray instead of new rows"),
        ("over", Plan(new=[Copies(A([5]))]), "outside 0 to 4"),
        ("over", Plan(new=[Copies(A([-1]))]), "outside 0 to 4"),
        ("over", Plan(new=[Copies(A([3.0]))]), "whole numbers"),
        ("over", Plan(new=[Copies(A([[3]]))]), "one dimension"),
        ("over", Plan(new=[Blends(A([3]), A([4, 4]), A([0.5]))]), "Blends.partner has the shape"),
        ("over", Plan(new=[Blends(A([3]), A([4]), A([np.nan]))]), "finite"),
        ("over", Plan(new=[Jitters(A([3]), A([1, 1]), 0)]), "Jitters.deviations"),
        ("over", Plan(new=[Jitters(A([3]), A([1]), -1)]), "Jitters.seed"),
        ("over", Plan(new=[Points(A([[np.inf]]), A([1]))]), "finite"),
        ("over", Plan(new=[Points(A([[0]]), A([2]))]), "Points.labels"),
        ("over", Plan(new=[Points(A([[0]]), A([1]), A([0]))]), "another class"),
        ("over", Plan(new=[Copies(A([3]))], tags=[Tag("t", A([9]))]), "Tag.rows"),
        ("over", Plan(keep=A([0, 1, 2, 3]), new=[Copies(A([3, 3]))]), "removed real rows"),
        ("clean", Plan(keep=A([True] * 5)), "whole numbers, not bool"),
        ("clean", Plan(keep=A([0, 3, 0, 4])), "a row twice"),
        ("clean", Plan(keep=A([3, 4])), "every row of “ok”"),
        ("clean", Plan(keep=A([0, 3])), "smallest class, “late”"),
        ("clean", Plan(new=[Copies(A([0]))]), "added rows"),
    ],
)
def test_a_bad_plan_is_refused_naming_the_method_its_plugin_and_the_fault(family, plan, cause):
    with pytest.raises(Refusal, match=f"Odd .*“oddities”.*{cause}"):
        run(lambda *_: plan, family)


def test_after_over_sampling_a_cleaner_may_thin_the_smallest_class_but_not_empty_it():
    draft, _ = run(lambda *_: Plan(keep=[3, 0]), "clean", protect_smallest=False)
    assert draft.keep.tolist() == [0, 3]
    with pytest.raises(Refusal, match="every row of “late”"):
        run(lambda *_: Plan(keep=[0]), "clean", protect_smallest=False)


@pytest.mark.parametrize(
    ("resample", "cause"),
    [
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (lambda *_: sys.exit(3), "SystemExit: 3"),
        (lambda data, *_: data.labels.fill(0), "read-only"),
        (lambda data, *_: data.points.fill(0), "read-only"),
        (lambda data, options, context: context.targets.fill(0), "read-only"),
    ],
)
def test_whatever_a_method_raises_becomes_a_refusal(resample, cause):
    with pytest.raises(Refusal, match=f"Odd .*“oddities”.*{cause}"):
        run(resample)


def test_notices_are_given_once_and_progress_never_goes_back():
    def resample(data, options, context):
        for done in (0.5, 0.2, 0.7):
            context.progress(done)
            context.notice("Mind this.")
        return Plan(new=[Copies([3])])

    reports = []
    _, notices = run(resample, progress=reports.append)
    assert [notice.text for notice in notices] == ["Mind this."]
    assert reports == [0, 0.5, 0.5, 0.7, 1]


def test_cancelling_is_not_taken_for_a_failure():
    def resample(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        run(resample)
