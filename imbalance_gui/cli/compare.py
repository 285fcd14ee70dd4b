"""`imbalance-gui compare`"""

from argparse import Namespace
from dataclasses import replace

from imbalance_gui.engine.balance import chosen_methods, recipe_targets
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.saving import check_destinations, save_files
from imbalance_gui.engine.summary import result_notices
from imbalance_gui.engine.workbench import Workbench
from imbalance_gui.evaluation.choices import BASELINES, GOALS, Contender, contender, contenders
from imbalance_gui.evaluation.comparison import Comparison, compare
from imbalance_gui.evaluation.score import Score
from imbalance_gui.evaluation.search import MOST_SECONDS, search
from imbalance_gui.evaluation.sheet import COUNTS, cell, headings, optimistic_sentences
from imbalance_gui.evaluation.study import prepare
from imbalance_gui.evaluation.workers import Workers
from imbalance_gui.messages import Refusal

from .settings import method_recipe
from .terminal import print_columns, print_json, say, say_notices, steps


def run(options: Namespace) -> int:
    registry = Registry.load()
    # The baselines are always there, so naming one asks for nothing more.
    always = [baseline.id for baseline in BASELINES]
    options.method = [id for id in options.method if id.strip().casefold() not in always]
    recipe = method_recipe(options, registry)
    if len(options.method) > 1:
        # A recipe's typed counts suit only the kind of method that they were typed for.
        recipe = replace(recipe, counts={})
    method, *_ = chosen_methods(recipe, registry)
    if options.search is not None and not 0 < options.search <= MOST_SECONDS:
        raise Refusal(f"The search needs more than 0 and at most {MOST_SECONDS:,} seconds.")
    check_destinations(filter(None, [options.report]), options.file)
    models, goal = list(dict.fromkeys(options.model or ["logistic"])), GOALS[options.goal]

    workbench = Workbench(options.file)
    with Workers() as workers:
        setup = workbench.setup(recipe, steps)
        recipe_targets(setup.problem, recipe, method)
        study = prepare(setup, recipe)
        if options.search:
            progress = steps("Searching")
            comparison = search(
                study, recipe, registry, models, goal, options.search, workers, progress
            )
        else:
            methods = _contenders(options, recipe, registry)
            comparison = compare(
                study, methods, models, goal, workers, steps("Comparing"), _Arrivals().announce
            )

    if options.report:
        from imbalance_gui.report.page import report_page

        result = workbench.result(recipe, registry, steps)
        page = report_page(result, result_notices(result), comparison)
        save_files({options.report: lambda file: file.write(page.encode())}, options.file)
    notices = [*registry.notices, *setup.table.notices, *setup.notices, *setup.checks]
    notices += comparison.notices
    say_notices(notices)
    if options.json:
        print_json({**_document(comparison), "notices": [notice.text for notice in notices]})
    else:
        _print(comparison)
    return 0


def _contenders(options: Namespace, recipe: Recipe, registry: Registry) -> list[Contender]:
    if not options.method:
        return contenders(recipe, registry)
    ids = dict.fromkeys(registry.method(name).id for name in options.method)
    return [contender(replace(recipe, method=id), registry) for id in ids]


class _Arrivals:
    def __init__(self) -> None:
        self._said: set[Score] = set()

    def announce(self, comparison: Comparison) -> None:
        for score in set(comparison.scores) - self._said:
            say(f"Scored {comparison.title(score)}: {comparison.goal.measure} {score.merit:.2f}")
            self._said.add(score)


def _document(comparison: Comparison) -> dict[str, object]:
    study, verdict = comparison.study, comparison.verdict
    return {
        "results": [_result(score) for score in comparison.scores],
        "verdict": verdict and verdict.text,
        "finding": verdict and verdict.finding,
        "goal": comparison.goal.id,
        "rare_classes": [study.features.classes[label] for label in study.rare],
        "rows": len(study.features),
        "folds": study.fold_count,
        "settings_tried": comparison.tried,
    }


def _result(score: Score) -> dict[str, object]:
    result = {
        "method": score.contender.id,
        "model": score.model,
        **{name: score.mean(name) for name in score.by_fold},
        **{name: getattr(score, name) for name in COUNTS},
        "spread": {name: score.spread(name) for name in score.by_fold},
        "notices": [notice.text for notice in score.notices],
    }
    if recipe := score.contender.recipe:
        used = filter(None, [recipe.method, recipe.clean])
        parameters = {id: dict(recipe.values_for(id)) for id in used}
        result |= {"clean": recipe.clean, "ratio": recipe.ratio, "parameters": parameters}
    if score.optimistic:
        result["optimistic"] = score.optimistic
    return result


def _print(comparison: Comparison) -> None:
    columns = headings(comparison)
    lines = [
        [comparison.title(score), *(" ".join(cell(score, key)) for key in columns)]
        for score in comparison.scores
    ]
    print_columns([["", *columns.values()], *lines])
    print("", comparison.explanation, *optimistic_sentences(comparison), sep="\n")
    if comparison.verdict:
        print(f"\n{comparison.verdict.text}")
