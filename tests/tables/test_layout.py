import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imbalance_gui.messages import Refusal

HEADER = "day,width,material,status\n"
MATERIALS = ("oak", "tin", "clay")
ROWS = [
    f"2024-01-{n + 10},{40 + n * 1.25},{MATERIALS[n % 3]},{'ok' if n % 4 else 'fault'}\n"
    for n in range(16)
]
BODY = "".join(ROWS)


def cells(table):
    return {column.name: column.cells.to_pylist() for column in table.columns}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Quarterly report\n\n" + HEADER + BODY, "line 1, above the table: “Quarterly report”"),
        ("Report,,,\nExported,2024-05-01,,\n" + HEADER + BODY, "lines 1 and 2, above"),
        ("When,Measures,,\n" + HEADER + BODY, "line 1, above"),
        ("1,2,3,4\n" + HEADER + BODY, "line 1, above"),
        ("```csv\n" + HEADER + BODY + "```\n", "line 19, below"),
        (HEADER + ",mm,,\n" + BODY, "line 2, under the column names"),
        (HEADER + "Made on,Width in mm,Made of,Test result\n" + BODY, "line 2, under"),
        (HEADER + BODY + "Total,790,,\n", "line 18, below the table: “Total 790”"),
        (HEADER + BODY + "\n,790,,\nSource: the mill\n", "lines 19 and 20, below"),
        (HEADER + "".join(ROWS[:5]) + " \n,,,\n" + "".join(ROWS[5:]), "empty line 7"),
        (HEADER + "".join(ROWS[:5]) + HEADER + "".join(ROWS[5:]), "line 7, as subtotals or"),
        ((HEADER + BODY).replace(",", ",,"), "3 empty columns: 2, 4 and 6"),
        ("sep=;\nTitle\n" + (HEADER + BODY).replace(",", ";"), "line 2, above"),
    ],
)
def test_what_surrounds_a_table_is_skipped_and_named(read, text, said):
    table = read(text)
    assert cells(table) == cells(read(HEADER + BODY))
    assert any(said in notice.text for notice in table.notices)


@pytest.mark.parametrize(
    "last", ["2024-02-01,,,\n", ",,,ok\n", "\n2024-02-01,5,oak,ok\n", "soon,5,oak,ok\n"]
)
def test_a_thin_or_odd_last_row_is_still_a_row(read, last):
    assert read(HEADER + BODY + last).rows == 17


def test_rows_rated_average_are_not_totals(read):
    good = "".join(f"Good,{n}\n" for n in range(300))
    assert read(f"rating,x\n{good}Average,1\n").rows == 301
    assert read(f"rating,x\n{good}Average,1\nAverage,2\n").rows == 302


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (BODY, 16),
        ("A title\n" + BODY, 16),
        ("2024-01-01,unknown,oak,ok\n" + BODY, 17),
        ("2024-01-01,1.5,glass,ok\n" + BODY, 17),
        ("a,1,2,3,x\nb,5,2,2,y\na,3,1,4,y\nb,2,2,2,x\n", 4),
        ("a,x\nb,y\na,y\nb,x\na,x\nb,y\n", 6),
    ],
)
def test_a_first_row_that_looks_like_the_others_is_data(read, text, rows):
    table = read(text)
    assert (table.has_header, table.rows, table.columns[0].name) == (False, rows, "Column 1")
    assert any(notice.fix and notice.fix.setting[1] == "header_row" for notice in table.notices)


@pytest.mark.parametrize(
    "header",
    [
        "0,1,2,3",
        "name,2023,2024,status",
        "id,10,50,class",
        ",2000,2010,class",
        ",a,b,c",
        "a,b,c,ok",
    ],
)
def test_names_may_be_numbers_or_missing(read, header):
    body = "".join(f"{n},{n * 7 % 5},{n * 3 % 7},{'ok' if n % 3 else 'bad'}\n" for n in range(12))
    table = read(f"{header}\n{body}")
    assert [column.header for column in table.columns] == header.split(",")


def test_a_table_of_words_has_a_header(read):
    assert list(read("name,town\nAda,Leeds\nBo,York\nCy,Bath\n").by_name) == ["name", "town"]


def test_names_are_trimmed_and_made_unique_but_exported_as_they_were(read, export):
    text = " a ,a,,a (2),a\n1,2,3,4,5\n6,7,8,9,1\n"
    table = read(text)
    assert list(table.by_name) == ["a", "a (3)", "Column 3", "a (2)", "a (4)"]
    assert export(table).decode() == text


def test_the_header_row_can_be_chosen(read):
    assert read(HEADER + BODY, header_row=0).rows == 17
    assert read(HEADER + BODY, header_row=2).columns[1].name == "40.0"
    with pytest.raises(Refusal, match="no line 99"):
        read(HEADER + BODY, header_row=99)


def test_short_rows_are_filled_and_long_ones_are_kept_with_a_warning(read):
    table = read(
        HEADER + "2024-01-01,5\n" + BODY + "2024-01-01,5,oak,old,ok\n2024-01-01,5,oak,ok,,\n"
    )
    assert cells(table)["status"][0] == ""
    assert cells(table)["Column 5"][-2:] == ["ok", ""]
    assert any("more cells than column names in line 19" in n.text for n in table.notices)


