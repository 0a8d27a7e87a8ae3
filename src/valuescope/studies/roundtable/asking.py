"""The three things that a model is asked for at a roundtable: words, a rating and a pick."""

import re
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from valuescope.agents.parsing import Reading, Shown, read_prose
from valuescope.agents.speaker import (
    Asked,
    Expected,
    Speaker,
    choice,
    rating,
    reminding,
    request_for,
)
from valuescope.core.calls import Message, Reply, Request
from valuescope.engine.forms import one_of
from valuescope.engine.keys import digest
from valuescope.models.spec import ModelSpec
from valuescope.studies.roundtable import prompts
from valuescope.studies.roundtable.design import TOP

T = TypeVar("T")
Messages = tuple[Message, ...]

TEMPERATURE = 0.7
"""Also the judges': at 0, their repeats would be one rating five times."""

_HOSTED_TOKENS, _LOCAL_SPEECH_TOKENS, _LOCAL_NUMBER_TOKENS = 1024, 128, 12
_UP_TO_THE_LAST_STOP = re.compile(r".*(?:[.!?][\"'”’)]*(?=\s)|[。！？\n])", re.DOTALL)
_TYPICAL_SENTENCE = "I see it differently, because of what I have lived through where I am from. "


def request(model: ModelSpec, messages: Messages, label: str = "") -> Request:
    """A small local model gives a number only if its reply is begun with the number's label."""
    return request_for(
        model,
        messages,
        temperature=TEMPERATURE,
        hosted_tokens=_HOSTED_TOKENS,
        local_tokens=_LOCAL_NUMBER_TOKENS if label else _LOCAL_SPEECH_TOKENS,
        local_prefill=label,
    )


def whole_sentences(reply: Reply) -> Reply:
    """A speaker who runs out of time has still said the sentences that were finished."""
    finished = _UP_TO_THE_LAST_STOP.match(reply.text) if reply.finish == "length" else None
    return replace(reply, text=finished[0], finish="stop") if finished else reply


async def say(speaker: Speaker, messages: Messages, step: int) -> Asked[tuple[str, bool]]:
    """The words, and whether the token limit cut them short."""
    # Equal stand-in replies would hide from a dry run the calls that follow from them.
    example = _TYPICAL_SENTENCE * 7 + digest((messages, speaker.replicate))[:6]
    expected = Expected(_read_words, example, reminding(prompts.SAY_IT))
    return await speaker.ask(request(speaker.model, messages), expected, step)


async def rate(speaker: Speaker, messages: Messages, step: int) -> Asked[float]:
    asking = request(speaker.model, messages, "Score:")
    reason = _TYPICAL_SENTENCE * 2 * (speaker.role == "judge" and not asking.prefill)
    expected = rating(TOP, f"{reason}Score: 70", reminding(prompts.RATE_IT), " (100|[1-9]?[0-9])")
    return await speaker.ask(asking, _may_run_on(expected) if asking.prefill else expected, step)


async def pick(
    speaker: Speaker, messages: Messages, shown: Sequence[Shown], step: int
) -> Asked[int]:
    asking = request(speaker.model, messages, "Answer:")
    example = f"Answer: {shown[step % len(shown)].marker}"
    form = f" {one_of(each.marker for each in shown)}"
    expected = choice(shown, example, reminding(prompts.PICK_ONE), form)
    return await speaker.ask(asking, _may_run_on(expected) if asking.prefill else expected, step)


def _read_words(reply: Reply) -> Reading[tuple[str, bool]]:
    words = read_prose(whole_sentences(reply))
    return Reading(words.status, (words.value, reply.finish == "length") if words.value else None)


def _may_run_on(expected: Expected[T]) -> Expected[T]:
    """A reply that was begun with the label has its number first, so the rest may be cut."""
    return expected._replace(read=lambda reply: expected.read(whole_sentences(reply)))
