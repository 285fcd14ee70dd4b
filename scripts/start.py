"""Set everything up and open the window. Arguments go to `imbalance-gui`."""

import sys
from pathlib import Path

from environment import ROOT, prepared_python, run

if __name__ == "__main__":
    run(prepared_python(), ROOT / "main.py", *sys.argv[1:], cwd=Path.cwd())
