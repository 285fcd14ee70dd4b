"""Sums, differences, products and ratios."""

import numpy as np
import pytest

DAY = 86400
ROWS = 120


def money(rng, rows=ROWS, size=4):
    return rng.lognormal(size, 1, rows).round(2)


def assert_close(first, second, within=1e-6):
    assert np.nanmax(np.abs(first - second)) <= within + 1e-9


@pytest.mark.parametrize("parts", [2, 3, 12])
def test_a_total_is_the_sum_of_its_parts_and_the_rows_stay_new(lab, rng, how, parts):
    columns = {f"p{n}": money(rng) for n in range(parts)}
    table = lab({"total": sum(columns.values()).round(2), **columns})
    assert table.texts("formula") == ["“total” = " + " + ".join(f"“{n}”" for n in columns) + "."]
    new = table.new(how)
    assert (new["total"] == sum(new[name] for name in columns).round(2)).all()
    assert np.mean(new["p0"] == columns["p0"][new["parent"]]) < 0.06


def test_an_invoice_adds_up_to_the_cent(lab, rng, how):
    weight, price = rng.uniform(0.2, 9, ROWS).round(3), money(rng)
    net, post = (weight * price).round(2), rng.choice([0, 4.95, 9.95], ROWS)
    tax = (net * 0.075).round(2)
    columns = {"weight": weight, "price": price, "net": net, "tax": tax, "post": post}
    new = lab(columns | {"total": (net + tax + post).round(2)}).new(how)
    assert_close(new["net"], new["weight"] * new["price"], 0.005)
    assert_close(new["tax"], new["net"] * 0.075, 0.005)
    assert_close(new["total"], new["net"] + new["tax"] + new["post"])
    assert np.mean(new["price"] == price[new["parent"]]) < 0.1


@pytest.mark.parametrize(
    ("formula", "decimals"),
    [
        (lambda a, b, c: a - b, 2),
        (lambda a, b, c: a * c + b, 2),
        (lambda a, b, c: a * (b - 50), 2),
        (lambda a, b, c: a / b, 3),
        (lambda a, b, c: a * b * c, 2),
        (lambda a, b, c: 10_000 * a / b**2, 1),
        (lambda a, b, c: (a + b + c) / 3, 1),
        (lambda a, b, c: 1.8 * a + 32, 1),
        (lambda a, b, c: 2024 - c, 0),
    ],
)
def test_a_result_follows_its_formula_to_its_own_precision(lab, rng, how, formula, decimals):
    a, b, c = money(rng), money(rng), rng.integers(1, 40, ROWS)
    new = lab({"a": a, "b": b, "c": c, "result": formula(a, b, c).round(decimals)}).new(how)
    assert_close(new["result"], formula(new["a"], new["b"], new["c"]), 0.5 / 10**decimals)


@pytest.mark.parametrize("size", [1e-120, 1e120])
def test_a_sum_is_found_at_any_magnitude(lab, rng, size):
    a, b = rng.normal(size=(2, ROWS)) * size
    new = lab({"a": a, "b": b, "total": a + b}).new("noise")
    assert_close(new["total"] / size, (new["a"] + new["b"]) / size)


def test_days_are_the_difference_of_two_dates(lab, rng, how):
    start, days = rng.integers(19_000, 20_000, ROWS) * DAY, rng.integers(0, 15, ROWS)
    columns = {"start": start, "end": start + days * DAY, "days": days}
    table = lab(columns, dates=["start", "end"], steps={"start": DAY, "end": DAY, "days": 1})
    assert table.texts("formula") == ["“end” = “start” + “days” in days."]
    new = table.new(how)
    assert (new["end"] - new["start"] == new["days"] * DAY).all()


def test_full_days_between_two_times_are_rounded_down(lab, rng, how):
    start, taken = rng.integers(1.6e9, 1.7e9, ROWS), rng.integers(0, 30 * DAY, ROWS)
    columns = {"start": start, "end": start + taken, "days": taken // DAY}
    new = lab(columns, dates=["start", "end"]).new(how)
    assert (new["days"] == (new["end"] - new["start"]) // DAY).all()


def test_rounded_shares_still_add_up_to_about_100(lab, rng, how):
    shares = (rng.dirichlet([2, 3, 4], ROWS) * 100).round(1).T
    new = lab(dict(zip("abc", shares, strict=True))).new(how)
    assert_close(new["a"] + new["b"] + new["c"], 100, 0.1)


@pytest.mark.parametrize("blank_is_zero", [False, True])
def test_a_sum_holds_around_blanks(lab, rng, how, blank_is_zero):
    full = np.array([money(rng) for _ in range(3)])
    parts = np.where(rng.random(full.shape) < 0.15, np.nan, full)
    total = np.nansum(parts if blank_is_zero else full, axis=0).round(2)
    total[:5] = np.nan
    table = lab({"a": parts[0], "b": parts[1], "c": parts[2], "total": total})
    new = table.new(how)
    add = np.nansum if blank_is_zero else np.sum
    assert_close(new["total"], add([new["a"], new["b"], new["c"]], axis=0))
    for name, real in table.real.numbers.items():
        assert (np.isnan(new[name]) == np.isnan(real[new["parent"]])).all()


def test_a_total_counts_yes_and_no_columns(lab, rng, how):
    base, extras = money(rng), rng.integers(0, 2, (2, ROWS))
    words = np.array(["No", "Yes"])[extras]
    total = (base + 5 * extras[0] + 20 * extras[1]).round(2)
    new = lab({"base": base, "tv": words[0], "phone": words[1], "total": total}).new(how)
    assert_close(
        new["total"], new["base"] + 5 * (new["tv"] == "Yes") + 20 * (new["phone"] == "Yes")
    )


def test_a_part_that_is_nearly_always_0_is_found_in_a_long_table(lab, rng):
    a, b = money(rng, 30_000), money(rng, 30_000)
    refund = np.where(rng.random(30_000) < 0.001, money(rng, 30_000), 0)
    table = lab({"a": a, "b": b, "refund": refund, "total": (a + b - refund).round(2)})
    assert [set(r.columns) for r in table.rules if r.kind == "formula"] == [set(table.real.numbers)]


def test_a_sum_that_one_row_breaks_is_no_rule(lab, rng):
    a, b = money(rng, 20_000), money(rng, 20_000)
    total = (a + b).round(2)
    total[777] += 1
    assert not lab({"a": a, "b": b, "total": total}).texts("formula")


def test_rules_are_found_among_1000_columns(lab, rng):
    columns = {f"x{n}": rng.normal(50, 9, 200).round(2) for n in range(997)}
    columns["sum"] = (columns["x5"] + columns["x500"] + columns["x900"]).round(2)
    columns["product"] = (columns["x7"] * columns["x700"]).round(2)
    columns["later"] = (columns["x1"] + rng.exponential(3, 200)).round(2)
    table = lab(columns)
    assert len(table.texts("formula")) == 2
    assert set(table.book.linked(["sum"])) == {"sum", "x5", "x500", "x900"}
    assert table.book.linked(["later", "x2"]) == ["later", "x2", "x1"]
