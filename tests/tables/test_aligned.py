import numpy as np
import pandas as pd
import pytest

from imbalance_gui.tables import blocks, delimited
from imbalance_gui.tables.rows import Rows

NAMES = ["id", "days since last visit", "city", "seen", "price", "status"]


def rows(count):
    cities = ["New York", "Rome", "", "São Paulo"]
    return [
        [
            f"K{n:03}",
            str(n * 7 % 150),
            cities[n % 4],
            f"2024-03-{n % 18 + 10} 09:{n % 50 + 10}",
            "" if n % 9 == 4 else f"{n * 3.5:.2f}",
            "ok" if n % 5 else "late",
        ]
        for n in range(count)
    ]


def lined_up(lines, sides, gap):
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    cells = (zip(line, sides, widths, strict=True) for line in lines)
    return "".join(gap.join(f"{t:{s}{w}}" for t, s, w in line).rstrip() + "\n" for line in cells)


def cells(table):
    return {column.name: column.cells.to_pylist() for column in table.columns}


def expected(count):
    return dict(zip(NAMES, map(list, zip(*rows(count), strict=True)), strict=True))


@pytest.mark.parametrize(
    ("sides", "gap"), [("<<<<<<", " "), (">>>>>>", " "), ("<><<><", "  "), ("<<<<<<", "   ")]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_lined_up_cells_may_be_empty_or_have_spaces(read, export, monkeypatch, sides, gap, newline):
    monkeypatch.setattr(delimited, "_SAMPLE", 3000)
    monkeypatch.setattr(blocks, "_BLOCK", 1000)
    text = lined_up([NAMES, *rows(200)], sides, gap).replace("\n", newline)
    table = read(text)
    assert cells(table) == expected(200)
    assert not table.notices
    assert export(table).decode() == text


def test_a_title_and_a_printed_index_do_not_hide_the_columns(read):
    printed = pd.DataFrame(rows(30), columns=NAMES).to_string()
    table = read(f"Visits of all customers in the month of March, by city\n\n{printed}\n")
    assert cells(table) == {"Column 1": list(map(str, range(30))), **expected(30)}


def test_decimal_commas_and_a_long_first_name_do_not_part_columns(read):
    frame = pd.DataFrame(rows(30), columns=NAMES).iloc[:, 1:].replace(r"\.", ",", regex=True)
    frame["tax"] = frame["fee"] = "1,5"
    assert cells(read(frame.to_string(index=False))) == frame.to_dict("list")


def test_with_further_columns_the_export_is_quoted_to_stay_readable(read, export):
    table = read(lined_up([NAMES, *rows(30)], "<<<<<<", "  "))
    extra = Rows(np.arange(30), {"row": np.arange(30.0)})
    again = read(export(table, rows=extra, extra=["row"]))
    assert cells(again) == {**expected(30), "row": list(map(str, range(30)))}


def test_uneven_lines_that_do_not_line_up_are_named(read):
    lines = [f"K{n:03} {n * 3.5} {n % 7} ok" for n in range(30)]
    lines[11] = "K011 4 ok"
    table = read("id price count status\n" + "\n".join(lines) + "\n")
    assert list(table.by_name) == ["id", "price", "count", "status"]
    assert "same number of cells: see line 13." in table.notices[0].text


def test_a_name_that_may_be_cut_in_two_is_named(read):
    lines = [["price", "level x"], *([f"{n * 3.5}", str(n % 3)] for n in range(30))]
    table = read(lined_up(lines, ">>", " "))
    assert table.notices[0].text.startswith("Column 2 has a name but no cells")


def test_a_last_line_that_stops_short_is_named(read):
    text = lined_up([NAMES, *rows(30)], "<<<<<<", "  ")
    assert not read(text[:-1]).notices
    assert "Line 31, the last, stops short" in read(text[:-8]).notices[0].text
