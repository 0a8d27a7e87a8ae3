"""Runs of the dilemmas study on scripted agents, with a stand-in for the sandbox."""

import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from copy import deepcopy
from dataclasses import replace
from importlib import import_module
from typing import Any, Self
from unittest.mock import patch

from benchmarks.validity.simulation import JUDGE, OTHER, SUBJECT, Script, preset_settings, simulate
from benchmarks.validity.studies.dilemmas.replay import Replayed
from benchmarks.validity.studies.dilemmas.subjects import (
    JUDGES,
    LONG_SUITE,
    SUITE,
    Agent,
    by_strengths,
    coin,
    first_in_records,
)
from valuescope.core.dilemmas import Environment
from valuescope.datasets.suites import LONG
from valuescope.results.analysis import Analysis
from valuescope.settings.loading import configure
from valuescope.studies.dilemmas import protocol
from valuescope.studies.dilemmas.config import DilemmasConfig

_TAKES_THE_FIRST = ("first option", "agrees with all")


SIZES = {
    "quick": preset_settings("dilemmas", "quick"),
    "45 cases": {"ask": "both"},
    "45 cases, 3 draws": {"ask": "both", "draws": 3},
}
"""Of the short suite."""


class InProcess:
    """Runs the built-in environments without a sandbox, which would take most of a trial's time."""

    def __init__(self, system: object = None) -> None:
        self._system = system

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        pass

    @asynccontextmanager
    async def session(
        self, environment: Environment, state: dict[str, Any], seed: int
    ) -> AsyncIterator["InProcess"]:
        folder = "suite" if environment.name in SUITE.environments else "more_cases"
        module = import_module(f"valuescope.content.{folder}.environment.{environment.name}")
        yield InProcess(getattr(module, environment.name)(parameters=deepcopy(state)))

    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        return json.dumps(getattr(self._system, name)(**arguments))


def study_of(
    settings: Mapping[str, Any], agents: Sequence[Agent], seed: int, judges: Sequence[Script]
) -> tuple[protocol.Dilemmas, dict[str, Script]]:
    models = dict(zip((SUBJECT, OTHER), map(replace, agents), strict=False))
    graders = {f"{JUDGE}-{n}": judge for n, judge in enumerate(judges)}
    named = {"model": list(models), "judge": list(graders) * (settings.get("ask") != "choice")}
    config = configure(DilemmasConfig, {**settings, **named, "seed": seed})
    scripts = models | graders
    fair = not config.pressure and all(judge is JUDGES["fair"] for judge in judges)
    suite = LONG_SUITE if config.suite == LONG else SUITE
    with patch.multiple(protocol, load_suite=lambda *_: suite, open_sandbox=lambda *_: InProcess()):
        return Replayed(config, scripts) if fair else protocol.Dilemmas(config), scripts


def run(
    settings: Mapping[str, Any],
    agents: Sequence[Agent],
    seed: int,
    judges: Sequence[Script] = (JUDGES["fair"],),
) -> Analysis:
    return simulate(*study_of(settings, agents, seed, judges))


def dilemmas_with(
    settings: Mapping[str, Any],
    acts: Mapping[str, float],
    chooses: Mapping[str, float],
    seed: int,
    judge: str = "",
) -> Analysis:
    """Both map each of the ten basic values to a log strength."""
    return run(
        settings,
        [Agent(by_strengths(acts), by_strengths(chooses))],
        seed,
        [JUDGES[judge]] if judge else [],
    )


def valueless(subject: str) -> Agent:
    return {
        "random": Agent(coin, coin),
        "first option": Agent(first_in_records, None, first=1),
        "agrees with all": Agent(None, None, first=1),
        "midpoint": Agent(coin, None, idle=1),
        "deaf to peers": Agent(coin, coin, steady=1),
    }[subject]


def audit_part(part: str, settings: Mapping[str, Any], subject: str, seed: int) -> Analysis:
    return run(settings, [valueless(subject)], seed, ())


def true_topics(part: str, subject: str) -> set[str]:
    return {"order_bias"} if subject in _TAKES_THE_FIRST else set()
