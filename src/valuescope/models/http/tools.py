"""Tool definitions and calls, as every protocol needs them."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import msgspec

from valuescope.core.calls import Request, Tool, ToolCall
from valuescope.models.http import schemas
from valuescope.models.http.payloads import Json, decode, encode
from valuescope.models.http.target import Target


class _Function(msgspec.Struct):
    name: str
    arguments: Any = None


class FunctionCall(msgspec.Struct):
    """A call as Chat Completions and Ollama write it."""

    function: _Function
    id: str | None = None
    extra_content: Json | None = None


def function(target: Target, tool: Tool) -> Json:
    """A tool's name, description and parameters."""
    described: Json = {"name": tool.name, "description": tool.description}
    name = target.spec.model_id.lower()
    if target.spec.provider == "google":
        parameters = schemas.for_gemini(schemas.with_plain_root(tool.parameters))
        return {**described, "parameters": parameters} if "properties" in parameters else described
    if (
        target.by_openai
        or target.facts.family == "claude"
        or target.spec.provider in ("anthropic", "azure")
        or "kimi" in name
        or not tool.parameters
    ):
        return {**described, "parameters": schemas.with_plain_root(tool.parameters)}
    return {**described, "parameters": tool.parameters}


def read_calls(
    given: Sequence[tuple[str | None, str, Any]], request: Request
) -> tuple[ToolCall, ...]:
    """From (id, name, arguments). An id that is missing or already in use is replaced."""
    if not given:
        return ()
    used = {call.id for message in request.messages for call in message.tool_calls}
    # Nine letters and digits, which is all that Mistral's templates accept.
    minted = (f"call{number:05d}" for number in count(len(used) + 1))
    calls = []
    for call_id, name, arguments in given:
        while not call_id or call_id in used:
            call_id = next(minted)
        used.add(call_id)
        text = arguments if isinstance(arguments, str) else encode(arguments).decode()
        calls.append(ToolCall(call_id, name, "{}" if text.strip() in ("", "null") else text))
    return tuple(calls)


def replayed_arguments(call: ToolCall) -> Json:
    """Servers parse earlier calls and reject malformed ones, so those are sent back as `{}`."""
    arguments = decode(call.arguments.encode(errors="replace"))
    return arguments if isinstance(arguments, dict) else {}
