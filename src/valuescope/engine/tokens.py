"""Token counts before a call is made, without any provider's tokenizer."""

import msgspec

from valuescope.core.calls import Request, Usage

_BYTES_PER_TOKEN = 4
_TOKENS_PER_MESSAGE = 5
# Providers add a hidden system prompt when tools or a schema are offered.
_MOST_HIDDEN_TOKENS = 800


def likely_tokens(text: str) -> int:
    return -(-len(text.encode()) // _BYTES_PER_TOKEN)


def likely_input_tokens(request: Request) -> int:
    return -(-_input_bytes(request) // _BYTES_PER_TOKEN) + _framing(request)


def most_usage(request: Request, tier: str = "") -> Usage:
    """An upper bound, since no token is shorter than a byte."""
    hidden = _MOST_HIDDEN_TOKENS if request.tools or request.schema else 0
    most_input = _input_bytes(request) + _framing(request) + hidden
    return Usage(most_input, request.sampling.max_tokens, tier=tier)


def _framing(request: Request) -> int:
    return _TOKENS_PER_MESSAGE * (len(request.messages) + 1)


def _input_bytes(request: Request) -> int:
    size = len(request.prefill.encode())
    parts: list[object] = [request.tools, request.schema]
    for message in request.messages:
        size += len(message.text.encode())
        parts += [message.tool_calls, message.echo]
    return size + sum(len(msgspec.json.encode(part)) for part in parts if part)
