"""Many rules at once, and the user's choices."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imbalance_gui.messages import Cancelled
from imbalance_gui.rules import Parents, Rulebook, find_rules


def planted(seed, rows=150, decimals=2, sign=1, blanks=0.0):
    """Orders that share columns with a sum, a product, a category's range and a placeholder."""
    rng = np.random.default_rng(seed)
    kind = rng.choice(["small", "large", "other"], rows)
    units = np.where(kind == "small", rng.integers(1, 6, rows), rng.integers(6, 40, rows))
    price = (sign * rng.uniform(1, 60, rows)).round(decimals)
    goods = (units * price).round(decimals)
    fee = np.where(rng.random(rows) < 0.6, 0, rng.uniform(3, 90, rows).round(decimals))
    total = (goods + fee).round(decimals)
    paid = (total - rng.exponential(60, rows)).round(decimals)
    columns = {"kind": kind, "units": units, "price": price, "goods": goods, "fee": fee}
    columns |= {"total": total, "paid": paid, "free": rng.normal(size=rows)}
    columns["cleared"] = (paid - rng.exponential(60, rows)).round(decimals)
    for name in ("paid", "price"):
        columns[name] = np.where(rng.random(rows) < blanks, np.nan, columns[name])
    return columns


def assert_adds_up(new):
    assert np.nanmax(np.abs(new["goods"] - new["units"] * new["price"])) < 1e-6
    assert np.abs(new["total"] - new["goods"] - new["fee"]).max() < 1e-6


@settings(max_examples=40)
@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(80, 500),
    decimals=st.integers(0, 3),
    sign=st.sampled_from([1, -1]),
    blanks=st.sampled_from([0, 0.15]),
    how=st.sampled_from(["blend", "outward", "noise"]),
)
def test_no_planted_rule_is_broken(lab, seed, rows, decimals, sign, blanks, how):
    real = planted(seed, rows, decimals, sign, blanks)
    new = lab(real).new(how, 600, seed)
    assert_adds_up(new)
    assert not (new["paid"] > new["total"]).any()
    assert not (new["cleared"] > new["paid"]).any()
    assert (new["cleared"] <= new["total"]).all()
    assert ((new["units"] < 6) == (new["kind"] == "small")).all()
    assert ((new["fee"] == 0) == (real["fee"][new["parent"]] == 0)).all()
    for name in real.keys() - {"kind", "free"}:
        assert np.nanmin(real[name]) <= np.nanmin(new[name])
        assert np.nanmax(new[name]) <= np.nanmax(real[name])
        assert np.array_equal(new[name], new[name].round(decimals), equal_nan=True)
        assert (np.isnan(new[name]) == np.isnan(real[name][new["parent"]])).all()
    assert np.mean(new["total"] == real["total"][new["parent"]]) < 0.15


@pytest.mark.parametrize("ranges", [{}, {"total": (100, 600)}])
def test_a_row_does_not_depend_on_the_other_rows_or_columns_in_the_call(lab, how, ranges):
    table = lab(planted(3, blanks=0.1), ranges=ranges)
    raw, parents = table.raw(how, 400)
    for values in raw.values():
        values.flags.writeable = False
    whole = table.book.apply(raw, parents)
    for rows in [*np.arange(40)[:, None], np.arange(399, 0, -3), np.arange(0)]:
        parent = parents.parent[rows]
        some = Parents(parent, parents.source[rows], parents.partner[rows], lambda _, p=parent: p)
        for wanted in (["free"], ["paid"]):
            part = table.book.apply({n: raw[n][rows] for n in table.book.linked(wanted)}, some)
            for name, values in part.items():
                assert np.array_equal(values, whole[name][rows], equal_nan=True)


def test_a_row_that_obeys_the_rules_is_left_alone(lab):
    table = lab(planted(4, blanks=0.1))
    rows = np.arange(len(table.real))
    new = table.book.apply(table.real.numbers, Parents(rows, rows, rows * 0 - 1, lambda _: rows))
    for name, values in table.real.numbers.items():
        assert np.array_equal(new[name], values, equal_nan=True)


