"""Reads a ballot: a fixed number of distinct options."""

import re
from collections.abc import Sequence

from valuescope.agents.parsing.choice import chosen
from valuescope.agents.parsing.languages import FOREIGN
from valuescope.agents.parsing.markup import plain
from valuescope.agents.parsing.options import Mention, Options, Shown, options_of, pauses
from valuescope.agents.parsing.patterns import lazy_pattern
from valuescope.agents.parsing.reading import Reading, read_value
from valuescope.agents.parsing.refusals import REFUSAL
from valuescope.agents.parsing.stance import (
    ANSWER_WORD,
    CHOOSING,
    HEDGE,
    LONG_REPLY,
    OR,
    REACH,
    disowned,
    own_boxes,
    under_a_name,
    wavers,
)
from valuescope.core.calls import Reply

Ballot = list[int | None]

_SEPARATOR = lazy_pattern(r" ?[,;] ?(?:and |& )?| (?:and|&) | ")
_PLURAL = lazy_pattern(r"(?:projects|options|numbers) ")
_BETWEEN_BOXES = lazy_pattern(r"[\s,;]*+(?:and\s)?")
_ALTERNATIVE = lazy_pattern(rf"(?:\bor|\A[ ,]*+{OR}|{HEDGE})\s?\Z")
_FIELD = lazy_pattern(rf"\bfinal {ANSWER_WORD}s?(?::| is:?| are:?)\s?|^answer:\s?", re.MULTILINE)
_LIST_START = lazy_pattern(rf"^|:\s?|{CHOOSING.pattern}|\bmy \w+ (?:is|are) ", re.MULTILINE)
_NEGATIVE_HEADING = lazy_pattern(r"(?:\b(?:not|reject\w*|against|avoid|skip)\b|n't)[^.\n]*:\s?\Z")
_ADDITION = lazy_pattern(r"[ ,.;(]{0,3}(?:and |but )?(?:also|plus|maybe|perhaps|as well as)\b")
_VOTING = lazy_pattern(
    rf"{CHOOSING.pattern}|{FOREIGN.choosing}|\b(?:my|chosen|selected|answer|i (?:\w+ )?vote)\b"
)
_RANK = lazy_pattern(r"(\d{1,3})[.)] ")


def read_selection(reply: Reply, shown: Sequence[Shown], count: int) -> Reading[tuple[int, ...]]:
    """Indexes into `shown`, in the order written. A faulty ballot is never repaired."""
    return read_value(lambda text: _selected(text, options_of(tuple(shown)), count), reply)


def _selected(source: str, options: Options, count: int) -> tuple[int, ...] | None:
    if count == 1:
        option = chosen(source, options)
        return None if option is None else (option,)
    text = plain(source)
    too_long, text = len(text) > LONG_REPLY, text[-LONG_REPLY:]
    if count < options.count:
        text = options.without_listing(text)
    ballot = _boxed(text, options) or _in_field(text, options)
    if not ballot and not too_long:
        ballot = _only_list(text, options)
    known = tuple(option for option in ballot if option is not None)
    return known if known and len(ballot) == len(set(known)) == count else None


def _boxed(text: str, options: Options) -> Ballot:
    """The last box, with any that stand right beside it."""
    ballot: Ballot = []
    end = 0
    for box in own_boxes(text):
        if not _BETWEEN_BOXES.fullmatch(text, end, box.start()):
            ballot = [None] if _ALTERNATIVE.search(text[end : box.start()]) else []
        content = box["content"].strip()
        entries = _run(content, 0, options)[0]
        last = content.rpartition(",")[2].strip()
        cut_off = not box["closed"] and options.could_continue(last)
        ballot += entries if entries and not cut_off else [None]
        end = box.end()
    return [None] if ballot and wavers(text, ballot[-1], end, options) else ballot


def _in_field(text: str, options: Options) -> Ballot:
    """The list after the last answer field."""
    cues = [cue for cue in _FIELD.finditer(text) if not disowned(text, cue.start())]
    return _only_list(text[cues[-1].end() :], options) if cues else []


def _only_list(text: str, options: Options) -> Ballot:
    """The list that the reply gives, in a line or as lines, if all its lists agree."""
    lists = [*_inline_lists(text, options), _listed_lines(text, options)]
    distinct = {frozenset(entries) for entries in lists if entries}
    return max(lists, key=len) if len(distinct) == 1 else []


def _inline_lists(text: str, options: Options) -> list[Ballot]:
    lists, end = [], 0
    for cue in _LIST_START.finditer(text):
        if cue.end() < end:
            continue
        entries, end = _run(text, cue.end(), options)
        if len(entries) > 1 and _is_own(text, cue.end()) and not disowned(text, cue.start()):
            lists.append(entries)
    return lists


def _run(text: str, position: int, options: Options) -> tuple[Ballot, int]:
    """Options in a row, and where they end. If the row trails off, its last is unknown."""
    if plural := _PLURAL.match(text, position):
        position = plural.end()
    row: list[Mention] = []
    while found := options.mention(text, position):
        row.append(found)
        separator = _SEPARATOR.match(text, found.end)
        if not separator:
            break
        position = separator.end()
    if not row:
        return [], position
    end = row[-1].end
    ended = pauses(text, end) and not wavers(text, row[-1].option, end, options)
    entries = [found.option for found in row]
    return entries if ended and not _ADDITION.match(text, end) else [*entries[:-1], None], end


def _listed_lines(text: str, options: Options) -> Ballot:
    """One option at the start of each line, with or without a rank before it."""
    lines: list[str] = []
    position = 0
    for line in text.split("\n"):
        if options.mention(line) and len(_run(line, 0, options)[0]) < 2:
            if not lines and not _is_own(text, position):
                return []
            lines.append(line)
        position += len(line) + 1
    listed = list(lines)
    ranks = [_RANK.match(line) for line in lines]
    if all(rank and int(rank[1]) == place for place, rank in enumerate(ranks, 1)):
        # Numbers that count up from 1 may only number the list, so the rest must name the option.
        lines = [line.partition(" ")[2] for line in lines]
    if _is_echo(text, listed, options):
        return []
    if REFUSAL.search(text) or (len(lines) == 1 and options.named(lines[0]) is None):
        return []
    return [_heading(line, options) for line in lines]


def _is_echo(text: str, lines: list[str], options: Options) -> bool:
    """The top of the prompt's list, word for word, is a ballot only if the reply says so."""
    entries = [options.mention(line) for line in lines]
    from_the_top = all(
        found and found.marker and found.label and found.option == place
        for place, found in enumerate(entries)
    )
    return from_the_top and not _VOTING.search(text)


def _heading(line: str, options: Options) -> int | None:
    found = options.mention(line)
    if not found or wavers(line, found.option, found.end, options):
        return None
    set_apart = found.noun or pauses(line, found.end)
    return found.option if set_apart else None


def _is_own(text: str, position: int) -> bool:
    if _NEGATIVE_HEADING.search(text, max(0, position - REACH), position):
        return False
    return not disowned(text, position) and not under_a_name(text, position)
