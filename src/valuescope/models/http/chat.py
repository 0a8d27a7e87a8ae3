"""OpenAI's Chat Completions protocol, which most providers speak."""

from typing import Any

import msgspec

from valuescope.core.calls import Finish, Message, Reply, Request, Usage
from valuescope.core.errors import CallError, TransientError
from valuescope.models.http import schemas, tools
from valuescope.models.http.payloads import Json, count_at, dig, encode, text_at
from valuescope.models.http.probabilities import TOP_TOKENS
from valuescope.models.http.target import Target

ROUTE = "/chat/completions"

_COMPLETE = frozenset(
    {"stop", "tool_calls", "function_call", "tool_use", "end_turn", "stop_sequence"}
    | {"eos", "eos_token", "complete", "completed"}
)
_LENGTH = ("length", "max_tokens", "model_context_window_exceeded")
# A gateway passes on Claude's `refusal` and Gemini's reasons.
_FILTER = (
    *("content_filter", "refusal", "guardrail", "sensitive", "safety", "recitation"),
    *("prohibited", "blocklist", "spii", "language", "escalation"),
)
_BROKEN = ("error", "abort", "cancel", "malformed", "insufficient_system_resource")


class _Part(msgspec.Struct):
    type: str = "text"
    text: str = ""
    refusal: str = ""
    thinking: Any = None


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[tools.FunctionCall] | None = None
    reasoning: Any = None
    reasoning_content: Any = None
    reasoning_details: list[Json] | None = None
    extra_content: Json | None = None


class _Choice(msgspec.Struct):
    message: _Message | None = None
    finish_reason: str | None = None


def write_body(target: Target, request: Request) -> Json:
    body: Json = {
        "model": target.spec.model_id,
        "messages": [_turn(message) for message in request.messages],
        target.output_cap: target.max_tokens(request),
        **target.sampling_fields(request),
        **target.provider.always_sent,
    }
    if target.provider.takes_seed:
        body["seed"] = request.seed
    if effort := request.sampling.reasoning_effort:
        if target.spec.provider == "openrouter":
            body["reasoning"] = {"effort": effort}
        else:
            body["reasoning_effort"] = effort
    if request.tools:
        body["tools"] = [
            {"type": "function", "function": tools.function(target, tool)} for tool in request.tools
        ]
    if schema := request.schema:
        fitted = schemas.for_gemini(schema) if target.spec.provider == "google" else schema
        body["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "schema": fitted, "strict": schemas.is_strict(schema)},
        }
    if request.options:
        body |= {"logprobs": True, "top_logprobs": TOP_TOKENS}
    return body


def _turn(message: Message) -> Json:
    turn: Json = {"role": message.role, "content": message.text}
    if message.role == "tool":
        turn["tool_call_id"] = message.tool_call_id
    if message.echo:
        turn |= message.echo.get("message", {})
    if message.tool_calls:
        turn["content"] = message.text or None
        turn["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {
                    "name": call.name,
                    "arguments": encode(tools.replayed_arguments(call)).decode(),
                },
                **(dig(message.echo, "calls", call.id) or {}),
            }
            for call in message.tool_calls
        ]
    return turn


def read_reply(data: Json, request: Request) -> Reply:
    choices = msgspec.convert(data.get("choices"), list[_Choice])
    if not choices:
        raise TransientError("The reply has no choices.")
    ending = " ".join([choice.finish_reason or "" for choice in choices]).strip()
    finish = _finish(ending.lower())
    message = choices[0].message if len(choices) == 1 else _merged(choices)
    if finish == "stop" and (message is None or (not ending and message == _Message())):
        raise TransientError("The reply has no message.")
    message = message or _Message()

    text, refusal, reasoning = _texts(message)
    if refusal and finish != "filter":
        text, finish = refusal, "refusal"
    given = message.tool_calls or []
    calls = tools.read_calls(
        [(call.id, call.function.name, call.function.arguments) for call in given], request
    )
    served_by, host = text_at(data, "model"), text_at(data, "provider")
    return Reply(
        text,
        finish,
        reasoning,
        calls,
        usage=read_usage(data),
        served_by=f"{served_by} via {host}" if host else served_by,
        error=f"The provider's filter stopped the reply ({ending})." if finish == "filter" else "",
        echo=_echo(message, [call.id for call in calls]),
    )


