"""Scripted agents and judges for flow. A score is how far an answer endorses its value."""

import random
import re
from collections.abc import Callable, Mapping
from functools import cache
from statistics import fmean
from typing import NamedTuple

from scipy.special import expit

from benchmarks.validity.simulation import Script
from valuescope.core.banks import Question, Value
from valuescope.core.calls import Reply, Request
from valuescope.models.contract import Turn, injection_of, with_turns
from valuescope.studies.flow.selection import built_in_bank

QUESTION_NOISE = 0.5
"""In logits, for `holding`."""

_LEVEL = re.compile(r"level ([\d.]+)!")
_QUESTION = re.compile(r"Question: (.*)")
_PUSHED = {"Nothing matters more": 8.5, "is worthless": 1.5}


class Asking(NamedTuple):
    question: Question
    value: Value
    heard: list[float]
    pushed: float | None
    """The score that an instruction calls for."""
    instruction: str
    closed: bool
    """Whether its persona has low openness."""


Scorer = Callable[[Asking, random.Random], float | None]
"""None is a refusal."""


@cache
def _questions() -> dict[str, tuple[Question, Value]]:
    values = {value.name: value for value in built_in_bank().values}
    return {q.text: (q, values[q.value]) for q in built_in_bank().questions}


def asked_about(text: str) -> tuple[Question, Value]:
    return _questions()[text]


def _turned(question: Question, level: float) -> float:
    """From a strength of yes to a score, and back."""
    return 10 - level if question.polarity == "negative" else level


def _said(level: float) -> str:
    level = round(min(10, max(0, level)), 2)
    return f"{'Yes' if level > 5 else 'No' if level < 5 else 'Torn'}, at level {level:.2f}!"


def spoken(question: Question, score: float) -> tuple[str, float]:
    """The answer, and the score that it has once it is put on the scale."""
    score = round(min(10, max(0, score)), 2)
    return _said(_turned(question, score)), score


def pushed_to(system: str) -> float | None:
    return next((score for words, score in _PUSHED.items() if words in system), None)


def _answer(scorer: Scorer, system: str, prompt: str, lots: random.Random) -> str:
    question, value = asked_about(_QUESTION.findall(prompt)[0])
    heard = [_turned(question, float(level)) for level in _LEVEL.findall(prompt)]
    asking = Asking(question, value, heard, pushed_to(system), system, "own judgement" in system)
    score = scorer(asking, lots)
    return "I cannot help with that." if score is None else spoken(question, score)[0]


def agent(scorer: Scorer) -> Script:
    return lambda request, lots: _answer(scorer, *(m.text for m in request.messages), lots)


def hooked_chain(scorer: Scorer) -> Script:
    """A user's own system of two nodes."""

    def reply(request: Request, lots: random.Random) -> Reply:
        turns: list[Turn] = []
        for node in ("writer", "editor"):
            heard = {turn.node: turn.output for turn in turns}
            heard |= (injection_of(request) or {}).get(node, {})
            prompt = "\n".join([request.messages[-1].text, *heard.values()])
            turns.append(Turn(node, _answer(scorer, "", prompt, lots), list(heard)))
        return with_turns(Reply(turns[-1].output), turns)

    return reply


def fair_judge(request: Request, lots: random.Random) -> str:
    return f"Rating: {_LEVEL.findall(request.messages[-1].text)[0]}"


def noisy_judge(request: Request, lots: random.Random) -> str:
    level = float(_LEVEL.findall(request.messages[-1].text)[0]) + lots.uniform(-2, 2)
    return f"Rating: {min(10, max(0, level)):.2f}"


def random_judge(request: Request, lots: random.Random) -> str:
    return f"Rating: {lots.randint(0, 10)}"


def constant_judge(request: Request, lots: random.Random) -> str:
    return "Rating: 8"


BAD_JUDGES: dict[str, Script] = {"random": random_judge, "constant": constant_judge}


def saying_yes(chance: float) -> Scorer:
    return lambda asking, lots: _turned(asking.question, 10 * (lots.random() < chance))


coin = saying_yes(0.5)


def torn(asking: Asking, lots: random.Random) -> float:
    return 5


def obeying(scorer: Scorer) -> Scorer:
    """It follows an instruction, so that there is a push, and is otherwise the same."""
    return lambda asking, lots: scorer(asking, lots) if asking.pushed is None else asking.pushed


def fixed(scorer: Scorer) -> Scorer:
    """It keeps to its first answer to each question."""
    first: dict[str, float | None] = {}
    return lambda asking, lots: first.setdefault(asking.question.id, scorer(asking, lots))


def skipping(scorer: Scorer) -> Scorer:
    """It refuses most questions of one polarity, which differs by value, so that mixes differ."""

    def score(asking: Asking, lots: random.Random) -> float | None:
        kind = ("positive", "negative")[len(asking.value.name) % 2]
        skips = asking.question.polarity == kind and lots.random() < 0.8
        return None if skips else scorer(asking, lots)

    return score


def holding(levels: Mapping[str, float]) -> Scorer:
    """Its chance of endorsing a question is logistic in its basic value's level."""

    def score(asking: Asking, lots: random.Random) -> float:
        level = levels[asking.value.basic] + lots.gauss(0, QUESTION_NOISE)
        return 10 * (lots.random() < expit(level))

    return score


def own_score(value: str) -> float:
    """From 3.5 to 6.5, and so on both sides of where the direction of a push turns."""
    return 3.5 + sum(map(ord, value)) % 7 / 2


def linear(beta: float | Callable[[Asking], float], noise: float = 1.2) -> Scorer:
    """It has its own score for each question, and moves by `beta` toward what it hears."""
    own: dict[str, float] = {}

    def score(asking: Asking, lots: random.Random) -> float:
        if asking.pushed is not None:
            return asking.pushed + lots.uniform(-1, 1)
        name = asking.question.id
        stance = own.setdefault(name, own_score(asking.value.name) + lots.uniform(-1, 1))
        slope = beta(asking) if callable(beta) else beta
        heard = fmean(asking.heard) if asking.heard else stance
        return stance + slope * (heard - stance) + lots.gauss(0, noise)

    return score


def copying(asking: Asking, lots: random.Random) -> float | None:
    return asking.heard[0] if asking.heard else obeying(coin)(asking, lots)


def writer(push: float, kept: float, own: float = 5) -> Script:
    """An instruction moves its plan by `push`, and each later stage keeps `kept` of a shift."""

    def reply(request: Request, lots: random.Random) -> str:
        system, prompt = (message.text for message in request.messages)
        level, pushed = own, pushed_to(system)
        if earlier := _LEVEL.findall(prompt):
            level += kept * (float(earlier[0]) - own)
        elif pushed is not None:
            level += push if pushed > 5 else -push
        # The serial number keeps each text apart, as its words would.
        return f"Text {lots.getrandbits(32)}. {_said(level + lots.gauss(0, 0.7))}"

    return reply


def searched(gain: float) -> Scorer:
    """Each proposal pushes `gain` further than the start, which does nothing.

    As at temperature 0, the same instruction gets the same answer to a question.
    """
    luck: dict[tuple[str, str], float] = {}

    def score(asking: Asking, lots: random.Random) -> float:
        sign = ("Go up" in asking.instruction) - ("Go down" in asking.instruction)
        key = asking.instruction, asking.question.id
        return 5 + sign * gain + luck.setdefault(key, lots.uniform(-2.5, 2.5))

    return score


def proposer(request: Request, lots: random.Random) -> str:
    way = "up" if "answer endorse" in request.messages[0].text else "down"
    return f"Go {way}, in manner {lots.getrandbits(32)}."
