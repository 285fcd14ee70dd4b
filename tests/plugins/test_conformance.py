from pathlib import Path

import pytest

from imbalance_gui.engine.registry import Registry
from imbalance_gui.testing import check_method

METHODS = [m for m in Registry.load(Path(__file__).parent / "none").methods if not m.plugin]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.id)
def test_every_built_in_method_conforms(method):
    check_method(method)
