"""Every figure of a run."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from valuescope.core.observations import Estimate, condition
from valuescope.metrics import variation
from valuescope.metrics.figures import PERCENT
from valuescope.metrics.intervals import Ends, Floats, ratio
from valuescope.metrics.voa import Positions
from valuescope.results.tables import Metrics, defined
from valuescope.studies.people.config import TASKS, TaskName
from valuescope.studies.people.means import Means
from valuescope.studies.people.sheets import Arm, Sheets

ALL = "all"
NO_COUNTRY = "unknown"
FEWEST_FOR_VARIANCE, FEWEST_FOR_CORRELATIONS = 10, 40
"""People beyond the first of each country. With fewer, a correlation's noise cannot be told."""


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
        self.beyond_first = len(names) - len(self.countries)
        self._parts = {task: design.parts(task) for task in TASKS}
        self._citizens = np.array([names == name for name in self.countries], float)
        self._members = {
            task: _membership(parts.values(), len(design.questions))
            for task, parts in self._parts.items()
        }

        for arm in sheets.by_arm:
            self._score(arm)
        for arm in sheets.arms:
            for other in self._rivals(arm):
                self._compare(arm, other)

    def get(self, arm: Arm, metric: str = "voa", group: str = ALL) -> Estimate:
        return self.metrics.get(arm.model, arm.condition, group, metric)

    def difference(self, arm: Arm, other: Arm, metric: str = "voa") -> Estimate:
        return self.metrics.get(arm.model, _against(arm, other), ALL, f"{metric}_difference")

    @cached_property
    def entropy(self) -> Floats:
        """Countries × value dimensions, in bits."""
        known = {name or NO_COUNTRY: bits for name, bits in self.design.entropy.items()}
        by_item = np.array([known[name] for name in self.countries], float)
        return self._by_part(by_item, "leave-one-out")

    def _by_part(self, marks: Floats, task: TaskName) -> Floats:
        parts, known = self._members[task], ~np.isnan(marks)
        return ratio(np.where(known, marks, 0) @ parts, known @ parts)

    def _columns(self, task: TaskName) -> list[int]:
        return [column for own in self._parts[task].values() for column in own]

    def _coverages(self, marks: Floats, task: TaskName) -> Floats:
        """By country and part. The last row and column are for all of them."""
        parts = self._members[task]
        parts = np.column_stack([parts, parts.sum(axis=1)])
        people = np.vstack([self._citizens, self._citizens.sum(axis=0)])
        return ratio(people @ ~np.isnan(marks) @ parts, people @ (self.sheets.real >= 0) @ parts)

    def _means(self, marks: Floats, arm: Arm, ends: Ends = PERCENT) -> Means:
        sizes = np.array([len(own) for own in self._parts[arm.task].values()])
        # Uniform guessing is an expectation, in which no single answer can turn.
        steps = 100 / sizes * (arm.method != "uniform")
        return Means(self._by_part(marks, arm.task), list(self.countries.values()), steps, ends)

    def _score(self, arm: Arm) -> None:
        sheet, task = self.sheets.by_arm[arm], TASKS[arm.task]
        figures: dict[str, dict[str, Estimate]] = {ALL: {}}
        for metric, marks in {"voa": sheet.voa, "accuracy": sheet.accuracy}.items():
            means = self._means(marks, arm)
            for group, figure in self._groups(means, marks, arm.task):
                figures.setdefault(group, {})[metric] = figure
            if task.holds_out and task.asks_values:
                coverage = figures[ALL][metric].coverage
                figures[ALL][f"entropy_{metric}_r"] = self._entropy_r(means, coverage)
        if not arm.is_baseline:
            figures[ALL]["invalid_rate"] = self._means(sheet.invalid, arm).overall()
        if task.asks_values and arm.method != "uniform":
            figures[ALL] |= self._variation(sheet.said, arm.task)
        for group, own in figures.items():
            self.metrics.add(arm.model, arm.condition, group, own)

    def _groups(
        self, means: Means, marks: Floats, task: TaskName
    ) -> Iterator[tuple[str, Estimate]]:
        *by_part, (*by_country, overall) = (
            list(map(defined, own)) for own in self._coverages(marks, task).T.tolist()
        )
        yield ALL, means.overall(overall)
        yield from zip(self.countries, means.countries(by_country), strict=True)
        for place, part in enumerate(self._parts[task]):
            *by_cell, whole = by_part[place]
            yield part_group(part), means.part(place, whole)
            groups = [part_group(part, country) for country in self.countries]
            yield from zip(groups, means.cells(place, by_cell), strict=True)

    @property
    def shows_entropy_r(self) -> bool:
        return self.design.paper_scoring or self.beyond_first >= FEWEST_FOR_CORRELATIONS

    def _entropy_r(self, means: Means, coverage: float | None) -> Estimate:
        if not self.shows_entropy_r:
            return Estimate()
        return means.correlation(self.entropy, coverage, plain=self.design.paper_scoring)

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
        answers = variation.deviations(real, ours, list(self.countries.values()))
        figures = {}
        if answers.freedom >= FEWEST_FOR_VARIANCE:
            figures["variance_ratio"] = variation.variance_ratio(answers)
        if answers.freedom >= FEWEST_FOR_CORRELATIONS and task == self.main_task:
            pattern, strength = variation.correlation_likeness(answers)
            figures |= {"correlation_pattern": pattern, "correlation_strength": strength}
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
            coverage = defined(self._coverages(gaps, arm.task)[-1, -1])
            figures[f"{metric}_difference"] = self._means(gaps, arm, (-100, 100)).overall(coverage)
        self.metrics.add(arm.model, _against(arm, other), ALL, figures)


def _membership(parts: Collection[list[int]], questions: int) -> Floats:
    """Questions × parts: 1 where a question belongs."""
    member = np.zeros((questions, len(parts)))
    for place, columns in enumerate(parts):
        member[columns, place] = 1
    return member


def _against(arm: Arm, other: Arm) -> str:
    return condition(
        method=arm.method,
        task=arm.task,
        against=other.method if other.method != arm.method else None,
        against_model=other.model if other.model != arm.model and not other.is_baseline else None,
        against_task=other.task if other.task != arm.task else None,
    )
