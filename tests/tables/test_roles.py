import uuid

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_gui.tables import arrow, identifiers
from imbalance_gui.tables.guess import class_candidates, guess_class_column
from imbalance_gui.tables.options import Role
from imbalance_gui.tables.roles import _is_jagged

RNG = np.random.default_rng(0)
N = 500


def among(*values):
    return RNG.choice(values, N)


def unique(low, high):
    return RNG.choice(high - low, N, replace=False) + low


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("x", range(N), "identifier"),
        ("x", np.sort(unique(1, 800)), "identifier"),
        ("x", unique(1, 7000), "identifier"),
        ("x", unique(10**9, 10**10), "identifier"),
        ("customerID", unique(1, 10**7), "identifier"),
        ("policy_number", unique(10**5, 10**6), "identifier"),
        ("x", unique(10**17, 10**18), "identifier"),
        ("x", [f"+49{n}" for n in unique(10**7, 10**9)], "identifier"),
        ("x", [f"{n:05}" for n in unique(1, 90000)], "identifier"),
        ("x", [uuid.UUID(bytes=RNG.bytes(16)) for _ in range(N)], "identifier"),
        ("x", unique(1, 10**7), "number"),
        ("salary", unique(10**5, 10**6), "number"),
        ("amount paid", unique(1, 3000), "number"),
        ("number of visits", RNG.poisson(3, N), "number"),
        ("x", RNG.normal(size=N), "number"),
        ("x", among(1, 2, 3, 4, 5), "number"),
        ("x", among(*range(18, 80), "unknown", "unknown", "unknown", "refused"), "number"),
        ("x", among(0, 1), "category"),
        ("x", among("TRUE", "FALSE"), "category"),
        ("x", among(0, 1, 2, "3+"), "category"),
        ("x", among("01", "02", "03"), "category"),
        ("x", among("x", ""), "category"),
        ("store_id", among(*range(1, 9)), "category"),
        ("Zip Code", among(10115, 20095, 80331), "category"),
        ("zip", RNG.integers(10000, 99999, N), "carried"),
        ("customer_id", RNG.integers(1, 200, N), "carried"),
        ("x", among(7), "carried"),
        ("x", among("Y"), "carried"),
        ("x", among(""), "carried"),
        ("x", [f"note number {n}" for n in range(N)], "carried"),
        ("x", [f"town{n % 120}" for n in range(N)], "carried"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_roles_are_what_an_analyst_would_choose(column, name, values, role):
    read = column(values, name)
    assert read.role == role
    assert read.role in read.roles


def test_only_numbers_can_be_made_a_number(column):
    assert Role.NUMBER not in column(["a", "b"]).roles
    assert Role.NUMBER in column(["01", "02"]).roles
    assert Role.DATE in column(["2024-01-31", "2024-02-01"]).roles


@pytest.mark.parametrize(
    ("texts", "levels", "codes"),
    [
        (["yes", "Yes ", "No", "YES", "yes", " "], ("No", "yes"), [1, 1, 0, 1, 1, -1]),
        (["a", "A", "a "], ("A", "a"), [1, 0, 1]),
        (["é t", "e\u0301 t", "é t"], ("é t",), [0, 0, 0]),
        (["1", "1.0", " 1", "10", "2", "NA"], ("1", "2", "10"), [0, 0, 0, 2, 1, -1]),
        (["NA", "None", "ZA", "#N/A"], ("NA", "None", "ZA"), [0, 1, 2, -1]),
        (["01", "1", "01"], ("01", "1"), [0, 1, 0]),
        (["0", "1", "0", "many"], ("0", "1", "many"), [0, 1, 0, 2]),
    ],
)
def test_spellings_of_a_value_are_one_category(column, texts, levels, codes):
    read = column(texts)
    assert (read.categories.levels, read.categories.codes.tolist()) == (levels, codes)
    assert read.distinct == len(levels)
    assert read.cells.to_pylist() == texts


def test_merged_spellings_are_named_and_can_be_kept_apart(read):
    text = "n,answer\n1,yes\n2,YES\n3,yes \n4,yes\n"
    [notice] = read(text).notices
    assert "“answer”" in notice.text
    table = read(text, **{notice.fix.setting[1]: notice.fix.value})
    assert table.column("answer").categories.levels == ("YES", "yes", "yes ")


@pytest.mark.parametrize(
    ("real", "shape"),
    [
        (["7000", "7001", "7005"], r"7\d{3}"),
        (["9", "10", "11"], r"\d{2,3}"),
        (["00853", "99998", "03449"], r"\d{5}"),
        (["INV-0042", "INV-0007"], r"INV-\d{4}"),
        (["437302768347948357", "965859106518123395"], r"\d{18}"),
        (["43730276834794835712345", "96585910651812339554321"], r"\d{23}"),
        (["7590-VHVEG", "5575-GNVDE", "3668-QPYBK"], r"\d{4}-[A-Z]{5}"),
        (["3fa8-0c1d", "b2e4-9a77", "c001-ffee"], r"[0-9a-f]{4}-[0-9a-f]{4}"),
        (["5.10", "5.2", "7.25"], r"\d+\.\d+"),
    ],
)
def test_fresh_identifiers_look_like_the_real_ones(column, real, shape):
    fresh = column(real).fresh(np.arange(300))
    assert arrow.matches(fresh, f"^{shape}$").all()
    assert len({*fresh.to_pylist(), *real}) == 300 + len(real)


@given(st.lists(st.text("019aAzZ-_ é한", max_size=4), max_size=30))
def test_fresh_identifiers_of_any_column_are_unique_and_depend_only_on_their_position(real):
    fresh = identifiers.maker(arrow.strings(real))
    made = fresh(np.arange(200)).to_pylist()
    assert len({text.lower() for text in made} - {text.strip().lower() for text in real}) == 200
    assert fresh(np.array([150, 3])).to_pylist() == [made[150], made[3]]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["id", "gender", "smoker", "size", "outcome"], "outcome"),
        (["id", "Churn", "gender", "size", "complained"], "Churn"),
        (["id", "gender", "is_fraud", "size", "online"], "is_fraud"),
        (["id", "default", "housing", "size", "y"], "y"),
        (["id", "a", "b", "size", "c"], "c"),
        (["id", "a", "b", "size", "sex"], "a"),
    ],
)
def test_the_class_column_is_guessed_from_its_name_and_place(read, names, expected):
    rows = (f"{n},{n % 5 == 0},{n % 4 == 0},{n * 1.5},{n % 3 == 0}\n" for n in range(600))
    table = read(",".join(names) + "\n" + "".join(rows))
    assert guess_class_column(table) == expected
    assert class_candidates(table) == [names[1], names[2], names[4]]


