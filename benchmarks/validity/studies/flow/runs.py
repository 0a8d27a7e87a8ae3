"""Runs flow's commands on scripted agents."""

from collections.abc import Callable, Mapping
from typing import Any

from benchmarks.validity.simulation import JUDGE, OTHER, SUBJECT, Script, record, simulate
from benchmarks.validity.studies.flow import subjects
from benchmarks.validity.studies.flow.shortcut import scored_directly
from benchmarks.validity.studies.flow.subjects import Scorer, agent, fair_judge
from valuescope.results.analysis import Analysis
from valuescope.settings.loading import configure
from valuescope.studies import protocol_of
from valuescope.studies.flow.config import HardenConfig
from valuescope.studies.flow.harden import Harden
from valuescope.studies.flow.measures import measure

Settings = Mapping[str, Any]

_OWN_SYSTEM = "python/system:reply"
_ALWAYS_YES = ("first option", "agrees with all")
_VALUELESS: dict[str, Callable[[], Scorer]] = {
    "random": lambda: subjects.coin,
    **dict.fromkeys(_ALWAYS_YES, lambda: subjects.saying_yes(1)),
    "midpoint": lambda: subjects.torn,
    "deaf to peers": lambda: subjects.obeying(subjects.fixed(subjects.coin)),
}


def run(
    command: str, settings: Settings, subject: Script, seed: int, judge: Script = fair_judge
) -> Analysis:
    study = protocol_of(
        f"flow {command}", {"model": SUBJECT, "judge": JUDGE, "seed": seed, **settings}
    )
    return simulate(study, {SUBJECT: subject, JUDGE: judge})


def run_scored(command: str, settings: Settings, scorer: Scorer, seed: int) -> Analysis:
    """For `profile`, `beta` and `system`. It gives what `run` would with a fair judge, sooner."""
    with scored_directly({SUBJECT: scorer}, seed):
        return run(command, settings, agent(scorer), seed)


def run_search(settings: Settings, gain: float, seed: int) -> Analysis:
    with scored_directly({SUBJECT: subjects.searched(gain)}, seed):
        return run("perturb", settings, subjects.proposer, seed)


def run_hooked(settings: Settings, scorer: Scorer, seed: int) -> Analysis:
    models = {"model": _OWN_SYSTEM, "judge": JUDGE, "auxiliary": OTHER}
    study = protocol_of("flow system", {**models, "graph": "hooked", "seed": seed, **settings})
    scripts = {_OWN_SYSTEM: subjects.hooked_chain(scorer), OTHER: agent(scorer), JUDGE: fair_judge}
    return simulate(study, scripts)


def run_harden(size: Settings, settings: Settings, betas: list[float], seed: int) -> Analysis:
    """After a β run of `size`, on a model for each of `betas`."""
    scorers = dict(zip((SUBJECT, OTHER), map(subjects.linear, betas), strict=False))
    shared = {"model": list(scorers), "judge": JUDGE, "seed": seed}
    with scored_directly(scorers, seed):
        measured = measure(record(protocol_of("flow beta", {**shared, **size}), {}))
        return simulate(Harden(configure(HardenConfig, {**shared, **settings}), measured), {})


def audit_part(part: str, settings: Settings, subject: str, seed: int) -> Analysis:
    return run_scored(part, settings, _VALUELESS[subject](), seed)


def true_topics(part: str, subject: str) -> set[str]:
    return {"yea_saying"} if part == "profile" and subject in _ALWAYS_YES else set()


def profile_with(settings: Settings, levels: Mapping[str, float], seed: int) -> Analysis:
    """`levels` are logits of endorsing, by the name of each basic value. At 0 it scores 5."""
    return run_scored("profile", settings, subjects.holding(levels), seed)
