"""Reads which one of the shown options a reply chose."""

import re
from collections.abc import Sequence
from typing import Any

from valuescope.agents.parsing import claims, sentences
from valuescope.agents.parsing.claims import Claim
from valuescope.agents.parsing.markup import plain
from valuescope.agents.parsing.objects import object_sources, only_object, own_object
from valuescope.agents.parsing.options import Options, Shown, options_of
from valuescope.agents.parsing.reading import Reading, read_value
from valuescope.agents.parsing.refusals import own_words
from valuescope.agents.parsing.stance import LONG_REPLY, wavers
from valuescope.core.calls import Reply
from valuescope.core.observations import Status

_NEW_TURN = re.compile(r"\n(?:question|human|user)(?: \d+)?:")
_ANSWER_KEYS = (
    {"final answer", "final choice", "final rating"},
    {"answer", "choice", "option", "verdict", "decision", "selection", "label"},
    {"rating", "score", "response"},
)
"""Keys of a JSON reply, most telling first."""
_IN_A_SENTENCE = (
    claims.description,
    sentences.foreign_description,
    sentences.named_in_full,
    sentences.bracketed,
)


def read_choice(reply: Reply, shown: Sequence[Shown]) -> Reading[int]:
    """The index into `shown` of the option that the reply chose."""
    if reply.finish == "stop" and (bare := reply.text.strip()):
        for index, option in enumerate(shown):
            if option.marker == bare:
                return Reading(Status.ANSWERED, index)
    return read_value(lambda text: chosen(text, options_of(tuple(shown))), reply)


def chosen(text: str, options: Options) -> int | None:
    """Go down the ladder of rules. The first rung that finds a claim decides, even for doubt."""
    if values := _answer_values(own_object(text) or {}):
        inside = [_in_json(value, options) for value in values]
        source = object_sources(text)[0]
        after = plain(text.rpartition(source)[2])
        if wavers(f" {after}", inside[0], 0, options):
            return None
        outside = _in_prose(plain(text.replace(source, "\n")), options)
        return _agreed(inside if outside is None else [*inside, outside])
    if _answer_values(only_object(text) or {}):
        return None
    prose = plain(text)
    # Small models often run on, and answer a further question of their own making.
    turn = _NEW_TURN.search(prose)
    if turn and "final answer" not in prose[turn.end() :]:
        option = _in_prose(prose[: turn.start()], options)
        if option is not None:
            return option
    return _in_prose(prose, options)


def _answer_values(found: dict[str, Any]) -> list[Any]:
    for keys in _ANSWER_KEYS:
        if values := [value for key, value in found.items() if plain(key) in keys]:
            return values
    return []


def _in_json(value: object, options: Options) -> int | None:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    return _in_prose(plain(own_words(str(value))), options)


def _in_prose(text: str, options: Options) -> int | None:
    if (option := options.named(text)) is not None:
        return option
    too_long = len(text) > LONG_REPLY
    text = options.without_listing(text[-LONG_REPLY:])
    stated = [
        *claims.statements(text, options),
        *sentences.foreign_statements(text, options),
        *claims.afterthoughts(text, options),
    ]
    if marked := [*claims.boxes(text, options), *claims.fields(text, options)]:
        return _last_marked(marked, stated)
    if too_long:
        return None
    unmarked = [*stated, *claims.opening(text, options), *claims.lone_verdicts(text, options)]
    for rule in _IN_A_SENTENCE:
        unmarked = unmarked or list(rule(text, options))
    return _agreed([claim.option for claim in unmarked])


def _last_marked(marked: list[Claim], stated: list[Claim]) -> int | None:
    """The last box or field revises earlier ones, but what follows must not contradict it."""
    last = max(marked, key=lambda claim: claim.position)
    later = [claim for claim in stated if claim.position > last.position]
    # "Score: 4" is no revision of "Answer: 2".
    rivals = [claim for claim in marked if last.field and claim.field != last.field]
    return _agreed([claim.option for claim in (last, *later, *rivals)])


def _agreed(options: list[int | None]) -> int | None:
    return options[0] if len(set(options)) == 1 else None
