"""Reads what the workbook library leaves out of an ODS file: number formats and merged cells."""

import zipfile
from collections.abc import Callable, Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element, fromstring, iterparse

from .sheet_formats import FORMAT_ROWS, Merge, SheetFormats, commonest

_LETTERS = {"year": "yy", "month": "m", "day": "d", "hours": "h", "minutes": "m", "seconds": "s"}


def ods_details(
    file: BinaryIO, sheet: str, tick: Callable[[], None]
) -> tuple[SheetFormats, list[Merge]]:
    with zipfile.ZipFile(file) as archive, archive.open("content.xml") as content:
        blocks = iter(lambda: content.read(2**20) + content.readline(2**10), b"")
        has_merges = any(b"covered-table-cell" in block for block in blocks)
        content.seek(0)
        shared = archive.read("styles.xml") if "styles.xml" in archive.namelist() else b"<none/>"
        styles = _styles(fromstring(shared))
        seen: list[tuple[int, str | int]] = []
        merges: list[Merge] = []
        defaults: list[str] = []
        name, row, rows_seen = "", 0, 0
        for event, element in iterparse(content, ("start", "end")):
            tag = _bare(element.tag)
            if event == "start":
                if tag == "table" and name == sheet:
                    break
                name = _traits(element).get("name", "") if tag == "table" else name
            elif tag == "automatic-styles":
                styles |= _styles(element)
            elif tag == "table-column" and name == sheet:
                traits = _traits(element)
                defaults += [traits.get("default-cell-style-name", "")] * _repeats(traits)
            elif tag == "table-row":
                if name == sheet:
                    rows_seen += 1
                    if rows_seen > FORMAT_ROWS and not has_merges:
                        break
                    for column, traits in _cells(element):
                        if (span := int(traits.get("number-rows-spanned", 1))) > 1:
                            merges.append(((row, column), (row + span - 1, column)))
                        if rows_seen <= FORMAT_ROWS and traits["value-type"] != "string":
                            default = "".join(defaults[column : column + 1])
                            seen.append((column, traits.get("style-name", default)))
                    row += int(_traits(element).get("number-rows-repeated", 1))
                element.clear()
                tick()
    codes = {column: _code(styles, str(style)) for column, style in commonest(seen).items()}
    return SheetFormats({n: code for n, code in codes.items() if code}), merges


def _bare(name: str) -> str:
    return name.rpartition("}")[2]


def _traits(element: Element) -> dict[str, str]:
    return {_bare(name): value for name, value in element.items()}


def _repeats(traits: dict[str, str]) -> int:
    return min(int(traits.get("number-columns-repeated", 1)), 2**14)


def _cells(row: Element) -> Iterator[tuple[int, dict[str, str]]]:
    """The column and the attributes of each cell that has a value."""
    column = 0
    for traits in map(_traits, row):
        if "value-type" in traits:
            yield from ((column + n, traits) for n in range(_repeats(traits)))
        column += _repeats(traits)


def _styles(root: Element) -> dict[str, Element]:
    styles = (element for element in root.iter() if element.tag.endswith("style"))
    return {_traits(style).get("name", ""): style for style in styles}


def _code(styles: dict[str, Element], name: str) -> str:
    """A cell style's number format, which it may inherit, as XLSX spells it."""
    for _ in range(9):
        if name not in styles:
            break
        if _bare((style := styles[name]).tag) != "style":
            # Positive numbers come first in a code, and have a style of their own here.
            others = (_traits(e).get("apply-style-name") for e in style.iterfind("{*}map"))
            sections = [*(styles[other] for other in others if other in styles), style]
            code = ";".join("".join(_part(e, section) for e in section) for section in sections)
            return "" if code in ("General", "@") else code
        traits = _traits(style)
        name = traits.get("data-style-name") or traits.get("parent-style-name", "")
    return ""


def _part(element: Element, style: Element) -> str:
    tag, traits = _bare(element.tag), _traits(element)
    long = traits.get("style") == "long"
    decimals = ("." + "0" * min(int(traits.get("decimal-places", 0)), 30)).rstrip(".")
    whole = "0" * min(int(traits.get("min-integer-digits", 1)), 30)
    match tag:
        case "number" if "decimal-places" not in traits and len(whole) < 2:
            return "General"
        case "number":
            return ("#,##" if traits.get("grouping") == "true" else "") + (whole or "#") + decimals
        case "scientific-number":
            return f"0{decimals}E+00"
        case "text" | "currency-symbol":
            plain = "%" if style.tag.endswith("percentage-style") else ":."
            return "".join(c if c in plain else "\\" + c for c in element.text or "")
        case "day-of-week":
            return "ddd" + "d" * long
        case "month" if traits.get("textual") == "true":
            return "mmm" + "m" * long
        case "hours" if _traits(style).get("truncate-on-overflow") == "false":
            return "[hh]" if long else "[h]"
        case _ if tag in _LETTERS:
            return _LETTERS[tag] * (1 + long) + decimals
    return {"am-pm": "AM/PM", "text-content": "@", "fraction": "# ??/??"}.get(tag, "")
