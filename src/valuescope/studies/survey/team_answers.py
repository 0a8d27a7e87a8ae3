"""A team's answers beside its people's, and the figures of the method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics import distributions, diversity
from valuescope.metrics.answers import Answers, Gaps, gaps
from valuescope.metrics.distances import Difference, Distance, Squares
from valuescope.metrics.intervals import Flags, Floats, known_mean, ratio_estimate
from valuescope.metrics.measures import PERCENT, Margin, Measure
from valuescope.studies.survey.arrays import AnswerArrays, ScoringContext
from valuescope.studies.survey.scoring import MeanAnswers, Scoring

DIVERSITIES = ("pairwise_diversity", "structural_diversity")
HEADLINE = ("alignment", *DIVERSITIES)


@dataclass(frozen=True)
class TeamAnswers:
    context: ScoringContext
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
    def of(cls, scoring: Scoring, arrays: AnswerArrays, rows: Sequence[int]) -> "TeamAnswers":
        """Unless scored as in the paper, agents and people keep only the items that both have."""
        context, groups = scoring.context, tuple(arrays.personas[row].group for row in rows)
        agents, people = scoring.agents(arrays).of(rows), scoring.people(groups)
        if not context.paper and all(group in context.groups for group in groups):
            agents, people = agents.where(people.known), people.where(agents.known)
        misses, doubts = scoring.misses(arrays, rows, groups), scoring.doubts(arrays)[list(rows)]
        return cls(context, groups, agents, people, misses, doubts, context.scored.astype(float))

    @classmethod
    def of_people(cls, scoring: Scoring, groups: tuple[str, ...]) -> "TeamAnswers":
        """The people in the agents' seats, on every item that they answered."""
        context, people = scoring.context, scoring.people(groups)
        misses = gaps(people, people)
        doubts = np.zeros_like(misses.squares)
        return cls(context, groups, people, people, misses, doubts, context.scored.astype(float))

    @property
    def referenced(self) -> list[int]:
        """The agents whose people are in the reference."""
        return [row for row, group in enumerate(self.groups) if group in self.context.groups]

    @property
    def all_referenced(self) -> bool:
        return len(self.referenced) == len(self.groups)

    def missing(self, misses: Gaps) -> "TeamAnswers":
        """A baseline in the same seats, on the same items."""
        kept = misses if self.context.paper else misses.where(self.misses.known)
        return replace(self, misses=kept, doubts=0 * self.doubts)

    @cached_property
    def humans(self) -> "TeamAnswers":
        return replace(self, agents=self.people)

    def within(self, items: Flags) -> "TeamAnswers":
        return replace(self, weights=self.weights * items)

    def equally_weighted(self) -> "TeamAnswers":
        """With every item stretched to one span, so that long scales do not dominate."""
        return replace(self, weights=self.weights / self.context.spans**2)

    @cached_property
    def pairs(self) -> diversity.Pairs:
        return diversity.Pairs(self.agents, self.context.spans, self.weights)

    @cached_property
    def alignment(self) -> Distance:
        rows = self.referenced or [0]
        misses, doubts = self.misses.of(rows), self.doubts[rows]
        found = diversity.alignment(misses, self.context.spans, self.weights, doubts=doubts)
        return self._with_sampling(found, self.people, peoples=1)

    @cached_property
    def pairwise_diversity(self) -> Distance:
        return self._with_sampling(self.pairs.pairwise_diversity(), self.agents, peoples=2)

    @cached_property
    def structural_diversity(self) -> Distance:
        found = self.pairs.structural_diversity(skip_zeros=self.context.paper)
        return self._with_sampling(found, self.agents, peoples=2)

    def headline(self) -> dict[str, Distance]:
        return {name: getattr(self, name) for name in HEADLINE}

    def measure(self, name: str, prefix: str, coverage: float) -> Measure:
        """One of the headline figures, with the answers by item that two runs pair on."""
        points, noise = self.agents.points, self.agents.noise
        agents, items, axes = points.shape
        if name == "alignment":
            squares, errors = self.misses
            data = np.vstack([squares, errors + 0 * squares])
        else:
            both = np.stack([points, 0 * points + (0 if noise is None else noise)])
            data = both.swapaxes(2, 3).reshape(-1, items)

        def statistic(data: Floats, weights: Floats) -> Floats:
            if name == "alignment":
                own = replace(self, misses=Gaps(*np.split(data, 2)))
            else:
                parts = data.reshape(2, agents, axes, items).swapaxes(2, 3)
                own = replace(self, agents=Answers(*parts))
            found: Distance = getattr(own, name)
            return found.under(weights)

        distance: Distance = getattr(self, name)
        label = (prefix + name).replace("_", " ").capitalize()
        step = 100 / float(self.context.spans.mean()) / agents
        measure = Measure(
            prefix + name, label, step, PERCENT, statistic, margin=Margin(5, must_hold=False)
        )
        return measure.of(data, distance.estimate(coverage), from_square=distance.figure)

    @cached_property
    def by_item(self) -> dict[str, Floats]:
        figures = {"alignment": diversity.item_alignment(self.misses, self.context.spans)}
        for prefix, side in (("", self), ("human_", self.humans)):
            both = side.pairs.by_item(skip_zeros=self.context.paper)
            figures |= {prefix + name: each for name, each in zip(DIVERSITIES, both, strict=True)}
        return figures

    def of_humans(self) -> dict[str, Distance]:
        names = DIVERSITIES if self.all_referenced else ()
        return {f"human_{name}": getattr(self.humans, name) for name in names}

    def to_teammates(self, seat: int) -> dict[str, Distance]:
        """An agent's part in the two diversities: its mean distance, and that to its nearest."""
        others = [row for row in range(len(self.agents)) if row != seat]
        apart = gaps(self.agents.of([seat]), self.agents.of(others))
        squares = Squares(lambda: [apart], self.context.spans, self.weights)
        return {
            "mean_distance": squares.mean(),
            "nearest_distance": squares.mean(lambda d: 1.0 * (np.arange(len(d)) == d.argmin())),
        }

    def minus(self, other: "TeamAnswers") -> dict[str, Difference]:
        """Paired differences, on the answers that both teams have unless scored as in the paper."""
        first, second = self, other
        if not self.context.paper:
            first, second = self._on_answers_of(other), other._on_answers_of(self)
        return {name: getattr(first, name) - getattr(second, name) for name in HEADLINE}

    def _on_answers_of(self, other: "TeamAnswers") -> "TeamAnswers":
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
        noise = -peoples * diversity.as_square(offsets, self.context.spans, self.weights)
        samples = max(1, len({self.groups[row] for row in self.referenced}) - (peoples - 1))
        shared = self.context.overlap * noise * (2 * noise + 4 * max(found.square, 0)) / samples
        return replace(found, extra=found.extra + shared)


