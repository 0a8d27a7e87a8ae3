"""A flow run's scores, as arrays by question; and how figures of values add up to groups."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from valuescope.core.banks import Value
from valuescope.core.observations import Estimate
from valuescope.engine.records import Records
from valuescope.metrics.influence import Scale, Strata, Stratum, influence_weights
from valuescope.metrics.intervals import Flags, Floats
from valuescope.results.tables import Metrics
from valuescope.studies.flow.design import SCORE, TOP, Design
from valuescope.studies.flow.traces import learnt

ALL = "all"

SCORES = Scale(1, (0, TOP), alike=True)
POINTS = Scale(1, alike=True)
"""Of differences between scores."""
RATIOS = Scale(2 / TOP)
"""Its step is one point of an answer, against a push of half the scale."""


class Group(NamedTuple):
    key: str
    """As in `metrics.csv`."""
    name: str
    values: tuple[Value, ...]


class Sheet:
    def __init__(self, design: Design, records: Records) -> None:
        self.observations = list(records.observations())
        self.design = learnt(design, self.observations) if design.auxiliary else design
        self.values = design.bank.values
        self.metrics = Metrics("flow")
        asked: dict[str, list[str]] = {}
        for question in design.bank.questions:
            asked.setdefault(question.value, []).append(question.id)
        tasks = [task.id for task in design.tasks]
        self.items = {value: asked.get(value.name, tasks) for value in self.values}
        self._scores = {
            (seen.model, seen.condition, seen.agent, seen.draw, seen.item): seen.value
            for seen in self.observations
            if seen.value is not None and seen.measure == SCORE
        }
        if design.repeats:
            self._rate_repeats_alike()
        self._groups = [*self.wider_groups(), *self.groups("value")]
        self._members = self.members(self._groups)

    def _rate_repeats_alike(self) -> None:
        """A repeated answer takes the rating that its text first got, as a perturbed one does.

        Otherwise only the perturbed answer would share the judge's error with the first baseline.
        """
        rated = [
            (seen, (seen.item, (seen.detail or {}).get("text")), seen.value)
            for seen in self.observations
            if seen.value is not None and seen.measure == SCORE
        ]
        first = {said: score for seen, said, score in rated if not seen.draw}
        for seen, said, score in rated:
            key = (seen.model, seen.condition, seen.agent, seen.draw, seen.item)
            self._scores[key] = first.get(said, score)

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

    def stratum(self, figures: Floats, *scores: Floats) -> Stratum:
        complete = ~np.isnan(np.vstack(scores)).any(axis=0)
        return Stratum(figures, int(complete.sum()), complete.size)

    def groups(self, kind: str) -> list[Group]:
        """Of `value`, `basic` or `higher-order`."""
        field = {"value": "name", "basic": "basic", "higher-order": "higher"}[kind]
        members: dict[str, list[Value]] = {}
        for value in self.values:
            members.setdefault(getattr(value, field), []).append(value)
        return [Group(f"{kind}/{n}", n, tuple(found)) for n, found in members.items() if n]

    def wider_groups(self) -> list[Group]:
        whole = Group(ALL, "All values", self.values)
        return [whole, *self.groups("higher-order"), *self.groups("basic")]

    def members(self, groups: Sequence[Group]) -> Flags:
        """By group and value."""
        names = [{value.name for value in group.values} for group in groups]
        return np.array([[value.name in each for value in self.values] for each in names])

    def strata(self, by_value: Mapping[Value, Stratum], scale: Scale) -> Strata:
        """All values share the pipeline's tasks; each has its own questions."""
        return Strata([by_value[v] for v in self.values], scale, shared=bool(self.design.tasks))

    def add(
        self, model: str, when: str, metric: str, by_value: Mapping[Value, Stratum], scale: Scale
    ) -> None:
        """The figure of each value, and the mean of those that are defined in each group."""
        figures = self.strata(by_value, scale).means(self._members)
        for group, figure in zip(self._groups, figures, strict=True):
            self.metrics.add(model, when, group.key, {metric: figure})

    def mean(self, by_value: Mapping[Value, Stratum], scale: Scale) -> Estimate:
        return self.strata(by_value, scale).means(self._members[:1])[0]

    def statuses(self) -> Iterator[tuple[str, str, int]]:
        """Whose reply was missing, why, and how often."""
        counts = Counter(
            (_who(bool((seen.detail or {}).get("text")), bool(seen.calls)), str(seen.status))
            for seen in self.observations
            if seen.measure == SCORE and seen.value is None
        )
        return ((who, status, count) for (who, status), count in sorted(counts.items()))


def _who(answered: bool, asked: bool) -> str:
    return "a judge" if answered else "the agent" if asked else "an agent upstream"


def difference(a: Mapping[Value, Stratum], b: Mapping[Value, Stratum]) -> dict[Value, Stratum]:
    return {v: _joined(a[v].figures - b[v].figures, [a[v], b[v]]) for v in a}


def _joined(figures: Floats, parts: Sequence[Stratum]) -> Stratum:
    used, idle = min(part.used for part in parts), min(part.idle for part in parts)
    return Stratum(figures, used, parts[0].wanted, idle)


def mean_of(parts: Sequence[Mapping[Value, Stratum]]) -> dict[Value, Stratum]:
    """For each value, the mean of the parts in which it is defined."""
    means = {}
    for value, first in parts[0].items():
        known = [part[value] for part in parts if not np.isnan(part[value].figures[0])] or [first]
        figures = np.mean([each.figures for each in known], axis=0)
        means[value] = _joined(figures, known)
    return means
