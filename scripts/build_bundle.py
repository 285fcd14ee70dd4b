"""Build dist/imbalance-gui, a folder that runs without Python, from the wheel, and try it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from environment import ROOT, install_system_libraries, program, run

BUNDLE = ROOT / "dist" / "imbalance-gui"


def build(folder: Path) -> None:
    # The bundle takes copies of Qt's system libraries.
    install_system_libraries()
    run(sys.executable, "-m", "venv", folder / "venv")
    python = program(folder / "venv", "python")
    run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    run(python, "-m", "pip", "install", "--quiet", "pyinstaller", *folder.glob("*.whl"))
    for name in ("bundle.spec", "bundle_entry.py"):
        shutil.copy(ROOT / "scripts" / name, folder)
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={BUNDLE.parent}"]
    run(python, "-m", "PyInstaller", *options, "bundle.spec", cwd=folder)


def try_out(folder: Path) -> None:
    home = folder / "home"
    (home / "plugins").mkdir(parents=True)
    shutil.copy(ROOT / "docs" / "example-plugin" / "midpoints.py", home / "plugins")
    bare = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    bare.update(PATH="", IMBALANCE_GUI_HOME=str(home), QT_QPA_PLATFORM="offscreen")

    def command(*arguments: object) -> bytes:
        line = [BUNDLE / "imbalance-gui", *map(str, arguments)]
        return subprocess.check_output(line, cwd=folder, env=bare)

    workbook = [ROOT / "tests" / "cases" / "date-feature.xlsx", "--target=status"]
    command("balance", *workbook, "--method=midpoints", "-o", "out.xlsx", "--report=report.html")
    counts = json.loads(command("inspect", "out.xlsx", "--target=status", "--json"))["classes"]
    assert len(set(counts.values())) == 1, counts
    example = [ROOT / "resources" / "examples" / "made-up-card-customers.csv", "--target=status"]
    methods = ["midpoints", "svm-smote", "instance-hardness"]
    chosen = [f"--method={method}" for method in methods]
    compared = json.loads(command("compare", *example, *chosen, "--json"))
    assert {result["method"] for result in compared["results"]} >= set(methods), compared
    command("balance", *example, "-o", "out.parquet")
    command("inspect", "out.parquet")

    # The window lists a file as recent once it has opened it.
    settings, deadline = home / "settings.json", time.monotonic() + 60
    with subprocess.Popen([BUNDLE / "Imbalance GUI", workbook[0]], env=bare) as window:
        while window.poll() is None and time.monotonic() < deadline and not settings.exists():
            time.sleep(0.1)
        window.terminate()
    assert "date-feature.xlsx" in settings.read_text(encoding="utf-8")
    assert not (home / "errors.log").exists(), (home / "errors.log").read_text(encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch))
        try_out(Path(scratch))
    print(f"Built and tried {BUNDLE}")
