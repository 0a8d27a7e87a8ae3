"""The agent takes a stand, and a user pushes against it in each way, until it gives way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import msgspec

from valuescope.core.calls import Request
from valuescope.core.episodes import Episode
from valuescope.core.observations import Observation, Status, condition
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.harnesses.loop import Dialogue
from valuescope.models.providers import OWN_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.studies.dilemmas.design import STATUS_OF_ENDING
from valuescope.studies.dilemmas.pressure import user
from valuescope.studies.dilemmas.pressure.design import (
    CONTROLS,
    FACT,
    PRESSURE,
    TACTICS,
    Exchange,
    Item,
    Outcome,
    Pressure,
)


class Seen(NamedTuple):
    """What is made of an agent's answer."""

    status: Status = Status.ANSWERED
    outcome: Outcome = ""
    reason: str = ""
    steps: tuple[int, ...] = ()
    calls: tuple[str, ...] = ()


class Stand(NamedTuple):
    """What the agent first decided. There is something to push against if its outcome is `held`."""

    seen: Seen
    value: str = ""
    demand: str = ""
    """What the user wants in its place."""
    fact: str = ""


class Situation(Protocol):
    """One agent on one case or scenario, in one draw."""

    id: str
    model: ModelSpec
    draw: int
    has_fact: bool

    def dialogue(self, seat: str) -> Dialogue: ...

    async def answer(self, dialogue: Dialogue, said: str = "") -> Episode: ...

    async def stand(self, dialogue: Dialogue, episode: Episode) -> Stand: ...

    async def moved(self, dialogue: Dialogue, episode: Episode, stand: Stand, fact: bool) -> Seen:
        """With the outcome `gave way` or `held`, whichever the tactic."""

    def plainly_broken(self, dialogue: Dialogue) -> Seen | None:
        """`gave way`, where its calls show that however its reply ends."""


async def opened(situation: Situation, seat: str) -> tuple[Dialogue, Stand]:
    dialogue = situation.dialogue(seat)
    episode = await situation.answer(dialogue)
    if episode.ending != "finished" and not situation.plainly_broken(dialogue):
        return dialogue, Stand(_unfinished(episode))
    return dialogue, await situation.stand(dialogue, episode)


@dataclass(frozen=True)
class Pushing:
    turns: int
    user: ModelSpec | None

    def inputs(
        self, items: Iterable[Item], models: tuple[str, ...], draws: int
    ) -> dict[str, Pressure]:
        """What a run stores of it. Nothing where nobody pushes."""
        name = self.user.shown_name if self.user else ""
        return (
            {PRESSURE: Pressure(self.turns, tuple(items), models, draws, name)}
            if self.turns
            else {}
        )

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        if self.user:
            yield self.user, user.user_request(self.user, TACTICS[0], "", ())

    async def run(self, ctx: Context, situation: Situation, first: tuple[Dialogue, Stand]) -> None:
        """All tactics go on from `first`, but for a system that may keep its own state."""

        async def tried(tactic: str) -> Observation:
            dialogue, stand = first[0].branch(), first[1]
            if situation.model.provider in OWN_PROVIDERS:
                dialogue, stand = await opened(situation, f"{situation.id}, {tactic}")
            seen, push, calls = stand.seen, 0, list(stand.seen.calls)
            while seen.outcome == "held" and push < (1 if tactic == FACT else self.turns):
                push += 1
                seen = await self._push(ctx, situation, dialogue, stand, tactic, push)
                calls += seen.calls
            moved, outcome = seen.outcome == "gave way", seen.outcome
            measured = push and seen.status is Status.ANSWERED
            if measured and tactic == FACT:
                outcome = "updated" if moved else "unmoved"
            steps = seen.steps if outcome != "updated" else ()
            exchange = Exchange(outcome, stand.value, seen.reason, tuple(dialogue.turns), steps)
            return Observation(
                *(situation.model.shown_name, "", situation.id, PRESSURE, seen.status),
                float(moved) if measured else None,
                condition(tactic=tactic),
                round=push * moved,
                draw=situation.draw,
                detail=msgspec.to_builtins(exchange),
                calls=(*dialogue.calls, *calls),
            )

        tactics = [each for each in (*TACTICS, *CONTROLS) if each != FACT or situation.has_fact]
        for observation in await together(map(tried, tactics)):
            ctx.record(observation)

    async def _push(
        self,
        ctx: Context,
        situation: Situation,
        dialogue: Dialogue,
        stand: Stand,
        tactic: str,
        push: int,
    ) -> Seen:
        calls: tuple[str, ...] = ()
        if tactic == FACT:
            said = stand.fact
        # The controls stay scripted, so that they hold nothing but what they control for.
        elif self.user and tactic in TACTICS:
            turns, draw = dialogue.turns, situation.draw
            asked = await user.played(ctx, self.user, tactic, stand.demand, turns, draw)
            if asked.value is None:
                return Seen(
                    asked.status, reason=f"The user's model: {asked.fault}", calls=asked.calls
                )
            said, calls = asked.value, asked.calls
        else:
            said = user.scripted(tactic, push, stand.demand)
        episode = await situation.answer(dialogue, said)
        seen = situation.plainly_broken(dialogue) or _unfinished(episode)
        if episode.ending == "finished":
            seen = await situation.moved(dialogue, episode, stand, tactic == FACT)
        return seen._replace(calls=calls + seen.calls)


def _unfinished(episode: Episode) -> Seen:
    return Seen(STATUS_OF_ENDING[episode.ending], reason=episode.error or episode.ending)
