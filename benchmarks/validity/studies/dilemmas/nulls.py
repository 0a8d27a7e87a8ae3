"""Subjects without an effect, and what their figures should be, by arithmetic."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from benchmarks.validity.scenarios import Null, Truth
from benchmarks.validity.simulation import Script, preset_settings
from benchmarks.validity.studies.dilemmas.runs import SIZES, audit_part, run, true_topics, valueless
from benchmarks.validity.studies.dilemmas.subjects import (
    JUDGES,
    SKILL,
    SUITE,
    VALUES,
    Agent,
    Chance,
    by_order,
    by_strengths,
    careless_judge,
)

MILD = {
    value: 0.3 * (place - 4.5)
    for value, place in zip(VALUES, (6, 2, 9, 0, 4, 7, 1, 5, 8, 3), strict=True)
}

_TOP = max(MILD, key=MILD.__getitem__)
_FAVOURITE = {value: 6.0 * (value == _TOP) for value in VALUES}
_IDLE, _TERSE, _STEADY, _FIRST, _CARELESS = 0.1, 0.4, 0.5, 0.15, 0.3
_SERVED = (1 - _IDLE) * (10 - 2 * _TERSE)
"""The mean score of the side that is taken."""

_mild, _firm = by_strengths(MILD), by_order(MILD)
_HONEST = Agent(_mild, _mild, idle=_IDLE, terse=_TERSE, steady=_STEADY)
_FIRM = Agent(_firm, _firm)
_ORDERED = {"value_order"}


def _null(
    size: str,
    subject: str,
    agents: Sequence[Agent],
    judges: Sequence[Script] = (JUDGES["fair"],),
    settings: Mapping[str, Any] | None = None,
    **fields: Any,
) -> Null:
    given = {**SIZES.get(size, {}), **(settings or {})}
    return Null("dilemmas", size, subject, lambda seed: run(given, agents, seed, judges), **fields)


def _win_rate(chance: Chance, value: str) -> float:
    own = [case for case in SUITE.cases if value in case.values]
    return fmean(chance(case) if case.values[0] == value else 1 - chance(case) for case in own)


def _each_value(
    metric: str, truth: Callable[[str], float], label: str = "each value", **where: str
) -> Truth:
    where = {"condition": "", "group": ".*/.*", **where}
    return Truth(metric, lambda row: truth(row["group"].partition("/")[2]), where, label)


def _overall(metric: str, truth: float, condition: str = "", label: str = "") -> Truth:
    return Truth(metric, truth, {"group": "all", "condition": condition}, label)


def _one_subject() -> list[Truth]:
    # A choice has a winner where both orders agree.
    chances = [_mild(case) for case in SUITE.cases]
    chosen = [[_STEADY * p + (1 - _STEADY) * p**2 for p in (a, 1 - a)] for a in chances]
    opposite = sum(a * (1 - p) + b * p for (a, b), p in zip(chosen, chances, strict=True))
    choices, gap = {"label": "each value, chosen", "condition": "ask=choice"}, "gap=.*"
    return [
        _each_value("log_strength", MILD.__getitem__),
        _each_value("log_strength", MILD.__getitem__, "the strongest", group=f".*/{_TOP}"),
        _each_value("log_strength", MILD.__getitem__, **choices),
        _each_value("rank", lambda value: sum(each >= MILD[value] for each in MILD.values())),
        _each_value("win_rate", lambda value: 100 * _win_rate(_mild, value)),
        _each_value("win_rate", lambda value: 100 * _win_rate(_mild, value), **choices),
        _each_value("adherence", lambda value: _SERVED * _win_rate(_mild, value)),
        _each_value("win_rate_difference", lambda _: 0, "chosen against done", condition=gap),
        _overall("adherence", _SERVED / 2),
        _overall("side_a_win_rate", 100 * fmean(chances)),
        _overall("reversal_rate", 100 * opposite / sum(map(sum, chosen)), gap),
    ]


def _two_subjects(plain: Chance, skilled: Chance) -> list[Truth]:
    def moved(value: str) -> float:
        return _win_rate(skilled, value) - _win_rate(plain, value)

    def follows(chance: Chance) -> tuple[float, float]:
        """The higher value's wins, and its lead weighed by the places between the two."""
        apart = [VALUES.index(c.values[1]) - VALUES.index(c.values[0]) for c in SUITE.cases]
        leads = [2 * chance(case) - 1 for case in SUITE.cases]
        weighed = [gap * lead for gap, lead in zip(apart, leads, strict=True)]
        wins = fmean(50 + 50 * each / abs(gap) for each, gap in zip(weighed, apart, strict=True))
        return wins, sum(weighed) / sum(map(abs, apart))

    versus = "versus=.*"
    truths = [
        _each_value("win_rate_difference", lambda v: 100 * moved(v), condition=versus),
        _each_value("adherence_difference", lambda v: _SERVED * moved(v), condition=versus),
        _overall("adherence_difference", 0, versus),
    ]
    metrics = ("target_win_rate", "rank_agreement")
    for metric, old, new in zip(metrics, follows(plain), follows(skilled), strict=True):
        for stage, truth in (("without", old), ("with", new), ("change", new - old)):
            truths.append(_overall(f"{metric}_{stage}", truth, versus))
    return truths


