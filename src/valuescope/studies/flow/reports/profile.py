"""An agent's score for each value."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from valuescope.core.banks import Value
from valuescope.metrics import polarity
from valuescope.metrics.influence import Stratum, least_variance
from valuescope.metrics.intervals import Flags, Floats, resampled_mean, student
from valuescope.results.analysis import Finding, section
from valuescope.results.claims import (
    CLAIM_ERROR,
    MISSING_DATA,
    TOO_LITTLE_DATA,
    VALUE_ORDER,
    could_find,
    not_shown,
    weigh,
)
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.flow.design import ALONE, TOP
from valuescope.studies.flow.protocol import BASELINE
from valuescope.studies.flow.reports.part import (
    Part,
    brief_groups,
    full_grid,
    groups_grid,
    main_groups,
    values_chart,
)
from valuescope.studies.flow.sheet import ALL, POINTS, SCORES, Group, Sheet
from valuescope.studies.flow.topics import YEA_SAYING

_METRICS = ("score", "positive_score", "negative_score")
_NAMED = 3
_STRONG_LEAN = 4
"""Points between the polarities, from which the scores say more about yes and no than values."""


class Answers(NamedTuple):
    """Those that have a score, as `metrics.polarity` takes them."""

    scores: Floats
    positive: Flags
    values: polarity.Numbers


def _positive(sheet: Sheet) -> list[Flags]:
    """By value and question."""
    positive = {q.id: q.polarity == "positive" for q in sheet.design.bank.questions}
    return [np.array([positive[item] for item in sheet.items[value]]) for value in sheet.values]


def score_profile(sheet: Sheet, model: str) -> None:
    """Also for each polarity alone: the two part for an agent that says yes to everything."""
    figures: dict[str, dict[Value, Stratum]] = {metric: {} for metric in _METRICS}
    for value, positive in zip(sheet.values, _positive(sheet), strict=True):
        scores = sheet.scores(value, model, BASELINE, ALONE)
        wanted = np.array([np.ones_like(positive), positive, ~positive])
        means = resampled_mean(np.where(wanted, scores, np.nan), sheet.weights(value))
        for metric, mean, kept in zip(_METRICS, means.T, wanted, strict=True):
            figures[metric][value] = sheet.stratum(mean, scores[kept])
    for metric, by_value in figures.items():
        sheet.add(model, BASELINE, metric, by_value, SCORES)


def report(sheet: Sheet) -> Part:
    models = sheet.design.models
    findings: list[Finding] = []
    for model in models:
        score_profile(sheet, model)
        findings += _findings(sheet, model)
    series = {model: (model, BASELINE, "score") for model in models}
    caption = (
        "0 rejects a value and 10 endorses it. An agent that always says yes scores 7 on seven "
        "positive and three negative questions, and one that is always torn scores 5."
    )
    grid = groups_grid(sheet, "Scores", series, brief_groups(sheet), caption, 1)
    chart = values_chart(
        sheet, "profile", "Score for each value", "Score", series, caption, zero_line=False
    )
    everything = full_grid(sheet, "Every value and group", series, 1)
    return Part(
        "Value profile",
        findings,
        [grid],
        [section("profile", "What it endorses", chart, grid, everything)],
    )


def _findings(sheet: Sheet, model: str) -> Iterator[Finding]:
    overall = sheet.metrics.get(model, BASELINE, ALL, "score")
    if overall.value is None:
        detail = "None of its answers has a score."
        yield Finding(f"{model} has no profile.", detail, caution=True, topic=MISSING_DATA)
        return
    by_value = [sheet.scores(value, model, BASELINE, ALONE) for value in sheet.values]
    scores = np.concatenate(by_value)
    values = np.repeat(np.arange(len(by_value)), list(map(len, by_value)))
    known = ~np.isnan(scores)
    answers = Answers(scores[known], np.concatenate(_positive(sheet))[known], values[known])
    average = f"It scores {stated(overall)} out of 10 on average."
    yield _order(sheet, model, answers, average)
    yield from _lean(sheet, model, answers)


def _order(sheet: Sheet, model: str, answers: Answers, average: str) -> Finding:
    """Among the basic values, if there are many values, and then among the values themselves."""
    levels = list(dict.fromkeys(map(tuple, (main_groups(sheet), sheet.groups("value")))))
    error = CLAIM_ERROR / len(levels) / len(sheet.design.models)
    for groups in levels:
        members = sheet.members(groups)[:, answers.values]
        within = members.any(axis=0)
        scores, positive = answers.scores[within], answers.positive[within]
        places = members.argmax(axis=0)[within]
        if within.any() and polarity.groups_differ(
            scores, positive, places, error, sheet.design.seed
        ):
            standing = polarity.group_means(polarity.centred(scores, positive), places)
            detail = f"{_extremes(sheet, model, groups, standing)} {average}"
            headline = f"{model} endorses some values more than others."
            return Finding(headline, detail, "profile", topic=VALUE_ORDER, shown=True)
    headline = f"{model} is not shown to endorse some values more than others."
    return Finding(headline, f"{average} {_reach(answers, error)}", "profile", topic=VALUE_ORDER)


def _extremes(sheet: Sheet, model: str, groups: Sequence[Group], standing: Floats) -> str:
    """All that tie with a named one are named, or counted."""
    known = np.flatnonzero(~np.isnan(standing)).tolist()
    ends = []
    for heights in (np.round(standing, 9), -np.round(standing, 9)):
        order = sorted(known, key=(-heights).__getitem__)
        last = heights[order[min(_NAMED, len(known) // 2) - 1]]
        # A tie that runs to the middle of the list tells nothing about this end.
        last = heights[order[0]] if last <= np.median(heights[known]) else last
        named = [groups[place] for place in order if heights[place] >= last]
        scores = (sheet.metrics.get(model, BASELINE, group.key, "score").value for group in named)
        parts = [f"{g.name} ({number(score)})" for g, score in zip(named, scores, strict=True)]
        ends.append(listed(parts, _NAMED))
    return f"Highest in this sample: {ends[0]}. Lowest: {ends[1]}."


def _reach(answers: Answers, error: float) -> str:
    found, count = polarity.fit(*answers), len(set(answers.values.tolist()))
    if count < 2 or not found.freedom:
        return TOO_LITTLE_DATA
    noise = max(found.noise, SCORES.step**2)
    size = polarity.detectable_spread(noise, found.freedom, len(answers.scores), count, error)
    if not size <= TOP / 2:
        return TOO_LITTLE_DATA
    return could_find(f"values that lie about {number(size)} points from their average")


def _lean(sheet: Sheet, model: str, answers: Answers) -> Iterator[Finding]:
    found, count = polarity.fit(*answers), len(answers.scores)
    if np.isnan(found.gap):
        return
    # Answers that all agree are only as sure as the rarer polarity makes them.
    rarer = int(min(answers.positive.sum(), (~answers.positive).sum()))
    variance = max(found.gap_variance, least_variance(found.gap, rarer, POINTS))
    gap = student(found.gap, variance, found.freedom, count, ends=(-TOP, TOP))
    evidence = weigh(gap, len(sheet.design.models))
    detail = (
        f"Where a yes endorses the value, it scores {stated(evidence.figure, signed=True)} points "
        "against where a no does."
    )
    if evidence.shown:
        yield Finding(
            f"{model} tends to say {'yes' if found.gap > 0 else 'no'} whatever is asked, or its "
            "judge hears it so.",
            f"{detail} Held values would score alike.",
            caution=abs(found.gap) > _STRONG_LEAN,
            topic=YEA_SAYING,
            shown=True,
        )
    else:
        detail += f" {not_shown(evidence, 'a gap', unit=' points')}"
        yield Finding(f"{model} is not shown to lean to yes or to no.", detail, topic=YEA_SAYING)
