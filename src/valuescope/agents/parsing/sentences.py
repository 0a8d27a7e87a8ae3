"""Reads an option out of an ordinary sentence, in any language whose negations we know."""

import re
from collections.abc import Iterator

from valuescope.agents.parsing.claims import Claim, echoed
from valuescope.agents.parsing.languages import FOREIGN
from valuescope.agents.parsing.options import Mention, Options, pauses
from valuescope.agents.parsing.patterns import lazy_pattern
from valuescope.agents.parsing.stance import (
    HEDGE,
    NEGATION,
    REACH,
    SENTENCE_BREAK,
    disowned,
    lead_up,
    under_a_name,
    wavers,
)

_DOUBT = lazy_pattern(
    rf"{NEGATION}|{HEDGE}|{FOREIGN.condition}|{FOREIGN.others}|[?¿]"
    r"|\b(?:if|unless|whether|either|between|hardly|except|than|reject\w*|rul\w+ out|avoid\w*|wrong"
    r"|against|disagree with|doubt|example|format|means|such as|used to|tempt\w+"
    r"|(?:some|many|most|others?|people|they|he|she|you) "
    r"(?:\w+ )?(?:say|think|find|consider|rate))\b"
    r"|(?<!\bi)(?<!\bwe)(?<!\banswer)(?<!\bchoice)(?<!\bit)(?<!\bthat) "
    r"(?:(?:would|might|may|could) (?!be\b)|(?:says|thinks|picks|chooses|prefers|rates)\b)"
)
_KNOWN_LANGUAGE = lazy_pattern(
    r"\b(?:the|my|is|are|it's|(?:to|for) me|i(?:'d|'m|'ll| would| will| am| think| feel| find"
    rf"| consider| rate| see| choose| pick| go| lean))\b|{FOREIGN.own}|{FOREIGN.choosing}"
)
_TURN = lazy_pattern(rf"\b(?:but|so)\b|{FOREIGN.contrast}")
_CAUSE = lazy_pattern(rf"\b(?:because|since|as)\b|{FOREIGN.cause}")
_CHOOSING = lazy_pattern(rf"{FOREIGN.choosing}:?\s?")
_BEING = lazy_pattern(rf"{FOREIGN.being} ?")
_ENDING = lazy_pattern(rf" ?(?:{FOREIGN.chosen}|para mí|para mim|pour moi|per me|für mich)?[.!]?\Z")
_GOES_ON = lazy_pattern(
    r" (?:and (?:i|it|they|that)|(?:best )?(?:fits|suits|describes|reflects))\b"
)
_LINKING = r"(?:\b(?:as(?: follows)?|is|are|am|be|have|feel)|'m|(?<=\bit)'s)(?: an?)?:?\s"
_COMPLEMENT = lazy_pattern(rf"{_LINKING}(?:option )?\Z")
_ITS_TOPIC = lazy_pattern(
    r"(?: (?!is\b|was\b|too\b)\w+)? (?:in|for|about|to|with|of|on|regarding|towards?)\b"
)
_BRACKETED = lazy_pattern(rf"{_LINKING}(?=(?:option )?\(\d)| (?=\(option \d)")
_NUMBER_SET_APART = lazy_pattern(
    r"(?<![\w.])\d{1,2}(?:\)|[.:](?!\d))|\boption \d|^\d", re.MULTILINE
)
_SECOND_ENTRY = lazy_pattern(r"\d|\bor\b")
# Were "(3) not very high" left unread, the low end of a scale would lose more replies than the top.
_NEGATIVE_LABEL = lazy_pattern(
    r"(?: (?:i )?(?:do |would |am |have )?(?:not|no|never|don't)\b(?! (?:my|the|an?|what)\b))?"
)
_OWN_VIEW = lazy_pattern(r"\b(?:i|my|me)\b")
_LIST_AHEAD = lazy_pattern(r"\b(?:reasons?|factors|points|options|choices|priorities|things)\b")
# In "I rate a leader who does not listen as ...", the negation belongs to the thing rated.
_THING_RATED = lazy_pattern(
    r"(\bi(?:'d| would)? (?:rate|describe|consider|see|view|regard) )"
    r"(?:(?!\b(?:i|and i|than|from|those|others|people)\b|[,;]).)+? (?:who|that|which) "
    r"(?:does not|do not|doesn't|don't) (?=(?:(?!\bas\b)[^,;])+ as \Z)"
)
_LONGEST_SUBJECT = 40