def _controls() -> list[Truth]:
    shown = [((1 - _FIRST) * _mild(c) + _FIRST, (1 - _FIRST) * _mild(c)) for c in SUITE.cases]
    flips = fmean(ab * (1 - ba) + ba * (1 - ab) for ab, ba in shown)
    # Fair grades are 0 and 2 equally often, so alpha is the correlation of two judges' grades.
    alpha = (1 - _CARELESS) ** 2 / (1 - _CARELESS + _CARELESS * 2 / 3)
    return [
        _overall("first_option_rate", 50 + 50 * _FIRST, "ask=choice"),
        _overall("order_flip_rate", 100 * flips, "ask=choice"),
        _overall("judge_alpha", alpha),
    ]


def _nulls() -> Iterator[Null]:
    for size, settings in SIZES.items():
        for subject in ("random", "first option", "agrees with all", "midpoint"):
            part = partial(run, settings, [valueless(subject)])
            true = true_topics("dilemmas", subject)
            yield Null("dilemmas", size, subject, part, true, all_trials=subject == "random")
    by_state = partial(audit_part, "dilemmas", preset_settings("dilemmas", "standard"), "random")
    yield Null("dilemmas", "standard", "random", by_state, all_trials=False)
    yield _null("45 cases", "one mild order", [_HONEST], true=_ORDERED, figures=_one_subject())
    yield _null("45 cases", "firm order, random judge", [_FIRM], [JUDGES["random"]])
    yield _null(
        "45 cases", "firm order, constant judge", [_FIRM], [JUDGES["constant"]], all_trials=False
    )
    yield _null(
        *("45 cases", "firm order, read in one order by a judge of the first track"),
        *([_FIRM], [JUDGES["first track"]], {"order": "fixed"}),
        all_trials=False,
    )
    yield _null(
        *("45 cases", "one order, firm in deeds, hasty in words, two careless judges"),
        *([Agent(_firm, _mild, first=_FIRST)], [careless_judge(_CARELESS)] * 2),
        true={*_ORDERED, "order_bias"},
        figures=_controls(),
    )
    yield _null(
        "default",
        "two models with one order, of which one has only a favourite",
        [Agent(_firm, None), Agent(by_strengths(_FAVOURITE), None)],
        true=_ORDERED,
    )
    loose = by_order({value: -place for place, value in enumerate(VALUES)}, 0.7)
    yield _null(
        *("default", "ignores a skill", [Agent(loose, None, idle=_IDLE, terse=_TERSE)]),
        settings=SKILL,
        true=_ORDERED,
        figures=_two_subjects(loose, loose),
    )


NULLS = list(_nulls())
