"""Set up a checkout: Qt's system libraries on Debian, and a virtual environment in .venv."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"

DEBIAN_PACKAGES = (
    "libgl1", "libegl1", "libglib2.0-0", "libdbus-1-3", "libfontconfig1", "libxkbcommon0",
    "libxkbcommon-x11-0", "libx11-xcb1", "libxcb-cursor0", "libxcb-icccm4", "libxcb-keysyms1",
    "libxcb-image0", "libxcb-randr0", "libxcb-render-util0", "libxcb-shape0", "libxcb-xkb1",
    "fonts-noto-core", "fonts-noto-cjk",
)  # fmt: skip


def program(venv: Path, name: str) -> Path:
    return venv / "Scripts" / f"{name}.exe" if os.name == "nt" else venv / "bin" / name


def run(*command: object, cwd: Path = ROOT) -> None:
    """Run a command, and end this script with its status if it fails."""
    if status := subprocess.call([str(part) for part in command], cwd=cwd):
        raise SystemExit(status)


def prepared_python(extra: str = "") -> Path:
    """The environment's Python, with the project and an extra installed. Quick once done."""
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SystemExit("Imbalance GUI needs Python 3.11 or later.")
    python, stamp = program(VENV, "python"), VENV / f"installed-{extra or 'base'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if not (stamp.exists() and stamp.read_text() == wanted):
        print("Setting up. The first time takes a few minutes.", file=sys.stderr)
        install_system_libraries()
        if not program(VENV, "pip").exists():
            run(sys.executable, "-m", "venv", VENV)
        run(
            python, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else "."
        )
        stamp.write_text(wanted)
    return python


def install_system_libraries() -> None:
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    wanted = list(DEBIAN_PACKAGES)
    if sys.base_prefix == "/usr":
        wanted.append(f"python3.{sys.version_info.minor}-venv")
    # Newer releases renamed some packages, which still provide the old names.
    listing = subprocess.check_output(
        ["dpkg-query", "--show", "--showformat=${db:Status-Abbrev} ${Package} ${Provides}\n"],
        text=True,
    )
    lines = [line.replace(",", " ").split() for line in listing.splitlines()]
    present = {word for words in lines if words[0] == "ii" for word in words}
    if not (missing := [name for name in wanted if name not in present]):
        return
    print("Installing Qt's system libraries:", *missing, file=sys.stderr)
    admin = [] if os.geteuid() == 0 else ["sudo"]
    if admin and not shutil.which("sudo"):
        raise SystemExit(f"Ask an administrator to run: apt-get install {' '.join(missing)}")
    apt = [*admin, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.call([*apt, "update"])
    run(*apt, "install", "--yes", "--no-install-recommends", *missing)
