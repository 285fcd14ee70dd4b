import io

import numpy as np
import pytest

from imbalance_gui.tables.options import ReadOptions
from imbalance_gui.tables.reading import read_table
from imbalance_gui.tables.rows import Rows
from imbalance_gui.tables.writing import write_table


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes as a file, with any read options."""
    folder = tmp_path_factory.mktemp("tables")

    def read(content, name="table.csv", **options):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options))

    return read


@pytest.fixture(scope="session")
def column(read):
    """Read texts as the second column of a file."""

    def column(texts, name="x", **options):
        lines = [f"kind\t{name}", *(f"a\t{text}" for text in texts)]
        return read("\n".join(lines) + "\n", separator="\t", header_row=1, **options).columns[1]

    return column


@pytest.fixture(scope="session")
def export():
    """The bytes of a table's rows, by default its real ones. Notices are left in `notices`."""

    def export(table, suffix=".csv", rows=None, extra=(), **settings):
        rows = Rows(np.arange(table.rows)) if rows is None else rows

        def batch(start, stop):
            numbers = {name: values[start:stop] for name, values in rows.numbers.items()}
            texts = {name: values[start:stop] for name, values in rows.texts.items()}
            return Rows(rows.base[start:stop], numbers, texts)

        file, names = io.BytesIO(), [*table.by_name, *extra]
        export.notices = write_table(file, suffix, table, names, len(rows), batch, **settings)
        return file.getvalue()

    return export
