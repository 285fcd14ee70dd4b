import pkgutil
import threading

import pytest

from imbalance_gui.api import Family, Refusal
from imbalance_gui.bundled import plugins
from imbalance_gui.engine import registry as registry_module
from imbalance_gui.engine.registry import Registry, plugin_folder

PLUGIN = """
from __future__ import annotations
from dataclasses import dataclass
from imbalance_gui.api import *

@dataclass(frozen=True)
class Options:
    size: int = integer(1, low=0, high=9, label="Size", help="How big.")

def method(id, **changes):
    details = dict(name="Mine", family="clean", summary="Keeps all.", options=Options)
    return Method(id=id, resample=lambda *_: Plan(), **details | changes)

@hookimpl
def resampling_methods():
    return {}
"""


def drop_in(name, text):
    plugin_folder().mkdir(exist_ok=True)
    (plugin_folder() / f"{name}.py").write_text(text, encoding="utf-8")


def report(registry, name):
    return next(plugin for plugin in registry.plugins if plugin.name == name)


def test_the_built_ins_load_with_the_common_ones_first_and_the_rest_by_family():
    registry = Registry.load()
    methods = [method for method in registry.methods if not method.plugin]
    assert (len(methods), methods[0].id, registry.notices) == (24, "smote", [])
    assert [method.common for method in methods] == [True] * 7 + [False] * 17
    families = [list(Family).index(method.family) for method in methods[7:]]
    assert families == sorted(families)


def test_every_built_in_module_with_a_hook_is_listed():
    names = [module.name for module in pkgutil.iter_modules(plugins.__path__)]
    modules = {name: pkgutil.resolve_name(f"{plugins.__name__}.{name}") for name in names}
    hooked = {name for name, module in modules.items() if hasattr(module, "resampling_methods")}
    assert hooked == set(plugins.MODULES)


def test_a_dropped_file_is_loaded_and_reloaded_after_an_edit():
    drop_in("mine", PLUGIN.format('[method("one")]'))
    method = Registry.load().method("one")
    assert (method.plugin, method.family) == ("mine", Family.CLEAN)
    drop_in("mine", PLUGIN.format('[method("two")]'))
    again = report(Registry.load(), "mine")
    assert (again.methods, again.origin) == (("two",), str(plugin_folder() / "mine.py"))


def test_an_installed_package_is_found_by_its_entry_point(tmp_path, monkeypatch):
    (tmp_path / "packaged_method.py").write_text(PLUGIN.format('[method("packaged")]'))
    info = tmp_path / "some_package-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: some-package\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[imbalance_gui]\nours = packaged_method\n")
    monkeypatch.syspath_prepend(tmp_path)
    found = report(Registry.load(), "ours")
    assert (found.origin, found.methods) == ("package some-package", ("packaged",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def (", "SyntaxError"),
        ("import not_installed", "not_installed"),
        ("raise SystemExit(1)", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("x = 1", "no function resampling_methods"),
        (PLUGIN.format("1 / 0"), "ZeroDivisionError"),
        (PLUGIN.format("None"), "must return a list"),
        (PLUGIN.format("[]"), "no methods"),
        (PLUGIN.format('method("a")'), "must return a list"),
        (PLUGIN.format("[1]"), "int instead of a Method"),
        (PLUGIN.format('[method("My Method")]'), "lower-case"),
        (PLUGIN.format('[method("a", name=None)]'), "a name"),
        (PLUGIN.format('[method("a", family="sideways")]'), "sideways"),
        (PLUGIN.format('[method("a", options=dict)]'), "dataclass"),
        (PLUGIN.format('[method("a")]').replace("integer(1,", "integer(99,"), "from 0 to 9"),
        (PLUGIN.format('[method("smote")]'), "“smote” is taken by a built-in"),
        (PLUGIN.format('[method("none")]'), "“none” is taken"),
    ],
)
def test_a_faulty_plugin_is_named_and_stops_no_other(text, cause):
    drop_in("faulty", text)
    drop_in("sound", PLUGIN.format('[method("sound")]'))
    registry = Registry.load()
    (notice,) = registry.notices
    assert "“faulty”" in notice.text
    assert cause in notice.text
    assert (registry.method("sound").plugin, registry.method("smote").plugin) == ("sound", "")


def test_a_clash_loses_only_the_clashing_method():
    drop_in("a", PLUGIN.format('[method("shared")]'))
    drop_in("b", PLUGIN.format('[method("shared"), method("own")]'))
    second = report(Registry.load(), "b")
    assert second.methods == ("own",)
    assert "taken by the plugin “a”" in second.error


@pytest.mark.parametrize("text", ["{}", PLUGIN])
def test_a_plugin_that_hangs_is_given_up_on(text, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(threading, "release_for_test", release, raising=False)
    monkeypatch.setattr(registry_module, "STALL_SECONDS", 0.5)
    drop_in("hangs", text.format("__import__('threading').release_for_test.wait()"))
    drop_in("sound", PLUGIN.format('[method("sound")]'))
    registry = Registry.load()
    release.set()
    assert "did not finish" in report(registry, "hangs").error
    assert report(registry, "sound").methods == ("sound",)


def test_an_unknown_method_is_refused_with_near_matches_and_failed_plugins():
    drop_in("broken", "def (")
    registry = Registry.load()
    assert registry.method(" SMOTE ").id == "smote"
    with pytest.raises(Refusal, match=r"Did you mean “smote”.*did not load: “broken”"):
        registry.method("smot")
    with pytest.raises(Refusal, match="“borderline-smote-1” or “borderline-smote-2”"):
        registry.method("borderline")
