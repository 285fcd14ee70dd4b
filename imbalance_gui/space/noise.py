"""Normal noise that can be drawn for any cell without drawing the cells before it."""

import numpy as np

from imbalance_gui.api import FloatArray, IntArray


def normal_noise(seed: int, column: int, positions: IntArray) -> FloatArray:
    """SplitMix64's output at each position, made normal by the Box–Muller transform."""
    bits = positions.astype(np.uint64)
    bits *= np.uint64(0x9E3779B97F4A7C15)
    bits += np.random.SeedSequence([seed, column]).generate_state(1, np.uint64)[0]
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    uniform = bits.view(np.uint32).astype(np.float32)
    uniform += np.float32(0.5)
    uniform *= np.float32(2.0**-32)
    radius = np.sqrt(np.log(uniform[0::2].copy()) * np.float32(-2))
    return (radius * np.cos(uniform[1::2] * np.float32(2 * np.pi))).astype(np.float64)
