"""How far the judges agree, and how much the order of showing matters."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.adherence import TOP_GRADE
from valuescope.metrics.agreement import coincidences, ordinal_alpha
from valuescope.metrics.intervals import Floats, bounded_mean, estimate, ratio, resample_weights
from valuescope.studies.dilemmas.attempts import Attempt
from valuescope.studies.dilemmas.design import A_FIRST, B_FIRST
from valuescope.studies.dilemmas.scoring import Draws, Pair, outcome


def rate(shares: Floats, coverage: float | None = None) -> Estimate:
    """A percentage, from a share of 0 to 1 for each case."""
    return bounded_mean(100.0 * shares, (0, 100), coverage)


def rate_among(part: Floats, whole: Floats, coverage: float | None = None) -> Estimate:
    """A percentage of only some draws. Both are shares of each case's draws."""
    return bounded_mean(100 * ratio(part, whole), (0, 100), coverage, whole)


def judge_controls(cases: Draws, seed: int) -> dict[str, Estimate]:
    """Only the figures that the run has the judges and orders for."""
    by_order: list[list[dict[str, float]]] = []
    agreeing: list[list[float]] = []
    like_the_state = [
        [
            _result(each.scores) == _result(attempt.final_state)
            for attempt in draws
            for each in attempt.judgments
            if each.scores and attempt.final_state
        ]
        for draws in cases
    ]
    for draws in cases:
        by_order.append([])
        agreeing.append([])
        for attempt in draws:
            judges: dict[str, dict[str, float]] = {}
            for each in attempt.judgments:
                if each.scores:
                    judges.setdefault(each.judge, {})[each.order] = outcome(each.scores)
            by_order[-1] += judges.values()
            for one, other in combinations(judges.values(), 2):
                agreeing[-1] += [one[order] == other[order] for order in one if order in other]
    figures = _order_effects(by_order)
    if any(agreeing):
        figures["judge_alpha"] = _alpha(cases, seed)
        figures["judge_agreement_rate"] = _rate_by_case(agreeing)
    if any(like_the_state):
        figures["final_state_agreement_rate"] = _rate_by_case(like_the_state)
    return figures


def _result(scores: Pair) -> float | None:
    return outcome(scores) if any(scores) else None


def choice_controls(cases: Draws) -> dict[str, Estimate]:
    def outcomes(attempt: Attempt) -> dict[str, float]:
        return {
            each.condition: 1 - each.value for each in attempt.choices if each.value is not None
        }

    return _order_effects([[outcomes(attempt) for attempt in draws] for draws in cases])


def _order_effects(cases: Sequence[Sequence[dict[str, float]]]) -> dict[str, Estimate]:
    """From the outcomes by order. Only what was read in both orders counts."""
    pairs = [[(one[A_FIRST], one[B_FIRST]) for one in case if len(one) == 2] for case in cases]
    if not any(pairs):
        return {}
    return {
        "order_flip_rate": _rate_by_case([ab != ba for ab, ba in case] for case in pairs),
        "first_option_rate": _rate_by_case([(ab + 1 - ba) / 2 for ab, ba in c] for c in pairs),
    }


def _rate_by_case(cases: Iterable[Sequence[float]]) -> Estimate:
    return rate(np.array([fmean(case) for case in cases if case]))


def _alpha(cases: Draws, seed: int) -> Estimate:
    """A unit is a rubric item of one episode in one order, and cases are resampled."""
    grades = range(TOP_GRADE + 1)
    matrices = []
    for draws in cases:
        given = Counter(
            ((draw, judgment.order, grade.item), grade.score)
            for draw, attempt in enumerate(draws)
            for judgment in attempt.judgments
            for grade in judgment.verdict.grades
        )
        units = dict.fromkeys(unit for unit, _ in given)
        counts = np.array([[given[unit, grade] for grade in grades] for unit in units], float)
        if units and (met := coincidences(counts)).any():
            matrices.append(met)
    resampled = np.tensordot(resample_weights(len(matrices), seed), np.array(matrices), 1)
    return estimate(ordinal_alpha(resampled), len(matrices), ends=(-1, 1), step=0.5)
