from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_gui.tables import arrow
from imbalance_gui.tables.notation import Notation
from imbalance_gui.tables.numbers import read_numbers
from imbalance_gui.tables.options import Role


@pytest.mark.parametrize(
    ("texts", "values", "new", "spelled"),
    [
        (["31.10", "2.25"], [31.1, 2.25], 4.5, "4.50"),
        (["31.1", "2.25", "7"], [31.1, 2.25, 7], 4.0, "4"),
        (["3.0", "4.25", "7.5"], [3, 4.25, 7.5], 4.0, "4.0"),
        (["17", "-3"], [17, -3], -120, "-120"),
        (["1,5", "-0,25"], [1.5, -0.25], 2.75, "2,75"),
        (["1,234.50", "12.00"], [1234.5, 12], 1234567.8, "1,234,567.80"),
        (["1.234,50", "12,00"], [1234.5, 12], 9999, "9.999,00"),
        (["1\u202f234,5", "2,5"], [1234.5, 2.5], 5000.5, "5\u202f000,5"),
        (["1'234'000", "12"], [1234000, 12], 5000, "5'000"),
        (["12,34,567", "1,000"], [1234567, 1000], 5000, "5,000"),
        (["$1,200.00", "-$3.50"], [1200, -3.5], -7, "-$7.00"),
        (["$12.00", "($3.50)"], [12, -3.5], -7, "($7.00)"),
        (["12,50 €", "3,00 €"], [12.5, 3], -7, "-7,00 €"),
        (["EUR 12", "EUR 3"], [12, 3], 7, "EUR 7"),
        (["12.5%", "3.0%"], [12.5, 3], 7, "7.0%"),
        (["12", "3-"], [12, -3], -7, "7-"),
        (["−12", "3"], [-12, 3], -7, "−7"),
        (["+1.5", "-2.5"], [1.5, -2.5], 3, "+3.0"),
        (["1.50e+03", "2.25e-01"], [1500, 0.225], 12.5, "1.25e+01"),
        (["1E2", "8E1"], [100, 80], 300, "3E2"),
        ([" 5 ", "6.", ".5"], [5, 6, 0.5], 1.5, "1.5"),
        (["1e+05", "2.5", "3.25"], [1e5, 2.5, 3.25], 70.5, "70.5"),
        (["007", "120"], [7, 120], 8, "008"),
        (["0.30000000000000004", "0.25"], [0.1 + 0.2, 0.25], 0.27, "0.27"),
        (["0.200798102414258", "1.5"], [0.200798102414258, 1.5], 1 / 3, "0.3333333333333333"),
    ],
)
def test_numbers_are_read_and_new_ones_are_spelled_alike(column, texts, values, new, spelled):
    read = column(texts)
    assert read.numbers.tolist() == values
    assert read.spell(np.array([new], float)).to_pylist() == [spelled]


@pytest.mark.parametrize(
    ("texts", "step"),
    [
        (["1.25", "3"], 0.01),
        (["4", "5"], 1),
        (["4.0", "5.0"], 1),
        (["4.772e+01", "5.000e+01"], 0.01),
        (["0.30000000000000004", "0.5"], 0.1),
        (["0.200798102414258", "1.5"], 0),
    ],
)
def test_step_is_the_precision_that_the_values_show(column, texts, step):
    assert column(texts).step == step


def test_a_value_finer_than_the_step_keeps_its_digits(column):
    spelled = column(["1,25", "3,50"]).spell(np.array([2.5, 2.123456789, -1e-9, 1e17]))
    assert spelled.to_pylist() == ["2,50", "2,123456789", "-0,000000001", "100000000000000000"]


@pytest.mark.parametrize("blank", ["", " ", "NA", "N/A", "n/a", "?", "-", "NaN", "null", "#DIV/0!"])
def test_marks_among_numbers_are_blanks(column, blank):
    read = column(["1.5", blank, "2.5", "4"])
    assert read.role is Role.NUMBER
    assert np.isnan(read.numbers).tolist() == [False, True, False, False]
    assert read.categories.codes[1] == -1


@pytest.mark.parametrize(
    "stray", ["about 5", "inf", "-Infinity", "1e999", "1e200", "9" * 500, "1-2"]
)
def test_a_stray_among_numbers_is_blank_and_named_with_its_line(read, stray):
    table = read("x,y\n" + "".join(f"{n}.5,a\n" for n in range(20)) + f"{stray},a\n")
    assert table.columns[0].role is Role.NUMBER
    assert np.isnan(table.columns[0].numbers[-1])
    assert any("1 cell" in n.text and "line 22" in n.text for n in table.notices)


