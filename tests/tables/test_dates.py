from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_gui.tables import arrow
from imbalance_gui.tables.dates import read_dates
from imbalance_gui.tables.options import Role
from imbalance_gui.tables.typed import typed

FORMATS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%Y%m%d", "%Y-%m"),
    *("%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y", "%A %d %B %Y", "%b %Y", "%d%b%Y"),
    *("%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S.%f", "%m/%d/%Y %I:%M %p"),
    *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S-05:30"),
]


def seconds(*moment):
    return datetime(*moment, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("form", FORMATS)
def test_dates_agree_with_the_standard_library_both_ways(column, form):
    stamps = np.random.default_rng(0).uniform(1e8, 2e9, 60)
    texts = [datetime.fromtimestamp(stamp, UTC).strftime(form) for stamp in stamps]
    parsed = [datetime.strptime(text, form.replace("-05:30", "%z")) for text in texts]
    expected = [moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() for moment in parsed]
    read = column(texts)
    assert read.role is Role.DATE
    np.testing.assert_allclose(read.numbers, expected, rtol=0, atol=1e-6)
    assert read.spell(read.numbers).to_pylist() == texts


@pytest.mark.parametrize(
    ("texts", "first", "spelled"),
    [
        (["1/31/2024", "12/1/2024"], seconds(2024, 1, 31), "3/2/2024"),
        (["2024년 1월 31일", "2024년 12월 1일"], seconds(2024, 1, 31), "2024년 3월 2일"),
        (["2024-01-31 15시", "2024-02-01 09시"], seconds(2024, 1, 31, 15), "2024-03-02 00시"),
        (["31 JAN 2024", "1 FEB 2024"], seconds(2024, 1, 31), "2 MAR 2024"),
        (["January 31st, 2024", "May 4th, 2024"], seconds(2024, 1, 31), "March 2nd, 2024"),
        (["31.01.2024", "2024-02-01", "03.02.2024"], seconds(2024, 1, 31), "02.03.2024"),
    ],
)
def test_new_dates_follow_the_column(column, texts, first, spelled):
    read = column(texts)
    assert read.numbers[0] == first
    assert not np.isnan(read.numbers).any()
    assert read.spell(np.array([seconds(2024, 3, 2)])).to_pylist() == [spelled]


def test_times_of_day_and_durations_are_seconds(column):
    read = column(["09:30:00", "36:00:05"])
    assert read.numbers.tolist() == [34200, 129605]
    assert read.spell(np.array([3661.0])).to_pylist() == ["01:01:01"]


def test_times_that_are_all_midnight_step_by_days(column):
    assert column(["2024-01-31 00:00:00", "2024-02-03 00:00:00"]).step == 86400


def test_impossible_dates_are_strays(column):
    read = column(["2024-02-29", "2023-02-29", "2024-13-01", "2024-01-01", "2024-05-05"])
    assert np.isnan(read.numbers).tolist() == [False, True, True, False, False]


@pytest.mark.parametrize("texts", [["1.2.10", "2.0.11"], ["250/500", "100/300"], ["12-34-56"] * 2])
def test_versions_and_codes_are_not_dates(column, texts):
    assert column(texts).numbers is None


def test_an_ambiguous_order_is_named_and_can_be_turned_round(read):
    text = "day,x\n01/02/2024,a\n03/04/2024,a\n"
    [notice] = read(text).notices
    assert "“01/02/2024” in line 2 was read day first" in notice.text
    table = read(text, **{notice.fix.setting[1]: notice.fix.value})
    assert table.columns[0].numbers[0] == seconds(2024, 1, 2)
    assert not table.notices


def test_another_column_settles_the_order(read):
    table = read("a,b\n01/02/2024,01/31/2024\n03/04/2024,02/01/2024\n")
    assert table.columns[0].numbers[0] == seconds(2024, 1, 2)


PART = st.sampled_from(
    ["0", "1", "02", "12", "13", "29", "31", "99", "2024", "0000", "9999", "May"]
)
GLUE = st.sampled_from(["-", "/", ".", " ", ":", "T", ", ", "", "년 ", " PM", "+", "Z", "th "])
TEXT = st.lists(st.tuples(PART, GLUE).map("".join), max_size=7).map("".join)


@given(st.lists(TEXT.map(lambda text: text.rstrip("-/.: ")), min_size=1, max_size=8), st.booleans())
def test_any_text_is_read_without_error_and_respelled_as_a_date(texts, day_first):
    dates = read_dates(arrow.strings([*texts, "2024-01-31 10:00"]), day_first)
    if dates:
        values = dates.values[~np.isnan(dates.values)]
        again = read_dates(dates.spelling.spell(values), dates.spelling.day_first)
        assert not np.isnan(again.values).any()


def test_padding_is_learned_from_the_commonest_spelling_alone(column):
    read = column(["17-10-2014", "27-06-2006", "6/9/1990"])
    assert read.spell(np.array([seconds(2024, 3, 2)])).to_pylist() == ["02-03-2024"]


@pytest.mark.parametrize(
    ("texts", "spelled"),
    [
        (["31. Januar 2024", "1. März 2024"], "2. Oktober 2024"),
        (["31. Jan 2024", "1. Mrz 2024"], "2. Okt 2024"),
        (["31 janv. 2024", "1 mars 2024", "3 août 2024"], "2 oct. 2024"),
        (["31 JANVIER 2024", "1 FÉVRIER 2024"], "2 OCTOBRE 2024"),
        (["31 de enero de 2024", "1 de mayo de 2024"], "2 de octubre de 2024"),
        (["31/jan/24", "01/fev/24"], "02/out/24"),
        (["31-gen-24", "01-mag-24"], "02-ott-24"),
        (["31 januari 2024", "1 mei 2024"], "2 oktober 2024"),
        (["Jan. 31, 2024", "May 1, 2024", "Sept. 3, 2024"], "Oct. 2, 2024"),
        (["31JAN2024:00:00:00", "01MAR2024:09:30:00"], "02OCT2024:00:00:00"),
        (["31-JAN-24 12.00.00 AM", "01-MAR-24 09.30.00 PM"], "02-OCT-24 12.00.00 AM"),
        (["31/01/2024 12:00 a. m.", "01/03/2024 09:30 p. m."], "02/10/2024 12:00 a. m."),
        (["2024/01/31 1:00 AM GMT+1", "2024/03/01 9:30 PM GMT+1"], "2024/10/02 1:00 AM GMT+1"),
    ],
)
def test_dates_of_other_languages_and_programs_are_read_and_spelled(column, texts, spelled):
    read = column(texts)
    assert read.numbers[0] == seconds(2024, 1, 31)
    assert read.spell(read.numbers[:2]).to_pylist() == texts[:2]
    assert read.spell(np.array([seconds(2024, 10, 2)])).to_pylist() == [spelled]


@pytest.mark.parametrize("texts", [["Set 10", "Set 11"], ["Lot-10", "Lot-11"], ["1:23.45"] * 2])
def test_labels_and_lap_times_are_not_dates(column, texts):
    assert not column(texts).is_date


@pytest.mark.parametrize("years", [range(1935, 2005), range(1985, 2030), range(1950, 2050)])
def test_two_digit_years_stay_in_one_run(column, years):
    read = column([f"31/01/{year % 100:02}" for year in years])
    assert read.numbers.tolist() == [seconds(year, 1, 31) for year in years]
    assert typed(read, read.cells[:1])[1] == read.numbers[0]
