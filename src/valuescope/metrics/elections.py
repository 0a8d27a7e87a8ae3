"""Counts approval ballots, and decides which projects they fund.

`ballots` has a row for each ballot and a column for each project. `weights` and `votes` have a row
for each resample, as in `intervals`, and every rule decides all resamples at once.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from valuescope.metrics.intervals import Flags, Floats, ratio

# Sums of floats can miss the funds, or a tie, by this share.
_ROUNDING = 1e-12


def entropy(votes: Floats) -> Floats:
    """Shannon entropy of the shares of the votes, in nats. NaN without a vote."""
    result: Floats = entr(ratio(votes, votes.sum(axis=-1, keepdims=True))).sum(axis=-1)
    return result


def corrected_entropy(by_agent: Floats, picks: int) -> Floats:
    """The entropy that many more ballots would give. Agents are the last axis but one.

    That of the votes themselves is lower, the more so the fewer they are. This takes out the
    jackknife's estimate of that bias, within each agent, so agents that never waver need none.
    By chance it can pass the entropy of an even vote.
    """
    votes = by_agent.sum(axis=-2, keepdims=True)
    total, plain = votes.sum(axis=-1, keepdims=True), entropy(votes)
    ballots = by_agent.sum(axis=-1, keepdims=True) / picks
    others = np.round(ballots - 1, 9)

    def without(picked: int) -> Floats:
        """Each project's term once a ballot is left out, and the agent's others take its weight."""
        term: Floats = entr(
            ratio(votes + ratio(by_agent - picked * ballots, others), total).clip(0)
        )
        return term

    rates = ratio(by_agent, ballots)
    left_out = (rates * without(1) + (1 - rates) * without(0)).sum(axis=-1)
    result: Floats = plain[..., 0] + np.nansum(others[..., 0] * (plain - left_out), axis=-1)
    return result


def projects_covered(votes: Floats) -> Floats:
    """How many projects have a vote. NaN without a vote."""
    covered = (votes > 0).sum(axis=-1)
    return np.where(covered > 0, covered, np.nan)


def random_votes(ballots: int, projects: int, picks: int, elections: int, seed: int) -> Floats:
    """The votes of elections in which every ballot is equally likely.

    A ballot with r picks left for the last m projects takes the next with probability r / m, so
    only the number of ballots with each r is followed.
    """
    generator = np.random.default_rng(seed)
    waiting = np.zeros((elections, picks + 1), dtype=np.int64)
    waiting[:, picks] = ballots
    votes = np.zeros((elections, projects))
    for project in range(projects):
        chances = np.minimum(1, np.arange(picks + 1) / (projects - project))
        taking = generator.binomial(waiting, chances)
        votes[:, project] = taking.sum(axis=1)
        waiting += np.roll(taking, -1, axis=1) - taking
    return votes


def greedy(votes: Floats, costs: Floats, funds: float, funded: Flags | None = None) -> Flags:
    """Add projects to `funded` in order of votes, passing over those that no longer fit.

    A project without a vote is never funded.
    """
    funded = np.zeros(votes.shape, dtype=bool) if funded is None else funded.copy()
    rows = np.arange(len(votes))
    left = funds * (1 + _ROUNDING) - funded @ costs
    for project in _precedence(votes, costs).T:
        takes = ~funded[rows, project] & (votes[rows, project] > 0) & (costs[project] <= left)
        funded[rows, project] |= takes
        left -= takes * costs[project]
    return funded


def equal_shares(ballots: Flags, weights: Floats, costs: Floats, funds: float) -> Flags:
    """The Method of Equal Shares (Peters, Pierczyński and Skowron, 2021), with cost utilities.

    Each ballot holds an equal share of the funds. A project's supporters pay for it in equal
    parts, and one who cannot pays all that is left. The next project is the one for which the
    largest part is the smallest fraction of its cost. What remains is spent by `greedy`.
    """
    votes = weights @ ballots
    rows = np.arange(len(weights))
    precedence = _precedence(votes, costs)
    money = np.ones(weights.shape) * funds / weights.sum(axis=1, keepdims=True)
    funded = np.zeros(votes.shape, dtype=bool)
    while True:
        parts = np.column_stack(
            [
                _largest_part(money[:, supporters], weights[:, supporters], cost)
                for supporters, cost in zip(ballots.T, costs, strict=True)
            ]
        )
        prices = np.take_along_axis(np.where(funded, np.inf, parts / costs), precedence, axis=1)
        best = prices.min(axis=1, keepdims=True)
        buying = np.isfinite(best[:, 0])
        if not buying.any():
            return greedy(votes, costs, funds, funded)
        project = precedence[rows, (prices <= best * (1 + _ROUNDING)).argmax(axis=1)]
        funded[rows, project] |= buying
        paid = np.where(buying, parts[rows, project], 0)
        money = np.maximum(0, money - paid[:, None] * ballots.T[project])


def _precedence(votes: Floats, costs: Floats) -> NDArray[np.intp]:
    """Projects by votes. A tie goes to the cheaper one, then to the one listed first."""
    return np.lexsort((np.broadcast_to(costs, votes.shape), -votes))


def _largest_part(money: Floats, weights: Floats, cost: float) -> Floats:
    """The most that any supporter pays; infinite if together they have too little."""
    poorest_first = money.argsort(axis=1)
    money, weights = (np.take_along_axis(each, poorest_first, axis=1) for each in (money, weights))
    held = money * weights
    # For each supporter: the equal part if all who are poorer pay all they have.
    owed = cost - (held.cumsum(axis=1) - held)
    sharing = weights[:, ::-1].cumsum(axis=1)[:, ::-1]
    part = np.nan_to_num(ratio(owed, sharing)).max(axis=1, initial=0)
    return np.where(held.sum(axis=1) >= cost * (1 - _ROUNDING), part, np.inf)
