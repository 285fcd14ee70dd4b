from dataclasses import replace

import numpy as np
import pytest

from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.summary import change_sentence, percent
from imbalance_gui.engine.workbench import Workbench

REGISTRY = Registry.load()
RECIPES = [
    Recipe(origin=True),
    Recipe(method="rose", shuffle=True),
    Recipe(method="borderline-smote-2", clean="enn", origin=True, shuffle=True, test_share=0.2),
    Recipe(parameters={"smote": {"categories": "vote"}}, shuffle=True),
]


def cells(result, wanted):
    rows = result.rows(wanted, result.recipe.origin)
    columns = [rows.cells(result.setup.table, name).to_pylist() for name in result.names]
    return list(zip(*columns, strict=True))


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("name", ["one-hot.csv", "id-and-provenance.csv", "missing-values.csv"])
def test_a_row_is_the_same_whichever_rows_are_asked_for_with_it(cases, name, recipe):
    result = Workbench(cases / name).result(recipe, REGISTRY)
    everything = cells(result, result.order)
    some = np.random.default_rng(0).choice(result.total, 7)
    assert len(everything) == result.total
    assert cells(result, result.order[some]) == [everything[place] for place in some]


def test_a_result_does_not_depend_on_what_was_asked_before(cases):
    used = Workbench(cases / "one-hot.csv")
    used.result(Recipe(parameters={"smote": {"neighbors": 20}}, ratio=0.5), REGISTRY)
    for recipe in RECIPES:
        warm, cold = (
            each.result(recipe, REGISTRY) for each in (used, Workbench(cases / "one-hot.csv"))
        )
        assert cells(warm, warm.order) == cells(cold, cold.order)


def test_tuning_redoes_only_the_plan(cases):
    workbench = Workbench(cases / "one-hot.csv")
    first = workbench.result(Recipe(), REGISTRY)
    assert workbench.result(Recipe(origin=True), REGISTRY).outcome is first.outcome
    assert workbench.result(Recipe(ratio=0.5, seed=3), REGISTRY).setup is first.setup


def test_shuffling_changes_only_the_order(cases):
    plain = Workbench(cases / "missing-labels.csv").result(Recipe(), REGISTRY)
    mixed = replace(plain, recipe=Recipe(shuffle=True))
    assert cells(mixed, mixed.order) != cells(plain, plain.order)
    assert sorted(cells(mixed, mixed.order)) == sorted(cells(plain, plain.order))


def test_origin_columns_give_way_to_the_tables_own():
    text = "Origin\tx\tstatus\n" + "".join(f"EU\t{n}.5\t{'ab'[n < 9]}\n" for n in range(30))
    result = Workbench(text).result(Recipe(origin=True), REGISTRY)
    assert result.names[3:] == ["origin_2", "source_row_2", "partner_row_2"]


def test_an_unchanged_table_is_said_to_be_unchanged(cases):
    result = Workbench(cases / "ratio-off-by-one.csv").result(Recipe(ratio=0.1), REGISTRY)
    assert change_sentence(result) == "Nothing is added or removed: the rows are unchanged."


def test_nearly_all_is_never_rounded_up_to_all():
    assert [percent(share) for share in (0.9391, 0.99983, 1)] == ["93.9%", "99.98%", "100.0%"]
