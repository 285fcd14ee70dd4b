import csv
import io
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imbalance_gui.messages import Cancelled
from imbalance_gui.tables import blocks, delimited
from imbalance_gui.tables.reading import read_pasted, read_table
from imbalance_gui.tables.rows import Rows

WORDS = st.text("ab ,;|\t\"'\n\ré한", max_size=6)
ROW = st.tuples(st.integers(-999, 999), st.integers(0, 99999), WORDS, st.sampled_from(["ok", "no"]))


def rows_of(table):
    return [list(row) for row in zip(*(c.cells.to_pylist() for c in table.columns), strict=True)]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@settings(max_examples=150)
@given(
    st.lists(ROW, min_size=3, max_size=12),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(".,"),
)
def test_generated_tables_come_back_byte_for_byte(
    read, export, values, separator, newline, quote_all, encoding, decimal
):
    rows = [[str(a), f"{b / 100:.2f}".replace(".", decimal), c, d] for a, b, c, d in values]
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    lines = [["count", "price", "note", "status"], *rows]
    text = "".join(written([r], delimiter=separator, quoting=quoting)[:-2] + newline for r in lines)
    table = read(text.encode(encoding))
    assert rows_of(table) == rows
    assert table.column("price").numbers.tolist() == [b / 100 for _, b, _, _ in values]
    assert export(table, guard_formulas=False) == text.encode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\r\na;b\r\n1,5;x\r\n2,5;y\r\n",
        '"a","b"\n1,"x"\n2,NA\n3,"y"\n4,"z"\n',
        'a,b\n1,""\n2,x\n',
        'a, b, c\n1, x, "p, q"\n2, y, r\n',
        "a,b,\n1,x,\n2,y,\n",
        "a,b\n1,x,\n2,y,\n",
        "AB    0.49  cp\nABCD 10.07 imU\nA     0.56  cp\nAB    0.11 imU\n",
        'a b\n1 "x y"\n2 z\n3 z\n',
        "1,5 2,5 ok\n3,5 4,5 ok\n5,5 6,5 no\n",
        "1,5;2,5;ok\n3,5;4,5;ok\n",
        "a\tb\n1\tx, y, z\n2\tp, q, r\n",
        "when,n\n2024-01-01 10:00,1\n2024-01-02 11:00,2\n",
    ],
)
def test_a_dialect_is_found_and_repeated(read, export, text):
    table = read(text)
    assert len(table.columns) > 1
    assert any(column.numbers is not None for column in table.columns)
    assert export(table).decode() == text


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("cp1252", "cœur de pin très abîmé"),
        ("cp949", "똠양 정상 불량 판정"),
        ("cp932", "検査の結果は正常です"),
        ("cp1251", "результат проверки изделия"),
        ("gb18030", "检查结果正常的产品"),
        ("utf-16-le", "żelazo"),
        ("utf-16-be", "\ufeff"),
    ],
)
def test_an_encoding_is_found_and_repeated(read, export, encoding, word):
    mark, word = ("\ufeff", "x") if word == "\ufeff" else ("", word)
    data = (mark + "n,note\n" + "".join(f"{n},{word}\n" for n in range(30))).encode(encoding)
    table = read(data)
    assert table.column("note").categories.levels == (word,)
    assert export(table) == data


def test_a_guessed_encoding_is_shown_by_a_word_however_far_down(read, export):
    data = ("n,note\n" + "1,plain\n" * 40_000 + "2,정상 제품 판정 결과\n" * 5).encode("cp949")
    table = read(data)
    assert "line 40,002 has “정상 제품 판정 결과”" in table.notices[0].text
    assert export(table) == data


def test_a_stray_quotation_mark_swallows_nothing(read):
    table = read('n,note\n1,"open\n2,5" nail\n3,"Big" Joe\n4,end\n')
    assert table.column("note").cells.to_pylist() == ['"open', '5" nail', '"Big" Joe', "end"]


def test_blocks_never_cut_a_quoted_cell_or_lose_a_ragged_row(read, monkeypatch):
    monkeypatch.setattr(delimited, "_SAMPLE", 50)
    monkeypatch.setattr(blocks, "_SMALL", 50)
    monkeypatch.setattr(blocks, "_BLOCK", 300)
    notes = ["plain", 'a "b",\n\n"c"\n' * 9, "x,", ",\n", "", '"']
    rows = [[str(n), notes[n * n % 13 % 6], "ok"][: 3 - (n % 37 == 36)] for n in range(400)]
    table = read(written([["n", "note", "status"], *rows]))
    assert rows_of(table) == [[*row, ""][:3] for row in rows]


