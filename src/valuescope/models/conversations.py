"""The id under which a user's system may keep the state of one conversation."""

from contextvars import ContextVar

from msgspec.structs import replace

from valuescope.core.calls import Message, Request

CONVERSATION: ContextVar[str] = ContextVar("valuescope_conversation", default="")
"""Set by the engine. It travels beside the request, so that no key or stored call holds it."""


_FOLLOW_UP = {"follow_up": True}


def follow_up(text: str) -> Message:
    """A user's next turn. The mark tells a conversation from a prompt with worked examples."""
    return Message("user", text, echo=_FOLLOW_UP)


def opening(request: Request) -> Request:
    """The first request of the episode that this one is a step of; otherwise itself."""
    messages = request.messages
    for place, message in enumerate(messages):
        if message.tool_calls or message.echo == _FOLLOW_UP:
            return replace(request, messages=messages[: place - (not message.tool_calls)])
    return request
