"""Notices, progress and errors, on standard error."""

import io
import json
import sys
import time
from collections.abc import Iterable

from imbalance_gui.messages import Notice, Progress

_CLEAR_LINE = "\r\x1b[K"


def speak_unicode() -> None:
    """Let names in any script be printed, whatever the terminal's or the pipe's encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(text: str) -> None:
    if sys.stderr:
        print(_CLEAR_LINE * sys.stderr.isatty() + text, file=sys.stderr)


def say_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        say(f"{notice.level.word}: {notice.text}")


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def print_columns(lines: list[list[str]]) -> None:
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def steps(step: str) -> Progress:
    """Show a step once it has taken a while: in place on a terminal, and seldom in a log."""
    live = bool(sys.stderr) and sys.stderr.isatty()
    interval = 0.3 if live else 10
    due = time.monotonic() + interval

    def progress(done: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + interval
            text = f"{step}: {done:.0%}"
            print(_CLEAR_LINE * live + text, end="" if live else "\n", file=sys.stderr, flush=True)

    return progress
