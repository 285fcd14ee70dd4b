"""Users' names for columns and values, cut to the room that there is."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from imbalance_gui.messages import one_line

_END, _MIDDLE = Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideMiddle


def shortened(name: str, metrics: QFontMetrics, width: float) -> str:
    """On one line, and cut in the middle: long names often differ only at their ends."""
    return metrics.elidedText(one_line(name), _MIDDLE, int(width))


def shortened_among(name: str, names: Iterable[str], metrics: QFontMetrics, width: float) -> str:
    """Cut at the end, unless another of the names starts with all that is left."""
    at_end = metrics.elidedText(name, _END, int(width))
    alike = at_end != name and sum(each.startswith(at_end[:-1]) for each in names) > 1
    return shortened(name, metrics, width) if alike else at_end


def shortened_together(
    names: Sequence[str], metrics: QFontMetrics, width: float, wrap: bool = False
) -> list[str]:
    """Cut at the end, which is easier to read, unless that makes two of them alike."""
    texts = [_lines(name, metrics, width) if wrap else [one_line(name)] for name in names]

    def cut(place: Qt.TextElideMode) -> list[str]:
        return ["\n".join(metrics.elidedText(it, place, int(width)) for it in t) for t in texts]

    at_end = cut(_END)
    return at_end if len(set(at_end)) == len(at_end) else cut(_MIDDLE)


def _lines(name: str, metrics: QFontMetrics, width: float) -> list[str]:
    """The words that fit on a first line, and then the rest."""
    words, count = name.split(), 1
    while count < len(words) and metrics.horizontalAdvance(" ".join(words[: count + 1])) <= width:
        count += 1
    return [" ".join(part) for part in (words[:count], words[count:]) if part]
