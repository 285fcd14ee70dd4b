"""The invented files whose faults concern columns, through the command line."""

import re

import numpy as np
import pandas as pd
import pytest

from imbalance_gui.cli import main
from imbalance_gui.engine.registry import Registry

METHODS = [method.id for method in Registry.load().methods]


@pytest.fixture
def balance(cases, tmp_path):
    def run(name, method="smote", *options):
        """The real rows that stay and the synthetic ones, as text."""
        out = tmp_path / "out.csv"
        arguments = ["--target", "status", "--method", method, "--origin", *options]
        assert main(["balance", str(cases / name), "-o", str(out), *arguments]) == 0
        rows = read(out)
        return rows[rows.origin == "real"], rows[rows.origin == "synthetic"]

    return run


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.mark.parametrize("method", ["smote", "tomek"])
def test_blanks_stay_blank(balance, cases, method):
    source = read(cases / "missing-values.csv")
    real, new = balance("missing-values.csv", method)
    kept = source.iloc[real.source_row.astype(int) - 1]
    assert (source == "").sum().sum() == 18
    assert (real[source.columns].to_numpy() == kept.to_numpy()).all()
    assert not new.apply(lambda cells: cells.str.lower() == "nan").any().any()


def test_rows_without_a_class_are_kept_and_counted(balance, capsys):
    rows = pd.concat(balance("missing-labels.csv"))
    assert sorted(rows.status.value_counts()) == [4, 60, 60]
    assert "4 rows" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["text-columns.csv", "all-categorical.csv"])
@pytest.mark.parametrize("method", METHODS)
def test_a_new_cell_holds_text_that_its_class_has(balance, cases, name, method):
    source = pd.read_csv(cases / name, keep_default_na=False)
    rows = pd.concat(balance(name, method))
    words = source.select_dtypes(exclude=["number", "bool"]).columns.drop("status")
    assert len(words)
    for column in words:
        assert set(rows.status + rows[column]) <= set(source.status + source[column])


def test_free_text_plays_no_part_in_the_distance(balance):
    _, new = balance("high-cardinality.csv")
    _, without = balance("high-cardinality.csv", "smote", "--role", "note=dropped")
    assert new.drop(columns="note").equals(without)


def test_identifiers_are_fresh_and_sources_are_of_the_class(balance):
    real, new = balance("id-and-provenance.csv")
    assert len(new) == 80
    assert pd.concat([real, new]).ticket_id.is_unique
    assert set(real.status.iloc[new.source_row.astype(int) - 1]) == {"fault"}
    _, without = balance("id-and-provenance.csv", "smote", "--role", "ticket_id=dropped")
    assert new.drop(columns="ticket_id").equals(without)


@pytest.mark.parametrize("method", ["smote", "rose"])
def test_exactly_one_flag_of_a_group_is_set(balance, method):
    _, new = balance("one-hot.csv", method)
    flags = new.filter(like="line_")
    assert set(flags.stack()) | set(new.coated) == {"0", "1"}
    assert ((flags == "1").sum(axis=1) == 1).all()


def test_whole_numbers_are_rounded_without_bias(balance):
    for seed in range(20):
        _, new = balance("integer-bias.csv", "smote", "--seed", str(seed))
        assert new.repairs.str.isdigit().all()
        assert 1.35 <= new.repairs.astype(int).mean() <= 1.65


def test_columns_that_are_constant_in_a_class_stay_so(balance):
    _, new = balance("smotenc-zero-std.csv")
    assert set(new.width.astype(float)) == {12.5}
    assert set(new.depth.astype(float)) == {7}
    assert set(new.material) == {"tin", "zinc"}


@pytest.mark.parametrize("method", ["rose", "rose-oversample"])
def test_noise_stays_in_range_and_precision_without_piling_up(balance, cases, method):
    source = pd.read_csv(cases / "rose-out-of-range.csv")
    _, new = balance("rose-out-of-range.csv", method)
    for name, decimals in [("age_years", 0), ("cost", 2), ("percent_used", 1)]:
        real, values = source[name], new[name].astype(float)
        assert values.between(real.min(), real.max()).all()
        assert (values == values.round(decimals)).all()
        for end in (real.min(), real.max()):
            alike = source[source.status.isin(new.status)].groupby("status")[name]
            assert (
                np.mean(values == end) <= alike.agg(lambda v, e=end: np.mean(v == e)).max() + 0.04
            )


def test_no_rules_leaves_the_raw_numbers(balance, capsys):
    _, new = balance("rose-out-of-range.csv", "rose", "--no-rules")
    ages = new.age_years.astype(float)
    assert ages.min() < 0
    assert (ages % 1 != 0).all()
    assert "Rules are off" in capsys.readouterr().err


def test_new_dates_are_valid_in_range_and_spelled_alike(balance, capsys):
    real, new = balance("dates-day-first.csv")
    assert all(re.fullmatch(r"\d\d/\d\d/\d{4}", cell) for cell in new.made_on)
    real, new = (pd.to_datetime(rows.made_on, format="%d/%m/%Y") for rows in (real, new))
    assert new.between(real.min(), real.max()).all()
    assert "ambiguous in “made_on”" in capsys.readouterr().err


def test_new_dates_in_a_workbook_are_whole_days_in_range(cases, tmp_path):
    out = tmp_path / "out.xlsx"
    source = cases / "date-feature.xlsx"
    assert main(["balance", str(source), "-o", str(out), "--target", "status"]) == 0
    real, rows = (
        pd.read_excel(path, engine="openpyxl").select_dtypes("datetime").iloc[:, 0]
        for path in (source, out)
    )
    assert len(rows) > len(real)
    assert rows.between(real.min(), real.max()).all()
    assert (rows == rows.dt.normalize()).all()


@pytest.mark.parametrize("options", [["--method", "rose"], ["--set", "categories=vote"]])
def test_a_name_with_too_many_values_for_a_category_still_fixes_its_price(tmp_path, rng, options):
    prices, item = rng.uniform(1, 99, 150).round(2), rng.integers(0, 150, 900)
    columns = {"name": [f"item {n}" for n in item], "price": prices[item]}
    columns |= {"shop": rng.choice(["a", "b"], 900), "load": rng.normal(size=900).round(2)}
    columns["status"] = np.where(np.arange(900) % 9, "ok", "fault")
    source, out = tmp_path / "items.csv", tmp_path / "out.csv"
    pd.DataFrame(columns).to_csv(source, index=False)
    assert main(["balance", str(source), "-o", str(out), "--target", "status", *options]) == 0
    assert (pd.read_csv(out).groupby("name").price.nunique() == 1).all()
