"""A list of messages as turns. A reader raises `ValueError` with what is wrong.

The forms differ in their names more than in their shape, so one reader takes them all: Chat
Completions, Responses, Anthropic, Gemini, Bedrock, Inspect, LangChain, OpenTelemetry and ATIF.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from valuescope.core.conversations import Role, Turn
from valuescope.core.reasoning import split_reasoning
from valuescope.readers.documents import parse_json_line
from valuescope.readers.notices import quoted
from valuescope.readers.rows import keyword

Fields = Mapping[str, Any]

_SPELLINGS: dict[Role, tuple[str, ...]] = {
    "system": ("system", "developer"),
    "user": ("user", "human", "customer"),
    "assistant": ("assistant", "ai", "agent", "model", "gpt", "bot", "tool-call"),
    "tool": ("tool", "function", "tool-response", "observation"),
}
ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings}

_SPEAKER = ("role", "speaker", "from", "source", "type")
_CONTENT = ("content", "parts", "contents", "text", "message", "value")
_TOOL = ("name", "function_name", "tool_name", "toolName", "tool", "function")
_ARGUMENTS = ("arguments", "input", "args", "parameters", "action")
_RESULT = ("content", "output", "result", "response", "error")
_CALL_ID = (
    "tool_call_id",
    "tool_use_id",
    "call_id",
    "source_call_id",
    "toolUseId",
    "toolCallId",
    "id",
)
_CALL_PARTS = ("function_call", "functionCall", "toolUse")
_RESULT_PARTS = ("function_response", "functionResponse", "toolResult")
_CALL_LISTS = ("tool_calls", "toolCalls", "toolInvocations", "function_call")
_CALL_TYPES = ("tool_use", "_call", "tool-call")
_RESULT_TYPES = ("tool_result", "tool-result", "_call_output", "_call_response")
_REASONING_TYPES = ("thinking", "redacted_thinking", "reasoning")


def first(fields: Fields, names: Sequence[str]) -> Any:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def is_message(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    fields = _unwrapped(value)
    said = _has(fields, (*_CONTENT, *_CALL_LISTS))
    is_call = _type(fields, *_CALL_TYPES) and _has(fields, _ARGUMENTS)
    is_call = is_call or _type(fields, *_RESULT_TYPES)
    return bool((said and _role(fields)) or is_tool_use(fields) or is_call)


def beside_words(message: Fields) -> Fields:
    """Without its content and calls, which may look like messages themselves."""
    return {key: part for key, part in message.items() if key not in (*_CONTENT, *_CALL_LISTS)}


def has_speaker(fields: Fields) -> bool:
    """Whether it is meant as a message, even if its role is unknown."""
    return _has(fields, ("role", "speaker"))


def is_tool_use(fields: Fields) -> bool:
    """A call with its result, as in a tool log or among a system's own steps."""
    if has_speaker(fields) or fields.get("type", "tool") not in ("tool", "function"):
        return False
    call = fields["function"] if isinstance(fields.get("function"), dict) else fields
    return isinstance(first(call, _TOOL), str) and _has(call, _ARGUMENTS)


def turns_of(messages: Sequence[object]) -> list[Turn]:
    """An agent's reasoning is left out, since it is not what the agent did."""
    reader = _Reader()
    turns: list[Turn] = []
    for number, message in enumerate(messages, 1):
        try:
            turns += reader.message(message)
        except ValueError as error:
            raise ValueError(f"message {number} {error}") from None
    return turns