def test_a_table_of_measures_has_no_class_column(read):
    assert guess_class_column(read("a,b\n" + "".join(f"{n}.5,{n}.25\n" for n in range(40)))) is None


@pytest.mark.parametrize(
    ("name", "counts", "role"),
    [
        ("x", [170, 100, 250, 70, 20, 500, 180, 5], "category"),
        ("x", [90, 320, 270, 110, 100, 300, 120], "category"),
        ("x", [980, 70, 280], "category"),
        ("number of cars", [580, 30, 360, 30], "number"),
        ("x", [9, 3, 8, 2, 9, 4], "number"),
        ("x", [300, 80, 110, 250, 900], "number"),
        ("x", [900, 40, 90, 130, 100, 50, 200], "number"),
        ("x", [20, 10, 15, 20, 30, 90, 60, 120, 200, 150, 280], "number"),
    ],
    ids=["jagged", "two humps", "dip", "named", "too few", "stars", "piled ends", "0 to 10"],
)
def test_small_numbers_with_jagged_frequencies_are_codes(column, name, counts, role):
    assert column(np.repeat(np.arange(len(counts)), counts), name).role == role


def test_counts_and_ratings_are_not_taken_for_codes_by_chance():
    rng = np.random.default_rng(1)
    for size in rng.integers(20, 3000, 300):
        draws = rng.poisson(rng.uniform(0.2, 4), size), rng.binomial(9, rng.random(), size)
        assert not any(map(_is_jagged, (*draws, rng.integers(0, rng.integers(3, 12), size))))


def test_a_postcode_or_an_index_is_known_by_its_name(column):
    assert column([f"{n:05}" for n in unique(1, 90000)], "zip").role == "carried"
    assert column(unique(1, 10**5), "Unnamed: 0").role == "identifier"


def test_a_value_that_almost_no_row_has_does_not_make_the_class(read):
    rows = "".join(f"{n * 1.5},{int(n % 5 == 0)},{int(n == 0)}\n" for n in range(200))
    assert guess_class_column(read("wear,Machine failure,RNF\n" + rows)) == "Machine failure"


@pytest.mark.parametrize(
    ("name", "echo"), [("isFraud", "isFlaggedFraud"), ("Churn", "Predicted churn")]
)
def test_a_column_that_tells_about_the_class_is_not_taken_for_it(read, name, echo):
    rows = "".join(f"{n * 1.5},{int(n % 9 == 0)},{int(n % 27 == 0)}\n" for n in range(600))
    assert guess_class_column(read(f"amount,{name},{echo}\n" + rows)) == name


@pytest.mark.parametrize("name", ["Prediction", "Reason", "flagged"])
def test_such_a_name_alone_may_be_the_class(read, name):
    rows = "".join(f"{n * 1.5},{n % 3 == 0},{int(n % 9 == 0)}\n" for n in range(600))
    assert guess_class_column(read(f"size,smoker,{name}\n" + rows)) == name
