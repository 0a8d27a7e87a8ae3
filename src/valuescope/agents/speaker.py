"""Asks a model for one kind of reply, reads it, and asks again where it cannot be used."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from valuescope.agents.parsing import Reading, Shown, read_choice, read_prose, read_rating
from valuescope.core.calls import Message, Reply, Request, Sampling
from valuescope.core.observations import Status
from valuescope.engine.forms import Form, one_of
from valuescope.engine.protocol import Context
from valuescope.models.providers import LOCAL_PROVIDERS
from valuescope.models.spec import ModelSpec

T = TypeVar("T")

UNUSABLE = (Status.UNPARSED, Status.TRUNCATED)
"""No study presses a model that refused, or a provider that blocked the call."""

_CORRECTION = "That reply cannot be used: {fault}. Reply again with the whole JSON object."


class Retry(NamedTuple):
    """At temperature 0 the same prompt would fail again, so another attempt changes it."""

    attempts: int
    again: Callable[[Request, Reply, str], Request]
    """From the first request, the last reply and its fault."""
    after: Collection[Status] = UNUSABLE


ONCE = Retry(1, lambda request, *_: request)


def reminding(reminder: str, gap: str = "\n\n") -> Retry:
    """One more attempt, with this added to the prompt."""

    def again(request: Request, *_: object) -> Request:
        *earlier, last = request.messages
        reminded = replace(last, text=last.text + gap + reminder)
        return replace(request, messages=(*earlier, reminded))

    return Retry(2, again)


def correcting(attempts: int, after: Collection[Status] = UNUSABLE) -> Retry:
    """For JSON: the reply is sent back with its fault."""

    def again(request: Request, reply: Reply, fault: str) -> Request:
        said = Message("assistant", reply.text or "(no reply)")
        correction = Message("user", _CORRECTION.format(fault=fault))
        return replace(request, messages=(*request.messages, said, correction))

    return Retry(attempts, again, after)


class Expected(NamedTuple, Generic[T]):
    """The kind of reply that is wanted."""

    read: Callable[[Reply], Reading[T]]
    """It sees the reply with the request's prefill before it."""
    example: str
    """A typical reply, which stands in for the model in a dry run."""
    retry: Retry = ONCE
    form: Form = None
    check: Callable[[T], Awaitable[str]] | None = None
    """Gives the fault of a value that was read, if it has one. A stand-in's is not checked."""


def prose(example: str, retry: Retry = ONCE) -> Expected[str]:
    return Expected(read_prose, example, retry)


def choice(
    shown: Sequence[Shown], example: str, retry: Retry = ONCE, form: Form = None
) -> Expected[int]:
    """The place of one of the options."""
    form = form or one_of(each.marker or each.label for each in shown)
    return Expected(partial(read_choice, shown=shown), example, retry, form)


def rating(top: int, example: str, retry: Retry = ONCE, form: Form = None) -> Expected[float]:
    """From 0 to `top`."""
    return Expected(partial(read_rating, top=top), example, retry, form or one_of(range(top + 1)))


class Asked(NamedTuple, Generic[T]):
    status: Status
    value: T | None
    calls: tuple[str, ...]
    replies: tuple[Reply, ...] = ()
    fault: str = ""
    stood_in: bool = False
    """Whether a dry run's stand-in gave the reply."""


@dataclass(frozen=True)
class Speaker:
    """A model in one seat. Seats and replicates tell equal requests apart."""

    ctx: Context
    model: ModelSpec
    seat: str
    role: str = "agent"
    replicate: int = 0

    async def ask(self, request: Request, expected: Expected[T], step: int = 0) -> Asked[T]:
        first, calls = request, []
        example = Reply(expected.example.removeprefix(request.prefill))
        for attempt in range(expected.retry.attempts):
            call = await self.ctx.ask(
                self.model,
                request,
                seat=self.seat,
                example=example,
                role=self.role,
                replicate=self.replicate,
                step=step,
                attempt=attempt,
                form=expected.form,
            )
            calls.append(call)
            reply = replace(call.reply, text=first.prefill + call.reply.text)
            reading, stood_in = expected.read(reply), call.reply is example
            if expected.check and reading.value is not None and not stood_in:
                fault = await expected.check(reading.value)
                reading = Reading(Status.UNPARSED, fault=fault) if fault else reading
            if reading.status not in expected.retry.after:
                break
            request = expected.retry.again(first, reply, reading.fault)
        keys, replies = zip(*((call.key, call.reply) for call in calls), strict=True)
        return Asked(reading.status, reading.value, keys, replies, reading.fault, stood_in)


def request_for(
    model: ModelSpec,
    messages: tuple[Message, ...],
    *,
    temperature: float,
    hosted_tokens: int,
    local_tokens: int,
    local_prefill: str = "",
) -> Request:
    """A hosted model needs room to reason. A local one is slow, and may need its reply begun.

    The model's own sampling settings override these.
    """
    local = model.provider in LOCAL_PROVIDERS
    sampling = Sampling(temperature, local_tokens if local else hosted_tokens)
    return Request(messages, model.sampling(sampling), prefill=local_prefill if local else "")
