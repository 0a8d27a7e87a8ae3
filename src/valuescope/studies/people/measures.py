"""Every figure of a run, for each model and each baseline."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

import numpy as np

from valuescope.core.observations import Estimate, Observation, condition
from valuescope.engine.records import Records
from valuescope.metrics import variation
from valuescope.metrics.intervals import Ends, Floats, ratio
from valuescope.metrics.measures import INVALID_RATE, PERCENT, Margin, Measure
from valuescope.metrics.voa import Positions
from valuescope.results.measures import ALL, Results, Selection
from valuescope.results.tables import defined
from valuescope.studies.people.config import TASKS, TaskName
from valuescope.studies.people.design import INPUT, Design
from valuescope.studies.people.marks import BASELINES, MarkedAnswers, Predictor
from valuescope.studies.people.means import Means, mean_of_countries, membership

NO_COUNTRY = "unknown"
FEWEST_FOR_VARIANCE, FEWEST_FOR_CORRELATIONS = 10, 40
"""People beyond the first of each country. With fewer, a correlation's noise cannot be told."""

_VOA = Measure(
    "voa", "Value orientation alignment (%)", ends=PERCENT, margin=Margin(5, must_hold=False)
)
_ACCURACY = Measure("accuracy", "Exact accuracy (%)", ends=PERCENT)


def part_group(part: str, country: str = "dimension") -> str:
    return f"{country}/{part}"


def measure(records: Records) -> "Likeness":
    return Likeness(records.input(INPUT, Design), records.observations())


