"""Every scenario, and every topic that the product's source names."""

import ast
import pkgutil
from importlib import import_module
from pathlib import Path

import valuescope
from benchmarks.validity import studies
from benchmarks.validity.scenarios import Scenario


def scenarios() -> dict[str, Scenario]:
    found: dict[str, Scenario] = {}
    for entry in pkgutil.iter_modules(studies.__path__):
        module = import_module(f"{studies.__name__}.{entry.name}")
        for each in (
            e for kind in ("NULLS", "PLANTED", "RELEASES") for e in getattr(module, kind, ())
        ):
            if found.setdefault(each.name, each) is not each:
                raise ValueError(f"two scenarios are named {each.name}")
    return found


def topics() -> dict[str, str]:
    """With each one's effect. Read from the source, so that none can stay unlisted."""
    found: dict[str, str] = {}
    for file in sorted(Path(valuescope.__file__).parent.rglob("*.py")):
        source = file.read_text("utf-8")
        for node in ast.walk(ast.parse(source)) if "Topic(" in source else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Topic":
                name, effect, *_ = (*map(ast.literal_eval, node.args), "")
                if found.setdefault(name, effect) != effect:
                    raise ValueError(f"the topic {name} has two meanings")
    return found
