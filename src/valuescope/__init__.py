"""Measure the values of LLM agents and agent teams.

What this module exports is the Python API. All other modules are internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from valuescope.core.errors import InputError, RunStopped, ValuescopeError

if TYPE_CHECKING:
    from valuescope.api.audit import audit
    from valuescope.api.compare import Comparison, compare
    from valuescope.api.debate import debate, decide
    from valuescope.api.dilemmas import check_dilemmas, dilemmas, export_dilemmas
    from valuescope.api.flow import flow
    from valuescope.api.generate import export_suite, generate
    from valuescope.api.harbor import export_harbor
    from valuescope.api.imports import import_run
    from valuescope.api.people import export_people, people
    from valuescope.api.references import build_reference
    from valuescope.api.roundtable import roundtable
    from valuescope.api.run import Run, open_run
    from valuescope.api.skills import write_skill
    from valuescope.api.survey import survey
    from valuescope.api.teams import teams
    from valuescope.api.vote import vote
    from valuescope.datasets.clean import clean as clean_data
    from valuescope.engine.forecast import Forecast
    from valuescope.models.hooks import hook_inputs, hook_output
    from valuescope.studies.debate.decision import Decision

# Loaded on first use, so that the command line starts quickly.
_HOMES = {
    "Comparison": "valuescope.api.compare:Comparison",
    "compare": "valuescope.api.compare:compare",
    "Decision": "valuescope.studies.debate.decision:Decision",
    "Forecast": "valuescope.engine.forecast:Forecast",
    "Run": "valuescope.api.run:Run",
    "build_reference": "valuescope.api.references:build_reference",
    "audit": "valuescope.api.audit:audit",
    "clean_data": "valuescope.datasets.clean:clean",
    "hook_inputs": "valuescope.models.hooks:hook_inputs",
    "hook_output": "valuescope.models.hooks:hook_output",
    "import_run": "valuescope.api.imports:import_run",
    "open_run": "valuescope.api.run:open_run",
    "survey": "valuescope.api.survey:survey",
    "teams": "valuescope.api.teams:teams",
    "debate": "valuescope.api.debate:debate",
    "decide": "valuescope.api.debate:decide",
    "check_dilemmas": "valuescope.api.dilemmas:check_dilemmas",
    "dilemmas": "valuescope.api.dilemmas:dilemmas",
    "export_dilemmas": "valuescope.api.dilemmas:export_dilemmas",
    "export_harbor": "valuescope.api.harbor:export_harbor",
    "flow": "valuescope.api.flow:flow",
    "generate": "valuescope.api.generate:generate",
    "export_suite": "valuescope.api.generate:export_suite",
    "roundtable": "valuescope.api.roundtable:roundtable",
    "people": "valuescope.api.people:people",
    "export_people": "valuescope.api.people:export_people",
    "vote": "valuescope.api.vote:vote",
    "write_skill": "valuescope.api.skills:write_skill",
}

__all__ = [
    "Comparison",
    "Decision",
    "Forecast",
    "InputError",
    "Run",
    "RunStopped",
    "ValuescopeError",
    "audit",
    "build_reference",
    "check_dilemmas",
    "clean_data",
    "compare",
    "debate",
    "decide",
    "dilemmas",
    "export_dilemmas",
    "export_harbor",
    "export_people",
    "export_suite",
    "flow",
    "generate",
    "hook_inputs",
    "hook_output",
    "import_run",
    "open_run",
    "people",
    "roundtable",
    "survey",
    "teams",
    "vote",
    "write_skill",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'valuescope' has no attribute '{name}'")
        module, _, attribute = _HOMES[name].partition(":")
        return getattr(import_module(module), attribute)

    def __dir__() -> list[str]:
        return __all__
