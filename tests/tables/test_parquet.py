import io
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from imbalance_gui.tables.rows import Rows

SOURCE = pa.table(
    {
        "small": pa.array([1, None, 9], pa.int8()),
        "long": pa.array([2**62 + 1, 2**62 + 3, 2**62 + 5]),
        "single": pa.array([0.1, 1e-9, None], pa.float32()),
        "double": pa.array([1.125, float("inf"), 2.375]),
        "money": pa.array([Decimal("1.50"), None, Decimal("9.25")], pa.decimal128(5, 2)),
        "day": pa.array([date(2024, 1, 31), None, date(2024, 3, 1)]),
        "moment": pa.array(
            [datetime(2024, 1, 31, 9, 5, tzinfo=UTC)] * 3, pa.timestamp("ms", "UTC")
        ),
        "at": pa.array([time(9, 30), time(10), None]),
        "flag": pa.array([True, False, None]),
        "digits": pa.array(["12", "", None]),
        "kind": pa.array(["a", "b", "a"]).dictionary_encode(),
        "list": pa.array([[1], [], None]),
    }
)


def saved(table):
    file = io.BytesIO()
    pq.write_table(table, file)
    return file.getvalue()


def opened(data):
    return pq.read_table(pa.BufferReader(data))


def test_a_parquet_file_comes_back_with_its_types_and_nulls(read, export):
    table = read(saved(SOURCE))
    assert table.column("single").cells.to_pylist() == ["0.1", "0.000000001", ""]
    assert opened(export(table, ".parquet")).equals(opened(saved(SOURCE)))


def test_new_values_take_the_source_types(read, export):
    table = read(saved(SOURCE))
    names = ["small", "single", "double", "money", "day", "moment", "at", "digits"]
    numbers = {name: np.array([np.nan, table.column(name).numbers[0]]) for name in names}
    result = opened(export(table, ".parquet", Rows(np.array([2, 1]), numbers)))
    assert result.schema.types == SOURCE.schema.types
    assert result.select(names).to_pylist() == SOURCE.select(names).take([2, 0]).to_pylist()


def test_a_type_widens_for_values_that_it_cannot_hold(read, export):
    table = read(saved(SOURCE))
    for value in (2.5, 300):
        rows = Rows(np.array([0, 0]), {"small": np.array([np.nan, value])})
        assert opened(export(table, ".parquet", rows))["small"].to_pylist() == [1, value]


def test_text_gets_proper_types(read, export):
    table = read(
        "n,x,day,moment,flag,zip,odd,word\n"
        "1,1.5,31/01/2024,2024-01-31 09:05,TRUE,01067,1,a\n"
        "NA,,01/02/2024,,FALSE,80331,many,\n"
        "3,2.5,02/02/2024,2024-02-01 10:00,TRUE,80331,2,NA\n"
    )
    rows = Rows(np.arange(2), {"source": np.array([1, np.nan])})
    result = opened(export(table, ".parquet", rows, ["source"]))
    assert [list(row.values()) for row in result.to_pylist()] == [
        [1, 1.5, date(2024, 1, 31), datetime(2024, 1, 31, 9, 5), True, "01067", "1", "a", 1],
        [None, None, date(2024, 2, 1), None, False, "80331", "many", None, None],
    ]
    assert result["n"].type == result["source"].type == pa.int64()


def test_a_late_fraction_makes_a_whole_column_floating(read, export):
    values = np.full(40_000, np.nan)
    values[-1] = 1.5
    rows = Rows(np.zeros(len(values), int), {"n": values})
    assert opened(export(read("n,x\n1,a\n2,b\n"), ".parquet", rows))["n"][-1].as_py() == 1.5


@pytest.mark.parametrize(
    ("real", "value", "new"),
    [
        (
            pa.array([timedelta(seconds=5), timedelta(seconds=9)], pa.duration("s")),
            7,
            timedelta(seconds=7),
        ),
        (
            pa.array([Decimal("1.25"), Decimal("2.50")], pa.decimal128(5, 2)),
            1.2625,
            Decimal("1.2625"),
        ),
        (
            pa.array([Decimal("1.123456789012345678"), 2], pa.decimal128(38, 18)),
            4 / 3,
            Decimal(str(4 / 3)),
        ),
    ],
)
def test_new_values_leave_exact_real_ones_exact(read, export, real, value, new):
    table = read(saved(pa.table({"x": real})))
    rows = Rows(np.array([0, 1, 0]), {"x": np.array([np.nan, np.nan, value])})
    assert opened(export(table, ".parquet", rows))["x"].to_pylist() == [*real.to_pylist(), new]


@pytest.mark.parametrize("start", [2**62, 2**63])
def test_long_fresh_identifiers_stay_integers(read, export, start):
    real = pa.array(range(start, start + 20), pa.int64() if start < 2**63 else pa.uint64())
    table = read(saved(pa.table({"id": real})))
    rows = Rows(np.arange(2), texts={"id": table.column("id").fresh(np.arange(2))})
    assert opened(export(table, ".parquet", rows))["id"].type == real.type


def test_bytes_are_carried_as_they_are(read):
    table = read(saved(pa.table({"id": [bytes([200, n]) for n in range(100)]})))
    assert table.column("id").role == "carried"


def test_a_number_that_is_nearly_whole_is_not_rounded(read, export):
    table = read("x,y\n3.0000000000000004,a\n2,b\n")
    assert opened(export(table, ".parquet"))["x"].to_pylist() == [3.0000000000000004, 2]
