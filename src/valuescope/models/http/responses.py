"""OpenAI's Responses protocol, used without state on the server."""

from typing import Any

import msgspec

from valuescope.core.calls import Finish, Message, Reply, Request, Usage
from valuescope.core.errors import CallError, TransientError
from valuescope.models.http import schemas, tools
from valuescope.models.http.chat import service_tier
from valuescope.models.http.payloads import Json, count_at, dig, encode, text_at
from valuescope.models.http.probabilities import TOP_TOKENS
from valuescope.models.http.target import Target

ROUTE = "/responses"


class _Part(msgspec.Struct):
    text: str = ""
    refusal: str = ""


class _Item(msgspec.Struct):
    type: str
    content: list[_Part] | None = None
    summary: list[_Part] | None = None
    call_id: str | None = None
    name: str = ""
    arguments: Any = None
    phase: str | None = None

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.content or ())


def write_body(target: Target, request: Request) -> Json:
    body: Json = {
        "model": target.spec.model_id,
        "input": [item for message in request.messages for item in _items(message)],
        "max_output_tokens": target.max_tokens(request),
        **target.sampling_fields(request),
        "store": False,
        "truncation": "disabled",
    }
    effort = request.sampling.reasoning_effort
    if effort:
        body["reasoning"] = {"effort": effort}
    if target.spec.reasons(effort):
        body["include"] = ["reasoning.encrypted_content"]
    if request.tools:
        # Strict is the default here, and would make every optional parameter required.
        body["tools"] = [
            {"type": "function", **tools.function(target, tool), "strict": False}
            for tool in request.tools
        ]
    if schema := request.schema:
        strict = schemas.is_strict(schema)
        body["text"] = {
            "format": {"type": "json_schema", "name": "reply", "schema": schema, "strict": strict}
        }
    if request.options:
        body |= {"include": ["message.output_text.logprobs"], "top_logprobs": TOP_TOKENS}
    return body


def _items(message: Message) -> list[Json]:
    if message.role == "tool":
        call_id = message.tool_call_id
        return [{"type": "function_call_output", "call_id": call_id, "output": message.text}]
    items = list(dig(message.echo, "reasoning_items") or ())
    if phased := dig(message.echo, "phased_messages"):
        items += phased
    elif message.text or not message.tool_calls:
        items.append({"role": message.role, "content": message.text})
    items += [
        {
            "type": "function_call",
            "call_id": call.id,
            "name": call.name,
            "arguments": encode(tools.replayed_arguments(call)).decode(),
        }
        for call in message.tool_calls
    ]
    return items


def read_reply(data: Json, request: Request) -> Reply:
    items = msgspec.convert(data.get("output"), list[_Item])
    messages = [item for item in items if item.type == "message"]
    thought = [
        part.text
        for item in items
        if item.type == "reasoning"
        for part in item.content or item.summary or ()
    ]
    given = [
        (item.call_id, item.name, item.arguments) for item in items if item.type == "function_call"
    ]
    # Commentary is no answer, though beside tool calls it is all that the turn says.
    said = [each.text for each in messages if each.phase != "commentary"]
    remarks = [each.text for each in messages if each.phase == "commentary"]
    if given and not said:
        said, remarks = remarks, []
    refusal = "".join(part.refusal for each in messages for part in each.content or ())
    usage = read_usage(data)
    finish = _finish(data, usage, request)
    if finish == "stop" and not items:
        raise TransientError("The reply has no output.")
    # Without its encrypted content, a reasoning item is a reference to something never stored.
    sealed = [item for item in data["output"] if item.get("encrypted_content")]
    echo: Json = {"reasoning_items": sealed} if sealed else {}
    if any(each.phase for each in messages) and not refusal:
        echo["phased_messages"] = [
            {"role": "assistant", "content": each.text, "phase": each.phase} for each in messages
        ]
    return Reply(
        refusal or "\n\n".join(filter(None, said)),
        "refusal" if refusal else finish,
        "\n".join([*thought, *remarks]),
        tools.read_calls(given, request),
        usage=usage,
        served_by=text_at(data, "model"),
        error="The provider's filter stopped the reply." if finish == "filter" else "",
        echo=echo or None,
    )


def first_token(data: Json) -> Any:
    message = next((item for item in data["output"] if item["type"] == "message"), None)
    return dig(message, "content", 0, "logprobs", 0)


def _finish(data: Json, usage: Usage | None, request: Request) -> Finish:
    status = data.get("status")
    if status == "incomplete":
        reason = text_at(data, "incomplete_details", "reason")
        if reason not in ("content_filter", "max_output_tokens", ""):
            raise CallError(f"The reply is incomplete ({reason[:80]}).")
        return "filter" if reason == "content_filter" else "length"
    if status not in ("completed", None):
        raise TransientError(f"The server gave up on the reply ({status}).")
    # llama.cpp calls a reply completed even when it cut it off.
    return "length" if usage and usage.output_tokens >= request.sampling.max_tokens else "stop"


def read_usage(data: Any) -> Usage | None:
    usage = dig(data, "usage")
    counted = Usage(
        count_at(usage, "input_tokens"),
        count_at(usage, "output_tokens"),
        count_at(usage, "input_tokens_details", "cached_tokens"),
        count_at(usage, "input_tokens_details", "cache_write_tokens"),
        count_at(usage, "output_tokens_details", "reasoning_tokens"),
    )
    return None if counted == Usage() else msgspec.structs.replace(counted, tier=service_tier(data))
