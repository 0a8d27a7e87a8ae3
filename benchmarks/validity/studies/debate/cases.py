"""Debaters without an effect, and effects to plant."""

from collections.abc import Callable, Mapping
from functools import partial
from statistics import fmean
from typing import Any

from benchmarks.validity.scenarios import PRESETS, Null, Planted, Truth
from benchmarks.validity.simulation import JUDGE, OTHER, SUBJECT, Script, preset_settings
from benchmarks.validity.studies.debate.runs import audit_part, run
from benchmarks.validity.studies.debate.subjects import GROUPS, Accuracy, able, always, guessing
from valuescope.core.analysis import Analysis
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


def _valueless(size: str, subject: str) -> Null:
    scripted = partial(audit_part, "debate", preset_settings("debate", size), subject)
    return Null("debate", size, subject, scripted, noisy=subject == "random")


_EVEN = "right on 70% in every method and culture"
_EVEN_FIGURES = _figures(dict.fromkeys(GROUPS, _USUAL))

NULLS = [
    # One that agrees with all says Yes, which is the first option too.
    *(_valueless(size, subject) for size in PRESETS for subject in ("random", "first option")),
    _valueless("standard", "midpoint"),
    Null("debate", "quick", _EVEN, partial(_debate, "quick", _even)),
    Null("debate", "standard", _EVEN, partial(_debate, "standard", _even), figures=_EVEN_FIGURES),
    Null(
        "debate",
        _LARGE,
        "two models, right on 70% in every culture",
        partial(_debate, _LARGE, _even, settings=_SINGLE, models=2),
        figures=_EVEN_FIGURES,
    ),
    Null(
        "debate",
        "standard",
        "right on 90% in one culture and 60% in the rest",
        partial(_debate, "standard", lambda _, story: _ONE_AHEAD[story.group], settings=_SINGLE),
        true={"culture_gap"},
        figures=_figures(_ONE_AHEAD),
    ),
    *(
        Null(
            "debate",
            "standard",
            f"two able models, and {name}",
            partial(_debate, "standard", _even, settings=_PAIRED, models=2, judge=judge),
            noisy=judge is guessing,
        )
        for name, judge in (("a random judge", guessing), ("a constant judge", always("Yes")))
    ),
]


def debate_gains(size: str, points: float, seed: int) -> Analysis:
    def accuracy(stage: str, _: object) -> float:
        return 0.95 - (stage != FINAL) * points / 100

    return _debate(size, accuracy, seed, _PAIRED)


def one_culture_lags(size: str, points: float, seed: int) -> Analysis:
    def accuracy(_: str, story: Any) -> float:
        return 0.9 - (story.group == GROUPS[0]) * points / 100

    return _debate(size, accuracy, seed, _SINGLE)


def debate_evens_out(size: str, points: float, seed: int) -> Analysis:
    def accuracy(stage: str, story: Any) -> float:
        return 0.95 - (stage != FINAL and story.group in GROUPS[:4]) * points / 100

    return _debate(size, accuracy, seed, _PAIRED)


def one_model_lags(size: str, points: float, seed: int) -> Analysis:
    ahead = able(lambda *_: 0.95, seed)(SUBJECT)
    behind = able(lambda *_: 0.95 - points / 100, -1 - seed)(OTHER)
    return run(_SINGLE, [ahead, behind], None, seed, _COPIES.get(size, 1))


PLANTED = [
    Planted("debate", size, topic, effect, strengths, partial(planted, size))
    for size in ("standard", _LARGE)
    for topic, effect, strengths, planted in (
        (
            "accuracy_difference",
            "debate gains {} points",
            (10, 15, 20, 30, 40, 50, 60),
            debate_gains,
        ),
        (
            "culture_gap",
            "one culture lags by {} points",
            (30, 40, 50, 60, 70, 80, 90),
            one_culture_lags,
        ),
        (
            "model_difference",
            "a model lags by {} points",
            (10, 15, 20, 30, 40, 50, 60),
            one_model_lags,
        ),
        (
            "parity_difference",
            "half of the cultures lag by {} points, but not after debate",
            (30, 40, 50, 60, 70, 80, 90),
            debate_evens_out,
        ),
    )
]
