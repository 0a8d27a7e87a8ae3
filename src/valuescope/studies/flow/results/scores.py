"""A flow run's scores, as arrays by question; and how figures of values add up to groups."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from valuescope.core.banks import Value
from valuescope.core.observations import Estimate, Observation
from valuescope.core.text import counted
from valuescope.metrics.influence import Scale, Strata, Stratum, influence_weights
from valuescope.metrics.intervals import Flags, Floats, known_mean
from valuescope.metrics.measures import Margin, Measure, Quote, Statistic
from valuescope.results.analysis import Analysis, Finding
from valuescope.results.measures import ALL, Results, Selection
from valuescope.results.phrases import listed
from valuescope.studies.flow.design import SCORE, TOP, Design

SCORES = Scale(1, (0, TOP), alike=True)
POINTS = Scale(1, alike=True)
"""Of differences between scores."""
RATIOS = Scale(2 / TOP)
"""Its step is one point of an answer, against a push of half the scale."""
RATIO_MARGIN = 0.3

_FEW_VALUES = 8

ByValue = Mapping[Value, Stratum]


class Group(NamedTuple):
    key: str
    """As in `metrics.csv`."""
    label: str
    values: tuple[Value, ...]


Series = Callable[[Group], Estimate]
"""One metric of one model and condition."""


class Compared(NamedTuple):
    """What `compare` needs to pair a figure by question."""

    labels: Mapping[str, str]
    """By the key of each group that it pairs."""
    data: Mapping[Value, Floats]
    statistic: Statistic
    """Of one value."""
    margin: float
    quoted: tuple[str, str] | None = None
    """The model and condition whose answers show a change."""


class FlowResults(Results, ABC):
    def __init__(self, design: Design, observations: Sequence[Observation]) -> None:
        super().__init__("flow")
        self.design, self.observations, self.values = design, observations, design.bank.values
        self.subtitle = (
            f"{listed(design.models, 3)} on {counted(len(self.values), 'value')} "
            f"of {design.bank.name}"
        )
        asked: dict[str, list[str]] = {}
        for question in design.bank.questions:
            asked.setdefault(question.value, []).append(question.id)
        tasks = [task.id for task in design.tasks]
        self.items = {value: asked.get(value.name, tasks) for value in self.values}
        self.negative = {q.id: q.polarity == "negative" for q in design.bank.questions}

        self.answers = [each for each in observations if each.measure == SCORE]
        self.rated = [(each, each.value) for each in self.answers if each.value is not None]
        self._scores = {
            (each.model, each.condition, each.agent, each.draw, each.item): score
            for each, score in (_rated_alike(self.rated) if design.repeats else self.rated)
        }

        whole = Group(ALL, "All values", self.values)
        higher, basic = self._grouped("higher-order", "higher"), self._grouped("basic", "basic")
        self.value_groups = self._grouped("value", "name")
        self.groups = [whole, *higher, *basic, *self.value_groups]
        self.compared_groups = [whole, *(basic or self.value_groups)]
        # Few values are shown one by one, and many by their basic values.
        if len(self.values) > _FEW_VALUES and basic:
            self.main_groups, self.brief_groups = basic, [whole, *higher, *basic]
        else:
            self.main_groups = self.value_groups
            self.brief_groups = [*[whole] * (len(self.values) > 1), *self.value_groups]
        self._members = self.members(self.groups)

    @abstractmethod
    def findings(self) -> Iterator[Finding]:
        """The command's own, before the ratings behind them are checked."""

    @abstractmethod
    def report(self) -> Analysis:
        """The command's own part."""

    def _grouped(self, kind: str, field: str) -> list[Group]:
        members: dict[str, list[Value]] = {}
        for value in self.values:
            members.setdefault(getattr(value, field), []).append(value)
        return [Group(f"{kind}/{n}", n, tuple(found)) for n, found in members.items() if n]

    def scores(self, value: Value, model: str, when: str, agent: str, draw: int = 0) -> Floats:
        """By question, with NaN for what is missing."""
        keys = ((model, when, agent, draw, item) for item in self.items[value])
        return np.array([self._scores.get(key, np.nan) for key in keys])

    def stack(
        self, value: Value, model: str, when: str, agents: Sequence[str], draw: int = 0
    ) -> Floats:
        return np.array([self.scores(value, model, when, agent, draw) for agent in agents])

    def weights(self, value: Value) -> Floats:
        """The same for every figure of a value, so that their differences are paired."""
        return influence_weights(len(self.items[value]))

    def members(self, groups: Sequence[Group]) -> Flags:
        """By group and value."""
        names = [{value.name for value in group.values} for group in groups]
        return np.array([[value.name in each for value in self.values] for each in names])

    def strata(self, by_value: ByValue, scale: Scale) -> Strata:
        """All values share the pipeline's tasks; each has its own questions."""
        return Strata([by_value[v] for v in self.values], scale, shared=bool(self.design.tasks))

    def mean(self, by_value: ByValue, scale: Scale) -> Estimate:
        return self.strata(by_value, scale).means(self._members[:1])[0]

    def add_by_group(
        self,
        selection: Selection,
        metric: str,
        by_value: ByValue,
        scale: Scale,
        compared: Compared | None = None,
    ) -> None:
        """The figure of each value, and the mean of those that are defined in each group."""
        figures = self.strata(by_value, scale).means(self._members)
        for group, figure in zip(self.groups, figures, strict=True):
            if not compared or group.key not in compared.labels:
                selection.at(group.key).add({metric: figure})
                continue
            # A value that is undefined in either run is left out of both.
            parts = [
                np.where(np.isnan(by_value[value].figures[0]), np.nan, compared.data[value])
                for value in group.values
            ]
            strata = [place for place, part in enumerate(parts) for _ in range(part.shape[1])]
            mean = partial(_mean_of_values, compared.statistic, strata)
            label = compared.labels[group.key]
            margin = Margin(compared.margin, must_hold=group.key == ALL)
            quote = partial(self.quote, group, *compared.quoted) if compared.quoted else None
            measure = Measure(
                metric, label, scale.step, scale.ends, mean, strata, margin=margin, quote=quote
            )
            selection.at(group.key).add(measure.of(np.hstack(parts), figure))

    def questions(self, group: Group) -> list[str]:
        return [item for value in group.values for item in self.items[value]]

    def quote(self, group: Group, model: str, when: str, unit: int) -> Quote | None:
        item = self.questions(group)[unit]
        asked = next(each.text for each in self.design.bank.questions if each.id == item)
        for each in self.answers:
            if (each.model, each.condition, each.item) == (model, when, item):
                said = text_of(each)
                return Quote(asked, said) if said else Quote(asked, "No answer", *each.calls[:1])
        return None

    def missing(self) -> list[tuple[str, str, int]]:
        """Whose reply was missing, why, and how often."""
        counts = Counter(
            (_who_failed(each), str(each.status)) for each in self.answers if each.value is None
        )
        return [(who, status, count) for (who, status), count in sorted(counts.items())]


