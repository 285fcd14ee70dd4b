import json

import pytest

from imbalance_gui.tables.options import Role
from imbalance_gui.ui.assets import TWO_COLUMNS

EDITS = [
    (("method",), "borderline-smote-2"),
    (("parameters", "borderline-smote-2", "neighbors"), 3),
    (("clean",), "tomek"),
    (("ratio",), 0.2),
    (("counts", "Late"), 500),
    (("seed",), 7),
    (("scale",), False),
    (("roles", "region"), Role.DROPPED),
    (("ranges", "age"), (30.0, 50.0)),
    (("rules_off",), frozenset({"range:income"})),
    (("test_share",), 0.3),
    (("origin",), True),
    (("shuffle",), True),
    (("read", "merge_spellings"), False),
]


@pytest.fixture
def saved(cards, tmp_path, monkeypatch):
    for setting, value in EDITS:
        cards.state.change(setting, value)
    cards.settle()
    monkeypatch.setattr("imbalance_gui.ui.commands.ask_to_save", lambda *_: tmp_path / "r.json")
    cards.window.menus.actions["Save recipe"].trigger()
    cards.settle()
    return tmp_path / "r.json"


def test_undo_and_redo_cover_every_setting(cards):
    recipes = [cards.state.recipe]
    for setting, value in EDITS:
        cards.state.change(setting, value)
        cards.settle()
        recipes.append(cards.state.result.recipe)
    for action, expected in (("Undo", recipes[-2::-1]), ("Redo", recipes[1:])):
        for recipe in expected:
            cards.window.menus.actions[action].trigger()
            assert cards.state.recipe == recipe
        assert not cards.window.menus.actions[action].isEnabled()
    cards.settle()
    assert cards.state.result.recipe == recipes[-1]


def test_one_drag_of_a_slider_is_one_step_to_undo(cards):
    for position in range(90, 40, -5):
        cards.workspace.classes.balance.slider.setValue(position)
    cards.state.undo()
    assert cards.workspace.classes.balance.box.value() == 100


def test_a_saved_recipe_repeats_the_file_byte_for_byte(cards, saved, tmp_path):
    cards.export(tmp_path / "first.csv")
    cards.open()
    cards.open(saved)
    cards.export(tmp_path / "second.csv")
    assert (tmp_path / "first.csv").read_bytes() == (tmp_path / "second.csv").read_bytes()


def test_a_recipe_for_other_columns_is_refused_by_name(cards, saved):
    cards.open(TWO_COLUMNS.path)
    cards.open(saved)
    assert "recipe give “customer_id” a role" in cards.message
    assert cards.state.recipe.method == "smote"


def test_a_recipe_with_a_missing_plugin_is_refused_by_name(cards, saved):
    saved.write_text(json.dumps({**json.loads(saved.read_text()), "method": "mystery"}))
    cards.open(saved)
    assert "“mystery”" in cards.message
    assert cards.state.recipe.method == "borderline-smote-2"
