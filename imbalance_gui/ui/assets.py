"""The bundled icons and examples."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from PySide6.QtGui import QIcon

RESOURCES = Path(str(files("imbalance_gui.bundled.resources")))


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    path: Path


CARD_CUSTOMERS = Example(
    "Card customers",
    "1.4% pay late. Mixed columns, an ID and some blanks.",
    RESOURCES / "examples" / "made-up-card-customers.csv",
)
TWO_COLUMNS = Example(
    "Two columns",
    "Small and flat, to see how the methods differ.",
    RESOURCES / "examples" / "made-up-two-columns.csv",
)
EXAMPLES = (CARD_CUSTOMERS, TWO_COLUMNS)


def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


def is_example(path: Path) -> bool:
    return any(path == example.path for example in EXAMPLES)
