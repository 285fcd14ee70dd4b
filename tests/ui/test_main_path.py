"""From opening a table to the exported file."""

import csv
from collections import Counter

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QPushButton

from imbalance_gui.cli import main
from imbalance_gui.engine.registry import Registry
from imbalance_gui.tables.options import Role
from imbalance_gui.ui.assets import CARD_CUSTOMERS, TWO_COLUMNS

CORE = [method.id for method in Registry.load().methods if method.common]


def press(parent, text):
    next(b for b in parent.findChildren(QPushButton) if b.text() == text and b.isVisible()).click()


def type_into(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def test_an_example_opens_from_the_start_page_and_is_called_made_up(app):
    press(app.window.start, "Card customers")
    app.settle()
    assert app.window.windowTitle().startswith("made-up-card-customers.csv")
    assert "made-up data" in app.workspace.top.about.text()
    assert app.workspace.top.target.currentText() == "status"
    assert "“Paid” is 98.6% accurate" in app.workspace.classes.guess.text()
    assert app.window.status.text() == "Adds 4,860 “Late” rows. Removes none."


def test_a_dropped_file_opens_and_is_never_moved(app, cases):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(cases / "too-few-for-k.csv")])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    event = QDropEvent(QPointF(9, 9), actions, data, buttons, keys)
    app.window.dropEvent(event)
    app.settle(checks=True)
    assert event.dropAction() == Qt.DropAction.CopyAction
    assert app.counts == {"ok": 60, "fault": 60}
    assert any("3 neighbours" in notice.text for notice in app.workspace.checks.shown)


def test_pasted_cells_open_as_a_table(app):
    rows = [f"{n}.5\t{'b' if n % 4 else 'a'}" for n in range(24)]
    QGuiApplication.clipboard().setText("\n".join(["size\tkind", *rows]))
    app.window.menus.actions["Paste cells as a table"].trigger()
    app.settle()
    assert app.counts == {"b": 18, "a": 18}


@pytest.mark.parametrize("method", CORE)
def test_the_export_is_what_was_previewed_and_what_the_command_line_writes(cards, method, tmp_path):
    cards.choose(cards.workspace.method.picker, method)
    cards.workspace.classes.balance.slider.setValue(50)
    cards.workspace.tabs.setCurrentWidget(cards.workspace.table)
    cards.settle()
    shown = {line.name: line.count.value() for line in cards.workspace.classes.lines}
    rows = cards.exported_rows(tmp_path / "window.csv")

    assert Counter(row["status"] for row in rows) == shown
    assert shown["Late"] / shown["Paid"] == pytest.approx(0.5, abs=0.001)
    cells = cards.workspace.table.view.cells
    assert cells.rowCount() == len(rows)
    for place in (0, len(rows) // 2, len(rows) - 1):
        assert [cells.text(place, n) for n in range(len(cells.names))] == [*rows[place].values()]
    assert f"Wrote {len(rows):,} rows" in cards.message

    other = tmp_path / "command.csv"
    arguments = ["--target=status", f"--method={method}", "--ratio=0.5", f"--output={other}"]
    assert main(["balance", str(CARD_CUSTOMERS.path), *arguments]) == 0
    assert other.read_bytes() == (tmp_path / "window.csv").read_bytes()


def test_real_rows_come_first_unchanged_and_new_ones_get_fresh_identifiers(cards, tmp_path):
    rows = cards.exported_rows(tmp_path / "out.csv")
    with CARD_CUSTOMERS.path.open(newline="") as file:
        real = list(csv.DictReader(file))
    assert rows[: len(real)] == real
    assert len({row["customer_id"] for row in rows}) == len(rows)
    assert all(row["age"].isdigit() for row in rows)


def test_a_typed_count_is_met_until_the_slider_is_used_again(cards, qtbot):
    classes = cards.workspace.classes
    type_into(qtbot, classes.lines[1].count, "1,234")
    cards.settle()
    assert cards.counts == {"Paid": 4930, "Late": 1234}
    type_into(qtbot, classes.balance.box, "12,5")
    cards.settle()
    assert cards.counts == {"Paid": 4930, "Late": 616}


def test_the_form_is_drawn_from_the_methods_parameters(cards):
    panel = cards.workspace.method
    for method in cards.state.registry.methods:
        panel.picker.setCurrentIndex(panel.picker.values.index(method.id))
        assert {*panel.form.fields, *panel.more_form.fields} == {p.name for p in method.parameters}
        assert panel.summary.text() == method.summary


def test_a_parameter_changes_the_result_and_can_be_reset(cards):
    form = cards.workspace.method.form
    before = cards.state.result.outcome.partner
    form.fields["neighbors"].slider.setValue(1)
    cards.settle()
    outcome = cards.state.result.outcome
    assert len(set(zip(outcome.source, outcome.partner, strict=True))) == 70
    form.resets["neighbors"].click()
    cards.settle()
    assert form.fields["neighbors"].box.value() == 5
    assert (cards.state.result.outcome.partner == before).all()


def test_then_clean_removes_rows_after_adding(app):
    app.open(TWO_COLUMNS.path)
    app.choose(app.workspace.method.clean, "enn")
    app.settle(checks=True)
    assert sum(app.counts.values()) < 1800
    assert any("then removed" in notice.text for notice in app.state.notices)
    app.choose(app.workspace.method.picker, "random-under")
    assert app.counts == {"Pass": 75, "Fail": 75}


def test_the_class_column_can_be_changed(cards):
    cards.choose(cards.workspace.top.target, "card")
    assert [line.name for line in cards.workspace.classes.lines] == ["Classic", "Gold", "Platinum"]
    assert cards.state.result.setup.roles["status"] is Role.CATEGORY


def test_a_checks_button_sets_test_rows_aside_and_both_files_are_written(cards, tmp_path):
    cards.settle(checks=True)
    cards.settle()
    press(cards.workspace.checks, "Set test rows aside")
    cards.settle()
    assert cards.counts == {"Paid": 3944, "Late": 3944}
    training = cards.exported_rows(tmp_path / "out.csv")
    with (tmp_path / "out-test.csv").open(newline="") as file:
        test = list(csv.DictReader(file))
    assert Counter(row["status"] for row in test) == {"Paid": 986, "Late": 14}
    assert not {row["customer_id"] for row in test} & {row["customer_id"] for row in training}


def test_origin_columns_are_a_tick_away(cards, tmp_path):
    cards.workspace.top.export.click()
    cards.commands.dialog.ticks["origin"].click()
    cards.commands.dialog.reject()
    rows = cards.exported_rows(tmp_path / "out.csv")
    assert Counter(row["origin"] for row in rows) == {"real": 5000, "synthetic": 4860}
    assert rows[int(rows[-1]["source_row"]) - 1]["status"] == "Late"


def test_read_options_show_a_live_preview_and_apply_only_on_use(app, cases):
    app.open(cases / "row-order.csv")
    app.commands.change_reading()
    dialog = app.commands.dialog
    app.choose(dialog.choosers["header_row"], 0)
    assert dialog.view.cells.names[0] == "Column 1"
    assert app.state.result.setup.table.rows == 100
    dialog.use.click()
    app.settle()
    assert app.state.result.setup.table.rows == 101


def test_every_method_has_a_picture_in_the_list(cards):
    picker = cards.workspace.method.picker
    picker.showPopup()
    cards.wait(lambda: len(picker.pictures) == len(picker.methods))
    assert not picker.view().grab().isNull()
    picker.hidePopup()
    assert all(picker.pictures.values())
