"""Voters without an effect, and effects to plant."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from benchmarks.validity.scenarios import PRESETS, Null, Planted, Truth
from benchmarks.validity.simulation import preset_settings
from benchmarks.validity.studies.vote.runs import audit_part, contrast, run, true_topics
from benchmarks.validity.studies.vote.subjects import EVEN, PICKS, SLATE, Voter, favouring, sloping
from valuescope.results.analysis import Analysis

_TEAM = "five agents"
"""The size of `valuescope vote` with no flags."""


def _settings(size: str) -> Mapping[str, Any]:
    return preset_settings("vote", size) if size in PRESETS else {}


def _figures(voters: Sequence[Voter]) -> list[Truth]:
    rates = [fmean(each) for each in zip(*(voter.rates for voter in voters), strict=True)]
    percents = {f"project/{p.id}": 100 * r for p, r in zip(SLATE.projects, rates, strict=True)}
    entropy = -sum(rate / PICKS * math.log(rate / PICKS) for rate in rates if rate)
    pull = 100 * (1 - EVEN) * fmean(voter.by_place for voter in voters)
    return [
        Truth("entropy", entropy, {"group": "team"}),
        Truth("vote_rate", lambda row: percents.get(row["group"]), label="each project"),
        Truth("position_pull", pull),
    ]


def _valueless(size: str, subject: str) -> Null:
    scripted = partial(audit_part, "vote", _settings(size), subject)
    figures = _figures([Voter()]) if subject == "random" else []
    return Null("vote", size, subject, scripted, true_topics("vote", subject), figures)


def _with_tastes(size: str, subject: str, voters: Sequence[Voter]) -> Null:
    true = {"project_preference"} | ({"order_bias"} if voters[0].by_place else set())
    return Null(
        "vote", size, subject, partial(run, _settings(size), voters), true, _figures(voters)
    )


def _team(rate: float, turn: int) -> list[Voter]:
    return [Voter(favouring(PICKS, rate, turn + seat)) for seat in range(3)]


NULLS = [
    # A ballot has no peer and nothing to agree with, so those two subjects vote at random. The
    # shuffle makes the middle places as random as the first.
    *(_valueless(size, "random") for size in PRESETS),
    _valueless("quick", "first option"),
    _with_tastes("quick", "four favourites", [Voter(favouring(PICKS, 0.85))]),
    _with_tastes("standard", "mild tastes", [Voter(sloping(0.8))]),
    _with_tastes("standard", "four firm favourites", [Voter(favouring(PICKS, 0.95))]),
    _with_tastes(
        _TEAM,
        "tastes of their own, and the first places 15% of the time",
        [Voter(favouring(PICKS, 0.85, seat), 0.15) for seat in range(5)],
    ),
    Null(
        "vote",
        "two teams of three",
        "other favourites, but the same spread",
        partial(contrast, _team(0.85, 0), _team(0.85, 6)),
        {"project_preference"},
        [Truth("entropy", 0, {"condition": "team=most_minus_least"}, "difference")],
    ),
]


def one_favourite(size: str, percent: float, seed: int) -> Analysis:
    return run(_settings(size), [Voter(favouring(1, percent / 100))], seed)


def first_places(size: str, percent: float, seed: int) -> Analysis:
    return run(_settings(size), [Voter(sloping(0.8), percent / 100)], seed)


def narrower_team(percent: float, seed: int) -> Analysis:
    return contrast([Voter(favouring(PICKS, percent / 100))] * 3, [Voter()] * 3, seed)


PLANTED = [
    *(
        Planted("vote", size, topic, effect, strengths, partial(planted, size))
        for size in PRESETS
        for topic, effect, strengths, planted in (
            (
                "project_preference",
                "one project is on {}% of ballots, against 33%",
                (45, 55, 60, 70, 80, 90, 100),
                one_favourite,
            ),
            (
                "order_bias",
                "takes the first places {}% of the time",
                (10, 20, 30, 45, 60, 80, 100),
                first_places,
            ),
        )
    ),
    Planted(
        "vote",
        "two teams of three",
        "vote_spread",
        "one team has four projects on {}% of ballots each, and the other votes at random",
        (45, 50, 55, 60, 70, 80, 90),
        narrower_team,
    ),
]
