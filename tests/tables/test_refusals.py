import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter

from imbalance_gui.messages import Refusal
from imbalance_gui.tables import grid, reading, workbook
from imbalance_gui.tables.reading import read_pasted, read_table
from imbalance_gui.tables.rows import Rows
from imbalance_gui.tables.writing import check_writable, write_table

FILES = Path(__file__).parent / "files"
TEXT = "a,b\n1,x\n2,y\n3,x\n"


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, TEXT)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf", "is empty"),
        (b" \n,,\n\n", "is empty"),
        (b"a,b,c\n", "no rows"),
        (np.random.default_rng(0).bytes(5000), "binary data"),
        (b"%PDF-1.7\n", "PDF"),
        (gzip.compress(TEXT.encode()), "packed archive"),
        (zipped("a.csv"), "zip archive"),
        (zipped("xl/workbook.xml"), "damaged"),
        (b"<html><table><tr><td>1", "web page"),
        (b"% Made up\n\n@RELATION parts\n@attribute a {x,y}\n@data\nx\n", "ARFF"),
        (b'[{"a": 1, "b": 2}]', "JSON"),
        (TEXT.encode("utf-16")[:-1], "cut off"),
        (b"," * 20_000 + b"x\n", "20,001 columns"),
        (b"a," * 9000 + b"\n" * 60_000 + b"1," * 9000, "nearly empty"),
        (TEXT.encode() + b"1" + b",2" * 500 + b"\n", "501 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_table_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(Refusal, match=f"“table.csv” .*{cause}"):
        read(content)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "klingon"}, "no encoding has that name"),
        ({"encoding": "hex"}, "no encoding has that name"),
        ({"encoding": "ascii"}, "not all ASCII"),
        ({"separator": "::"}, "one character"),
        ({"decimal": "x"}, "decimal mark"),
        ({"header_row": -1}, "no line -1"),
    ],
)
def test_an_impossible_option_is_refused(read, options, cause):
    with pytest.raises(Refusal, match=cause):
        read(TEXT + "4,é\n", **options)


def test_a_missing_file_a_folder_and_an_empty_paste_are_refused(tmp_path):
    with pytest.raises(Refusal, match="not found"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(Refusal, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(Refusal, match="pasted text is empty"):
        read_pasted("")


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_a_cut_off_file_is_refused(read, export, suffix):
    whole = export(read(TEXT), suffix)
    for length in range(10, len(whole) - 1, 197):
        with pytest.raises(Refusal, match="cut off"):
            read(whole[:length])


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".xls", ".ods"])
def test_a_damaged_file_is_read_or_refused(read, export, suffix):
    saved, refused = FILES / f"parts{suffix}", 0
    whole = saved.read_bytes() if saved.exists() else export(read(TEXT), suffix)
    for position in range(8, len(whole), len(whole) // 80):
        try:
            read(whole[:position] + bytes([whole[position] ^ 0xD5]) + whole[position + 1 :])
        except Refusal:
            refused += 1
    assert refused


@pytest.mark.parametrize("ending", ["4", '4,"unfinish'])
def test_a_cut_off_last_line_gets_a_warning(read, ending):
    assert any("Line 5, the last, stops short" in n.text for n in read(TEXT + ending).notices)


def test_a_file_is_read_by_its_content_whatever_its_name(read, export):
    assert read(TEXT, "really-text.xlsx").rows == 3
    assert read(export(read(TEXT), ".xlsx"), "really-a-workbook.csv").rows == 3


def test_an_encrypted_workbook_is_refused(read):
    with pytest.raises(Refusal, match="password"):
        read((FILES / "password.xlsx").read_bytes())


def test_limits_are_refused(read, export, monkeypatch):
    book = export(read(TEXT), ".xlsx")
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Refusal, match="unpacks to"):
        read(book)
    monkeypatch.setattr(grid, "MAX_ROWS", 2)
    with pytest.raises(Refusal, match="more than 2 rows"):
        read(TEXT)
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 10)
    with pytest.raises(Refusal, match="GB, and the limit"):
        read(TEXT)


def test_a_cell_in_the_far_corner_of_a_sheet_is_refused(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(1_048_575, 16_383, "b")
    with pytest.raises(Refusal, match="spans more than"):
        read(file.getvalue())


def test_what_a_format_cannot_hold_is_refused_before_any_work(read):
    table = read(f"a,b\n1,x\n2,{'😀' * 16_384}\n")
    check_writable(table, ".XLSX", ["a"], 1_048_575)
    with pytest.raises(Refusal, match="1,048,576 rows"):
        check_writable(table, ".xlsx", ["a"], 1_048_576)
    with pytest.raises(Refusal, match="“b” has 32,768 characters in row 2"):
        check_writable(table, ".xlsx", ["a", "b"], 2)
    with pytest.raises(Refusal, match=r"“\.xls”"):
        check_writable(table, ".xls", ["a"], 2)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize("room", [0, 3000])
def test_a_full_disk_passes_through(read, suffix, room):
    class Full(io.BytesIO):
        def write(self, data):
            if self.tell() + len(data) > room:
                raise OSError(28, "No space left on device")
            return super().write(data)

    def batch(start, stop):
        return Rows(np.zeros(stop - start, int), {"a": np.arange(start, stop, dtype=float)})

    with pytest.raises(OSError, match="No space") as raised:
        write_table(Full(), suffix, read(TEXT), ["a", "b"], 5000, batch)
    assert raised.value.errno == 28


def test_an_unknown_column_is_refused_with_the_known_ones(read):
    table = read(TEXT)
    assert table.column(" B ").name == "b"
    with pytest.raises(Refusal, match=r"no column “c”. It has “a” and “b”"):
        table.column("c")
