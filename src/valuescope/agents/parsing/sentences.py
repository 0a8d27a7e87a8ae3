"""Reads an option out of an ordinary sentence, in any language whose negations we know."""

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
    mentions = [each for each in options.mentions(text) if _ends(text, each[1])]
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


def _is_asserted(text: str, start: int, found: Mention) -> bool:
    if not _ends(text, found) or disowned(text, start) or under_a_name(text, start):
        return False
    lead = _TURN.split(lead_up(text, start))[-1]
    return not (_DOUBT.search(lead) or _DOUBT.search(_CAUSE.split(_rest(text, found))[0]))


def _ends(text: str, found: Mention) -> bool:
    in_full = found.marker and found.label
    return pauses(text, found.end) or bool(in_full and _GOES_ON.match(text, found.end))


def _rest(text: str, found: Mention) -> str:
    return SENTENCE_BREAK.split(text[found.end : found.end + REACH])[0]
