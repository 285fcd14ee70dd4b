"""The invented files about methods and targets, from file to file."""

import csv
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from imbalance_gui.cli import main


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def balance(cases, tmp_path, capsys):
    """Balance a case, check that its kept rows are as they were, and give the outcome."""

    def balance(name, method="smote", *options):
        source, out = cases / name, tmp_path / "out.csv"
        arguments = [str(source), "-o", str(out), "--target", "status", "--method", method]
        status = main(["balance", *arguments, "--origin", *options])
        said = capsys.readouterr().err
        assert status == 0, said
        before, rows = read(source), read(out)
        real = [row for row in rows if row["origin"] == "real"]
        for row in real:
            assert before[int(row["source_row"]) - 1].items() <= row.items()
        return SimpleNamespace(
            before=before,
            real=real,
            new=rows[len(real) :],
            counts=Counter(row["status"] for row in rows),
            sizes=sorted(Counter(row["status"] for row in rows).values(), reverse=True),
            said=said,
        )

    return balance


def test_too_few_rows_lower_k_with_a_notice(balance):
    result = balance("too-few-for-k.csv")
    assert result.sizes == [60, 60]
    assert "“fault” has only 4 rows, so 3 neighbours were used instead of 5." in result.said


def test_a_one_row_class_is_copied_with_a_notice(balance):
    result = balance("one-row-class.csv")
    assert result.sizes == [50, 50, 50]
    assert "“cracked” has only 1 row, so it was copied" in result.said
    assert {row["origin"] for row in result.new if row["status"] == "cracked"} == {"copy"}


def test_cutting_down_to_a_one_row_class_warns(balance):
    result = balance("one-row-class.csv", "random-under")
    assert result.sizes == [1, 1, 1]
    assert "Only 3 rows" in result.said


def test_a_ratio_is_rounded_and_one_already_met_is_explained(balance):
    assert balance("ratio-off-by-one.csv", "smote", "--ratio", "0.57").sizes == [200, 114]
    met = balance("ratio-off-by-one.csv", "smote", "--ratio", "0.1")
    assert not met.new
    assert "meets the ratio of 0.1" in met.said


def test_a_ratio_raises_only_the_classes_below_it(balance):
    counts = balance("multiclass-ratio.csv", "smote", "--ratio", "0.5").counts
    assert counts == {"ok": 120, "worn": 75, "bent": 60, "cracked": 60}


def test_borderline_starts_from_the_danger_rows_only(balance):
    options = ("--set", "danger_neighbors=5", "--no-scale")
    result = balance("borderline-wrong-seeds.csv", "borderline-smote-1", *options)
    points = [complex(float(row["width"]), float(row["depth"])) for row in result.before]
    labels = [row["status"] for row in result.before]
    danger = set()
    for row, point in enumerate(points):
        five = sorted(range(len(points)), key=lambda other: abs(points[other] - point))[1:6]
        if labels[row] != "ok" and sum(labels[other] == "ok" for other in five) in (3, 4):
            danger.add(row + 1)
    assert len(danger) == 19
    assert {int(row["source_row"]) for row in result.new} == danger


@pytest.mark.parametrize(
    ("name", "method", "size", "notice"),
    [
        ("borderline-no-danger.csv", "borderline-smote-1", 90, "plain SMOTE"),
        ("borderline-no-danger.csv", "borderline-smote-2", 90, "plain SMOTE"),
        ("adasyn-separated.csv", "adasyn", 80, "plain SMOTE"),
        ("adasyn-rounds-to-zero.csv", "adasyn", 64, ""),
        ("kmeans-no-cluster.csv", "kmeans-smote", 180, "of every cluster"),
        ("svm-all-noise.csv", "svm-smote", 216, "plain SMOTE"),
    ],
)
def test_a_method_that_finds_nowhere_to_work_still_meets_the_target(
    balance, name, method, size, notice
):
    result = balance(name, method)
    assert result.sizes == [size, size]
    assert notice in result.said


