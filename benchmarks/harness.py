"""Shared timing helpers and generated tables.

A benchmark is a module of this package with `run(options: Options) -> Iterator[Row]`.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

OURS = [sys.executable, str(Path(__file__).parent.parent / "main.py")]


@dataclass(frozen=True)
class Options:
    scratch: Path
    """An empty folder for generated files."""
    data: Path | None = None
    """A folder of public tables. Rows that need one are left out without it."""
    size: float = 1.0
    """Multiplies the rows of every generated table, for a quick trial."""

    def rows(self, full: int) -> int:
        return max(500, round(full * self.size))

    def public(self, name: str) -> Path | None:
        return self.data / name if self.data and (self.data / name).exists() else None


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    peer: float | None = None
    unit: str = "s"
    target: str = ""


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The fastest of some runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


# A child's peak memory starts from its parent's, so a small go-between starts it.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def process(
    command: Sequence[str | os.PathLike[str]], repeats: int = 1, writes: Path | None = None
) -> tuple[float, float]:
    """A whole process's seconds and peak megabytes, from its fastest run. Needs Linux."""
    runs = []
    for _ in range(repeats):
        if writes:
            writes.unlink(missing_ok=True)
        done = subprocess.run(
            [sys.executable, "-c", _MEASURE, *command], capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(done.stderr)
        seconds, megabytes = map(float, done.stdout.split())
        runs.append((seconds, megabytes))
    return min(runs)


def numeric_table(
    rows: int, columns: int, rare: float, decimals: int = 6, seed: int = 0
) -> pd.DataFrame:
    """Normal columns V1, V2, … and an overlapping rare class 1 in the last column, `Class`."""
    rng = np.random.default_rng(seed)
    labels = np.zeros(rows, dtype=np.int64)
    labels[rng.choice(rows, max(12, round(rows * rare)), replace=False)] = 1
    values = rng.standard_normal((rows, columns - 1))
    values[labels == 1] += 2.5 / np.sqrt(columns - 1)
    frame = pd.DataFrame(values.round(decimals), columns=[f"V{n}" for n in range(1, columns)])
    return frame.assign(Class=labels)


def mixed_table(rows: int, rare: float = 0.01, seed: int = 0) -> pd.DataFrame:
    """20 columns: an identifier, a date, counts, amounts with blanks, categories and `Class`."""
    rng = np.random.default_rng(seed)
    frame = numeric_table(rows, 7, rare, decimals=3, seed=seed)
    frame.insert(0, "customer", "C" + pd.Series(rng.permutation(rows) + 10**8).astype("str"))
    days = pd.date_range("2020-01-01", periods=1500).strftime("%Y-%m-%d")
    frame["opened"] = days.take(rng.integers(0, len(days), rows))
    words = pd.Index(["north", "south", "east", "west", "online", "partner", "retail", "other"])
    for n in range(1, 5):
        frame[f"count {n}"] = rng.poisson(6 * n, rows)
        frame[f"group {n}"] = words.take(rng.integers(0, 2 * n, rows))
    for n in range(1, 4):
        amounts = rng.lognormal(4, 1, rows).round(2)
        frame[f"amount {n}"] = np.where(rng.random(rows) < 0.02, np.nan, amounts)
    return frame


def saved(frame: pd.DataFrame, path: Path) -> Path:
    """Write a plain CSV quickly."""
    with path.open("wb") as file:
        file.write((",".join(frame.columns) + "\n").encode())
        plain = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
        pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), file, plain)
    return path
