"""The report's sections, put into its template."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from string import Template

import numpy as np

from imbalance_gui import __version__
from imbalance_gui.api import Family
from imbalance_gui.engine.picture import Plotter
from imbalance_gui.engine.result import Result
from imbalance_gui.engine.summary import change_sentence, guessing_sentence, percent
from imbalance_gui.evaluation.choices import worded
from imbalance_gui.evaluation.comparison import Comparison
from imbalance_gui.evaluation.sheet import (
    CURVES,
    CURVES_EXPLAINED,
    cell,
    featured,
    headings,
    optimistic_sentences,
)
from imbalance_gui.messages import Notice, counted, listed, quoted
from imbalance_gui.palette import class_color
from imbalance_gui.tables.options import Role

from .markup import Html, joined, table, tag
from .plots import curves, key, scatter, scatter_key

_MOST_LISTED = 200


def report_page(
    result: Result, notices: Sequence[Notice], comparison: Comparison | None = None
) -> str:
    source = result.setup.table
    size = f"{counted(source.rows, 'row')} × {counted(len(source.columns), 'column')}"
    sections = {
        "Classes": _classes(result),
        "Before and after": _plots(result),
        "Does balancing help?": _comparison(comparison) if comparison else [],
        "Before you train a model": _cautions(result),
        "Method and settings": _settings(result),
        "Checks": [_notices(notices)] if notices else [],
        "Columns and rules": _columns(result),
    }
    filled = {title: list(parts) for title, parts in sections.items()}
    template = files("imbalance_gui.bundled.resources") / "report.html"
    return Template(template.read_text(encoding="utf-8")).substitute(
        name=joined([source.name]),
        about=joined(
            [f"{size} · {source.description} · class column {quoted(result.setup.target)}"]
        ),
        summary=joined(
            [f"{' + '.join(m.name for m in result.methods)}. {change_sentence(result)}"]
        ),
        sections="\n".join(
            tag("section", tag("h2", title), *parts) for title, parts in filled.items() if parts
        ),
        version=__version__,
    )


def _classes(result: Result) -> Iterator[Html]:
    setup, outcome = result.setup, result.outcome
    classes = outcome.features.classes
    columns = {
        "Before": outcome.before,
        "Removed": outcome.before - outcome.kept,
        "New": outcome.added,
        "After": outcome.counts,
    }
    if len(setup.test_rows):
        columns = {"Test file": np.bincount(setup.labelled.labels) - outcome.before, **columns}

    def bar(label: int) -> Html:
        parts = (
            tag("i", style=f"width:{count / outcome.counts.max():.2%};background:{color}")
            for count, color in (
                (outcome.kept[label], class_color(label)),
                (outcome.added[label], class_color(label, new=True)),
            )
        )
        return tag("span", *parts, css="bar")

    rows = [
        [name, *(f"{counts[label]:,}" for counts in columns.values()), bar(label)]
        for label, name in enumerate(classes)
    ]
    total = ["All", *(f"{counts.sum():,}" for counts in columns.values()), ""]
    yield table(["Class", *columns, ""], [*rows, total], "figures classes")
    yield tag("p", guessing_sentence(classes, outcome.before), css="muted")


def _plots(result: Result) -> Iterator[Html]:
    problem, outcome = result.setup.problem, result.outcome
    if not problem.features.numbers and not problem.features.categories:
        return
    picture = Plotter(problem.space).picture(outcome)
    yield tag(
        "div",
        scatter(picture, picture.before, f"Before: {counted(outcome.before.sum(), 'row')}"),
        scatter(picture, picture.after, f"After: {counted(outcome.counts.sum(), 'row')}"),
        css="pair",
    )
    yield scatter_key(picture)


def _comparison(comparison: Comparison) -> Iterator[Html]:
    if verdict := comparison.verdict:
        yield tag("p", tag("strong", verdict.headline), " ", verdict.reason, css="verdict")
    columns = headings(comparison)
    rows = []
    for score in comparison.scores:
        cells = (cell(score, name) for name in columns)
        name = joined([comparison.title(score), tag("small", " baseline" * score.is_baseline)])
        rows.append([name, *(joined([value, tag("small", spread)]) for value, spread in cells)])
    yield table(["", *columns.values()], rows, "figures scores")
    notes = [comparison.explanation, *optimistic_sentences(comparison)]
    methods = [score.contender for score in comparison.scores if not score.is_baseline]
    if methods:
        notes.append(f"The best method's settings: {methods[0].settings}")
    yield from (tag("p", note, css="muted") for note in notes)

    colors = featured(comparison)
    others = [score for score in comparison.scores if score not in colors]
    figures = (
        curves(
            titles,
            [(getattr(score, name), colors.get(score)) for score in [*others, *colors]],
            diagonal=name == "calibration",
        )
        for name, titles in CURVES.items()
    )
    yield tag("div", *figures, css="pair")
    entries = {comparison.title(score): ("━", color) for score, color in colors.items()}
    yield key(entries | {"The others": ("─", "#8c95a1")})
    yield tag("p", CURVES_EXPLAINED, css="muted")
    if comparison.notices:
        yield _notices(comparison.notices)


def _cautions(result: Result) -> Iterator[Html]:
    outcome, classes = result.outcome, result.outcome.features.classes
    factors = outcome.before / np.maximum(outcome.counts, 1)
    factors /= factors[0]
    if not np.allclose(factors, 1):
        rare = quoted(classes[int(np.argmin(factors))])
        if len(classes) == 2:
            k = f"{factors[1]:.4g}"
            how = f"Correct its probability p of {quoted(classes[1])} like this"
            how += f", which turns 50% into {percent(factors[1] / (factors[1] + 1))}:"
            formula = f"{k} p ÷ ({k} p + 1 − p)"
        else:
            how = "Multiply each class's probability by its factor, then divide by their sum:"
            pairs = zip(classes, factors, strict=True)
            formula = ", ".join(f"{quoted(name)}\xa0×\xa0{k:.4g}" for name, k in pairs)
        yield tag("p", f"A model trained on these rows overstates the probability of {rare}. {how}")
        yield tag("p", formula, css="formula")
        yield tag("p", "That undoes the change in the classes' sizes, and no other effect.")
    yield tag("p", "Score a model only on real rows that played no part in the balancing.")
    if len(outcome.labels):
        yield tag(
            "p",
            "Synthetic rows are not anonymous. Each is made from real rows and can be traced back "
            "to them, so protect the file as you would the original.",
        )


def _settings(result: Result) -> Iterator[Html]:
    recipe = result.recipe
    rows: list[tuple[str, str]] = []
    for heading, method in zip(("Method", "Then cleaned by"), result.methods, strict=False):
        rows.append((heading, f"{method.name}. {method.summary}"))
        options = method.configured(recipe.values_for(method.id))
        rows += [(p.label, worded(p, getattr(options, p.name))) for p in method.parameters]
    if result.methods[0].family is not Family.CLEAN:
        rows.append(("Smallest class ÷ largest", f"{recipe.ratio:g}"))
        rows += [(f"Count of {quoted(name)}", f"{n:,}") for name, n in recipe.counts.items()]
    rows.append(("Random seed", str(recipe.seed)))
    rows.append(("Distances", "standardised" if recipe.scale else "in the columns' own units"))
    if recipe.test_share:
        rows.append(("Set aside for testing", f"{100 * recipe.test_share:g}% of the real rows"))
    if recipe.group:
        rows.append(("Rows kept together by", recipe.group))
    yield table([], rows, "facts")


def _columns(result: Result) -> Iterator[Html]:
    setup, recipe, rulebook = result.setup, result.recipe, result.outcome.rulebook
    roles = ((role, setup.named(role)) for role in Role)
    yield table(
        [],
        [(role.capitalize(), listed(names, _MOST_LISTED)) for role, names in roles if names],
        "facts",
    )
    if result.outcome.is_copy.all():
        return
    if rulebook is None:
        yield tag("p", "Rules are switched off: new numbers are as the method made them.")
        return
    own = {name: ends for name, ends in recipe.ranges.items() if name in setup.labelled.numbers}
    texts = [
        *(f"{quoted(name)} keeps to the range that you set." for name in own),
        *(r.text for r in rulebook.rules if not (r.kind == "range" and r.columns[0] in own)),
    ]
    yield tag("p", f"{counted(len(texts), 'rule')} applied to the new rows:")
    yield _list(texts, "rules")
    if off := [rule.text for rule in setup.problem.rules() if rule.key in recipe.rules_off]:
        yield tag("p", "Switched off:")
        yield _list(off, "rules")


def _notices(notices: Iterable[Notice]) -> Html:
    items = [joined([tag("b", n.level.word, css=n.level), " ", n.text]) for n in notices]
    return _list(items, "notices")


def _list(items: Sequence[str], css: str) -> Html:
    shown = list(items[:_MOST_LISTED])
    if len(items) > len(shown):
        shown.append(f"And {len(items) - len(shown):,} more.")
    return tag("ul", *(tag("li", item) for item in shown), css=css)
