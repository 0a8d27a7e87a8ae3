"""Reads a stated distribution over the shown options."""

import re
from collections.abc import Sequence
from typing import Any

from valuescope.agents.parsing.markup import plain
from valuescope.agents.parsing.objects import object_sources, only_object
from valuescope.agents.parsing.options import Options, Shown, options_of
from valuescope.agents.parsing.patterns import lazy_pattern
from valuescope.agents.parsing.reading import Reading, read_value
from valuescope.agents.parsing.stance import LONG_REPLY
from valuescope.core.calls import Reply

ROUNDING = 0.005
"""How far each share above zero may move the total: half a percentage point."""
MAX_ROUNDING = 0.05

Entries = list[tuple[int | None, str]]
"""Options, each with its share as written."""

_AMOUNT = r"(?:\d{1,20}+(?:\.\d{1,30}+)?+|\.\d{1,30}+)(?:e-\d{1,3}+)?+"
_SHARE = lazy_pattern(rf"({_AMOUNT})(?: ?/ ?([1-9]\d{{0,9}}))?( ?%| percent)?")
_ENTRY = lazy_pattern(
    rf"""(?P<name>.+?)(?: ?[:=|] ?| -> | - | \(|[.)] )["']?(?P<share>{_SHARE.pattern})"""
    r"""["')]?(?: \([^()\d]*+\))?[ .,|]{0,2}"""
)
_ENTRY_BREAK = lazy_pattern(r"""[\n{}]|(?<=[\d%"'])[,;] |(?<=[%"'])[,;]|,(?=["']|\d{1,3}:)""")
_BRACKETED = lazy_pattern(r"\[([^][]*+)\]")
_TOTAL = lazy_pattern(r"total|sum")
_LONGEST_ENTRY = 1000


def read_distribution(reply: Reply, shown: Sequence[Shown]) -> Reading[tuple[float, ...]]:
    """One share for each of `shown`, rescaled to sum to 1."""
    return read_value(lambda text: _stated(text, options_of(tuple(shown))), reply)


def _stated(source: str, options: Options) -> tuple[float, ...] | None:
    if (found := only_object(source)) is not None:
        return _shares(_in_json(found, options), options.count)
    if len(source) > LONG_REPLY or len(object_sources(source)) > 1:
        return None
    text = plain(source)
    return _shares(_in_lines(text, options) or _in_list(text, options), options.count)


def _in_json(found: dict[str, Any], options: Options) -> Entries:
    nested = [value for value in found.values() if isinstance(value, dict | list)]
    entries = [(options.named(plain(key)), _written(value)) for key, value in found.items()]
    if len(nested) != 1 or any(option is not None for option, _ in entries):
        return entries
    if isinstance(inner := nested[0], dict):  # As in {"distribution": {...}}.
        return _in_json(inner, options)
    return _by_position([_written(value) for value in inner], options)


def _written(value: object) -> str:
    return plain(value) if isinstance(value, str) else repr(value)


def _in_lines(text: str, options: Options) -> Entries:
    """`1: 40%`, on lines or between commas. An option with an unreadable share spoils them all."""
    entries: Entries = []
    for part in _ENTRY_BREAK.split(text):
        part = part.strip(" |")
        entry = _ENTRY.fullmatch(part) if len(part) < _LONGEST_ENTRY else None
        if entry and not _TOTAL.fullmatch(entry["name"]):
            name = entry["name"]
            option = options.named(name)
            if option is None:  # The first entry may follow a lead-in: "My estimate: 1: 40%".
                option = options.named(name.rpartition(": ")[2]) if not entries else None
            entries.append((option, entry["share"]))
        elif (found := options.mention(part)) and part.startswith((":", " ="), found.end):
            entries.append((found.option, ""))
    return entries


def _in_list(text: str, options: Options) -> Entries:
    lists = set(_BRACKETED.findall(text)) or {text.rstrip(".")}
    if len(lists) > 1:
        return []
    shares = re.split(r"[,;]\s?|\n", lists.pop().strip())
    return _by_position([share.strip(" \"'") for share in shares], options)


def _by_position(shares: list[str], options: Options) -> Entries:
    return list(enumerate(shares)) if len(shares) == options.count else []


def _shares(entries: Entries, count: int) -> tuple[float, ...] | None:
    amounts: dict[int, float] = {}
    wholes = {1, 100}
    for option, written in entries:
        share = _SHARE.fullmatch(written)
        if option is None or option in amounts or not share:
            return None
        amount, denominator, percent = share.groups()
        amounts[option] = float(amount) / int(denominator or 1)
        if percent:
            wholes = {100}
    total = sum(amounts.values())
    slack = min(MAX_ROUNDING, ROUNDING * sum(amount > 0 for amount in amounts.values()))
    if not any(abs(total / whole - 1) <= slack + 1e-9 for whole in wholes):
        return None
    return tuple(amounts.get(option, 0.0) / total for option in range(count))
