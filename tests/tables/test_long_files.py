"""The quick ways through a long file, against the plain ones."""

from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imbalance_gui.messages import Refusal
from imbalance_gui.tables.cutting import cut
from imbalance_gui.tables.records import cells_of, records
from imbalance_gui.tables.repeats import encoded

PIECES = ["a", "é", "12", '"q"', '""', '"', ",", ",", ", ", " ", "\t", "\n", "\n", "\r\n", "\r"]
PIECES += ['"p, q"', '"""r"""', '"s\r\n,""t"', '","']


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), min_size=1), st.sampled_from([",", ", ", " ", "\t"]))
def test_cutting_agrees_with_reading_line_by_line(pieces, separator):
    text = "".join(pieces)
    columns = cut(text.encode(), separator, 1000)
    if columns is None:
        assert '"' in text
        return
    rows = [cells_of(line, separator) or [""] for line in records(text, separator[0])]
    expected = [list(column) for column in zip_longest(*rows, fillvalue="")]
    assert [column.to_pylist() for column in columns] == expected


def test_cutting_takes_all_that_spreadsheets_write():
    text = 'a,"b,""c""\r\nd",5" nail\r\n"",x\r\n'
    columns = [column.to_pylist() for column in cut(text.encode(), ",", 3)]
    assert columns == [["a", ""], ['b,"c"\r\nd', "x"], ['5" nail', ""]]


@pytest.mark.parametrize("seed", range(4))
def test_repeated_cells_are_found_as_arrow_finds_them(seed):
    rng = np.random.default_rng(seed)
    # These share their first bytes, and lie on both sides of what a view holds.
    stems = ["", "\0", "é", "0000", "0000000000", "00000000000", "0000000000000000"]
    words = [stem + end for stem in stems[: 4 + seed] for end in ["", "\0", *map(str, range(9000))]]
    picks = np.minimum(rng.zipf(1.2, 150_000), len(words)) - 1
    picks[100_000:] = rng.integers(0, len(words), 50_000)
    cells = pa.array(np.array(words, object)[picks], pa.string())[seed:]
    expected = cells.dictionary_encode()
    different, places = encoded(cells)
    assert different.equals(expected.dictionary)
    assert np.array_equal(places, expected.indices)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_long_file_keeps_its_rare_cells(read, export, newline, encoding):
    rows = [[f"{n % 977 / 4:.2f}", ["café", "tea"][n % 2], str(n % 5)] for n in range(140_000)]
    rows[70_001][0], rows[90_003][0], rows[139_001][1] = "1.125", "soon", "TEA"
    text = newline.join(map(",".join, [["price", "drink", "cups"], *rows])) + newline
    table = read(text.encode(encoding))
    price = table.column("price")
    expected = [np.nan if row[0] == "soon" else float(row[0]) for row in rows]
    assert np.array_equal(price.numbers, expected, equal_nan=True)
    assert price.step == 0.001
    assert table.column("drink").categories.levels == ("café", "tea")
    assert "“soon” in line 90,005" in table.notices[0].text
    assert export(table) == text.encode(encoding)


def test_a_cycle_of_rows_does_not_pass_for_the_usual_spelling(column):
    amounts = column(["€5", *["$7"] * 3] * 20_000)
    assert amounts.reading.unit == "$"


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_bytes_of_another_encoding_are_refused_however_far_down(read, encoding):
    odd = "é".encode("cp1252" if encoding == "utf-8" else "utf-8")
    with pytest.raises(Refusal, match="is not all"):
        read(b"n,note\n" + b"1,plain\n" * 40_000 + b"2,caf" + odd + b"\n", encoding=encoding)


def test_fresh_identifiers_avoid_all_of_a_long_column(column):
    real = [f"K{n:06}" for n in [*range(0, 280_000, 2), 999_990]]
    real[-2] = f" {real[-2].lower()}"
    fresh = column(real).fresh(np.arange(200_000)).to_pylist()
    assert len({*fresh, *(text.strip().upper() for text in real)}) == 200_000 + len(real)
    assert {len(text) for text in fresh} == {7}
