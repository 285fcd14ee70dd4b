"""Finding the methods: built in, in installed packages, and in the user's plugin folder."""

import difflib
import re
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Self

import pluggy

from imbalance_gui.api import Family, Method
from imbalance_gui.api import method as hooks
from imbalance_gui.home import home_folder
from imbalance_gui.messages import Level, Notice, Refusal, listed, one_line, quoted

BUILT_IN = "built in"
STALL_SECONDS = 5.0
"""A plugin is given up on once it has imported nothing for this long."""
LOAD_SECONDS = 60.0
"""Large libraries take a while on a slow disk, but not longer than this."""

_BUILT_INS = "imbalance_gui.bundled.plugins"
_ID = re.compile(r"[a-z0-9]+([-_.][a-z0-9]+)*")
_BASELINE_IDS = ("none", "class-weights", "threshold")


def plugin_folder() -> Path:
    return home_folder() / "plugins"


def described(error: BaseException) -> str:
    """An exception's kind and text, on one short line."""
    text = one_line(str(error)).rstrip(".")
    return f"{type(error).__name__}: {text[:300]}" if text else type(error).__name__


@dataclass(frozen=True)
class PluginReport:
    name: str
    origin: str
    """“built in”, “package …” or a file's path."""
    methods: tuple[str, ...] = ()
    error: str | None = None


@dataclass(frozen=True)
class Registry:
    methods: tuple[Method, ...]
    """The common ones first, then family by family."""
    plugins: tuple[PluginReport, ...]

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """Load every plugin that can be loaded. Files in the folder are read afresh each time."""
        loadings = [*_built_ins(), *_packages(), *_files(folder or plugin_folder())]
        for loading in loadings:
            loading.start()
        _wait_for(loadings)
        methods: list[Method] = []
        owners = dict.fromkeys(_BASELINE_IDS, "a baseline of the comparison")
        reports = []
        for loading in loadings:
            offered, error = loading.outcome
            accepted, errors = [], [error] if error else []
            for method in offered:
                if method.id in owners:
                    errors.append(f"The ID {quoted(method.id)} is taken by {owners[method.id]}.")
                    continue
                owners[method.id] = (
                    f"the plugin {quoted(method.plugin)}" if method.plugin else "a built-in method"
                )
                accepted.append(method)
            methods += accepted
            ids = tuple(method.id for method in accepted)
            reports.append(
                PluginReport(loading.name, loading.origin, ids, " ".join(errors) or None)
            )
        families = list(Family)
        methods.sort(key=lambda m: (not m.common, 0 if m.common else families.index(m.family)))
        return cls(tuple(methods), tuple(reports))

    @property
    def notices(self) -> list[Notice]:
        return [
            Notice(
                f"The plugin {quoted(plugin.name)} ({plugin.origin}) "
                f"{'loaded only in part' if plugin.methods else 'did not load'}. {plugin.error}",
                Level.WARNING,
            )
            for plugin in self.plugins
            if plugin.error
        ]

    def method(self, id: str) -> Method:
        known = {method.id: method for method in self.methods}
        wanted = id.strip().casefold()
        if wanted in known:
            return known[wanted]
        near = [other for other in known if wanted and other.startswith(wanted)]
        near = near or difflib.get_close_matches(wanted, known)
        text = f"There is no method {quoted(id)}. "
        if near:
            text += f"Did you mean {' or '.join(map(quoted, near[:3]))}?"
        else:
            text += "“imbalance-gui methods” lists them; others need their plugin installed."
        if failed := [quoted(plugin.name) for plugin in self.plugins if plugin.error]:
            text += f" It may belong to a plugin that did not load: {listed(failed)}."
        raise Refusal(text)


class _Loading:
    """One plugin on its way in. A third party's loads on a thread, in case it never finishes."""

    def __init__(self, name: str, origin: str, load: Callable[[], object]) -> None:
        self.name, self.origin, self._load = name, origin, load
        self.done = threading.Event()
        self.outcome: tuple[list[Method], str | None] = (
            [],
            "It did not finish loading.",
        )

    def start(self) -> None:
        if self.origin == BUILT_IN:
            self._run()
        else:
            threading.Thread(target=self._run, name=f"plugin {self.name}", daemon=True).start()

    def _run(self) -> None:
        plugin = "" if self.origin == BUILT_IN else self.name
        try:
            self.outcome = [replace(m, plugin=plugin) for m in _offered(self._load())], None
        except Refusal as refusal:
            self.outcome = [], str(refusal)
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not plugin:
                raise
            self.outcome = [], f"It failed with {described(error)}."
        finally:
            self.done.set()


def _wait_for(loadings: list[_Loading]) -> None:
    started = active = time.monotonic()
    modules = len(sys.modules)
    for loading in loadings:
        while not loading.done.wait(0.05):
            now = time.monotonic()
            if len(sys.modules) != modules:
                active, modules = now, len(sys.modules)
            if now > min(active + STALL_SECONDS, started + LOAD_SECONDS):
                return


def _offered(plugin: object) -> list[Method]:
    # A manager of its own, since one raising hook would lose every other plugin's result.
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    manager.register(plugin)
    if not manager.hook.resampling_methods.get_hookimpls():
        raise Refusal("It has no function resampling_methods marked with @hookimpl.")
    results = manager.hook.resampling_methods()
    if not results or not isinstance(results[0], Iterable):
        raise Refusal("Its resampling_methods must return a list of Method.")
    if methods := [_checked(method) for method in results[0]]:
        return methods
    raise Refusal("It offers no methods.")


def _checked(method: object) -> Method:
    if not isinstance(method, Method):
        raise Refusal(f"Its resampling_methods gave {type(method).__name__} instead of a Method.")
    if not all(isinstance(text, str) and text for text in (method.id, method.name, method.summary)):
        raise Refusal("Each method needs an id, a name and a summary, as text.")
    if not _ID.fullmatch(method.id):
        raise Refusal(f"The ID {quoted(method.id)} must be lower-case words joined by hyphens.")
    if not callable(method.resample):
        raise Refusal(f"The resample of {quoted(method.id)} must be a function.")
    method.configured({})
    return replace(method, family=Family(method.family), common=bool(method.common))


def _built_ins() -> Iterator[_Loading]:
    for name in import_module(_BUILT_INS).MODULES:
        yield _Loading(name, BUILT_IN, partial(import_module, f"{_BUILT_INS}.{name}"))


def _packages() -> Iterator[_Loading]:
    for point in sorted(entry_points(group=hooks.PROJECT), key=lambda point: point.name):
        package = point.dist.name if point.dist else point.module
        yield _Loading(point.name, f"package {package}", point.load)


def _files(folder: Path) -> Iterator[_Loading]:
    for path in sorted(folder.glob("*.py")):
        if not path.name.startswith((".", "_")):
            yield _Loading(path.stem, str(path), partial(_executed, path))


def _executed(path: Path) -> ModuleType:
    """Run a file from its source: cached bytecode can miss an edit made within the second."""
    module = ModuleType(f"imbalance_gui_plugin_{zlib.crc32(bytes(path)):08x}")
    module.__file__ = str(path)
    # Dataclasses look their module up while it is still running.
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
    return module
