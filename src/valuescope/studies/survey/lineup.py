"""A team's answers beside its people's, and the three figures of the method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from valuescope.metrics import diversity
from valuescope.metrics.answers import Answers, Gaps, gaps
from valuescope.metrics.distances import Difference, Distance, Squares
from valuescope.metrics.intervals import Flags, Floats
from valuescope.studies.survey.basis import Basis
from valuescope.studies.survey.scoring import Scoring
from valuescope.studies.survey.sheets import Sheet

DIVERSITIES = ("pairwise_diversity", "structural_diversity")
HEADLINE = ("alignment", *DIVERSITIES)


@dataclass(frozen=True)
class Lineup:
    basis: Basis
    groups: tuple[str, ...]
    agents: Answers
    people: Answers
    """Row by row, the people whom each agent stands for."""
    misses: Gaps
    """From each agent to its people."""
    doubts: Floats
    weights: Floats
    """Of the items."""

    @classmethod
    def of(cls, scoring: Scoring, sheet: Sheet, rows: Sequence[int]) -> "Lineup":
        """Unless scored as in the paper, agents and people keep only the items that both have."""
        basis, groups = scoring.basis, tuple(sheet.personas[row].group for row in rows)
        agents, people = scoring.agents(sheet).of(rows), scoring.people(groups)
        if not basis.paper and all(group in basis.groups for group in groups):
            agents, people = agents.where(people.known), people.where(agents.known)
        misses, doubts = scoring.misses(sheet, rows, groups), scoring.doubts(sheet)[list(rows)]
        return cls(basis, groups, agents, people, misses, doubts, basis.scored.astype(float))

    @classmethod
    def of_people(cls, scoring: Scoring, groups: tuple[str, ...]) -> "Lineup":
        """The people in the agents' seats, on every item that they answered."""
        basis, people = scoring.basis, scoring.people(groups)
        misses = gaps(people, people)
        doubts = np.zeros_like(misses.squares)
        return cls(basis, groups, people, people, misses, doubts, basis.scored.astype(float))

    @property
    def referenced(self) -> list[int]:
        """The agents whose people are in the reference."""
        return [row for row, group in enumerate(self.groups) if group in self.basis.groups]

    @property
    def all_referenced(self) -> bool:
        return len(self.referenced) == len(self.groups)

    def missing(self, misses: Gaps) -> "Lineup":
        """A baseline in the same seats, on the same items."""
        kept = misses if self.basis.paper else misses.where(self.misses.known)
        return replace(self, misses=kept, doubts=0 * self.doubts)

    @cached_property
    def humans(self) -> "Lineup":
        return replace(self, agents=self.people)

    def within(self, items: Flags) -> "Lineup":
        return replace(self, weights=self.weights * items)

    def equally_weighted(self) -> "Lineup":
        """With every item stretched to one span, so that long scales do not dominate."""
        return replace(self, weights=self.weights / self.basis.spans**2)

    @cached_property
    def pairs(self) -> diversity.Pairs:
        return diversity.Pairs(self.agents, self.basis.spans, self.weights)

    @cached_property
    def alignment(self) -> Distance:
        rows = self.referenced or [0]
        misses, doubts = self.misses.of(rows), self.doubts[rows]
        found = diversity.alignment(misses, self.basis.spans, self.weights, doubts=doubts)
        return self._with_sampling(found, self.people, peoples=1)

    @cached_property
    def pairwise_diversity(self) -> Distance:
        return self._with_sampling(self.pairs.pairwise_diversity(), self.agents, peoples=2)

    @cached_property
    def structural_diversity(self) -> Distance:
        found = self.pairs.structural_diversity(skip_zeros=self.basis.paper)
        return self._with_sampling(found, self.agents, peoples=2)

    def headline(self) -> dict[str, Distance]:
        return {name: getattr(self, name) for name in HEADLINE}

    def to_teammates(self, seat: int) -> dict[str, Distance]:
        """An agent's part in the two diversities: its mean distance, and that to its nearest."""
        others = [row for row in range(len(self.agents)) if row != seat]
        apart = gaps(self.agents.of([seat]), self.agents.of(others))
        squares = Squares(lambda: [apart], self.basis.spans, self.weights)
        return {
            "mean_distance": squares.mean(),
            "nearest_distance": squares.mean(lambda d: 1.0 * (np.arange(len(d)) == d.argmin())),
        }

    def minus(self, other: "Lineup") -> dict[str, Difference]:
        """Paired differences, on the answers that both teams have unless scored as in the paper."""
        first, second = self, other
        if not self.basis.paper:
            first, second = self._on_answers_of(other), other._on_answers_of(self)
        return {name: getattr(first, name) - getattr(second, name) for name in HEADLINE}

    def _on_answers_of(self, other: "Lineup") -> "Lineup":
        agents, misses = other.agents.known, other.misses.known
        if (agents >= self.agents.known).all() and (misses >= self.misses.known).all():
            return self
        return replace(self, agents=self.agents.where(agents), misses=self.misses.where(misses))

    def _with_sampling(self, found: Distance, sampled: Answers, peoples: int) -> Distance:
        """The luck of a sample of people, as far as it is shared by items and so hidden by them.

        A distance involves `peoples` of the samples.
        """
        if sampled is not self.people or sampled.offset is None:
            return found
        offsets = np.where(sampled.known, sampled.offset, np.nan)
        noise = -peoples * diversity.as_square(offsets, self.basis.spans, self.weights)
        samples = max(1, len({self.groups[row] for row in self.referenced}) - (peoples - 1))
        shared = self.basis.overlap * noise * (2 * noise + 4 * max(found.square, 0)) / samples
        return replace(found, extra=found.extra + shared)


def wrong_country_alignment(scoring: Scoring, sheet: Sheet, lineup: Lineup) -> Distance:
    """How close each people is to the teammates who were told to be from somewhere else.

    Each seat counts once, as in the team's alignment. A mean over pairs would weigh a people with
    many seats less than that does, and the difference would pass for an effect of the personas.
    """
    seats = [lineup.groups[row] for row in lineup.referenced]
    pairs = [
        (place, group, seats.count(group) / len(others))
        for group in dict.fromkeys(seats)
        if (others := [place for place, own in enumerate(lineup.groups) if own != group])
        for place in others
    ]
    if not pairs:
        return lineup.missing(lineup.misses.where(np.array(False))).alignment
    places, groups, counts = zip(*pairs, strict=True)
    misses = scoring.misses(sheet, [sheet.members[place] for place in places], groups)
    if not scoring.basis.paper:
        own = lineup.misses.known[[lineup.groups.index(group) for group in groups]]
        misses = misses.where(own & lineup.agents.known[list(places)])
    return diversity.alignment(misses, scoring.basis.spans, lineup.weights, np.array(counts))
