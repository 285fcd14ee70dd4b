"""Unexpected errors: a plain message for the user, and a log that holds no cell values."""

import platform
import traceback
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from . import __version__
from .home import home_folder


@dataclass(frozen=True)
class Fault:
    message: str
    details: str


def log_path() -> Path:
    return home_folder() / "errors.log"


def log_fault(error: BaseException) -> Fault:
    # An exception's own text often quotes a cell, so only its type and its place are kept.
    details = (
        f"{datetime.now():%Y-%m-%d %H:%M:%S}  Imbalance GUI {__version__}, "
        f"Python {platform.python_version()}, {platform.platform()}\n"
        + "".join(traceback.format_tb(error.__traceback__))
        + f"{type(error).__qualname__}\n"
    )
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        with log_path().open("a", encoding="utf-8") as log:
            log.write(details + "\n")
    if isinstance(error, MemoryError):
        message = "There is not enough memory for this. Try a lower balance or a smaller table."
    else:
        message = f"Something went wrong in Imbalance GUI. The details are in {log_path()}."
    return Fault(f"{message} Your files are unchanged.", details)
