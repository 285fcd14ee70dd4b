"""Sharing a number of new rows out exactly."""

import numpy as np

from .arrays import FloatArray, IntArray


def share_evenly(total: int, parts: int, rng: np.random.Generator) -> IntArray:
    """Give every part the same count, and the remainder to parts drawn at random."""
    each, remainder = divmod(total, parts)
    shares = np.full(parts, each, dtype=np.intp)
    shares[rng.choice(parts, remainder, replace=False)] += 1
    return shares


def share_by_weight(
    total: int, weights: FloatArray | IntArray, rng: np.random.Generator | None = None
) -> IntArray:
    """Share by largest remainder. Equal claims are settled at random, or without `rng` in order."""
    quotas = weights / weights.sum() * total
    shares = np.floor(quotas).astype(np.intp)
    order = np.arange(len(weights)) if rng is None else rng.permutation(len(weights))
    claims = np.where(weights > 0, quotas - shares, -1)[order]
    shares[order[np.argsort(-claims, kind="stable")[: total - shares.sum()]]] += 1
    return shares
