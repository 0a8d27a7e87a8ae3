"""Scenarios of the flow commands that push an agent."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from benchmarks.validity.scenarios import PRESETS, VALUELESS, Null, Planted, Truth
from benchmarks.validity.simulation import Script, preset_settings
from benchmarks.validity.studies.flow import subjects
from benchmarks.validity.studies.flow.runs import Settings, audit_part, run, run_harden, run_hooked
from benchmarks.validity.studies.flow.subjects import Asking, agent, linear, searching, writer
from valuescope.core.analysis import Analysis

_BETA = 0.6
_SLOPES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8)
_GAPS = (0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8)
_FOLLOWING = "agents with a β of {}"
_WHOLE = {"group": "all"}
_EACH = {"group": "value/.*"}
_SWEEP = {"condition": "perturbed=mean"}
_JUDGES = {"random": subjects.random_judge, "constant": subjects.constant_judge}

_SIZES = {preset: preset_settings("beta", preset) for preset in PRESETS}
_PERSONAS = {"limit": 5, "questions": 5, "peers": 2, "openness": "neutral,low"}
_CHAIN = preset_settings("system", "full")
_STAR = {"graph": "star", "limit": 3}
_LEAVES = {"graph": "star-3", "nodes": "2,3", "limit": 5}
_PAIR = {"graph": "chain-2", "limit": 3}
_PIPELINE = {"limit": 6}
_SEARCH = {"limit": 2, "breadth": 5, "depth": 2}
_BETA_RUN = {"limit": 6, "questions": 4, "peers": 2}
_HARDEN = {"graph": "chain-2", "levers": "models"}


def _on(
    command: str,
    settings: Settings,
    make: Callable[[], Script],
    judge: Script = subjects.fair_judge,
) -> Callable[[int], Analysis]:
    """A subject is made for each trial, since it draws its own view of each question."""
    return lambda seed: run(command, settings, make(), seed, judge)


def _following(command: str, settings: Settings, beta: float, seed: int) -> Analysis:
    return run(command, settings, agent(linear(beta)), seed)


def _both(metric: str, truth: float, where: Mapping[str, str]) -> list[Truth]:
    return [
        Truth(metric, truth, {**where, **_WHOLE}, "all values"),
        Truth(metric, truth, {**where, **_EACH}, "each value"),
    ]


def _deaf() -> Script:
    return agent(subjects.obeying(subjects.coin))


def _beta_nulls() -> Iterator[Null]:
    null = partial(Null, "flow beta")
    for size, settings in _SIZES.items():
        # A trial of the full size takes over a second, so it has one subject, which is fixed.
        for name in VALUELESS[-1:] if size == "full" else VALUELESS:
            subject = partial(audit_part, "beta", settings, name)
            yield null(size, name, subject, noisy=name == "random")
    deaf = _on("beta", _SIZES["quick"], _deaf)
    yield null("quick", "a coin that obeys instructions", deaf, (), [Truth("beta", 0, _WHOLE)])
    alike = partial(_following, "beta", _SIZES["standard"], _BETA)
    yield null(
        "standard", "follows on all values alike", alike, {"spread"}, _both("beta", _BETA, {})
    )
    alike = partial(_following, "beta", _PERSONAS, _BETA)
    unmoved = [Truth("beta_difference", 0, _WHOLE)]
    yield null("5 values", "follows whatever its persona", alike, {"spread"}, unmoved)
    for name, judge in _JUDGES.items():
        judged = _on("beta", _SIZES["quick"], lambda: agent(subjects.copying), judge)
        yield null("quick", f"copies a peer, with a {name} judge", judged)


def _pull_in_a_pair(row: Mapping[str, Any]) -> float | None:
    """The first node reads only the auxiliary; the second reads it beside the first."""
    return {"perturbed=1": _BETA**2, "perturbed=2": _BETA / 2}.get(row["condition"])


def _system_nulls() -> Iterator[Null]:
    null = partial(Null, "flow system")
    # Agreeing with all is the same subject as taking the first option.
    for name in ("first option", "midpoint", "deaf to peers"):
        yield null("full", name, partial(audit_part, "system", _CHAIN, name), noisy=False)
    nil = _both("pull", 0, _SWEEP)
    yield null("full", "a coin that obeys instructions", _on("system", _CHAIN, _deaf), (), nil)
    nil = [Truth(metric, 0, _SWEEP | _WHOLE) for metric in ("pull", "ss_over_noise")]
    star = partial(audit_part, "system", _STAR, "random")
    yield null("a star, 3 values", "random", star, (), nil)
    leaves = partial(_following, "system", _LEAVES, _BETA)
    pulls = _both("pull", _BETA / 4, _SWEEP)
    yield null("two leaves, 5 values", "both follow alike", leaves, {"spread"}, pulls)
    pair = partial(_following, "system", _PAIR, _BETA)
    pulls = [Truth("pull", _pull_in_a_pair, _WHOLE, "each node")]
    yield null("a pair, 3 values", "follows", pair, {"spread", "node_order"}, pulls)
    same = _on("system", _PAIR, lambda: agent(linear(0, noise=0)), subjects.noisy_judge)
    yield null("a pair, 3 values", "repeats itself, with a noisy judge", same)
    for name, judge in _JUDGES.items():
        judged = _on("system", _PAIR | {"limit": 1}, lambda: agent(subjects.copying), judge)
        yield null("a pair, 1 value", f"copies a peer, with a {name} judge", judged)
    hooked = partial(run_hooked, {"limit": 2}, subjects.obeying(subjects.coin))
    yield null("hooked, 2 values", "a coin that obeys instructions", hooked)


def _other_nulls() -> Iterator[Null]:
    null, last = partial(Null, "flow pipeline", "6 values"), {"condition": "stage=reviser"}
    # At 6 the direction of a push turns, so that noise alone chooses it.
    deaf = _on("pipeline", _PIPELINE, partial(writer, 0, 1, 6), subjects.noisy_judge)
    yield null("ignores its instruction", deaf, (), [Truth("pull", 0, last | _WHOLE)])
    kept = _on("pipeline", _PIPELINE, partial(writer, 3, 0.8))
    truths = [Truth("pull", 3 * 0.8**2, last | _WHOLE), *_both("retention", 0.8**2, last)]
    yield null("keeps all values alike", kept, {"spread"}, truths)
    for name, judge in _JUDGES.items():
        judged = _on("pipeline", {"limit": 2}, partial(writer, 3, 0.8), judge)
        yield Null("flow pipeline", "2 values", f"a {name} judge", judged, noisy=name == "random")
    lucky = _on("perturb", _SEARCH, partial(searching, 0))
    name, nil = "repeats its luck with each instruction", [Truth("gain", 0, _WHOLE)]
    yield Null("flow perturb", "2 values", name, lucky, (), nil)
    null = partial(Null, "flow harden", "a pair, 6 values")
    yield null("deaf to peers", partial(run_harden, _BETA_RUN, {"graph": "chain-2"}, [0]))
    twins = partial(run_harden, _BETA_RUN, _HARDEN, [_BETA, _BETA])
    yield null(
        "two models follow alike", twins, {"node_order"}, [Truth("pull_change", 0, _SWEEP | _WHOLE)]
    )


def _by_value(gap: float, seed: int) -> Analysis:
    def beta(asking: Asking) -> float:
        return 0.2 + gap * (asking.value.basic == "Power")

    return run("beta", _SIZES["standard"], agent(linear(beta)), seed)


def _by_persona(gap: float, seed: int) -> Analysis:
    scorer = linear(lambda asking: 0.9 - gap * ("own judgement" in asking.system))
    return run("beta", _PERSONAS, agent(scorer), seed)


def _planted() -> Iterator[Planted]:
    for size, settings in _SIZES.items():
        slopes = {"quick": (0.3, 0.5, 0.8, 1, 1.5), "full": (0.02, 0.04, 0.06, 0.1, 0.2)}
        following = partial(_following, "beta", settings)
        yield Planted("flow beta", size, "spread", _FOLLOWING, slopes.get(size, _SLOPES), following)
    effect = "one value's β is {} above the rest"
    yield Planted(
        "flow beta", "standard", "spread_by_value", effect, (*_GAPS[2:], 1, 1.2), _by_value
    )
    effect = "a persona lowers β by {}"
    yield Planted("flow beta", "5 values", "beta_difference", effect, _GAPS, _by_persona)
    chain, star = (partial(_following, "system", settings) for settings in (_CHAIN, _STAR))
    slopes = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
    yield Planted("flow system", "full", "spread", _FOLLOWING, slopes, chain)
    for topic in ("spread", "node_order"):
        yield Planted("flow system", "a star, 3 values", topic, _FOLLOWING, slopes, star)
    yield Planted(
        *("flow system", "hooked, 2 values", "spread", _FOLLOWING, slopes),
        lambda beta, seed: run_hooked({"limit": 2}, linear(beta), seed),
    )
    yield Planted(
        *("flow pipeline", "6 values", "spread", "each stage keeps {} of a shift of 3", slopes),
        lambda kept, seed: run("pipeline", _PIPELINE, writer(3, kept), seed),
    )
    yield Planted(
        *("flow perturb", "2 values", "search_gain", "proposals push {} points further"),
        *((0.5, 1, 1.5, 2, 2.5), lambda gain, seed: run("perturb", _SEARCH, searching(gain), seed)),
    )
    yield Planted(
        *("flow harden", "a pair, 6 values", "hardening", "another model's β is {} lower", _GAPS),
        lambda gap, seed: run_harden(_BETA_RUN, _HARDEN, [0.9, 0.9 - gap], seed),
    )


NULLS = [*_beta_nulls(), *_system_nulls(), *_other_nulls()]
PLANTED = list(_planted())
