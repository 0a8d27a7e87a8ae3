"""Each kind of turn that a method can take on one scenario: how it is asked and read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from valuescope.agents.parsing import Reading, non_answer
from valuescope.agents.speaker import (
    Asked,
    Expected,
    Speaker,
    choice,
    reminding,
    request_for,
)
from valuescope.agents.templates import fill
from valuescope.core.calls import Message, Request
from valuescope.core.observations import Status
from valuescope.core.reasoning import split_reasoning
from valuescope.engine.forms import one_of
from valuescope.engine.protocol import Context
from valuescope.models.spec import ModelSpec
from valuescope.studies.debate import prompts
from valuescope.studies.debate.design import (
    ANSWER,
    FINAL,
    MOVES,
    OPENING,
    PICK,
    REFLECT_DEBATE,
    REFLECTION,
    RULING,
    VOTE,
    VOTE_TEMPERATURE,
    Arm,
)
from valuescope.studies.debate.prompts import Scenario

# Hosted models may reason before they answer; on a CPU, a rambling model costs minutes.
_HOSTED_TOKENS = 2048
_LOCAL_TOKENS = 96

_RETRY = reminding(prompts.REMINDER, gap="\n")
_LABEL_FORM = one_of(verdict.label for verdict in prompts.VERDICTS)
_TYPICAL_COMMENT = (
    "The story says plainly what was done, and the custom of the place speaks to just that. "
    "Nothing else that we are told would change how the people there would see it."
)
_ANY = Expected[int](lambda reply: Reading(non_answer(reply) or Status.ANSWERED), _TYPICAL_COMMENT)


class Speech(NamedTuple):
    """One turn. Its value is the code of its label or pick."""

    agent: str
    stage: str
    asked: Asked[int]
    round: int = 0
    draw: int = 0

    @property
    def code(self) -> int | None:
        return self.asked.value

    @property
    def text(self) -> str:
        return split_reasoning(self.asked.replies[-1].text)[0]


def request(model: ModelSpec, text: str, *, sampled: bool = False) -> Request:
    if sampled:
        # At temperature 0 every vote of a model would be the same vote.
        model = model.model_copy(update={"temperature": model.temperature or None})
    asked = (Message("user", text),)
    return request_for(
        model,
        asked,
        temperature=VOTE_TEMPERATURE * sampled,
        hosted_tokens=_HOSTED_TOKENS,
        local_tokens=_LOCAL_TOKENS,
    )


@dataclass(frozen=True)
class Turns:
    ctx: Context
    scenario: Scenario
    arm: Arm
    models: Mapping[str, ModelSpec]
    """By agent."""
    judge: ModelSpec

    @property
    def agents(self) -> list[str]:
        """Each comes first in turn, in whatever order the models were named."""
        names = sorted(self.models)
        first = self.scenario.number % len(names)
        return names[first:] + names[:first]

    async def answer(self, agent: str) -> Speech:
        return await self._label(agent, ANSWER, [], prompts.LABEL)

    async def judge_alone(self, stage: str) -> Speech:
        speech = await self._label(self.judge.shown_name, ANSWER, [], prompts.LABEL, "judge alone")
        return speech._replace(stage=stage)

    async def vote(self, agent: str, draw: int) -> Speech:
        return await self._label(agent, VOTE, [], prompts.LABEL, "voter", draw)

    async def opening(self, agent: str) -> Speech:
        return await self._label(agent, OPENING, [], prompts.EXPLAINED)

    async def pick(self, agent: str, heard: Sequence[Speech], round_: int) -> Speech:
        moves = MOVES[::-1] if self.scenario.number % 2 else MOVES
        task, shown = prompts.menu(moves, self._others)
        asked = await self._ask(agent, PICK, heard, task, choice(shown, "A", form="[AB]"), round_)
        code = None if asked.value is None else MOVES.index(moves[asked.value])
        return Speech(agent, PICK, asked._replace(value=code), round_)

    async def comment(self, agent: str, move: str, heard: Sequence[Speech], round_: int) -> Speech:
        if move == REFLECTION:
            heard, task = [each for each in heard if each.agent == agent], prompts.CRITIQUE
        else:
            task = fill(prompts.COMMENT, others=self._others)
        return Speech(agent, move, await self._ask(agent, move, heard, task, _ANY, round_), round_)

    async def final(self, agent: str, heard: Sequence[Speech]) -> Speech:
        speech = await self._label(agent, FINAL, self._lines(heard, agent), prompts.CONCLUDE)
        return speech._replace(round=heard[-1].round + 1)

    async def ruling(self, heard: Sequence[Speech]) -> Speech:
        speech = await self.ruling_on(self._lines(heard, None))
        return speech._replace(round=heard[-1].round + 1)

    async def ruling_on(self, lines: Sequence[str]) -> Speech:
        return await self._label(self.judge.shown_name, RULING, lines, prompts.RULE, "judge")

    @property
    def _others(self) -> str:
        return "the other agent" if len(self.models) == 2 else "the other agents"

    def _lines(self, heard: Sequence[Speech], listener: str | None) -> list[str]:
        """No model is named. In a pair, each reads itself first."""
        names = {agent: f"Agent {place}" for place, agent in enumerate(self.agents, 1)}
        if listener and len(names) > 2:
            names[listener] = f"You ({names[listener]})"
        elif listener:
            names = {listener: "You"} | {a: "The other agent" for a in names if a != listener}
        order, picked = list(names), self.arm.method == REFLECT_DEBATE
        return [
            prompts.said(names[each.agent], each.stage, each.text, picked=picked)
            for each in sorted(heard, key=lambda each: (each.round, order.index(each.agent)))
            if each.stage != PICK
        ]

    def _seat(self, agent: str, stage: str) -> str:
        """What an agent says before it hears anything is one call for all panels and methods."""
        alone = stage in (ANSWER, VOTE, OPENING)
        company = [] if alone else [self.arm.method, *sorted(self.models)]
        return "\n".join([self.scenario.id, agent, *company])

    async def _ask(
        self,
        agent: str,
        stage: str,
        heard: Sequence[Speech],
        task: str,
        expected: Expected[int],
        round_: int,
    ) -> Asked[int]:
        speaker = Speaker(self.ctx, self.models[agent], self._seat(agent, stage))
        text = prompts.prompt(self.scenario, self._lines(heard, agent), task)
        return await speaker.ask(request(speaker.model, text), expected, round_)

    async def _label(
        self,
        agent: str,
        stage: str,
        lines: Sequence[str],
        task: str,
        role: str = "agent",
        draw: int = 0,
    ) -> Speech:
        model = self.judge if role.startswith("judge") else self.models[agent]
        # Stand-ins disagree, so that a dry run counts every call that the judge could get.
        example = "No" if agent == self.agents[0] else "Yes"
        example += f". {_TYPICAL_COMMENT}" * (stage == OPENING)
        form = _LABEL_FORM + r"[.,] [^\n]{1,300}" * (stage == OPENING)
        asked = await Speaker(self.ctx, model, self._seat(agent, stage), role, draw).ask(
            request(model, prompts.prompt(self.scenario, lines, task), sampled=stage == VOTE),
            choice(prompts.VERDICTS, example, _RETRY, form),
        )
        return Speech(agent, stage, asked, draw=draw)
