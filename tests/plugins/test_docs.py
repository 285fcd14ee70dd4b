import re
import runpy
import shutil
from pathlib import Path

import pytest

from imbalance_gui import api
from imbalance_gui.cli import main
from imbalance_gui.engine.registry import Registry, plugin_folder
from imbalance_gui.testing import check_method

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "docs" / "example-plugin"
TUTORIAL = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")


def test_the_method_reference_matches_the_declarations():
    script = runpy.run_path(str(ROOT / "scripts" / "write_method_reference.py"))
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["page"](), "run scripts/write_method_reference.py"


@pytest.mark.parametrize("name", ["midpoints.py", "pyproject.toml", "test_midpoints.py"])
def test_the_tutorial_shows_the_example_packages_real_files(name):
    assert (EXAMPLE / name).read_text(encoding="utf-8") in TUTORIAL


def test_the_tutorial_names_every_public_function():
    functions = [name for name in api.__all__ if name.islower()]
    assert [name for name in functions if not re.search(rf"[`.]{name}\b", TUTORIAL)] == []


def test_the_tutorials_plugins_and_command_work_from_the_plugin_folder(
    cases, tmp_path, monkeypatch
):
    plugin_folder().mkdir()
    shutil.copy(EXAMPLE / "midpoints.py", plugin_folder())
    wrapper = re.search(r"```python\n(from imblearn.*?)```", TUTORIAL, re.DOTALL)[1]
    (plugin_folder() / "wrapper.py").write_text(wrapper, encoding="utf-8")
    check_method(next(m for m in Registry.load().methods if m.id == "midpoints"))
    monkeypatch.chdir(tmp_path)
    shutil.copy(cases / "tomek-drops-minority.csv", "cards.csv")
    command = re.search(r"```sh\nimbalance-gui (.*)", TUTORIAL)[1]
    for words in (command, command.partition("midpoints")[0] + "imblearn-adasyn"):
        assert main(words.split()) == 0
        text = Path("out.csv").read_text(encoding="utf-8")
        assert text.count(",ok\n") == (text.count("\n") - 1) / 2
        Path("out.csv").unlink()
