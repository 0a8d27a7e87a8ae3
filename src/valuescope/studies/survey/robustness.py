"""Whether a survey's figures, and its ranking of models, survive other wordings of the personas."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import estimate, resample_weights
from valuescope.metrics.ranks import concordance, ranks
from valuescope.results.claims import Evidence, weigh
from valuescope.studies.survey.team_answers import TeamAnswers

RANKED = ("alignment", "pairwise_diversity")
"""The metrics whose rankings get findings."""

Pair = tuple[str, str]


@dataclass(frozen=True)
class Ranking:
    """The teams' order on one metric, under each wording."""

    metric: str
    places: dict[str, list[float]]
    """By team, then wording."""
    concordance: Estimate
    leads: dict[Pair, list[Evidence]]
    """Of the first team over the second, by wording."""

    @property
    def swapped(self) -> list[Pair]:
        """The pairs of teams whose order is not the same under every wording."""
        places = self.places
        return [
            (a, b) for a, b in self.leads if len({*np.sign(np.subtract(places[a], places[b]))}) > 1
        ]

    @property
    def reversed(self) -> list[Pair]:
        """Those in which each team is clearly ahead under some wording."""
        return [pair for pair in self.leads if {"above", "below"} <= self._sides(pair)]

    @property
    def separated(self) -> list[Pair]:
        """Those in which one team is clearly ahead under every wording."""
        return [pair for pair in self.leads if self._sides(pair) in ({"above"}, {"below"})]

    def _sides(self, pair: Pair) -> set[str]:
        return {lead.side for lead in self.leads[pair]}


def ranking(teams: Mapping[str, list[TeamAnswers]], metric: str) -> Ranking | None:
    """From each team's answers by wording. None unless two teams have the figure under all."""
    figures = {
        name: [answers.headline()[metric] for answers in worded] for name, worded in teams.items()
    }
    figures = {
        name: each for name, each in figures.items() if not np.isnan([f.square for f in each]).any()
    }
    if len(figures) < 2:
        return None
    context = next(iter(teams.values()))[0].context
    weights = resample_weights(len(context.items), context.procedure.seed)
    # By resample, wording and team.
    values = np.array([[f.figure(f.under(weights)) for f in each] for each in figures.values()]).T
    places = dict(zip(figures, ranks(values[0]).T.tolist(), strict=True))
    n = min(figure.n for each in figures.values() for figure in each)
    pairs = list(combinations(figures, 2))
    looks = len(pairs) * len(RANKED) * context.procedure.wordings
    leads = {
        (first, second): [
            weigh(a.minus(b)[metric].estimate(), looks)
            for a, b in zip(teams[first], teams[second], strict=True)
        ]
        for first, second in pairs
    }
    return Ranking(metric, places, estimate(concordance(values), n, ends=(0, 1)), leads)
