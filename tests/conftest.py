import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cases():
    """The folder of small invented files, each showing one kind of fault."""
    return Path(__file__).parent / "cases"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A folder of its own for each test's settings, log and drop-in plugins."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("IMBALANCE_GUI_HOME", str(folder))
    return folder
