import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_examples_are_what_their_script_generates(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "make_examples.py", tmp_path], check=True)
    made = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert made == {
        path.name: path.read_bytes() for path in (ROOT / "resources/examples").iterdir()
    }
