"""Install the project outside the checkout, from a wheel and from a git URL, and use it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import ROOT, program, run

# Starts the window as the command does, and closes it once the example's preview is drawn.
OPEN_THE_WINDOW = """
import sys
from importlib.util import find_spec
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
import imbalance_gui
from imbalance_gui.cli import main
from imbalance_gui.ui.assets import CARD_CUSTOMERS

assert imbalance_gui.__file__.startswith(sys.prefix), imbalance_gui.__file__
assert find_spec("plugins") is None and find_spec("resources") is None
app = QApplication([])

def look():
    for window in app.topLevelWidgets():
        if getattr(window, "session", None) and window.session.workspace.preview.picture:
            print(window.windowTitle())
            window.close()

timer = QTimer(interval=100, timeout=look)
timer.start()
QTimer.singleShot(60_000, lambda: app.exit(1))
sys.exit(main([str(CARD_CUSTOMERS.path)]))
"""


def use(venv: Path, folder: Path, method: str) -> None:
    command = program(venv, "imbalance-gui")
    methods = json.loads(subprocess.check_output([command, "methods", "--json"], cwd=folder))
    assert method in [each["id"] for each in methods], f"{method} is not listed"
    out = folder / "balanced.xlsx"
    run(command, "balance", "in.csv", "--target=result", "--method", method, "-o", out, cwd=folder)
    seen = json.loads(subprocess.check_output([command, "inspect", out, "--json"], cwd=folder))
    assert seen["classes"] == {"Fail": 900, "Pass": 900}, seen["classes"]
    run(program(venv, "python"), "-c", OPEN_THE_WINDOW, cwd=folder)


def main(folder: Path) -> None:
    os.environ.update(QT_QPA_PLATFORM="offscreen", IMBALANCE_GUI_HOME=str(folder / "home"))
    shutil.copy(ROOT / "resources" / "examples" / "made-up-two-columns.csv", folder / "in.csv")
    venv = folder / "venv"
    run(sys.executable, "-m", "venv", venv)
    pip = [program(venv, "python"), "-m", "pip", "--quiet"]

    print("From a wheel:", flush=True)
    run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    run(*pip, "install", "--no-compile", *folder.glob("*.whl"))
    use(venv, folder, "smote")

    print("From a git URL, with the example plugin:", flush=True)
    run(*pip, "uninstall", "--yes", "imbalance-gui")
    run(*pip, "install", f"git+{ROOT.as_uri()}")
    plugin = shutil.copytree(ROOT / "docs" / "example-plugin", folder / "example-plugin")
    run(*pip, "install", plugin)
    use(venv, folder, "midpoints")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve())
