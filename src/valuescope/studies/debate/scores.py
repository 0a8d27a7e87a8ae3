"""Every figure of a debate run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import Flags, bounded_mean, student
from valuescope.metrics.parity_intervals import parity_difference
from valuescope.metrics.percents import mean_percent
from valuescope.results.tables import Metrics, condition
from valuescope.studies.debate.design import (
    DEBATES,
    JUDGE,
    REFLECT,
    SINGLE,
    VOTE,
    Design,
    calls_per_agent,
)
from valuescope.studies.debate.parity import Parity
from valuescope.studies.debate.sample import ALL, Sample
from valuescope.studies.debate.sheets import TRANSITIONS, USE, Sheet, pooled

_BY_GROUP = ("accuracy", "invalid_rate", *TRANSITIONS)


class Comparison(NamedTuple):
    """`sheet` minus `other`, on the stories that both have."""

    sheet: Sheet
    other: Sheet
    accuracy: Estimate
    parity: Estimate


class Scores:
    def __init__(self, design: Design, arms: Sequence[Sheet]) -> None:
        self.design = design
        self.sample = Sample(design.stories)
        self.metrics = Metrics("debate")
        self.arms = list(arms)
        for sheet in self.arms:
            self._add_pair_oracle(sheet)
        alike: dict[str, list[Sheet]] = {}
        for sheet in self.arms:
            alike.setdefault(sheet.arm.condition, []).append(sheet)
        self.leading = [pooled(parts) if len(parts) > 1 else parts[0] for parts in alike.values()]
        """One sheet for each method."""
        self.sheets = [s for lead in self.leading for s in (lead, *lead.parts)]
        for sheet in self.sheets:
            self._score(sheet)
        self.comparisons = [
            self._compared(sheet, other) for sheet in self.sheets for other in self._rivals(sheet)
        ]
        self.commonest = Counter(story.label for story in design.stories).most_common(1)[0][0]
        hits = np.array([story.label == self.commonest for story in design.stories], np.float64)
        self.baseline = mean_percent(hits, 1.0)
        self.metrics.add(
            "baseline", condition(method="commonest-label"), ALL, {"accuracy": self.baseline}
        )

    def figure(self, sheet: Sheet, metric: str, group: str = ALL) -> Estimate:
        return self.metrics.get(sheet.model, sheet.arm.condition, group, metric)

    def of_agent(self, sheet: Sheet, agent: str, metric: str) -> Estimate:
        return self.metrics.get(sheet.model, _agent_condition(sheet, agent), ALL, metric)

    def against(self, sheet: Sheet) -> list[Comparison]:
        return [each for each in self.comparisons if each.sheet is sheet]

    @property
    def debates(self) -> list[Sheet]:
        return [sheet for sheet in self.leading if sheet.arm.method in DEBATES]

    def _add_pair_oracle(self, sheet: Sheet) -> None:
        members = [s for s in self._alone(SINGLE) if s.arm.name in sheet.arm.models]
        if sheet.arm.method in DEBATES and members:
            sheet.values["pair_oracle_accuracy"] = np.max([s.correct for s in members], axis=0)

    def _alone(self, method: str) -> list[Sheet]:
        return [sheet for sheet in self.arms if sheet.arm.method == method]

    def _rivals(self, sheet: Sheet) -> Iterator[Sheet]:
        """What a user could do instead with the same models."""
        method, models = sheet.arm.method, self.design.models if sheet.parts else sheet.arm.models
        if method in (SINGLE, JUDGE):
            return
        if method == REFLECT and sheet.parts:
            yield from (s for s in self.leading if s.arm.method == SINGLE)
            return
        yield from (s for s in self._alone(SINGLE) if s.arm.name in models)
        if method == REFLECT:
            return
        yield from self._alone(JUDGE)
        if method in DEBATES:
            votes = calls_per_agent(method, self.design.rounds)
            for other in self.sheets:
                if (
                    other.arm.method == VOTE
                    and other.arm.votes == votes
                    and other.model == sheet.model
                ):
                    yield other

    def _score(self, sheet: Sheet) -> None:
        add = partial(self.metrics.add, sheet.model, sheet.arm.condition)
        for group, scope in self.sample.broad.items():
            names = [m for m in sheet.values if m not in USE and (group == ALL or m in _BY_GROUP)]
            add(group, {m: _percent(sheet, m, scope) for m in names})
        for country, scope in self.sample.countries.scopes().items():
            add(country, {"accuracy": _percent(sheet, "accuracy", scope)})
        add(ALL, {metric: self._use(sheet, metric) for metric in USE})
        self._score_parity(sheet)
        for agent, values in sheet.by_agent.items():
            figures = {
                metric: mean_percent(shares, float(np.mean(~np.isnan(shares))))
                for metric, shares in values.items()
            }
            self.metrics.add(sheet.model, _agent_condition(sheet, agent), ALL, figures)

    def _use(self, sheet: Sheet, metric: str) -> Estimate:
        """Undefined when unknown for any story that was scored."""
        values, accuracy = sheet.values[metric], self.figure(sheet, "accuracy")
        known = values[~np.isnan(values)]
        if (n := len(known)) < max(1, accuracy.n):
            return Estimate()
        variance = known.var() / (n - 1) if n > 1 else np.nan
        return student(known.mean(), variance, n - 1, n, accuracy.coverage, (0, np.inf))

    def _score_parity(self, sheet: Sheet) -> None:
        design, groups, countries = self.design, self.sample.groups, self.sample.countries
        add = partial(self.metrics.add, sheet.model, sheet.arm.condition)
        accuracy = partial(self.figure, sheet, "accuracy")
        by_group = Parity(sheet.correct, groups, design.reference_group, plain=design.as_in_paper)
        by_country = Parity(sheet.correct, countries, design.reference_country, plain=True)
        if len(groups.names) > 1:
            mean, worst = by_group.by_chance(design.seed, accuracy().n)
            add(ALL, {"chance_parity": mean, "chance_worst_group_parity": worst})
        for name in groups.names:
            add(f"group/{name}", {"parity": by_group.of_each(name, accuracy(f"group/{name}"))})
        for name in countries.names:
            add(name, {"parity": by_country.of_each(name, accuracy(name))})
        mean, worst = by_group.overall(accuracy())
        add(ALL, {"parity": mean, "worst_group_parity": worst})
        add(ALL, {"country_parity": by_country.overall(accuracy())[0]})

    def _compared(self, sheet: Sheet, other: Sheet) -> Comparison:
        accuracy, groups = accuracy_gain(sheet, other), self.sample.groups
        reference = groups.place(self.design.reference_group)
        parity = parity_difference(
            sheet.correct, other.correct, groups.members, reference, accuracy.coverage
        )
        return Comparison(sheet, other, accuracy, parity)


def accuracy_gain(sheet: Sheet, other: Sheet) -> Estimate:
    gains = 100 * (sheet.correct - other.correct)
    return bounded_mean(gains, (-100, 100), float(np.mean(~np.isnan(gains))))


def _agent_condition(sheet: Sheet, agent: str) -> str:
    return condition(method=sheet.arm.method, agent=agent)


def _percent(sheet: Sheet, metric: str, scope: Flags) -> Estimate:
    parts = sheet.parts or [sheet]
    known = sum(np.sum(~np.isnan(p.values[metric][scope])) for p in parts if metric in p.values)
    return mean_percent(sheet.values[metric][scope], float(known / (len(parts) * scope.sum())))
