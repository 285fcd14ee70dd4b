"""What to export, and where."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QRadioButton, QWidget

from imbalance_gui.engine.export import destinations
from imbalance_gui.engine.recipe import MAX_TEST_SHARE
from imbalance_gui.engine.result import Result
from imbalance_gui.engine.saving import check_destinations
from imbalance_gui.engine.summary import SUGGESTED_TEST_SHARE
from imbalance_gui.messages import Refusal, counted, listed, quoted
from imbalance_gui.tables.writing import check_writable

from ..fields import Chooser, NumberBox, TickBox
from ..files import ask_to_save, confirm
from ..messages import Banner, error_message
from ..state import State
from ..widgets import STRETCH, button, column, explain, holder, label, row

FORMATS = {".csv": "CSV", ".tsv": "TSV", ".xlsx": "Excel workbook", ".parquet": "Parquet"}


def suggested_name(result: Result) -> str:
    table = result.setup.table
    source = table.path or Path("pasted")
    suffix = source.suffix.lower()
    if suffix not in FORMATS:
        suffix = ".xlsx" if table.sheets else ".csv"
    return f"{source.stem}-balanced{suffix}"


class ExportDialog(QDialog):
    """Its choices are settings of the recipe, so the preview behind it follows them."""

    def __init__(self, parent: QWidget, state: State, suggestion: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._state, self._folder = state, suggestion.parent
        self._agreed: Path | None = None

        self.everything = QRadioButton("Balance all rows")
        explain(self.everything, self.everything.text(), "Write one file.")
        self.with_test = QRadioButton("First set aside")
        explain(self.with_test, "First set test rows aside", "Write a balanced and a test file.")
        self.share = NumberBox("Test share", "The share of real rows.", 1, 100 * MAX_TEST_SHARE)
        self.share.setSuffix("%")
        self.share.show_value(100 * SUGGESTED_TEST_SHARE)
        self.group = Chooser(
            "Keep together",
            "Rows that share this column's value, such as one patient's, stay together.",
        )
        self._grouping = holder(row(label("Keep together"), self.group))
        self._grouping.layout().setStretch(1, 1)  # type: ignore[union-attr]
        for signal in (self.everything.clicked, self.with_test.clicked, self.share.edited):
            signal.connect(self._choose_share)
        self.group.edited.connect(partial(state.change, ("group",)))
        self.ticks = {
            "origin": TickBox(
                "Add columns that say where each row came from",
                "Adds origin, source_row and partner_row. Leave them out when training a model: "
                "they give the class away.",
            ),
            "shuffle": TickBox("Shuffle the rows", "Otherwise new rows follow the real ones."),
            "guard_formulas": TickBox(
                "Stop text such as =1+1 from running as a formula",
                "In a CSV or TSV file, such cells get a leading apostrophe.",
            ),
        }
        for name, tick in self.ticks.items():
            tick.edited.connect(partial(state.change, (name,)))

        self.name = QLineEdit(str(suggestion))
        explain(self.name, "File", "Where to write the balanced table.")
        self.format = Chooser("Format", "The kind of file to write.", FORMATS)
        self.format.setMinimumContentsLength(12)
        self.format.edited.connect(self._choose_format)
        self.name.textChanged.connect(self._show)
        self.summary = label(wrap=True)
        self.banner = Banner()
        self.save = button("Save", self._save, "Write the file", "primary")
        self.save.setDefault(True)
        self._lay_out()
        state.recipe_changed.connect(self._show)
        state.runner.busy_changed.connect(self._show)
        state.told.connect(self.banner.tell)
        self._show()
        self.name.setFocus()

    @property
    def path(self) -> Path:
        typed = Path(self.name.text().strip() or ".")
        typed = Path(os.path.expanduser(typed))  # noqa: PTH111  Path.expanduser raises for ~unknown.
        path = self._folder / typed
        return (
            path if path.suffix or path.is_dir() else path.with_suffix(self.format.value or ".csv")
        )

    def event(self, event: QEvent) -> bool:
        # A window does not grow by itself for text that wraps: it squeezes its controls instead.
        if event.type() == QEvent.Type.LayoutRequest:
            self.setMinimumHeight(self.heightForWidth(self.width()))
        return super().event(event)

    def _lay_out(self) -> None:
        one = label("For a model that you will score on other data.", "muted")
        two = column(
            label("They go, untouched, to a second file. Only they give honest scores.", "muted"),
            self._grouping,
            spacing=6,
        )
        one.setIndent(24)
        two.setContentsMargins(24, 0, 0, 0)
        share = row(self.with_test, self.share, label("of the real rows for testing"), STRETCH)
        close = button("Close", self.reject, "Keep these choices, and write nothing yet")
        place = row(self.name, self.format, button("Browse…", self._browse, "Choose a folder"))
        self.setLayout(
            column(
                column(label("Rows", "heading"), self.everything, one, share, two, spacing=4),
                column(label("Options", "heading"), *self.ticks.values(), spacing=6),
                column(label("File", "heading"), place, self.summary, spacing=6),
                self.banner,
                STRETCH,
                row(STRETCH, close, self.save),
                spacing=16,
                margin=18,
            )
        )
        self.setMinimumWidth(660)

    def _show(self) -> None:
        state, recipe, result = self._state, self._state.recipe, self._state.result
        if result is None:
            return
        (self.with_test if recipe.test_share else self.everything).setChecked(True)
        if recipe.test_share:
            self.share.show_value(100 * recipe.test_share)
        self.share.setEnabled(bool(recipe.test_share))
        self._grouping.setEnabled(bool(recipe.test_share))
        groups = {name: f"Rows with the same {name}" for name in result.setup.roles}
        self.group.offer({None: "Identical rows", **groups})
        self.group.show_value(recipe.group)
        for name, tick in self.ticks.items():
            tick.show_value(getattr(recipe, name))
        suffix = self.path.suffix.lower()
        if suffix in FORMATS:
            self.format.show_value(suffix)
        self.ticks["guard_formulas"].setEnabled(suffix in (".csv", ".tsv"))
        self.save.setEnabled(state.is_current)
        sizes = zip(
            destinations(self.path, result.recipe),
            [result.total, len(result.setup.test_rows)],
            strict=False,
        )
        parts = listed(f"{counted(n, 'row')} to {quoted(path.name)}" for path, n in sizes)
        self.summary.setText(f"Writes {parts}." if state.is_current else "Updating the rows…")

    def _choose_share(self) -> None:
        share = self.share.value() / 100 if self.with_test.isChecked() else 0.0
        self._state.change(("test_share",), share)

    def _choose_format(self, suffix: str) -> None:
        if self.path.name:
            self.name.setText(str(self.path.with_suffix(suffix)))

    def _browse(self) -> None:
        if path := ask_to_save(self, "Export", self.path, FORMATS):
            self._agreed = path
            self.name.setText(str(path))

    def _save(self) -> None:
        self.share.interpretText()
        result = self._state.result
        if result is None or not self._state.is_current:
            return
        paths = destinations(self.path, result.recipe)
        try:
            check_destinations(paths, result.setup.table.path)
            check_writable(result.setup.table, self.path.suffix, result.names, result.total)
        except Refusal as refusal:
            self.banner.tell(error_message(refusal))
            return
        replaced = [quoted(path.name) for path in paths if path.exists() and path != self._agreed]
        if not replaced or confirm(self, f"Replace {listed(replaced)}?", "Replace"):
            self.accept()
