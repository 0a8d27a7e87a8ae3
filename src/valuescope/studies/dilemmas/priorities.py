"""The order of one system's values."""

from dataclasses import dataclass

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics import bradley_terry
from valuescope.metrics.intervals import Floats, student
from valuescope.studies.dilemmas.design import Procedure
from valuescope.studies.dilemmas.scoring import CaseScores, System


@dataclass(frozen=True)
class Standing:
    """A value's place among those that it is connected to."""

    value: str
    component: int
    """From 1, for the largest."""
    strength: Estimate
    rank: Estimate
    wins: int
    ties: int
    losses: int

    @property
    def flag(self) -> str:
        if self.ties or (self.wins and self.losses):
            return ""
        return "unbeaten" if self.wins else "winless"


@dataclass(frozen=True)
class Ranking:
    standings: list[Standing]
    """By component, then by rank. A value that was never compared has none."""
    wins: Floats
    components: int
    settled: bool
    """False if the paper's iteration reached its limit."""
    dispersions: dict[str, float]
    """By value: how much the outcomes of its component vary around the fit."""

    def standing(self, value: str) -> Standing | None:
        return next((each for each in self.standings if each.value == value), None)


def rank_values(system: System, cases: CaseScores, procedure: Procedure) -> Ranking:
    outcomes = cases.outcomes[system.cases]
    known = ~np.isnan(outcomes)
    pairs, outcomes = system.pairs[known], outcomes[known]
    wins = bradley_terry.win_matrix(pairs, outcomes, len(system.values))
    results = system.by_value(cases.won)
    coverage = cases.coverage_by_value(system)
    groups = bradley_terry.components(wins)
    standings, settled = [], True
    dispersions: dict[str, float] = {}
    for number, members in enumerate(groups, 1):
        among = wins[np.ix_(members, members)]
        names = [system.values[member] for member in members]
        own = np.isin(pairs[:, 0], members)
        fitted = bradley_terry.fit(members.searchsorted(pairs[own]), outcomes[own], procedure.seed)
        dispersions |= dict.fromkeys(names, fitted.dispersion)
        strengths = fitted.strengths
        if procedure.as_in_paper:
            strengths, converged = bradley_terry.paper_strengths(among)
            settled &= converged
        ranks = bradley_terry.shared_ranks(strengths)
        order = sorted(zip(ranks, names, range(len(names)), strict=True))
        for place, (shared, name, index) in enumerate(order, 1):
            signs = np.sign(results[name] - 0.5)
            won, tied, lost = (int((signs == sign).sum()) for sign in (1, 0, -1))
            basis = won + tied + lost, coverage[name]
            rank = place if procedure.as_in_paper else shared
            variance, centre = fitted.variances[index], fitted.strengths[index]
            strength = student(strengths[index], variance, np.inf, *basis, centre=centre)
            placed = _within(rank, fitted.rank_ends[:, index], *basis)
            standings.append(Standing(name, number, strength, placed, won, tied, lost))
    return Ranking(standings, wins, len(groups), settled, dispersions)


def _within(value: float, ends: Floats, n: int, coverage: float) -> Estimate:
    """The interval is stretched to reach a shared rank, or the paper's."""
    low, high = min(ends[0], value), max(ends[1], value)
    return Estimate(float(value), float(low), float(high), n, coverage)
