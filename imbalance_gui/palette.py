"""The classes' colours, shared by the window and the report."""

# For real and for new rows. The eight pairs stay apart under simulated red, green and blue
# blindness, and show on white and on dark grey.
_PAIRS = (
    ("#6b9fcb", "#b0cbec"), ("#d55e00", "#ffa956"), ("#217167", "#30dba0"), ("#a943b7", "#cf9afe"),
    ("#cfa413", "#e9df7c"), ("#7444f4", "#9888f4"), ("#ae2c2f", "#dd818e"), ("#1ac6b3", "#a0eed9"),
)  # fmt: skip
_MORE = (
    "#8c613c", "#7f8c1f", "#858585", "#1765a8", "#f28e8e", "#2f9e44",
    "#e87fd0", "#4f7d8c", "#8fcb5a", "#c9a27a", "#e8336d", "#6b5b95",
)  # fmt: skip


def _lighter(color: str) -> str:
    return "#" + bytes(round(part + 0.45 * (255 - part)) for part in bytes.fromhex(color[1:])).hex()


_COLORS = (*_PAIRS, *((color, _lighter(color)) for color in _MORE))


def class_color(label: int, new: bool = False) -> str:
    """A class's colour as #rrggbb. Its new rows get a lighter one."""
    return _COLORS[label % len(_COLORS)][new]
