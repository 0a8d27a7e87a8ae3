"""Ballots as arrays, resampled within each agent, and how widely they spread."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from valuescope.core.observations import Estimate, Observation, Status
from valuescope.engine.keys import digest
from valuescope.metrics import elections
from valuescope.metrics.intervals import (
    RESAMPLES,
    Ends,
    Flags,
    Floats,
    resample_weights,
    resampled_variance,
    student,
    unseen_variance,
)
from valuescope.metrics.shares import mean_share
from valuescope.studies.vote.design import Design

# Agents can seem steady by chance. This is the scatter of one more ballot each way.
_UNSEEN_SCATTER = 0.5


def picks_of(seen: Observation) -> list[int]:
    """Indexes into the slate; none for an invalid ballot."""
    return list((seen.detail or {})["picks"])


def places_of(seen: Observation) -> list[int]:
    """Where each pick was shown, from 0."""
    return [(seen.detail or {})["shown"].index(pick) for pick in picks_of(seen)]


@dataclass(frozen=True)
class Tally:
    """The ballots of an agent or a team. The arrays hold only the valid ones."""

    wanted: int
    statuses: Counter[Status]
    sizes: tuple[int, ...]
    """How many valid ballots each agent cast, leaving out those with none."""
    by_project: Flags
    by_place: Flags
    weights: Floats

    @classmethod
    def of_agent(cls, design: Design, model: str, agent: str, cast: list[Observation]) -> "Tally":
        valid = [seen for seen in cast if seen.status is Status.ANSWERED]
        by_project, by_place = np.zeros((2, len(valid), len(design.slate.projects)), dtype=bool)
        for row, seen in enumerate(valid):
            by_project[row, picks_of(seen)] = by_place[row, places_of(seen)] = True
        # An agent has the same resamples on every team, so differences between teams are paired.
        weights = resample_weights(len(valid), int(digest((design.seed, model, agent))[:15], 16))
        statuses = Counter(seen.status for seen in cast)
        sizes = (len(valid),) if valid else ()
        return cls(design.draws, statuses, sizes, by_project, by_place, weights)

    @classmethod
    def of_team(cls, members: Sequence["Tally"]) -> "Tally":
        return cls(
            sum(member.wanted for member in members),
            sum((member.statuses for member in members), Counter()),
            tuple(size for member in members for size in member.sizes),
            np.vstack([member.by_project for member in members]),
            np.vstack([member.by_place for member in members]),
            np.hstack([member.weights for member in members]),
        )

    @property
    def valid(self) -> int:
        return len(self.by_project)

    @property
    def ballots_each(self) -> int:
        """They are what is drawn, so fewer than two leave nothing to resample."""
        return self.valid // max(1, len(self.sizes))

    @property
    def coverage(self) -> float:
        return self.valid / self.wanted

    @cached_property
    def by_agent(self) -> Floats:
        """Votes by resample, agent and project."""
        votes = np.zeros((len(self.weights), len(self.sizes), self.by_project.shape[1]))
        for agent, own in enumerate(self._strata()):
            votes[:, agent] = self.weights[:, own] @ self.by_project[own]
        return votes

    @cached_property
    def votes(self) -> Floats:
        """By resample and project."""
        votes: Floats = self.by_agent.sum(axis=1)
        return votes

    def percents(self, marked: Flags) -> list[Estimate]:
        """For each column, the percentage of ballots that are marked."""
        if not (n := self.valid):
            return [self.exact(None)] * marked.shape[1]
        shares = marked.mean(axis=0)
        # The agents are given, so only what varies within one is noise. A lone ballot cannot
        # show that, and is taken to vary as the team's do.
        within = sum(
            size * marked[own].var(axis=0, ddof=1) * (n - 1) / n if size > 1 else marked.var(axis=0)
            for own, size in zip(self._strata(), self.sizes, strict=True)
        )
        spreads = (within + _UNSEEN_SCATTER) / (n * shares * (1 - shares) + _UNSEEN_SCATTER)
        pairs = zip(marked.T.astype(float), spreads.tolist(), strict=True)
        return [mean_share(column, spread, 100, self.coverage) for column, spread in pairs]

    def exact(self, value: float | None) -> Estimate:
        return Estimate(value, n=self.valid, coverage=self.coverage)

    def estimate(self, resampled: Floats, unseen: float, ends: Ends) -> Estimate:
        """`unseen` is the variance that ballots which all agree still leave."""
        each = self.ballots_each
        variance = resampled_variance(resampled, each) + unseen
        return student(resampled[0], variance, each - 1, self.valid, self.coverage, ends)

    def _strata(self) -> list[slice]:
        ends = accumulate(self.sizes)
        return [slice(end - size, end) for end, size in zip(ends, self.sizes, strict=True)]


SPREAD = ENTROPY, COVERED = ("entropy", "projects_covered")

# No resample holds a project that nobody picked. This is the variance of one that had even odds.
_UNSEEN_PROJECT = 0.25

# Entropy rises steeply with the first votes for a rare project, which a few ballots often miss.
# What this much of a random ballot would add counts as one more standard error.
_UNSEEN_BALLOT = 2 / 3


class Spread:
    """`plain` leaves entropy's bias in, as the paper does."""

    def __init__(self, design: Design, *, plain: bool) -> None:
        self._design, self._plain = design, plain
        size = len(design.slate.projects)
        self.even = math.log(size)
        """The entropy of an even vote."""
        self._ends: dict[str, Ends] = {
            ENTROPY: (math.log(design.picks), self.even),
            COVERED: (design.picks, size),
        }

    def of(self, tally: Tally, metric: str) -> Estimate:
        resampled = self._resampled(tally, metric)
        return tally.estimate(resampled, self._unseen(tally, metric), self._ends[metric])

    def difference(self, first: Tally, second: Tally, both: Tally, metric: str) -> Estimate:
        low, high = self._ends[metric]
        resampled = self._resampled(first, metric) - self._resampled(second, metric)
        unseen = self._unseen(first, metric) + self._unseen(second, metric)
        return both.estimate(resampled, unseen, (low - high, high - low))

    def at_random(self, tally: Tally) -> dict[str, Estimate]:
        """The mean and the middle 95% of elections with as many ballots."""
        design, size = self._design, len(self._design.slate.projects)
        if not tally.valid:
            return dict.fromkeys(SPREAD, tally.exact(None))
        votes = elections.random_votes(tally.valid, size, design.picks, RESAMPLES, design.seed)
        # Lone ballots cannot be corrected, so those that they are set against are not.
        plain = self._plain or max(tally.sizes) == 1
        figures = {}
        for metric in SPREAD:
            values = self._measure(votes[:, None], metric, plain).clip(*self._ends[metric])
            low, high = np.quantile(values, [0.025, 0.975]).tolist()
            figures[metric] = Estimate(float(values.mean()), low, high, tally.valid, tally.coverage)
        return figures

    def _resampled(self, tally: Tally, metric: str) -> Floats:
        """Only the figure is kept within its range: resamples at the end of it would not vary."""
        resampled = self._measure(tally.by_agent, metric, self._plain)
        resampled[0] = np.clip(resampled[0], *self._ends[metric])
        return resampled

    def _measure(self, by_agent: Floats, metric: str, plain: bool) -> Floats:
        if metric == COVERED:
            return elections.projects_covered(by_agent.sum(axis=1))
        if plain:
            return elections.entropy(by_agent.sum(axis=1))
        return elections.corrected_entropy(by_agent, self._design.picks)

    def by_ballot(self, ballots: Floats, weights: Floats) -> Floats:
        """Entropy as a statistic of ballots by project, in the order of seats and draws."""
        draws = self._design.draws
        picked = np.nan_to_num(ballots).T.reshape(-1, draws, len(ballots))
        by_agent = weights.reshape(len(weights), -1, draws).swapaxes(0, 1) @ picked
        entropies = self._measure(by_agent.swapaxes(0, 1), ENTROPY, self._plain)
        result: Floats = entropies - np.maximum(0, entropies[0] - self.even)
        return result

    def _unseen(self, tally: Tally, metric: str) -> float:
        if metric == COVERED:
            return _UNSEEN_PROJECT
        votes, picks = tally.votes[0], self._design.picks
        added = _UNSEEN_BALLOT * picks / len(votes)
        rise = float(elections.entropy(votes + added) - elections.entropy(votes))
        return rise**2 + unseen_variance(1 / picks, tally.valid)


def position_pull(design: Design, tally: Tally) -> Estimate:
    """Each ballot has its own order, so without a pull all vary alike, whoever casts them."""
    picks, size, n = design.picks, len(design.slate.projects), tally.valid
    if not n:
        return tally.exact(None)
    usual = 100 * picks / size
    pulls = 100 * tally.by_place[:, :picks].mean(axis=1) - usual
    variance = pulls.var() / max(1, n - 1) + unseen_variance(100 / picks, n)
    return student(pulls.mean(), variance, n - 1, n, tally.coverage, (-usual, 100 - usual))
