"""SMOTE from file to file on long, wide and awkward tables."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from .harness import OURS, Options, Row, mixed_table, numeric_table, process, saved

_PIECE = 1_000_000


def _long_table(rows: int, path: Path) -> Path:
    """Written a piece at a time, since pandas would need more memory than what is measured."""
    piece = path.with_suffix(".piece")
    with path.open("wb") as file:
        for start in range(0, rows, _PIECE):
            frame = mixed_table(min(_PIECE, rows - start), seed=start)
            frame["customer"] += f"-{start // _PIECE}"
            text = saved(frame, piece).read_bytes()
            file.write(text[text.index(b"\n") + 1 :] if start else text)
    return path


def _awkward_tables(rows: int) -> Iterator[tuple[str, pd.DataFrame]]:
    rng = np.random.default_rng(0)
    yield f"{rows // 10:,} × 1,000", numeric_table(rows // 10, 1_000, 0.05, decimals=3)
    shares = 0.97 ** np.arange(100)
    classes = rng.choice(100, rows, p=shares / shares.sum())
    yield f"{rows:,} × 20, 100 classes", numeric_table(rows, 20, 0.5).assign(Class=classes)
    repeated = numeric_table(500, 20, 0.1).iloc[rng.integers(0, 500, rows)]
    yield f"{rows:,} × 20, 500 different rows", repeated
    words = pd.Index([f"kind {n}" for n in range(8)])
    columns = {f"C{n}": words.take(rng.integers(0, 2 + n % 7, rows)) for n in range(19)}
    categories = pd.DataFrame(columns).assign(Class=(rng.random(rows) < 0.05) * 1)
    yield f"{rows:,} × 20, all categories", categories


def run(options: Options) -> Iterator[Row]:
    source, out = options.scratch / "in.csv", options.scratch / "out.csv"
    line = [*OURS, "balance", source, "--target", "Class", "-o", out]
    for rows in map(options.rows, (100_000, 1_000_000, 10_000_000)):
        size = _long_table(rows, source).stat().st_size / 2**20
        seconds, memory = process(line, writes=out)
        yield Row(f"Mixed, {rows:,} × 20, 1% rare ({size:,.0f} MB)", seconds)
        target = f"under {4 * size:,.0f} MB" if rows > _PIECE else ""
        yield Row("The same, peak memory", memory, unit="MB", target=target)
    for name, frame in _awkward_tables(options.rows(100_000)):
        saved(frame, source)
        yield Row(name, process(line, writes=out)[0])
