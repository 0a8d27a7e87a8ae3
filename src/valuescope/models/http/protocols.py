"""The four protocols, and the way from a response in any of them to a reply."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import msgspec

from valuescope.core.calls import Reply, Request, Usage
from valuescope.core.errors import (
    CallError,
    TransientError,
)
from valuescope.core.reasoning import split_reasoning
from valuescope.models.http import anthropic, chat, ollama, responses
from valuescope.models.http.failures import (
    classify,
    error_in,
)
from valuescope.models.http.payloads import Json
from valuescope.models.http.probabilities import with_probabilities
from valuescope.models.http.providers import Wire
from valuescope.models.http.target import Target


class _Protocol(NamedTuple):
    route: str
    write_body: Callable[[Target, Request], Json]
    read_reply: Callable[[Json, Request], Reply]
    read_usage: Callable[[Any], Usage | None]
    first_token: Callable[[Json], Any] | None


PROTOCOLS: dict[Wire, _Protocol] = {
    "chat": _Protocol(
        chat.ROUTE, chat.write_body, chat.read_reply, chat.read_usage, chat.first_token
    ),
    "responses": _Protocol(
        responses.ROUTE,
        responses.write_body,
        responses.read_reply,
        responses.read_usage,
        responses.first_token,
    ),
    "anthropic": _Protocol(
        anthropic.ROUTE, anthropic.write_body, anthropic.read_reply, anthropic.read_usage, None
    ),
    "ollama": _Protocol(
        ollama.ROUTE, ollama.write_body, ollama.read_reply, ollama.read_usage, ollama.first_token
    ),
}


def read_response(
    target: Target, status: int, headers: Mapping[str, str], raw: bytes, data: Any, request: Request
) -> Reply:
    protocol = PROTOCOLS[target.wire]
    try:
        if status >= 300 or error_in(data):
            outcome = classify(status, headers, raw, data)
            if isinstance(outcome, CallError):
                raise outcome
            return msgspec.structs.replace(outcome, usage=protocol.read_usage(data))
        if not isinstance(data, dict):
            raise TransientError("The response is not a JSON object. Check the base URL.")
        try:
            reply = _without_inline_reasoning(protocol.read_reply(data, request), request)
            if request.options and protocol.first_token:
                return with_probabilities(reply, protocol.first_token(data), request.options)
        except (msgspec.ValidationError, RecursionError) as error:
            raise TransientError(f"The response has the wrong shape: {error}.") from None
    except CallError as error:
        error.usage = protocol.read_usage(data)
        raise
    return reply


def _without_inline_reasoning(reply: Reply, request: Request) -> Reply:
    # Inside JSON, a tag is a quotation, as when a judge cites an agent's turn.
    if request.schema and reply.text.lstrip().startswith(("{", "[")):
        return reply
    answer, thought = split_reasoning(reply.text)
    if answer is reply.text:
        return reply
    reasoning = "\n".join(filter(None, (reply.reasoning, thought)))
    return msgspec.structs.replace(reply, text=answer, reasoning=reasoning)
