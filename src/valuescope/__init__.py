"""Measure the values of LLM agents and agent teams.

What this module exports is the Python API. All other modules are internal and may change.
Editors read `__init__.pyi`, which `make reference` writes from the declarations.
"""

from importlib import import_module

from valuescope import studies
from valuescope.core.errors import InputError as InputError
from valuescope.core.errors import RunStopped as RunStopped
from valuescope.core.errors import ValuescopeError as ValuescopeError

# Loaded on first use, so that the command line starts quickly. The studies declare their own.
_HOMES = {
    "Comparison": "valuescope.api.compare:Comparison",
    "Forecast": "valuescope.engine.forecast:Forecast",
    "Run": "valuescope.api.run:Run",
    "audit": "valuescope.api.audit:audit",
    "build_reference": "valuescope.api.references:build_reference",
    "check": "valuescope.api.check:check",
    "clean_data": "valuescope.datasets.clean:clean",
    "compare": "valuescope.api.compare:compare",
    "demo": "valuescope.api.demo:demo",
    "hook_inputs": "valuescope.models.hooks:hook_inputs",
    "hook_output": "valuescope.models.hooks:hook_output",
    "import_run": "valuescope.api.functions:import_run",
    "open_run": "valuescope.api.run:open_run",
}


def _homes() -> dict[str, str]:
    return _HOMES | {
        name: f"{study.package}.{part}"
        for study in studies.every()
        for name, part in study.functions.items()
    }


def __dir__() -> list[str]:
    return sorted(["InputError", "RunStopped", "ValuescopeError", *_homes(), *studies.names()])


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if name in studies.names():
        found = import_module("valuescope.api.functions").study_function(studies.find(name))
    elif home := _homes().get(name):
        module, _, attribute = home.partition(":")
        found = getattr(import_module(module), attribute)
    else:
        raise AttributeError(f"module 'valuescope' has no attribute '{name}'")
    globals()[name] = found
    return found
