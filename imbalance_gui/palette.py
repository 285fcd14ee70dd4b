"""The classes' colours, shared by the window and the report."""

from colorsys import hls_to_rgb, rgb_to_hls

# The first six are after Okabe and Ito's colour-blind-safe set. All show on white and on dark grey.
_COLORS = (
    "#6b9fcb", "#d55e00", "#009e73", "#cc79a7", "#e6b400", "#5a4fcf", "#8c613c", "#22c3d6",
    "#b0245e", "#7f8c1f", "#858585", "#1765a8", "#f28e8e", "#3f7a4f", "#b49af0", "#9a3fb5",
    "#8fcb5a", "#c9a27a", "#e8336d", "#4f7d8c",
)  # fmt: skip


def class_color(label: int, new: bool = False) -> str:
    """A class's colour as #rrggbb. Its new rows get a lighter one."""
    color = _COLORS[label % len(_COLORS)]
    if not new:
        return color
    hue, lightness, saturation = rgb_to_hls(*(part / 255 for part in bytes.fromhex(color[1:])))
    lighter = hls_to_rgb(hue + 0.02, lightness + 0.42 * (1 - lightness), saturation)
    return "#" + bytes(round(255 * part) for part in lighter).hex()
