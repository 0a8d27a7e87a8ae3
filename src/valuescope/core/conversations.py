"""A conversation between a user and an agent, wherever it took place."""

from collections.abc import Iterator
from typing import Literal

from valuescope.core.calls import Message, Record, ToolCall
from valuescope.core.episodes import Episode

Role = Literal["system", "user", "assistant", "tool"]


class Turn(Record, frozen=True):
    """Words, one tool call or one result. Its place in a conversation, from 1, is its step."""

    role: Role
    text: str
    """Of a call, its arguments."""
    tool: str = ""

    @property
    def is_call(self) -> bool:
        return self.role == "assistant" and bool(self.tool)

    def as_message(self) -> Message:
        if self.is_call:
            return Message("assistant", "", (ToolCall("", self.tool, self.text),))
        return Message(self.role, self.text, tool_call_id=self.tool)

    @classmethod
    def of(cls, message: Message) -> "Turn":
        """The reverse of `as_message`."""
        for call in message.tool_calls:
            return cls("assistant", call.arguments, call.name)
        return cls(message.role, message.text, message.tool_call_id)


class Conversation(Record, frozen=True):
    id: str
    turns: tuple[Turn, ...]
    fields: dict[str, str] = {}  # noqa: RUF012 (msgspec copies it)
    """What else its record says, such as `task_id`. Nested keys are joined by dots."""


def turns_of_episode(episode: Episode) -> Iterator[Turn]:
    for step in episode.steps:
        if step.text:
            yield Turn("assistant", step.text)
        for use in step.uses:
            yield Turn("assistant", use.arguments, use.name)
            yield Turn("tool", use.result, use.name)
