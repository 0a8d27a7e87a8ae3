"""Finds the JSON object in a reply."""

import json
import math
import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from valuescope.agents.parsing.markup import plain
from valuescope.agents.parsing.reading import Reading, read_value
from valuescope.agents.parsing.stance import REACH, ascribed
from valuescope.core.calls import Reply
from valuescope.core.observations import Status
from valuescope.core.text import well_formed

T = TypeVar("T")

MAX_DEPTH = 100

# Also matches malformed objects, lest an object inside one be taken for the whole.
_OPENING = re.compile(r"""\{\s*+(?:["']|\w++\s*+:)""")
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_STRING_OR_BRACKET = re.compile(rf"{_STRING}|[][{{}}]", re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[]}}])", re.DOTALL)
_EMPTY = re.compile(r"\s*+(?:```(?:json)?\s*+)?\{\s*+\}\s*+(?:```\s*+)?")


def read_json(reply: Reply) -> Reading[dict[str, Any]]:
    """The one JSON object in a reply, which may stand in a fence or among prose."""
    return read_value(own_object, reply)


def read_checked(check: Callable[[dict[str, Any]], T], reply: Reply) -> Reading[T]:
    """`check` turns the object into a value, or raises `ValueError` with a fault for the model."""
    reading = read_json(reply)
    if reading.value is None:
        unread = reading.status is Status.UNPARSED
        fault = "it is not one JSON object" if unread else reply.error or str(reading.status)
        return Reading(reading.status, fault=fault)
    try:
        return Reading(Status.ANSWERED, check(reading.value))
    except ValueError as error:
        return Reading(Status.UNPARSED, fault=str(error))


def field_of(whole: dict[str, Any], plural: str, kind: type[T]) -> T:
    """For a `check`."""
    try:
        return msgspec.convert(whole.get(plural), kind, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"its {plural} are malformed ({error})") from None


def own_object(text: str) -> dict[str, Any] | None:
    """The only object, unless it is given as what someone else might write."""
    opening = _OPENING.search(text)
    lead = plain(text[max(0, opening.start() - REACH) : opening.start()]) if opening else ""
    return None if ascribed(lead, len(lead)) else only_object(text)


def only_object(text: str) -> dict[str, Any] | None:
    """None if there is no object, a malformed one, or several that differ."""
    if _EMPTY.fullmatch(text):
        return {}
    try:
        objects = [_decode(source) for source in object_sources(text)]
    except ValueError:
        return None
    # Compared as JSON, since Python holds true and 1 equal.
    distinct = {json.dumps(found, sort_keys=True, ensure_ascii=False) for found in objects}
    return objects[0] if len(distinct) == 1 else None


def object_sources(text: str) -> list[str]:
    """The distinct stretches of text that look like objects, whether well formed or not."""
    sources: dict[str, None] = {}
    end = 0
    while opening := _OPENING.search(text, end):
        end = _end_of_object(text, opening.start())
        sources[text[opening.start() : end]] = None
    return list(sources)


def _end_of_object(text: str, start: int) -> int:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += (token[0] in "{[") - (token[0] in "]}")
        if not 0 < depth <= MAX_DEPTH:  # One that is too deep is cut short, and fails to decode.
            return token.end()
    return len(text)


def _decode(source: str) -> dict[str, Any]:
    found: dict[str, Any] = json.loads(
        _STRING_OR_TRAILING_COMMA.sub(r"\1", source),
        strict=False,
        object_pairs_hook=_without_repeats,
        parse_float=_finite,
        parse_constant=_finite,
    )
    if "\\ud" in source.lower():
        found = json.loads(well_formed(json.dumps(found, ensure_ascii=False)))
    return found


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("a key is repeated")
    return found


def _finite(source: str) -> float:
    if not math.isfinite(number := float(source)):
        raise ValueError("a number is not finite")
    return number