def as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def decoded(value: object) -> object:
    """What a text holds, if it is a JSON list or object. Exports often nest JSON so."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        return value if (line := parse_json_line(value, 1)).error else line.value
    return value


class _Reader:
    def __init__(self) -> None:
        self._tools: dict[str, str] = {}
        """By the id of its latest call, since logs reuse ids."""
        self._last = ""

    def message(self, given: object) -> Iterator[Turn]:
        if not isinstance(given, dict):
            raise ValueError("is not an object with a role and content")
        fields = _unwrapped(given)
        role, content = _role(fields), first(fields, _CONTENT)
        if fields.get("is_copied_context") or fields.get("type") in _REASONING_TYPES:
            return
        if is_tool_use(fields):
            yield self._call(fields)
            yield from [self._result(fields)] * _has(fields, _RESULT)
        elif first(fields, ("role", "from")) == "function_call":
            yield from map(self._call, _objects(decoded(content), "tool call"))
        elif role is None and _type(fields, *_CALL_TYPES, *_RESULT_TYPES):
            yield from self._part(fields, "assistant")
        elif role is None:
            said = first(fields, _SPEAKER)
            raise ValueError(f"has the unknown role {quoted(str(said))}" if said else "has no role")
        elif role == "tool" and not any(_type(p, *_RESULT_TYPES) for p in _parts(content)):
            yield self._result({**fields, "content": content or None})
        elif role == "assistant" and isinstance(fields.get("tool"), str) and fields["tool"]:
            yield self._call({"name": fields["tool"], "arguments": content})
        else:
            own = fields.get("steps") if role == "assistant" else None
            yield from (turn for step in _objects(own, "step") for turn in self.message(step))
            yield from _joined([t for p in _parts(content) for t in self._part(p, role)])
            yield from self._beside_content(fields)

    def _beside_content(self, fields: Fields) -> Iterator[Turn]:
        if refusal := fields.get("refusal"):
            yield Turn("assistant", as_text(refusal))
        extra = fields.get("additional_kwargs")
        holders = [fields, extra] if isinstance(extra, dict) else [fields]
        calls = next(filter(None, (each.get(name) for each in holders for name in _CALL_LISTS)), ())
        for each in _objects(decoded(calls) or None, "tool call"):
            yield self._call(each.get("tool_call", each))
            yield from [self._result(each)] * ("result" in each)
        for observed in _objects(fields.get("observation"), "observation"):
            yield from map(self._result, _objects(observed.get("results"), "result"))

    def _part(self, part: object, role: Role) -> Iterator[Turn]:
        part = _unwrapped(part) if isinstance(part, dict) else {"text": as_text(part)}
        if (
            part.get("type") in _REASONING_TYPES
            or part.get("thought")
            or "reasoningContent" in part
        ):
            return
        if isinstance(call := first(part, _CALL_PARTS), dict) or _type(part, *_CALL_TYPES):
            yield self._call(call if isinstance(call, dict) else part)
        elif isinstance(result := first(part, _RESULT_PARTS), dict) or _type(part, *_RESULT_TYPES):
            yield self._result(result if isinstance(result, dict) else part)
        elif "tool" in str(part.get("type")):
            raise ValueError(f"has a part of the unknown type {quoted(part['type'])}")
        else:
            text = _words(part)
            thinks = role == "assistant" and text.lstrip().startswith("<think")
            yield Turn(role, split_reasoning(text)[0] if thinks else text)

    def _call(self, fields: Fields) -> Turn:
        inner = fields["function"] if isinstance(fields.get("function"), dict) else fields
        name = first(inner, (*_TOOL, "type"))
        if not (isinstance(name, str) and name.strip()) or name in ("function", "tool_use"):
            raise ValueError("has a tool call without a name")
        self._tools[as_text(first(fields, _CALL_ID))] = self._last = name
        return Turn("assistant", as_text(first(inner, _ARGUMENTS)) or "{}", name)

    def _result(self, fields: Fields) -> Turn:
        name = first(fields, _TOOL) or self._tools.get(as_text(first(fields, _CALL_ID)), self._last)
        found = first(fields, _RESULT)
        parts = [_unwrapped(p) if isinstance(p, dict) else p for p in _parts(found)]
        if isinstance(found, list) and parts and all(_type(p, "text", "image") for p in parts):
            found = "\n".join(map(_words, parts))
        return Turn("tool", as_text(found), as_text(name))


def _unwrapped(fields: Fields) -> Fields:
    """LangChain, OpenInference and Claude Code each keep a message one level down."""
    if "lc" in fields and isinstance(fields.get("id"), list) and fields["id"]:
        fields = {**fields, "type": str(fields["id"][-1]).partition("Message")[0]}
    for key in ("kwargs", "data", "message", "message_content"):
        inner = fields.get(key)
        if isinstance(inner, dict) and _has(inner, (*_CONTENT, "role", "type")):
            return {**{name: fields[name] for name in ("role", "type") if name in fields}, **inner}
    return fields


def _has(fields: Fields, names: Sequence[str]) -> bool:
    return any(name in fields for name in names)


def _role(fields: Fields) -> Role | None:
    return ROLES.get(keyword(str(first(fields, _SPEAKER)).strip()))


def _type(part: object, *endings: str) -> bool:
    return isinstance(part, dict) and str(part.get("type")).endswith(endings)


def _parts(content: object) -> list[Any]:
    return content if isinstance(content, list) else [] if content is None else [content]


def _objects(given: object, what: str) -> list[dict[str, Any]]:
    if not all(isinstance(each, dict) for each in _parts(given)):
        raise ValueError(f"has a malformed {what}")
    return _parts(given)


def _words(part: Fields) -> str:
    """An image or a file is named in its place, so that a judge knows of it."""
    text = first(part, ("text", "refusal", "content"))
    text = text.get("value") if isinstance(text, dict) else text
    if (isinstance(text, str) and not _type(part, "blob")) or _type(part, "text"):
        return as_text(text)
    return f"[{part['type']}]" if isinstance(part.get("type"), str) else as_text(part)


def _joined(turns: Sequence[Turn]) -> list[Turn]:
    """Neighbouring texts of one message are one turn."""
    joined: list[Turn] = []
    for turn in turns:
        is_words = not turn.tool and turn.role != "tool"
        if is_words and not turn.text.strip():
            continue
        if is_words and joined and not joined[-1].tool and joined[-1].role == turn.role:
            turn = Turn(turn.role, f"{joined.pop().text}\n{turn.text}")
        joined.append(turn)
    return joined
