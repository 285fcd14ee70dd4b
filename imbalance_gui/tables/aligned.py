"""Finds the columns of text that is lined up with spaces, where cells have spaces or are empty."""

import re
from itertools import groupby, pairwise
from statistics import median

import numpy as np

from .limits import check_filling

MARK = "\x1f"
"""The separator that `marked` puts between the columns."""


def find_edges(sample: str) -> list[float]:
    """Where along a line the columns part. Empty if they do not line up, or every space parts."""
    lines = sample.splitlines()[:1000]
    half = median([len(line.split()) for line in lines if line.strip()] or [0]) / 2
    # Titles and notes have few words, or an empty line sets them apart.
    runs = groupby(lines, lambda line: len(line.split()) > half)
    lines = max((list(run) for is_row, run in runs if is_row), key=len, default=[])
    if len({len(line.split()) for line in lines}) < 2 or re.search(r'\t|(?<!\S)"', sample):
        return []
    if len(lines) * max(map(len, lines)) > 8 * len(sample):
        return []
    ink = np.array(lines).view(np.uint32).reshape(len(lines), -1) > ord(" ")
    spans = np.flatnonzero(np.diff(ink.any(0), prepend=False, append=False)).reshape(-1, 2)

    def is_column(span: list[int]) -> bool:
        return bool(ink[0, slice(*span)].any() and ink[1:, slice(*span)].any())

    def is_flush(span: list[int], place: int) -> bool:
        return is_column(span) and bool(ink[ink[:, slice(*span)].any(1), place].all())

    # One space may also lie inside a long name, or between a date and its time.
    edges = [
        (left[1] + right[0]) / 2
        for left, right in pairwise(spans.tolist())
        if right[0] - left[1] > 1
        or (is_column(right) and (is_column(left) or not ink[0, : left[1]].any()))
        or is_flush(left, left[1] - 1)
        or is_flush(right, right[0])
    ]
    cells = unpadded(marked("\n".join(lines), edges))
    is_padded = sum("  " in line for line in lines) * 2 > len(lines)
    return edges if is_padded and "  " not in cells else []


def marked(text: str, edges: list[float]) -> str:
    """Put `MARK` after each cell. A word belongs to the column in which its middle lies."""
    if not text.endswith(("\n", "\r")):
        # A last line that is cut off stays short, so that it is noticed.
        return marked(text + "\n", edges)[:-1].rstrip(" " + MARK)
    codes = np.frombuffer(re.sub("\r\n?", "\n", text).encode("utf-32-le"), "<u4")
    words = np.flatnonzero(np.diff(codes > ord(" "), prepend=False)).reshape(-1, 2)
    ends = np.flatnonzero(codes == ord("\n"))[:, None]
    check_filling(len(ends), len(edges) + 1, len(text))
    starts = np.append(0, ends[:-1] + 1)[:, None]
    before = np.searchsorted(words.mean(1), np.minimum(starts + edges, ends))
    places = np.maximum(np.append(0, words[:, 1])[before], starts)
    return np.insert(codes, places.ravel(), ord(MARK)).tobytes().decode("utf-32-le")


def unpadded(text: str) -> str:
    return re.sub(rf"(?<![^\n{MARK}]) +|(?<! ) ++$", "", text, flags=re.MULTILINE)
