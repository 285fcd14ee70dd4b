import errno
import os
import stat
from pathlib import Path

import pytest

from imbalance_gui.api import Refusal
from imbalance_gui.engine.saving import save_files
from imbalance_gui.messages import Cancelled


def new(file):
    file.write(b"new")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, ""), Cancelled()])
def test_a_failure_in_the_second_file_leaves_both_as_they_were(tmp_path, error):
    def fail(file):
        file.write(b"half")
        raise error

    (tmp_path / "a").write_bytes(b"old")
    with pytest.raises((Refusal, Cancelled)):
        save_files({tmp_path / "a": new, tmp_path / "b": fail}, None)
    assert contents(tmp_path) == {"a": b"old"}


@pytest.mark.parametrize("before", [{"a": b"old", "b": b"old"}, {"b": b"old"}])
def test_a_locked_second_file_undoes_the_first(tmp_path, monkeypatch, before):
    rename = Path.replace

    def locked(draft, place):
        if place.name == "b":
            raise PermissionError(errno.EACCES, "")
        rename(draft, place)

    for name, text in before.items():
        (tmp_path / name).write_bytes(text)
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(Refusal, match=r"“b” could not be written.*open in another program"):
        save_files({tmp_path / "a": new, tmp_path / "b": new}, None)
    assert contents(tmp_path) == before


def test_the_source_is_recognised_under_any_name(tmp_path, monkeypatch):
    source = tmp_path / "in.csv"
    source.write_bytes(b"old")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    (tmp_path / "folder").symlink_to(tmp_path)
    (tmp_path / "sub").mkdir()
    monkeypatch.chdir(tmp_path)
    for name in ("in.csv", "soft.csv", "hard.csv", "folder/in.csv", "sub/../in.csv"):
        with pytest.raises(Refusal, match="is the source file"):
            save_files({Path(name): new}, source)
    assert source.read_bytes() == b"old"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    (tmp_path / "a").chmod(0o600)
    (tmp_path / "link").symlink_to(tmp_path / "a")
    save_files({tmp_path / "link": new}, None)
    assert contents(tmp_path) == {"a": b"new", "link": b"new"}
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o600


def test_what_cannot_be_written_is_refused_by_name(tmp_path):
    (tmp_path / "fixed").write_bytes(b"old")
    (tmp_path / "fixed").chmod(0o444)
    (tmp_path / "folder").mkdir()
    for name, cause in (("fixed", "read-only"), ("folder", "a folder"), ("no/a", "does not exist")):
        with pytest.raises(Refusal, match=cause):
            save_files({tmp_path / name: new}, None)
