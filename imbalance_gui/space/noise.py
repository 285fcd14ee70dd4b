"""Normal noise that can be drawn for any cell without drawing the cells before it."""

from functools import cache, lru_cache

import numpy as np

from imbalance_gui.api import FloatArray, IntArray


def normal_noise(seed: int, column: int, positions: IntArray) -> FloatArray:
    """Hash each position, and let the hash's two halves pick two normal values to add up.

    That is twice as quick as a logarithm and a cosine, and the same on every processor.
    """
    bits = positions.astype(np.uint32)
    # The multipliers are those of MurmurHash3's finaliser.
    for key, shift, factor in zip(
        _keys(seed, column), (16, 13), (0x85EBCA6B, 0xC2B2AE35), strict=True
    ):
        bits += key
        bits ^= bits >> np.uint32(shift)
        bits *= np.uint32(factor)
    bits ^= bits >> np.uint32(16)
    halves = _half_normals().take(bits.view(np.uint16))
    return halves[0::2] + halves[1::2]


@lru_cache(maxsize=256)
def _keys(seed: int, column: int) -> list[np.uint32]:
    return list(np.random.SeedSequence([seed, column]).generate_state(2).astype(np.uint32))


@cache
def _half_normals() -> FloatArray:
    """65,536 normal values with a mean of exactly 0 and a variance of exactly a half."""
    values = np.random.default_rng(0).standard_normal(1 << 15)
    values /= np.sqrt(2 * np.square(values).mean())
    return np.concatenate([values, -values])
