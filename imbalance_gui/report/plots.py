"""Plots as inline SVG, whose size does not grow with the table."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import FloatArray
from imbalance_gui.engine.picture import Layer, Mark, Picture, Scale
from imbalance_gui.evaluation.score import Curve
from imbalance_gui.messages import shortened
from imbalance_gui.palette import class_color
from imbalance_gui.tables.features import as_datetime

from .markup import Html, joined, tag

# In quarters of a pixel, so that whole numbers are fine enough.
_WIDTH, _HEIGHT = 1680, 1320
_LEFT, _RIGHT, _TOP, _BOTTOM = 320, 1620, 20, 1130
_MOST_POINTS = 15_000
_MOST_TICKS = 6
_TICK_LETTERS = 9
_MOST_KEYS = 24
_GREY = "#b4bbc5"


@dataclass(frozen=True)
class _Axis:
    title: str
    low: float
    high: float
    ticks: Mapping[float, str]

    def placed(self, values: FloatArray, start: int, end: int) -> FloatArray:
        # Halving first keeps the difference of two huge numbers finite.
        return start + (values / 2 - self.low / 2) / (self.high / 2 - self.low / 2) * (end - start)


def scatter(picture: Picture, layers: Sequence[Layer], title: str) -> Html:
    across, up = map(_axis_of, picture.scales)
    drawn = [layer for layer in layers if layer.mark is not Mark.TAG]
    room = max(20, _MOST_POINTS // max(1, len(drawn)))
    marks = [
        _points(
            layer, across.placed(layer.x, _LEFT, _RIGHT), up.placed(layer.y, _BOTTOM, _TOP), room
        )
        for layer in drawn
    ]
    return _figure(title, across, up, marks)


def scatter_key(picture: Picture) -> Html:
    entries = {}
    for layer in sorted([*picture.before, *picture.after], key=lambda layer: layer.index):
        if layer.mark is Mark.REMOVED:
            entries["Removed"] = "●", _GREY
        elif layer.mark is not Mark.TAG:
            ending = {Mark.NEW: ", new", Mark.COPY: ", copied"}.get(layer.mark, "")
            entries[layer.name + ending] = "◆" if ending else "●", _color(layer)
    return key(dict(list(entries.items())[:_MOST_KEYS]))


def key(entries: Mapping[str, tuple[str, str]]) -> Html:
    """Each entry's name, with its sign and colour."""
    items = (
        tag("span", tag("b", sign, style=f"color:{color}"), f" {shortened(name, 50)}")
        for name, (sign, color) in entries.items()
    )
    return tag("p", *items, css="key")


def curves(
    titles: tuple[str, str, str], lines: Sequence[tuple[Curve, str | None]], diagonal: bool
) -> Html:
    """Curves in the unit square. One without a colour is drawn thin and grey."""
    ticks = {step / 5: f"{step / 5:g}" for step in range(6)}
    across, up = (_Axis(title, 0, 1, ticks) for title in titles[1:])

    def line(curve: Curve, **style: object) -> Html:
        x, y = across.placed(curve.x, _LEFT, _RIGHT), up.placed(curve.y, _BOTTOM, _TOP)
        return tag("polyline", points=" ".join(map("{:.0f},{:.0f}".format, x, y)), **style)

    marks = [line(curve, stroke=c or _GREY, stroke_width=9 if c else 3) for curve, c in lines]
    if diagonal:
        ends = np.array([0.0, 1.0])
        marks.insert(0, line(Curve(ends, ends), stroke="#777", stroke_width=4, stroke_dasharray=16))
    return _figure(titles[0], across, up, marks)


def _color(layer: Layer) -> str:
    if layer.mark is Mark.REMOVED:
        return _GREY
    return class_color(layer.index, new=layer.mark is not Mark.REAL)


