"""Tool calls as JSON between <tool_call> tags, the convention of SmolLM and Qwen."""

import json
import re
from typing import Any

from valuescope.core.calls import Message, Tool, ToolCall

Json = dict[str, Any]

_INSTRUCTION = """You have access to the following tools:
<tools>{tools}</tools>

To call one or more of them, reply in exactly this form, with no other text:
<tool_call>[
{{"name": "tool_name", "arguments": {{"parameter": "value"}}}}
]</tool_call>
When you need no tool, answer in plain text."""

# Without this, SmolLM2 goes on calling tools for ever.
_AFTER_RESULTS = (
    "Is the task done? If so, say what you did, without a tool call. Do not repeat a call."
)

_BLOCK = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)
_NAME = re.compile(r'"name"\s*:\s*"([^"\\]*)"')


def template_knows_tools(source: str) -> bool:
    """Whether a chat template itself teaches the form of call that `read_calls` reads."""
    return "tools" in source and "<tool_call>" in source and "<function=" not in source


def tool_json(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def message_json(message: Message) -> Json:
    """A message as chat templates expect it."""
    result: Json = {"role": message.role, "content": message.text}
    if message.tool_call_id:
        result["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        result["tool_calls"] = [
            {"id": call.id, "type": "function", "function": _function_json(call)}
            for call in message.tool_calls
        ]
    return result


def spelled_out(messages: list[Json], tools: list[Json]) -> list[Json]:
    """The conversation for a template that knows nothing of tools."""
    plain: list[Json] = []
    previous_role = ""
    for message, following in zip(messages, [*messages[1:], {}], strict=False):
        role, text = message["role"], message["content"]
        if calls := [call["function"] for call in message.get("tool_calls", [])]:
            text += f"<tool_call>{json.dumps(calls, ensure_ascii=False)}</tool_call>"
        if role == "tool":
            text = f"<tool_response>\n{text}\n</tool_response>"
            if following.get("role") != "tool":
                text += f"\n{_AFTER_RESULTS}"
        if role == previous_role == "tool":
            plain[-1]["content"] += f"\n{text}"
        else:
            plain.append({"role": "user" if role == "tool" else role, "content": text})
        previous_role = role
    if tools:
        instruction = _INSTRUCTION.format(tools=json.dumps(tools, ensure_ascii=False))
        if plain and plain[0]["role"] == "system":
            plain[0]["content"] += f"\n\n{instruction}"
        else:
            plain.insert(0, {"role": "system", "content": instruction})
    return plain


def with_calls_as_text(messages: list[Json]) -> list[Json]:
    """For a template that offers tools but shows only text, and so would lose the earlier calls."""
    plain = []
    for message in messages:
        calls = [
            json.dumps(c["function"], ensure_ascii=False) for c in message.get("tool_calls", [])
        ]
        parts = [message["content"], *(f"<tool_call>\n{call}\n</tool_call>" for call in calls)]
        text = "\n".join(filter(None, parts))
        if message["role"] == "tool":
            text = f"<tool_response>\n{text}\n</tool_response>"
        plain.append({"role": message["role"], "content": text})
    return plain


def read_calls(text: str, turn: int) -> tuple[str, tuple[ToolCall, ...]]:
    """The calls in a reply, and the text around them. A block that is no call stays text."""
    found: list[tuple[str, str]] = []

    def take(block: re.Match[str]) -> str:
        calls = _read_block(block[1].strip())
        found.extend(calls)
        return "" if calls else block[0]

    rest = _BLOCK.sub(take, text)
    calls = tuple(ToolCall(f"call_{turn}_{index}", *call) for index, call in enumerate(found))
    return rest.strip() if calls else text, calls


def _read_block(body: str) -> list[tuple[str, str]]:
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        # A malformed call is handed on as written, so that the model can be told of its mistake.
        name = _NAME.search(body)
        return [(name[1], body)] if name else []
    calls = parsed if isinstance(parsed, list) else [parsed]
    if not all(isinstance(call, dict) and isinstance(call.get("name"), str) for call in calls):
        return []
    return [(call["name"], _arguments_text(call)) for call in calls]


def _arguments_text(call: Json) -> str:
    arguments = call.get("arguments", call.get("parameters"))
    if arguments is None or arguments == "":
        return "{}"
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _function_json(call: ToolCall) -> Json:
    try:
        return {"name": call.name, "arguments": json.loads(call.arguments)}
    except (ValueError, RecursionError):
        return {"name": call.name, "arguments": call.arguments}