def test_broken_counts_the_raw_rows_and_none_of_the_repaired(lab, how):
    table = lab(planted(5))
    raw, parents = table.raw(how)
    broken = {rule.key: count for rule, count in table.book.broken(raw, parents).items()}
    assert broken["step:units"] == np.count_nonzero(raw["units"] % 1)
    assert broken["formula:goods|price|units"] > 1000
    assert table.book.broken(table.book.apply(raw, parents), parents) == {}


def test_keys_carry_over_to_another_file_with_the_same_columns(lab):
    keys = {"range:fee", "spike:fee", "within:units|kind", "order:cleared|paid"}
    keys |= {"formula:fee|goods|total"}
    for seed in (1, 2):
        found = [rule.key for rule in lab(planted(seed)).rules]
        assert keys <= set(found)
        assert len(found) == len(set(found))


def test_rules_survive_pickling(lab):
    table = lab(planted(6))
    raw, parents = table.raw("noise")
    copy = Rulebook(table.real, pickle.loads(pickle.dumps(table.rules)))
    assert np.array_equal(
        copy.apply(raw, parents)["total"], table.book.apply(raw, parents)["total"]
    )


def test_a_rule_that_is_switched_off_is_not_applied(lab):
    real = planted(7)
    table = lab(real, off=["range:free", "formula:goods|price|units", "step:price", "unknown"])
    raw, parents = table.raw("noise")
    new = table.book.apply(raw, parents)
    assert len(table.book.rules) == len(table.rules) - 3
    assert table.book.bounds("free") == (-np.inf, np.inf)
    assert (new["free"] == raw["free"]).all()
    assert (new["price"] != new["price"].round(2)).any()
    assert np.abs(new["goods"] - new["units"] * new["price"]).max() > 1


def test_a_tightened_range_wins_over_parents_outside_it_and_the_sums_still_hold(lab, how):
    table = lab(planted(8, 400), ranges={"total": (150.004, 500), "free": (0, 0.5)})
    new = table.new(how)
    assert table.book.bounds("total") == (150.004, 500)
    assert 150.01 <= new["total"].min() < new["total"].max() <= 500
    assert 0 <= new["free"].min() < new["free"].max() <= 0.5
    assert_adds_up(new)
    assert np.unique(new["total"], return_counts=True)[1].max() < 30


def test_a_range_that_no_real_row_meets_still_wins(lab, how):
    new = lab(planted(9), ranges={"total": (90_000, 91_000), "units": (2.2, 2.4)}).new(how)
    assert ((new["total"] >= 90_000) & (new["total"] <= 91_000)).all()
    assert ((new["units"] >= 2.2) & (new["units"] <= 2.4)).all()


def test_a_widened_range_widens_the_categories_that_reach_its_end(lab):
    real = planted(10, 600)
    new = lab({name: real[name] for name in ("kind", "units")}, ranges={"units": (1, 99)}).new(
        "noise"
    )
    assert new["units"].max() > 45
    assert new["units"][new["kind"] == "small"].max() == 5


def test_a_number_follows_the_row_that_gives_its_category(lab):
    real = planted(11)
    table = lab(real)
    raw, parents = table.raw("blend")
    donors = parents.parent[::-1]
    voted = Parents(parents.parent, parents.source, parents.partner, lambda name: donors)
    new = table.book.apply(raw, voted)
    assert ((new["units"] < 6) == (real["kind"][donors] == "small")).all()


def test_the_search_reports_rising_progress_and_can_be_cancelled(lab):
    real, seen = lab(planted(12)).real, []
    find_rules(real, seen.append)
    assert seen == sorted(seen)
    assert 0 <= seen[0] < seen[-1] <= 1

    def cancel(done):
        raise Cancelled

    with pytest.raises(Cancelled):
        find_rules(real, cancel)


@pytest.mark.parametrize("rows", [1, 2, 3])
def test_a_table_of_next_to_no_rows_gets_only_ranges_and_steps(lab, rows):
    table = lab({name: values[:rows] for name, values in planted(13).items()})
    assert {rule.kind for rule in table.rules} == {"range", "step"}
