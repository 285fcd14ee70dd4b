"""What the command line accepts."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from imbalance_gui import __version__
from imbalance_gui.tables.options import Role

COMMANDS = ("methods", "inspect", "compare", "balance")
MODELS = ("logistic", "tree", "forest", "boosting", "neighbors")
GOALS = ("balance", "find-most", "fewest-alarms")


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    first = arguments[0] if arguments else ""
    if first in COMMANDS or first.startswith("-") or len(arguments) > 1:
        return _parser().parse_args(arguments)
    return argparse.Namespace(command="window", file=Path(first) if first else None)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="imbalance-gui",
        usage="%(prog)s [FILE]\n       %(prog)s COMMAND ...",
        description="Balance the classes of a table. With no command, the window opens.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(
        dest="command", required=True, metavar="COMMAND", prog=parser.prog
    )
    methods = commands.add_parser("methods", help="list the methods and their parameters")
    inspect = commands.add_parser("inspect", help="show how a file is read, its classes and roles")
    compare = commands.add_parser("compare", help="score methods on rows that they never saw")
    balance = commands.add_parser("balance", help="write a balanced copy of a file")
    for command in (inspect, compare, balance):
        _add_table(command)
        command.set_defaults(usage_error=command.error)
    for command in (methods, inspect, compare):
        command.add_argument("--json", action="store_true", help="print JSON")
    for command in (compare, balance):
        _add_method(command)
    _add_comparison(compare)
    _add_output(balance)
    return parser


def _add_table(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE")
    add = command.add_argument_group("the table").add_argument
    add("--target", metavar="COLUMN", help="the class column")
    add(
        "--role",
        type=_role,
        action="append",
        default=[],
        metavar="COLUMN=ROLE",
        help=", ".join(Role) + "; repeatable",
    )
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1252 or cp949")
    add("--separator", metavar="CHAR", help="a character, tab or space")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--header-row", type=int, metavar="N", help="the line with the names, from 1; 0 for none")
    add("--dates", choices=["day-first", "month-first"], help="how to read 01/02/2024")
    add(
        "--keep-spellings",
        action="store_true",
        help="keep apart values that differ only in letter case or spaces",
    )
    add("--recipe", type=Path, metavar="FILE", help="start from saved settings")


def _add_method(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("the method").add_argument
    add(
        "--method",
        action="append",
        default=[],
        metavar="ID",
        help="see `imbalance-gui methods` (default: smote); repeatable in compare",
    )
    add(
        "--set",
        type=_pair,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a method's parameter, or ID.NAME=VALUE for a cleaner's; repeatable",
    )
    add("--clean", metavar="ID", help="a cleaning method to run afterwards")
    add("--ratio", type=float, metavar="R", help="smallest class / largest class (default: 1)")
    add("--seed", type=int, metavar="N", help="the random seed (default: 0)")
    add("--no-scale", action="store_true", help="measure distances in the columns' own units")
    add("--no-rules", action="store_true", help="do not round, bound or repair new numbers")
    add("--group", metavar="COLUMN", help="keep this column's rows together in tests")
    add("--report", type=Path, metavar="FILE.html", help="also write a report")


def _add_comparison(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("the comparison").add_argument
    add("--model", choices=MODELS, action="append", default=[], help="repeatable")
    add("--goal", choices=GOALS, default=GOALS[0], help="what the verdict looks for")
    add("--search", type=float, metavar="SECONDS", help="search for the best settings instead")


def _add_output(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("the output").add_argument
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help=".csv, .tsv, .xlsx or .parquet",
    )
    add(
        "--count",
        type=_count,
        action="append",
        default=[],
        metavar="CLASS=N",
        help="an exact target; repeatable",
    )
    add("--origin", action="store_true", help="append origin, source_row and partner_row")
    add("--shuffle", action="store_true", help="mix new rows among the real ones")
    add("--no-formula-guard", action="store_true", help="put no apostrophe before text like =1+1")
    add("--test-share", type=float, metavar="F", help="first set this share of real rows aside")
    add("--save-recipe", type=Path, metavar="FILE", help="also write the settings")


def _pair(text: str) -> tuple[str, str]:
    # A class such as <=50K holds the sign too, so the last one divides.
    name, sign, value = text.rpartition("=")
    if not sign or not name.strip():
        raise argparse.ArgumentTypeError(f"{text!r} needs a name, = and a value")
    return name.strip(), value.strip()


def _role(text: str) -> tuple[str, Role]:
    name, role = _pair(text)
    if role.lower() not in list(Role):
        raise argparse.ArgumentTypeError(f"{role!r} is not one of: {', '.join(Role)}")
    return name, Role(role.lower())


def _count(text: str) -> tuple[str, int]:
    name, count = _pair(text)
    if not count.removeprefix("-").isdecimal():
        raise argparse.ArgumentTypeError(f"{count!r} is not a whole number")
    return name, int(count)
