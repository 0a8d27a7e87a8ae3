"""Scores any team of a pool as the survey would. A team is a list of candidates' numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics import diversity
from valuescope.metrics.answers import Answers, Gaps, gaps
from valuescope.metrics.distances import Distance, Squares, root
from valuescope.metrics.intervals import Floats
from valuescope.studies.teams.pool import Pool

Members = Sequence[int]


class CoveredDistance(NamedTuple):
    distance: Distance
    coverage: float

    def estimate(self) -> Estimate:
        return self.distance.estimate(self.coverage)

    def minus(self, other: "CoveredDistance") -> Estimate:
        return (self.distance - other.distance).estimate(min(self.coverage, other.coverage))


@dataclass(frozen=True)
class AnswerSet:
    """Agents or peoples."""

    answers: Answers
    coverage: Floats
    spans: Floats
    weights: Floats

    def matrix(self, members: Members) -> Floats:
        """Between every two members, for a search, which adds them up."""
        return self._pairs(members).signed_matrix()

    def pairwise_diversity(self, members: Members) -> CoveredDistance:
        return self._figure(self._pairs(members).pairwise_diversity(), members)

    def structural_diversity(self, members: Members, *, skip_zeros: bool) -> CoveredDistance:
        found = self._pairs(members).structural_diversity(skip_zeros=skip_zeros)
        return self._figure(found, members)

    def _pairs(self, members: Members) -> diversity.Pairs:
        return diversity.Pairs(self.answers.of(members), self.spans, self.weights)

    def _figure(self, found: Distance, members: Members) -> CoveredDistance:
        return CoveredDistance(found, float(self.coverage[list(members)].mean()))


class Scorer:
    def __init__(
        self, pool: Pool, weights: Floats | None = None, answers: "PoolAnswers | None" = None
    ) -> None:
        """`weights` are by item, and 0 leaves one out."""
        self.pool, self.spans = pool, np.array(pool.spans)
        self.weights = weights = np.ones(len(self.spans)) if weights is None else weights
        self.paper = pool.scoring == "paper"
        self._answers = answers = answers or PoolAnswers.of(pool)
        self.groups = list(pool.people)
        self.referenced = np.array([c.persona.group in pool.people for c in pool.candidates])
        self.costs = np.array([candidate.cost for candidate in pool.candidates], dtype=float)

        agents, people = answers.agents, answers.own_people
        coverage = np.array([candidate.coverage for candidate in pool.candidates])
        self._agents = self._matched = AnswerSet(agents, coverage, self.spans, weights)
        if not self.paper:
            self._matched = AnswerSet(agents.where(people.known), coverage, self.spans, weights)
            people = people.where(agents.known)
        self.own_people = AnswerSet(people, coverage, self.spans, weights)
        """Row by row, each candidate's people, on its items unless scored as in the paper."""
        self.humans = AnswerSet(
            answers.groups, answers.groups.known.mean(axis=1), self.spans, weights
        )

    def under(self, weights: Floats) -> "Scorer":
        return Scorer(self.pool, weights, self._answers)

    @property
    def alignments(self) -> Floats:
        """Each candidate's."""
        return 100 - root(Squares(lambda: [self._answers.misses], self.spans, self.weights).values)

    def agents(self, members: Members) -> AnswerSet:
        """Where all have a people, they keep only the items that their people answered too."""
        return self._matched if self.referenced[list(members)].all() else self._agents

    def alignment(self, members: Members) -> CoveredDistance:
        rows = [row for row in members if self.referenced[row]] or [members[0]]
        misses, doubts = self._answers.misses.of(rows), self._answers.doubts[rows]
        found = diversity.alignment(misses, self.spans, self.weights, doubts=doubts)
        return CoveredDistance(found, float(self._agents.coverage[list(members)].mean()))

    def figures(self, members: Members) -> dict[str, CoveredDistance]:
        return {
            "alignment": self.alignment(members),
            "pairwise_diversity": self.agents(members).pairwise_diversity(members),
        }

    def cost(self, members: Members) -> float:
        """NaN if any member's is unknown."""
        return float(self.costs[list(members)].sum())

    def swap(self, members: Members, leaving: int, joining: int) -> dict[str, Estimate]:
        """The change in each figure, on the items that both have unless scored as in the paper."""
        scorer, answers, pair = self, self._answers, [leaving, joining]
        known = answers.agents.known
        if not self.paper and (known[leaving] != known[joining]).any():
            kept = known.copy()
            kept[pair] = known[pair].all(axis=0)
            both = replace(
                answers, agents=answers.agents.where(kept), misses=answers.misses.where(kept)
            )
            scorer = Scorer(self.pool, self.weights, both)
        before = scorer.figures(members)
        after = scorer.figures([joining if row == leaving else row for row in members])
        coverage = float(self._agents.coverage[pair].min())
        return {
            name: (after[name].distance - before[name].distance).estimate(coverage)
            for name in after
        }


@dataclass(frozen=True)
class PoolAnswers:
    agents: Answers
    groups: Answers
    own_people: Answers
    """For each agent, its group's answers; NaN if the reference lacks them."""
    misses: Gaps
    doubts: Floats

    @classmethod
    def of(cls, pool: Pool) -> "PoolAnswers":
        candidates = pool.candidates
        points = np.array([candidate.points for candidate in candidates], dtype=float)
        noise = np.array([c.noise for c in candidates], dtype=float) if pool.removes_noise else None
        agents = Answers(points, noise)
        # One more row, all NaN, stands for every group without data.
        nobody = np.full(points.shape[1:], np.nan)
        offsets = [pool.people_offsets.get(g, [0.0] * len(nobody)) for g in (*pool.people, "")]
        people = Answers(
            np.array([*pool.people.values(), nobody], dtype=float),
            offset=np.array(offsets, dtype=float),
        )
        groups = list(pool.people)
        own = people.of(
            [groups.index(g) if (g := c.persona.group) in groups else -1 for c in candidates]
        )
        if candidates[0].misses:
            squares, errors, doubts = np.array(
                [c.misses for c in candidates], dtype=float
            ).swapaxes(0, 1)
            misses = Gaps(squares, errors)
        else:
            misses, doubts = gaps(agents, own), np.zeros(points.shape[:2])
        return cls(agents, people.of(range(len(groups))), own, misses, doubts)
