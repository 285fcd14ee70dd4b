import threading
import time
from contextlib import nullcontext
from functools import cache

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from threadpoolctl import threadpool_limits

from imbalance_gui.evaluation.trial import Fold
from imbalance_gui.tables.options import Role
from imbalance_gui.ui.compare import tab as tab_module


class Held:
    """Stands in for the worker processes, and can stop after the baselines until let go."""

    def __init__(self, registry):
        self.registry, self.go = registry, threading.Event()
        self.go.set()

    def run(self, study, trials, waiting):
        fold = cache(lambda number: Fold(study, number, self.registry))
        for trial in trials:
            waiting()
            while trial.contender.recipe and not self.go.is_set():
                waiting()
                time.sleep(0.005)
            yield trial, fold(trial.fold).run(trial)


def write(path, rare=30):
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.repeat([0, 1], [200 - rare, rare]))
    frame = pd.DataFrame((rng.normal(size=(200, 2)) + labels[:, None]).round(3), columns=["x", "y"])
    frame["ward"] = rng.choice(list("ABCDEFGHIJ"), 200)
    frame.assign(status=np.array(["fine", "<b>late</b>"])[labels]).to_csv(path, index=False)
    return path


@pytest.fixture
def tab(app, tmp_path):
    """The tab on a small table, with one method ticked beside the current one."""
    app.open(write(tmp_path / "visits.csv"))
    app.state.change(("target",), "status")
    app.settle()
    tab = app.workspace.compare
    app.workspace.tabs.setCurrentWidget(tab)
    for place, method in enumerate(app.state.registry.methods):
        ticked = Qt.CheckState.Checked if method.id == "random-under" else Qt.CheckState.Unchecked
        tab.controls.methods.item(place).setCheckState(ticked)
    return tab


@pytest.fixture
def held(app, monkeypatch):
    held = Held(app.state.registry)
    monkeypatch.setattr(tab_module, "Workers", lambda: nullcontext(held))
    with threadpool_limits(1):
        yield held


def compared(app, tab):
    tab.controls.compare.click()
    app.settle()
    return tab.comparison


def test_one_click_gives_a_verdict_scores_curves_and_plots_that_fit(app, tab):
    assert tab.empty.isVisible()
    comparison = compared(app, tab)
    assert tab.headline.text() == comparison.verdict.headline
    table = tab.results.table
    assert table.rowCount() == 5
    assert table.item(0, 1).text().strip() == str(comparison.scores[0].caught)
    assert table.horizontalScrollBar().maximum() == 0
    assert tab.results.notes.textFormat() == Qt.TextFormat.PlainText
    assert "<b>late</b>" in tab.results.notes.text()
    assert len(tab.results.curves.plots["precision_recall"].plotItem.items) == 5
    tab.results.views.buttons[2].click()
    app.settle()
    assert {each.id for each in tab.results.gallery.plots} == {"none", "smote", "random-under"}
    tab.controls.more.click()
    app.settle()
    assert app.window.size().toTuple() == (1280, 680)
    assert tab.controls.methods.geometry().bottom() < tab.controls.group.y()


def test_use_this_applies_a_row_and_keeps_the_comparison(app, tab, held):
    comparison = compared(app, tab)
    results = tab.results
    results.table.selectRow(0)
    assert not results.use.isEnabled()
    results.table.selectRow([s.contender.id for s in comparison.scores].index("random-under"))
    results.use.click()
    app.settle()
    assert app.counts == {"fine": 30, "<b>late</b>": 30}
    assert (results.use.text(), tab.comparison) == ("In use", comparison)
    app.state.undo()
    app.settle()
    assert results.use.isEnabled()


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize(
    "change", [(("target",), "ward"), (("roles", "x"), Role.DROPPED), (("rules",), False), None]
)
def test_a_result_goes_when_what_it_rests_on_changes(app, tab, held, tmp_path, change, running):
    if running:
        held.go.clear()
    tab.controls.compare.click()
    app.wait(lambda: tab.results.shown if running else tab.comparison)
    if change:
        app.state.change(*change)
    else:
        app.window.open(write(tmp_path / "other.csv"))
    app.settle()
    app.workspace.tabs.setCurrentWidget(tab)
    assert tab.comparison is None
    assert tab.empty.isVisible()
    assert not tab.verdict.isVisible()


def test_cancel_keeps_the_scores_so_far_and_gives_no_verdict(app, tab, held):
    held.go.clear()
    tab.controls.compare.click()
    app.wait(lambda: tab.results.table.rowCount() == 3 and tab.progress.isVisible())
    tab.progress.cancel.click()
    app.settle()
    assert (tab.headline.text(), tab.comparison) == ("Stopped.", None)
    assert tab.results.table.isVisible()


def test_another_goal_is_answered_at_once(app, tab, held):
    compared(app, tab)
    app.choose(tab.controls.goal, tab.controls.goal.values[1])
    assert tab.comparison.goal.measure == "F2"


def test_a_group_chosen_just_before_the_click_is_used(app, tab, held):
    tab.controls.group.setCurrentIndex(tab.controls.group.values.index("ward"))
    assert len(set(compared(app, tab).study.bundles)) == 10


def test_the_search_winner_can_be_used(app, tab, held):
    tab.controls.budget.offer({0.5: "A moment"})
    tab.controls.search.click()
    app.settle()
    winner = tab.comparison.scores[-1].contender.recipe
    tab.results.use.click()
    app.settle()
    used = app.state.result.recipe
    assert (used.method, used.ratio, used.clean) == (winner.method, winner.ratio, winner.clean)
    assert used.values_for(used.method) == winner.values_for(used.method)


def test_a_table_that_cannot_be_compared_says_why_in_the_tab(app, tab, held, tmp_path):
    app.open(write(tmp_path / "one.csv", rare=1))
    app.state.change(("target",), "status")
    assert compared(app, tab) is None
    assert "too few real rows" in tab.reason.text()
