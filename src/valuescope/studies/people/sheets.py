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


class Arm(NamedTuple):
    model: str
    method: str
    task: TaskName

    @property
    def condition(self) -> str:
        return condition(method=self.method, task=self.task)

    @property
    def is_baseline(self) -> bool:
        return self.method in BASELINES

    def baseline(self, method: str) -> "Arm":
        return Arm(BASELINE, method, self.task)


@dataclass(frozen=True)
class Sheet:
    """People × questions, from 0 to 100. NaN where there is no real answer or no reply."""

    said: Positions
    voa: Floats
    accuracy: Floats
    invalid: Floats


class Sheets:
    def __init__(self, design: Design, observations: Iterable[Observation]) -> None:
        self.design = design
        self.real = np.array(design.real, np.int16)
        self._bins = [question.bins for question in design.questions]
        self._own_bins = [range(len(bins)) for bins in self._bins]
        self.arms = [
            Arm(model, method, task)
            for task in design.tasks
            for model in design.models
            for method in design.methods
        ]
        self.statuses: Counter[Status] = Counter()
        self.without_profile = 0
        self.by_arm = self._marked(observations)
        for task in design.tasks:
            nearest = design.nearest if TASKS[task].demographics else design.nearest_ablated
            self.by_arm[Arm(BASELINE, "uniform", task)] = self._uniform()
            self.by_arm[Arm(BASELINE, "mode", task)] = self._guessed(design.mode)
            self.by_arm[Arm(BASELINE, "nearest", task)] = self._guessed(nearest)

    def _marked(self, observations: Iterable[Observation]) -> dict[Arm, Sheet]:
        design = self.design
        rows = {id_: row for row, id_ in enumerate(design.ids)}
        items = [question.item for question in design.questions]
        places = [{option.code: n for n, option in enumerate(item.options)} for item in items]
        columns: dict[str, list[int]] = {}
        for column, item in enumerate(items):
            columns.setdefault(item.dimension, []).append(column)
        arms = {(arm.model, arm.condition): arm for arm in self.arms}
        said = {arm: np.full(self.real.shape, _NO_REPLY, np.int16) for arm in self.arms}
        words: dict[Arm, list[tuple[int, int, str]]] = {arm: [] for arm in self.arms}

        for seen in observations:
            if seen.measure != ANSWERS:
                continue
            detail = seen.detail or {}
            if detail.get("no_profile"):
                self.without_profile += 1
                continue
            self.statuses[seen.status] += 1
            if seen.status is Status.FAILED:
                continue
            arm, row, own = arms[seen.model, seen.condition], rows[seen.agent], columns[seen.item]
            codes = detail.get("codes", {})
            said[arm][row, own] = [places[c].get(codes.get(items[c].id), NO_ANSWER) for c in own]
            if design.paper_scoring and (given := detail.get("words")):
                words[arm] += [(row, c, given[items[c].id]) for c in own if items[c].id in given]
        return {arm: self._sheet(said[arm], said[arm], words[arm]) for arm in self.arms}

    def _sheet(
        self, said: Positions, exact: Positions, words: Iterable[tuple[int, int, str]] = ()
    ) -> Sheet:
        voa = matches(self.real, said, self._bins)
        for row, column, text in words:
            question, real = self.design.questions[column], self.real[row, column]
            if question.rule == "exact" and real >= 0:
                voa[row, column] = 100 * similar_words(text, question.item.options[real].label)
        marks = voa, matches(self.real, exact, self._own_bins), 100.0 * (said == NO_ANSWER)
        left_out = (said == _NO_REPLY) | (self.real < 0)
        return Sheet(said, *(np.where(left_out, np.nan, each) for each in marks))

    def _guessed(self, guesses: Guesses) -> Sheet:
        """A question that no training person answered is left out."""
        binned, exact = (np.array(each, np.int16) for each in (guesses.binned, guesses.exact))
        binned[binned == NO_ANSWER] = _NO_REPLY
        return self._sheet(binned, exact)

    def _uniform(self) -> Sheet:
        return Sheet(
            np.full(self.real.shape, _NO_REPLY, np.int16),
            chance(self.real, self._bins),
            chance(self.real, self._own_bins),
            np.where(self.real >= 0, 0.0, np.nan),
        )
