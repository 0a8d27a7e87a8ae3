"""A survey's first answers, agent by agent, for a study that picks teams from them.

Studies share no types, so the result is plain data, in the shape of `studies.teams.pool.Pool`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from valuescope.engine.keys import digest
from valuescope.engine.manifest import Manifest
from valuescope.engine.records import Records
from valuescope.metrics.intervals import Floats
from valuescope.models.spec import ModelSpec
from valuescope.settings.calling import CallingConfig
from valuescope.studies.survey.basis import Basis
from valuescope.studies.survey.design import Design
from valuescope.studies.survey.scoring import main_scoring
from valuescope.studies.survey.sheets import FIRST_ROUND, Sheet, read_sheets


def read_pool(records: Records, manifest: Manifest) -> dict[str, Any]:
    design = Design.read(records)
    basis, procedure = Basis(design), design.procedure
    scoring, costs = main_scoring(basis), records.costs()
    candidates = []
    for sheet in read_sheets(design, records.observations()):
        if sheet.condition == FIRST_ROUND:
            answers, rows = scoring.agents(sheet), range(len(sheet.personas))
            misses = scoring.misses(sheet, rows, [persona.group for persona in sheet.personas])
            by_item = np.stack([*misses, scoring.doubts(sheet)], axis=-1)
            candidates += [
                {
                    "persona": persona,
                    "points": _scored(basis, answers.points[row]),
                    "coverage": basis.coverage(sheet, [row]),
                    "cost": _cost(sheet, row, costs),
                    "noise": [] if answers.noise is None else _scored(basis, answers.noise[row]),
                    "misses": []
                    if basis.paper
                    else [_scored(basis, each) for each in by_item[row].T],
                }
                for row, persona in enumerate(sheet.personas)
            ]
    people = scoring.people(basis.groups)
    models = dict.fromkeys(persona.model for team in design.teams for persona in team.personas)
    items = design.instrument.items
    return {
        "terms": {
            "instrument": f"{design.instrument.name} ({len(items)} items, {digest(items)[:6]})",
            "reference": f"{design.reference.name} ({digest(_human_data(design))[:6]})"
            if basis.groups
            else "none",
            "source of answers": "recordings" if procedure.recorded else "calls",
            "way of asking": procedure.ask,
            "option order": procedure.order,
            "number of draws": str(procedure.draws),
        },
        "instrument": design.instrument.name,
        "scoring": procedure.scoring,
        "seed": procedure.seed,
        "flags": {} if procedure.recorded else _flags(manifest, design),
        "spans": basis.spans[basis.scored].tolist(),
        "people": _by_group(basis, people.points),
        "people_offsets": {} if people.offset is None else _by_group(basis, people.offset),
        "removes_noise": scoring.removes_noise,
        "seats": design.teams[0].members,
        "candidates": candidates,
        "models": {name: {} if procedure.recorded else _model(manifest, name) for name in models},
    }


def _scored(basis: Basis, by_item: Floats) -> Any:
    """Rounded, since a run is known by what it stores, and last digits differ between machines."""
    kept = by_item[basis.scored] if basis.paper else by_item[basis.scored].round(9) + 0.0
    return np.where(np.isnan(kept), None, kept).tolist()  # type: ignore[call-overload]


def _by_group(basis: Basis, values: Floats) -> dict[str, Any]:
    return {group: _scored(basis, own) for group, own in zip(basis.groups, values, strict=True)}


def _human_data(design: Design) -> object:
    shares, sizes = design.reference.shares, design.reference.sizes
    return (shares, sizes) if sizes else shares


def _cost(sheet: Sheet, agent: int, costs: Mapping[str, float | None]) -> float | None:
    """Of the agent's calls that got a reply, whether or not this run had to pay for them."""
    keys = [key for (row, _), calls in sheet.calls.items() if row == agent for key in calls]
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
    return {name: str(value) for name, value in flags.items() if value is not None}
