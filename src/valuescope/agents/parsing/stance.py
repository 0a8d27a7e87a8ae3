"""Tells whether the words around an option make it the speaker's own, single answer."""

import re

from valuescope.agents.parsing.languages import FOREIGN
from valuescope.agents.parsing.options import Options, pauses
from valuescope.agents.parsing.patterns import lazy_pattern

REACH = 240
"""How many characters of context count. The bound keeps reading linear in the reply's length."""

LONG_REPLY = 20_000
"""Of a longer reply, only the boxes and answer fields in this many last characters count."""

ANSWER_WORD = (
    r"(?:answer|choice|verdict|decision|rating|score|response|label|option|selection|output|vote"
    rf"|ballot|pick|{FOREIGN.answer})"
)
CHOOSING = lazy_pattern(
    r"\bi(?:'d|'ll|'m| am| would| will| must| have)?"
    r"(?: (?:still|also|therefore|probably|likely|most likely|definitely|personally|have to"
    r"|going to|gotta))?"
    r" (?:choose|chose|chosen|choosing|pick|select|selected|say|answer|give|rate|score|prefer"
    r"|(?:go|going|stick|stay) with|(?:go|opt|vote) for|(?:change|switch)(?: my answer)? to)"
    r"(?: (?:it|this|that|myself)(?: as| at)?)?(?: an?(?= \d)| an? (?:rating|score) of)?:?\s"
)

OR = rf"(?:\bor\b|{FOREIGN.alternative})"
HEDGE = rf"(?:\b(?:maybe|perhaps|possibly)\b|{FOREIGN.hedge})"
NEGATION = rf"(?:\b(?:not|no|never|nothing|nobody|neither|nor|cannot)\b|n't|{FOREIGN.negation})"

_BOX = lazy_pattern(r"box(?:ed)? ?\{(?P<content>(?:[^{}]|\{[^{}]*+\})*+)(?P<closed>\})?")
_PLACEHOLDERS = {"", "number", "answer", "option", "your answer", "...", "…"}
SENTENCE_BREAK = lazy_pattern(r"(?<!e\.g)[.!?] |(?<!:)\n")
_REJECTED = lazy_pattern(
    r"(?:(?:\bnot|n't|\bcannot|\bnever(?= \w))(?: (?:be|say|choose|pick|select|answer|give|go with"
    r"|vote for|fund|option|an?)){0,2}|\b(?:rather than|instead of|unlike|except|reject(?:ed)?"
    r"|such as|(?<!\bi )like|e\.g\.|for example)),?:?\s\Z"
)
_ASCRIBED = lazy_pattern(
    r"\b(?:an? (?:human|person)|humans|(?:many|some|most|other) people|some(?:one|body)(?: else)?"
    r"|others) (?:would|might|may|could) (?:\w+ly )?"
    r"(?:say|write|answer|reply|choose|pick|select|give|vote for)(?: it)?(?: an?)?[:,]?\s?\"?\Z"
)
_REPORTED = lazy_pattern(
    rf"{_ASCRIBED.pattern}|"
    r"(?<!\bi)(?<!\bi have)(?<!\bi've) (?:chose|said|says|answered|picked|selected|gave|voted)"
    r"(?: (?:for|with|option|that|the))?[:,]?\s\"?\Z"
    r"|\b(?:(?:their|his|her|your|others'|\w+'s|previous|earlier|initial) (?:answer|choice|vote)s?"
    r"(?: is| was| are| were)?|(?:others|they|some|many) (?:\w+ )?(?:choose|pick|say|answer))"
    r":?\s\"?\Z"
)
_SUPPOSED = lazy_pattern(
    r"(?:^|[,;] |\bbut )(?:if(?! (?:i (?:had to|have to|must|were to|were forced)|forced|pressed))"
    r"|unless|otherwise|suppose)\b(?:(?!\b(?:but|so)\b).)*+\Z"
    r"|(?:\b(?:whether|doubt(?<!no doubt)(?<!without doubt)(?<!a doubt)|not sure|unsure)"
    r"|(?:n't|\bnot|\bcannot) (?:think|say|believe|mean))(?: (?:that|if))?(?: the)? \Z",
    re.DOTALL,
)
_SPEAKER = lazy_pattern(
    r"(?:^|[:}\d][,;]? )([^\W\d][\w'()-]*+(?: [\w'()-]++){0,2}):\s\Z", re.MULTILINE
)
_OWN_HEADING = lazy_pattern(
    rf"\b(?:{ANSWER_WORD}s?|projects|i|me|my|is|be|final|result|conclusion|so|thus|therefore"
    r"|number|format|selected|chosen|perspective)\b"
)
_LINK = lazy_pattern(
    rf"(?:[ .]{{0,3}}\n(?={OR}|{HEDGE}))?"
    rf"[ ,;/&(~.-]{{0,4}}(?:(?:{OR}|{HEDGE}|(?:and|to|but|through|even|also|rather)\b),? ?){{0,3}}"
)
# In any language, a few words and then a second number that ends the sentence leave doubt.
_FEW_WORDS = lazy_pattern(r"[ ,;(]{1,3}(?:[^\s\d.,;:!?()]{1,12},? ){1,3}(?=\(?\d)")
_SET_ASIDE = lazy_pattern(rf"{NEGATION}|\b(?:than|instead|unlike|over|from|out|scale|because)\b")
_SENTENCE_END = lazy_pattern(r"\)?(?:$|[.!](?!\d))", re.MULTILINE)
_SECOND_THOUGHT = lazy_pattern(
    r"[ ,;(.-]{1,4}(?:but|though|although|or) (?:(?P<could>(?:it|i) (?:could|might|may)"
    r"(?: also| just as well| equally)? (?:be|say|choose|pick|go with) )|)"
)
_ALSO_FITS = lazy_pattern(
    r" (?:(?:is|seems|would|could) (?:also|equally|just as)|(?:\w+ ){1,2}too\b)"
)
_OPEN_ENDED = lazy_pattern(r"[ ,(]{0,2}or\b| ?\?")


