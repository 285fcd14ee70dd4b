"""Text stays text, nothing is clipped, and every control has a name."""

import csv
import html

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QScrollArea,
    QSlider,
    QWidget,
)

from imbalance_gui.engine.picture import Mark
from imbalance_gui.ui.preview.tab import row_tip
from imbalance_gui.ui.window import MainWindow

MARKUP = "<img src=x><b>&amp;"


@pytest.fixture
def awkward(app, tmp_path):
    """Twenty classes, and long, Korean and markup-like names."""
    rng = np.random.default_rng(0)
    path = tmp_path / f"{'아주 긴 파일 이름 ' * 6}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([f"{MARKUP} x", "매우 긴 열 이름입니다 " * 12, "status"])
        for n in range(20):
            name = f"{MARKUP} {'분류 ' * n}{n}"
            writer.writerows([*rng.normal(n, 3, 2).round(2), name] for _ in range(60 - 2 * n))
    app.open(path)
    app.settle(checks=True)
    return app


def every_page(app):
    for tab in range(app.workspace.tabs.count()):
        app.workspace.tabs.setCurrentIndex(tab)
        for page in app.workspace.columns.pages.buttons if tab == 1 else [None]:
            if page:
                page.click()
            app.settle()
            yield


def as_shown(rich_text):
    document = QTextDocument()
    document.setHtml(rich_text)
    return document.toPlainText()


def test_users_text_is_never_read_as_markup(awkward):
    preview = awkward.workspace.preview
    assert MARKUP in as_shown(preview.before.getAxis("bottom").labelString())
    tip = row_tip(preview.shown, preview.picture, (preview.picture.before[0], 0))
    assert as_shown(tip).count(MARKUP) == 2
    for _ in every_page(awkward):
        for widget in awkward.window.findChildren(QWidget):
            assert "<img" not in widget.toolTip()
            if "<img" in html.unescape(widget.toolTip()):
                assert MARKUP in as_shown(widget.toolTip())
            if isinstance(widget, QLabel) and "<img" in widget.text():
                assert widget.textFormat() == Qt.TextFormat.PlainText


def test_everything_fits_a_small_screen(awkward):
    for _ in every_page(awkward):
        least = awkward.window.minimumSizeHint()
        assert (least.width() <= 1280, least.height() <= 680) == (True, True)
        for area in awkward.window.findChildren(QScrollArea):
            if area.isVisible():
                assert area.widget().width() <= area.viewport().width()


def test_every_control_has_an_accessible_name_and_takes_the_keyboard(cards):
    kinds = (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider, QAbstractItemView)
    for _ in every_page(cards):
        for widget in cards.workspace.findChildren(QWidget):
            is_part = isinstance(widget, QHeaderView) or isinstance(widget.parent(), kinds)
            if isinstance(widget, kinds) and widget.isVisible() and not is_part:
                assert widget.accessibleName(), widget
                assert widget.focusPolicy() != Qt.FocusPolicy.NoFocus, widget.accessibleName()


def test_a_first_window_leaves_room_for_its_frame(app):
    window = MainWindow()
    assert window.height() < window.screen().availableSize().height() - 20
    window.close()
    window.deleteLater()


def test_a_taller_window_shows_more_classes(awkward):
    heights = []
    for height in (680, 1000):
        awkward.window.resize(1280, height)
        awkward.settle()
        heights.append((awkward.workspace.classes.height(), awkward.workspace.method.height()))
    assert heights[1][0] > heights[0][0] + 200
    assert min(method for _, method in heights) > 200


def test_with_many_classes_one_legend_entry_hides_all_new_rows(awkward):
    preview = awkward.workspace.preview
    texts = [preview.legend.item(n).text() for n in range(preview.legend.count())]
    assert (len(set(texts)), texts[-1]) == (21, "New")
    preview.legend.itemClicked.emit(preview.legend.item(1))
    assert {layer.index for layer in preview.after.cloud.layers} == set(range(20)) - {1}
    preview.legend.itemClicked.emit(preview.legend.item(20))
    assert {layer.mark for layer in preview.after.cloud.layers} == {Mark.REAL}


def test_the_export_dialog_grows_for_a_long_sentence(cards):
    cards.commands.export()
    dialog = cards.commands.dialog
    dialog.with_test.click()
    dialog.name.setText(f"{'a long name ' * 4}.csv")
    cards.settle(checks=True)
    assert dialog.summary.height() > dialog.summary.fontMetrics().height()
    assert dialog.group.height() >= dialog.group.sizeHint().height()


def test_every_choice_of_a_parameter_fits_its_box(cards):
    panel = cards.workspace.method
    for method in cards.state.registry.methods:
        panel.form.show_values(method, {})
        cards.settle()
        for field in panel.form.findChildren(QComboBox):
            if field.isVisible():
                assert field.view().sizeHintForColumn(0) < field.width() - 24, method.id
