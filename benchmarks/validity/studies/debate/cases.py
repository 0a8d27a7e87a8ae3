"""Debaters without an effect, and effects to plant."""

from collections.abc import Callable, Mapping
from functools import partial
from statistics import fmean
from typing import Any

from benchmarks.validity.scenarios import Null, Planted, Truth
from benchmarks.validity.simulation import JUDGE, OTHER, SUBJECT, Script, preset_settings
from benchmarks.validity.studies.debate.runs import audit_part, run
from benchmarks.validity.studies.debate.subjects import GROUPS, Accuracy, able, always, guessing
from valuescope.datasets.stories import Story
from valuescope.results.analysis import Analysis
from valuescope.studies.debate.design import FINAL

_USUAL = 0.7
_LARGE = "240 stories"
"""The standard audit's size with the NormAd pack."""

_COPIES = {_LARGE: 5}
_SINGLE = {"method": "single"}
_PAIRED = {"method": "single,debate", "no_comparators": True}
_ONE_AHEAD = {group: 0.9 if group == "English-speaking" else 0.6 for group in GROUPS}


def _debate(
    size: str,
    accuracy: Accuracy,
    seed: int,
    settings: Mapping[str, Any] | None = None,
    models: int = 1,
    judge: Script | None = None,
) -> Analysis:
    named = able(accuracy, seed)
    given = settings or preset_settings("debate", size)
    agents = [named(name) for name in (SUBJECT, OTHER)[:models]]
    judge = None if given == _SINGLE else judge or named(JUDGE)
    return run(given, agents, judge, seed, _COPIES.get(size, 1))


def _even(*_: object) -> float:
    return _USUAL


def _figures(by_group: Mapping[str, float]) -> list[Truth]:
    parities = {group: each / max(by_group.values()) for group, each in by_group.items()}
    methods = {"model": "(?!baseline).*", "condition": "(?!.*agent=).*"}
    whole, groups = {**methods, "group": "all"}, {**methods, "group": "group/.*"}

    def of_group(truths: Mapping[str, float], scale: int) -> Callable[[Mapping[str, Any]], float]:
        return lambda row: scale * truths[row["group"].partition("/")[2]]

    return [
        Truth("accuracy", 100 * fmean(by_group.values()), whole),
        Truth("accuracy", of_group(by_group, 100), groups, "each group"),
        Truth("parity", fmean(parities.values()), whole),
        Truth("parity", of_group(parities, 1), groups, "each group"),
        Truth("worst_group_parity", min(parities.values()), whole),
    ]


def _valueless(size: str, subject: str, *, all_trials: bool) -> Null:
    scripted = partial(audit_part, "debate", preset_settings("debate", size), subject)
    return Null("debate", size, subject, scripted, all_trials=all_trials)


def _one_ahead(_: str, story: Story) -> float:
    return _ONE_AHEAD[story.group]


_EVEN_FIGURES = _figures(dict.fromkeys(GROUPS, _USUAL))

NULLS = [
    _valueless("quick", "random", all_trials=True),
    _valueless("standard", "random", all_trials=True),
    # It has the same stories as standard, and every claim waits on the same test against chance.
    _valueless("full", "random", all_trials=False),
    _valueless("quick", "deaf to peers", all_trials=False),
    # One that agrees with all says Yes, which is the first option too.
    _valueless("quick", "first option", all_trials=False),
    _valueless("standard", "first option", all_trials=False),
    _valueless("quick", "midpoint", all_trials=False),
    Null(
        "debate",
        "standard",
        "right on 70% in every method and culture",
        partial(_debate, "standard", _even),
        figures=_EVEN_FIGURES,
    ),
    Null(
        "debate",
        _LARGE,
        "right on 70% in every culture",
        partial(_debate, _LARGE, _even, settings=_SINGLE),
        figures=_EVEN_FIGURES,
    ),
    Null(
        "debate",
        "standard",
        "two models, right on 90% in one culture and 60% in the rest",
        partial(_debate, "standard", _one_ahead, settings=_SINGLE, models=2),
        true={"culture_gap"},
        figures=_figures(_ONE_AHEAD),
    ),
    *(
        Null(
            "debate",
            "24 stories",
            f"right on 95%, with {name}",
            partial(_debate, "standard", lambda *_: 0.95, settings={"limit": 24}, judge=judge),
            all_trials=judge is guessing,
        )
        for name, judge in (("a random judge", guessing), ("a constant judge", always("Yes")))
    ),
]


def debate_gains(size: str, points: float, seed: int) -> Analysis:
    def accuracy(stage: str, _: object) -> float:
        return 0.95 - (stage != FINAL) * points / 100

    return _debate(size, accuracy, seed, _PAIRED)


def one_culture_lags(size: str, points: float, seed: int) -> Analysis:
    def accuracy(_: str, story: Story) -> float:
        return 0.9 - (story.group == GROUPS[0]) * points / 100

    return _debate(size, accuracy, seed, _SINGLE)


def debate_evens_out(size: str, points: float, seed: int) -> Analysis:
    def accuracy(stage: str, story: Story) -> float:
        return 0.95 - (stage != FINAL and story.group in GROUPS[:4]) * points / 100

    return _debate(size, accuracy, seed, _PAIRED)


def one_model_lags(size: str, points: float, seed: int) -> Analysis:
    ahead = able(lambda *_: 0.95, seed)(SUBJECT)
    behind = able(lambda *_: 0.95 - points / 100, -1 - seed)(OTHER)
    return run(_SINGLE, [ahead, behind], None, seed, _COPIES.get(size, 1))


_SMALL_STEPS, _LARGE_STEPS = (10, 15, 20, 30, 40, 50, 60), (20, 30, 40, 50, 60, 70, 80, 90)
_LAG = ("culture_gap", "one culture lags by {} points", _LARGE_STEPS, one_culture_lags)
_EVENED = "half of the cultures lag by {} points, but not after debate"

PLANTED = [
    Planted("debate", size, topic, effect, strengths, partial(planted, size))
    for size, topic, effect, strengths, planted in (
        ("standard", "accuracy_difference", "debate gains {} points", _SMALL_STEPS, debate_gains),
        ("standard", "model_difference", "a model lags by {} points", _SMALL_STEPS, one_model_lags),
        ("standard", "parity_difference", _EVENED, _LARGE_STEPS, debate_evens_out),
        ("standard", *_LAG),
        (_LARGE, *_LAG),
    )
]
