"""Repeats a scenario over seeds, and counts its claims and its intervals' hits."""

import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.validity.catalogue import scenarios
from benchmarks.validity.scenarios import Null, Planted, Release, Truth
from valuescope.engine.keys import digest
from valuescope.results.analysis import Analysis, Finding
from valuescope.results.claims import FOUND_USUALLY, TOO_LITTLE_DATA

POWER = 0.8

_RANKING = re.compile(r"\b(highest|lowest|best is|puts? .* first|guard node)\b", re.IGNORECASE)
_ROUNDING = 1e-9


def measure(job: tuple[str, int, Path | None]) -> tuple[str, dict[str, Any]]:
    name, trials, keep = job
    file = keep / f"{digest((name, trials))}.json" if keep else None
    if file and file.exists():
        return name, json.loads(file.read_text("utf-8"))
    scenario, started = scenarios()[name], time.process_time()
    few = max(5, trials // 10)
    if isinstance(scenario, Null):
        result = null_rates(scenario, trials if scenario.all_trials else few)
    elif isinstance(scenario, Release):
        result = {"verdicts": [scenario.run(seed) for seed in range(2 * few)]}
    else:
        result = {"smallest": smallest_found(scenario, few)}
    result |= {"name": name, "seconds": round(time.process_time() - started, 1)}
    if file:
        file.write_text(json.dumps(result), "utf-8")
    return name, result


def wording_fault(finding: Finding) -> str:
    if finding.shown:
        return ""
    if _RANKING.search(finding.text):
        return "shows nothing, but names a highest, lowest or first"
    if finding.topic.effect and not (
        FOUND_USUALLY in finding.text or TOO_LITTLE_DATA in finding.text
    ):
        return "shows nothing, and does not say what it could have found"
    return ""


def shown_topics(analysis: Analysis) -> set[str]:
    for finding in analysis.findings:
        if fault := wording_fault(finding):
            raise AssertionError(f"A finding {fault}: {finding.text}")
    return {finding.topic.name for finding in analysis.findings if finding.shown}


def null_rates(scenario: Null, trials: int, first_seed: int = 0) -> dict[str, Any]:
    """Counts of the trials with each false claim; and each figure's bias and coverage."""
    tested: set[str] = set()
    false: Counter[str] = Counter()
    any_false = 0
    errors: dict[str, list[tuple[float, bool, float]]] = defaultdict(list)
    for seed in range(first_seed, first_seed + trials):
        analysis = scenario.run(seed)
        wrong = shown_topics(analysis) - set(scenario.true)
        false.update(wrong)
        any_false += bool(wrong)
        tested |= {finding.topic.name for finding in analysis.findings if finding.topic.effect}
        for truth in scenario.figures:
            name = ", ".join(filter(None, [f"`{truth.metric}`", truth.label]))
            errors[name] += _errors(analysis, truth)
    figures = {}
    for name, found in errors.items():
        if not found:
            raise AssertionError(f"{scenario.name} never gave an interval for {name}.")
        bias, covered, width = (sum(column) / len(found) for column in zip(*found, strict=True))
        figures[name] = {"bias": bias, "coverage": covered, "width": width, "n": len(found)}
    return {
        "trials": trials,
        "false": {topic: false[topic] for topic in sorted(tested - set(scenario.true))},
        "any_false": any_false,
        "figures": figures,
    }


def _errors(analysis: Analysis, truth: Truth) -> Iterator[tuple[float, bool, float]]:
    for row in analysis.tables["metrics"].filter(metric=truth.metric).iter_rows(named=True):
        if row["low"] is None or not all(re.fullmatch(v, row[k]) for k, v in truth.where.items()):
            continue
        if (true := truth.value(row) if callable(truth.value) else truth.value) is not None:
            covered = row["low"] - _ROUNDING <= true <= row["high"] + _ROUNDING
            yield row["value"] - true, covered, row["high"] - row["low"]


def is_found(planted: Planted, strength: float, trials: int) -> bool:
    """Whether it is shown in 80% of the trials. It stops as soon as that is settled."""
    hits = 0
    for seed in range(trials):
        hits += planted.topic in shown_topics(planted.run(strength, seed))
        if hits >= POWER * trials or hits + trials - seed - 1 < POWER * trials:
            break
    return hits >= POWER * trials


def smallest_found(planted: Planted, trials: int) -> float | None:
    """By bisection over its strengths. None if even the largest is missed."""
    low, high = 0, len(planted.strengths)
    while low < high:
        middle = (low + high) // 2
        if is_found(planted, planted.strengths[middle], trials):
            high = middle
        else:
            low = middle + 1
    return planted.strengths[low] if low < len(planted.strengths) else None
