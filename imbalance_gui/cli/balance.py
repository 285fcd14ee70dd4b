"""`imbalance-gui balance`"""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from imbalance_gui.api import Family
from imbalance_gui.engine.balance import chosen_methods, recipe_targets
from imbalance_gui.engine.export import destinations, export, recipe_writer
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.saving import Writer, check_destinations
from imbalance_gui.engine.summary import change_sentence, result_notices
from imbalance_gui.engine.workbench import Workbench
from imbalance_gui.messages import listed, quoted
from imbalance_gui.tables.writing import check_writable

from .settings import given, method_recipe
from .terminal import say, say_notices, steps


def run(options: Namespace) -> int:
    registry = Registry.load()
    recipe = method_recipe(options, registry)
    recipe = replace(
        recipe,
        counts={**recipe.counts, **dict(options.count)},
        origin=recipe.origin or options.origin,
        shuffle=recipe.shuffle or options.shuffle,
        guard_formulas=recipe.guard_formulas and not options.no_formula_guard,
        **given(test_share=options.test_share),
    )
    method, *cleaners = chosen_methods(recipe, registry)
    extras = filter(None, [options.save_recipe, options.report])
    check_destinations([*destinations(options.output, recipe), *extras], options.file)

    workbench = Workbench(options.file)
    setup = workbench.setup(recipe, steps)
    # Where the size is known already, what the format cannot hold is refused before the work.
    sized = not cleaners and method.family is not Family.CLEAN
    targets, _ = recipe_targets(setup.problem, recipe, method)
    check_writable(setup.table, options.output.suffix, [setup.target], sized * int(targets.sum()))

    result = workbench.result(recipe, registry, steps)
    notices = result_notices(result)
    others: dict[Path, Writer] = {}
    if options.save_recipe:
        others[options.save_recipe] = recipe_writer(result)
    if options.report:
        from imbalance_gui.report.page import report_page

        others[options.report] = lambda file: file.write(report_page(result, notices).encode())
    exported = export(result, options.output, steps, others)

    say_notices([*registry.notices, *notices, *exported.notices])
    counts = zip(setup.labelled.classes, result.outcome.counts, strict=True)
    say(change_sentence(result))
    say(f"Classes now: {listed((f'{quoted(name)} {n:,}' for name, n in counts), most=20)}.")
    say(exported.sentence)
    return 0
