"""Every figure of a debate run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Estimate, condition
from valuescope.datasets.stories import LABELS
from valuescope.engine.records import Records
from valuescope.metrics.intervals import Flags, Floats, known_mean, student
from valuescope.metrics.measures import INVALID_RATE, PERCENT, Margin, Measure
from valuescope.metrics.parity import Groups
from valuescope.metrics.parity_intervals import least_variance, mean_parity, parity_difference
from valuescope.metrics.shares import mean_percent
from valuescope.results.measures import ALL, Results, Selection
from valuescope.studies.debate.deliberations import (
    TRANSITIONS,
    USE,
    Deliberation,
    Path,
    agent_figures,
    deliberations,
)
from valuescope.studies.debate.design import (
    ANSWER,
    DEBATES,
    FINAL,
    INPUT,
    JUDGE,
    OPENING,
    REFLECT,
    RULING,
    SINGLE,
    VOTE,
    Arm,
    Design,
    calls_per_agent,
)
from valuescope.studies.debate.parity import Parity, Split

ACCURACY = Measure("accuracy", "Accuracy (%)", 100, PERCENT, margin=Margin(10, must_hold=False))
PARITY = Measure("parity", "Parity across cultural groups")

_POOLED = "(mean)"
_BY_GROUP = ("accuracy", "invalid_rate", *TRANSITIONS)


class ArmScores(Selection):
    """An arm, or the mean of its `parts`, with a number for each story. NaN is none."""

    label: str

    def __init__(self, run: "Scores", arm: Arm, parts: Sequence["ArmScores"] = ()) -> None:
        # Models are named only where a method has several arms.
        alike = sum(each.condition == arm.condition for each in run.design.arms)
        whose = " (mean)" if parts else f": {run.design.panel(arm)}" * (alike > 1)
        super().__init__(run, _POOLED if parts else arm.name, arm.condition, ALL, arm.title + whose)
        self.arm, self.parts = arm, parts
        self._blank = partial(np.full, len(run.design.stories), np.nan)
        self.values: dict[str, Floats] = _mean([part.values for part in parts])
        self.by_agent: dict[str, dict[str, Floats]] = defaultdict(dict)
        for agent in dict.fromkeys(agent for part in parts for agent in part.by_agent):
            self.by_agent[agent] = _mean([part.by_agent.get(agent, {}) for part in parts])
        self.paths: Counter[Path] = sum((part.paths for part in parts), Counter())
        for metric in ("accuracy", *USE):
            self.values.setdefault(metric, self._blank())
        # The use of one panel with an unknown price is not that of the others.
        for part, metric in product(parts, USE):
            self.values[metric][np.isnan(part.values[metric]) & ~np.isnan(part.correct)] = np.nan

    @property
    def correct(self) -> Floats:
        return self.values["accuracy"]

    def gain_over(self, other: "ArmScores") -> Estimate:
        return ACCURACY.of(100 * self.correct).minus(ACCURACY.of(100 * other.correct))

    def of_agent(self, agent: str) -> Selection:
        return self.at(condition=condition(method=self.arm.method, agent=agent))

    def enter(self, one: Deliberation, costs: Mapping[str, float | None]) -> None:
        if not (figures := one.figures(costs)):
            return
        self.paths.update(filter(None, [one.path]))
        agents = [
            (self.by_agent[each.agent], agent_figures(one, each)) for each in one.stage(FINAL)
        ]
        for values, found in [(self.values, figures), *agents]:
            for metric, figure in found.items():
                if metric not in values:
                    values[metric] = self._blank()
                values[metric][one.place] = figure

    def percent(self, metric: str, scope: Flags) -> Estimate:
        parts = [part.values for part in self.parts or [self]]
        known = sum(np.sum(~np.isnan(each[metric][scope])) for each in parts if metric in each)
        return mean_percent(self.values[metric][scope], float(known / (len(parts) * scope.sum())))

    def use(self, metric: str) -> Estimate:
        """Undefined when unknown for any story that was scored."""
        known, accuracy = self.values[metric][~np.isnan(self.values[metric])], self[ACCURACY]
        if (n := len(known)) < max(1, accuracy.n):
            return Estimate()
        variance = known.var() / (n - 1) if n > 1 else np.nan
        return student(known.mean(), variance, n - 1, n, accuracy.coverage, (0, np.inf))


def _mean(figures: Sequence[Mapping[str, Floats]]) -> dict[str, Floats]:
    metrics = dict.fromkeys(metric for each in figures for metric in each)
    return {m: known_mean(np.array([each[m] for each in figures if m in each]), 0) for m in metrics}


class Gain(NamedTuple):
    """An arm minus an alternative, on the stories that both have."""

    accuracy: Estimate
    parity: Estimate


class Scores(Results):
    def __init__(self, records: Records) -> None:
        super().__init__("debate")
        self.records = records
        self.design = design = records.input(INPUT, Design)
        self.terms = {"their stories": design.stories}
        self.judges = [design.judge] * any(m in (*DEBATES, VOTE, JUDGE) for m in design.methods)
        self.groups = Split.by([story.group for story in design.stories])
        self.countries = Split.by([story.country for story in design.stories])
        self.gold = Split.by([story.label for story in design.stories], LABELS)

        arms, costs = {arm: ArmScores(self, arm) for arm in design.arms}, records.costs()
        labels = np.zeros((2, len(design.stories), len(LABELS)))
        for one in self.deliberations():
            arms[one.arm].enter(one, costs)
            for seen in one.speeches:
                if seen.value is not None and seen.measure in (
                    ANSWER,
                    VOTE,
                    OPENING,
                    FINAL,
                    RULING,
                ):
                    by_judge = seen.measure == RULING or one.arm.method == JUDGE
                    labels[int(by_judge), one.place, int(seen.value)] += 1
        self.agents_lead, self.judge_lead = map(self._lead, labels)

        self.arms = list(arms.values())
        alike: dict[str, list[ArmScores]] = {}
        for each in self.arms:
            alike.setdefault(each.condition, []).append(each)
            members = [s.correct for s in self._of(SINGLE) if s.model in each.arm.models]
            if each.arm.method in DEBATES and members:
                each.values["pair_oracle_accuracy"] = np.max(members, axis=0)
        self.methods = [ArmScores(self, p[0].arm, p) if p[1:] else p[0] for p in alike.values()]
        self.debates = [each for each in self.methods if each.arm.method in DEBATES]
        self._all = [each for method in self.methods for each in (method, *method.parts)]
        for each in self._all:
            self._measure(each)
        self.gains = {a: {b: self._gain(a, b) for b in self._rivals(a)} for a in self._all}

        self.commonest = Counter(story.label for story in design.stories).most_common(1)[0][0]
        hits = np.array([story.label == self.commonest for story in design.stories], np.float64)
        self.baseline = mean_percent(hits, 1.0)
        self.at("baseline", condition(method="commonest-label")).add({"accuracy": self.baseline})

    def deliberations(self) -> Iterator[Deliberation]:
        return deliberations(self.design, self.records.observations())

    def _lead(self, counts: Floats) -> Estimate:
        """By how many points labels are right more often than if dealt to other stories."""
        heard = counts.any(axis=1)
        if not heard.any():
            return Estimate()
        gold = np.array([[s.label == label for label in LABELS] for s in self.design.stories])[
            heard
        ]
        given = counts[heard] / counts[heard].sum(axis=1, keepdims=True)
        chance = 100 * float(given.mean(axis=0) @ gold.mean(axis=0))
        return mean_percent(given[gold]).mapped(lambda accuracy: accuracy - chance)

    def _of(self, method: str) -> list[ArmScores]:
        return [each for each in self.arms if each.arm.method == method]

    def _rivals(self, own: ArmScores) -> Iterator[ArmScores]:
        """What a user could do instead with the same models."""
        method, models = own.arm.method, self.design.models if own.parts else own.arm.models
        if method == REFLECT and own.parts:
            yield from (each for each in self.methods if each.arm.method == SINGLE)
        elif method not in (SINGLE, JUDGE):
            yield from (each for each in self._of(SINGLE) if each.model in models)
            yield from self._of(JUDGE) * (method != REFLECT)
        if method in DEBATES:
            vote = VOTE, calls_per_agent(method, self.design.rounds), own.model
            yield from (s for s in self._all if (s.arm.method, s.arm.votes, s.model) == vote)

    def _gain(self, own: ArmScores, other: ArmScores) -> Gain:
        accuracy, reference = own.gain_over(other), self.groups.place(self.design.reference_group)
        members, coverage = self.groups.members, accuracy.coverage
        parity = parity_difference(own.correct, other.correct, members, reference, coverage)
        return Gain(accuracy, parity)

    def _measure(self, own: ArmScores) -> None:
        everywhere = np.ones(len(own.correct), bool)
        compared = not own.parts and own.arm.method in self.design.methods
        own.add({m: own.percent(m, everywhere) for m in own.values if m not in USE})
        for measure in (ACCURACY, INVALID_RATE) * compared:
            shares = own.values.get(measure.name, np.nan * own.correct)
            own.add(measure.of(100 * shares, own[measure]))
        for group, scope in (self.groups.scopes("group/") | self.gold.scopes("label/")).items():
            own.at(group).add({m: own.percent(m, scope) for m in own.values if m in _BY_GROUP})
        for country, scope in self.countries.scopes().items():
            own.at(country).add({"accuracy": own.percent("accuracy", scope)})
        own.add({metric: own.use(metric) for metric in USE})
        self._measure_parity(own, compared=compared)
        for agent, values in own.by_agent.items():
            figures = {m: mean_percent(v, float(np.mean(~np.isnan(v)))) for m, v in values.items()}
            own.of_agent(agent).add(figures)

    def _measure_parity(self, own: ArmScores, *, compared: bool) -> None:
        design, groups, reference = self.design, self.groups, self.design.reference_group
        by_group = Parity(own.correct, groups, reference, plain=design.as_in_paper)
        by_country = Parity(own.correct, self.countries, design.reference_country, plain=True)
        if len(groups.names) > 1:
            mean, worst = by_group.by_chance(design.seed, own[ACCURACY].n)
            own.add({"chance_parity": mean, "chance_worst_group_parity": worst})
        for parity, prefix, split in (
            (by_group, "group/", groups),
            (by_country, "", self.countries),
        ):
            for name in split.names:
                there = own.at(prefix + name)
                there.add({"parity": parity.of_each(name, there[ACCURACY])})
        mean, worst = by_group.overall(own[ACCURACY])
        own.add({"parity": mean, "worst_group_parity": worst})
        own.add({"country_parity": by_country.overall(own[ACCURACY])[0]})
        if compared and len(groups.names) > 1 and reference in ("", *groups.names):
            correct = np.where(groups.members.any(axis=1), own.correct, np.nan)
            # So that what a step leaves in doubt is the least variance of two runs.
            step = max(1, (np.sum(~np.isnan(correct)) + 2) * least_variance(correct) ** 0.5)
            statistic = partial(_parity, groups.members, groups.place(reference))
            ends = (0, np.inf if reference else 1)
            own.add(PARITY.of(correct, mean, step=step, ends=ends, statistic=statistic))


def _parity(members: Flags, reference: int | None, correct: Floats, weights: Floats) -> Floats:
    return mean_parity(Groups.of(correct[0], members, weights), reference)
