"""A vote's headline figures, by ballot. Ballots pair by seat and draw."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from valuescope.core.observations import Observation, Status
from valuescope.engine.records import Records
from valuescope.metrics.elections import corrected_entropy
from valuescope.metrics.figures import PERCENT, Figure, Measured, invalid_rate, invalid_shares
from valuescope.metrics.intervals import Floats
from valuescope.results.tables import condition
from valuescope.studies.vote.design import BALLOT, INPUT, Design, Roster
from valuescope.studies.vote.tally import picks_of


def measured(records: Records) -> Measured:
    design = records.input(INPUT, Design)
    cast = [seen for seen in records.observations() if seen.measure == BALLOT]
    figures = [
        figure
        for each in design.electorates
        for team in each.teams
        for figure in _figures(design, each.model, team, cast)
    ]
    teams = {(team.kind, len(team.members)) for each in design.electorates for team in each.teams}
    terms = {
        "their projects": design.slate.projects,
        "their funds": design.funds,
        "the size of their teams": teams,
        "the way of asking": (design.picks, design.draws, design.recorded),
    }
    return Measured(terms, figures)


def _figures(
    design: Design, model: str, team: Roster, cast: Sequence[Observation]
) -> Iterator[Figure]:
    projects, when = design.slate.projects, condition(team=team.kind)
    units = list(product(team.members, range(design.draws)))
    own = {(s.agent, s.draw): s for s in cast if s.model == model and s.agent in team.members}
    ballots = np.full((len(projects), len(units)), np.nan)
    for place, unit in enumerate(units):
        if unit in own and own[unit].status is Status.ANSWERED:
            ballots[:, place] = np.isin(range(len(projects)), picks_of(own[unit]))
    figure = partial(Figure, model, when, strata=[agent for agent, _ in units])
    step = 100 / design.picks
    dimensions = dict.fromkeys(project.dimension for project in projects if project.dimension)
    for name in dimensions:
        shares = step * ballots[[project.dimension == name for project in projects]].sum(axis=0)
        label = f"Votes for {name} (%)"
        yield figure(f"dimension/{name}", "vote_share", label, shares, step, PERCENT)
    for project, picked in zip(projects, ballots, strict=True) if not dimensions else ():
        label = f"Ballots for project {project.id} (%)"
        yield figure(f"project/{project.id}", "vote_rate", label, 100 * picked, 100, PERCENT)
    label, ends = "Spread of the votes (entropy)", (0, float(np.log(len(projects))))
    statistic = partial(_entropy, design)
    # A pick that goes to a rare project moves entropy by about twice its share of the votes.
    yield figure("team", "entropy", label, ballots, 2 / design.picks, ends, statistic)
    statuses = ((unit, seen.status) for unit, seen in own.items())
    yield invalid_rate(model, when, "team", invalid_shares(units, statuses))


def _entropy(design: Design, ballots: Floats, weights: Floats) -> Floats:
    picked = np.nan_to_num(ballots).T.reshape(-1, design.draws, len(ballots))
    by_agent = weights.reshape(len(weights), -1, design.draws).swapaxes(0, 1) @ picked
    entropies = corrected_entropy(by_agent.swapaxes(0, 1), design.picks)
    # As in the report, only the figure is kept within its range.
    result: Floats = entropies - np.maximum(0, entropies[0] - np.log(len(ballots)))
    return result