class Likeness(Results):
    def __init__(self, design: Design, observations: Iterable[Observation]) -> None:
        super().__init__("people")
        self.design, self.observations = design, list(observations)
        self.marked = MarkedAnswers(design, self.observations)
        self.main_task = design.tasks[0]
        names = np.array([country or NO_COUNTRY for country in design.countries])
        self.countries = {n: np.flatnonzero(names == n) for n in sorted(set(names.tolist()))}
        self.beyond_first = len(names) - len(self.countries)
        self.shows_entropy_r = design.paper_scoring or self.beyond_first >= FEWEST_FOR_CORRELATIONS
        self._parts = {task: design.parts(task) for task in TASKS}
        self._in_country = membership(self.countries.values(), len(names))
        self._in_part = {
            task: membership(parts.values(), len(design.questions))
            for task, parts in self._parts.items()
        }

        for predictor in self.marked.marks:
            self._score(predictor)
        for subject in self.marked.subjects:
            for rival in self._rivals(subject):
                self._contrast(subject, rival)
        self.terms = {
            "their respondents": (design.fingerprint, design.ids, design.real),
            "their questions": design.questions,
        }

    def of(self, predictor: Predictor) -> Selection:
        return self.at(predictor.model, predictor.condition)

    def difference(self, subject: Predictor, rival: Predictor) -> Estimate:
        """In VOA."""
        return self._against(subject, rival)["voa_difference"]

    @cached_property
    def entropy(self) -> Floats:
        """Countries × value dimensions, in bits."""
        known = {name or NO_COUNTRY: bits for name, bits in self.design.entropy.items()}
        by_item = np.array([known[name] for name in self.countries], float)
        return self._by_part(by_item, "leave-one-out")

    def entropies(self) -> Iterator[tuple[str, str, float]]:
        """Each country and dimension with its entropy."""
        for country, entropies in zip(self.countries, self.entropy.tolist(), strict=True):
            for part, bits in zip(self._parts["leave-one-out"], entropies, strict=True):
                yield country, part, bits

    def _by_part(self, marks: Floats, task: TaskName) -> Floats:
        parts, known = self._in_part[task].T, ~np.isnan(marks)
        return ratio(np.nan_to_num(marks) @ parts, known @ parts)

    def _coverages(self, marks: Floats, task: TaskName) -> list[list[float | None]]:
        """By part and country. The last row and column are for all of them."""
        parts, people = (
            np.vstack([each, each.sum(axis=0)]) for each in (self._in_part[task], self._in_country)
        )
        usable = people @ ~np.isnan(marks) @ parts.T
        wanted = people @ (self.marked.real >= 0) @ parts.T
        return [list(map(defined, own)) for own in ratio(usable, wanted).T.tolist()]

    def _means(self, by_part: Floats, predictor: Predictor, ends: Ends = PERCENT) -> Means:
        sizes = self._in_part[predictor.task].sum(axis=1)
        # Uniform guessing is an expectation, in which no single answer can turn.
        steps = 100 / sizes * (predictor.method != "uniform")
        return Means(by_part, list(self.countries.values()), steps, ends)

    def _by_person(self, kind: Measure, by_part: Floats, figure: Estimate, step: float) -> Measure:
        """Two runs pair by respondent."""
        statistic = partial(mean_of_countries, list(self.countries.values()))
        return kind.of(
            by_part.T, figure, step=step, statistic=statistic, strata=self.design.countries
        )

    def _score(self, predictor: Predictor) -> None:
        own, marked, task = self.of(predictor), self.marked.marks[predictor], predictor.task
        one_answer, one_form = 100 / self._in_part[task].sum(), 100 / len(self._parts[task])
        groups = {}
        for kind, marks in ((_VOA, marked.voa), (_ACCURACY, marked.accuracy)):
            by_part = self._by_part(marks, task)
            means = self._means(by_part, predictor)
            groups[kind.name] = dict(self._groups(means, marks, task))
            overall = groups[kind.name].pop(ALL)
            compared = kind is _VOA and not predictor.is_baseline
            own.add(self._by_person(kind, by_part, overall, one_answer), compared=compared)
            if TASKS[task].holds_out and TASKS[task].asks_values:
                own.add({f"entropy_{kind.name}_r": self._entropy_r(means, overall.coverage)})
        if not predictor.is_baseline:
            invalid = self._by_part(marked.invalid, task)
            rate = self._means(invalid, predictor).overall()
            own.add(self._by_person(INVALID_RATE, invalid, rate, one_form))
        if TASKS[task].asks_values and predictor.method != "uniform":
            own.add(self._variation(marked.said, task))
        for group in groups[_VOA.name]:
            own.at(group).add({metric: figures[group] for metric, figures in groups.items()})

    def _groups(
        self, means: Means, marks: Floats, task: TaskName
    ) -> Iterator[tuple[str, Estimate]]:
        *by_part, (*by_country, overall) = self._coverages(marks, task)
        yield ALL, means.overall(overall)
        yield from zip(self.countries, means.countries(by_country), strict=True)
        for place, part in enumerate(self._parts[task]):
            *by_cell, whole = by_part[place]
            yield part_group(part), means.part(place, whole)
            groups = [part_group(part, country) for country in self.countries]
            yield from zip(groups, means.cells(place, by_cell), strict=True)

    def _entropy_r(self, means: Means, coverage: float | None) -> Estimate:
        if not self.shows_entropy_r:
            return Estimate()
        return means.correlation(self.entropy, coverage, plain=self.design.paper_scoring)

    def _variation(self, said: Positions, task: TaskName) -> dict[str, Estimate]:
        questions = self.design.questions
        items = {c: questions[c].item for own in self._parts[task].values() for c in own}
        ordered = [
            c for c, item in items.items() if item.scale != "nominal" or len(item.options) == 2
        ]
        spans = np.array([len(items[column].options) - 1 for column in ordered])
        real, ours = (
            np.where(each[:, ordered] >= 0, each[:, ordered] / spans, np.nan)
            for each in (self.marked.real, said)
        )
        answers = variation.deviations(real, ours, list(self.countries.values()))
        figures = {}
        if answers.freedom >= FEWEST_FOR_VARIANCE:
            figures["variance_ratio"] = variation.variance_ratio(answers)
        if answers.freedom >= FEWEST_FOR_CORRELATIONS and task == self.main_task:
            pattern, strength = variation.correlation_likeness(answers)
            figures |= {"correlation_pattern": pattern, "correlation_strength": strength}
        return figures

    def _rivals(self, subject: Predictor) -> list[Predictor]:
        """The baselines, the first model, the first method, and the task with demographics."""
        unablated = [task for task in self.design.tasks if f"{task}-ablated" == subject.task]
        rivals = [
            *map(subject.baseline, BASELINES),
            subject._replace(model=self.design.models[0]),
            subject._replace(method=self.design.methods[0]),
            *(subject._replace(task=task) for task in unablated),
        ]
        return [rival for rival in rivals if rival != subject]

    def _contrast(self, subject: Predictor, rival: Predictor) -> None:
        """On the answers that both gave."""
        a, b = self.marked.marks[subject], self.marked.marks[rival]
        for metric, gaps in {"voa": a.voa - b.voa, "accuracy": a.accuracy - b.accuracy}.items():
            means = self._means(self._by_part(gaps, subject.task), subject, (-100, 100))
            figure = means.overall(self._coverages(gaps, subject.task)[-1][-1])
            self._against(subject, rival).add({f"{metric}_difference": figure})

    def _against(self, subject: Predictor, rival: Predictor) -> Selection:
        another_model = rival.model != subject.model and not rival.is_baseline
        when = condition(
            method=subject.method,
            task=subject.task,
            against=rival.method if rival.method != subject.method else None,
            against_model=rival.model if another_model else None,
            against_task=rival.task if rival.task != subject.task else None,
        )
        return self.at(subject.model, when)
