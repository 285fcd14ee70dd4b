import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from imbalance_gui.ui.window import MainWindow


@pytest.fixture
def active(cards):
    cards.window.activateWindow()
    cards.wait(cards.window.isActiveWindow)
    return cards


def type_into(box, text):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)


def test_undo_takes_back_a_number_that_was_just_entered(active):
    seed = active.workspace.method.seed
    type_into(seed, "42\r")
    active.settle()
    assert active.state.recipe.seed == 42
    QTest.keySequence(seed, QKeySequence.StandardKey.Undo)
    assert (active.state.recipe.seed, seed.value()) == (0, 0)


def test_undo_while_typing_changes_only_the_text(active):
    active.state.change(("ratio",), 0.5)
    seed = active.workspace.method.seed
    type_into(seed, "42")
    QTest.keySequence(seed, QKeySequence.StandardKey.Undo)
    assert (active.state.recipe.ratio, seed.text()) == (0.5, "0")


def test_clicking_a_button_first_enters_the_number_being_typed(active):
    type_into(active.workspace.method.seed, "42")
    more = active.workspace.method.more_button
    spot = more.mapTo(active.window, more.rect().center())
    QTest.mouseClick(active.window.windowHandle(), Qt.MouseButton.LeftButton, pos=spot)
    assert active.state.recipe.seed == 42


def test_a_refused_count_can_be_typed_over(active):
    count = active.workspace.classes.lines[1].count
    type_into(count, "2\r")
    active.settle()
    assert "cannot reach 2" in active.message
    assert count.lineEdit().selectedText() == count.text()


def test_enter_presses_the_button_that_has_the_focus(active, tmp_path):
    QTest.keyClick(active.workspace.top.export, Qt.Key.Key_Return)
    dialog = active.commands.dialog
    dialog.name.setText(str(tmp_path / "out.csv"))
    close = next(it for it in dialog.findChildren(QPushButton) if it.text() == "Close")
    QTest.keyClick(close, Qt.Key.Key_Return)
    active.settle()
    assert (active.commands.dialog, (tmp_path / "out.csv").exists()) == (None, False)


def test_a_notice_that_still_holds_keeps_the_focus(active):
    active.settle(checks=True)
    checks = active.workspace.checks
    before, buttons = checks.shown, checks.findChildren(QPushButton)
    fix = next(it for it in buttons if it.text() == "Set test rows aside")
    fix.setFocus()
    active.state.change(("method",), "random-under")
    active.settle(checks=True)
    assert checks.shown != before
    assert fix.hasFocus()


def test_escape_while_the_methods_load_does_not_leave_a_dead_window(app):
    window = MainWindow()
    escape = window.menus.actions["Cancel the work under way"]
    app.wait(lambda: escape.trigger() or window.session is not None, seconds=10)
    assert window.menus.actions["Plugins"].isEnabled()
    window.close()
    window.deleteLater()
