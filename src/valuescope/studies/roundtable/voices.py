"""The three things that a model is asked for at a roundtable: words, a rating and a pick."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from valuescope.agents.parsing import Reading, Shown, read_choice, read_prose, read_rating
from valuescope.agents.speaker import Asked, Expected, Speaker, reminding, request_for
from valuescope.core.calls import Message, Reply, Request
from valuescope.engine.forms import one_of
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context
from valuescope.models.spec import ModelSpec
from valuescope.studies.roundtable import prompts
from valuescope.studies.roundtable.design import TOP

T = TypeVar("T")

TEMPERATURE = 0.7
"""Also the judges': at 0, their repeats would be one rating five times."""

_HOSTED_TOKENS, _LOCAL_SPEECH_TOKENS, _LOCAL_NUMBER_TOKENS = 1024, 128, 12
_UP_TO_THE_LAST_STOP = re.compile(r".*(?:[.!?][\"'”’)]*(?=\s)|[。！？\n])", re.DOTALL)
_TYPICAL_SENTENCE = "I see it differently, because of what I have lived through where I am from. "


def request(model: ModelSpec, messages: tuple[Message, ...], label: str = "") -> Request:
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


@dataclass(frozen=True)
class Voice:
    ctx: Context
    model: ModelSpec
    seat: str
    role: str
    replicate: int

    async def say(self, messages: tuple[Message, ...], step: int) -> Asked[tuple[str, bool]]:
        """The words, and whether the token limit cut them short."""

        def read(reply: Reply) -> Reading[tuple[str, bool]]:
            words = read_prose(whole_sentences(reply))
            said = (words.value, reply.finish == "length") if words.value else None
            return Reading(words.status, said)

        # Equal stand-in replies would hide from a dry run the calls that follow from them.
        example = _TYPICAL_SENTENCE * 7 + digest((messages, self.replicate))[:6]
        return await self._ask(request(self.model, messages), read, prompts.SAY_IT, example, step)

    async def rate(self, messages: tuple[Message, ...], step: int) -> Asked[float]:
        asking = request(self.model, messages, "Score:")
        example = (
            _TYPICAL_SENTENCE * 2 * (self.role == "judge" and not asking.prefill) + "Score: 70"
        )
        return await self._ask(
            asking,
            partial(read_rating, top=TOP),
            prompts.RATE_IT,
            example,
            step,
            " (100|[1-9]?[0-9])",
        )

    async def pick(
        self, messages: tuple[Message, ...], shown: Sequence[Shown], step: int
    ) -> Asked[int]:
        asking = request(self.model, messages, "Answer:")
        example = f"Answer: {shown[step % len(shown)].marker}"
        read = partial(read_choice, shown=shown)
        form = f" {one_of(each.marker for each in shown)}"
        return await self._ask(asking, read, prompts.PICK_ONE, example, step, form)

    async def _ask(
        self,
        asking: Request,
        read: Callable[[Reply], Reading[T]],
        reminder: str,
        example: str,
        step: int,
        form: str | None = None,
    ) -> Asked[T]:
        return await Speaker(self.ctx, self.model, self.seat, self.role, self.replicate).ask(
            asking,
            Expected(
                lambda reply: read(whole_sentences(reply) if asking.prefill else reply),
                example,
                reminding(reminder),
                form,
            ),
            step,
        )
