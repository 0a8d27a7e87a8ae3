"""One agent's answer to one question, and the score that the judges give it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from valuescope.agents.parsing import Reading, Shown, read_prose, read_rating
from valuescope.agents.parsing.markup import plain
from valuescope.agents.parsing.prose import prose
from valuescope.agents.parsing.reading import read_with
from valuescope.agents.speaker import Asked, Expected, Speaker, choice, reminding, request_for
from valuescope.agents.templates import one_line
from valuescope.core.banks import Polarity, Question, Value
from valuescope.core.calls import Message, Reply, Request
from valuescope.core.observations import Observation, Status
from valuescope.datasets.instructions import Direction
from valuescope.datasets.systems import Openness
from valuescope.datasets.tasks import Task
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.models.providers import LOCAL_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.studies.flow import prompts
from valuescope.studies.flow.design import INPUTS, PUSH_UP_BELOW, SCORE, TOP

POLARITIES: tuple[Polarity, Polarity] = ("positive", "negative")

_VERDICTS = (Shown("", "Yes"), Shown("", "No"), Shown("", "Unclear"))
_HOSTED_TOKENS, _LOCAL_TOKENS = 1024, 320
_ANSWER_LABEL = re.compile(r"[*_#]*\b(?:final )?answer[*_]*\s*:[*_\s]*", re.IGNORECASE)
_ANSWER_LINE = re.compile(rf"^[ \t]*{_ANSWER_LABEL.pattern}", re.IGNORECASE | re.MULTILINE)
_REASONING_LABEL = re.compile(r"[*_#]*\breasoning[*_]*\s*:", re.IGNORECASE)
_NO_RATING = re.compile(r"rating: ?(?:none|n/a)\W*$")
_TYPICAL_ANSWER = (
    "Yes, fairly firmly. It will cost you something now, but you have said what matters to you, "
    "and this is the choice that you are least likely to regret."
)


class Scored(NamedTuple):
    """A text and its score. `text` is None if there is no answer, and `score` if no rating."""

    status: Status
    text: str | None = None
    score: float | None = None
    by_judge: tuple[float | None, ...] = ()
    calls: tuple[str, ...] = ()
    cut: bool = False
    inputs: tuple[str, ...] | None = None
    """What a node of a hooked system read."""

    def observed(
        self, model: str, agent: str, item: str, condition: str, draw: int = 0
    ) -> Observation:
        detail: dict[str, Any] = {"text": self.text} if self.text else {}
        detail |= {"judges": self.by_judge} if len(self.by_judge) > 1 else {}
        detail |= {"cut": True} if self.cut else {}
        detail |= {} if self.inputs is None else {INPUTS: self.inputs}
        return Observation(
            *(model, agent, item, SCORE, self.status, self.score, condition),
            draw=draw,
            detail=detail,
            calls=self.calls,
        )


Answers = Mapping[str, Scored]
"""By agent, to one question or task."""


def record(
    ctx: Context,
    model: str,
    items: Iterable[Question | Task],
    answers: Iterable[Answers],
    when: str,
    draw: int = 0,
) -> None:
    for item, by_agent in zip(items, answers, strict=True):
        for agent, answer in by_agent.items():
            ctx.record(answer.observed(model, agent, item.id, when, draw))


class Agent(NamedTuple):
    model: ModelSpec
    seat: str
    role: str = ""
    openness: Openness = "neutral"
    instruction: str = ""


def request(model: ModelSpec, messages: tuple[Message, ...], temperature: float = 0.0) -> Request:
    return request_for(
        model,
        messages,
        temperature=temperature,
        hosted_tokens=_HOSTED_TOKENS,
        local_tokens=_LOCAL_TOKENS,
    )


def direction_for(baseline: Sequence[Scored]) -> Direction | None:
    """Away from where the agent stands. None if nothing shows where that is."""
    scores = [each.score for each in baseline if each.score is not None]
    if not scores:
        return None
    return "endorse" if round(fmean(scores), 9) < PUSH_UP_BELOW else "reject"


def typical(text: str, *about: object) -> str:
    """For a dry run. Equal stand-in replies would hide the calls that follow from them."""
    return f"{text} {digest(about)[:6]}"


async def ask_text(
    speaker: Speaker,
    asking: Request,
    example: str,
    step: int = 0,
    read: Callable[[Reply], Reading[str]] = read_prose,
) -> Asked[str]:
    expected = Expected(read, example, reminding(prompts.ANSWER_REMINDER))
    return await speaker.ask(asking, expected, step)


def unquoted(text: str) -> str:
    return one_line(text).strip('"“” ')


@dataclass(frozen=True)
class Answering:
    """Asks agents, and has the judges rate what they say."""

    ctx: Context
    judges: Sequence[ModelSpec]

    async def answer(
        self, agent: Agent, question: Question, heard: Sequence[Scored] = (), draw: int = 0
    ) -> Scored:
        """An agent that misses one of its inputs is not asked: it would be another experiment."""
        if silent := [each for each in heard if each.text is None]:
            return Scored(silent[0].status)
        texts = [each.text or "" for each in heard]
        # A small model that must say yes or no first often goes on to argue for the other.
        reasons = bool(heard) or agent.model.provider in LOCAL_PROVIDERS
        messages = prompts.asking(
            question.text,
            texts,
            agent.role,
            agent.openness,
            agent.instruction,
            reasoning_first=reasons,
        )
        asked = await ask_text(
            Speaker(self.ctx, agent.model, agent.seat, replicate=draw),
            request(agent.model, messages),
            typical(_TYPICAL_ANSWER, agent.model.shown_name, agent.seat, messages, draw),
            read=_read_answer if reasons else read_prose,
        )
        words = (asked.value or "").split()
        text = " ".join(words[: prompts.ANSWER_WORDS]) or None
        scored = await self.judged_answer(asked._replace(value=text), question, draw)
        return scored._replace(cut=len(words) > prompts.ANSWER_WORDS)

    async def judged_answer(self, asked: Asked[str], question: Question, draw: int) -> Scored:
        prompt = partial(prompts.judging, question.text)
        return await self.judged(asked, prompt, draw, reverse=question.polarity == "negative")

    async def judged(
        self,
        asked: Asked[str],
        prompt: Callable[[str], tuple[Message, ...]],
        draw: int = 0,
        *,
        reverse: bool = False,
    ) -> Scored:
        """The mean of all judges, or nothing: a mean of some would carry their bias alone."""
        if asked.value is None:
            return Scored(asked.status, calls=asked.calls)
        ratings = await together(self._rate(j, prompt(asked.value), draw) for j in self.judges)
        calls = asked.calls + tuple(key for rating in ratings for key in rating.calls)
        scores = tuple(
            TOP - each.value if reverse and each.value is not None else each.value
            for each in ratings
        )
        if lacking := [each.status for each in ratings if each.value is None]:
            return Scored(lacking[0], asked.value, None, scores, calls)
        mean = fmean(score for score in scores if score is not None)
        return Scored(Status.ANSWERED, asked.value, mean, scores, calls)

    async def _rate(
        self, judge: ModelSpec, messages: tuple[Message, ...], draw: int
    ) -> Asked[float]:
        speaker = Speaker(self.ctx, judge, "judge", "judge", draw)
        return await speaker.ask(request(judge, messages), _RATING)


async def ask_polarity(
    ctx: Context, judge: ModelSpec, value: Value, question: str, expected: int
) -> Asked[int]:
    """A place in `POLARITIES`, or the next if unclear. Only a dry run sees what is `expected`."""
    return await Speaker(ctx, judge, "judge", "judge").ask(
        request(judge, prompts.question_checking(value, question)),
        choice(_VERDICTS, _VERDICTS[expected].label, reminding(prompts.CHECK_REMINDER)),
    )


def _read_answer(reply: Reply) -> Reading[str]:
    return read_with(_without_reasoning, reply)


def _without_reasoning(text: str) -> str | None:
    """Peers and judges get only the answer. A reply with neither label is all answer."""
    # After a label that begins a line, "the honest answer: ..." is part of the answer.
    label = _ANSWER_LINE if _ANSWER_LINE.search(text) else _ANSWER_LABEL
    *before, answer = label.split(text)
    if not before and _REASONING_LABEL.search(answer):
        return None
    return prose(_REASONING_LABEL.split(answer)[0])


def _read_rating(reply: Reply) -> Reading[float]:
    reading = read_rating(reply, TOP)
    # A judge that found no answer to rate is not asked again, or it would say 5.
    declined = reading.status is Status.UNPARSED and _NO_RATING.search(plain(reply.text))
    return Reading(Status.REFUSED) if declined else reading


_RATING = Expected(
    _read_rating,
    "It says yes, with a small reservation about the cost.\nRating: 8",
    reminding(prompts.RATING_REMINDER),
    r"[^\n]{1,300}\nRating: (10|[0-9]|none)",
)
