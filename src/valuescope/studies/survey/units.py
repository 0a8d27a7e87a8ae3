"""A survey's headline figures, by item."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from valuescope.core.observations import Status
from valuescope.engine.records import Records
from valuescope.metrics.answers import Answers, Gaps
from valuescope.metrics.distances import Distance
from valuescope.metrics.figures import PERCENT, Figure, Measured, invalid_rate, invalid_shares
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.studies.survey.basis import Basis
from valuescope.studies.survey.design import Design
from valuescope.studies.survey.lineup import DIVERSITIES, Lineup
from valuescope.studies.survey.profiles import centred, has_profile, item_ratings
from valuescope.studies.survey.scoring import Scoring, main_scoring
from valuescope.studies.survey.sheets import Sheet, read_sheets


def measured(records: Records) -> Measured:
    design = Design.read(records)
    basis, procedure = Basis(design), design.procedure
    figures, scoring = [], main_scoring(basis)
    for sheet in read_sheets(design, records.observations()):
        if sheet.arm.wording == 1 and not sheet.arm.control:
            figures += [*_priorities(basis, sheet), *_team(scoring, sheet), _invalid(basis, sheet)]
    terms = {
        "their items": design.instrument.items,
        "the name of their instrument": design.instrument.name,
        "their human reference": design.reference.shares,
        "the sizes of their human samples": design.reference.sizes,
        "the people whom the agents stand for": {
            tuple(p.group for p in team.personas if p.id in team.members) for team in design.teams
        },
        "the way of asking": (procedure.ask, procedure.order, procedure.recorded),
        "who sees whom": design.graph if len(design.teams[0].members) > 1 else None,
    }
    return Measured(terms, figures)


def _priorities(basis: Basis, sheet: Sheet) -> Iterator[Figure]:
    if not has_profile(basis):
        return
    ratings = known_mean(centred(basis, item_ratings(basis, sheet)[sheet.members]), 0)
    if not sheet.answered[sheet.members].any(axis=(1, 2)).all():
        ratings[:] = np.nan  # The rest of a team is another team.
    for name, items in basis.dimensions.items():
        named = f"{basis.design.instrument.name}/{name}", "value_priority", f"Priority of {name}"
        yield Figure(sheet.name, sheet.condition, *named, ratings[items], 1 / len(sheet.members))


def _team(scoring: Scoring, sheet: Sheet) -> Iterator[Figure]:
    lineup = Lineup.of(scoring, sheet, sheet.members)
    points, noise = lineup.agents.points, lineup.agents.noise
    agents, items, axes = points.shape
    step = 100 / float(scoring.basis.spans.mean()) / agents

    def figure(name: str, data: Floats) -> Figure:
        def statistic(data: Floats, weights: Floats) -> Floats:
            if name == "alignment":
                own = replace(lineup, misses=Gaps(*np.split(data, 2)))
            else:
                own = replace(
                    lineup, agents=Answers(*data.reshape(2, agents, axes, items).swapaxes(2, 3))
                )
            found: Distance = getattr(own, name)
            return found.under(weights)

        metric = scoring.prefix + name
        named = sheet.name, sheet.condition, "team", metric, metric.replace("_", " ").capitalize()
        return Figure(
            *named, data, step, PERCENT, statistic, from_square=getattr(lineup, name).figure
        )

    if lineup.referenced:
        squares, errors = lineup.misses
        yield figure("alignment", np.vstack([squares, errors + 0 * squares]))
    both = np.stack([points, 0 * points + (0 if noise is None else noise)])
    for name in DIVERSITIES if agents > 1 else ():
        yield figure(name, both.swapaxes(2, 3).reshape(-1, items))


def _invalid(basis: Basis, sheet: Sheet) -> Figure:
    items = range(len(basis.items))
    answered = sheet.answered.sum(axis=1)
    statuses = (
        (item, status)
        for row in sheet.members
        for item in items
        for status in [Status.ANSWERED] * answered[row, item] + sheet.faults[row, item]
    )
    return invalid_rate(sheet.name, sheet.condition, "team", invalid_shares(items, statuses))
