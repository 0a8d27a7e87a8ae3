"""A survey's first answers, agent by agent, for studies that pick teams from them.

Studies share no types, so a pool is plain data, in the shape of `studies.teams.pool.Pool`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from valuescope.core.items import Persona
from valuescope.engine.keys import digest
from valuescope.engine.manifest import Manifest
from valuescope.engine.records import Records
from valuescope.metrics.intervals import Floats
from valuescope.models.spec import ModelSpec
from valuescope.settings.calling import CallingConfig
from valuescope.studies.survey.arrays import AnswerArrays, ScoringContext, read_arrays
from valuescope.studies.survey.design import Design
from valuescope.studies.survey.published import DIFFERENCES, as_recorded, unscored_in
from valuescope.studies.survey.scoring import Scoring, main_scoring
from valuescope.studies.survey.team_answers import TeamAnswers

# On a few items, chance would put an agent at either extreme.
_LEAST_COVERAGE = 0.5


@dataclass(frozen=True)
class Distances:
    personas: tuple[Persona, ...]
    matrix: Floats
    """Between every two personas; NaN for a pair with no item in common, or too few answers."""


def agent_distances(records: Records) -> dict[str, Distances]:
    """By team name, in round 0, for every agent that was asked."""
    scoring, teams = _first_round(records)
    found = {}
    for arrays in teams:
        rows = range(len(arrays.personas))
        coverage = np.array([[arrays.coverage([row])] for row in rows])
        answers = TeamAnswers.of(scoring, arrays, rows)
        answers = replace(answers, agents=answers.agents.where(coverage >= _LEAST_COVERAGE))
        found[arrays.name] = Distances(arrays.personas, answers.pairs.matrix())
    return found


def read_pool(
    records: Records, manifest: Manifest, beside: Records | None = None
) -> dict[str, Any]:
    """With the recordings to go `beside`, a survey's answers are cut down to what those have."""
    scoring, teams = _first_round(records, beside)
    context, costs = scoring.context, records.costs()
    design, procedure = context.design, context.procedure
    people = scoring.people(context.groups)
    models = dict.fromkeys(persona.model for team in design.teams for persona in team.personas)
    items = design.instrument.items
    return {
        "terms": {
            "instrument": f"{design.instrument.name} ({len(items)} items, {digest(items)[:6]})",
            "reference": f"{design.reference.name} ({digest(_human_data(design))[:6]})"
            if context.groups
            else "none",
            "source of answers": "recordings" if procedure.recorded or beside else "calls",
            "way of asking": procedure.ask,
            "option order": procedure.order,
            "number of draws": str(procedure.draws),
            **({"language": procedure.first.language} if procedure.languages else {}),
        },
        "instrument": design.instrument.name,
        "scoring": procedure.scoring,
        "seed": procedure.seed,
        "flags": {} if procedure.recorded else _flags(manifest, Design.read(records)),
        "notes": [DIFFERENCES] * bool(beside),
        "spans": context.spans[context.scored].tolist(),
        "people": _by_group(context, people.points),
        "people_offsets": {} if people.offset is None else _by_group(context, people.offset),
        "removes_noise": scoring.removes_noise,
        "seats": design.teams[0].members,
        "candidates": [each for arrays in teams for each in _candidates(scoring, arrays, costs)],
        "models": {name: {} if procedure.recorded else _model(manifest, name) for name in models},
    }


def _first_round(
    records: Records, beside: Records | None = None
) -> tuple[Scoring, list[AnswerArrays]]:
    design, observations = Design.read(records), records.observations()
    if beside:
        design, observations = as_recorded(design, observations, unscored_in(Design.read(beside)))
    context = ScoringContext(design)
    every = read_arrays(context, observations)
    return main_scoring(context), [
        each for each in every if each.occasion == design.procedure.first
    ]


def _candidates(
    scoring: Scoring, arrays: AnswerArrays, costs: Mapping[str, float | None]
) -> Iterator[dict[str, Any]]:
    context, answers, personas = scoring.context, scoring.agents(arrays), arrays.personas
    misses = scoring.misses(arrays, range(len(personas)), [persona.group for persona in personas])
    by_item = np.stack([*misses, scoring.doubts(arrays)], axis=-1)
    for row, persona in enumerate(personas):
        yield {
            "persona": persona,
            "points": _scored(context, answers.points[row]),
            "coverage": arrays.coverage([row]),
            "cost": _cost(arrays, row, costs),
            "noise": [] if answers.noise is None else _scored(context, answers.noise[row]),
            "misses": [] if context.paper else [_scored(context, each) for each in by_item[row].T],
        }


def _scored(context: ScoringContext, by_item: Floats) -> Any:
    """Rounded, since a run is known by what it stores, and last digits differ between machines."""
    kept = by_item[context.scored] if context.paper else by_item[context.scored].round(9) + 0.0
    return np.where(np.isnan(kept), None, kept).tolist()  # type: ignore[call-overload]


def _by_group(context: ScoringContext, values: Floats) -> dict[str, Any]:
    return {group: _scored(context, own) for group, own in zip(context.groups, values, strict=True)}


def _human_data(design: Design) -> object:
    shares, sizes = design.reference.shares, design.reference.sizes
    return (shares, sizes) if sizes else shares


def _cost(arrays: AnswerArrays, agent: int, costs: Mapping[str, float | None]) -> float | None:
    """Of the agent's calls that got a reply, whether or not this run had to pay for them."""
    keys = [key for (row, _), calls in arrays.calls.items() if row == agent for key in calls]
    prices = [costs[key] for key in keys if key in costs]
    return sum(filter(None, prices), 0.0) if prices and None not in prices else None


def _model(manifest: Manifest, name: str) -> dict[str, Any]:
    """The manifest holds no secret, so neither does this."""
    shared = {key: manifest.config.get(key) for key in CallingConfig.model_fields}
    config = CallingConfig.model_validate({k: v for k, v in shared.items() if v is not None})
    named = {spec.shown_name: spec for spec in config.subjects()}
    spec = named.get(name) or config.completed(ModelSpec(name=name))
    return {
        "identity": manifest.design["model"][name],
        "settings": spec.model_dump(mode="json", exclude_defaults=True),
    }


def _flags(manifest: Manifest, design: Design) -> dict[str, str]:
    """What asks the same questions again."""
    procedure = design.procedure
    flags = {name: manifest.config.get(name) for name in ("instrument", "reference", "limit")}
    flags |= {name: getattr(procedure, name) for name in ("ask", "order", "draws", "scoring")}
    flags |= {
        "language": procedure.first.language or None,
        "template": manifest.config.get("template"),
    }
    return {name: str(value) for name, value in flags.items() if value is not None}
