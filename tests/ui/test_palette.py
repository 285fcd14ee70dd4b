"""Colour blindness is simulated with the matrices of Machado, Oliveira and Fernandes (2009), and
distances are in Ottosson's Oklab, where 0.02 can just be noticed."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from imbalance_gui.palette import class_color

EYES = {
    "usual": np.eye(3),
    "no red": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "no green": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "no blue": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


def seen(new, eyes):
    rgb = np.array([list(bytes.fromhex(class_color(n, new)[1:])) for n in range(8)]) / 255
    light = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    light = np.clip(light @ np.transpose(EYES[eyes]), 0, 1)
    return np.cbrt(light @ np.transpose(CONES)) @ np.transpose(OKLAB)


@pytest.mark.parametrize("eyes", EYES)
def test_eight_classes_and_their_new_rows_can_be_told_apart(eyes):
    real, new = seen(False, eyes), seen(True, eyes)
    assert pdist(real).min() > 0.08
    assert pdist(new).min() > 0.065
    assert pdist(np.vstack([real, new])).min() > 0.035
    assert (new[:, 0] - real[:, 0]).min() > 0.08


def test_twenty_classes_have_their_own_colours():
    assert len({class_color(n, new) for n in range(20) for new in (False, True)}) == 40
