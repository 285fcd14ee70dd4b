"""Cuts delimited text into cells, and finds the separator that does it best."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from .aligned import find_edges
from .numbers import is_number
from .shapes import shape_of

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "spaces"}
"""In the order that settles a tie: the rarer a character is in ordinary text, the earlier."""

QUOTED = r'"[^"]*(?:""[^"]*)*"'
_IS_QUOTED = re.compile(rf"[ \t]*({QUOTED}) *").fullmatch
_UNQUOTED_LINE = re.compile(r'([^"\r\n]*)(?:\r\n?|\n|\Z)').match
_SPACED_FIELDS = re.compile(r"[ \t]*[^ \t]+").findall


@lru_cache
def _field(separator: str) -> re.Pattern[str]:
    end = r"\r\n?|\n|\Z"
    if separator == " ":
        return re.compile(rf"([ \t]*(?:{QUOTED}(?![^ \t\r\n])|[^ \t\r\n]*))(?:[ \t]*({end}))?")
    mark = re.escape(separator)
    return re.compile(rf"( *{QUOTED} *|[^{mark}\r\n]*)(?:{mark}|({end}))")


def records(text: str, separator: str) -> Iterator[list[str]]:
    """Each line's fields as they stand in the file, with their quotation marks and padding.

    A quotation mark that does not enclose a whole field is an ordinary character, so a stray one
    never swallows the lines after it.
    """
    position, field = 0, _field(separator)
    while position < len(text):
        if line := _UNQUOTED_LINE(text, position):
            position = line.end()
            yield _SPACED_FIELDS(line[1]) if separator == " " else line[1].split(separator)
            continue
        fields = []
        while found := field.match(text, position):
            fields.append(found[1])
            position = found.end()
            if found[2] is not None:
                break
        yield fields


def is_quoted(field: str) -> bool:
    return '"' in field and _IS_QUOTED(field) is not None


def is_backslashed(sample: str) -> bool:
    """Whether a quotation mark in a cell is written after a backslash, as R and Spark do."""
    if '\\"' not in sample:
        return False
    ends = re.escape("".join(SEPARATORS) + "\r\n")

    def outside(inner: str) -> str:
        return re.sub(rf'(?<![^{ends}])"(?:{inner})*+"(?![^{ends}])', "", sample)

    left = outside(r'[^"\\]|\\[\s\S]')
    is_unquoted = left.partition('"')[0].endswith("\\")
    return not is_unquoted and left.count('"') < outside('[^"]|""').count('"')


def doubled(text: str) -> str:
    """Turn backslashed quotation marks into the usual doubled ones. Other backslashes stay."""
    return "\\\\".join(part.replace('\\"', '""') for part in text.split("\\\\"))


def cells_of(fields: list[str], separator: str) -> list[str]:
    """The fields' texts. `separator` includes the space that follows it in some files."""
    if separator == " ":
        fields = [field.lstrip(" \t") for field in fields]
    elif len(separator) > 1:
        fields = [*fields[:1], *(field.removeprefix(" ") for field in fields[1:])]
    return [f.strip(" \t")[1:-1].replace('""', '"') if is_quoted(f) else f for f in fields]


def find_separator(sample: str) -> str:
    """The one that cuts the most lines into equally many cells, and leaves the cleanest cells."""
    # Spaces are everywhere in text, so they have to fit clearly better.
    scores = {mark: _fit(sample, mark) - 0.2 * (mark == " ") for mark in SEPARATORS}
    best = max(scores, key=lambda mark: scores[mark])
    if scores[best] < 1.2 and find_edges(sample):
        return " "
    return best if scores[best] > 0 else ","


def _fit(sample: str, separator: str) -> float:
    lines = [line for line in islice(records(sample, separator), 200) if "".join(line).strip()]
    widths = Counter(len(line) for line in lines if len(line) > 1)
    if widths.total() * 3 <= len(lines):
        return 0.0
    regular = (widths.total() + max(widths.values())) / (2 * len(lines))
    fields = [field for line in lines[:: len(lines) // 20 + 1] for field in line[:100]]
    clean = sum(
        is_quoted(field)
        or is_number(shape_of(field))
        or not re.search(r'[,;|\t"]|\d +\S', field.strip(" "))
        for field in fields
    )
    # A list inside a cell can be as regular as the rows, but it does not divide the header too.
    regular += 0.3 * (max(widths.values()) == len(lines))
    return regular + 0.4 * clean / len(fields)


def is_padded(lines: list[list[str]]) -> bool:
    """Whether a space follows every separator, the header's aside."""
    wide = [line for line in lines if len(line) > 1]
    later = [field for line in wide[len(wide) // 10 + 1 :] for field in line[1:]]
    return any(later) and all(field.startswith(" ") for field in later if field)
