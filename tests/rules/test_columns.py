"""Rules within one column."""

from decimal import Decimal

import numpy as np
import pytest

from imbalance_gui.rules import Parents

DAY = 86400


@pytest.mark.parametrize(
    ("step", "low", "words"),
    [
        ("1", -500, "is a whole number"),
        ("0.01", 0, "has at most 2 decimals"),
        ("0.05", -100, "is a multiple of 0.05"),
        ("100", 3, "is a multiple of 100"),
        ("1e-12", 10, "has at most 12 decimals"),
        ("1e-30", 10, "has at most 30 decimals"),
        ("1e9", -400, "is a multiple of 1,000,000,000"),
    ],
)
def test_new_values_are_the_floats_nearest_to_multiples_of_the_step(
    lab, rng, how, step, low, words
):
    step = Decimal(step)
    values = [float(step * int(n)) for n in rng.integers(low, low + 900, 300)]
    table = lab({"x": values}, steps={"x": min(1, 10.0 ** step.as_tuple().exponent)})
    new = table.new(how)["x"]
    assert table.texts("step") == [f"“x” {words}."]
    assert all(Decimal(repr(value)) % step == 0 for value in new.tolist())
    assert min(values) <= new.min() < new.max() <= max(values)
    assert not np.signbit(new[new == 0]).any()


def test_a_coarse_step_in_the_sample_is_confirmed_on_all_rows(lab, rng):
    values = rng.integers(0, 100_000, 30_000) * 100.0
    values[17] += 50
    assert lab({"x": values}, steps={"x": 1}).texts("step") == ["“x” is a multiple of 50."]


def test_one_finer_value_does_not_make_an_odd_step(lab, rng):
    values = np.append(rng.integers(0, 9000, 200), 13.608)
    assert lab({"x": values}).texts("step")[0].startswith("“x” has at most 3 decimals")


def test_prices_keep_their_ending(lab, rng, how):
    new = lab({"price": (rng.integers(1, 400, 200) + 0.99).round(2)}).new(how)["price"]
    assert {f"{value:.6f}"[-6:] for value in new} == {"990000"}


def test_ages_have_fractions_only_in_infancy(lab, rng, how):
    ages = np.append(rng.uniform(0.1, 1.9, 40).round(2), rng.integers(2, 80, 400))
    new = lab({"age": ages}).new(how)["age"]
    assert (new[new >= 2] % 1 == 0).all()
    assert (new[new < 2] % 1 != 0).any()


def test_rounding_has_no_bias(lab, rng):
    table = lab({"count": rng.integers(0, 5, 300), "plan": rng.choice([500, 1000, 2000], 300)})
    raw, parents = table.raw("blend", 40_000)
    new = table.book.apply(raw, parents)
    for name in raw:
        assert new[name].mean() == pytest.approx(raw[name].mean(), rel=0.01)


def test_a_column_of_few_values_gets_no_other(lab, rng, how):
    table = lab({"excess": rng.choice([500, 1000, 2000], 60)})
    assert table.texts("values") == ["“excess” is one of 500, 1000 and 2000."]
    assert set(table.new(how)["excess"]) == {500, 1000, 2000}


@pytest.mark.parametrize("values", [np.arange(10.0), np.linspace(-5, -1, 401).round(2)])
def test_noise_past_the_range_does_not_pile_up_at_its_ends(lab, values):
    new = lab({"x": np.tile(values, 3)}).new("noise", 60_000)["x"]
    for end in (values[0], values[-1]):
        assert np.mean(new == end) * len(values) == pytest.approx(1, abs=0.25)


def test_a_wild_value_comes_back_into_the_range(lab, rng):
    table = lab({"x": rng.uniform(5, 9, 50).round(1)})
    rows = np.arange(4)
    parents = Parents(rows, rows, np.full(4, -1), lambda name: rows)
    new = table.book.apply({"x": np.array([1e308, -1e308, 1e9, np.nan])}, parents)["x"]
    assert ((new[:3] >= 5) & (new[:3] <= 9)).all()
    assert np.isnan(new[3])


@pytest.mark.parametrize(
    ("special", "share", "rows"),
    [(999, 0.9, 400), (999, 0.04, 400), (-1, 0.03, 400), (0, 0.6, 400), (-9999, 0.0005, 20_000)],
)
def test_a_placeholder_is_kept_or_left_but_never_averaged(lab, rng, how, special, share, rows):
    days = np.where(rng.random(rows) < share, special, rng.integers(1, 30, rows))
    new = lab({"days": days, "other": rng.normal(size=rows)}).new(how)
    inherited = days[new["parent"]] == special
    assert (new["days"][inherited] == special).all()
    assert ((new["days"][~inherited] >= 1) & (new["days"][~inherited] <= 29)).all()
    assert abs(np.mean(new["days"] - days[new["parent"]], where=~inherited)) < 1.5


def test_a_placeholder_does_not_swell_the_noise_on_other_values(lab, rng):
    days = np.where(rng.random(600) < 0.5, 999, rng.integers(1, 30, 600))
    new = lab({"days": days, "other": rng.normal(size=600)}).new("noise")
    ordinary = new["days"] != 999
    assert np.corrcoef(new["days"][ordinary], days[new["parent"]][ordinary])[0, 1] > 0.6


def test_dates_keep_to_their_calendar(lab, rng, how):
    months = np.datetime64("2001-01") + rng.integers(0, 200, 80).astype("m8[M]")
    columns = {
        "first": months.astype("M8[D]"),
        "last": rng.permutation(months) + np.timedelta64(1, "M") - np.timedelta64(1, "D"),
        "workday": np.busday_offset("2024-01-01", rng.integers(0, 500, 80)),
        "monday": np.datetime64("2024-01-01") + (7 * rng.integers(0, 300, 80)).astype("m8[D]"),
    }
    seconds = {name: days.astype(int) * DAY for name, days in columns.items()}
    table = lab(seconds, dates=columns, steps=dict.fromkeys(columns, DAY))
    new = table.new(how)
    new = {name: new[name].astype(int).astype("M8[s]").tolist() for name in columns}
    assert {day.day for day in new["first"]} == {1}
    assert min(day.day for day in new["last"]) >= 28
    assert {day.weekday() for day in new["workday"]} == {0, 1, 2, 3, 4}
    assert {day.weekday() for day in new["monday"]} == {0}
    first = columns["first"]
    assert f"“first” is from {first.min()} to {first.max()}." in table.texts("range")


def test_blank_constant_and_full_precision_columns_pass_through(lab, rng):
    table = lab({"none": np.full(40, np.nan), "same": np.full(40, 2.5), "x": rng.normal(size=40)})
    raw, parents = table.raw("blend")
    new = table.book.apply(raw, parents)
    assert np.isnan(new["none"]).all()
    assert (new["same"] == 2.5).all()
    assert (new["x"] == raw["x"]).all()


def test_blends_of_close_rows_do_not_round_back_into_copies(lab, rng):
    base = rng.uniform(0, 500, 200).round(2)
    columns = {"cost": np.repeat(base, 2), "count": np.tile([3, 4], 200) + np.repeat(base // 99, 2)}
    table = lab(columns)
    source = np.arange(0, 400, 2)
    raw = {name: v[source] + 0.3 * (v[source + 1] - v[source]) for name, v in columns.items()}
    new = table.book.apply(raw, Parents(source, source, source + 1, lambda name: source))
    assert (new["count"] == columns["count"][source]).all()
    assert np.mean(new["cost"] == base) < 0.02
    assert np.abs(new["cost"] - base).max() < 0.011
