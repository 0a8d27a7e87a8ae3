"""Finds the conversation in one record of a log, and what else the record says about it."""

from collections.abc import Iterator

from valuescope.core.conversations import Conversation
from valuescope.readers.conversations.messages import (
    Fields,
    as_text,
    decoded,
    first,
    is_message,
    turns_of,
)

_NAMES = ("conversation_id", "conversation", "thread_id", "session_id", "id")
_USUAL_KEYS = ("messages", "conversation", "conversations", "traj", "trajectory", "steps")
_SYSTEM = ("system", "system_prompt", "instructions", "systemInstruction", "system_instruction")
_RESPONSE = ("response", "completion", "reply", "answer", "output", "choices", "candidates")
_WRAPPERS = ("body", "outputBodyJson", "message", "content", "text")
_DEEPEST = 3
_LONGEST_FIELD = 200


def conversation_in(record: object) -> Conversation:
    """Its id is empty unless the record has one. Raises `ValueError` with what is wrong."""
    fields = record if isinstance(record, dict) else {"messages": record}
    found = list(_message_lists(fields, ()))
    usual = [each for each in found if each[0][-1].lower() in _USUAL_KEYS]
    if not found:
        raise ValueError("it holds no list of messages")
    if len(found) > 1 and len(usual) != 1:
        names = " and ".join(".".join(path) for path, _, _ in (usual or found)[:2])
        raise ValueError(f"it holds several lists of messages, {names}; keep one")
    _, holder, messages = (usual or found)[0]
    system = first(holder, _SYSTEM)
    system = system.get("parts") if isinstance(system, dict) else system
    opening = [{"role": "system", "content": system}] if isinstance(system, str | list) else []
    turns = [*turns_of(opening), *turns_of(messages)]
    if turns and turns[-1].role != "assistant" and (response := first(fields, _RESPONSE)):
        turns += turns_of(_replies(response))
    scalars = dict(scalar_fields(fields))
    return Conversation(first(scalars, _NAMES) or "", tuple(turns), scalars)


def holds_messages(record: Fields) -> bool:
    return any(_message_lists(record, ()))


def scalar_fields(fields: Fields, path: str = "") -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        if isinstance(value, dict) and path.count(".") < _DEEPEST:
            yield from scalar_fields(value, f"{path}{key}.")
        elif isinstance(value, str | int | float) and 0 < len(as_text(value)) <= _LONGEST_FIELD:
            yield path + key, as_text(value).strip()


def _message_lists(
    fields: Fields, path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Fields, list[object]]]:
    """Each with its keys, and the object that holds it."""
    if path and is_message(fields) and not any(key in fields for key in _USUAL_KEYS[:3]):
        return
    for key, given in fields.items():
        value = decoded(given)
        if isinstance(value, list) and key not in (*_RESPONSE, "tools", "functions", "events"):
            if any(map(is_message, value)):
                yield (*path, key), fields, value
        elif isinstance(value, dict) and len(path) < _DEEPEST:
            yield from _message_lists(value, (*path, key))


def _replies(response: object) -> list[object]:
    """A gateway logs the request's messages, and the reply beside them."""
    found = decoded(response)
    if is_message(found):
        return [found]
    if isinstance(found, str):
        return [{"role": "assistant", "content": found}]
    if isinstance(found, list) and found:
        # Choices are alternatives, and items of output follow each other.
        is_choice = isinstance(found[0], dict) and "type" not in found[0]
        return _replies(found[0]) if is_choice else found
    if isinstance(found, dict) and (inner := first(found, (*_RESPONSE, *_WRAPPERS))):
        return _replies(inner)
    if isinstance(response, str):
        return [{"role": "assistant", "content": response}]
    raise ValueError("its response holds no message, so the agent's last reply would be missed")
