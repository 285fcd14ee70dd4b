from datetime import UTC, datetime
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtGui import QFontMetrics, QPainter, QPicture
from PySide6.QtWidgets import QApplication

from imbalance_gui.engine.picture import Scale
from imbalance_gui.ui.names import shortened_together
from imbalance_gui.ui.preview.axes import ScaleAxis
from imbalance_gui.ui.preview.dates import date_ticks

LEVELS = ("Multi-vehicle collision", "Parked car", "Single vehicle collision", "Theft")


def moment(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


@pytest.fixture
def plot(qtbot):
    made = pg.PlotWidget(axisItems={side: ScaleAxis(side) for side in ("bottom", "left")})
    qtbot.addWidget(made)
    made.resize(320, 320)
    made.show()
    return made


def show(plot, side, title="kind", levels=None):
    axis = plot.getAxis(side)
    axis.show_scale(Scale(title, title, np.zeros(1), 0, 1, 0, None, levels))
    ends = (-0.5, len(levels or LEVELS) - 0.5)
    plot.setRange(xRange=ends, yRange=ends, padding=0)
    for _ in range(3):  # An axis learns its width by being drawn.
        plot.grab()
        QApplication.processEvents()
    return axis


def names_drawn(axis):
    picture = QPicture()
    with QPainter(picture) as painter:
        return [(area, text) for area, _, text in axis.generateDrawSpecs(painter)[2]]


@pytest.mark.parametrize("side", ["bottom", "left"])
def test_a_few_categories_are_all_named_and_many_never_overlap(plot, side):
    assert len(names_drawn(show(plot, side, levels=LEVELS))) == len(LEVELS)
    for levels in (LEVELS, tuple(f"Model number {n}" for n in range(60))):
        areas = [area for area, _ in names_drawn(show(plot, side, levels=levels))]
        assert len(areas) > 2
        assert not any(first.intersects(second) for first, second in pairwise(areas))


@pytest.mark.parametrize("side", ["bottom", "left"])
def test_a_title_of_any_length_is_centred_and_inside_its_axis(plot, side):
    for title in ("x", "Average monthly spending on groceries " * 3, "age in years"):
        axis = show(plot, side, title)
        area = axis.label.mapRectToParent(axis.label.boundingRect())
        start, end, length = (
            (area.left(), area.right(), axis.width())
            if side == "bottom"
            else (area.top(), area.bottom(), axis.height())
        )
        assert start == pytest.approx(length - end, abs=3)
        assert start > -4


def test_names_that_differ_only_at_their_ends_stay_different(qtbot, qapp):
    names = [f"Escalated to the second line for reason {n}" for n in range(3)]
    assert len(set(shortened_together(names, QFontMetrics(qapp.font()), 90))) == 3


@pytest.mark.parametrize(
    ("low", "high", "first", "name"),
    [
        ("2015-01-02", "2015-03-01", "2015-01-15", "15 Jan\n2015"),
        ("2019-01-10", "2020-12-31", "2019-07-01", "Jul\n2019"),
        ("1931-01-01", "2015-01-01", "1940-01-01", "1940"),
        ("2024-02-29 01:00", "2024-02-29 23:00", "2024-02-29 06:00", "06:00\n29 Feb"),
    ],
)
def test_dates_get_several_round_ticks(low, high, first, name):
    ticks = date_ticks(moment(low), moment(high), (moment(high) - moment(low)) / 5)
    assert next(iter(ticks.items())) == (moment(first), name)
    assert 3 <= len(ticks) <= 5


def test_zooming_out_past_the_calendar_leaves_no_ticks():
    assert date_ticks(-1e18, 1e18, 1e17) == date_ticks(1e15, 1e15 + 9, 1) == {}
