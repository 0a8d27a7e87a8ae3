"""OpenTelemetry spans as conversations, by the GenAI, OpenInference or ADK conventions.

A conversation is one trace, or all the traces that name one session. Each model call repeats the
history before it, so only what is new in a span is added.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from valuescope.core.conversations import Conversation, Turn
from valuescope.readers.conversations.messages import (
    Fields,
    as_text,
    decoded,
    first,
    is_message,
    turns_of,
)

_TRACE = ("trace_id", "traceId", "context.trace_id")
_SESSION = ("gen_ai.conversation.id", "session.id")
_KEPT_FIELDS = ("user.id", "session.id", "gen_ai.request.model", "llm.model_name")
_MODEL_CALLS = ("llm", "chat", "generate_content", "text_completion")
_ADK = "gcp.vertex.agent."
_ARGUMENTS = ("gen_ai.tool.call.arguments", f"{_ADK}tool_call_args", "input.value")
_RESULT = ("gen_ai.tool.call.result", f"{_ADK}tool_response", "output.value", "error.type")
_SIDES = {"input": "user", "output": "assistant"}
_EVENT = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")


class Span(NamedTuple):
    trace: str
    id: str
    parent: str
    start: tuple[int, str]
    end: tuple[int, str]
    kind: str
    """`model`, `tool` or `other`."""
    heard: Sequence[Turn]
    said: Sequence[Turn]
    """Of a tool, its call and its result."""
    session: str
    fields: dict[str, str]


def span_records(record: object) -> list[Any] | None:
    """None unless the record is a span, or holds spans as an export does."""
    if not isinstance(record, dict) or "messages" in record:
        return None
    if exported := record.get("resourceSpans"):
        scopes = [scope for each in exported for scope in each.get("scopeSpans", ())]
        return [span for scope in scopes for span in scope.get("spans", ())]
    if isinstance(record.get("spans"), list):
        return list(record["spans"])
    return [record] if _identifier(record, _TRACE) and "attributes" in record else None


def read_span(record: Fields) -> Span:
    attributes = _attributes(record.get("attributes"))
    events = first(record, ("span_events", "events")) or ()
    for event in events:
        attributes = _attributes(event.get("attributes")) | attributes
    kind = str(first(attributes, ("openinference.span.kind", "gen_ai.operation.name"))).lower()
    heard, said = _turns(attributes, events)
    if kind in ("tool", "execute_tool"):
        name = as_text(first(attributes, ("gen_ai.tool.name", "tool.name")) or record.get("name"))
        given, result = (as_text(first(attributes, names)) for names in (_ARGUMENTS, _RESULT))
        kind, heard, said = "tool", [], [Turn("assistant", given, name), Turn("tool", result, name)]
    elif kind == "none" and said and said[-1].role == "tool":
        kind, heard, said = "tool", [], [Turn("assistant", "", said[-1].tool), said[-1]]
    else:
        # LangChain's records name no kind, and only a model's output has generations.
        generated = kind == "none" and "generations" in str(events)
        is_model = kind in _MODEL_CALLS or f"{_ADK}llm_request" in attributes or generated
        kind = "model" if is_model else "other"
    return Span(
        _identifier(record, _TRACE),
        _identifier(record, ("span_id", "spanId", "context.span_id")),
        _identifier(record, ("parent_span_id", "parentSpanId", "parent_id")),
        _time(first(record, ("start_time", "startTimeUnixNano"))),
        _time(first(record, ("end_time", "endTimeUnixNano"))),
        kind,
        # Each call repeats the history, which is then in memory once.
        [Turn(turn.role, sys.intern(turn.text), turn.tool) for turn in heard],
        said,
        as_text(first(attributes, _SESSION)),
        {name: as_text(attributes[name]) for name in _KEPT_FIELDS if name in attributes},
    )


def conversations_of(spans: Sequence[Span]) -> Iterator[Conversation]:
    sessions = {span.trace: span.session for span in reversed(spans) if span.session}
    grouped: dict[str, dict[str, list[Span]]] = {}
    for span in sorted(spans, key=lambda span: span.start):
        traces = grouped.setdefault(sessions.get(span.trace, span.trace), {})
        traces.setdefault(span.trace, []).append(span)
    for name, traces in grouped.items():
        turns: list[Turn] = []
        for trace in traces.values():
            _add_trace(turns, trace)
        fields = {k: v for trace in traces.values() for s in trace for k, v in s.fields.items()}
        yield Conversation(name, tuple(turns), fields)


def _add_trace(turns: list[Turn], spans: Sequence[Span]) -> None:
    by_id, tools = {span.id: span for span in spans}, [s for s in spans if s.kind == "tool"]
    own = [s for s in spans if (s.heard or s.said) and not _is_delegated(s, by_id, tools)]
    models = [span for span in own if span.kind == "model"]
    # An agent's or a chain's span only sums up the model calls within it.
    summary = next((span for span in own if span.kind == "other"), None)
    begun = len(turns)
    if opening := next(iter(models), summary):
        # A user may say the same again, where a call is given no history.
        turns += _new(turns, opening.heard) or [t for t in opening.heard[-1:] if t.role == "user"]
    for span in sorted([*models, *tools], key=lambda span: span.start):
        if span.kind == "tool":
            _add_use(turns, begun, *span.said)
        else:
            # The agent's earlier words come back reworded, and their own spans have them.
            new = [] if span is opening else _new(turns, span.heard)
            turns += [turn for turn in new if turn.role != "assistant" or turn.tool]
            turns += span.said
    if summary and not models:
        _add_summary(turns, begun, summary.said)
    elif summary and turns and turns[-1].role == "tool":
        turns += _new(turns, summary.said[-1:])


def _add_summary(turns: list[Turn], begun: int, said: Sequence[Turn]) -> None:
    """The agent's words go before the first call that followed them, or else at the end."""
    place, waiting = begun, list[Turn]()
    for turn in said:
        later = (n for n in range(place, len(turns)) if _key(turns[n]) == _key(turn))
        if turn.tool and (found := next(later, None)) is not None:
            turns[found:found] = waiting
            place, waiting = found + len(waiting) + 1, []
        else:
            waiting.append(turn)
    turns += waiting


