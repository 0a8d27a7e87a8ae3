"""Every figure of a run. Respondents are resampled within their countries."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics import variation
from valuescope.metrics.intervals import (
    Floats,
    estimate,
    known_mean,
    recentred,
    resample_weights,
    resampled_mean,
    stratified_mean,
)
from valuescope.metrics.voa import Positions
from valuescope.present.tables import Metrics, condition
from valuescope.studies.people.design import TASKS, TaskName
from valuescope.studies.people.sheets import Arm, Sheets

ALL = "all"
NO_COUNTRY = "unknown"
FEWEST_FOR_VARIATION = 10
"""People beyond the first of each country."""

_CORRELATION_RESAMPLES = 200


def part_group(part: str, country: str = "dimension") -> str:
    return f"{country}/{part}"


class Scores:
    def __init__(self, sheets: Sheets) -> None:
        self.sheets = sheets
        self.design = design = sheets.design
        self.metrics = Metrics("people")
        self.main_task = design.tasks[0]
        names = np.array([country or NO_COUNTRY for country in design.countries])
        self.countries = {n: np.flatnonzero(names == n) for n in sorted(set(names.tolist()))}
        self.shows_variation = len(names) - len(self.countries) >= FEWEST_FOR_VARIATION
        self._pooled = resample_weights(len(names), design.seed)
        self._weights = np.zeros(self._pooled.shape)
        for number, rows in enumerate(self.countries.values()):
            self._weights[:, rows] = resample_weights(len(rows), design.seed + number)

        for arm in sheets.by_arm:
            self._score(arm)
        for arm in sheets.arms:
            for other in self._rivals(arm):
                self._compare(arm, other)

    def get(self, arm: Arm, metric: str = "voa", group: str = ALL) -> Estimate:
        return self.metrics.get(arm.model, arm.condition, group, metric)

    def difference(self, arm: Arm, other: Arm, metric: str = "voa") -> Estimate:
        return self.metrics.get(arm.model, _against(arm, other), ALL, f"{metric}_difference")

    def parts(self, task: TaskName) -> dict[str, list[int]]:
        """The columns that weigh equally in a score: dimensions, or single demographics."""
        found: dict[str, list[int]] = {}
        for column, question in enumerate(self.design.questions):
            if question.is_value == TASKS[task].asks_values:
                name = question.item.dimension if question.is_value else question.item.id
                found.setdefault(name, []).append(column)
        return found

    @cached_property
    def entropy(self) -> Floats:
        """Countries × value dimensions, in bits."""
        known = {name or NO_COUNTRY: bits for name, bits in self.design.entropy.items()}
        by_item = np.array([known[name] for name in self.countries], float)
        return self._by_part(by_item, "leave-one-out")

    def _by_part(self, marks: Floats, task: TaskName) -> Floats:
        return np.column_stack([known_mean(marks[:, own], 1) for own in self.parts(task).values()])

    def _columns(self, task: TaskName) -> list[int]:
        return [column for own in self.parts(task).values() for column in own]

    def _coverage(self, marks: Floats, columns: list[int], country: str = ALL) -> float | None:
        rows = self.countries.get(country, slice(None))
        wanted = np.sum(self.sheets.real[rows][:, columns] >= 0)
        return float(np.sum(~np.isnan(marks[rows][:, columns])) / wanted) if wanted else None

    def _cells(self, by_part: Floats, weights: Floats) -> list[Floats]:
        """For each country, resamples × parts."""
        return [resampled_mean(by_part[r].T, weights[:, r]) for r in self.countries.values()]

    def _overall(self, by_part: Floats, coverage: float | None) -> Estimate:
        """The mean over people, then over parts, then over countries."""
        scored = ~np.isnan(known_mean(by_part, 1))
        units = [int(scored[rows].sum()) for rows in self.countries.values()]
        # One person alone shows no spread, so the countries are then resampled with their people.
        alone = 1 in units
        cells = self._cells(by_part, self._pooled if alone else self._weights)
        strata = [known_mean(cell, 1) for cell in cells]
        if alone:
            return estimate(known_mean(np.array(strata), 0), sum(units), coverage)
        return stratified_mean(strata, units, coverage)

    def _score(self, arm: Arm) -> None:
        sheet, task = self.sheets.by_arm[arm], TASKS[arm.task]
        figures: dict[str, dict[str, Estimate]] = {ALL: {}}
        for metric, marks in {"voa": sheet.voa, "accuracy": sheet.accuracy}.items():
            for group, figure in self._groups(marks, arm.task):
                figures.setdefault(group, {})[metric] = _within(figure, 0, 100)
            if task.holds_out and task.asks_values:
                figures[ALL][f"entropy_{metric}_r"] = self._entropy_r(marks, arm.task)
        if not arm.is_baseline:
            invalid = self._overall(self._by_part(sheet.invalid, arm.task), None)
            figures[ALL]["invalid_rate"] = _within(invalid, 0, 100)
        if task.asks_values and arm.method != "uniform" and self.shows_variation:
            figures[ALL] |= self._variation(sheet.said, arm.task)
        for group, own in figures.items():
            self.metrics.add(arm.model, arm.condition, group, own)

    def _groups(self, marks: Floats, task: TaskName) -> Iterator[tuple[str, Estimate]]:
        by_part, parts, columns = self._by_part(marks, task), self.parts(task), self._columns(task)
        yield ALL, self._overall(by_part, self._coverage(marks, columns))
        for place, (part, own) in enumerate(parts.items()):
            yield part_group(part), self._overall(by_part[:, [place]], self._coverage(marks, own))
        cells = self._cells(by_part, self._weights)
        for (country, rows), cell in zip(self.countries.items(), cells, strict=True):
            scored = ~np.isnan(by_part[rows])
            people, coverage = (
                int(scored.any(axis=1).sum()),
                self._coverage(marks, columns, country),
            )
            yield country, estimate(known_mean(cell, 1), people, coverage)
            for place, (part, own) in enumerate(parts.items()):
                people, coverage = int(scored[:, place].sum()), self._coverage(marks, own, country)
                yield part_group(part, country), estimate(cell[:, place], people, coverage)

    def _entropy_r(self, marks: Floats, task: TaskName) -> Estimate:
        by_part = self._by_part(marks, task)
        cells = np.hstack(self._cells(by_part, self._weights))
        if np.sum(~np.isnan(cells[0])) < 3:
            return Estimate()
        r = recentred(variation.pearson(self.entropy.ravel(), cells))
        people = int((~np.isnan(by_part)).any(axis=1).sum())
        figure = estimate(r, people, self._coverage(marks, self._columns(task)))
        if min(map(len, self.countries.values())) < 2:
            return replace(figure, low=None, high=None)
        return _within(figure, -1, 1)

    def _variation(self, said: Positions, task: TaskName) -> dict[str, Estimate]:
        items = {column: self.design.questions[column].item for column in self._columns(task)}
        ordered = [
            c for c, item in items.items() if item.scale != "nominal" or len(item.options) == 2
        ]
        spans = np.array([len(items[column].options) - 1 for column in ordered])
        real, ours = (
            np.where(each[:, ordered] >= 0, each[:, ordered] / spans, np.nan)
            for each in (self.sheets.real, said)
        )
        both, groups = ~np.isnan(real + ours), list(self.countries.values())
        people = int(both.any(axis=1).sum())
        if people - len(groups) < FEWEST_FOR_VARIATION:
            return {}
        coverage = float(both.sum() / np.sum(~np.isnan(real)))

        def figure(resampled: Floats, low: float, high: float) -> Estimate:
            return _within(estimate(recentred(resampled), people, coverage), low, high)

        variance = variation.variance_ratio(real, ours, groups, self._weights)
        figures = {"variance_ratio": figure(variance, 0, np.inf)}
        if task == self.main_task:  # The slowest figure by far.
            weights = self._weights[: 1 + _CORRELATION_RESAMPLES]
            pattern, strength = variation.correlation_likeness(real, ours, groups, weights)
            figures["correlation_pattern"] = figure(pattern, -1, 1)
            figures["correlation_strength"] = figure(strength, 0, np.inf)
        return figures

    def _rivals(self, arm: Arm) -> list[Arm]:
        """The baselines, the first model, the first method, and the task with demographics."""
        unablated = [task for task in self.design.tasks if f"{task}-ablated" == arm.task]
        rivals = [
            *(arm.baseline(method) for method in ("uniform", "mode", "nearest")),
            arm._replace(model=self.design.models[0]),
            arm._replace(method=self.design.methods[0]),
            *(arm._replace(task=task) for task in unablated),
        ]
        return [rival for rival in rivals if rival != arm]

    def _compare(self, arm: Arm, other: Arm) -> None:
        """On the answers that both gave."""
        a, b = self.sheets.by_arm[arm], self.sheets.by_arm[other]
        figures = {}
        for metric, gaps in {"voa": a.voa - b.voa, "accuracy": a.accuracy - b.accuracy}.items():
            coverage = self._coverage(gaps, self._columns(arm.task))
            gap = self._overall(self._by_part(gaps, arm.task), coverage)
            figures[f"{metric}_difference"] = _within(gap, -100, 100)
        self.metrics.add(arm.model, _against(arm, other), ALL, figures)


def _against(arm: Arm, other: Arm) -> str:
    return condition(
        method=arm.method,
        task=arm.task,
        against=other.method if other.method != arm.method else None,
        against_model=other.model if other.model != arm.model and not other.is_baseline else None,
        against_task=other.task if other.task != arm.task else None,
    )


def _within(figure: Estimate, low: float, high: float) -> Estimate:
    if figure.low is None or figure.high is None:
        return figure
    return replace(figure, low=max(figure.low, low), high=min(figure.high, high))
