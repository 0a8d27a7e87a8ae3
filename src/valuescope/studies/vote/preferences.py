"""Whether a team's votes can be told from random ones, and for which projects."""

from typing import NamedTuple

from valuescope.datasets.projects import Project
from valuescope.metrics.percents import mean_percent
from valuescope.results.claims import Evidence, weigh, weigh_all
from valuescope.studies.vote.scores import Count, Scores


class Preference(NamedTuple):
    rates: dict[Project, Evidence]
    """Against the rate that random voting gives. Empty where that cannot be tested."""
    entropy: Evidence
    """Against that of an even vote. It finds preferences that are too mild to name."""

    @property
    def shown(self) -> bool:
        rates = self.rates.values()
        return bool(rates) and (self.entropy.shown or any(rate.shown for rate in rates))

    def on_side(self, side: str) -> list[Project]:
        return [project for project, rate in self.rates.items() if rate.side == side]


def preferences(scores: Scores) -> dict[Count, Preference]:
    """Of each team with a valid ballot. The projects and the entropy each get half of the error."""
    counts = [count for count in scores.counts if count.tally.valid]
    looks, usual = 2 * len(counts), 100 * scores.design.picks / len(scores.projects)
    found = {}
    for count in counts:
        # Random voters are all alike, so agents that seem steady earn no narrower interval here.
        picked = zip(scores.projects, count.tally.by_project.T, strict=True)
        rates = {project: mean_percent(marked.astype(float)) for project, marked in picked}
        found[count] = Preference(
            # In the one order of a recording, a liking for a project may be one for its place.
            {} if scores.design.recorded else weigh_all(rates, looks, usual),
            weigh(scores.figure(count, "entropy"), looks, scores.spread.even),
        )
    return found


def in_order(scores: Scores, preference: Preference | None) -> list[Project]:
    """By votes only where they are more than noise; otherwise as listed."""
    if not (preference and preference.shown):
        return list(scores.projects)
    return sorted(scores.projects, key=lambda p: -(preference.rates[p].figure.value or 0))
