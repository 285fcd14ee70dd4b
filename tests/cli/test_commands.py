import csv
import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from imbalance_gui.cli import main

MAIN = [sys.executable, Path(__file__).parents[2] / "main.py"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals and resource limits")


@pytest.fixture
def source(cases, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copy(cases / "id-and-provenance.csv", "in.csv")


def balance(*options):
    return main(["balance", "in.csv", "--target", "status", "-o", "out.csv", *options])


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def files():
    return sorted(path.name for path in Path().iterdir())


def test_methods_lists_families_and_defaults(capsys):
    assert main(["methods", "--json"]) == 0
    methods = {method["id"]: method for method in json.loads(capsys.readouterr().out)}
    assert len(methods) == 24
    assert (methods["rose"]["family"], methods["tomek"]["family"]) == ("redraw", "clean")
    assert {p["name"]: p["default"] for p in methods["smote"]["parameters"]}["neighbors"] == 5


def test_inspect_guesses_the_class_column_and_takes_roles(source, capsys):
    assert main(["inspect", source, "--json", "--role", "WIDTH=Carried"]) == 0
    seen = json.loads(capsys.readouterr().out)
    assert (seen["rows"], seen["target"]) == (120, "status")
    assert seen["classes"] == {"ok": 100, "fault": 20}
    assert [c["role"] for c in seen["columns"]] == ["identifier", "carried", "number", "category"]
    assert main(["inspect", source]) == 0
    assert "Always guessing “ok” is 83.3% accurate" in capsys.readouterr().out


def test_balance_says_everything_on_standard_error(source, capsys):
    assert balance("--count", "fault=33", "--role", "depth=dropped") == 0
    printed, rows = capsys.readouterr(), rows_of("out.csv")
    assert (printed.out, "Adds 13 “fault” rows" in printed.err) == ("", True)
    assert Counter(row["status"] for row in rows) == {"ok": 100, "fault": 33}
    assert list(rows[0]) == ["ticket_id", "width", "status"]


def test_a_copy_is_verbatim_identifier_included(source):
    assert balance("--method", "random-over", "--origin") == 0
    real = rows_of(source)
    for row in rows_of("out.csv")[120:]:
        assert (row.pop("origin"), row.pop("partner_row")) == ("copy", "")
        assert real[int(row.pop("source_row")) - 1] == row


def test_a_parameter_goes_to_the_method_that_has_it(source):
    options = ["--set=neighbors=2", "--set=strict=yes", "--set=enn.neighbors=4", "--clean=enn"]
    assert balance(*options, "--save-recipe=r.json") == 0
    saved = json.loads(Path("r.json").read_text())["parameters"]
    assert (saved["smote"]["neighbors"], saved["enn"]) == (2, {"neighbors": 4, "strict": True})


def test_a_recipe_repeats_a_result_and_fits_reordered_columns(source):
    assert balance("--method=rose", "--seed=5", "--ratio=0.7", "--save-recipe=r.json") == 0
    assert main(["balance", source, "--recipe=r.json", "-o", "again.csv"]) == 0
    assert Path("again.csv").read_bytes() == Path("out.csv").read_bytes()

    lines = [",".join(line.split(",")[::-1]) for line in Path(source).read_text().splitlines()]
    Path("next.csv").write_text("\n".join([lines[0].upper(), *lines[1:]]))
    assert main(["balance", "next.csv", "--recipe=r.json", "-o", "again.csv"]) == 0
    assert Counter(row["STATUS"] for row in rows_of("again.csv")) == {"ok": 71, "fault": 49}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--target=state", "“state”"),
        ("--method=smoke", "“smote”"),
        ("--set=neighbors=0", "from 1 to"),
        ("--set=depth=3", "no parameter “depth”"),
        ("--clean=rose", "not a cleaning method"),
        ("--ratio=0", "ratio"),
        ("--ratio=nan", "ratio"),
        ("--count=fine=3", "“fine”"),
        ("--count=fault=999999999999", "limit"),
        ("--count=fault=999999999999999999999999", "limit"),
        ("--seed=-1", "seed"),
        ("--test-share=1", "test share"),
        ("--role=status=number", "cannot have the role"),
        ("--role=weight=number", "“weight”"),
        ("--recipe=in.csv", "not a recipe"),
        ("--recipe=none.json", "cannot be read"),
        ("--output=out.docx", ".docx"),
        ("--output=./in.csv", "source file"),
        ("--save-recipe=in.csv", "source file"),
        ("--report=out.csv", "Name them apart"),
        ("--report=nowhere/report.html", "folder does not exist"),
    ],
)
def test_a_refusal_is_one_message_and_no_file(source, capsys, options, cause):
    assert balance(options) == 1
    message = capsys.readouterr().err
    assert cause in message
    assert message.count("\n") == 1
    assert files() == ["in.csv"]


