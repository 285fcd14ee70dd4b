"""Bad input and interrupted work lose nothing, and never show a stale result."""

import errno
import json
import shutil

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton

from imbalance_gui.engine.registry import plugin_folder
from imbalance_gui.faults import log_path
from imbalance_gui.ui import jobs
from imbalance_gui.ui.assets import CARD_CUSTOMERS, TWO_COLUMNS

PLUGIN = """
import time
from imbalance_gui.api import Family, Method, hookimpl

def slow(data, options, context):
    while True:
        context.progress(0.5)
        time.sleep(0.005)

def stuck(data, options, context):
    while True:
        time.sleep(0.005)

def broken(data, options, context):
    raise KeyError("oops")

@hookimpl
def resampling_methods():
    return [
        Method(id=f.__name__, name=f.__name__.title(), family=Family.OVER, summary="-", resample=f)
        for f in (slow, stuck, broken)
    ]
"""


@pytest.fixture
def troubled(launch):
    plugin_folder().mkdir()
    (plugin_folder() / "trouble.py").write_text(PLUGIN)
    app = launch()
    app.open()
    return app


def start_method(app, id):
    app.state.change(("method",), id)
    app.wait(app.window.progress.isVisible)


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("empty.csv", b""),
        ("header.csv", b"a,b,status\n"),
        ("binary.csv", bytes(range(256)) * 20),
        ("cut.xlsx", b"PK\x03\x04" + b"\x01" * 300),
        ("one-class.csv", b"a,status\n1,x\n"),
        ("missing.csv", None),
    ],
)
def test_an_unreadable_file_gets_one_message_and_leaves_the_table_open(
    cards, tmp_path, name, contents
):
    result = cards.state.result
    if contents is not None:
        (tmp_path / name).write_bytes(contents)
    cards.open(tmp_path / name)
    assert name in cards.message
    assert cards.state.result is result
    assert cards.workspace.top.export.isEnabled()
    assert not log_path().exists()


def test_a_class_column_with_thousands_of_values_is_refused(cards):
    cards.choose(cards.workspace.top.target, "customer_id")
    assert "“customer_id” has 5,000 different values" in cards.message
    assert cards.workspace.top.target.currentText() == "status"
    assert not cards.state.history.past


def test_a_count_that_the_method_cannot_reach_is_refused_and_put_back(cards):
    count = cards.workspace.classes.lines[1].count
    count.setValue(3)
    cards.settle()
    assert "“Late”" in cards.message
    assert count.value() == 4930


def test_a_raising_plugin_is_named_and_the_method_goes_back(troubled):
    troubled.choose(troubled.workspace.method.picker, "broken")
    assert "trouble" in troubled.message
    assert troubled.workspace.method.picker.value == "smote"


@pytest.mark.parametrize("method", ["slow", "stuck"])
def test_cancel_stops_a_method_even_if_it_never_returns(troubled, method, monkeypatch):
    monkeypatch.setattr(jobs, "_FORCE_AFTER_MS", 10)
    start_method(troubled, method)
    thread = troubled.state.runner.job.thread
    troubled.window.progress.cancel.click()
    assert method.title() in troubled.message
    assert troubled.workspace.method.picker.value == "smote"
    troubled.choose(troubled.workspace.method.picker, "random-under")
    assert troubled.counts == {"Paid": 70, "Late": 70}
    troubled.wait(lambda: not thread.is_alive())


def test_opening_another_file_in_the_middle_of_a_job_shows_only_that_file(troubled):
    start_method(troubled, "slow")
    troubled.open(TWO_COLUMNS.path)
    assert troubled.counts == {"Pass": 900, "Fail": 900}
    assert troubled.workspace.preview.shown is troubled.state.result


def test_closing_in_the_middle_of_a_job_ends_it(troubled):
    start_method(troubled, "slow")
    troubled.window.close()
    assert jobs.wait_for_jobs(10)


def test_nothing_can_be_exported_while_the_result_is_behind_the_settings(troubled, tmp_path):
    start_method(troubled, "slow")
    troubled.commands.export_to(tmp_path / "out.csv")
    troubled.workspace.top.export.click()
    assert not troubled.commands.dialog.save.isEnabled()
    assert not troubled.commands.writer.busy