def test_another_currency_is_a_stray(column):
    assert np.isnan(column(["$1", "$2", "€3", "4"]).numbers).tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize(
    ("text", "value", "warned"),
    [
        ("a,b\n1.250,x\n2.500,x\n", 1.25, False),
        ('a,b\n"1,250",x\n"2,500",x\n', 1250, False),
        ("a;b\n1.250;x\n2.500;x\n", 1250, True),
        ("a;b\n1,250;x\n2,500;x\n", 1.25, True),
        ("a;b\n1.250;0,5\n2.500;1,5\n", 1250, True),
        ("a;b\n1.250;x\n0.500;x\n", 1.25, False),
        ("a;b\n1.250;x\n1.000.000;x\n", 1250, False),
    ],
)
def test_an_ambiguous_mark_follows_the_evidence_and_is_named(read, text, value, warned):
    table = read(text)
    assert table.columns[0].numbers[0] == value
    assert any("two ways" in notice.text for notice in table.notices) == warned


def test_the_fix_for_an_ambiguous_mark_reads_it_the_other_way(read):
    text = "a;b\n1.250;x\n2.500;x\n"
    [notice] = read(text).notices
    table = read(text, **{notice.fix.setting[1]: notice.fix.value})
    assert table.columns[0].numbers.tolist() == [1.25, 2.5]
    assert not table.notices


@given(
    st.lists(st.integers(-(10**14), 10**14), max_size=12),
    st.integers(0, 9),
    st.integers(0, 9),
    st.integers(1, 6),
)
def test_fixed_spelling_agrees_with_decimal_arithmetic(units, decimals, fewest, width):
    def expected(unit):
        whole, _, fraction = f"{Decimal(abs(unit)).scaleb(-decimals):f}".partition(".")
        fraction = fraction.rstrip("0").ljust(min(fewest, decimals), "0")
        return "-" * (unit < 0) + whole.zfill(width) + "." * bool(fraction) + fraction

    notation = Notation(decimals=decimals, fewest=fewest, width=width)
    spelled = notation.spell(np.array(units, float) / 10**decimals)
    assert spelled.to_pylist() == list(map(expected, units))


PIECES = [*"0159.,-+()eE%$€ '\xa0−", "000", "12", "EUR", "kr", "\n", "٣", "x"]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=1, max_size=6),
    st.sampled_from(".,"),
)
def test_any_text_is_read_without_error_and_respelled_to_the_same_value(texts, decimal):
    numbers = read_numbers(arrow.strings(texts), decimal)
    if numbers:
        values = numbers.values[~np.isnan(numbers.values)]
        again = read_numbers(numbers.spelling.spell(values), numbers.spelling.decimal)
        assert np.isfinite(values).all()
        if not numbers.spelling.exponent:
            assert again.values.tolist() == values.tolist()


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["12%", "0.19", "30%", "0"], [12, np.nan, 30, 0]),
        (["0.12", "19%", "0.3"], [0.12, np.nan, 0.3]),
    ],
)
def test_fractions_and_percentages_are_not_compared(column, texts, values):
    np.testing.assert_array_equal(column(texts).numbers, values)


@pytest.mark.parametrize(
    ("texts", "value", "spelled"),
    [
        (["₹1,23,456", "₹999"], 123456789, "₹12,34,56,789"),
        (["%12,5", "%7,0"], 3.5, "%3,5"),
        (["123456789012345.25", "223456789012345.75"], 123456789012345.5, "123456789012345.5"),
    ],
)
def test_rarer_notations_are_kept_in_new_numbers(column, texts, value, spelled):
    assert column(texts).spell(np.array([value], float)).to_pylist() == [spelled]


def test_codes_with_an_e_are_not_scientific_notation(column):
    assert column(["231E45", "1042E17"]).is_code
    assert not column(["1E2", "250"]).is_code


def test_a_long_column_that_repeats_itself_reads_like_a_short_one(read):
    lines = ["7;1.250;03/02/2024", "8,5;2.500;04/02/2024", ";12;N/A", "9;3.750;05/02/2024"] * 10_000
    lines[30_001] = "many;4.000;soon"
    long, short = (read("\n".join(["a;b;c", *some])) for some in (lines, lines[30_000:30_100]))
    for whole, part in zip(long.columns, short.columns, strict=True):
        np.testing.assert_array_equal(whole.numbers[30_000:30_100], part.numbers)
        assert whole.reading.spelling == part.reading.spelling
    assert any("“many” in line 30,003" in notice.text for notice in long.notices)


def test_measurements_with_three_decimals_are_not_thousands_because_of_semicolons(read):
    table = read("width;depth;kind\n54.656;28.824;a\n44.253;32.405;b\n50.459;24.579;a\n")
    assert table.column("width").numbers[0] == 54.656
    assert any("can be read in two ways" in notice.text for notice in table.notices)