def test_row_names_without_a_header_cell_do_not_shift_the_names(read):
    table = read('"x" "y"\n"1" 0.5 "a"\n"2" 1.5 "b"\n"3" 2.5 "a"\n')
    assert cells(table)["x"] == ["0.5", "1.5", "2.5"]


PIECES = [
    *',;\t| "\n\r',
    '""',
    "\r\n",
    "a",
    "ok",
    "1",
    "2.5",
    "Total",
    "2024-01-31",
    "é",
    "sep=",
    "\0",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from([None, 0, 2]))
def test_any_text_gives_a_table_that_can_be_exported_or_a_refusal(read, export, text, header_row):
    try:
        table = read(text, header_row=header_row)
    except Refusal as refusal:
        assert str(refusal).startswith("“table.csv” ")
        return
    assert {len(column.cells) for column in table.columns} == {table.rows}
    assert len(table.by_name) == len(table.columns)
    assert all(export(table, suffix) for suffix in (".csv", ".tsv", ".xlsx", ".parquet"))


def parts(count=30):
    return "".join(
        f"P{n},{n * 7 % 23 + 10},{'fraud' if n % 4 else 'ok'}\n" for n in range(1, count + 1)
    )


@pytest.mark.parametrize(
    "text",
    [
        "# made on Monday, by us, v2\npart,size,fraud\n" + parts(),
        "part,size,fraud\n+----+----+----+\n" + parts(),
        "part,size,fraud\n,,Response\n" + parts(),
        "part,size,fraud\n"
        + parts()
        + f"Insgesamt,{sum(n * 7 % 23 + 10 for n in range(1, 31))},\n",
        "part,size,fraud\n" + parts() + f",{sum(n * 7 % 23 + 10 for n in range(1, 31))},\n",
    ],
    ids=["comment", "rule", "survey prompts", "sum in another language", "bare sum"],
)
def test_what_programs_write_around_a_table_is_skipped_and_named(read, text):
    table = read(text)
    assert (list(table.by_name), table.rows) == (["part", "size", "fraud"], 30)
    assert [notice.text[:12] for notice in table.notices] == ["Skipped line"]


@pytest.mark.parametrize(
    ("above", "below"),
    [("P0,NA,\n", ""), ("", "P31,,\n"), ("", "Mean,12,ok\n"), ("", "P31,99999,\n")],
)
def test_a_real_row_that_is_odd_or_nearly_empty_is_kept(read, above, below):
    assert read("part,size,fraud\n" + above + parts() + below).rows == 31


def test_rows_with_a_class_are_kept_after_an_empty_line(read):
    full = "".join(f"{n},1,2,3,4,{'ab'[n % 2]}\n" for n in range(20))
    assert read("n,p,q,r,s,kind\n" + full + "\n20,,,,,a\n21,,,,,b\n").rows == 22


def test_a_list_in_a_cell_is_not_taken_for_the_columns(read):
    rows = "".join(f"a|b{n}|c|d,{'xy'[n % 2]}\n" for n in range(150))
    assert list(read("tags,kind\n" + rows).by_name) == ["tags", "kind"]


@pytest.mark.parametrize("lead", ["", "S"])
def test_unquoted_row_names_do_not_shift_the_header(read, lead):
    table = read("a\tb\tkind\n" + "".join(f"{lead}{n}\t5\t6\tx\n" for n in range(1, 9)))
    assert list(table.by_name) == ["Column 1", "a", "b", "kind"]
    assert "one name short" in table.notices[0].text


def test_rows_that_are_each_one_cell_are_explained(read):
    table = read('"a,b"\n' + "".join(f'"{n},x"\n' for n in range(9)))
    assert "Text to Columns" in table.notices[-1].text


def test_a_row_of_dashes_under_the_names_is_a_row_of_units(read):
    assert read("a,b,kind\n-,-,\n" + "".join(f"{n},5,x\n" for n in range(9))).rows == 9


@pytest.mark.parametrize("label", ["Subtotal,{},,", ",{},oak Total,", "Zwischensumme,{},,"])
@pytest.mark.parametrize("ending", ["", "Grand Total,790,,\n"])
def test_subtotals_are_skipped_and_named(read, label, ending):
    text = HEADER
    for group in (ROWS[:5], ROWS[5:6], ROWS[6:]):
        total = sum(float(row.split(",")[1]) for row in group)
        text += "".join(group) + label.format(total) + "\n"
    table = read(text + ending)
    assert cells(table) == cells(read(HEADER + BODY))
    assert "lines 7 and 9, as subtotals" in table.notices[0].text


def test_a_row_that_is_only_called_total_stays(read):
    rows = [f"{['Partial', 'Total'][n % 2]},{n * 3 + 20},{n if n % 5 else ''}\n" for n in range(40)]
    assert read("loss,cost,age\n" + "".join(rows)).rows == 40