def test_pasted_cells_are_exported_for_excel(export):
    table = read_pasted("size\tkind\n1.5\té\n2.5\tb\n")
    assert (table.name, table.path) == ("Pasted cells", None)
    assert export(table).decode() == "\ufeffsize,kind\r\n1.5,é\r\n2.5,b\r\n"


def test_the_resolved_options_read_the_same_table_again(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes("Title\na;b\n1,5;01/02/2024\n2,5;03/04/2024\n".encode("utf-16"))
    table = read_table(path)
    assert table.description == "UTF-16 · semicolon · decimal comma"
    again = read_table(path, table.options)
    assert (rows_of(again), again.options) == (rows_of(table), table.options)


def test_new_cells_extra_columns_and_tabs(read, export):
    table = read("id;price\nA1;1,50\nA2;2,25\n")
    rows = Rows(
        np.array([1, 0, 0]),
        {"price": np.array([np.nan, 2.0, np.nan]), "source": np.array([np.nan, 1, 1])},
        {"id": pa.array([None, "A3", None]), "origin": pa.array(["real", "synthetic", "copy"])},
    )
    expected = "id;price;origin;source\nA2;2,25;real;\nA3;2,00;synthetic;1\nA1;1,50;copy;1\n"
    assert export(table, ".CSV", rows, ["origin", "source"]).decode() == expected
    assert export(table, ".tsv", rows, ["origin", "source"]).decode() == expected.replace(";", "\t")


def test_formulas_are_guarded_but_numbers_and_lone_signs_are_not(read, export):
    risky, safe = (
        ["=1+1", "+3 spare", "-see", "@dock", "-1+1"],
        ["-", "+", "-5", "-$5", "+1e3", "a"],
    )
    text = written([["=name", "n"], *([cell, 1] for cell in risky + safe)])
    table = read(text)
    firsts = [row[0] for row in csv.reader(io.StringIO(export(table).decode()))]
    assert firsts == ["'=name", *("'" + cell for cell in risky), *safe]
    assert "6 cells" in export.notices[0].text
    assert export(table, guard_formulas=False).decode() == text


def test_many_batches_are_written_in_order(read, export):
    table = read("n,x\n1,a\n2,b\n")
    count = 100_000
    rows = Rows(np.arange(count) % 2, {"n": np.arange(count, dtype=float)})
    assert export(table, rows=rows).decode().split()[1:] == [
        f"{n},{'ab'[n % 2]}" for n in range(count)
    ]


def test_progress_rises_and_can_cancel(cases, export):
    seen = []
    table = read_table(cases / "one-hot.csv", progress=seen.append)
    assert seen == sorted(seen) and seen[-1] == 1

    def cancel(done):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_table(cases / "one-hot.csv", progress=cancel)
    for suffix in (".csv", ".xlsx", ".parquet"):
        with pytest.raises(Cancelled):
            export(table, suffix, progress=cancel)


def test_a_csv_is_read_and_written_without_importing_pandas(cases):
    script = """
import io, pathlib, sys, numpy as np
from imbalance_gui.tables import guess, reading, rows, writing
for name in ("id-and-provenance", "dates-day-first", "formula-like-text", "decimal-comma"):
    table = reading.read_table(pathlib.Path(sys.argv[1], name + ".csv"))
    guess.guess_class_column(table)
    numbers = {c.name: np.array([np.nan, c.numbers[0]]) for c in table.columns if c.reading}
    batch = rows.Rows(np.arange(2), numbers, {"id": table.columns[0].fresh(np.arange(2))})
    writing.write_table(io.BytesIO(), ".csv", table, [*table.by_name, "id"], 2, lambda *_: batch)
print("pandas" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script, cases]).strip() == b"False"


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("£5", "cp1252"),
        ("Año", "cp1252"),
        ("Łódź", "cp1250"),
        ("Москва", "cp1251"),
        ("정상 불량", "cp949"),
    ],
)
def test_one_word_among_many_numbers_is_enough_to_find_the_encoding(read, word, encoding):
    text = "n;" * 60 + "what\n" + "".join(f"{n * 1.25};" * 60 + f"{word}\n" for n in range(50))
    assert read(text.encode(encoding)).column("what").cells[0].as_py() == word


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r'"say \"hi\", ok"', 'say "hi", ok'),
        (r'"5\""', '5"'),
        (r'"C:\"', "C:\\"),
        (r'"a \""b"" c"', r'a \"b" c'),
    ],
)
def test_a_backslash_guards_a_quotation_mark_only_where_that_fits_better(
    read, export, written, text
):
    content = f'"n",{written}\n1,"plain"\n2,{written}\n3,"x"\n'
    table = read(content)
    assert table.columns[1].cells.to_pylist() == ["plain", text, "x"]
    assert export(table).decode() == content
