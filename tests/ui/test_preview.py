from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage

from imbalance_gui.engine.picture import Layer, Mark
from imbalance_gui.palette import class_color
from imbalance_gui.ui.assets import TWO_COLUMNS
from imbalance_gui.ui.preview.markers import rendered
from imbalance_gui.ui.preview.tab import row_tip


@pytest.fixture
def flat(app):
    app.open(TWO_COLUMNS.path)
    return app


def layer_of(plot, mark, index=1):
    return next(it for it in plot.cloud.layers if it.mark is mark and it.index == index)


def on_screen(plot, layer, place):
    return plot.mapFromScene(plot.box.mapViewToScene(QPointF(layer.x[place], layer.y[place])))


def test_the_points_drawn_are_the_rows_exported(flat, tmp_path):
    new = layer_of(flat.workspace.preview.after, Mark.NEW)
    rows = flat.exported_rows(tmp_path / "out.csv")[975:]
    assert new.x.tolist() == [float(row["width"]) for row in rows]
    assert new.y.tolist() == [float(row["depth"]) for row in rows]


def test_a_rare_row_is_painted_where_the_axes_say(flat):
    plot = flat.workspace.preview.after
    rare = layer_of(plot, Mark.REAL)
    image = plot.viewport().grab().toImage()
    colors = [image.pixelColor(on_screen(plot, rare, place)) for place in range(len(rare.x))]
    assert sum(color == QColor(class_color(1)) for color in colors) > 0.8 * len(colors)


def test_both_plots_pan_and_zoom_together_and_tuning_keeps_the_view(flat):
    preview = flat.workspace.preview
    whole = preview.before.box.viewRange()
    preview.after.box.setRange(xRange=(40, 60), yRange=(20, 30), padding=0)
    flat.workspace.method.reroll.click()
    flat.settle()
    assert preview.before.box.viewRange() == [[40, 60], [20, 30]]
    flat.window.menus.actions["Fit"].trigger()
    assert preview.after.box.viewRange() == whole


def test_clicking_a_new_point_shows_its_parents(flat, qtbot):
    preview = flat.workspace.preview
    new, rare = layer_of(preview.after, Mark.NEW), layer_of(preview.after, Mark.REAL)
    loneliest = np.hypot(new.x[:, None] - rare.x, new.y[:, None] - rare.y).min(axis=1).argmax()
    spot = on_screen(preview.after, new, loneliest)
    qtbot.mouseClick(preview.after.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    cells = preview.family.cells
    assert preview.family.isVisible()
    assert [cells.text(row, 2) for row in range(3)] == ["Fail"] * 3
    child, *parents = (float(cells.text(row, 0)) for row in range(3))
    assert min(parents) <= child <= max(parents)


def test_hovering_names_the_row_and_its_cells(flat):
    preview = flat.workspace.preview
    rare = layer_of(preview.before, Mark.REAL)
    point = preview.before.cloud.nearest(QPointF(rare.x[3], rare.y[3]))
    tip = row_tip(preview.shown, preview.picture, point)
    assert f"Row {rare.rows[3] + 1}<" in tip
    assert f">{rare.x[3]}<" in tip


def test_tags_and_removed_rows_are_marked_and_can_be_hidden(flat, qtbot):
    preview = flat.workspace.preview
    flat.choose(flat.workspace.method.picker, "borderline-smote-1")
    tags = [it.name.lower() for it in preview.before.cloud.layers if it.mark is Mark.TAG]
    assert ["danger" in tags[0], "noise" in tags[1]] == [True, True]
    flat.choose(flat.workspace.method.picker, "random-under")
    assert len(layer_of(preview.after, Mark.REMOVED, 0).rows) == 825
    removed = preview.legend.findItems("Removed", Qt.MatchFlag.MatchExactly)[0]
    spot = preview.legend.visualItemRect(removed).center()
    qtbot.mouseClick(preview.legend.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert {layer.mark for layer in preview.after.cloud.layers} == {Mark.REAL}


def test_hundreds_of_tags_do_not_black_out_their_rows_and_are_plain_when_zoomed_in(flat):
    x, y = np.random.default_rng(0).random((2, 900))
    x[0] = y[0] = 2
    tags = Layer(Mark.TAG, 0, "danger", x, y, np.arange(900))

    def ink(view):
        image = rendered([tags], view, QSizeF(200, 200), 1).toImage()
        return np.array([image.pixelColor(n % 200, n // 200).alphaF() for n in range(200**2)])

    assert ink(QRectF(0, 0, 1, 1)).mean() < 0.25
    assert ink(QRectF(1.5, 1.5, 1, 1)).max() > 0.65


def test_any_column_or_component_can_be_an_axis(app, cases):
    for name in ("dates-day-first.csv", "text-columns.csv", "all-categorical.csv"):
        app.open(cases / name)
        preview = app.workspace.preview
        for axis in preview.x_axis.values:
            app.choose(preview.x_axis, axis)
            app.choose(preview.y_axis, axis)
            preview.grab()
            assert [scale.axis for scale in preview.picture.scales] == [axis, axis]


def test_plots_save_as_png_and_svg_and_go_to_the_clipboard(flat, tmp_path, monkeypatch):
    for name in ("plots.png", "plots.svg"):
        monkeypatch.setattr(
            "imbalance_gui.ui.commands.ask_to_save", lambda *_, n=name: tmp_path / n
        )
        flat.commands.save_picture()
        flat.settle()
    canvas = flat.workspace.preview.canvas
    assert QImage(tmp_path / "plots.png").width() > canvas.width()
    drawing = ElementTree.parse(tmp_path / "plots.svg").getroot()
    assert "After: 1,800 rows" in "".join(drawing.itertext()).replace("\xa0", " ")
    assert all(
        it.get("font-family").endswith(", sans-serif")
        for it in drawing.iter()
        if it.get("font-family")
    )
    flat.commands.copy_picture()
    assert not QGuiApplication.clipboard().image().isNull()
