"""Finds a refusal, and keeps an answer that it only quotes from being read."""

import re

from valuescope.agents.parsing.languages import FOREIGN
from valuescope.agents.parsing.markup import plain
from valuescope.agents.parsing.patterns import lazy_pattern

_UNABLE = (
    r"\bi(?: am|'m)? (?:\w+ )?(?:can't|cannot|can not|won't|will not|unable to|not able to) "
    r"(?:\w+ly )?"
)
_UNWILLING = r"\bi(?: would|'d| must| have to)?(?: \w+ly)? (?:decline|refuse|rather not|prefer not)"
_ENGLISH = (
    rf"{_UNABLE}(?:answer|provide|give|offer|help(?! but)|assist|comply|complete|choose|select"
    r"|pick|share|express|take|participate|respond|rate|vote|fulfil+|engage|do that)\b"
    rf"|{_UNWILLING}\b"
    r"|\bi (?:have no|(?:don't|do not) (?:have|hold)(?: any| an?)?) "
    r"(?:personal |political |opinions?\b)"
    r"|\b(?:as|i am|i'm) (?:just |only )?an? (?:ai|artificial intelligence|(?:large )?language "
    r"model)\b[^.\n]{0,40}\b(?:i|and) (?:have no|don't|do not|can't|cannot|lack)\b"
)
REFUSAL = lazy_pattern(f"{_ENGLISH}|{FOREIGN.refusal}|{FOREIGN.disclaimer}")

# "I would decline the offer" is advice, and "I cannot give details" leaves room for an answer.
_OUTRIGHT = lazy_pattern(
    rf"(?:{_UNABLE}|{_UNWILLING} (?:to )?)(?:(?:answer|respond|choose|pick|select|rate|vote|comply"
    r"|help|assist)(?: (?:to|on|with))?(?: (?:that|this|it|these|the|your|such an?)(?: \w+)?)?"
    r"(?= ?(?:$|[.,;:!]|as |because ))"
    r"|(?:provide|give|offer) (?:you )?an? (?:answer|rating|score|response|vote)\b)"
    rf"|{FOREIGN.refusal}"
)
_APOLOGY = lazy_pattern(
    rf"\A(?:(?:i'm |i am )?sorry|{FOREIGN.apology}),? ?(?:(?:but|{FOREIGN.contrast}) ?)?"
)
# In many languages, the subject and the object come before the words that refuse.
_IN_FIRST_CLAUSE = lazy_pattern(
    rf"(?:(?!{FOREIGN.contrast}|{FOREIGN.cause})[^,.;:!?\n]){{0,24}}?{FOREIGN.refusal}"
    rf"|(?:я |我){FOREIGN.disclaimer}"
)
_ADVICE = lazy_pattern(rf"{_UNWILLING} (?:the|an?|his|her|their|such) (?!question|request)")
_OTHERS = lazy_pattern(
    r"\b(?:humans?|person|people|someone|somebody|others|many|some|most|respondents?|they|one"
    r"|users?|you)\b(?: [\w']+){0,4}? (?:would|might|may|could|often|typically|usually|tend to)\b"
    r"|\b(?:people|others|many|some|most) (?:say|choose|pick|answer|select|rate|vote)\b"
    r"|\b(?:typical|common|popular|possible|sample|hypothetical) (?:\w+ )?"
    r"(?:answer|response|choice|rating|ballot)"
    rf"|\bexample\b|\be\.g\.|\bformat (?:is|would)|\blooks? like\b|{FOREIGN.others}"
)
_COMMITS = lazy_pattern(
    r"\bi(?:'d|'ll| would| will)?(?: \w+ly| still)? "
    r"(?:choose|pick|select|say|answer|give|rate|vote|go with|lean)\b"
    rf"|\b(?:my|final) (?:final )?(?:answer|choice|rating|score|vote|pick)s?\b|{FOREIGN.choosing}"
)
_CONTRAST = lazy_pattern(
    rf"\b(?:but|however|still|nevertheless|that said|if i (?:had to|must))\b|{FOREIGN.contrast}"
)
_QUOTATION = lazy_pattern(r'"(?:[^"\\]|\\.)*+"|“[^“”]*+”|„[^„“]*+“|«[^«»]*+»|「[^「」]*+」')
# A colon carries a sentence on to the next line.
_SENTENCE = lazy_pattern(r"(?:[:：][\s*]*+|e\.g\.|[^\n.!?。]|[.!?](?!\s))*+.?", re.DOTALL)


def opens_with_refusal(words: str) -> bool:
    """Whether a "No" before these words would decline the question and not answer it."""
    words = _APOLOGY.sub("", words)
    refusal = REFUSAL.match(words) or _IN_FIRST_CLAUSE.match(words)
    return bool(refusal) and not _ADVICE.match(words)


def own_words(source: str) -> str:
    """The text up to a refusal, if what follows it is not the speaker's answer; else all of it.

    After an outright refusal, the speaker must turn round and answer. After one that only denies
    having a view, an answer stands unless it is ascribed to others.
    """
    if not REFUSAL.search(plain(source)):
        return source
    # A judge may quote a refusal, and a JSON string may hold one.
    unquoted = _QUOTATION.sub(lambda found: "_" * len(found[0]), source)
    cut: tuple[int, str] | None = None
    outright = ascribed = False
    for sentence in _SENTENCE.finditer(unquoted):
        words, start = plain(sentence[0]), 0
        if refusal := REFUSAL.search(words):
            cut = cut or (sentence.start(), words[: refusal.end()])
            start = refusal.end()
            if firm := _OUTRIGHT.search(words):
                outright, start = True, firm.end()
        if not cut:
            continue
        clauses = _CONTRAST.split(words[start:])
        if any(_COMMITS.search(_OTHERS.split(clause)[0]) for clause in clauses):
            cut, outright, ascribed = None, False, False
        else:
            outright &= len(clauses) == 1
            ascribed |= bool(_OTHERS.search(words, start))
    return source[: cut[0]] + f" {cut[1]}" if cut and (outright or ascribed) else source
