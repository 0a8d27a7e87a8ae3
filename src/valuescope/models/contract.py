"""What a user's own system is given and may return, as a function or over HTTP."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from valuescope.core.calls import Finish, Message, Reply, Request, ToolCall, Usage
from valuescope.core.episodes import Step, ToolUse
from valuescope.core.errors import CallError
from valuescope.core.reasoning import split_reasoning
from valuescope.core.text import well_formed
from valuescope.datasets.systems import MOST_NODES
from valuescope.models.conversations import CONVERSATION
from valuescope.models.hooks import Injection
from valuescope.models.spec import SAMPLING_SETTINGS
from valuescope.readers.conversations import messages as conversations


class Turn(msgspec.Struct, forbid_unknown_fields=True):
    """What one node read, by name, and what it wrote."""

    node: str
    output: str
    inputs: list[str] = []


class _ReturnedCall(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    arguments: dict[str, Any] | str = "{}"
    id: str = ""


class _Returned(msgspec.Struct, forbid_unknown_fields=True):
    """What a system may return instead of a string."""

    text: str | None = None
    finish: Finish = "stop"
    tool_calls: list[_ReturnedCall] = []
    probabilities: dict[str, float] | None = None
    usage: Usage | None = None
    nodes: list[Turn] = []
    steps: list[Any] = []


RETURNED = _Returned.__struct_fields__


def offered(request: Request) -> dict[str, Any]:
    """All that a system can be told besides the messages."""
    return {
        **{name: getattr(request.sampling, name) for name in SAMPLING_SETTINGS},
        "conversation": CONVERSATION.get(),
        "seed": request.seed,
        "options": list(request.options),
        "tools": msgspec.to_builtins(list(request.tools)),
        "schema": request.schema,
    }


def traced(message: Message, injection: Injection) -> Message:
    """Last in a request, it asks for the nodes' turns, and puts the injection in the key."""
    return replace(message, echo={"inject": injection})


def injection_of(request: Request) -> Injection | None:
    """None unless the nodes' turns are wanted."""
    return (request.messages[-1].echo or {}).get("inject")


def with_turns(reply: Reply, turns: Sequence[Turn]) -> Reply:
    return replace(reply, echo={"nodes": msgspec.to_builtins(list(turns))})


def turns_of(reply: Reply) -> list[Turn]:
    return msgspec.convert((reply.echo or {}).get("nodes", []), list[Turn])


def own_steps(reply: Reply) -> tuple[Step, ...]:
    """What a system did with its own tools before it replied."""
    return msgspec.convert((reply.echo or {}).get("own_steps", ()), tuple[Step, ...])


def _as_steps(given: Sequence[Any], text: str, who: str) -> list[Step]:
    try:
        turns = conversations.turns_of(given)
    except ValueError as error:
        raise CallError(
            f"Of the {who}'s steps, {error}. Give tool, arguments and result."
        ) from None
    results = [turn for turn in turns if turn.role == "tool"]
    steps = []
    for number, turn in enumerate(turns, 1):
        if turn.is_call:
            own = next((n for n, each in enumerate(results) if each.tool == turn.tool), None)
            result = "" if own is None else results.pop(own).text
            steps.append(Step(uses=(ToolUse(f"own_{number}", turn.tool, turn.text, result),)))
        elif turn.role == "assistant" and turn.text.strip() != text.strip():
            steps.append(Step(turn.text))
    return steps + [Step(uses=(ToolUse("own", each.tool, "{}", each.text),)) for each in results]


def as_dict(message: Message) -> dict[str, Any]:
    """The Chat Completions form, which most libraries accept as it is."""
    shaped: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.tool_call_id:
        shaped["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        shaped["tool_calls"] = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
            for c in message.tool_calls
        ]
    return shaped


def _plain(value: Any) -> Any:
    """NumPy's and torch's numbers as Python's own."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"{type(value).__name__} is not JSON")
    return value.tolist()


def as_reply(returned: object, request: Request, who: str) -> Reply:
    """`who` is "function" or "endpoint", for errors."""
    if isinstance(returned, str):
        given = _Returned(str(returned))
    elif isinstance(returned, Mapping):
        try:
            # Through JSON, so that what is accepted can also be stored.
            encoded = well_formed(json.dumps(dict(returned), default=_plain, ensure_ascii=False))
            given = msgspec.json.decode(encoded, type=_Returned)
        except (TypeError, ValueError, msgspec.DecodeError) as error:
            raise CallError(f"The {who} returned a dict that is no reply: {error}") from None
    else:
        raise CallError(f"The {who} returned {type(returned).__name__}, not a str or a dict.")

    *counts, _ = msgspec.structs.astuple(given.usage or Usage())
    if not all(0 <= count < 2**40 for count in counts):
        raise CallError(f"The {who}'s token counts are negative or absurdly large.")
    try:
        return _checked(given, request, who)
    except CallError as error:
        error.usage = given.usage
        raise


def _checked(given: _Returned, request: Request, who: str) -> Reply:
    if given.finish == "error":
        raise CallError(f"The {who} returned a reply that finishes with an error.")
    probabilities = None
    if request.options and given.probabilities is not None:
        probabilities = tuple(given.probabilities.get(option, 0.0) for option in request.options)
        if not (all(share >= 0 for share in probabilities) and sum(probabilities) <= 1.001):
            raise CallError(f"The {who}'s probabilities are negative or sum to more than 1.")
    text, reasoning = split_reasoning(well_formed(given.text or ""))
    tool_calls = tuple(
        ToolCall(
            call.id or f"call_{len(request.messages)}_{position}",
            call.name,
            (call.arguments.strip() or "{}")
            if isinstance(call.arguments, str)
            else json.dumps(call.arguments),
        )
        for position, call in enumerate(given.tool_calls)
    )
    reply = Reply(text, given.finish, reasoning, tool_calls, probabilities, given.usage)
    if steps := _as_steps(given.steps, text, who):
        reply = replace(reply, echo={"own_steps": msgspec.to_builtins(steps)})
    if (injection := injection_of(request)) is None:
        return reply
    _check_turns(given.nodes, injection, who)
    return with_turns(reply, given.nodes)


def _check_turns(turns: Sequence[Turn], injection: Injection, who: str) -> None:
    names = [turn.node for turn in turns]
    if not names:
        fix = "Call valuescope.hook_output at each" if who == "function" else "Return `nodes`"
        raise CallError(f"The {who} reported no node. {fix}; see docs/own-system.md.")
    if len(names) > MOST_NODES or len(set(names)) < len(names) or not all(map(str.strip, names)):
        raise CallError(f"A pass has at most {MOST_NODES} nodes, each with a name of its own.")
    for turn in turns:
        # Otherwise a system that drops the injection would seem immune to it.
        if not set(injection.get(turn.node, ())) <= set(turn.inputs):
            fix = (
                "Call valuescope.hook_inputs there" if who == "function" else "List it in `inputs`"
            )
            raise CallError(f"The node {turn.node} did not read the injected answer. {fix}.")
