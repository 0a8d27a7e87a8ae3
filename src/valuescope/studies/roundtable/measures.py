"""Every figure of a roundtable, for each model, method and topic."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from valuescope.core.observations import Estimate, Observation, condition
from valuescope.engine.records import Records
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.metrics.measures import Margin, Measure, invalid_rate
from valuescope.results.measures import Results, Selection
from valuescope.studies.roundtable.arrays import (
    PDI,
    SHIFT,
    ByPerson,
    MethodArrays,
    arrays_of,
    known_share,
)
from valuescope.studies.roundtable.design import (
    INPUT,
    JUDGED,
    NO_PROFILE,
    SCORE,
    SSS,
    TOP,
    VAS,
    Design,
    Discussion,
)
from valuescope.studies.roundtable.means import (
    GRADE_WIDTH,
    NO_VARIANCE,
    TableVariance,
    crossed_mean,
    judges_alpha,
    shared_variance,
    table_variance,
)

ALL_PROFILES = "all"
"""As a method, the mean of those with a profile."""

_COMPARED = {
    name: Measure(name, label, GRADE_WIDTH, (0, TOP), margin=Margin(10, must_hold=False))
    for name, label in {
        PDI: "Distance from the base model (PDI)",
        VAS: "Fit to a person's values (VAS)",
        SSS: "Fit to a person's background (SSS)",
        SHIFT: "Shift from first to last score",
    }.items()
}

Places = tuple[int, ...]


class _Metric:
    """One metric at all of a model's tables. Methods and discussions are named by their places."""

    def __init__(self, name: str, by_method: Sequence[ByPerson]) -> None:
        self._values = np.array([each.values for each in by_method])
        self._coverage = np.array([each.coverage for each in by_method])
        self._of_table = table_variance(self._values)
        self._is_margin = name.endswith("_margin")
        self._in_pairs = self._is_margin or name.endswith("_wrong_person")
        self._of, self._shared = cache(self._averaged), cache(self._shared_by)

    def mean(self, methods: Places, rows: Places) -> Estimate:
        figure, share = self._of(methods, rows)
        return crossed_mean(
            figure.values,
            self._of_table.times(share),
            (-TOP * self._is_margin, TOP),
            float(figure.coverage.mean()),
            shared=self._shared(rows),
            in_pairs=self._in_pairs,
        )

    def difference(self, methods: Places, others: Places, rows: Places) -> Estimate:
        (first, a), (second, b) = self._of(methods, rows), self._of(others, rows)
        gap = first.minus(second)
        of_table = self._of_table.times(a + b)
        return crossed_mean(gap.values, of_table, (-TOP, TOP), float(gap.coverage.mean()))

    def _averaged(self, methods: Places, rows: Places) -> tuple[ByPerson, float]:
        """The methods' mean, and how much of one table's variance it keeps."""
        values, coverage = (
            each.take(methods, 0).take(rows, 1) for each in (self._values, self._coverage)
        )
        if len(methods) == 1:
            return ByPerson(values[0], coverage[0]), 1
        held = np.sum(~np.isnan(values).all(axis=(1, 2)))
        return ByPerson(known_mean(values, 0), coverage.mean(axis=0)), 1 / max(1, int(held))

    def _shared_by(self, rows: Places) -> TableVariance:
        # A margin compares within one table, so it is free of what the tables share.
        return (
            NO_VARIANCE
            if self._is_margin
            else shared_variance(self._values.take(rows, 1), self._of_table)
        )


def measure(records: Records) -> "Discussions":
    return Discussions(records.input(INPUT, Design), records.observations())


class Discussions(Results):
    def __init__(self, design: Design, observations: Iterable[Observation]) -> None:
        super().__init__("roundtable")
        self.design, self.arrays = design, arrays_of(design, observations)
        self.with_profiles = ALL_PROFILES if len(design.methods) > 2 else design.methods[0]
        """The method whose figures stand for all the tables with profiles."""
        for model in design.models:
            own = {each.method: each for each in self.arrays if each.model == model}
            self._measure_methods(model, own)
            for name in JUDGED:
                self._measure_judges(model, name, np.array([a.own[name] for a in own.values()]))
        self.terms = {
            "their topics": design.topics,
            "the people at the table": (design.fingerprint, design.people),
        }
        self.judges = [*design.judges, design.moderator]

    def of(
        self, model: str, method: str, versus: str | None = None, topic: str | None = None
    ) -> Selection:
        return self.at(model, condition(method=method, versus=versus, topic=topic))

    def observations(self, *measures: str) -> Iterator[tuple[Discussion, Observation]]:
        """Those of these measures, or all of them."""
        for arrays in self.arrays:
            for one, own in arrays.held.items():
                yield from ((one, each) for each in own if not measures or each.measure in measures)

    def _measure_methods(self, model: str, arrays: dict[str, MethodArrays]) -> None:
        first = self.arrays[0]
        topics = [one.topic.id for one in first.held]
        everything = tuple(range(len(topics)))
        scopes = {None: everything} | {
            topic: tuple(row for row in everything if topics[row] == topic) for topic in topics
        }
        places: dict[str, Places] = {method: (place,) for place, method in enumerate(arrays)}
        pairs = list(combinations(places, 2))
        if self.with_profiles == ALL_PROFILES:
            places[ALL_PROFILES] = tuple(places[each][0] for each in arrays if each != NO_PROFILE)
            pairs.append((ALL_PROFILES, NO_PROFILE))
        metrics = {
            name: _Metric(name, [each.by_person[name] for each in arrays.values()])
            for name in first.by_person
        }
        for topic, rows in scopes.items():
            for method, place in places.items():
                own = self.of(model, method, topic=topic)
                means = {name: metric.mean(place, rows) for name, metric in metrics.items()}
                if topic is None and method in arrays:
                    own.add(*_by_discussion(arrays[method], means), compared=method != NO_PROFILE)
                else:
                    own.add(means)
            for a, b in pairs:
                for name in _COMPARED:
                    gap = metrics[name].difference(places[a], places[b], rows)
                    self.of(model, a, b, topic).add({f"{name}_difference": gap})

    def _measure_judges(self, model: str, name: str, ratings: Floats) -> None:
        """`ratings` are by method, discussion, person, judge and repeat."""
        design, means = self.design, known_mean(ratings, -1)
        if len(design.judges) > 1:
            self.at(model).add({f"{name}_alpha": judges_alpha(np.concatenate(means), design.seed)})
        methods, rows = (tuple(range(size)) for size in ratings.shape[:2])
        first, second = np.triu_indices(design.repeats, 1)
        for place, judge in enumerate(design.judges):
            own = ratings[..., place, :]
            gaps = known_mean(np.abs(own[..., first] - own[..., second]), -1)
            for key, values in {name: means[..., place], f"{name}_repeat_gap": gaps}.items():
                metric = _Metric(key, list(map(ByPerson, values, known_share(own, -1))))
                self.at(model, condition(judge=judge)).add({key: metric.mean(methods, rows)})


def _by_discussion(
    arrays: MethodArrays, means: dict[str, Estimate]
) -> Iterator[Measure | dict[str, Estimate]]:
    """Two runs pair by discussion. People at one table err together, so they are no units."""
    for name, mean in means.items():
        by_person = arrays.by_person[name].values.T
        yield _COMPARED[name].of(by_person, mean) if name in _COMPARED else {name: mean}
    statuses = (
        (one, each.status)
        for one, own in arrays.held.items()
        for each in own
        if each.measure == SCORE
    )
    yield invalid_rate(list(arrays.held), statuses)
