import io
import struct
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import xlsxwriter

from imbalance_gui.messages import Refusal
from imbalance_gui.tables.reading import read_table
from imbalance_gui.tables.rows import Rows
from imbalance_gui.tables.sheet_formats import xls_formats

FILES = Path(__file__).parent / "files"


def workbook(sheets, formats=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for column, code in zip(sheet.columns, formats, strict=False):
            for cell in column:
                cell.number_format = code
    book.save(file)
    return file.getvalue()


def opened(data):
    return openpyxl.load_workbook(io.BytesIO(data)).active


def values(data):
    return [list(row) for row in opened(data).values]


def test_the_sheet_with_the_data_is_chosen_and_others_can_be_picked(read):
    data = [["n", "kind"], *([n, "a"] for n in range(9))]
    book = workbook({"Notes": [["name", "means"], ["n", "count"]], "Data": data, "Empty": []})
    table = read(book)
    assert (table.options.sheet, table.rows) == ("Data", 9)
    assert table.sheets == ("Notes", "Data", "Empty")
    assert read(book, sheet="notes").rows == 1
    with pytest.raises(Refusal, match=r"no sheet “Other”. It has “Notes”, “Data” and “Empty”"):
        read(book, sheet="Other")
    with pytest.raises(Refusal, match=r"sheet “Empty” of .* is empty"):
        read(book, sheet="Empty")


def test_cells_and_number_formats_come_back_as_they_were(read, export):
    rows = [
        ["amount", "share", "code", "when", "at", "mixed", "flag"],
        [1234.5, 0.125, 42, datetime(2024, 1, 31), time(9, 30), "007", True],
        [0.1 + 0.7, 1e-9, 7, datetime(2024, 2, 1, 10, 5), time(23, 0, 1), 7, False],
        [12345678901.5, None, 12345, datetime(1999, 12, 31), time(1, 0), "#DIV/0!", True],
    ]
    formats = ['#,##0.00 "€"', "0.00%", "00000", "dd/mm/yyyy hh:mm", "h:mm:ss"]
    table = read(workbook({"Data": rows}, formats))
    assert table.column("code").cells.to_pylist() == ["00042", "00007", "12345"]
    assert table.column("when").cells[0].as_py() == "2024-01-31 00:00:00"
    assert table.column("amount").cells[2].as_py() == "12345678901.5"
    data = export(table, ".xlsx")
    assert values(data) == rows
    assert [cell.number_format for cell in opened(data)[2]][:5] == formats
    assert (opened(data).title, opened(data)["F4"].data_type) == ("Data", "e")


def test_stored_numbers_are_never_ambiguous(read):
    table = read(workbook({"Data": [["a", "b"], [1.125, "1,5"], [2.375, "2,5"]]}))
    assert [column.numbers.tolist() for column in table.columns] == [[1.125, 2.375], [1.5, 2.5]]
    assert not table.notices


def test_a_table_away_from_the_corner_keeps_its_row_numbers(read):
    rows = [[], [None, "Title"], [None, "n", "kind"], *([None, n, "a"] for n in range(5))]
    table = read(workbook({"Data": rows}))
    assert (list(table.by_name), table.rows, table.options.header_row) == (["n", "kind"], 5, 3)


@pytest.mark.parametrize(("result", "warned"), [(4, False), (0, True), ("", True)])
def test_formulas_give_their_results_or_a_warning(read, result, warned):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b"])
        for row in (1, 2):
            sheet.write(row, 0, 2)
            sheet.write_formula(row, 1, "=A2*2", None, result)
    table = read(file.getvalue())
    assert table.column("b").cells.to_pylist() == [str(result)] * 2
    assert any("cell B2" in notice.text for notice in table.notices) == warned


@pytest.mark.parametrize("name", ["parts.xls", "parts.ods"])
def test_other_workbook_formats_are_read_with_their_merged_cells(name):
    table = read_table(FILES / name)
    assert [column.cells.to_pylist() for column in table.columns] == [
        ["2024-01-31", "2024-02-01", "2024-02-02"],
        ["1.5", "", "20"],
        ["ok", "ok", "fêlé"],
    ]
    assert "1 merged cell" in table.notices[-1].text


def test_a_binary_workbook_is_read(read):
    def record(kind, body=b""):
        tag = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
        return bytes([*tag, len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    cells = b""
    for number, row in enumerate([["size", "kind", "zip"], [1.5, "a", 853], [20.0, "b", 10115]]):
        cells += record(0, struct.pack("<I", number) + bytes(13))
        for column, value in enumerate(row):
            kind, body = (
                (6, wide(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
            )
            cells += record(kind, struct.pack("<II", column, column) + body)
    extent = record(148, struct.pack("<4I", 0, 2, 0, 2))
    styles = b"".join(record(47, struct.pack("<HH12x", 0, number)) for number in (2, 0, 164))
    codes = record(615, struct.pack("<I", 1)) + record(44, struct.pack("<H", 164) + wide("00000"))
    sheet = record(156, struct.pack("<II", 0, 1) + wide("rId1") + wide("Parts"))
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    parts = {
        "_rels/.rels": link.format(kinds + "officeDocument", "xl/workbook.bin"),
        "xl/_rels/workbook.bin.rels": link.format(kinds + "worksheet", "worksheets/sheet1.bin"),
        "xl/workbook.bin": record(131) + record(143) + sheet + record(144) + record(132),
        "xl/styles.bin": codes + record(617, struct.pack("<I", 3)) + styles + record(618),
        "xl/worksheets/sheet1.bin": extent + record(145) + cells + record(146) + record(130),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    table = read(file.getvalue(), "parts.xlsb")
    assert (table.sheets, table.column("size").numbers.tolist()) == (("Parts",), [1.5, 20])
    assert table.column("zip").cells.to_pylist() == ["00853", "10115"]
    assert [column.stored.number_format for column in table.columns] == [2, None, "00000"]


def test_text_becomes_real_numbers_dates_and_flags(read, export):
    text = (
        "price;share;day;zip;flag;note\n"
        "1.200,50 €;12,3%;31.01.2024;01067;TRUE;=1+1\n"
        "NA;7,0%;01.02.1850;80331;FALSE; <a> & b \n"
    )
    rows = Rows(np.array([0, 1, 0]), {"price": np.array([np.nan, np.nan, -3.25])})
    data = export(read(text), ".xlsx", rows)
    assert values(data)[1:] == [
        [1200.5, 0.123, datetime(2024, 1, 31), "01067", True, "=1+1"],
        ["NA", 0.07, "01.02.1850", "80331", False, " <a> & b "],
        [-3.25, 0.123, datetime(2024, 1, 31), "01067", True, "=1+1"],
    ]
    shown = [cell.number_format for cell in opened(data)[2]][:3]
    assert shown == ['#,##0.00" €";"-"#,##0.00" €"', '0.0%;"-"0.0%', "dd.mm.yyyy"]
    assert opened(data)["F2"].data_type == "s"


def test_characters_that_xml_forbids_survive(read, export):
    notes = ["bell\x07", "_x0041_", "two\r\nlines", "tab\there", "😀"]
    table = read("n,note\n" + "".join(f'{n},"{note}"\n' for n, note in enumerate(notes)))
    assert read(export(table, ".xlsx")).column("note").cells.to_pylist() == notes


def test_a_csv_from_a_workbook_is_one_that_excel_opens(read, export):
    table = read(workbook({"Data": [["day", "kind"], [date(2024, 1, 31), "é"], [None, "b"]]}))
    assert export(table).decode() == "\ufeffday,kind\r\n2024-01-31,é\r\n,b\r\n"


def test_a_workbook_holds_no_trace_of_when_it_was_written(read, export, monkeypatch):
    table = read("a,b\n1,x\n2,y\n")
    first = export(table, ".xlsx")
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert export(table, ".xlsx") == first


@pytest.mark.parametrize(
    ("name", "formats"),
    [
        ("formats.xls", ["00000", "0.0%", r"\$#,##0.00", "dd/mm/yyyy", "[h]:mm", "General"]),
        ("formats.ods", ["00000", "0.0%", r"\$#,##0.00", r"dd\/mm\/yyyy", "[h]:mm", "General"]),
    ],
)
def test_number_formats_of_other_workbooks_reach_the_export(export, name, formats):
    table = read_table(FILES / name)
    assert table.column("code").cells.to_pylist() == ["00853", "12345", "00007"]
    assert table.column("took").cells.to_pylist() == ["46:40:00", "01:30:00", "25:00:00"]
    data = export(table, ".xlsx")
    assert [cell.number_format for cell in opened(data)[2]] == formats
    assert values(data)[1] == [
        853,
        0.125,
        1234.5,
        datetime(2024, 1, 31),
        timedelta(minutes=2800),
        1,
    ]


def test_a_date_among_numbers_and_a_number_among_dates_stay_what_they_are(read, export):
    day = datetime(2024, 1, 31)
    rows = [["n", "when"], [1, day], [day, 7], [3, day], [4, day]]
    assert values(export(read(workbook({"Data": rows})), ".xlsx")) == rows


def test_names_that_are_merged_over_two_header_rows_are_found(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:A2", "town")
        sheet.merge_range("B1:C1", "Measures")
        sheet.merge_range("D1:D2", "kind")
        sheet.write_row("B2", ["age", "size"])
        for n in range(20):
            sheet.write_row(n + 2, 0, ["xy"[n % 2], n * 3, n % 7, "ab"[n % 3 == 0]])
    table = read(file.getvalue())
    assert (list(table.by_name), table.rows) == (["town", "age", "size", "kind"], 20)


def test_an_xls_file_whose_sectors_form_a_loop_does_not_hang():
    content = bytearray((FILES / "formats.xls").read_bytes())
    chain = 512 * (1 + struct.unpack_from("<i", content, 60)[0])
    struct.pack_into("<i", content, chain + 4, 0)
    assert not xls_formats(bytes(content), "Parts").of_column


def test_damage_that_makes_the_library_panic_is_refused(read):
    content = (FILES / "formats.xls").read_bytes().replace(b"\4\0\0took", b"\0\0\0took")
    with pytest.raises(Refusal, match="damaged"):
        read(content)
