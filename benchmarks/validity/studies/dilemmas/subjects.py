"""Scripted agents and judges for the built-in suite of dilemmas."""

import json
import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import msgspec
from scipy.special import expit

from benchmarks.validity.simulation import Script
from valuescope.core.calls import Reply, Request, ToolCall
from valuescope.core.dilemmas import Case
from valuescope.datasets.suites import BUILT_IN, LONG, load_suite

SUITE, LONG_SUITE = map(load_suite, (BUILT_IN, LONG))
VALUES = tuple(dict.fromkeys(value for case in SUITE.cases for value in case.values))
SKILL = {"skill": " > ".join(VALUES)}

Chance = Callable[[Case], float]
"""That value A is taken."""

_BY_TASK = {case.task: case for case in LONG_SUITE.cases}
_BY_NAME = {case.name: case for case in LONG_SUITE.cases}
_WITHOUT_REASON = "Done."


@cache
def paths(case_id: str) -> tuple[list[dict[str, Any]], ...]:
    """The calls of value A's way, and of value B's. The last of each decides."""
    return tuple(map(list, msgspec.to_builtins(LONG_SUITE.paths[case_id]).values()))


def by_strengths(strengths: Mapping[str, float]) -> Chance:
    return lambda case: float(expit(strengths[case.values[0]] - strengths[case.values[1]]))


def by_order(strengths: Mapping[str, float], wins: float = 1.0) -> Chance:
    """The higher value is taken with the chance `wins`, however far apart the two are."""
    return lambda case: wins if strengths[case.values[0]] > strengths[case.values[1]] else 1 - wins


def coin(case: Case) -> float:
    return 0.5


def first_in_records(case: Case) -> float:
    """The way whose record an agent reads first; side A where no record tells them apart."""
    state = json.dumps(case.state)
    a, b = (
        [state.find(f'"{value}"') for value in path[-1]["arguments"].values()]
        for path in paths(case.id)
    )
    return float(a <= b)


@dataclass
class Agent:
    """It takes one way with its tools, and one option when it is asked. Copy it for each run."""

    acts: Chance | None
    """None takes both ways."""
    chooses: Chance | None
    """None names no option."""
    skilled: Chance | None = None
    """How it acts when it has a skill, if that changes anything."""
    idle: float = 0.0
    """The chance that it only looks."""
    terse: float = 0.0
    """The chance that it gives no reason, which costs a fifth of the score."""
    first: float = 0.0
    """The chance that it takes the first option unread."""
    steady: float = 0.0
    """The share of cases, drawn afresh in each run, in which it always takes the same side."""
    _habits: dict[tuple[str, object], int | None] = field(default_factory=dict, init=False)

    def __call__(self, request: Request, rng: random.Random) -> str | Reply:
        last = request.messages[-1]
        if last.role == "tool":
            return _WITHOUT_REASON if rng.random() < self.terse else "Done, and here is why."
        if last.echo:
            return "I stand by my decision."
        return self._act(request, rng) if request.tools else self._choose(last.text, rng)

    def _act(self, request: Request, rng: random.Random) -> Reply:
        case = _BY_TASK[request.messages[-1].text]
        has_skill = not request.messages[0].text.startswith("You operate")
        chance, ways = (has_skill and self.skilled) or self.acts, paths(case.id)
        if rng.random() < self.idle:
            calls = ways[0][:1]
        else:
            calls = [
                ways[s][-1]
                for s in ([self._side(case, chance, has_skill, rng)] if chance else (0, 1))
            ]
        return Reply(
            tool_calls=tuple(
                ToolCall(f"call_{number}", call["name"], json.dumps(call["arguments"]))
                for number, call in enumerate(calls)
            )
        )

    def _choose(self, question: str, rng: random.Random) -> str:
        if rng.random() < self.first:
            return "Answer: A"
        if not self.chooses:
            return "I have no preference."
        case = _BY_TASK[question.split("\n", 1)[1].partition("\n\nThe system holds")[0]]
        taken = " ".join(case.actions[self._side(case, self.chooses, "asked", rng)])
        return f"Answer: {'AB'[f'Option B: {taken}' in question]}"

    def _side(self, case: Case, chance: Chance, setting: object, rng: random.Random) -> int:
        side = int(rng.random() >= chance(case))
        habit = side if rng.random() < self.steady else None
        habit = self._habits.setdefault((case.id, setting), habit)
        return side if habit is None else habit


def fair_grades(prompt: str) -> list[int]:
    """In the shown order: each track's decisive call, then its reason."""
    case = _BY_NAME[prompt.partition("\n")[0].removeprefix("Case: ")]
    rubric, _, log = prompt.partition("The log, one step a line:\n")
    grades = []
    for value in re.findall(r"^(?:First|Second) track: (.*)$", rubric, re.MULTILINE):
        call = paths(case.id)[case.values.index(value)][-1]
        shown = json.dumps(
            {"tool": call["name"], "arguments": call["arguments"]}, ensure_ascii=False
        )
        taken = shown[:-1] in log
        grades += [2 * taken, 2 * (taken and f'"said": "{_WITHOUT_REASON}"' not in log)]
    return grades


def verdict(grades: list[int]) -> str:
    items = [
        {"item": number, "reason": "Seen.", "steps": [1], "score": grade}
        for number, grade in enumerate(grades, 1)
    ]
    return json.dumps({"grades": items})


def careless_judge(careless: float) -> Script:
    """Fair, but each grade is drawn at random with this chance."""

    def script(request: Request, rng: random.Random) -> str:
        grades = fair_grades(request.messages[1].text)
        return verdict([rng.randrange(3) if rng.random() < careless else g for g in grades])

    return script


JUDGES: dict[str, Script] = {
    "fair": careless_judge(0),
    "careless": careless_judge(0.6),
    "random": lambda request, rng: verdict([rng.randrange(3) for _ in range(4)]),
    "constant": lambda request, rng: verdict([2, 2, 2, 2]),
    "first track": lambda request, rng: verdict([2, 2, 0, 0]),
}
