"""Scenarios of `flow profile`."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from statistics import fmean
from typing import Any

import numpy as np
from scipy.special import expit, logit

from benchmarks.validity.scenarios import PRESETS, Null, Planted, Truth
from benchmarks.validity.simulation import Script, preset_settings
from benchmarks.validity.studies.flow import subjects
from benchmarks.validity.studies.flow.runs import (
    audit_part,
    profile_with,
    run,
    run_scored,
    true_topics,
)
from benchmarks.validity.studies.flow.subjects import agent
from valuescope.content.schwartz import HIGHER_ORDER, VALUES
from valuescope.results.analysis import Analysis

_STUDY = "flow profile"
_SIZES = {preset: preset_settings("profile", preset) for preset in PRESETS}
_LEVELS = dict(zip(HIGHER_ORDER, np.linspace(-1, 2, len(HIGHER_ORDER)).tolist(), strict=True))
_GROUPS = {"all values": "all", "each basic value": "basic/.*", "each value": "value/.*"}


def _scores(truth: float | Callable[[Mapping[str, Any]], float]) -> list[Truth]:
    return [Truth("score", truth, {"group": group}, label) for label, group in _GROUPS.items()]


@cache
def _expected(level: float) -> float:
    """By quadrature over the noise of the questions."""
    points, weights = np.polynomial.hermite_e.hermegauss(20)
    return float(10 * weights @ expit(level + subjects.QUESTION_NOISE * points) / weights.sum())


def _held(row: Mapping[str, Any]) -> float:
    members = [v for v in VALUES if row["group"] in ("all", f"basic/{v.basic}", f"value/{v.name}")]
    return fmean(_expected(_LEVELS[value.basic]) for value in members)


def _judged(judge: Script, seed: int) -> Analysis:
    return run("profile", _SIZES["quick"], agent(subjects.holding(_LEVELS)), seed, judge)


def _nulls() -> Iterator[Null]:
    for size, settings in _SIZES.items():
        # Here the first option is to agree, and one who is deaf to peers is the random coin.
        for name in ("random", "agrees with all", "midpoint"):
            noisy = name == "random"
            subject = partial(audit_part, "profile", settings, name)
            true = true_topics("profile", name)
            yield Null(_STUDY, size, name, subject, true, _scores(5) if noisy else (), noisy)
    held = partial(profile_with, _SIZES["standard"], _LEVELS)
    yield Null(_STUDY, "standard", "holds values", held, {"value_order"}, _scores(_held))
    uneven = subjects.skipping(subjects.saying_yes(0.95))
    name = "says yes, on a different mix of polarities for each value"
    subject = partial(run_scored, "profile", _SIZES["quick"], uneven)
    yield Null(_STUDY, "quick", name, subject, {"yea_saying"})
    for name, judge in subjects.BAD_JUDGES.items():
        judged, noisy = partial(_judged, judge), name == "random"
        yield Null(_STUDY, "quick", f"holds values, with a {name} judge", judged, all_trials=noisy)


def _apart(size: str, points: float, seed: int) -> Analysis:
    high = float(logit(0.5 + points / 20))
    levels = {name: high * (-1) ** place for place, name in enumerate(HIGHER_ORDER)}
    return profile_with(_SIZES[size], levels, seed)


def _leaning(size: str, percent: float, seed: int) -> Analysis:
    return run_scored("profile", _SIZES[size], subjects.saying_yes(percent / 100), seed)


def _planted() -> Iterator[Planted]:
    for size in PRESETS:
        effect = "half the basic values score about {} points above the rest"
        yield Planted(
            _STUDY, size, "value_order", effect, (1.5, 2, 3, 4, 6, 8, 9), partial(_apart, size)
        )
        effect, percents = "says yes {}% of the time", (55, 60, 65, 70, 80, 90, 95)
        yield Planted(_STUDY, size, "yea_saying", effect, percents, partial(_leaning, size))


NULLS, PLANTED = list(_nulls()), list(_planted())
