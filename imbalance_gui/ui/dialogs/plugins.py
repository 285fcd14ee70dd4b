"""What loaded and from where, and why something did not."""

from PySide6.QtWidgets import QDialog, QWidget

from imbalance_gui.engine.registry import BUILT_IN, Registry, plugin_folder
from imbalance_gui.messages import Level, counted

from ..files import show_folder
from ..jobs import Runner, stop_jobs
from ..messages import level_icon
from ..progress import ProgressStrip
from ..state import State
from ..widgets import STRETCH, ShortLabel, button, card, clear, column, label, row, scrolled


class PluginsDialog(QDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.setWindowTitle("Plugins")
        self._state = state
        self.runner = Runner(self, state.report)
        progress = ProgressStrip()
        progress.watch(self.runner)
        self._list = column(spacing=12)
        about = (
            "To add a method, put its .py file in the plugin folder and press Reload. "
            "A plugin is a program: add only those that you trust."
        )
        self.reload = button("Reload", self._reload, "Load the plugins again")
        buttons = row(
            button("Open the plugin folder", self._open_folder, str(plugin_folder())),
            self.reload,
            progress,
            STRETCH,
            button("Close", self.reject),
        )
        listing = card(column(scrolled(column(self._list, STRETCH, margin=12)), margin=2))
        self.setLayout(column(label(about, wrap=True), listing, buttons, spacing=12, margin=16))
        self.resize(660, 460)
        self._show()

    def done(self, result: int) -> None:
        stop_jobs(self)
        super().done(result)

    def _show(self) -> None:
        clear(self._list)
        registry = self._state.registry
        for plugin in sorted(registry.plugins, key=lambda plugin: plugin.error is None):
            if plugin.origin != BUILT_IN or plugin.error:
                self._add(plugin.name, plugin.origin, list(plugin.methods), plugin.error)
        built_in = [id for p in registry.plugins if p.origin == BUILT_IN for id in p.methods]
        self._add("Imbalance GUI", BUILT_IN, built_in, None)

    def _add(self, name: str, origin: str, ids: list[str], error: str | None) -> None:
        names = " · ".join(self._state.registry.method(id).name for id in ids)
        lines = [error, ids and f"{counted(len(ids), 'method')}: {names}"]
        text = label("\n".join(str(line) for line in lines if line), wrap=True)
        text.setIndent(24)
        icon = level_icon(Level.WARNING if error else Level.GOOD)
        heading = row(icon, ShortLabel(name, "heading"), ShortLabel(origin, "muted"), STRETCH)
        self._list.addLayout(column(heading, text, spacing=2))

    def _open_folder(self) -> None:
        plugin_folder().mkdir(parents=True, exist_ok=True)
        show_folder(plugin_folder())

    def _reload(self) -> None:
        self.runner.start(lambda _: Registry.load(), self._reloaded)

    def _reloaded(self, registry: Registry) -> None:
        self._state.use_registry(registry)
        self._show()
