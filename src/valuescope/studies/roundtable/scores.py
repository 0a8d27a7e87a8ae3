"""Every figure of `metrics.csv`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.present.tables import Metrics, condition
from valuescope.studies.roundtable.design import JUDGED, SSS, TOP, VAS, Design
from valuescope.studies.roundtable.measures import crossed_mean, distances, judges_alpha, pdi
from valuescope.studies.roundtable.sheet import Sheet, panel_mean

PDI, SHIFT = "pdi", "shift"
COMPARED = (PDI, VAS, SSS, SHIFT)
ALL = "all"


class Figure(NamedTuple):
    """Both by discussion and person."""

    values: Floats
    coverage: Floats

    def minus(self, other: "Figure") -> "Figure":
        return Figure(self.values - other.values, np.minimum(self.coverage, other.coverage))

    def estimate(self, rows: Sequence[int], *, signed: bool = False) -> Estimate:
        mean = crossed_mean(self.values[rows, :], float(self.coverage[rows, :].mean()))
        if mean.low is None or mean.high is None:
            return mean
        return replace(mean, low=max(mean.low, -TOP * signed), high=min(mean.high, TOP))


def figures_of(sheet: Sheet) -> dict[str, Figure]:
    shift = np.abs(sheet.counted[:, :-1, -1] - sheet.counted[:, :-1, 0])
    figures = {
        # Coverage never counts a score that stands in for an unreadable one, whatever the scoring.
        PDI: Figure(pdi(sheet.counted), _known(distances(sheet.usable), -1)),
        "pdi_fresh": Figure(pdi(sheet.fresh), _known(distances(sheet.fresh), -1)),
        SHIFT: Figure(shift, _known(sheet.usable[:, :-1, [0, -1]], -1)),
    }
    for measure in JUDGED:
        own, wrong = (
            Figure(panel_mean(ratings[measure]), _known(ratings[measure], (-2, -1)))
            for ratings in (sheet.own, sheet.wrong)
        )
        figures[measure] = own
        figures[f"{measure}_wrong_person"] = wrong
        figures[f"{measure}_margin"] = own.minus(wrong)
    return figures


def score(design: Design, sheets: Sequence[Sheet]) -> Metrics:
    metrics = Metrics("roundtable")
    topics = [one.topic.id for one in sheets[0].held]
    everything = list(range(len(topics)))
    scopes = {None: everything} | {
        topic: [row for row in everything if topics[row] == topic] for topic in topics
    }
    for model in design.models:
        own = [sheet for sheet in sheets if sheet.model == model]
        figures = {sheet.method: figures_of(sheet) for sheet in own}
        for topic, rows in scopes.items():
            for method, by_name in figures.items():
                means = {
                    name: figure.estimate(rows, signed=name.endswith("_margin"))
                    for name, figure in by_name.items()
                }
                metrics.add(model, condition(method=method, topic=topic), ALL, means)
            for a, b in combinations(figures, 2):
                differences = {
                    f"{n}_difference": figures[a][n]
                    .minus(figures[b][n])
                    .estimate(rows, signed=True)
                    for n in COMPARED
                }
                metrics.add(model, condition(method=a, versus=b, topic=topic), ALL, differences)
        for measure in JUDGED:
            ratings = np.concatenate([sheet.own[measure] for sheet in own])
            _score_judges(metrics, design, model, measure, ratings)
    return metrics


def difference(metrics: Metrics, model: str, metric: str, a: str, b: str) -> Estimate:
    """`a` minus `b` over all topics, in whichever order it is stored."""
    name = f"{metric}_difference"
    flipped = metrics.get(model, condition(method=b, versus=a), ALL, name)
    if flipped.value is None:
        return metrics.get(model, condition(method=a, versus=b), ALL, name)
    low, high = (None if end is None else -end for end in (flipped.high, flipped.low))
    return replace(flipped, value=-flipped.value, low=low, high=high)


def _score_judges(
    metrics: Metrics, design: Design, model: str, measure: str, ratings: Floats
) -> None:
    means = known_mean(ratings, -1)
    if len(design.judges) > 1:
        metrics.add(model, "", ALL, {f"{measure}_alpha": judges_alpha(means, design.seed)})
    rows = list(range(len(ratings)))
    for place, judge in enumerate(design.judges):
        own = ratings[:, :, place]
        first, second = np.triu_indices(design.repeats, 1)
        gaps = known_mean(np.abs(own[..., first] - own[..., second]), -1)
        figures = {measure: means[..., place], f"{measure}_repeat_gap": gaps}
        estimates = {n: Figure(each, _known(own, -1)).estimate(rows) for n, each in figures.items()}
        metrics.add(model, condition(judge=judge), ALL, estimates)


def _known(values: Floats, axis: int | tuple[int, ...]) -> Floats:
    share: Floats = np.mean(~np.isnan(values), axis)
    return share
