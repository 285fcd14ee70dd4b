"""Whole processes, from a file to a balanced file, with each side's defaults."""

import sys
from collections.abc import Iterator

from .harness import OURS, Options, Row, numeric_table, process, saved

PANDAS = """
import sys, pandas as pd
from imblearn.{module} import {sampler}
table = pd.read_csv(sys.argv[1])
x, y = {sampler}().fit_resample(table.drop(columns="Class"), table["Class"])
x.assign(Class=y).to_csv(sys.argv[2], index=False)
"""
POLARS = """
import sys, polars as pl
from imblearn.over_sampling import SMOTE
table = pl.read_csv(sys.argv[1])
features = table.drop("Class")
x, y = SMOTE().fit_resample(features.to_numpy(), table["Class"].to_numpy())
pl.DataFrame(x, schema=features.columns).with_columns(Class=y).write_csv(sys.argv[2])
"""
SMOTE_NC = """
import sys, pandas as pd
from imblearn.over_sampling import SMOTENC
table = pd.read_csv(sys.argv[1], header=None, skipinitialspace=True).rename(columns=str)
x = table.drop(columns="14")
x, y = SMOTENC([name for name in x if x[name].dtype.kind not in "if"]).fit_resample(x, table["14"])
x.assign(y=y).to_csv(sys.argv[2], index=False, header=False)
"""


def run(options: Options) -> Iterator[Row]:
    source, out = options.scratch / "in.csv", options.scratch / "out.csv"

    def ours(*settings: str, file: object = source, target: str = "Class") -> tuple[float, float]:
        line = [*OURS, "balance", str(file), "--target", target, "-o", str(out), *settings]
        return process(line, repeats=3, writes=out)

    def peer(script: str, repeats: int = 1, file: object = source) -> tuple[float, float]:
        return process([sys.executable, "-c", script, str(file), str(out)], repeats, writes=out)

    smote = PANDAS.format(module="over_sampling", sampler="SMOTE")
    for rows, columns, rare, target in ((284_807, 31, 0.0017, "8×"), (2_000, 12, 0.05, "")):
        size = f"{options.rows(rows):,} × {columns}"
        saved(numeric_table(options.rows(rows), columns, rare), source)
        (seconds, memory), (peer_seconds, peer_memory) = ours(), peer(smote, 2)
        yield Row(f"SMOTE, {size}, {rare:.2%} rare", seconds, peer_seconds, target=target)
        if target:
            yield Row("The same, peak memory", memory, peer_memory, "MB", "1×")
            yield Row("The same, against polars", seconds, peer(POLARS, 3)[0], target="2×")

    saved(numeric_table(options.rows(100_000), 31, 0.015), source)
    size = f"{options.rows(100_000):,} × 31, 1.5% rare"
    for name, sampler, settings in (
        ("Tomek", "TomekLinks", ["--method=tomek"]),
        ("Strict ENN", "EditedNearestNeighbours", ["--method=enn", "--set=strict=true"]),
    ):
        script = PANDAS.format(module="under_sampling", sampler=sampler)
        yield Row(f"{name}, {size}", ours(*settings)[0], peer(script)[0], target="10×")

    if adult := options.public("adult.data"):
        seconds = ours(file=adult, target="Column 15")[0]
        yield Row(
            "SMOTE on adult.data, against SMOTE-NC",
            seconds,
            peer(SMOTE_NC, 2, adult)[0],
            target="5×",
        )
