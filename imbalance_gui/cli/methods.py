"""`imbalance-gui methods`"""

from argparse import Namespace

from imbalance_gui.engine.registry import Registry

from .terminal import print_json, say_notices


def run(options: Namespace) -> int:
    registry = Registry.load()
    say_notices(registry.notices)
    if options.json:
        print_json(
            [
                {
                    "id": method.id,
                    "name": method.name,
                    "family": method.family,
                    "summary": method.summary,
                    "parameters": [
                        {"name": p.name, "default": p.default, "allowed": p.allowed, "help": p.help}
                        for p in method.parameters
                    ],
                }
                for method in registry.methods
            ]
        )
        return 0
    for method in registry.methods:
        print(f"{method.id} ({method.family}): {method.name}\n    {method.summary}")
        for parameter in method.parameters:
            default = str(parameter.default).lower()
            print(f"    --set {parameter.name}={default}  ({parameter.allowed})")
    return 0