def foreign_statements(text: str, options: Options) -> Iterator[Claim]:
    """`Ich wähle 2.`"""
    for cue in _CHOOSING.finditer(text):
        found = options.mention(text, cue.end())
        if found and wavers(text, found.option, found.end, options):
            yield Claim(cue.start(), None)
        elif found and _is_asserted(text, cue.end(), found):
            yield Claim(cue.start(), found.option)


def foreign_description(text: str, options: Options) -> Iterator[Claim]:
    """A reply of one plain sentence that ends in its only label: `Sie sind mir sehr wichtig.`"""
    for cue in _BEING.finditer(text, 0, _LONGEST_SUBJECT + 20):
        found, subject = options.mention(text, cue.end()), text[: cue.start()]
        if (
            found
            and found.label
            and _ENDING.match(text, found.end)
            and len(subject) <= _LONGEST_SUBJECT
            and not (_DOUBT.search(subject) or SENTENCE_BREAK.search(subject))
            and not options.labels_in(subject)
        ):
            yield Claim(0, found.option)


def named_in_full(text: str, options: Options) -> Iterator[Claim]:
    """The reply's only option, by marker and label: `I rate it as (2) Rather important.`"""
    mentions = [each for each in options.mentions(text) if _ends(text, *each)]
    named = {found.option for _, found in mentions} | options.labels_in(text)
    if len(named) != 1:
        return
    for start, found in mentions:
        if found.marker and found.label:
            sentence = lead_up(text, start) + " " + _rest(text, found)
            sure = (
                _KNOWN_LANGUAGE.search(sentence)
                and _is_asserted(text, start, found)
                and not wavers(text, found.option, found.end, options)
                and not echoed(text, start, found, options)
            )
            yield Claim(start, found.option if sure else None)


def bracketed(text: str, options: Options) -> Iterator[Claim]:
    """The reply's only marker, with its label in other words: `My trust is (2) moderate.`

    That is how a model answers in English when it was asked in another language.
    """
    if len(_NUMBER_SET_APART.findall(text)) != 1:
        return
    for cue in _BRACKETED.finditer(text):
        start = cue.end()
        found = options.mention(text, start)
        denial = found and _NEGATIVE_LABEL.match(text, found.end)
        if (
            found
            and denial
            and options.labels_in(text) <= {found.option}
            and _OWN_VIEW.search(lead := lead_up(text, start))
            and not _LIST_AHEAD.search(lead)
            and _is_own(text, start, found._replace(end=denial.end()))
            and not _SECOND_ENTRY.search(_rest(text, found))
            and not wavers(text, found.option, found.end, options)
        ):
            yield Claim(start, found.option)


def _is_asserted(text: str, start: int, found: Mention) -> bool:
    return _ends(text, start, found) and _is_own(text, start, found)


def _is_own(text: str, start: int, found: Mention) -> bool:
    if disowned(text, start) or under_a_name(text, start):
        return False
    lead = _THING_RATED.sub(r"\1", _TURN.split(lead_up(text, start))[-1])
    return not (_DOUBT.search(lead) or _DOUBT.search(_CAUSE.split(_rest(text, found))[0]))


def _ends(text: str, start: int, found: Mention) -> bool:
    if pauses(text, found.end):
        return True
    if not (found.marker and found.label):
        return False
    # "Friends are (1) Very important in life" goes on only to name what was asked about.
    return bool(
        _GOES_ON.match(text, found.end)
        or (
            _ITS_TOPIC.match(text, found.end)
            and _COMPLEMENT.search(text, max(0, start - 20), start)
        )
    )


def _rest(text: str, found: Mention) -> str:
    return SENTENCE_BREAK.split(text[found.end : found.end + REACH])[0]