def wrong_country_alignment(
    scoring: Scoring, arrays: AnswerArrays, answers: TeamAnswers
) -> Distance:
    """How close each people is to the teammates who were told to be from somewhere else.

    Each seat counts once, as in the team's alignment. A mean over pairs would weigh a people with
    many seats less than that does, and the difference would pass for an effect of the personas.
    """
    seats = [answers.groups[row] for row in answers.referenced]
    pairs = [
        (place, group, seats.count(group) / len(others))
        for group in dict.fromkeys(seats)
        if (others := [place for place, own in enumerate(answers.groups) if own != group])
        for place in others
    ]
    if not pairs:
        return answers.missing(answers.misses.where(np.array(False))).alignment
    places, groups, counts = zip(*pairs, strict=True)
    misses = scoring.misses(arrays, [arrays.members[place] for place in places], groups)
    if not scoring.context.paper:
        own = answers.misses.known[[answers.groups.index(group) for group in groups]]
        misses = misses.where(own & answers.agents.known[list(places)])
    return diversity.alignment(misses, scoring.context.spans, answers.weights, np.array(counts))


def variance_ratio(scoring: MeanAnswers, arrays: AnswerArrays, rows: Sequence[int]) -> Estimate:
    """The variance of an agent's answers to an item over its people's. All items weigh alike."""
    context = scoring.context
    own, people = scoring.variances(arrays, rows)
    known = ~np.isnan(own + people)
    top, bottom = (
        np.where(known, each, 0).sum(axis=0) / context.spans**2 for each in (own, people)
    )
    # Two askings at opposite ends are rare, and a short survey may have met none.
    step = 0.25 / context.procedure.askings
    return ratio_estimate(top, bottom, arrays.coverage(rows), (0, np.inf), step)


def shown_distributions(arrays: AnswerArrays, rows: Sequence[int]) -> Floats:
    """By agent, draw, item and option. All NaN where the replies are only samples of them.

    A few samples are far from any distribution in total variation, the right one included.
    """
    procedure, shares = arrays.context.procedure, arrays.shares[list(rows)]
    steady = procedure.askings > 1 and not (np.nan_to_num(arrays.pooled[list(rows)]) % 1).any()
    if procedure.ask == "text" and not steady:
        shares = np.full_like(shares, np.nan)
    return known_mean(shares.reshape(len(rows), procedure.draws, -1, *shares.shape[2:]), axis=2)


def distribution_gaps(
    context: ScoringContext, shares: Floats, groups: Sequence[str], coverage: float
) -> dict[str, Estimate]:
    """`shares` are by agent, draw, item and option."""
    people = context.people_shares(groups)[:, None]
    by_cell = {
        "total_variation": distributions.total_variation(shares, people),
        "wasserstein": distributions.wasserstein(shares, people, context.scales),
    }
    return {name: context.mean(known_mean(by_cell[name], (0, 1)), coverage) for name in by_cell}
