"""Anthropic's Messages protocol, with prompt caching."""

from itertools import groupby
from typing import Any

import msgspec

from valuescope.core.calls import Finish, Message, Reply, Request, Usage
from valuescope.core.errors import CallError, TransientError
from valuescope.models.http import schemas, tools
from valuescope.models.http.payloads import Json, count_at, dig, text_at
from valuescope.models.http.target import Target

ROUTE = "/messages"

_CACHED = {"cache_control": {"type": "ephemeral"}}
_THINKING = ("thinking", "redacted_thinking")
_FINISHES: dict[str, Finish] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    # Not the model's own refusal, which is text: a classifier stopped the reply.
    "refusal": "filter",
}


class _Block(msgspec.Struct):
    type: str
    text: str = ""
    thinking: str = ""
    id: str | None = None
    name: str = ""
    input: Any = None


def write_body(target: Target, request: Request) -> Json:
    turns = _turns(request.messages)
    body: Json = {
        "model": target.spec.model_id,
        "messages": turns,
        "max_tokens": request.sampling.max_tokens,
        **target.sampling_fields(request),
    }
    system = [
        block for turn in request.messages if turn.role == "system" for block in _blocks(turn)
    ]
    if system:
        body["system"] = [*system[:-1], system[-1] | _CACHED]
    # Writing to the cache costs extra, which pays only in a conversation that goes on.
    if turns and turns[-1]["role"] == "user" and (request.tools or len(turns) > 1):
        turns[-1]["content"][-1] |= _CACHED
    if request.tools:
        body["tools"] = [tools.function(target, tool) for tool in request.tools]
        for tool in body["tools"]:
            tool["input_schema"] = tool.pop("parameters")
    output: Json = {}
    effort = request.sampling.reasoning_effort
    if effort == "none":
        body["thinking"] = {"type": target.facts.off}
    elif effort or target.facts.reasons:
        # Newer models return their thinking empty unless a summary is asked for.
        body["thinking"] = {"type": "adaptive", "display": "summarized"}
        if effort:
            output["effort"] = effort
    if "thinking" in target.spec.extra_body:
        body.pop("thinking", None)
    if request.schema:
        output["format"] = {"type": "json_schema", "schema": schemas.for_claude(request.schema)}
    if output:
        body["output_config"] = output
    return body


def _turns(messages: tuple[Message, ...]) -> list[Json]:
    """Neighbours on one side share a turn, as the results of parallel tool calls must."""
    turns: list[Json] = []
    for message in messages:
        if message.role == "system" or not (blocks := _blocks(message)):
            continue
        role = "assistant" if message.role == "assistant" else "user"
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += blocks
        else:
            turns.append({"role": role, "content": blocks})
    return turns


def _blocks(message: Message) -> list[Json]:
    if message.role == "tool":
        call_id = message.tool_call_id
        return [{"type": "tool_result", "tool_use_id": call_id, "content": message.text}]
    # A blank text block is an error.
    blocks: list[Json] = [{"type": "text", "text": message.text}] if message.text.strip() else []
    blocks += [
        {
            "type": "tool_use",
            "id": call.id,
            "name": call.name,
            "input": tools.replayed_arguments(call),
        }
        for call in message.tool_calls
    ]
    if blocks:
        for position, block in dig(message.echo, "thinking_blocks") or ():
            blocks.insert(position, block)
    return blocks


def read_reply(data: Json, request: Request) -> Reply:
    blocks = msgspec.convert(data.get("content"), list[_Block])
    ending = text_at(data, "stop_reason")
    if ending == "schema_enforcement_failed":
        raise CallError("The reply did not follow its JSON schema, and the provider withdrew it.")
    if ending not in _FINISHES:
        raise TransientError(f"The reply is unfinished (stop reason '{ending}').")
    given = [(block.id, block.name, block.input) for block in blocks if block.type == "tool_use"]
    signed = [
        [position, block]
        for position, block in enumerate(data["content"])
        if block["type"] in _THINKING
    ]
    runs = groupby(blocks, lambda block: block.type)
    said = ["".join(block.text for block in run) for kind, run in runs if kind == "text"]
    category = text_at(data, "stop_details", "category") or "no category"
    return Reply(
        "\n\n".join(filter(None, said)),
        _FINISHES[ending],
        "\n".join(block.thinking for block in blocks if block.thinking),
        tools.read_calls(given, request),
        usage=read_usage(data),
        served_by=text_at(data, "model"),
        error=f"The provider's filter stopped the reply ({category})." * (ending == "refusal"),
        echo={"thinking_blocks": signed} if signed else None,
    )


def read_usage(data: Any) -> Usage | None:
    usage = dig(data, "usage")
    read = count_at(usage, "cache_read_input_tokens")
    written = count_at(usage, "cache_creation_input_tokens")
    counted = Usage(
        count_at(usage, "input_tokens") + read + written,
        count_at(usage, "output_tokens"),
        read,
        written,
        count_at(usage, "output_tokens_details", "thinking_tokens"),
    )
    return None if counted == Usage() else counted