def own_boxes(text: str) -> list[re.Match[str]]:
    """The LaTeX boxes that hold the speaker's answers. Models often drop the closing brace."""
    boxes = [box for box in _BOX.finditer(text) if box["content"].strip() not in _PLACEHOLDERS]
    if len(boxes) == 1 and text.endswith("\n", 0, start := boxes[0].start()):
        # The only box, on a line of its own, is the answer even after "If we assume ...:".
        return [] if _REPORTED.search(text, max(0, start - REACH), start) else boxes
    return [
        box
        for box in boxes
        if not disowned(text, box.start()) and not under_a_name(text, box.start())
    ]


def disowned(text: str, position: int) -> bool:
    """Whether what starts at `position` is rejected, supposed, or reported of someone else."""
    lead = lead_up(text, position)
    return any(pattern.search(lead) for pattern in (_REJECTED, _REPORTED, _SUPPOSED))


def ascribed(text: str, position: int) -> bool:
    """Whether what starts at `position` is given as what some unnamed person might answer."""
    return bool(_ASCRIBED.search(lead_up(text, position)))


def lead_up(text: str, position: int) -> str:
    """The sentence so far."""
    return SENTENCE_BREAK.split(text[max(0, position - REACH) : position])[-1]


def under_a_name(text: str, position: int) -> bool:
    """Whether a heading such as "Brazilian:" comes just before, as when peers are echoed."""
    speaker = _SPEAKER.search(text, max(0, position - 50), position)
    return speaker is not None and not _OWN_HEADING.search(speaker[1])


def wavers(text: str, option: int | None, end: int, options: Options) -> bool:
    """Whether a question mark or a second option follows: "2?", "2 or 3", "2-3", "2, maybe 3"."""
    if _OPEN_ENDED.match(text, end):
        return True
    if thought := _SECOND_THOUGHT.match(text, end):
        other = options.mention(text, thought.end())
        if (
            other
            and other.option != option
            and (pauses(text, other.end) if thought["could"] else _ALSO_FITS.match(text, other.end))
        ):
            return True
    if (words := _FEW_WORDS.match(text, end)) and not _SET_ASIDE.search(words[0]):
        other = options.mention(text, words.end())
        if other and other.option not in (option, None) and _SENTENCE_END.match(text, other.end):
            return True
    link = _LINK.match(text, end)
    other = options.mention(text, link.end()) if link else None
    if not other or other.option == option:
        return False
    return pauses(text, other.end) or text.startswith((" or ", " and ", "/", "?"), other.end)
