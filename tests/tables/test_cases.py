"""The invented files that each show a fault of other tools."""

import csv
import io

import numpy as np
import openpyxl
import pytest

from imbalance_gui.messages import Refusal
from imbalance_gui.tables.guess import guess_class_column
from imbalance_gui.tables.reading import read_table
from imbalance_gui.tables.rows import Rows


def counts(table):
    codes, levels = table.column(guess_class_column(table)).categories
    return dict(zip(levels, np.bincount(codes[codes >= 0]).tolist(), strict=True))


def sheet(data):
    return openpyxl.load_workbook(io.BytesIO(data)).active


def test_every_csv_comes_back_byte_for_byte(cases, export):
    paths = sorted(cases.glob("*.csv"))
    changed = [p for p in paths if export(read_table(p), guard_formulas=False) != p.read_bytes()]
    assert paths and not changed


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("leading-zeros.csv", "bin_code"),
        ("leading-zeros.xlsx", "code_text"),
        ("leading-zeros.xlsx", "code_padded"),
    ],
)
def test_codes_keep_their_five_digits(cases, export, name, code):
    table = read_table(cases / name)
    rows = csv.DictReader(io.StringIO(export(table).decode("utf-8-sig")))
    fresh = table.column(code).fresh(np.arange(50)).to_pylist()
    assert {len(text) for text in [*(row[code] for row in rows), *fresh]} == {5}
    assert table.column(code).role != "number"


def test_long_identifiers_are_intact_in_a_workbook(cases, export):
    real = [line.split(",")[0] for line in (cases / "long-ids.csv").read_text().splitlines()]
    data = export(read_table(cases / "long-ids.csv"), ".xlsx")
    assert [cell.value for cell in sheet(data)["A"]] == real


def test_na_and_none_are_values_among_text(cases):
    table = read_table(cases / "na-is-a-value.csv")
    assert "NA" in table.column("country").categories.levels
    assert counts(table) == {"None": 40, "Major": 10}


def test_new_numbers_have_their_columns_decimals(cases):
    table = read_table(cases / "number-spelling.csv")
    rows = Rows(np.array([0]), {"price": np.array([30.0]), "units": np.array([20.0])})
    cells = [rows.cells(table, name)[0].as_py() for name in table.by_name]
    assert cells == ["20", "30.00", "FALSE", "1E2", "fault"]


@pytest.mark.parametrize(
    ("name", "target", "word"),
    [("encoding-cp949.csv", "판정", "똠양"), ("encoding-cp1252.csv", "état", "cœur de pin")],
)
def test_legacy_encodings_are_read(cases, name, target, word):
    table = read_table(cases / name)
    assert guess_class_column(table) == target
    assert any(word in column.cells.to_pylist() for column in table.columns)


def test_a_byte_order_mark_is_no_part_of_the_first_name(cases, export):
    table = read_table(cases / "utf8-export.csv")
    assert table.columns[0].name == "material"
    assert export(table).startswith(b"\xef\xbb\xbfmaterial,")


def test_points_are_thousands_beside_decimal_commas(cases):
    amounts = read_table(cases / "decimal-comma.csv").column("Menge")
    assert 1000 <= amounts.numbers.min() < amounts.numbers.max() <= 9950
    assert amounts.spell(np.array([1234.0])).to_pylist() == ["1.234"]


def test_text_that_looks_like_a_formula_stays_text(cases, export):
    table = read_table(cases / "formula-like-text.csv")
    assert {cell.data_type for cell in sheet(export(table, ".xlsx"))["A"]} == {"s"}
    assert export(table).decode().splitlines()[1] == "'=1+1,-6.06,ok"
    assert "“note”" in export.notices[0].text


def test_merged_cells_fill_their_rows(cases):
    table = read_table(cases / "merged-cells.xlsx")
    assert counts(table) == {"ok": 32, "fault": 8}
    assert "2 merged cells" in table.notices[0].text


def test_more_rows_than_excel_holds_make_a_whole_csv_and_no_workbook(cases, export):
    table = read_table(cases / "excel-row-limit.csv")
    rows = Rows(np.arange(2 * 524_288) % table.rows)
    assert export(table, rows=rows).count(b"\n") == len(rows) + 1
    assert "Excel shows only" in export.notices[0].text
    with pytest.raises(Refusal, match="Excel sheet holds"):
        export(table, ".xlsx", rows)