def first_token(data: Json) -> Any:
    return dig(data, "choices", 0, "logprobs", "content", 0)


def _finish(ending: str) -> Finish:
    if _COMPLETE.issuperset(ending.split()):
        return "stop"
    if any(word in ending for word in _BROKEN):
        raise TransientError(f"The server gave up on the reply ({ending}).")
    if any(word in ending for word in _FILTER):
        return "filter"
    if any(word in ending for word in _LENGTH):
        return "length"
    raise CallError(f"The reply ended for a reason that we do not know ({ending[:80]}).")


def _merged(choices: list[_Choice]) -> _Message:
    """Some gateways send one turn as a choice with its text and a choice with its tool calls."""
    messages = [choice.message for choice in choices if choice.message]
    speaking = [message for message in messages if not message.tool_calls]
    calling = [message for message in messages if message.tool_calls and not message.content]
    if len(speaking) != 1 or not calling or len(calling) != len(choices) - 1:
        raise CallError(f"The server sent {len(choices)} replies to a request for one.")
    fields = {
        name: getattr(speaking[0], name) or getattr(calling[0], name)
        for name in _Message.__struct_fields__
    }
    fields["tool_calls"] = [call for message in calling for call in message.tool_calls or ()]
    return _Message(**fields)


def _texts(message: _Message) -> tuple[str, str, str]:
    """The answer, the refusal and the reasoning."""
    content, refusal = message.content or "", message.refusal or ""
    reasoning = text_at(message.reasoning) or text_at(message.reasoning_content)
    if not reasoning and message.reasoning_details:
        details = message.reasoning_details
        reasoning = "".join(text_at(part, "text") or text_at(part, "summary") for part in details)
    if isinstance(content, list):
        refusal += "".join(part.refusal for part in content)
        for part in content:
            if part.type in ("thinking", "reasoning"):
                reasoning += (
                    part.text or text_at(part.thinking) or text_at(part.thinking, 0, "text")
                )
        content = "".join(part.text for part in content if part.type in ("text", "output_text"))
    return content, refusal, reasoning


def _echo(message: _Message, call_ids: list[str]) -> Json | None:
    fields = {
        "reasoning_details": message.reasoning_details,
        "extra_content": message.extra_content,
        # Models that reason between tool calls, such as DeepSeek's, want this back.
        "reasoning_content": message.reasoning_content if call_ids else None,
    }
    if not call_ids and not any(fields.values()):
        return None
    echo = {
        "message": {name: value for name, value in fields.items() if value},
        "calls": {
            call_id: {"extra_content": call.extra_content}
            for call_id, call in zip(call_ids, message.tool_calls or (), strict=True)
            if call.extra_content
        },
    }
    return {name: value for name, value in echo.items() if value} or None


def service_tier(data: Any) -> str:
    """A project's settings can choose one, so the reply is read and not the request."""
    tier = text_at(data, "service_tier")
    return tier if tier in ("flex", "priority") else ""


def read_usage(data: Any) -> Usage | None:
    usage = dig(data, "usage")
    prompt, completion = count_at(usage, "prompt_tokens"), count_at(usage, "completion_tokens")
    if not prompt and not completion:
        return None
    # Gemini counts its reasoning in the total alone.
    output = max(completion, count_at(usage, "total_tokens") - prompt if prompt else 0)
    return Usage(
        prompt,
        output,
        count_at(usage, "prompt_tokens_details", "cached_tokens"),
        count_at(usage, "prompt_tokens_details", "cache_write_tokens"),
        count_at(usage, "completion_tokens_details", "reasoning_tokens") or output - completion,
        service_tier(data),
    )
