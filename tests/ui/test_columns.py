import pytest
from PySide6.QtCore import Qt

from imbalance_gui.tables.options import Role
from imbalance_gui.ui.columns.roles import HIGH, LOW, ROLE


def show_page(app, position):
    app.workspace.tabs.setCurrentWidget(app.workspace.columns)
    app.workspace.columns.pages.buttons[position].click()
    app.settle()


def cell(app, name, part):
    model = app.workspace.columns.roles.model
    return model.index([line.column.name for line in model.lines].index(name), part)


def test_a_role_is_changed_by_clicking_it(cards, qtbot, tmp_path):
    show_page(cards, 0)
    view, index = cards.workspace.columns.roles.view, cell(cards, "region", ROLE)
    qtbot.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center()
    )
    editor = view.indexWidget(index)
    assert Role.NUMBER not in editor.values
    editor.setCurrentIndex(editor.values.index(Role.DROPPED))
    editor.activated.emit(editor.currentIndex())
    cards.settle()
    assert index.data() == "Left out"
    assert "region" not in cards.exported_rows(tmp_path / "out.csv")[0]


def test_a_tightened_range_holds_in_new_rows_and_clearing_it_restores_it(cards, tmp_path):
    show_page(cards, 0)
    model = cards.workspace.columns.roles.model
    model.setData(cell(cards, "limit used (%)", HIGH), "60")
    rows = cards.exported_rows(tmp_path / "out.csv")
    assert max(float(row["limit used (%)"]) for row in rows[5000:]) <= 60
    model.setData(cell(cards, "limit used (%)", HIGH), "")
    assert cards.state.recipe.ranges == {}


@pytest.mark.parametrize("text", ["old", "inf", "999"])
def test_a_bad_range_gets_a_message_and_changes_nothing(cards, text):
    show_page(cards, 0)
    cards.workspace.columns.roles.model.setData(cell(cards, "age", LOW), text)
    cards.settle()
    assert "The range of “age”" in cards.message
    assert cell(cards, "age", LOW).data() == "19"


def test_a_rule_holds_until_it_is_switched_off(cards):
    def unbalanced_sums():
        outcome = cards.state.result.outcome
        new = outcome.numbers(["balance", "purchases", "cash advances"], outcome.new)
        return (abs(new["balance"] - new["purchases"] - new["cash advances"]) > 0.005).sum()

    show_page(cards, 1)
    assert unbalanced_sums() == 0
    rules = cards.workspace.columns.rules.list
    rules.findItems("“balance” =", Qt.MatchFlag.MatchContains)[0].setCheckState(
        Qt.CheckState.Unchecked
    )
    cards.settle()
    assert unbalanced_sums() > 0


def test_the_most_distorted_column_is_plotted_first(cards):
    show_page(cards, 2)
    page = cards.workspace.columns.shifts
    page.grab()
    distortions = [shift.distortion for shift in page.shifts]
    assert len(distortions) == page.view.model().rowCount() == 12
    assert distortions == sorted(distortions, reverse=True)


def test_the_table_filters_to_real_new_and_removed_rows(cards):
    table = cards.workspace.table
    cards.workspace.tabs.setCurrentWidget(table)
    for method, expected in (
        ("smote", [9860, 5000, 4860, 0]),
        ("random-under", [140, 140, 0, 4860]),
    ):
        cards.choose(cards.workspace.method.picker, method)
        for button, rows in zip(table.filter.buttons, expected, strict=False):
            button.click()
            cards.settle()
            assert table.view.cells.rowCount() == rows
