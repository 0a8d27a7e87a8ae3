"""How widely ballots spread over the projects, and how far their place pulls them."""

import math

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics import elections
from valuescope.metrics.intervals import RESAMPLES, Ends, Floats, student, unseen_variance
from valuescope.studies.vote.design import Design
from valuescope.studies.vote.tally import Tally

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
