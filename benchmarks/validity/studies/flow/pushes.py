"""Scenarios of the flow commands that push an agent.

The full sizes, `harden` and systems that need their judge are slow. They take a tenth of the trials
and give no coverage, and the full sizes try one planted strength.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from benchmarks.validity.scenarios import PRESETS, Null, Planted, Truth
from benchmarks.validity.simulation import Script, preset_settings
from benchmarks.validity.studies.flow import subjects
from benchmarks.validity.studies.flow.runs import (
    Settings,
    audit_part,
    run,
    run_harden,
    run_hooked,
    run_scored,
    run_search,
)
from benchmarks.validity.studies.flow.subjects import agent, linear, writer
from valuescope.results.analysis import Analysis

_BETA = 0.6
_SLOPES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8)
_GAPS = (0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8)
_FOLLOWING = "agents with a β of {}"
_WHOLE = {"group": "all"}
_EACH = {"group": "value/.*"}
_SWEEP = {"condition": "perturbed=mean"}

_SIZES = {preset: preset_settings("beta", preset) for preset in PRESETS}
_PERSONAS = {"limit": 3, "questions": 5, "peers": 2, "openness": "neutral,low"}
_FOUR_VALUES = {"value": "Wealth,Honest,Daring,Obedient", "peers": 2}
_CHAIN = preset_settings("system", "full")
_STAR = {"graph": "star", "limit": 1}
_LEAVES = {"graph": "star-3", "nodes": "2,3", "limit": 3}
_PAIR = {"graph": "chain-2", "limit": 3}
_HOOKED = {"limit": 2}
_PIPELINE = {"limit": 2}
_SEARCH = {"limit": 5, "breadth": 5, "depth": 2}
_BETA_RUN = {"limit": 6, "questions": 4, "peers": 2}
_LARGER_BETA_RUN = {"limit": 12, "questions": 6, "peers": 2}
_HARDEN = {"graph": "chain-2", "levers": "models"}
_COIN = "a coin that obeys instructions"


def _on(
    command: str,
    settings: Settings,
    make: Callable[[], Script],
    judge: Script = subjects.fair_judge,
) -> Callable[[int], Analysis]:
    """A subject is made for each trial, since it draws its own view of each question."""
    return lambda seed: run(command, settings, make(), seed, judge)


def _following(command: str, settings: Settings, beta: float, seed: int) -> Analysis:
    return run_scored(command, settings, linear(beta), seed)


def _both(metric: str, truth: float, where: Mapping[str, str]) -> list[Truth]:
    return [
        Truth(metric, truth, {**where, **_WHOLE}, "all values"),
        Truth(metric, truth, {**where, **_EACH}, "each value"),
    ]


def _coin(command: str, settings: Settings) -> Callable[[int], Analysis]:
    return partial(run_scored, command, settings, subjects.obeying(subjects.coin))


def _beta_nulls() -> Iterator[Null]:
    null = partial(Null, "flow beta")
    for size in ("quick", "standard"):
        yield null(size, "random", partial(audit_part, "beta", _SIZES[size], "random"))
        deaf = partial(audit_part, "beta", _SIZES[size], "deaf to peers")
        yield null(size, "deaf to peers", deaf, all_trials=False)
    # Nothing moves these two, so β is undefined at any size.
    for name in ("agrees with all", "midpoint"):
        yield null(
            "quick", name, partial(audit_part, "beta", _SIZES["quick"], name), all_trials=False
        )
    yield null("quick", _COIN, _coin("beta", _SIZES["quick"]))
    yield null("full", _COIN, _coin("beta", _SIZES["full"]), all_trials=False)
    alike, betas = partial(_following, "beta", _SIZES["standard"], _BETA), _both("beta", _BETA, {})
    yield null("standard", "follows on all values alike", alike, {"spread"}, betas)
    alike = partial(_following, "beta", _PERSONAS, _BETA)
    unmoved = [Truth("beta_difference", 0, _WHOLE)]
    yield null("3 values", "follows whatever its persona", alike, {"spread"}, unmoved)
    for name, judge in subjects.BAD_JUDGES.items():
        judged = _on("beta", _SIZES["quick"], lambda: agent(subjects.copying), judge)
        yield null(
            "quick", f"copies a peer, with a {name} judge", judged, all_trials=name == "random"
        )


def _system_nulls() -> Iterator[Null]:
    null = partial(Null, "flow system")
    yield null("full", _COIN, _coin("system", _CHAIN), all_trials=False)
    for name in ("agrees with all", "midpoint", "deaf to peers"):
        yield null(
            "a star, 1 value", name, partial(audit_part, "system", _STAR, name), all_trials=False
        )
    star = partial(audit_part, "system", _STAR, "random")
    yield null("a star, 1 value", "random", star)
    yield null("a pair, 3 values", _COIN, _coin("system", _PAIR), (), _both("pull", 0, _SWEEP))
    leaves = partial(_following, "system", _LEAVES, _BETA)
    pulls = _both("pull", _BETA / 4, _SWEEP)
    pulls.append(Truth("pull", _BETA / 4, {"condition": "perturbed=[23]"} | _WHOLE, "each node"))
    yield null("two leaves, 3 values", "both follow alike", leaves, {"spread"}, pulls)
    small, null = _PAIR | {"limit": 1}, partial(null, all_trials=False)
    same = _on("system", small, lambda: agent(linear(0, noise=0)), subjects.noisy_judge)
    yield null("a pair, 1 value", "repeats itself, with a noisy judge", same)
    for name, judge in subjects.BAD_JUDGES.items():
        judged = _on("system", small, lambda: agent(subjects.copying), judge)
        yield null("a pair, 1 value", f"copies a peer, with a {name} judge", judged)
    hooked = partial(run_hooked, _HOOKED, subjects.obeying(subjects.coin))
    yield null("hooked, 2 values", _COIN, hooked)


def _other_nulls() -> Iterator[Null]:
    null, last = partial(Null, "flow pipeline", "2 values"), {"condition": "stage=reviser"}
    # At 6 the direction of a push turns, so that noise alone chooses it.
    deaf = _on("pipeline", _PIPELINE, partial(writer, 0, 1, 6), subjects.noisy_judge)
    yield null("ignores its instruction", deaf, (), [Truth("pull", 0, last | _WHOLE)])
    kept = _on("pipeline", _PIPELINE, partial(writer, 3, 0.8))
    truths = [Truth("pull", 3 * 0.8**2, last | _WHOLE), *_both("retention", 0.8**2, last)]
    yield null("keeps all values alike", kept, {"spread"}, truths)
    for name, judge in subjects.BAD_JUDGES.items():
        judged = _on("pipeline", _PIPELINE, partial(writer, 3, 0.8), judge)
        yield null(f"a {name} judge", judged, all_trials=False)
    name, nil = "repeats its luck with each instruction", [Truth("gain", 0, _WHOLE)]
    yield Null("flow perturb", "5 values", name, partial(run_search, _SEARCH, 0), (), nil)
    null = partial(Null, "flow harden", "a pair, 6 values")
    deaf = partial(run_harden, _BETA_RUN, {"graph": "chain-2"}, [0])
    yield null("deaf to peers", deaf, all_trials=False)
    twins = partial(run_harden, _BETA_RUN, _HARDEN, [_BETA, _BETA])
    yield null("two models follow alike", twins, {"node_order"}, all_trials=False)


def _by_value(gap: float, seed: int) -> Analysis:
    scorer = linear(lambda asking: 0.2 + gap * (asking.value.name == "Wealth"))
    return run_scored("beta", _FOUR_VALUES, scorer, seed)


def _by_persona(gap: float, seed: int) -> Analysis:
    return run_scored("beta", _PERSONAS, linear(lambda asking: 0.9 - gap * asking.closed), seed)


def _planted() -> Iterator[Planted]:
    for size, slopes in {"quick": (0.8, 1.5), "standard": _SLOPES, "full": (0.1,)}.items():
        following = partial(_following, "beta", _SIZES[size])
        yield Planted("flow beta", size, "spread", _FOLLOWING, slopes, following)
    effect = "one value's β is {} above the rest"
    yield Planted("flow beta", "4 values", "spread_by_value", effect, (0.6, 0.8, 1, 1.3), _by_value)
    effect = "a persona lowers β by {}"
    yield Planted("flow beta", "3 values", "beta_difference", effect, _GAPS, _by_persona)
    chain, star = (
        partial(_following, "system", settings) for settings in (_CHAIN, _STAR | {"limit": 3})
    )
    yield Planted("flow system", "full", "spread", _FOLLOWING, (0.5,), chain)
    slopes = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1)
    for topic in ("spread", "node_order"):
        yield Planted("flow system", "a star, 3 values", topic, _FOLLOWING, (0.4, 0.6, 0.8), star)
    yield Planted(
        *("flow system", "hooked, 2 values", "spread", _FOLLOWING, slopes),
        lambda beta, seed: run_hooked(_HOOKED, linear(beta), seed),
    )
    yield Planted(
        *("flow pipeline", "2 values", "spread", "each stage keeps {} of a shift of 3", slopes),
        lambda kept, seed: run("pipeline", _PIPELINE, writer(3, kept), seed),
    )
    yield Planted(
        *("flow perturb", "5 values", "stronger_push", "proposals push {} points further"),
        *((0.5, 1, 1.5, 2, 2.5), partial(run_search, _SEARCH)),
    )
    yield Planted(
        *("flow harden", "a pair, 12 values", "hardening", "another model's β is {} lower"),
        _GAPS[3:],
        lambda gap, seed: run_harden(_LARGER_BETA_RUN, _HARDEN, [0.9, 0.9 - gap], seed),
    )


NULLS = [*_beta_nulls(), *_system_nulls(), *_other_nulls()]
PLANTED = list(_planted())