def test_the_plugins_dialog_reloads_and_says_why_one_did_not_load(cards):
    cards.commands.show_plugins()
    plugin_folder().mkdir()
    (plugin_folder() / "trouble.py").write_text(PLUGIN)
    (plugin_folder() / "typo.py").write_text("def (")
    cards.commands.dialog.reload.click()
    cards.settle(checks=True)
    assert "slow" in cards.workspace.method.picker.values
    assert any("“typo”" in n.text and "SyntaxError" in n.text for n in cards.state.notices)


def test_the_source_is_never_overwritten(app, tmp_path):
    source = shutil.copy(TWO_COLUMNS.path, tmp_path / "source.csv")
    (tmp_path / "link.csv").symlink_to(source)
    app.open(source)
    app.export(tmp_path / "link.csv")
    assert "is the source file" in app.commands.dialog.banner.text.text()
    assert source.read_bytes() == TWO_COLUMNS.path.read_bytes()


@pytest.mark.parametrize(
    ("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EACCES, "open in another program")]
)
def test_a_failed_export_leaves_the_existing_file(cards, tmp_path, monkeypatch, code, cause):
    def fail(*_):
        raise OSError(code, "")

    out = tmp_path / "out.csv"
    out.write_text("precious")
    monkeypatch.setattr("imbalance_gui.ui.dialogs.export.confirm", lambda *_: True)
    monkeypatch.setattr("os.fsync", fail)
    cards.export(out)
    assert cause in cards.message
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("out.csv", "precious")
    ]


def test_an_existing_file_is_replaced_only_with_consent(cards, tmp_path, monkeypatch):
    out = tmp_path / "out.csv"
    out.write_text("precious")
    monkeypatch.setattr("imbalance_gui.ui.dialogs.export.confirm", lambda *_: False)
    cards.export(out)
    assert out.read_text() == "precious"


def test_an_unexpected_error_is_plain_and_logged_without_cells(cards, monkeypatch):
    def fail(problem, *_):
        raise ValueError(problem.features.classes[1])

    monkeypatch.setattr("imbalance_gui.engine.workbench.balance", fail)
    cards.workspace.method.reroll.click()
    cards.settle()
    assert cards.message.startswith("Something went wrong")
    buttons = cards.window.banner.findChildren(QPushButton)
    next(button for button in buttons if button.text() == "Copy details").click()
    assert "ValueError" in QGuiApplication.clipboard().text()
    assert "ValueError" in log_path().read_text()
    assert "Late" not in log_path().read_text()


@pytest.mark.parametrize("text", ["{", "[]", '{"recent": 3}', '{"folders": {"open": []}}'])
def test_damaged_settings_are_reported_once_and_kept(launch, home, text):
    (home / "settings.json").write_text(text)
    assert "settings file was damaged" in launch().message
    assert (home / "settings-damaged.json").read_text() == text
    assert launch().message == ""


def test_the_settings_in_use_are_offered_after_a_crash_only(launch, home):
    first = launch()
    first.open()
    first.state.change(("ratio",), 0.25)
    folder = home / "recovery"
    first.wait(lambda: any("0.25" in file.read_text() for file in folder.glob("*.json")))
    assert launch().message == ""
    # A crash leaves the file behind with nobody holding its lock.
    shutil.copy(next(folder.glob("*.json")), folder / "crashed.json")
    first.window.close()

    second = launch()
    assert CARD_CUSTOMERS.path.name in second.message
    buttons = second.window.banner.findChildren(QPushButton)
    next(button for button in buttons if "same settings" in button.text()).click()
    second.settle()
    assert second.state.result.recipe.ratio == 0.25


def test_recent_files_and_the_theme_are_remembered(launch, cases, home):
    first = launch()
    first.open(cases / "one-hot.csv")
    first.window.menus.actions["Dark"].trigger()
    first.window.close()
    assert json.loads((home / "settings.json").read_text())["version"] == 1
    second = launch()
    assert second.window.preferences.recent_paths == [cases / "one-hot.csv"]
    assert second.window.palette().window().color().lightness() < 60
