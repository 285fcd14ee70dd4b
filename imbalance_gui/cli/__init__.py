"""The command line. Each command is imported only when it runs, so that all start quickly."""

import gc
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from imbalance_gui.faults import log_fault
from imbalance_gui.messages import Refusal

from .arguments import parse_arguments
from .terminal import say, speak_unicode


def main(arguments: Sequence[str] | None = None) -> int:
    # Importing makes many objects and no garbage, and looking for it slows every start.
    gc.set_threshold(100_000)
    speak_unicode()
    options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
    try:
        with _stopped_cleanly():
            return import_module(f".{options.command}", __name__).run(options)
    except Refusal as refusal:
        say(f"Error: {refusal}")
    except KeyboardInterrupt:
        say("Stopped. No file was changed.")
        return 130
    except BrokenPipeError:
        pass
    except Exception as error:
        say(f"Error: {log_fault(error).message}")
    return 1


@contextmanager
def _stopped_cleanly() -> Iterator[None]:
    """Treat a request to end like Ctrl+C, so that a half-written file is removed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