def _points(layer: Layer, x: FloatArray, y: FloatArray, room: int) -> Html:
    """One mark for each occupied spot, so that a lone row is never left out."""
    inside = (x >= _LEFT) & (x <= _RIGHT) & (y >= _TOP) & (y <= _BOTTOM)
    across, down = x[inside].astype(np.int32), y[inside].astype(np.int32)
    spot = 2
    while True:
        last = np.full((_HEIGHT // spot + 1, _WIDTH // spot + 1), -1)
        last[down // spot, across // spot] = np.arange(len(across))
        across, down = across[last[last >= 0]], down[last[last >= 0]]
        if len(across) <= room:
            break
        spot *= 2
    is_new = layer.mark in (Mark.NEW, Mark.COPY)
    size = 24 if layer.mark is Mark.COPY else 20 if len(layer.rows) < 500 else 14
    # A stroke of next to no length shows only its cap: a dot, or a square turned into a diamond.
    pattern = "M{} {}l.1.1" if is_new else "M{} {}h0"
    return tag(
        "path",
        d="".join(map(pattern.format, across.tolist(), down.tolist())),
        stroke=_color(layer),
        stroke_width=size - 2 * is_new,
        stroke_linecap="square" if is_new else "round",
        opacity=0.9 if layer.index else 0.65,
    )


def _figure(title: str, across: _Axis, up: _Axis, marks: Sequence[Html]) -> Html:
    xs = across.placed(np.array(list(across.ticks)), _LEFT, _RIGHT).round().tolist()
    ys = up.placed(np.array(list(up.ticks)), _BOTTOM, _TOP).round().tolist()
    grid = [f"M{x:g} {_TOP}V{_BOTTOM}" for x in xs] + [f"M{_LEFT} {y:g}H{_RIGHT}" for y in ys]
    middle = (_TOP + _BOTTOM) // 2
    parts = [
        tag("path", d="".join(grid), css="grid"),
        tag("path", d=f"M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}", css="frame"),
        *(
            tag("text", _lines(t, x), x=x, y=_BOTTOM + 60)
            for x, t in zip(xs, across.ticks.values(), strict=True)
        ),
        *(
            tag("text", _lines(text, _LEFT - 20), x=_LEFT - 20, y=y + 14, css="end")
            for y, text in zip(ys, up.ticks.values(), strict=True)
        ),
        tag("text", shortened(across.title, 48), x=(_LEFT + _RIGHT) // 2, y=_HEIGHT - 30),
        tag("text", shortened(up.title, 40), transform=f"translate(42 {middle}) rotate(-90)"),
        joined(marks),
    ]
    image = tag("svg", *parts, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=title)
    return tag("figure", tag("figcaption", title), image)


def _axis_of(scale: Scale) -> _Axis:
    span = scale.high / 2 - scale.low / 2
    margin = 0.08 * span or max(0.5, abs(scale.low) / 100)
    low, high = scale.low - margin, scale.high + margin
    if scale.levels is not None:
        names = [(float(code), name) for code, name in enumerate(["(blank)", *scale.levels], -1)]
        names = [(code, _wrapped(name)) for code, name in names if low <= code <= high]
        return _Axis(scale.title, low, high, dict(names[:: math.ceil(len(names) / _MOST_TICKS)]))
    rough = (high / 2 - low / 2) / (_MOST_TICKS - 2 * scale.is_date) * 2
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    values = [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    spell = _date if scale.is_date else "{:,.7g}".format
    return _Axis(scale.title, low, high, {value: spell(value) for value in values})


def _date(seconds: float) -> str:
    try:
        return as_datetime(seconds).date().isoformat()
    except OverflowError:
        return ""


def _lines(text: str, x: float) -> Html:
    lines = text.split("\n")
    return joined([tag("tspan", line, x=x, dy=48 * place) for place, line in enumerate(lines)])


def _wrapped(name: str) -> str:
    return "\n".join(textwrap.wrap(name, _TICK_LETTERS, max_lines=2, placeholder="…"))
