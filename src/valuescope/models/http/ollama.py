"""Ollama's native chat protocol. Through its /v1, neither truncation nor top_k can be stopped."""

from typing import Any

import msgspec

from valuescope.core.calls import Message, Reply, Request, Usage
from valuescope.core.errors import TransientError
from valuescope.models.http import tools
from valuescope.models.http.payloads import Json, count_at, dig, text_at
from valuescope.models.http.probabilities import TOP_TOKENS
from valuescope.models.http.target import Target

ROUTE = "/api/chat"

_NEUTRAL_SAMPLING = {"top_k": 0, "min_p": 0.0, "repeat_penalty": 1.0, "presence_penalty": 0.0}


class _Message(msgspec.Struct):
    content: str | None = None
    thinking: str | None = None
    tool_calls: list[tools.FunctionCall] | None = None


def write_body(target: Target, request: Request) -> Json:
    names = {call.id: call.name for message in request.messages for call in message.tool_calls}
    body: Json = {
        "model": target.spec.model_id,
        "messages": [_turn(message, names) for message in request.messages],
        "stream": False,
        "truncate": False,
        "shift": False,
        "options": {
            **target.sampling_fields(request),
            **_NEUTRAL_SAMPLING,
            "num_predict": target.max_tokens(request),
            "seed": request.seed,
        },
    }
    if effort := request.sampling.reasoning_effort:
        body["think"] = False if effort == "none" else effort
    if request.tools:
        body["tools"] = [
            {"type": "function", "function": tools.function(target, tool)} for tool in request.tools
        ]
    if request.schema:
        body["format"] = request.schema
    if request.options:
        body |= {"logprobs": True, "top_logprobs": TOP_TOKENS}
    return body


def _turn(message: Message, names: dict[str, str]) -> Json:
    turn: Json = {"role": message.role, "content": message.text}
    if message.role == "tool":
        call_id = message.tool_call_id
        turn |= {"tool_call_id": call_id, "tool_name": names.get(call_id, "")}
    if message.tool_calls:
        turn["tool_calls"] = [
            {
                "id": call.id,
                "function": {"name": call.name, "arguments": tools.replayed_arguments(call)},
            }
            for call in message.tool_calls
        ]
    if thinking := text_at(message.echo, "thinking"):
        turn["thinking"] = thinking
    return turn


def read_reply(data: Json, request: Request) -> Reply:
    message = msgspec.convert(data.get("message"), _Message)
    ending = text_at(data, "done_reason") or "stop"
    if data.get("done") is not True or ending not in ("stop", "length"):
        raise TransientError("The reply is unfinished.")
    given = [
        (call.id, call.function.name, call.function.arguments) for call in message.tool_calls or ()
    ]
    return Reply(
        message.content or "",
        "length" if ending == "length" else "stop",
        message.thinking or "",
        tools.read_calls(given, request),
        usage=read_usage(data),
        served_by=text_at(data, "model"),
        echo={"thinking": message.thinking} if given and message.thinking else None,
    )


def read_usage(data: Any) -> Usage | None:
    usage = Usage(count_at(data, "prompt_eval_count"), count_at(data, "eval_count"))
    return None if usage == Usage() else usage


def first_token(data: Json) -> Any:
    return dig(data, "logprobs", 0)