def test_a_class_column_with_one_value_is_refused(source, capsys):
    Path(source).write_text("x,status\n1,ok\n2,ok\n3,ok\n")
    assert balance() == 1
    assert "“status” has only one value" in capsys.readouterr().err


@pytest.mark.parametrize(
    "line",
    [
        "balance in.csv -o out.csv",
        "balance in.csv --target=status",
        "inspect in.csv --role=a=b",
        "a b",
    ],
)
def test_wrong_usage_exits_with_2(source, line):
    with pytest.raises(SystemExit, match="2"):
        main(line.split())


def test_commands_need_neither_qt_nor_scikit_learn(source):
    line = [
        *MAIN[:1],
        "-X",
        "importtime",
        *MAIN[1:],
        "balance",
        source,
        "--target=status",
        "-oo.csv",
    ]
    imported = subprocess.run(line, capture_output=True, check=True, text=True).stderr
    assert "PySide6" not in imported
    assert "sklearn" not in imported


LARGE = ["balance", "in.csv", "--target=status", "--count=fault=20000000", "-o", "out.csv"]


@posix_only
@pytest.mark.parametrize("how", ["SIGKILL", "SIGTERM"])
def test_a_kill_during_export_leaves_the_existing_file(source, how):
    Path("out.csv").write_text("precious")
    with subprocess.Popen([*MAIN, *LARGE]) as process:
        while process.poll() is None and not any(p.stat().st_size for p in Path().glob(".*.part")):
            time.sleep(0.01)
        process.send_signal(getattr(signal, how))
    assert process.returncode != 0
    assert Path("out.csv").read_text() == "precious"
    assert how == "SIGKILL" or files() == ["in.csv", "out.csv"]


def limited(limit, size, arguments):
    import resource

    return subprocess.run(
        [*MAIN, *arguments],
        capture_output=True,
        text=True,
        timeout=120,
        # Bytecode that is cut short by the limit would break later imports.
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(getattr(resource, limit), (size, size)),
    )


@posix_only
@pytest.mark.parametrize("out", ["out.csv", "out.xlsx", "out.parquet"])
def test_running_out_of_room_leaves_the_existing_file(source, out):
    Path(out).write_text("precious")
    done = limited("RLIMIT_FSIZE", 50_000, [*LARGE, "--count=fault=50000", "-o", out])
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert "could not be written" in done.stderr
    assert (Path(out).read_text(), files()) == ("precious", ["in.csv", out])


def many_columns(path):
    path.write_text("\n".join(",".join([cell] * 20_000) for cell in "a123"))


def many_classes(path):
    path.write_text("x,status\n" + "".join(f"1.5,c{n}\n" for n in range(100_000)))


def huge_file(path):
    os.truncate(path, 2**34)


def zip_bomb(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
        archive.infolist()[0].file_size = 3 * 2**30


@posix_only
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.touch, "The result would have"),
        (many_columns, "20,000 columns"),
        (many_classes, "100,000 different values"),
        (huge_file, "16.0 GB"),
        (zip_bomb, "unpacks to"),
    ],
)
def test_input_past_a_limit_is_refused_within_little_memory_and_time(source, spoil, cause):
    spoil(Path(source))
    done = limited("RLIMIT_DATA", 2**31, [*LARGE, "--count=fault=2000000000"])
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


@pytest.mark.parametrize(("name", "mark"), [("TAB", "\t"), ("\\t", "\t"), ("bar", "|"), ("~", "~")])
def test_a_separator_can_be_named(source, capsys, name, mark):
    Path(source).write_text(Path(source).read_text().replace(",", mark))
    assert main(["inspect", source, "--json", "--separator", name]) == 0
    assert len(json.loads(capsys.readouterr().out)["columns"]) == 4


def test_a_read_only_folder_is_named_as_the_cause(source, capsys, monkeypatch):
    opened = Path.open

    def refuse_writing(path, mode="r", *rest, **named):
        if "x" in mode:
            raise PermissionError(errno.EACCES, "")
        return opened(path, mode, *rest, **named)

    Path("out.csv").write_text("precious")
    monkeypatch.setattr(Path, "open", refuse_writing)
    assert balance() == 1
    assert "the folder is read-only" in capsys.readouterr().err
    assert Path("out.csv").read_text() == "precious"
