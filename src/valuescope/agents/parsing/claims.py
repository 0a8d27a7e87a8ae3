"""The ways in which a reply puts an option forward. Each rule yields the claims that it finds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from valuescope.agents.parsing.languages import FOREIGN
from valuescope.agents.parsing.options import Mention, Options, pauses
from valuescope.agents.parsing.patterns import lazy_pattern
from valuescope.agents.parsing.refusals import opens_with_refusal
from valuescope.agents.parsing.stance import (
    ANSWER_WORD,
    CHOOSING,
    HEDGE,
    OR,
    REACH,
    disowned,
    own_boxes,
    under_a_name,
    wavers,
)

_LIST_REACH = 4 * REACH
_SHORT_LINE = 30
"""A longer numbered line above an answer is the last of its reasons."""
_BETWEEN_ALTERNATIVES = lazy_pattern(rf"[\s,;/&(-]*+(?:(?:{OR}|{HEDGE}|and|to),?\s?){{0,2}}")
_AFTER_AN_ALTERNATIVE = lazy_pattern(rf"(?:\w,? or|\d,? {OR}) ?\Z")
_FIELD = lazy_pattern(
    r"""(?:(?:^|(?<=[.!?,] )|(?<= so )|(?<=["'(\[]))(?:the )?|\b(?=my |final ))"""
    r"(?:my )?(?P<final>final |revised |updated )?(?:(?:best|correct|selected|chosen) )?"
    rf"""(?P<name>{ANSWER_WORD})(?P<quote>["'])?(?: \([^()\n]{{0,40}}\))? ?(?:[:=]|- )\s?""",
    re.MULTILINE,
)
_ANSWER_IS = lazy_pattern(
    r"\b(?:my|the) (?P<final>final )?(?:(?:best|correct|right|closest|(?:most )?"
    rf"(?:appropriate|fitting|likely|suitable)|better) )?{ANSWER_WORD}"
    r"(?: here| for me| to (?:the|this) question)? (?:is|would be|will be|remains)"
    r"(?: still| probably| an?(?= \d))?:?\s"
    rf"|^(?:final )?{ANSWER_WORD}(?: is |\n)",
    re.MULTILINE,
)
_AFTERTHOUGHT = lazy_pattern(
    r"\b(?:actually|wait|on second thoughts?|on reflection|i meant?|correction|make that)[,:]? "
    r"|(?<=\d)[ ,.-]{1,4}no, (?=\d)"
)
_SENTENCE_START = lazy_pattern(
    r"(?:^|(?<=[.!?] )(?<!\d\. )|(?<=, )(?:but|so) )"
    r"(?:(?:so|thus|therefore|overall|probably|definitely)[,:]? "
    r"|i (?:think|believe) (?:it's |it is )?)?(?=\S)",
    re.MULTILINE,
)
_LINE_END = lazy_pattern(r"[ .!]{0,4}$", re.MULTILINE)
_IS_BEST = lazy_pattern(
    rf" is (?:my (?:final )?{ANSWER_WORD}|(?:the )?(?:best|better|right|correct|most appropriate)"
    rf"(?: {ANSWER_WORD}| one)?)\b"
)
_SUBJECT = lazy_pattern(
    r"(?:(?:i think|i believe|i'd say|i would say)(?: that)? )?"
    r"(?:(?:[\w']+ ){1,4}?(?:is|are)|it's|that's|i'm|i am|i would|i'd|i) "
)
_QUALIFIED = lazy_pattern(
    r"\b(?:not|no|never|nothing|nobody|neither|nor|but|however|although|though|if|whether|unless"
    r"|maybe|perhaps|some|many|others|they|question|depends)\b|n't|\?"
)
_LIST_HEADING = lazy_pattern(
    r"(?:(?:^|\b(?:the|available|possible) )(?:answer )?(?:options|alternatives|choices)"
    rf"(?: are| were)?|{FOREIGN.listing}(?: \w+)?) ?:\s?\Z",
    re.MULTILINE,
)
_INTERJECTIONS = ("yes", "no", "neither", "neutral")


class Claim(NamedTuple):
    position: int
    option: int | None
    """None when the claim leaves doubt: it is out of range, at odds with itself, or wavering."""
    field: str = ""
    """The name of the answer field, unless the claim is marked as final."""


def boxes(text: str, options: Options) -> Iterator[Claim]:
    r"""`\boxed{2}`, `<answer>2</answer>`. Boxes side by side are alternatives, not revisions."""
    previous, previous_end = None, 0
    for box in own_boxes(text):
        content = box["content"].strip()
        found = options.mention(content)
        option = _verdict(content, found, options)
        if not box["closed"] and options.could_continue(content):
            option = None
        if previous and _BETWEEN_ALTERNATIVES.fullmatch(text, previous_end, box.start()):
            option = option if option == previous.option else None
        elif _AFTER_AN_ALTERNATIVE.search(text, max(0, box.start() - 12), box.start()):
            option = None
        if wavers(text, option, box.end(), options):
            option = None
        previous, previous_end = Claim(box.start(), option), box.end()
        yield previous


def fields(text: str, options: Options) -> Iterator[Claim]:
    """`Answer: 2`, `Final rating: 8`, "my final answer is 2"."""
    finals = (cue for cue in _ANSWER_IS.finditer(text) if cue["final"])
    for cue in (*_FIELD.finditer(text), *finals):
        if disowned(text, cue.start()):
            continue
        found = options.mention(text, cue.end())
        if cue["final"]:
            yield Claim(cue.start(), _after(cue, found, options))
        elif found and (cue["quote"] or _is_offered(text, found, options)):
            # A repeated key of a JSON object revises nothing, so each gets a name of its own.
            name = f"{cue['name']} {cue.start()}" if cue["quote"] else cue["name"]
            yield Claim(cue.start(), _after(cue, found, options), name)


def statements(text: str, options: Options) -> Iterator[Claim]:
    """A sentence that chooses: `I would choose 2`, `the answer is 2`, `B is the better one`."""
    for cue in (*CHOOSING.finditer(text), *_ANSWER_IS.finditer(text)):
        found = options.mention(text, cue.end())
        if found and _is_offered(text, found, options) and not disowned(text, cue.start()):
            yield Claim(cue.start(), _after(cue, found, options))
    if " is " in text:
        for start, found in _sentence_openers(text, options):
            praise = _IS_BEST.match(text, found.end)
            if praise and pauses(text, praise.end()):
                yield Claim(start, found.option)


def afterthoughts(text: str, options: Options) -> Iterator[Claim]:
    """A change of mind: `Actually, 3.`"""
    for cue in _AFTERTHOUGHT.finditer(text):
        found = options.mention(text, cue.end())
        if found and pauses(text, found.end):
            yield Claim(cue.start(), _verdict(text, found, options))


def lone_verdicts(text: str, options: Options) -> Iterator[Claim]:
    """An option that makes up a line or the last sentence, or a label that is any sentence."""
    for start, found in _sentence_openers(text, options):
        if (
            _stands_alone(text, start, found)
            and not disowned(text, start)
            and not under_a_name(text, start)
            and not echoed(text, start, found, options)
        ):
            doubt = wavers(text, found.option, found.end, options)
            yield Claim(start, None if doubt else found.option)


def echoed(text: str, start: int, found: Mention, options: Options) -> bool:
    """Whether an option is an entry of the prompt's list, of which a reply may repeat any part."""
    if found.option is None:
        return False
    before = text[max(0, start - REACH) : start]
    below = text[found.end : found.end + REACH].partition("\n")[2].partition("\n")[0]
    above = before[:-1].rpartition("\n")[2] if before.endswith("\n") else ""
    earlier, later = options.mention(above), options.mention(below)
    if not found.label:  # The list may break off after a marker.
        return bool(earlier and earlier.label and earlier.option == found.option - 1)
    if _LIST_HEADING.search(before) or options.begins_label(below.strip(" .…"), found.option + 1):
        return True
    if earlier and not earlier.label and len(above) >= _SHORT_LINE:
        earlier = None
    return any(
        other
        and other.option == found.option + step
        and (other.label or (found.marker and not other.noun))
        for other, step in ((earlier, -1), (later, 1))
    )


def opening(text: str, options: Options) -> Iterator[Claim]:
    """An option that opens the reply and is then explained: "2, because ...", "No, she ..."."""
    found = options.mention(text)
    if not found or not pauses(text, found.end) or _LINE_END.match(text, found.end):
        return
    if _opens_list(text[found.end :], found, options):
        return
    line = text[found.end :].partition("\n")[0]
    explanation = line.lstrip(" .,:;-")
    if opens_with_refusal(explanation):
        return
    yield Claim(0, _verdict(text, found, options))
    if found.marker:
        yield from description(explanation, options)


def description(text: str, options: Options) -> Iterator[Claim]:
    """A plain first sentence that ends in the reply's only label: `It is very important.`"""
    subject = _SUBJECT.match(text[:REACH])
    found = subject and options.mention(text, subject.end())
    if not subject or not found or not found.label or not pauses(text, found.end):
        return
    rest = text[found.end :]
    if _QUALIFIED.search(subject[0]) or _QUALIFIED.search(rest):
        return
    if options.labels_in(subject[0] + "\n" + rest) <= {found.option}:
        yield Claim(0, _verdict(text, found, options))


def _stands_alone(text: str, start: int, found: Mention) -> bool:
    line_end = _LINE_END.match(text, found.end)
    if found.label:
        return bool(line_end) or (start > 0 and text.startswith((". ", "! "), found.end))
    if not line_end:
        return False
    return start == 0 or text[start - 1] == "\n" or line_end.end() == len(text)


def _is_subject(text: str, found: Mention, options: Options) -> bool:
    """Whether a label only starts a comparison: "Freedom, I think, matters less than equality"."""
    line = text[found.end : found.end + REACH].partition("\n")[0]
    if found.marker or text.endswith(_INTERJECTIONS, 0, found.end):
        return False
    if not line.startswith((",", ":")) or line.startswith((", not ", ", because ")):
        return False
    return bool(options.labels_in(line) - {found.option})


def _after(cue: re.Match[str], found: Mention | None, options: Options) -> int | None:
    """The verdict that follows a cue, unless the cue only heads a list."""
    text = cue.string
    if found and cue[0].endswith("\n"):
        rest = text[found.end : found.end + _LIST_REACH]
        if _opens_list(rest, found, options) or echoed(text, cue.end(), found, options):
            return None
    return _verdict(text, found, options)


def _verdict(text: str, found: Mention | None, options: Options) -> int | None:
    if not found or wavers(text, found.option, found.end, options):
        return None
    complete = _is_complete(text, found) and not _is_subject(text, found, options)
    return found.option if complete else None


def _is_complete(text: str, found: Mention) -> bool:
    return pauses(text, found.end) or (found.noun and text.startswith(" ", found.end))


def _is_offered(text: str, found: Mention, options: Options) -> bool:
    """False for a number or word that merely starts a phrase, as in "I give 3 reasons"."""
    return _is_complete(text, found) or wavers(text, found.option, found.end, options)


def _opens_list(rest: str, first: Mention, options: Options) -> bool:
    """Whether `first` is one entry of a list that goes on in `rest`."""
    line, *later = rest.split("\n")
    return bool(line.strip(" .!")) and any(_is_sibling(other, first, options) for other in later)


def _is_sibling(line: str, first: Mention, options: Options) -> bool:
    other = options.mention(line)
    if not other or other.option == first.option or not pauses(line, other.end):
        return False
    return other.label if first.label else other.marker


def _sentence_openers(text: str, options: Options) -> Iterator[tuple[int, Mention]]:
    taken = 0
    for start in _SENTENCE_START.finditer(text):
        if start.start() >= taken and (found := options.mention(text, start.end())):
            taken = found.end
            yield start.start(), found
