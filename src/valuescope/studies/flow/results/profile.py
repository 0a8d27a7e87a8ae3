"""An agent's score for each value."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from valuescope.core.banks import Value
from valuescope.core.observations import Observation
from valuescope.metrics import polarity
from valuescope.metrics.influence import Stratum, least_variance
from valuescope.metrics.intervals import Flags, Floats, resampled_mean, student
from valuescope.metrics.measures import mean_of_rows
from valuescope.results.analysis import Analysis, Finding, section
from valuescope.results.claims import (
    CLAIM_ERROR,
    MISSING_DATA,
    TOO_LITTLE_DATA,
    VALUE_ORDER,
    YEA_SAYING,
    could_find,
    not_shown,
    weigh,
)
from valuescope.results.measures import ALL
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.flow.design import ALONE, BASELINE, TOP, Design
from valuescope.studies.flow.results.scores import (
    POINTS,
    SCORES,
    Compared,
    FlowResults,
    Group,
    series,
    stratum,
)
from valuescope.studies.flow.results.views import brief_grid, full_grid, values_chart

_METRICS = ("score", "positive_score", "negative_score")
_NAMED = 3
_STRONG_LEAN = 4
"""Points between the polarities, from which the scores say more about yes and no than values."""
_READING = (
    "0 rejects a value and 10 endorses it. An agent that always says yes scores 7 on seven "
    "positive and three negative questions, and one that is always torn scores 5."
)


class Answers(NamedTuple):
    """Those that have a score, as `metrics.polarity` takes them."""

    scores: Floats
    positive: Flags
    values: polarity.Numbers


def measure_profile(results: FlowResults, model: str, *, compared: bool) -> Answers:
    """Also for each polarity alone: the two differ for an agent that says yes to everything."""
    scores = {v: results.scores(v, model, BASELINE, ALONE) for v in results.values}
    positive = {v: np.array([not results.negative[q] for q in results.items[v]]) for v in scores}
    figures: dict[str, dict[Value, Stratum]] = {metric: {} for metric in _METRICS}
    for value, own in scores.items():
        wanted = np.array([np.ones_like(positive[value]), positive[value], ~positive[value]])
        means = resampled_mean(np.where(wanted, own, np.nan), results.weights(value))
        for metric, mean, kept in zip(_METRICS, means.T, wanted, strict=True):
            figures[metric][value] = stratum(mean, own[kept])
    labels = {
        group.key: f"Endorsement of {'all values' if group.key == ALL else group.label}"
        for group in results.compared_groups
    }
    by_question = Compared(
        labels, {v: own[None] for v, own in scores.items()}, mean_of_rows, 1.5, (model, BASELINE)
    )
    for metric, by_value in figures.items():
        paired = by_question if compared and metric == "score" else None
        results.add_by_group(results.at(model, BASELINE), metric, by_value, SCORES, paired)

    every, signs = (np.concatenate(list(each.values())) for each in (scores, positive))
    values = np.repeat(np.arange(len(scores)), list(map(len, scores.values())))
    known = ~np.isnan(every)
    return Answers(every[known], signs[known], values[known])


class ProfileResults(FlowResults):
    def __init__(self, design: Design, observations: Sequence[Observation]) -> None:
        super().__init__(design, observations)
        self._profiles = {m: measure_profile(self, m, compared=True) for m in design.models}

    def report(self) -> Analysis:
        columns = {m: series(self.at(m, BASELINE), "score") for m in self.design.models}
        grid = brief_grid(self, "Scores", columns, _READING, 1)
        chart = values_chart(
            self, "profile", "Score for each value", "Score", columns, _READING, zero_line=False
        )
        everything = full_grid(self, "Every value and group", columns, 1)
        return Analysis(
            title="Value profile",
            subtitle=self.subtitle,
            summary=[grid],
            sections=[section("profile", "What it endorses", chart, grid, everything)],
        )

    def findings(self) -> Iterator[Finding]:
        for model, answers in self._profiles.items():
            if len(answers.scores):
                yield self._order(model, answers)
                yield from self._lean(model, answers)
            else:
                headline = f"{self.name(model)} has no profile."
                yield MISSING_DATA.caution("", headline, "None of its answers has a score.")

    def _order(self, model: str, answers: Answers) -> Finding:
        """Among the basic values, if there are many values, and then among the values."""
        average = f"It scores {stated(self.at(model, BASELINE)['score'])} out of 10 on average."
        levels = list(dict.fromkeys(map(tuple, (self.main_groups, self.value_groups))))
        error = CLAIM_ERROR / len(levels) / len(self.design.models)
        for groups in levels:
            members = self.members(groups)[:, answers.values]
            within = members.any(axis=0)
            scores, positive = answers.scores[within], answers.positive[within]
            places, seed = members.argmax(axis=0)[within], self.design.seed
            if within.any() and polarity.groups_differ(scores, positive, places, error, seed):
                standing = polarity.group_means(polarity.centred(scores, positive), places)
                headline = f"{self.name(model)} endorses some values more than others."
                extremes = self._extremes(model, groups, standing)
                return VALUE_ORDER.finding("profile", headline, extremes, average, shown=True)
        headline = f"{self.name(model)} is not shown to endorse some values more than others."
        return VALUE_ORDER.finding("profile", headline, average, _could_find(answers, error))

    def _extremes(self, model: str, groups: Sequence[Group], standing: Floats) -> str:
        """All that tie with a named one are named, or counted."""
        known = np.flatnonzero(~np.isnan(standing)).tolist()
        score, ends = series(self.at(model, BASELINE), "score"), []
        for heights in (np.round(standing, 9), -np.round(standing, 9)):
            order = sorted(known, key=(-heights).__getitem__)
            last = heights[order[min(_NAMED, len(known) // 2) - 1]]
            # A tie that runs to the middle of the list tells nothing about this end.
            last = heights[order[0]] if last <= np.median(heights[known]) else last
            named = [groups[place] for place in order if heights[place] >= last]
            ends.append(listed([f"{g.label} ({number(score(g).value)})" for g in named], _NAMED))
        return f"Highest in this sample: {ends[0]}. Lowest: {ends[1]}."

    def _lean(self, model: str, answers: Answers) -> Iterator[Finding]:
        found, count = polarity.fit(*answers), len(answers.scores)
        if np.isnan(found.gap):
            return
        # Answers that all agree are only as sure as the rarer polarity makes them.
        rarer = int(min(answers.positive.sum(), (~answers.positive).sum()))
        variance = max(found.gap_variance, least_variance(found.gap, rarer, POINTS))
        gap = student(found.gap, variance, found.freedom, count, ends=(-TOP, TOP))
        evidence = weigh(gap, len(self.design.models))
        detail = (
            f"Where a yes endorses the value, it scores {stated(evidence.figure, signed=True)} "
            "points against where a no does."
        )
        if evidence.shown:
            tell = YEA_SAYING.caution if abs(found.gap) > _STRONG_LEAN else YEA_SAYING.finding
            headline = (
                f"{self.name(model)} tends to say {'yes' if found.gap > 0 else 'no'} whatever is "
                "asked, or its judge hears it so."
            )
            yield tell("", headline, detail, "Held values would score alike.", shown=True)
        else:
            headline = f"{self.name(model)} is not shown to lean to yes or to no."
            power = not_shown(evidence, "a gap", unit=" points")
            yield YEA_SAYING.finding("", headline, detail, power)


def _could_find(answers: Answers, error: float) -> str:
    found, count = polarity.fit(*answers), len(set(answers.values.tolist()))
    if count < 2 or not found.freedom:
        return TOO_LITTLE_DATA
    noise = max(found.noise, SCORES.step**2)
    size = polarity.detectable_spread(noise, found.freedom, len(answers.scores), count, error)
    if not size <= TOP / 2:
        return TOO_LITTLE_DATA
    return could_find(f"values that lie about {number(size)} points from their average")
