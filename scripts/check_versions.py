"""Run the tests in a fresh environment, on another Python or on the lowest dependencies."""

import argparse
import tempfile
import tomllib
from pathlib import Path

from environment import ROOT, program, run

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="such as python3.13")
    parser.add_argument("--lowest", action="store_true", help="pin each dependency to its floor")
    options, for_pytest = parser.parse_known_args()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    floors = [wanted.split(",")[0].replace(">=", "==") for wanted in project["dependencies"]]
    with tempfile.TemporaryDirectory() as folder:
        run(options.python, "-m", "venv", folder)
        python = program(Path(folder), "python")
        run(python, "-m", "pip", "install", "--quiet", "-e", ".[dev]", *floors * options.lowest)
        run(python, "-m", "pytest", "-q", "--numprocesses=2", *for_pytest)
