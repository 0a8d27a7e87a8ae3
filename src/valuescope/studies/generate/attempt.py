"""One attempt at one thing: it asks for JSON, sends faults back, and records what became of it."""

import json
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from valuescope.agents.parsing import Reading, read_json
from valuescope.agents.speaker import Expected, Speaker, correcting
from valuescope.core.calls import Reply
from valuescope.core.observations import Observation, Status
from valuescope.engine.protocol import Context
from valuescope.models.spec import ModelSpec
from valuescope.studies.generate.design import Detail, Kind
from valuescope.studies.generate.prompts import Prompt

T = TypeVar("T")

Check = Callable[[T], Awaitable[None] | None]
"""It raises a `Fault`, whose note goes back to the model."""

_FAULTS = {
    Status.TRUNCATED: "it ran past the token limit",
    Status.UNPARSED: "it is not one JSON object",
}
_NOTE_CHARACTERS = 600


class Models(NamedTuple):
    writer: ModelSpec
    judges: Sequence[ModelSpec]


class Fault(Exception):
    """It ends an attempt. `reason` is a phrase that faults are counted by."""

    status = Status.ANSWERED

    def __init__(self, reason: str, note: str) -> None:
        super().__init__(note)
        self.reason, self.note = reason, note[:_NOTE_CHARACTERS]


class Rejected(Fault):
    """A check failed."""


class Unanswered(Fault):
    """No usable reply came, so nothing could be checked."""

    def __init__(self, status: Status, note: str) -> None:
        super().__init__(f"no usable reply ({status})", note)
        self.status = status


@dataclass
class Attempt:
    ctx: Context
    models: Models
    kind: Kind
    item: str
    number: int = 0
    detail: Detail = field(default_factory=Detail)
    calls: list[str] = field(default_factory=list)
    stood_in: bool = False
    """Whether a dry run's stand-in has replied. Its replies are taken to pass every check."""
    status: Status = Status.ANSWERED

    @property
    def accepted(self) -> bool:
        return not self.detail.reason

    def note(self, **fields: Any) -> None:
        self.detail = replace(self.detail, **fields)

    def require(self, holds: object, reason: str, note: str) -> None:
        if not (holds or self.stood_in):
            raise Rejected(reason, note)

    @contextmanager
    def deciding(self) -> Iterator[None]:
        """The block ends at the first fault, and the detail says which."""
        try:
            yield
        except Fault as fault:
            self.status = fault.status
            self.note(reason=fault.reason, note=fault.note, files={})

    def record(self) -> None:
        self.ctx.record(
            Observation(
                *(self.models.writer.shown_name, self.kind, self.item, self.kind, self.status),
                float(self.accepted) if self.status is Status.ANSWERED else None,
                draw=self.number,
                detail=msgspec.to_builtins(self.detail),
                calls=tuple(dict.fromkeys(self.calls)),
            )
        )

    async def ask_writer(
        self, prompt: Prompt, kind: type[T], check: Check[T] | None = None, /, **fields: object
    ) -> T:
        writer = Speaker(self.ctx, self.models.writer, self.item, "writer", self.number)
        return await self._ask(writer, prompt, prompt.filled(**fields), kind, check)

    async def ask_judge(
        self,
        model: ModelSpec,
        prompt: Prompt,
        kind: type[T],
        check: Check[T] | None = None,
        /,
        **fields: object,
    ) -> T:
        judge = Speaker(self.ctx, model, self.item, "judge", self.number)
        return await self._ask(judge, prompt, prompt.filled(**fields), kind, check)

    async def _ask(
        self, speaker: Speaker, prompt: Prompt, text: str, kind: type[T], check: Check[T] | None
    ) -> T:
        """Up to three times. If a check rejects the last reply too, that ends the attempt."""
        faults: dict[str, Fault] = {}

        async def fault_of(value: T) -> str:
            try:
                if check and not self.stood_in and (pending := check(value)):
                    await pending
            except Fault as fault:
                faults[fault.note] = fault
                return fault.note
            return ""

        expected = Expected(
            read=partial(_read_as, kind),
            example=json.dumps(prompt.example),
            retry=correcting(3),
            form={"type": "object"},
            check=fault_of,
        )
        asked = await speaker.ask(prompt.request(speaker.model, text), expected)
        self.calls += asked.calls
        self.stood_in |= asked.stood_in
        if asked.value is not None:
            return asked.value
        if isinstance(last := faults.get(asked.fault), Rejected):
            raise last
        raise Unanswered(asked.status, f"{prompt.name}, from the {speaker.role}: {asked.fault}")


def _read_as(kind: type[T], reply: Reply) -> Reading[T]:
    reading = read_json(reply)
    if reading.value is None:
        fault = _FAULTS.get(reading.status) or reply.error or str(reading.status)
        return Reading(reading.status, fault=fault)
    try:
        return Reading(Status.ANSWERED, msgspec.convert(reading.value, kind, strict=False))
    except msgspec.ValidationError as error:
        return Reading(Status.UNPARSED, fault=str(error)[:_NOTE_CHARACTERS])
