"""How a file is read, over a live preview."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from imbalance_gui.engine.workbench import Workbench
from imbalance_gui.messages import counted
from imbalance_gui.tables.options import ReadOptions
from imbalance_gui.tables.table import Table

from ..fields import Chooser, TickBox
from ..jobs import Runner, stop_jobs
from ..messages import Banner, error_message
from ..progress import ProgressStrip
from ..rows_view import RowsView
from ..widgets import STRETCH, ShortLabel, button, column, label, row

_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (1252)",
    "cp1250": "Central European (1250)",
    "cp1257": "Baltic (1257)",
    "cp1251": "Cyrillic (1251)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp874": "Thai (874)",
    "cp949": "Korean (949)",
    "cp932": "Japanese (Shift-JIS)",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "mac_roman": "Mac Roman",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces", ":": "Colon"}
_HEADER_ROWS = {0: "No header", **{number: f"Row {number}" for number in range(1, 101)}}
# The option, its label, its help and its choices.
_OPTIONS: tuple[tuple[str, str, str, dict[Any, str]], ...] = (
    ("sheet", "Sheet", "The workbook's sheet that holds the data.", {}),
    ("encoding", "Encoding", "Change this if letters look garbled.", _ENCODINGS),
    ("separator", "Separator", "What stands between the cells of a row.", _SEPARATORS),
    ("header_row", "Column names", "The row that names the columns.", _HEADER_ROWS),
    ("decimal", "Decimal mark", "How one and a half is written.", {".": "1.5", ",": "1,5"}),
    ("day_first", "Dates", "How to read 01/02/2024.", {True: "Day first", False: "Month first"}),
)


class ReadingDialog(QDialog):
    """It reads on a workbench of its own, so that Cancel leaves the open table alone."""

    def __init__(self, parent: QWidget, source: Path | str, options: ReadOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle("How to read the file")
        self.workbench, self.options = Workbench(source), options
        self.table: Table | None = None
        self.runner = Runner(self, self._failed)
        self.choosers: dict[str, Chooser] = {}
        self._labels: dict[str, QWidget] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for place, (option, title, help, _) in enumerate(_OPTIONS):
            chooser = self.choosers[option] = Chooser(title, help)
            chooser.edited.connect(partial(self._change, option))
            self._labels[option] = label(title)
            grid.addWidget(self._labels[option], 0, place)
            grid.addWidget(chooser, 1, place)
        self.merge = TickBox(
            "Treat “Yes”, “yes” and “ Yes ” as one value",
            "Their cells keep their own text either way.",
        )
        self.merge.show_value(options.merge_spellings)
        self.merge.edited.connect(partial(self._change, "merge_spellings"))
        self.banner = Banner()
        self.view = RowsView("The first rows, as they are read")
        self.about = ShortLabel(look="muted")
        progress = ProgressStrip()
        progress.watch(self.runner, self.reject)
        self.use = button("Use", self.accept, "Read the file this way", "primary")
        self.use.setDefault(True)
        buttons = row(self.about, STRETCH, progress, button("Cancel", self.reject), self.use)
        self.setLayout(column(grid, self.merge, self.banner, self.view, buttons, margin=16))
        self.resize(900, 560)
        self._show_options()
        self._read()

    def done(self, result: int) -> None:
        stop_jobs(self)
        super().done(result)

    def _change(self, option: str, value: Any) -> None:
        self.options = replace(self.options, **{option: value})
        self._read()

    def _read(self) -> None:
        self.use.setEnabled(False)
        self.runner.start(partial(self.workbench.table, self.options), self._arrived)

    def _arrived(self, table: Table) -> None:
        self.table = table
        self.banner.tell(None)
        self.view.show_table(table)
        self.about.setText(
            f"{counted(table.rows, 'row')} × {counted(len(table.columns), 'column')}"
        )
        self.use.setEnabled(True)
        self._show_options()

    def _failed(self, error: Exception) -> None:
        self.banner.tell(error_message(error))
        self.view.show_rows(None)
        self.about.setText("")

    def _show_options(self) -> None:
        table = self.table
        for option, _, _, choices in _OPTIONS:
            if option == "sheet":
                choices = {name: name for name in table.sheets} if table else {}
            asked = getattr(self.options, option)
            used = getattr(table.options, option) if table and asked is None else None
            automatic = "Automatic" if used is None else f"Auto: {choices.get(used, used)}"
            other = {} if asked is None or asked in choices else {asked: str(asked)}
            self.choosers[option].offer({None: automatic, **choices, **other})
            self.choosers[option].show_value(asked)
            for_text = option in ("encoding", "separator")
            applies = bool(choices) and not (for_text and table and table.options.separator is None)
            self.choosers[option].setVisible(applies)
            self._labels[option].setVisible(applies)
