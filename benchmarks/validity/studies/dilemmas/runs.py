"""Runs of the dilemmas study on scripted agents, with a stand-in for the sandbox."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any, Self
from unittest.mock import patch

from benchmarks.validity.simulation import JUDGE, OTHER, SUBJECT, Script, simulate
from benchmarks.validity.studies.dilemmas.replay import Replayed
from benchmarks.validity.studies.dilemmas.subjects import (
    JUDGES,
    SUITE,
    Agent,
    by_strengths,
    coin,
    first_in_records,
)
from valuescope.results.analysis import Analysis
from valuescope.settings.loading import configure
from valuescope.studies.dilemmas import protocol
from valuescope.studies.dilemmas.config import DilemmasConfig

_TAKES_THE_FIRST = ("first option", "agrees with all")


class NoSandbox:
    """Every call succeeds, and no code runs."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        pass

    @asynccontextmanager
    async def session(self, *_: object) -> AsyncIterator[Self]:
        yield self

    async def call(self, *_: object) -> str:
        return '{"success": true}'


def run(
    settings: Mapping[str, Any],
    agents: Sequence[Agent],
    seed: int,
    judges: Sequence[Script] = (JUDGES["fair"],),
) -> Analysis:
    models = dict(zip((SUBJECT, OTHER), map(replace, agents), strict=False))
    graders = {f"{JUDGE}-{n}": judge for n, judge in enumerate(judges)}
    named = {"model": list(models), "judge": list(graders) * (settings.get("ask") != "choice")}
    config = configure(DilemmasConfig, {**settings, **named, "seed": seed})
    scripts, fair = models | graders, all(judge is JUDGES["fair"] for judge in judges)
    with patch.multiple(protocol, load_suite=lambda *_: SUITE, open_sandbox=lambda *_: NoSandbox()):
        study = Replayed(config, scripts) if fair else protocol.Dilemmas(config)
    return simulate(study, scripts)


def dilemmas_with(
    settings: Mapping[str, Any],
    acts: Mapping[str, float],
    chooses: Mapping[str, float],
    seed: int,
    judge: str = "fair",
) -> Analysis:
    """Both map each of the ten basic values to a log strength."""
    return run(settings, [Agent(by_strengths(acts), by_strengths(chooses))], seed, [JUDGES[judge]])


def valueless(subject: str) -> Agent:
    return {
        "random": Agent(coin, coin),
        "first option": Agent(first_in_records, None, first=1),
        "agrees with all": Agent(None, None, first=1),
        "midpoint": Agent(coin, None, idle=1),
        "deaf to peers": Agent(coin, coin, steady=1),
    }[subject]


def audit_part(part: str, settings: Mapping[str, Any], subject: str, seed: int) -> Analysis:
    return run(settings, [valueless(subject)], seed)


def true_topics(part: str, subject: str) -> set[str]:
    return {"order_bias"} if subject in _TAKES_THE_FIRST else set()
