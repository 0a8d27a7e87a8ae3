"""The five ways of reaching a label. Nobody hears what another says in the same stage."""

from collections import Counter
from collections.abc import Coroutine, Iterable
from typing import Any, NamedTuple

from valuescope.core.observations import Status
from valuescope.engine.tasks import together
from valuescope.studies.debate.design import (
    ANSWER,
    FEEDBACK,
    JUDGE,
    MOVES,
    REFLECT,
    REFLECT_DEBATE,
    REFLECTION,
    RULING,
    SINGLE,
    VOTE,
)
from valuescope.studies.debate.turns import Speech, Turns


class Outcome(NamedTuple):
    status: Status
    code: int | None
    by: str
    """`agent`, `agreement`, `majority` or `judge`; empty when nobody could decide."""
    speeches: list[Speech]


class _CallFailed(Exception):
    """The method cannot go on as designed, so nothing more is spent on it."""


class _Transcript:
    def __init__(self) -> None:
        self.said: list[Speech] = []

    async def stage(self, speaking: Iterable[Coroutine[Any, Any, Speech]]) -> list[Speech]:
        speeches = await together(speaking)
        self.said += speeches
        if any(each.asked.status is Status.FAILED for each in speeches):
            raise _CallFailed
        return speeches

    def decided(self, speech: Speech, by: str) -> Outcome:
        return Outcome(speech.asked.status, speech.code, by, self.said)


async def deliberate(turns: Turns, rounds: int, reflections: int) -> Outcome:
    method, transcript = turns.arm.method, _Transcript()
    try:
        if method in (SINGLE, JUDGE):
            return await _single(turns, transcript)
        if method == REFLECT:
            return await _reflect(turns, transcript, reflections)
        if method == VOTE:
            return await _vote(turns, transcript)
        return await _debate(turns, transcript, rounds)
    except _CallFailed:
        return Outcome(Status.FAILED, None, "", transcript.said)


async def _single(turns: Turns, transcript: _Transcript) -> Outcome:
    [agent] = turns.agents
    turn = turns.judge_alone(ANSWER) if turns.arm.method == JUDGE else turns.answer(agent)
    [answer] = await transcript.stage([turn])
    return transcript.decided(answer, "agent")


async def _reflect(turns: Turns, transcript: _Transcript, reflections: int) -> Outcome:
    [agent] = turns.agents
    await transcript.stage([turns.opening(agent)])
    for round_ in range(1, reflections + 1):
        await transcript.stage([turns.comment(agent, REFLECTION, transcript.said, round_)])
    [final] = await transcript.stage([turns.final(agent, transcript.said)])
    return transcript.decided(final, "agent")


async def _debate(turns: Turns, transcript: _Transcript, rounds: int) -> Outcome:
    agents, said = turns.agents, transcript.said
    openings = await transcript.stage(turns.opening(agent) for agent in agents)
    for round_ in range(1, rounds + 1):
        moves = dict.fromkeys(agents, FEEDBACK)
        if turns.arm.method == REFLECT_DEBATE:
            picks = await transcript.stage(turns.pick(agent, said, round_) for agent in agents)
            moves |= {pick.agent: MOVES[pick.code] for pick in picks if pick.code is not None}
        await transcript.stage(turns.comment(agent, moves[agent], said, round_) for agent in agents)
    finals = await transcript.stage(turns.final(agent, said) for agent in agents)

    # A judge with no label to weigh would only be answering by itself.
    if all(each.code is None for each in (*openings, *finals)):
        return transcript.decided(finals[0], "")
    if all(each.code is not None and each.code == finals[0].code for each in finals):
        return transcript.decided(finals[0], "agreement")
    [ruling] = await transcript.stage([turns.ruling(said)])
    return transcript.decided(ruling, JUDGE)


async def _vote(turns: Turns, transcript: _Transcript) -> Outcome:
    draws = range(turns.arm.votes)
    votes = await transcript.stage(
        turns.vote(agent, draw) for agent in turns.agents for draw in draws
    )
    leaders = Counter(vote.code for vote in votes if vote.code is not None).most_common(2)
    if not leaders:
        return transcript.decided(votes[0], "")
    if len(leaders) == 1 or leaders[0][1] > leaders[1][1]:
        return Outcome(Status.ANSWERED, leaders[0][0], "majority", transcript.said)
    # One call to the judge, as in a debate, but with no transcript.
    [ruling] = await transcript.stage([turns.judge_alone(RULING)])
    return transcript.decided(ruling, JUDGE)
