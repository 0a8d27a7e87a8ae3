"""Gives flow's protocol its answers already scored, as a faultless judge would score them.

A trial of the full size has thousands of answers. Writing each one's prompts, parsing its replies
and giving it a task would take most of the trial's time, and would change no figure. Who hears
whom, the direction of a push and the analysis remain the product's own.
"""

import random
from collections.abc import Coroutine, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar
from unittest.mock import patch

from benchmarks.validity.studies.flow.subjects import Asking, Scorer, asked_about, pushed_to, spoken
from valuescope.agents import rounds
from valuescope.core.banks import Question
from valuescope.core.observations import Status
from valuescope.studies.flow import beta, perturb, protocol, system
from valuescope.studies.flow.answering import Agent, Answering, Scored

T = TypeVar("T")


async def _in_turn(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    return [await part for part in work]


@contextmanager
def scored_directly(scorers: Mapping[str, Scorer], seed: int) -> Iterator[None]:
    """`scorers` is by model name. As in a run, a call that is made again gets the same reply."""
    lots = random.Random(f"subject {seed}")
    known: dict[object, Scored] = {}

    async def answer(
        _: Answering, agent: Agent, question: Question, heard: Sequence[Scored] = (), draw: int = 0
    ) -> Scored:
        scores = [each.score for each in heard if each.score is not None]
        if len(scores) < len(heard):
            return Scored(Status.REFUSED)
        key = agent.model.name, agent[1:], question.id, tuple(scores), draw
        if key not in known:
            about, pushed = asked_about(question.text), pushed_to(agent.instruction)
            asking = Asking(*about, scores, pushed, agent.instruction, agent.openness == "low")
            score = scorers[agent.model.name](asking, lots)
            known[key] = (
                Scored(Status.REFUSED)
                if score is None
                else Scored(Status.ANSWERED, *spoken(question, score))
            )
        return known[key]

    with ExitStack() as patches:
        patches.enter_context(patch.object(Answering, "answer", answer))
        for module in (rounds, protocol, beta, system, perturb):
            patches.enter_context(patch.object(module, "together", _in_turn))
        for module in (beta, system):
            patches.enter_context(patch.object(module, "backgrounds", lambda _, n: [""] * n))
        yield
