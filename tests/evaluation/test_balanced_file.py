import pandas as pd
import pytest
from sklearn.datasets import load_iris

from imbalance_gui.api import Refusal
from imbalance_gui.cli import main
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.workbench import Workbench
from imbalance_gui.evaluation.balanced_file import balanced_signs
from imbalance_gui.evaluation.verdict import Finding


@pytest.fixture
def balanced(saved, tmp_path):
    def run(frame, *options):
        out = tmp_path / "out.csv"
        command = ["balance", str(saved(frame)), "-o", str(out), "--target", "status"]
        assert main([*command, *options]) == 0
        return pd.read_csv(out)

    return run


@pytest.fixture
def signs(saved):
    return lambda frame: balanced_signs(Workbench(saved(frame)).setup(Recipe(target="status")))


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--ratio 0.5",
        "--shuffle",
        "--method random-over --ratio 0.6",
        "--method random-over --shuffle",
        "--method rose-oversample",
        "--method random-under --origin",
    ],
)
def test_a_balanced_file_is_recognised(table, balanced, signs, options):
    assert "unfit for scoring" in signs(balanced(table(), *options.split())).text


@pytest.mark.parametrize("ascending", [True, False])
def test_it_is_recognised_when_the_original_was_sorted_by_class(table, balanced, signs, ascending):
    assert signs(balanced(table().sort_values("status", ascending=ascending)))


@pytest.mark.parametrize("sizes", [(270, 30), (150, 150), (100, 100, 20)])
@pytest.mark.parametrize("columns", [1, 2, 6])
def test_real_files_are_not_suspected(table, signs, sizes, columns):
    frame = table(sizes, columns=columns)
    by_class = frame.sort_values("status")
    for natural in (frame, by_class, by_class.round(1), pd.concat([by_class, by_class])):
        assert signs(natural) is None


def test_the_iris_table_is_not_suspected(signs):
    assert signs(load_iris(as_frame=True).frame.rename(columns={"target": "status"})) is None


def test_its_scores_get_no_verdict_but_unfit(table, balanced, compared):
    verdict = compared(balanced(table())).verdict
    assert verdict.finding is Finding.UNFIT


def test_with_origin_columns_only_real_rows_and_columns_are_compared(table, balanced, studied):
    study = studied(balanced(table(), "--origin", "--shuffle"))
    assert study.whole.tolist() == [270, 30]
    assert [*study.features.numbers, *study.features.categories] == ["x0", "x1", "x2", "x3"]
    assert "marks 240 rows as new" in study.notices[0].text


def test_a_file_with_no_real_row_is_refused(table, balanced, studied):
    with pytest.raises(Refusal, match="unfit for scoring"):
        studied(balanced(table(), "--origin", "--method", "rose"))


def test_a_column_that_is_only_called_origin_is_a_feature(table, studied):
    study = studied(table().assign(origin=["Japan", "Europe", "real"] * 100))
    assert "origin" in study.features.categories
    assert study.notices == ()
