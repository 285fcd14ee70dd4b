from midpoints import resampling_methods

from imbalance_gui.testing import check_method


def test_midpoints_conforms():
    for method in resampling_methods():
        check_method(method)
