"""Fields that improve a request, and that we leave out for a server that rejects them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from valuescope.core.calls import Request
from valuescope.models.http.payloads import Json, merged
from valuescope.models.http.target import Target

NEUTRAL_SAMPLING = {"top_k": -1, "min_p": 0.0, "repetition_penalty": 1.0, "repeat_penalty": 1.0}
"""Switches off the samplers that vLLM and llama.cpp apply unasked. Not part of OpenAI's API."""

# OpenAI caches prompts of 1,024 tokens or more, and a token is rarely under two bytes.
_CACHEABLE_BYTES = 2048


class Extra(NamedTuple):
    add: Callable[[Json], Json]
    rejection: re.Pattern[str]
    """In the words of a server that does not take it."""
    loss: str
    """What the user is told then, after the server's name."""


def _marked_for_caching(body: Json) -> Json:
    """The system prompt is what calls share. Only a conversation that goes on reuses the rest."""
    field, kind = ("input", "input_text") if "input" in body else ("messages", "text")
    first, *rest = body[field]
    if first.get("role") == "system":
        mark = {"prompt_cache_breakpoint": {"mode": "explicit"}}
        first = first | {"content": [{"type": kind, "text": first["content"], **mark}]}
    goes_on = "tools" in body or len(rest) > 1
    options = {"mode": "implicit" if goes_on else "explicit"}
    return body | {field: [first, *rest], "prompt_cache_options": options}


_SAMPLERS = Extra(
    lambda body: body | NEUTRAL_SAMPLING,
    re.compile(
        "|".join(NEUTRAL_SAMPLING)
        + "|(unknown|unrecognized|unexpected|extra) (field|param|input|req)",
        re.IGNORECASE,
    ),
    "does not accept top_k, min_p or a repetition penalty, so its own defaults for them apply, if "
    "it has any.",
)
_SUMMARY = Extra(
    lambda body: merged(body, {"reasoning": {"summary": "auto"}}),
    re.compile(r"reasoning[. ]summar", re.IGNORECASE),
    "gives no summaries of reasoning to this key, so the run keeps none.",
)
_CACHE_MARKS = Extra(
    _marked_for_caching,
    re.compile("prompt_cache"),
    "takes no cache breakpoints, so long prompts may cost more.",
)


def extras_for(target: Target, request: Request) -> list[Extra]:
    if target.self_hosted:
        return [_SAMPLERS]
    extras = []
    if target.wire == "responses" and target.spec.reasons(request.sampling.reasoning_effort):
        extras.append(_SUMMARY)
    if target.facts.pays_to_cache and "responses" in target.provider.wires:
        size = sum(len(message.text.encode()) for message in request.messages)
        extras += [_CACHE_MARKS] * (size >= _CACHEABLE_BYTES)
    return extras
