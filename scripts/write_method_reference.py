"""Rewrite the reference in docs/methods.md from the built-in methods' declarations."""

from collections.abc import Iterator
from pathlib import Path

from imbalance_gui.api import Family, Method
from imbalance_gui.engine.registry import Registry

PAGE = Path(__file__).parent.parent / "docs" / "methods.md"
MARKER = "<!-- scripts/write_method_reference.py writes everything below this line. -->\n"

HEADINGS = {
    Family.OVER: "Methods that add rows",
    Family.REDRAW: "Methods that replace every row",
    Family.UNDER: "Methods that remove rows",
    Family.CLEAN: "Methods that clean",
}


def page() -> str:
    """The page as it should be."""
    methods = [method for method in Registry.load().methods if not method.plugin]
    lines = [PAGE.read_text(encoding="utf-8").partition(MARKER)[0] + MARKER]
    for family, heading in HEADINGS.items():
        lines += [f"## {heading}", ""]
        for method in methods:
            if method.family is family:
                lines += _section(method)
    return "\n".join(lines)


def _section(method: Method) -> Iterator[str]:
    yield from (f"### {method.name}", "", f"`{method.id}`: {method.summary}", "")
    if not method.parameters:
        return
    yield from (
        "| Parameter | In the window | Default | Takes | Meaning |",
        "|---|---|---|---|---|",
    )
    for p in method.parameters:
        default = f"{p.default:g}" if isinstance(p.default, float) else str(p.default).lower()
        choices = " or ".join(f"`{value}` ({words})" for value, words in p.choices.items())
        yield f"| `{p.name}` | {p.label} | {default} | {choices or p.allowed} | {p.help} |"
    yield ""


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
