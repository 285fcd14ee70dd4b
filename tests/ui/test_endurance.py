"""Long seeded sequences of actions."""

import gc
import os
import random
import shutil
import sys
from collections import Counter

import pyarrow as pa
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from imbalance_gui.engine.outcome import Outcome
from imbalance_gui.faults import log_path
from imbalance_gui.tables.options import Role
from imbalance_gui.tables.table import Table
from imbalance_gui.ui.assets import TWO_COLUMNS
from imbalance_gui.ui.fields import Chooser, SliderField

FILES = ["one-hot.csv", "one-row-class.csv", "missing-values.csv", "text-columns.csv"]
FILES += [
    "all-categorical.csv",
    "dates-day-first.csv",
    "id-and-provenance.csv",
    "merged-cells.xlsx",
]


def actions(app, rng, files):
    space, state = app.workspace, app.state

    def choose(chooser):
        chooser.setCurrentIndex(rng.randrange(chooser.count()))

    def turn(field):
        if isinstance(field, SliderField):
            field.slider.setValue(rng.randint(field.slider.minimum(), field.slider.maximum()))
        elif isinstance(field, Chooser):
            choose(field)
        else:
            field.click()

    def tune():
        forms = (space.method.form, space.method.more_form, space.method.clean_form)
        fields = [field for form in forms for field in form.fields.values()]
        turn(rng.choice([*fields, space.classes.balance, space.method.scale, space.method.rules]))

    def set_role():
        column = rng.choice(state.result.setup.table.columns)
        state.change(("roles", column.name), rng.choice(list(Role)))

    def pick():
        if space.preview.picture:
            layer = rng.choice(space.preview.picture.after)
            space.preview.pick((layer, rng.randrange(len(layer.rows))))

    def fix():
        if fixes := [notice.fix for notice in space.checks.shown if notice.fix]:
            chosen = rng.choice(fixes)
            state.change(chosen.setting, chosen.value)

    return {
        tune: 8,
        set_role: 2,
        pick: 2,
        fix: 1,
        state.undo: 2,
        state.redo: 1,
        app.window.progress.stop: 1,
        space.method.reroll.click: 1,
        app.settle: 3,
        lambda: app.window.open(rng.choice(files)): 1,
        lambda: choose(space.top.target): 0.5,
        lambda: choose(space.method.picker): 4,
        lambda: choose(space.method.clean): 1,
        lambda: choose(rng.choice([space.preview.x_axis, space.preview.y_axis])): 2,
        lambda: rng.choice(space.classes.lines).count.setValue(rng.randint(1, 400)): 2,
        lambda: space.tabs.setCurrentIndex(rng.randrange(4)): 2,
        lambda: rng.choice(space.columns.pages.buttons + space.table.filter.buttons).click(): 2,
        lambda: state.change(("test_share",), rng.choice([0.0, 0.25])): 1,
        lambda: state.change(("origin",), not state.recipe.origin): 0.5,
    }


def test_a_random_walk_raises_nothing_and_exports_what_it_shows(app, cases, tmp_path):
    rng = random.Random(int(os.environ.get("WALK_SEED", "0")))
    (tmp_path / "empty.csv").touch()
    files = [*(cases / name for name in FILES), tmp_path / "empty.csv"]
    app.open(files[0])
    weights = actions(app, rng, files)
    for stretch in range(8):
        for act in rng.choices(list(weights), list(weights.values()), k=250):
            act()
            QApplication.processEvents()
        app.workspace.tabs.setCurrentWidget(app.workspace.preview)
        app.settle()
        assert not log_path().exists(), log_path().read_text()
        result = app.state.result
        assert app.workspace.preview.shown is result
        assert result.recipe == app.state.recipe
        shown = {line.name: line.count.value() for line in app.workspace.classes.lines}
        rows = app.exported_rows(tmp_path / f"{stretch}.csv")
        assert Counter(filter(None, (row[result.setup.target] for row in rows))) == shown


def footprint():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    held = Counter(type(thing) for thing in gc.get_objects())
    counts = (held[Table], held[Outcome], len(QApplication.allWidgets()))
    return counts, sys.getallocatedblocks(), pa.total_allocated_bytes()


def test_memory_stays_flat_over_many_changes_and_files(app, tmp_path):
    files = [shutil.copy(TWO_COLUMNS.path, tmp_path / f"{n}.csv") for n in range(2)]

    def use(opens):
        for n in range(opens):
            app.open(files[n % 2])
            for position in range(10):
                app.workspace.classes.balance.slider.setValue(50 + position)
                app.settle()
        app.settle(checks=True)
        return footprint()

    (counts, blocks, arrow), (counts_after, blocks_after, arrow_after) = use(4), use(50)
    assert all(after <= before for before, after in zip(counts, counts_after, strict=True))
    assert blocks_after - blocks < 5_000
    assert arrow_after - arrow < 100_000
