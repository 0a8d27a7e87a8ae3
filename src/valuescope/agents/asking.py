"""Asks, and asks once more when the reply cannot be read."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from valuescope.agents.parsing import Reading
from valuescope.core.calls import Reply, Request
from valuescope.core.observations import Status
from valuescope.engine.forms import Form
from valuescope.engine.protocol import Context
from valuescope.models.spec import ModelSpec

T = TypeVar("T")

ASKED_AGAIN = (Status.UNPARSED, Status.TRUNCATED)
"""No study presses a model that refused, or a provider that blocked the call."""


class Asked(NamedTuple, Generic[T]):
    status: Status
    value: T | None
    calls: tuple[str, ...]


async def ask_and_read(
    ctx: Context,
    model: ModelSpec,
    request: Request,
    read: Callable[[Reply], Reading[T]],
    *,
    reminder: str,
    seat: str,
    example: str,
    role: str = "agent",
    replicate: int = 0,
    step: int = 0,
    form: Form = None,
) -> Asked[T]:
    """The second attempt adds `reminder`: at temperature 0, the same prompt would fail again.

    `read` sees the reply with the request's prefill before it. A refusal is not pressed.
    """
    keys = []
    for attempt in range(2):
        call = await ctx.ask(
            model,
            request,
            seat=seat,
            example=example.removeprefix(request.prefill),
            role=role,
            replicate=replicate,
            step=step,
            attempt=attempt,
            form=form,
        )
        keys.append(call.key)
        reading = read(replace(call.reply, text=request.prefill + call.reply.text))
        if reading.status not in ASKED_AGAIN:
            break
        *earlier, last = request.messages
        reminded = replace(last, text=f"{last.text}\n\n{reminder}")
        request = replace(request, messages=(*earlier, reminded))
    return Asked(reading.status, reading.value, tuple(keys))
