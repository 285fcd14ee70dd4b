import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.summary import result_notices
from imbalance_gui.engine.workbench import Workbench
from imbalance_gui.report.page import report_page


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.attributes, self.text = source, set(), set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data + " "


def page_of(path, **settings):
    result = Workbench(path).result(Recipe(target="status", **settings), Registry.load())
    return Page(report_page(result, result_notices(result)))


def written(path, labels, **columns):
    rng = np.random.default_rng(0)
    columns = columns or {name: rng.normal(size=len(labels)).round(4) for name in "xy"}
    pd.DataFrame({**columns, "status": labels}).to_csv(path, index=False)
    return path


def test_it_gives_counts_settings_rules_and_cautions_and_needs_no_other_file(cases):
    page = page_of(cases / "split-leakage.csv", parameters={"smote": {"neighbors": 3}})
    for words in ("split-leakage.csv", "30 0 240 270", "Neighbours 3", "rules", "not anonymous"):
        assert words in page.text
    assert page.source.count("<svg") == 2
    assert not page.attributes & {"src", "href"}
    assert "url(" not in page.source


def test_the_correction_brings_a_balanced_guess_back_to_the_real_share(tmp_path):
    page = page_of(written(tmp_path / "t.csv", ["ok"] * 90 + ["bad"] * 10), ratio=0.5)
    k = float(re.search(r"([\d.]+) p ÷", page.text)[1])
    guess = 45 / 135
    assert k * guess / (k * guess + 1 - guess) == pytest.approx(0.1, abs=1e-4)


def test_several_classes_get_a_factor_each(tmp_path):
    page = page_of(written(tmp_path / "t.csv", ["a"] * 40 + ["b"] * 20 + ["c"] * 10))
    assert "“a” × 1, “b” × 0.5, “c” × 0.25" in " ".join(page.text.split())


def test_users_text_stays_text(tmp_path):
    labels = ["<i onclick=x>$name"] * 30 + ['"><script>1</script>'] * 10
    columns = {"<img src=x>": np.arange(40) % 17 / 3, "</svg><a>": ["<u>", "&amp;"] * 20}
    page = page_of(written(tmp_path / "a&amp;b.csv", labels, **columns))
    assert not page.tags & {"script", "img", "a", "u"}
    assert "onclick" not in page.attributes
    for text in (*labels, *columns, "a&amp;b.csv"):
        assert text in page.text


def test_its_size_does_not_grow_with_the_table(tmp_path):
    page = page_of(written(tmp_path / "t.csv", ["a"] * 80_000 + ["b"] * 500))
    assert len(page.source) < 400_000


@pytest.mark.parametrize("name", ["all-categorical.csv", "missing-values.csv", "date-feature.xlsx"])
@pytest.mark.parametrize("method", ["rose", "random-under", "tomek"])
def test_any_kind_of_column_and_method_can_be_drawn(cases, name, method):
    source = page_of(cases / name, method=method).source
    assert source.count("<svg") == 2
    assert not re.search(r"\b(nan|inf)\b", source)


@pytest.mark.parametrize("values", [[1e300, -1e300, 5e299, 0.0], [1e-9, 2e-9, 4e-9, 7e-9]])
def test_extreme_numbers_can_be_drawn(tmp_path, values):
    column = np.repeat(values, 10) * np.linspace(0.5, 1, 40)
    source = page_of(written(tmp_path / "t.csv", ["a", "a", "a", "b"] * 10, x=column)).source
    assert not re.search(r"\b(nan|inf)\b", source)
