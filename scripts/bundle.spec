# PyInstaller's description of the bundle. build_bundle.py runs it beside the installed wheel.
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules


def offered(package):
    """All that a drop-in plugin may import from a library."""
    return collect_submodules(package, lambda name: ".tests" not in name and "conftest" not in name)


analysis = Analysis(
    [str(Path(SPECPATH) / "bundle_entry.py")],
    hiddenimports=[
        "pandas",
        *collect_submodules("imbalance_gui"),
        *collect_submodules("imbalance_gui.bundled.plugins"),
        "imbalance_gui.bundled.resources",
        *offered("chardet"),
        *offered("scipy"),
        *offered("sklearn"),
    ],
    datas=collect_data_files("imbalance_gui") + collect_data_files("chardet"),
    excludes=["tkinter"],
)
modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console)
    for name, console in (("Imbalance GUI", False), ("imbalance-gui", True))
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="imbalance-gui")
