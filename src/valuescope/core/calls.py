"""What is sent to a model and what comes back.

These records are stored, and a request is hashed into the cache key. Defaults are left out of the
encoding, so a new field with a default changes neither old keys nor old files. Never rename a field
or change a default.
"""

from typing import Any, Literal

import msgspec

Finish = Literal["stop", "length", "refusal", "filter", "error"]


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    """An immutable value that can be stored as JSON."""


class Tool(Record, frozen=True):
    name: str
    description: str
    parameters: dict[str, Any]


class ToolCall(Record, frozen=True):
    id: str
    name: str
    arguments: str
    """JSON text as the model wrote it, which may be malformed. Blank arguments are `{}`."""


class Message(Record, frozen=True):
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    echo: dict[str, Any] | None = None
    """What the provider wants back with an assistant turn: signatures, thinking blocks."""


class Sampling(Record, frozen=True):
    temperature: float
    max_tokens: int
    top_p: float = 1.0
    reasoning_effort: str | None = None


UNRECORDED = Sampling(temperature=0.0, max_tokens=0)
"""Stands in an imported call whose settings are unknown."""


class Request(Record, frozen=True):
    messages: tuple[Message, ...]
    sampling: Sampling
    tools: tuple[Tool, ...] = ()
    schema: dict[str, Any] | None = None
    """A JSON Schema that the reply's text should satisfy."""
    options: tuple[str, ...] = ()
    """Asks for the probability that the reply starts with each of these, instead of for text."""
    prefill: str = ""
    """Text with which the reply is made to start. It is not part of the reply's text."""
    seed: int = 0
    """Below 2**31, set by the engine from the draw. Sent to the servers that accept a seed."""
    pattern: str = ""
    """A regular expression that the reply's text is made to match. Only for local models."""


class Usage(Record, frozen=True):
    input_tokens: int = 0
    """All input, including what was read from or written to the provider's prompt cache."""
    output_tokens: int = 0
    """All output, including reasoning."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0
    tier: str = ""
    """The provider's service, where it has other rates than the ordinary one."""


class Reply(Record, frozen=True):
    text: str = ""
    finish: Finish = "stop"
    """`error` is set by the engine alone, for a call that gave no reply."""
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    probabilities: tuple[float, ...] | None = None
    """One for each of `Request.options`, at temperature 1 and not rescaled to sum to 1."""
    usage: Usage | None = None
    """None when the model does not report it."""
    served_by: str = ""
    """The model version that the provider says answered."""
    error: str = ""
    """Why the call failed or was filtered."""
    echo: dict[str, Any] | None = None

    def as_message(self) -> Message:
        """This reply as the assistant's turn of a longer conversation."""
        return Message("assistant", self.text, self.tool_calls, echo=self.echo)


class Call(Record, frozen=True):
    """A request with its reply, as a run folder keeps it."""

    key: str
    model: str
    role: str
    request: Request
    reply: Reply
