import json
import multiprocessing

import pytest

from imbalance_gui.cli import main
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.evaluation import workers as workers_module
from imbalance_gui.evaluation.choices import GOALS, contenders
from imbalance_gui.evaluation.comparison import compare
from imbalance_gui.evaluation.workers import Workers
from imbalance_gui.messages import Cancelled

PLUGIN = """
import os, pathlib, time
from imbalance_gui.api import Family, Method, Plan, hookimpl

def idle(data, options, context):
    print("chatter")
    return Plan()

def failing(data, options, context):
    raise ValueError("no good")

def crashing(data, options, context):
    if not (marker := pathlib.Path(__file__).with_name("crashed")).exists():
        marker.touch()
        os._exit(1)
    return Plan()

def endless(data, options, context):
    pathlib.Path(__file__).with_name("started").touch()
    time.sleep(600)

@hookimpl
def resampling_methods():
    return [
        Method(id=f.__name__, name=f.__name__, family=Family.CLEAN, summary="A test.", resample=f)
        for f in (idle, failing, crashing, endless)
    ]
"""


@pytest.fixture
def plugins(home):
    (home / "plugins").mkdir()
    (home / "plugins" / "odd.py").write_text(PLUGIN)
    return home / "plugins"


def test_the_command_prints_json_and_a_report_whatever_plugins_do(
    plugins, table, saved, compared, capfd, tmp_path
):
    methods = [f"--method={id}" for id in ("none", "crashing", "failing", "idle", "smote")]
    options = ["--target", "status", "--json", "--report", str(tmp_path / "report.html")]
    assert main(["compare", str(saved(table())), *methods, *options]) == 0
    document = json.loads(capfd.readouterr().out, parse_constant=pytest.fail)
    results = {result["method"]: result for result in document["results"]}
    assert set(results) == {"none", "class-weights", "threshold", "idle", "smote"}
    for expected in compared(table()).scores:
        for name in ("recall", "precision", "f1", "roc_auc", "pr_auc"):
            assert results[expected.contender.id][name] == pytest.approx(expected.mean(name))
    notices = " ".join(document["notices"])
    assert "crashing could not be scored. It ended the process" in notices
    assert "ValueError: no good" in notices
    headline = document["verdict"].partition(".")[0]
    assert headline in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_results_arrive_one_by_one_and_cancel_kills_a_stuck_worker(
    plugins, table, studied, monkeypatch
):
    # Started as a bundled application starts them.
    monkeypatch.setattr(workers_module, "_context", lambda: multiprocessing.get_context("spawn"))
    study, sizes = studied(table()), []
    methods = contenders(Recipe(method="endless"), Registry.load(), [])

    def progress(done):
        if (plugins / "started").exists() and len(sizes) == 3:
            raise Cancelled

    def deliver(so_far):
        sizes.append(len(so_far.scores))

    with Workers(1) as workers:
        with pytest.raises(Cancelled):
            compare(study, methods, ["logistic"], GOALS["balance"], workers, progress, deliver)
        assert multiprocessing.active_children() == []
    assert sizes == [1, 2, 3]


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--search 0", "seconds"), ("--search nan", "seconds"), ("--ratio 3", "ratio must be")],
)
def test_bad_settings_are_refused(cases, capsys, options, cause):
    command = ["compare", str(cases / "split-leakage.csv"), "--target", "status"]
    assert main([*command, *options.split()]) == 1
    assert cause in capsys.readouterr().err
