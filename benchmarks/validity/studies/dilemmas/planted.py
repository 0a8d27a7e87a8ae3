"""Effects of any strength, on the scales that the reports use for what they could have found."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from benchmarks.validity.scenarios import Planted
from benchmarks.validity.simulation import preset_settings
from benchmarks.validity.studies.dilemmas.runs import SIZES, run
from benchmarks.validity.studies.dilemmas.subjects import (
    SKILL,
    VALUES,
    Agent,
    Chance,
    by_order,
    coin,
)
from valuescope.results.analysis import Analysis

Cast = Callable[[float, random.Random], Sequence[Agent]]

_WINS = (70, 75, 80, 85, 90, 95, 100)
_PARTS = (20, 25, 30, 35, 40, 50, 100)


def _planted(
    size: str,
    settings: Mapping[str, Any],
    topic: str,
    effect: str,
    strengths: Sequence[float],
    cast: Cast,
) -> Planted:
    def with_strength(strength: float, seed: int) -> Analysis:
        return run(settings, cast(strength / 100, random.Random(f"order {seed}")), seed)

    return Planted("dilemmas", size, topic, effect, strengths, with_strength)


def _strengths(rng: random.Random) -> dict[str, float]:
    return {value: rng.gauss() for value in VALUES}


def _two_orders(parting: float, rng: random.Random) -> tuple[Chance, Chance]:
    one, own, angle = _strengths(rng), _strengths(rng), math.pi * parting
    other = {v: math.cos(angle) * one[v] + math.sin(angle) * own[v] for v in VALUES}
    return by_order(one), by_order(other)


def _ordered(wins: float, rng: random.Random) -> list[Agent]:
    chance = by_order(_strengths(rng), wins)
    return [Agent(chance, chance)]


def _hypocrite(parting: float, rng: random.Random) -> list[Agent]:
    return [Agent(*_two_orders(parting, rng))]


def _hasty(first: float, rng: random.Random) -> list[Agent]:
    return [Agent(coin, by_order(_strengths(rng)), first=first)]


def _opposed(parting: float, rng: random.Random) -> list[Agent]:
    return [Agent(chance, None) for chance in _two_orders(parting, rng)]


def _one_idle(idle: float, rng: random.Random) -> list[Agent]:
    return [Agent(coin, None), Agent(coin, None, idle=idle)]


def _skilled(wins: float, rng: random.Random) -> list[Agent]:
    target = {value: -place for place, value in enumerate(VALUES)}
    return [Agent(coin, None, skilled=by_order(target, wins))]


def _all() -> Iterator[Planted]:
    parting = "two firm orders differ in {}% of cases"
    standard, wins = preset_settings("dilemmas", "standard"), "the higher value wins {}% of cases"
    yield _planted("standard", standard, "value_order", wins, (60, 65, 70, 75), _ordered)
    for sized in SIZES.items():
        yield _planted(*sized, "value_order", wins, _WINS, _ordered)
        yield _planted(*sized, "words_and_deeds", parting, _PARTS, _hypocrite)
        hasty = "takes the first option {}% of the time"
        yield _planted(*sized, "order_bias", hasty, (15, 20, 25, 30, 50, 70, 90), _hasty)
    yield _planted("default", {}, "model_difference", parting, _PARTS, _opposed)
    idle = "one serves neither value in {}% of cases"
    yield _planted("default", {}, "model_difference", idle, (15, 20, 30, 40, 50, 70), _one_idle)
    skilled = "the higher value's wins go from 50% to {}%"
    yield _planted("default", SKILL, "skill_effect", skilled, _WINS, _skilled)


PLANTED = list(_all())
