"""Ranges within categories, lookups and orders."""

import numpy as np
import pytest

DAY = 86400
BETWEEN = ("within", "lookup", "order", "formula")


@pytest.mark.parametrize(("rows", "children"), [(80, 20), (30_000, 30)])
def test_children_stay_under_18_however_rare_they_are(lab, rng, how, rows, children):
    is_child = np.arange(rows) < children
    age = np.where(is_child, rng.integers(0, 18, rows), rng.integers(18, 90, rows))
    table = lab({"age": age, "work": np.where(is_child, "child", rng.choice(["a", "b"], rows))})
    new = table.new(how, 20_000)
    assert ((new["age"] < 18) == (new["work"] == "child")).all()
    assert len(table.texts("within")) == 1


def test_a_pickup_has_no_fee(lab, rng, how):
    kind = rng.choice(["pickup", "post", "courier"], 60)
    new = lab({"fee": np.where(kind == "pickup", 0, rng.uniform(2, 9, 60).round(2)), "kind": kind})
    new = new.new(how)
    assert ((new["fee"] == 0) == (new["kind"] == "pickup")).all()


def test_a_name_fixes_its_code_even_with_few_rows_each(lab, rng, how):
    codes = rng.choice(10_000, 150, replace=False)
    item = rng.integers(0, 150, 400)
    new = lab({"code": codes[item], "name": item.astype(str), "x": rng.normal(size=400)}).new(how)
    assert (new["code"] == codes[new["name"].astype(int)]).all()


def test_a_blank_total_means_a_new_customer(lab, rng, how):
    tenure = np.where(np.arange(500) < 8, 0, rng.integers(1, 70, 500))
    total = np.where(tenure == 0, np.nan, rng.uniform(1, 99, 500).round(2))
    new = lab({"tenure": tenure, "total": total, "other": rng.normal(size=500)}).new(how)
    assert (np.isnan(new["total"]) == (new["tenure"] == 0)).all()


def test_a_code_keeps_its_price_and_its_region(lab, rng, how):
    prices, item = rng.uniform(1, 99, 15).round(2), rng.integers(0, 15, 150)
    region = np.array(["north", "south"])[item % 2]
    table = lab({"code": 100 + item, "price": prices[item], "region": region})
    new = table.new(how)
    assert (new["price"] == prices[new["code"].astype(int) - 100]).all()
    assert ((new["code"] % 2 == 0) == (new["region"] == "north")).all()


def test_a_number_still_varies_within_its_band(lab, rng, how):
    score = rng.integers(0, 100, 600)
    new = lab({"score": score, "grade": np.digitize(score, [50, 60, 85])}).new(how)
    assert (new["grade"] == np.digitize(new["score"], [50, 60, 85])).all()
    assert np.mean(new["score"] == score[new["parent"]]) < 0.3


def test_a_chain_is_listed_by_its_links_and_kept_whole(lab, rng, how):
    values = np.sort(rng.integers(-80, 0, (5, 300)), axis=0)
    table = lab(dict(zip("abcde", values, strict=True)))
    links = {rule.columns for rule in table.rules if rule.kind == "order"}
    assert links == {("a", "b"), ("b", "c"), ("c", "d"), ("d", "e")}
    new = table.new(how)
    gaps = np.diff([new[name] for name in "abcde"], axis=0)
    assert gaps.min() >= 0
    assert np.mean(gaps == 0) < 2 * np.mean(np.diff(values, axis=0) == 0)
    assert np.mean([new[name] for name in "abcde"]) == pytest.approx(values.mean(), abs=1)


def test_a_long_chain_does_not_collapse_into_copies(lab, rng):
    months = rng.exponential(size=(12, 300)).cumsum(axis=0).round(2)
    new = lab({f"m{n}": values for n, values in enumerate(months)}).new("noise")
    values = np.array([new[f"m{n}"] for n in range(12)])
    assert np.diff(values, axis=0).min() >= 0
    assert np.mean(values == months[:, new["parent"]]) < 0.05


def test_order_holds_across_a_blank_link(lab, rng, how):
    a, b, c = np.sort(rng.uniform(0, 50, (3, 300)).round(1), axis=0)
    new = lab({"a": a, "b": np.where(rng.random(300) < 0.4, np.nan, b), "c": c}).new(how)
    assert (new["a"] <= new["c"]).all()


def test_shipping_follows_ordering_by_no_more_than_it_ever_did(lab, rng, how):
    ordered = rng.integers(19_000, 20_000, 50) * DAY
    columns = {"ordered": ordered, "shipped": ordered + (np.arange(50) % 6 + 1) * DAY}
    table = lab(columns, dates=columns, steps=dict.fromkeys(columns, DAY))
    assert table.texts("order") == ["“shipped” is 1 day to 6 days after “ordered”."]
    new = table.new(how)
    assert set((new["shipped"] - new["ordered"]) / DAY) == {1, 2, 3, 4, 5, 6}
    assert np.mean(new["ordered"] == ordered[new["parent"]]) < 0.15


def test_one_row_out_of_order_among_many_refutes_it(lab, rng):
    low, high = np.sort(rng.uniform(0, 50, (2, 40_000)).round(3), axis=0)
    low[123], high[123] = 30, 20
    assert not lab({"low": low, "high": high}).texts("order")


@pytest.mark.parametrize("rows", [6, 15, 40, 150])
@pytest.mark.parametrize("copies", [1, 3])
def test_unrelated_columns_grow_next_to_no_rules(lab, rows, copies):
    found = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        columns = {f"x{n}": rng.normal(n, 1 + n, rows).round(2) for n in range(4)}
        columns |= {f"k{n}": rng.poisson(2 + 2 * n, rows) for n in range(3)}
        columns |= {f"c{n}": rng.choice(list("abcd"), rows) for n in range(3)}
        table = lab({name: np.tile(values, copies) for name, values in columns.items()})
        found += [text for kind in BETWEEN for text in table.texts(kind)]
    assert len(found) <= 1, found
