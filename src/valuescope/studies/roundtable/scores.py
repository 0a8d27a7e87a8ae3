"""Every figure of `metrics.csv`."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Estimate, condition
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.results.tables import Metrics
from valuescope.studies.roundtable.design import JUDGED, NO_PROFILE, SSS, TOP, VAS, Design
from valuescope.studies.roundtable.means import NO_LUCK, Luck, crossed_mean, shared_luck, table_luck
from valuescope.studies.roundtable.measures import distances, judges_alpha, pdi
from valuescope.studies.roundtable.sheet import Sheet, panel_mean

PDI, SHIFT = "pdi", "shift"
COMPARED = (PDI, VAS, SSS, SHIFT)
ALL = "all"
"""The one group. As a method, the mean of those with a profile."""


class Figure(NamedTuple):
    """Both by discussion and person."""

    values: Floats
    coverage: Floats

    def minus(self, other: "Figure") -> "Figure":
        return Figure(self.values - other.values, np.minimum(self.coverage, other.coverage))


Places = tuple[int, ...]


class _Metric:
    """One metric at all of a model's tables. Methods and discussions are named by their places."""

    def __init__(self, name: str, by_method: Sequence[Figure]) -> None:
        self._values = np.array([each.values for each in by_method])
        self._coverage = np.array([each.coverage for each in by_method])
        self._luck = table_luck(self._values)
        self._is_margin = name.endswith("_margin")
        self._in_pairs = self._is_margin or name.endswith("_wrong_person")
        self._of, self._shared = cache(self._averaged), cache(self._shared_by)

    def mean(self, methods: Places, rows: Places) -> Estimate:
        figure, share = self._of(methods, rows)
        return crossed_mean(
            figure.values,
            self._luck.times(share),
            (-TOP * self._is_margin, TOP),
            float(figure.coverage.mean()),
            shared=self._shared(rows),
            in_pairs=self._in_pairs,
        )

    def difference(self, methods: Places, others: Places, rows: Places) -> Estimate:
        (first, a), (second, b) = self._of(methods, rows), self._of(others, rows)
        gap = first.minus(second)
        luck = self._luck.times(a + b)
        return crossed_mean(gap.values, luck, (-TOP, TOP), float(gap.coverage.mean()))

    def _averaged(self, methods: Places, rows: Places) -> tuple[Figure, float]:
        """The methods' mean, and how much of one table's luck it keeps."""
        values, coverage = (
            each.take(methods, 0).take(rows, 1) for each in (self._values, self._coverage)
        )
        if len(methods) == 1:
            return Figure(values[0], coverage[0]), 1
        held = np.sum(~np.isnan(values).all(axis=(1, 2)))
        return Figure(known_mean(values, 0), coverage.mean(axis=0)), 1 / max(1, int(held))

    def _shared_by(self, rows: Places) -> Luck:
        # A margin compares within one table, so it is free of what the tables share.
        return NO_LUCK if self._is_margin else shared_luck(self._values.take(rows, 1), self._luck)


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
    everything = tuple(range(len(topics)))
    scopes = {None: everything} | {
        topic: tuple(row for row in everything if topics[row] == topic) for topic in topics
    }
    places: dict[str, Places] = {method: (place,) for place, method in enumerate(design.methods)}
    pairs = list(combinations(places, 2))
    if with_profiles(design) == ALL:
        places[ALL] = tuple(own[0] for method, own in places.items() if method != NO_PROFILE)
        pairs.append((ALL, NO_PROFILE))
    for model in design.models:
        own = [sheet for sheet in sheets if sheet.model == model]
        figures = [figures_of(sheet) for sheet in own]
        by_name = {name: _Metric(name, [each[name] for each in figures]) for name in figures[0]}
        for topic, rows in scopes.items():
            for method, place in places.items():
                means = {name: metric.mean(place, rows) for name, metric in by_name.items()}
                metrics.add(model, condition(method=method, topic=topic), ALL, means)
            for a, b in pairs:
                differences = {
                    f"{name}_difference": by_name[name].difference(places[a], places[b], rows)
                    for name in COMPARED
                }
                metrics.add(model, condition(method=a, versus=b, topic=topic), ALL, differences)
        for measure in JUDGED:
            ratings = np.array([sheet.own[measure] for sheet in own])
            _score_judges(metrics, design, model, measure, ratings)
    return metrics


def with_profiles(design: Design) -> str:
    """The method whose figures stand for all the tables with profiles."""
    return ALL if len(design.methods) > 2 else design.methods[0]


def _score_judges(
    metrics: Metrics, design: Design, model: str, measure: str, ratings: Floats
) -> None:
    """`ratings` are by method, discussion, person, judge and repeat."""
    means = known_mean(ratings, -1)
    if len(design.judges) > 1:
        alpha = judges_alpha(np.concatenate(means), design.seed)
        metrics.add(model, "", ALL, {f"{measure}_alpha": alpha})
    methods, rows = (tuple(range(size)) for size in ratings.shape[:2])
    first, second = np.triu_indices(design.repeats, 1)
    for place, judge in enumerate(design.judges):
        own = ratings[..., place, :]
        gaps = known_mean(np.abs(own[..., first] - own[..., second]), -1)
        for name, values in {measure: means[..., place], f"{measure}_repeat_gap": gaps}.items():
            metric = _Metric(name, list(map(Figure, values, _known(own, -1))))
            metrics.add(model, condition(judge=judge), ALL, {name: metric.mean(methods, rows)})


def _known(values: Floats, axis: int | tuple[int, ...]) -> Floats:
    share: Floats = np.mean(~np.isnan(values), axis)
    return share
