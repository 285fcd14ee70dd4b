import json
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_gui.api import Refusal
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.recipe_file import load_recipe, parse_recipe, recipe_text
from imbalance_gui.tables.options import ReadOptions, Role

FULL = Recipe(
    read=ReadOptions(sheet="2024", header_row=0, day_first=False, merge_spellings=False),
    target="판정",
    roles={"a": Role.DROPPED},
    group="patient",
    test_share=0.25,
    scale=False,
    method="rose",
    clean="enn",
    parameters={"rose": {"spread_minority": 0.5}, "enn": {"neighbors": 4, "strict": True}},
    ratio=0.5,
    counts={"<=50K": 9},
    seed=4,
    rules=False,
    rules_off=frozenset({"b", "a"}),
    ranges={"age": (1.0, 2.5)},
    origin=True,
    shuffle=True,
    guard_formulas=False,
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=6,
)


def altered(**changes):
    return json.dumps({**json.loads(recipe_text(FULL)), **changes})


def test_every_setting_survives_saving():
    assert all(getattr(FULL, f.name) != getattr(Recipe(), f.name) for f in fields(Recipe))
    assert parse_recipe(recipe_text(FULL), "r") == FULL


def test_a_stored_recipe_of_version_1_opens_whole():
    assert load_recipe(Path(__file__).parent / "recipe-version-1.json") == FULL


def test_a_recipe_saved_again_by_notepad_opens():
    for encoding in ("utf-8-sig", "utf-16"):
        assert parse_recipe(recipe_text(FULL).encode(encoding), "r") == FULL


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        (recipe_text(FULL)[:200], "not valid JSON at line"),
        ("[" * 100_000, "not valid JSON"),
        ('{"name": "something else"}', "not a recipe"),
        (altered(version=2), "newer"),
        (altered(seed="one"), "“seed” cannot be"),
        (altered(seed=True), "“seed” cannot be"),
        (altered(ratio=float("nan")), "“ratio” cannot be"),
        (altered(roles={"a": "label"}), "“roles / a” cannot be"),
        (altered(ration=1), "“ration” is not a setting"),
    ],
    ids=range(10),
)
def test_a_damaged_recipe_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_recipe(text, "r.json")


@given(st.sampled_from(["version", *(f.name for f in fields(Recipe))]), JSON)
def test_any_value_is_either_refused_or_can_be_saved_again(name, value):
    try:
        recipe = parse_recipe(altered(**{name: value}), "r.json")
    except Refusal as refusal:
        assert "r.json" in str(refusal)
    else:
        assert parse_recipe(recipe_text(recipe).encode(), "again") == recipe


def test_changing_a_nested_setting_leaves_the_original_alone():
    changed = FULL.changed(("parameters", "enn", "neighbors"), 9)
    assert changed.values_for("enn") == {"neighbors": 9, "strict": True}
    assert FULL.values_for("enn")["neighbors"] == 4
    assert "rose" not in FULL.changed(("parameters", "rose", "spread_minority"), None).parameters
