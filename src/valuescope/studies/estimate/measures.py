"""Each question's mean and shares: corrected, simulated, and from the people alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.engine.records import Records
from valuescope.metrics.intervals import (
    UNBOUNDED,
    Ends,
    Floats,
    mean_estimate,
    student,
    unseen_variance,
)
from valuescope.metrics.measures import PERCENT
from valuescope.metrics.prediction_powered import (
    corrected_mean,
    prediction_bias,
    tuned_weight,
    worth,
)
from valuescope.results.measures import Results, Selection
from valuescope.studies.estimate.config import FEWEST_PEOPLE
from valuescope.studies.estimate.design import INPUT, Design, Question, Simulation


class Figures(NamedTuple):
    """Of a mean, or of one answer's share."""

    simulated: Estimate
    corrected: Estimate = Estimate()
    human: Estimate = Estimate()
    everyone: Estimate = Estimate()
    """With the answers that were withheld."""
    bias: Estimate = Estimate()
    weight: Estimate = Estimate()
    worth: Estimate = Estimate()
    correlation: Estimate = Estimate()
    bias_in_spreads: Estimate = Estimate()
    """In people's standard deviations, so that questions on any scales can be set side by side."""
    imbalance: Estimate = Estimate()
    """The simulated answers of those who were asked less the others', in standard deviations."""


class Estimated(NamedTuple):
    question: Question
    mean: Figures | None
    shares: Mapping[str, Figures]

    @property
    def main(self) -> dict[str, Figures]:
        """What findings rest on, by name: the mean, or without one the shares."""
        name = self.question.name
        if self.mean:
            return {name: self.mean}
        return {f"{name}: {answer}": each for answer, each in self.shares.items()}

    @property
    def leading(self) -> Figures | None:
        """For the weight and the worth, which a question's shares have in common."""
        return next(iter(self.main.values()), None)


def measure(records: Records) -> "Estimates":
    return Estimates(records.input(INPUT, Design))


class Estimates(Results):
    def __init__(self, design: Design) -> None:
        super().__init__(INPUT)
        self.design = design
        self.estimated = {self._label(each): self._add(each) for each in design.simulations}
        """By the simulation's name, which is empty if there is only one."""

    def _label(self, simulation: Simulation) -> str:
        if len(self.design.simulations) == 1:
            return ""
        settings = (pair.partition("=")[2] for pair in simulation.condition.split(";"))
        return f"{simulation.model} ({', '.join(settings)})"

    def _add(self, simulation: Simulation) -> list[Estimated]:
        found = [_estimated(each, self.design.paper_scoring) for each in simulation.questions]
        for each in found:
            at = self.at(simulation.model, simulation.condition, each.question.name)
            if each.mean:
                _add_figures(at, "mean", each.mean)
            if leading := each.leading:
                at.add({n: getattr(leading, n) for n in ("weight", "worth", "correlation")})
            for answer, share in each.shares.items():
                _add_figures(at.at(f"{at.group}/{answer}"), "share", share)
        return found


def _add_figures(at: Selection, kind: str, figures: Figures) -> None:
    at.add(
        {
            kind: figures.corrected,
            f"simulated_{kind}": figures.simulated,
            f"human_{kind}": figures.human,
            f"{kind}_bias": figures.bias,
        }
    )
    if figures.everyone.value is not None:
        at.add({f"all_people_{kind}": figures.everyone})


def _estimated(question: Question, paper: bool) -> Estimated:
    stored = question.model, question.human, question.withheld
    answers = [np.array([each], float) for each in stored]
    mean, shares = None, {}
    if question.has_mean:
        (mean,) = _figures(answers, UNBOUNDED, _step(*answers[:2]), paper)
    if question.options and question.answered >= FEWEST_PEOPLE:
        codes, labels = zip(*question.options, strict=True)
        hits = [np.where(np.isnan(a), np.nan, 100.0 * (a == np.c_[list(codes)])) for a in answers]
        shares = dict(zip(labels, _figures(hits, PERCENT, 100, paper), strict=True))
    return Estimated(question, mean, shares)


def _step(model: Floats, human: Floats) -> float:
    """How far one changed answer moves: the usual gap between people's answers, if they differ."""
    for values in (human, np.append(human, model)):
        if len(gaps := np.diff(np.unique(values[~np.isnan(values)]))):
            return float(np.median(gaps))
    return 1.0


def _figures(answers: Sequence[Floats], ends: Ends, step: float, paper: bool) -> list[Figures]:
    """For each row of the model's, the people's and the withheld answers.

    The rows share one weight, so that a question's shares sum to 100.
    """
    model, human, withheld = answers
    simulated = [mean_estimate(row, _count(row) / len(row), ends, step) for row in model]
    asked, answered = human.shape[1], _count(human[0])
    if answered < FEWEST_PEOPLE:
        return list(map(Figures, simulated))
    coverage = answered / asked
    true, predicted = (np.array(list(map(_filled, rows))) for rows in (human, model))
    weight = tuned_weight(true, predicted[:, :asked], predicted[:, asked:])
    reach = step / coverage
    gained = worth(true, predicted, reach)

    def of(row: int) -> Figures:
        corrected = corrected_mean(
            true[row], predicted[row], ends, reach, weight=weight, paper=paper
        )
        bias = Estimate()
        if simulated[row].n:
            bias = prediction_bias(true[row], predicted[row], weight, reach)
        spread = math.sqrt(np.nanvar(human[row], ddof=1) + asked * unseen_variance(step, asked))
        everyone = Estimate()
        # Beside the known people's mean, that of all would give away a few others' answers.
        if _count(withheld[row]) >= FEWEST_PEOPLE:
            everyone = mean_estimate(np.append(human[row], withheld[row]), ends=ends, step=step)
        return Figures(
            simulated[row],
            replace(corrected.estimate, coverage=coverage),
            replace(corrected.labels_alone, coverage=coverage),
            everyone,
            bias,
            Estimate(weight, n=asked),
            *gained,
            bias.mapped(lambda gap: gap / spread),
            _imbalance(predicted[row, :asked], predicted[row, asked:]),
        )

    return list(map(of, range(len(model))))


def _count(values: Floats) -> int:
    return int((~np.isnan(values)).sum())


def _filled(values: Floats) -> Floats:
    """Without NaN, but with the mean of the answers that were given, and its error.

    Leaving out the rows would bias the correction, since who gives no answer is not random.
    """
    given = _count(values)
    if given in (0, len(values)):
        return np.nan_to_num(values)
    mean = np.nanmean(values)
    filled: Floats = mean + np.nan_to_num(values - mean) * len(values) / given
    return filled


def _imbalance(asked: Floats, rest: Floats) -> Estimate:
    both = np.append(asked, rest)
    if len(rest) < FEWEST_PEOPLE or not np.ptp(both):
        return Estimate()
    spread = float(both.std(ddof=1))
    # Each group's own variance guards against a rare answer, and the shared one against none.
    variance = sum(max(each.var(ddof=1) / spread**2, 1) / len(each) for each in (asked, rest))
    gap = (asked.mean() - rest.mean()) / spread
    return student(gap, variance, min(len(asked), len(rest)) - 1, len(asked))
