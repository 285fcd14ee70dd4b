"""Run the benchmarks, and print ours, the peer and the ratio as Markdown tables."""

import argparse
import os
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from .harness import Options, Row

GROUPS = ("file_to_file", "methods", "files", "rules", "comparison", "scale", "quality", "window")


def line(row: Row) -> str:
    def figure(value: float | None) -> str:
        if value is None:
            return ""
        return f"{value:,.0f} {row.unit}" if value >= 100 else f"{value:.3g} {row.unit}"

    ratio = ""
    if row.peer and row.unit in ("s", "MB"):
        ratio = f"{row.peer / row.ours:.{1 if row.peer > row.ours else 2}f}×"
    return f"| {row.work} | {figure(row.ours)} | {figure(row.peer)} | {ratio} | {row.target} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--data", type=Path, help="a folder of the public tables")
    parser.add_argument("--size", type=float, default=1.0, help="scale the generated tables")
    arguments = parser.parse_args()
    # Both sides start from cached bytecode, as they do once installed.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for group in arguments.groups or GROUPS:
        module = import_module(f"{__package__}.{group}")
        print(f"\n### {group}\n\n| Work | Ours | Peer | Ratio | Target |\n|---|---|---|---|---|")
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["IMBALANCE_GUI_HOME"] = str(Path(scratch) / "home")
            data = arguments.data and arguments.data.resolve()
            for row in module.run(Options(Path(scratch), data, arguments.size)):
                print(line(row), flush=True)


if __name__ == "__main__":
    main()
