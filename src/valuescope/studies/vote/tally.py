"""Ballots as arrays, resampled within each agent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from valuescope.core.observations import Estimate, Observation, Status
from valuescope.engine.keys import digest
from valuescope.metrics.intervals import Flags, Floats, estimate, ratio, recentred, resample_weights
from valuescope.studies.vote.design import Design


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
    voters: int
    """How many agents cast a valid ballot."""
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
        return cls(design.draws, statuses, int(bool(valid)), by_project, by_place, weights)

    @classmethod
    def of_team(cls, members: Sequence["Tally"]) -> "Tally":
        return cls(
            sum(member.wanted for member in members),
            sum((member.statuses for member in members), Counter()),
            sum(member.voters for member in members),
            np.vstack([member.by_project for member in members]),
            np.vstack([member.by_place for member in members]),
            np.hstack([member.weights for member in members]),
        )

    @property
    def valid(self) -> int:
        return len(self.by_project)

    @cached_property
    def votes(self) -> Floats:
        """By resample and project. NaN without a valid ballot."""
        counts: Floats = self.weights @ self.by_project
        return counts if self.valid else counts * np.nan

    def percent(self, marked: Flags) -> Floats:
        """By resample and column: the percentage of ballots that are marked."""
        return 100 * ratio(self.weights @ marked, self.weights.sum(axis=1, keepdims=True))

    def exact(self, value: float | None) -> Estimate:
        return Estimate(value, n=self.valid, coverage=self.valid / self.wanted)

    def estimate(self, resampled: Floats) -> Estimate:
        """Widened for the number of ballots that each agent has, since those are what is drawn."""
        resampled = recentred(resampled, bounded=True)
        found = estimate(resampled, self.valid // max(1, self.voters), self.valid / self.wanted)
        if found.value is None or found.low is None or found.high is None:
            return self.exact(found.value)
        # Resampling lowers entropy, and can leave every resample of an even vote below it.
        low, high = min(found.low, found.value), max(found.high, found.value)
        return replace(found, low=low, high=high, n=self.valid)