def test_rose_replaces_every_row_and_its_oversampler_none(balance):
    redrawn = balance("rose-replaces-real-rows.csv", "rose")
    assert (redrawn.sizes, redrawn.real) == ([60, 60], [])
    assert "no real row" in redrawn.said
    added = balance("rose-replaces-real-rows.csv", "rose-oversample")
    assert (added.sizes, len(added.real)) == ([100, 100], 120)


def test_duplicate_neighbors_give_new_rows_or_a_count_of_copies(balance):
    result = balance("duplicate-neighbours.csv")
    assert result.sizes == [100, 100]
    real = {(row["width"], row["depth"]) for row in result.before}
    copies = sum((row["width"], row["depth"]) in real for row in result.new)
    assert 2 * copies < len(result.new) or f"{copies} " in result.said


def test_a_columns_unit_changes_nothing_else(balance, tmp_path):
    result = balance("unscaled-columns.csv")
    assert not [row for row in result.new if 0.2 < float(row["moisture"]) < 0.8]
    lines = [f"{int(r['price']) / 1000:.3f},{r['moisture']},{r['status']}" for r in result.before]
    thousands = tmp_path / "thousands.csv"
    thousands.write_text("\n".join(["price,moisture,status", *lines]))
    for row, other in zip(result.new, balance(thousands).new, strict=True):
        assert row | {"price": ""} == other | {"price": ""}


def test_under_sampling_keeps_the_files_order(balance):
    result = balance("row-order.csv", "random-under")
    sequence = [int(row["sequence"]) for row in result.real]
    assert (result.sizes, sequence) == ([20, 20], sorted(sequence))


EVERY_METHOD = """
import sys
from imbalance_gui.cli import main
from imbalance_gui.engine.registry import Registry
for method in Registry.load().methods:
    options = ["-o", f"{sys.argv[2]}/{method.id}.csv", "--target", "status", "--method", method.id]
    assert not main(["balance", sys.argv[1], *options])
"""


def test_two_processes_with_other_hash_seeds_and_thread_counts_write_the_same_bytes(
    cases, tmp_path
):
    processes = []
    for number in "12":
        (tmp_path / number).mkdir()
        processes.append(
            subprocess.Popen(
                [
                    sys.executable,
                    "-c",
                    EVERY_METHOD,
                    cases / "seed-repeatable.csv",
                    tmp_path / number,
                ],
                env=os.environ | {"PYTHONHASHSEED": number, "OPENBLAS_NUM_THREADS": number},
                cwd=Path(__file__).parents[2],
            )
        )
    assert [process.wait() for process in processes] == [0, 0]
    first, second = ({p.name: p.read_bytes() for p in (tmp_path / n).iterdir()} for n in "12")
    assert len(first) >= 24
    assert first == second


def test_another_seed_changes_every_method_that_draws_at_random(balance, registry):
    same = set()
    for method in registry.methods:
        one, other = (balance("seed-repeatable.csv", method.id, "--seed", seed) for seed in "01")
        if (one.real, one.new) == (other.real, other.new):
            same.add(method.id)
    assert same <= {"near-miss", "tomek", "enn", "repeated-enn", "all-knn", "ncr"}


def test_tomek_leaves_the_smallest_class(balance):
    assert balance("tomek-drops-minority.csv", "tomek", "--no-scale").sizes == [110, 30]


@pytest.mark.parametrize("options", [("enn",), ("smote", "--clean", "enn")])
def test_no_class_is_cleaned_away(balance, options):
    result = balance("enn-wipes-class.csv", *options)
    assert set(result.counts) == {row["status"] for row in result.before}
    assert len(result.counts) == 3
    assert re.search(r"[Rr]emove[sd] .*\d+ .*“worn”", result.said)


@pytest.mark.parametrize("name", ["text-columns.csv", "all-categorical.csv"])
def test_every_method_gives_new_cells_a_value_that_their_class_has(balance, registry, name):
    for method in registry.methods:
        result = balance(name, method.id)
        words = [column for column in result.before[0] if column != "width"]
        known = {tuple(row[column] for column in words) for row in result.before}
        assert {tuple(row[column] for column in words) for row in result.new} <= known, method.id
