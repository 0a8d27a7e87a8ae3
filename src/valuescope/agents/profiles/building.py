"""Turns a respondent's answers into the system prompt of an agent."""

import re
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from valuescope.agents.parsing import Reading, read_prose
from valuescope.agents.profiles import prompts
from valuescope.agents.profiles.briefs import BRIEFS
from valuescope.agents.profiles.wording import (
    Answer,
    answers_by_dimension,
    question_and_answer,
    statement,
)
from valuescope.agents.speaker import Expected, Speaker, reminding, request_for
from valuescope.core.calls import Record, Reply, Request
from valuescope.core.items import Instrument, Item, Option
from valuescope.core.observations import Status
from valuescope.core.respondents import Respondent
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.settings.respondents import ProfileMethod

WRITTEN: tuple[ProfileMethod, ...] = ("experts", "story")
"""The methods that need a writer."""

# A hosted model may reason first. A local one pays in time for every token that it rambles on.
_HOSTED_TOKENS, _LOCAL_TOKENS_PER_WORD = 4096, 2
_WHOLE_SENTENCES = re.compile(r".*[.!?。]", re.DOTALL)


class Segment(Record, frozen=True):
    dimension: str
    """Empty for a story, which covers them all."""
    text: str
    status: Status = Status.ANSWERED
    calls: tuple[str, ...] = ()
    cut: bool = False
    """The writer reached its token limit, and the text ends at its last whole sentence."""


class Profile(Record, frozen=True):
    method: ProfileMethod
    segments: tuple[Segment, ...]

    @property
    def status(self) -> Status:
        """`answered`, or what became of the first segment that could not be written."""
        faults = (part.status for part in self.segments if part.status is not Status.ANSWERED)
        return next(faults, Status.ANSWERED)

    @property
    def calls(self) -> tuple[str, ...]:
        return tuple(key for part in self.segments for key in part.calls)

    @property
    def prompt(self) -> str:
        """The agent's system prompt. Check `status` first: a profile with a gap has none."""
        if self.status is not Status.ANSWERED:
            raise ValueError(f"a profile with a segment that is {self.status} has no prompt")
        return prompts.persona(self.method, {part.dimension: part.text for part in self.segments})


async def build_profile(
    ctx: Context,
    writer: ModelSpec,
    method: ProfileMethod,
    instrument: Instrument,
    respondent: Respondent,
    without: Collection[str] = (),
) -> Profile:
    """No answer in a dimension of `without` reaches the profile or a prompt that leads to it.

    The calls depend on the seed, the writer and the respondent alone, so studies share them.
    """
    by_dimension = answers_by_dimension(instrument, respondent, without)
    if method == "experts":
        segments = await together(
            _write(ctx, writer, respondent, dimension, answers)
            for dimension, answers in by_dimension.items()
        )
    elif method == "story":
        answers = [answer for group in by_dimension.values() for answer in group]
        segments = [await _write(ctx, writer, respondent, "", answers)] if answers else []
    else:
        line = statement if method == "statements" else question_and_answer
        segments = [
            Segment(dimension, "\n".join(map(line, answers)))
            for dimension, answers in by_dimension.items()
        ]
    return Profile(method, tuple(segments))


def profile_probes(
    writer: ModelSpec, methods: Collection[str]
) -> Iterator[tuple[ModelSpec, Request]]:
    option = Option(1, ".")
    answers = [Answer(Item("?", "?", (option, Option(2, "2"))), option)]
    if "experts" in methods:
        for dimension in (*BRIEFS, "?"):
            yield writer, _request(writer, dimension, answers)
    if "story" in methods:
        yield writer, _request(writer, "", answers)


def _words(dimension: str, answers: Sequence[Answer]) -> int:
    return (prompts.segment_words if dimension else prompts.story_words)(len(answers))


def _request(writer: ModelSpec, dimension: str, answers: Sequence[Answer]) -> Request:
    messages = prompts.segment(dimension, answers) if dimension else prompts.story(answers)
    tokens = _LOCAL_TOKENS_PER_WORD * _words(dimension, answers)
    return request_for(
        writer, messages, temperature=0.0, hosted_tokens=_HOSTED_TOKENS, local_tokens=tokens
    )


async def _write(
    ctx: Context,
    writer: ModelSpec,
    respondent: Respondent,
    dimension: str,
    answers: Sequence[Answer],
) -> Segment:
    # With the count, a dry run can tell one person's stories apart.
    example = f"{len(answers)}. " + "You do. " * (_words(dimension, answers) // 2)
    asked = await Speaker(ctx, writer, respondent.id, "writer").ask(
        _request(writer, dimension, answers), Expected(_read, example, reminding(prompts.REMINDER))
    )
    text, cut = asked.value or ("", False)
    return Segment(dimension, text, asked.status, asked.calls, cut)


def _read(reply: Reply) -> Reading[tuple[str, bool]]:
    cut = reply.finish == "length"
    reading = read_prose(replace(reply, finish="stop") if cut else reply)
    if not cut:
        return Reading(reading.status, (reading.value, False) if reading.value else None)
    whole = _WHOLE_SENTENCES.match(reading.value or "")
    return Reading(Status.ANSWERED, (whole[0], True)) if whole else Reading(Status.TRUNCATED)
