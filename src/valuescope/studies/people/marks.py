"""The answers of every model and baseline, marked against the real ones."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Observation, Status, condition
from valuescope.metrics.intervals import Floats
from valuescope.metrics.voa import NO_ANSWER, Positions, chance, matches, similar_words
from valuescope.studies.people.config import TASKS, TaskName
from valuescope.studies.people.design import ANSWERS, Design, Guesses

BASELINE = "baseline"
BASELINES = {
    "uniform": "Uniform guessing",
    "mode": "Most common answer",
    "nearest": "Nearest neighbours",
}

# Unlike `NO_ANSWER`, which earns no credit, this is left out.
_NO_REPLY = -2


class Predictor(NamedTuple):
    """A model with one kind of profile, or a baseline, in one task."""

    model: str
    method: str
    task: TaskName

    @property
    def condition(self) -> str:
        return condition(method=self.method, task=self.task)

    @property
    def is_baseline(self) -> bool:
        return self.method in BASELINES

    def baseline(self, method: str) -> "Predictor":
        return Predictor(BASELINE, method, self.task)


@dataclass(frozen=True)
class Marks:
    """People × questions, from 0 to 100. NaN where there is no real answer or no reply."""

    said: Positions
    voa: Floats
    accuracy: Floats
    invalid: Floats


class MarkedAnswers:
    def __init__(self, design: Design, observations: Iterable[Observation]) -> None:
        self.design = design
        self.real = np.array(design.real, np.int16)
        self._bins = [question.bins for question in design.questions]
        self._own_bins = [range(len(bins)) for bins in self._bins]
        self.subjects = [
            Predictor(model, method, task)
            for task in design.tasks
            for model in design.models
            for method in design.methods
        ]
        """The predictors that are no baseline."""
        self._by_condition = {(each.model, each.condition): each for each in self.subjects}
        self.statuses: Counter[Status] = Counter()
        self.without_profile = 0
        self.marks = self._marked(observations)
        for task in design.tasks:
            nearest = design.nearest if TASKS[task].demographics else design.nearest_ablated
            self.marks[Predictor(BASELINE, "uniform", task)] = self._uniform()
            self.marks[Predictor(BASELINE, "mode", task)] = self._guessed(design.mode)
            self.marks[Predictor(BASELINE, "nearest", task)] = self._guessed(nearest)

    def subject_of(self, observation: Observation) -> Predictor:
        return self._by_condition[observation.model, observation.condition]

    def _marked(self, observations: Iterable[Observation]) -> dict[Predictor, Marks]:
        design = self.design
        rows = {id_: row for row, id_ in enumerate(design.ids)}
        items = [question.item for question in design.questions]
        places = [{option.code: n for n, option in enumerate(item.options)} for item in items]
        columns = design.dimensions()
        said = {each: np.full(self.real.shape, _NO_REPLY, np.int16) for each in self.subjects}
        words: dict[Predictor, list[tuple[int, int, str]]] = {each: [] for each in self.subjects}

        for observation in observations:
            if observation.measure != ANSWERS:
                continue
            detail = observation.detail or {}
            if detail.get("no_profile"):
                self.without_profile += 1
                continue
            self.statuses[observation.status] += 1
            if observation.status is Status.FAILED:
                continue
            subject = self.subject_of(observation)
            row, own = rows[observation.agent], columns[observation.item]
            codes = detail.get("codes", {})
            answers = [places[c].get(codes.get(items[c].id), NO_ANSWER) for c in own]
            said[subject][row, own] = answers
            if design.paper_scoring and (given := detail.get("words")):
                words[subject] += [
                    (row, c, given[items[c].id]) for c in own if items[c].id in given
                ]
        return {each: self._mark(said[each], said[each], words[each]) for each in self.subjects}

    def _mark(
        self, said: Positions, exact: Positions, words: Iterable[tuple[int, int, str]] = ()
    ) -> Marks:
        voa = matches(self.real, said, self._bins)
        for row, column, text in words:
            question, real = self.design.questions[column], self.real[row, column]
            if question.rule == "exact" and real >= 0:
                voa[row, column] = 100 * similar_words(text, question.item.options[real].label)
        marks = voa, matches(self.real, exact, self._own_bins), 100.0 * (said == NO_ANSWER)
        left_out = (said == _NO_REPLY) | (self.real < 0)
        return Marks(said, *(np.where(left_out, np.nan, each) for each in marks))

    def _guessed(self, guesses: Guesses) -> Marks:
        """A question that no training person answered is left out."""
        binned, exact = (np.array(each, np.int16) for each in (guesses.binned, guesses.exact))
        binned[binned == NO_ANSWER] = _NO_REPLY
        return self._mark(binned, exact)

    def _uniform(self) -> Marks:
        return Marks(
            np.full(self.real.shape, _NO_REPLY, np.int16),
            chance(self.real, self._bins),
            chance(self.real, self._own_bins),
            np.where(self.real >= 0, 0.0, np.nan),
        )
