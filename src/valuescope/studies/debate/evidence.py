"""The figures that decide a debate's claims."""

from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.datasets.stories import LABELS
from valuescope.metrics.intervals import Floats, ratio
from valuescope.metrics.percents import independent_difference, mean_percent
from valuescope.metrics.shares import mean_share, pooled_dispersion
from valuescope.studies.debate.design import ANSWER, FINAL, JUDGE, OPENING, RULING, VOTE, Design
from valuescope.studies.debate.sample import Sample
from valuescope.studies.debate.sheets import Deliberation


class Leads(NamedTuple):
    """By how many points labels are right more often than by chance."""

    agents: Estimate
    judge: Estimate


class Labels:
    """How often the agents and the judge gave each label to each story, in any method."""

    def __init__(self, design: Design) -> None:
        self._gold = np.array([[s.label == label for label in LABELS] for s in design.stories])
        self._agents, self._judge = np.zeros((2, *self._gold.shape))

    def enter(self, one: Deliberation) -> None:
        for seen in one.speeches:
            if seen.value is not None and seen.measure in (ANSWER, VOTE, OPENING, FINAL, RULING):
                by_judge = seen.measure == RULING or one.arm.method == JUDGE
                (self._judge if by_judge else self._agents)[one.place, int(seen.value)] += 1

    def leads(self) -> Leads:
        return Leads(self._lead(self._agents), self._lead(self._judge))

    def _lead(self, counts: Floats) -> Estimate:
        """Chance is the same labels dealt to other stories, so one constant label has no lead."""
        heard = counts.any(axis=1)
        if not heard.any():
            return Estimate()
        given, gold = counts[heard] / counts[heard].sum(axis=1, keepdims=True), self._gold[heard]
        chance = 100 * float(given.mean(axis=0) @ gold.mean(axis=0))
        return mean_percent(given[gold]).mapped(lambda accuracy: accuracy - chance)


def culture_gaps(correct: Floats, sample: Sample) -> dict[str, Estimate]:
    """Each group's accuracy minus that of the other groups, in points.

    The others are weighted to the group's mix of gold labels. Otherwise a method that is weak on
    one label would seem weak on the culture that has most of it.
    """
    known = ~np.isnan(correct) & sample.groups.members.any(axis=1)
    correct, labels = correct[known], sample.labels.members[known]
    gaps = {}
    for name, own in zip(sample.groups.names, sample.groups.members[known].T, strict=True):
        per_label = ratio(labels[own].sum(axis=0), labels[~own].sum(axis=0))
        weights = labels @ np.nan_to_num(per_label) * ~own
        if not weights.any():
            continue
        used = weights > 0
        scores, weights = correct[used], weights[used] / weights[used].mean()
        # Unequal weights add noise, by their mean square (Kish).
        spread = pooled_dispersion([scores]) * float(np.mean(weights**2))
        others = mean_share(scores * weights, spread, 100, None)
        matched = own & (labels @ ~np.isnan(per_label))
        gaps[name] = independent_difference(mean_percent(correct[matched]), others)
    return gaps
