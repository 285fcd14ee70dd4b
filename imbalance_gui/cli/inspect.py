"""`imbalance-gui inspect`"""

from argparse import Namespace

import numpy as np

from imbalance_gui.engine.setup import column_roles
from imbalance_gui.engine.summary import guessing_sentence, percent
from imbalance_gui.engine.workbench import Workbench
from imbalance_gui.messages import Level, Notice, counted
from imbalance_gui.tables.guess import guess_class_column
from imbalance_gui.tables.options import Role

from .settings import table_recipe
from .terminal import print_columns, print_json, say_notices, steps


def run(options: Namespace) -> int:
    recipe = table_recipe(options)
    workbench = Workbench(options.file)
    table = workbench.table(recipe.read, steps)
    roles = column_roles(table, recipe.roles)
    notices = list(table.notices)
    target = recipe.target or guess_class_column(table)
    classes: dict[str, int] = {}
    if target is None:
        notices.append(Notice("No column looks like a class column.", Level.WARNING))
    else:
        setup = workbench.setup(recipe.changed(["target"], target), steps)
        target, roles[setup.target] = setup.target, Role.CATEGORY
        counts = np.bincount(setup.labelled.labels)
        classes = dict(zip(setup.labelled.classes, counts.tolist(), strict=True))
        notices += [*setup.notices, *setup.checks]

    if options.json:
        print_json(
            {
                "rows": table.rows,
                "read_as": table.description,
                "target": target,
                "classes": classes,
                "columns": [{"name": name, "role": role} for name, role in roles.items()],
                "notices": [notice.text for notice in notices],
            }
        )
        return 0
    say_notices(notices)
    size = f"{counted(table.rows, 'row')} × {counted(len(roles), 'column')}"
    print(f"{table.name}: {size} · {table.description}\n")
    if classes:
        print(f"Class column: {target}")
        print_columns([["", n, f"{c:,}", percent(c / counts.sum())] for n, c in classes.items()])
        print(guessing_sentence(list(classes), counts) + "\n")
    print("Columns:")
    print_columns([["", name, role] for name, role in roles.items()])
    return 0
