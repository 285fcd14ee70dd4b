"""Make `plugins` and `resources` importable as `imbalance_gui.bundled.*` in a checkout.

The wheel leaves this file out and has a real folder in its place.
"""

from pathlib import Path

__path__ = [str(Path(__file__).parent.parent)]