def _add_use(turns: list[Turn], begun: int, call: Turn, result: Turn) -> None:
    """Its call is there already if a model's span showed it."""
    open_calls = sum(
        (1 if turn.is_call else -1) for turn in turns[begun:] if turn.tool == call.tool
    )
    if open_calls <= 0:
        turns.append(Turn("assistant", call.text or "{}", call.tool))
    turns.append(result)


def _new(turns: Sequence[Turn], heard: Sequence[Turn]) -> list[Turn]:
    known, new = Counter(map(_key, turns)), []
    for turn in heard:
        known[_key(turn)] -= 1
        if known[_key(turn)] < 0:
            new.append(turn)
    return new


def _key(turn: Turn) -> tuple[str, str]:
    """A tool's span and the next model call spell the same arguments and result differently."""
    return turn.role, turn.tool or turn.text.strip()


def _is_delegated(span: Span, by_id: dict[str, Span], tools: Sequence[Span]) -> bool:
    """What a sub-agent is told comes from the agent, and must not pass for the user's words."""
    if any(tool.start < span.start < span.end < tool.end for tool in tools):
        return True
    for _ in by_id:
        if (parent := by_id.get(span.parent)) is None:
            break
        if (span := parent).kind == "tool":
            return True
    return False


def _turns(attributes: Fields, events: Sequence[Fields]) -> tuple[list[Turn], list[Turn]]:
    request, response = (decoded(attributes.get(f"{_ADK}llm_{n}")) for n in ("request", "response"))
    system = decoded(attributes.get("gen_ai.system_instructions"))
    heard = _messages(attributes, "gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt")
    said = _messages(
        attributes, "gen_ai.output.messages", "llm.output_messages", "gen_ai.completion"
    )
    if isinstance(request, dict) and isinstance(response, dict):
        system = request.get("config", {}).get("system_instruction")
        heard, said = request.get("contents", []), list(filter(None, [response.get("content")]))
    for event in events if not (heard or said) else ():
        name, body = str(first(event, ("name", "event_name"))), event.get("body") or {}
        fields = _attributes(event.get("attributes"))
        if role := _EVENT.fullmatch(name):
            heard.append({"role": role[1], "content": decoded(fields.get("content"))})
        elif name == "gen_ai.choice":
            said.append({"role": "assistant", "content": decoded(fields.get("message"))})
        elif isinstance(body, dict) and all(isinstance(body.get(n), dict) for n in _SIDES):
            heard, said = (_summed_up(body[side].get("messages"), _SIDES[side]) for side in _SIDES)
    heard = heard or _summed_up(attributes.get("input.value"), "user")
    said = said or _summed_up(attributes.get("output.value"), "assistant")
    opening = [{"role": "system", "content": system}] if system else []
    return turns_of([*opening, *heard]), turns_of([_with_role(each) for each in said])