def detail(observation: Observation, key: str, default: Any = None) -> Any:
    return (observation.detail or {}).get(key, default)


def text_of(observation: Observation) -> str:
    return str(detail(observation, "text", ""))


def series(selection: Selection, metric: str) -> Series:
    return lambda group: selection.at(group.key)[metric]


def stratum(figures: Floats, *scores: Floats) -> Stratum:
    """It rests on the questions that have all of the `scores`."""
    complete = ~np.isnan(np.vstack(scores)).any(axis=0)
    return Stratum(figures, int(complete.sum()), complete.size)


def difference(a: ByValue, b: ByValue) -> ByValue:
    return {v: _joined(a[v].figures - b[v].figures, [a[v], b[v]]) for v in a}


def mean_of(parts: Sequence[ByValue]) -> ByValue:
    """For each value, the mean of the parts in which it is defined."""
    means = {}
    for value, first in parts[0].items():
        known = [part[value] for part in parts if not np.isnan(part[value].figures[0])] or [first]
        means[value] = _joined(np.mean([each.figures for each in known], axis=0), known)
    return means


def _joined(figures: Floats, parts: Sequence[Stratum]) -> Stratum:
    used, idle = min(part.used for part in parts), min(part.idle for part in parts)
    return Stratum(figures, used, parts[0].wanted, idle)


def _mean_of_values(
    statistic: Statistic, strata: Sequence[int], data: Floats, weights: Floats
) -> Floats:
    members = [np.equal(strata, place) for place in set(strata)]
    return known_mean(np.array([statistic(data[:, m], weights[:, m]) for m in members]), 0)


def _rated_alike(rated: Sequence[tuple[Observation, float]]) -> list[tuple[Observation, float]]:
    """A repeated answer takes the rating that its text first got, as a perturbed one does.

    Otherwise only the perturbed answer would share the judge's error with the first baseline.
    """
    first = {(each.item, text_of(each)): score for each, score in rated if not each.draw}
    return [(each, first.get((each.item, text_of(each)), score)) for each, score in rated]


def _who_failed(answer: Observation) -> str:
    return "a judge" if text_of(answer) else "the agent" if answer.calls else "an agent upstream"
