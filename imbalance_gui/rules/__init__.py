"""Find what holds in the real rows, and make new rows obey it."""

from .find import find_rules
from .rule import Parents, Rule
from .rulebook import Rulebook

__all__ = ["Parents", "Rule", "Rulebook", "find_rules"]