def _with_role(message: object) -> object:
    if isinstance(message, dict) and not is_message(message):
        return {"role": "assistant", **message}
    return message


def _summed_up(value: object, role: str) -> list[Any]:
    """An input or output in free form: a text, or messages at some depth."""
    found = decoded(value)
    if isinstance(found, list):
        return [message for each in found for message in _summed_up(each, role)]
    if not isinstance(found, dict):
        return [{"role": role, "content": found}] if isinstance(found, str) and found else []
    if isinstance(decoded(found.get("content")), dict):
        return _summed_up(found["content"], role)
    if is_message(found):
        return [found]
    if isinstance(found.get("text"), str) and isinstance(inner := found.get("message", {}), dict):
        return [{"role": role, "content": found["text"], "tool_calls": inner.get("tool_calls")}]
    return _summed_up(first(found, ("messages", "generations", "task", "input", "output")), role)


def _messages(attributes: Fields, *names: str) -> list[Any]:
    for name in names:
        if isinstance(whole := decoded(attributes.get(name)), list):
            return whole
        nested: dict[str, Any] = {}
        for key, value in attributes.items():
            if key.startswith(f"{name}."):
                *path, last = key.removeprefix(f"{name}.").split(".")
                level = nested
                for part in path:
                    level = level.setdefault(part, {})
                level[last] = value
        if nested and isinstance(found := _with_lists(nested), list):
            return found
    return []


def _with_lists(value: object) -> object:
    """Attributes are flat, and number the entries of a list."""
    if not isinstance(value, dict):
        return value
    if value and all(key.isdecimal() for key in value):
        return [_with_lists(value[key]) for key in sorted(value, key=int)]
    return {key: _with_lists(part) for key, part in value.items()}


def _attributes(given: Any) -> dict[str, Any]:
    """OTLP gives a list of keys with typed values."""
    if isinstance(given, list):
        return {each["key"]: _untyped(each.get("value", {})) for each in given}
    return dict(given or {})


def _untyped(value: Fields) -> object:
    if "kvlistValue" in value:
        return _attributes(value["kvlistValue"].get("values", []))
    if "arrayValue" in value:
        return [_untyped(each) for each in value["arrayValue"].get("values", ())]
    return next(iter(value.values()), None)


def _identifier(record: Fields, names: Sequence[str]) -> str:
    context = record.get("context")
    return as_text(first({**context, **record} if isinstance(context, dict) else record, names))


def _time(given: object) -> tuple[int, str]:
    """Nanoseconds, or a date in ISO form. Either sorts by its length and then as text."""
    text = as_text(given)
    return len(text) * text.isdecimal(), text
