"""Build HTML so that text is escaped unless it was itself built here."""

from collections.abc import Iterable
from html import escape


class Html(str):
    """Finished markup."""


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts))


def tag(name: str, *content: str, **attributes: object) -> Html:
    """An element. In an attribute's name `_` stands for `-`, and `css` for `class`."""
    written = "".join(
        f' {"class" if key == "css" else key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value != ""
    )
    return Html(f"<{name}{written}>{joined(content)}</{name}>")


def table(headings: Iterable[str], rows: Iterable[Iterable[str]], css: str = "") -> Html:
    """The first cell of each row is its heading."""
    head = [tag("th", heading, scope="col") for heading in headings]
    body = [
        tag("tr", tag("th", first, scope="row"), *(tag("td", cell) for cell in rest))
        for first, *rest in rows
    ]
    return tag("table", *([tag("thead", tag("tr", *head))] if head else []), *body, css=css)
