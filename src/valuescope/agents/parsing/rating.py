"""Reads a rating on a scale from 0."""

import re

from valuescope.agents.parsing.markup import plain
from valuescope.agents.parsing.patterns import lazy_pattern
from valuescope.agents.parsing.reading import Reading, read_value
from valuescope.agents.parsing.stance import HEDGE, OR, ascribed
from valuescope.core.calls import Reply

_NUMBER = r"-?\d{1,9}(?:[.,]\d{1,9})?"
_NOUN = r"(?:rating|score|agreement)"
_LABEL = lazy_pattern(rf"\b{_NOUN}[\"']? ?[:=]|boxed\{{")
_IN_A_SENTENCE = lazy_pattern(
    rf"\b(?:(?:my|the) (?:final )?{_NOUN} (?:is|would be)"
    r"|i(?: would| will|'d|'ll)? (?:give|rate|score)(?: (?:it|this|th(?:e|is) \w+))?"
    rf"(?: (?:as|at))?(?: an?)?(?: {_NOUN} of)?) (?=-?\d)"
)
_FIGURE = lazy_pattern(rf"[\s\"'\[({{]*+((?>{_NUMBER}))(?!\w)")
# What turns a figure into a range, a fraction of another scale, or a count of something else.
_QUALIFIED = lazy_pattern(
    r" ?(?:(?:[-/~×,.]|to|or|and|out of|of) ?-?\d|[%+?]|percent|words?\b|[½¼¾⁰¹²³])"
    # A second figure is offered, or the ends of the scale are echoed.
    rf"|[]}})]*+(?: \([^()\n]{{0,40}}\))?[ ,;.(]{{0,3}}(?:(?:but|though) )?"
    rf"(?:(?:{OR}|{HEDGE}|to|(?:it )?(?:could|might)(?: also)? be),? ?){{1,3}}(?:an? )?"
    rf"(?:{_LABEL.pattern})? ?\d++(?!\.?\d*+ [^\W\d])"
    r"| ?(?:=|-|means) [^\d\n]{1,40}[,;\n] ?\d+ ?(?:=|-|means) "
)
_AFTER_AN_ALTERNATIVE = lazy_pattern(rf"\d[]}})]*+[ ,;.(]{{0,3}}(?:(?:{OR}|{HEDGE}),? ?){{1,3}}\Z")
_REACH = 40


def read_rating(reply: Reply, top: int) -> Reading[float]:
    """The last labelled rating; failing a label, one that is stated or stands alone."""
    return read_value(lambda text: _rating(plain(text), top), reply)


def _rating(text: str, top: int) -> float | None:
    text = _without_scale(text, top)
    if labels := [each for each in _LABEL.finditer(text) if not ascribed(text, each.start())]:
        last = labels[-1].start()
        if _AFTER_AN_ALTERNATIVE.search(text, max(0, last - _REACH), last):
            return None
        starts = [labels[-1].end()]
    elif stated := list(_IN_A_SENTENCE.finditer(text)):
        starts = [found.end() for found in stated]
    else:
        alone = re.finditer(rf"^[\[(]*{_NUMBER}[\]). ]*$", text, re.MULTILINE)
        starts = [found.start() for found in alone if not ascribed(text, found.start())]
    figures = {_figure_at(text, start) for start in starts}
    value = figures.pop() if len(figures) == 1 else None
    return value if value is not None and 0 <= value <= top else None


def _without_scale(text: str, top: int) -> str:
    """The 0 of "on a scale of 0 to 10" is no rating, nor the 10 of "8/10"."""
    text = re.sub(rf" ?\(?(?<![\d.,])0 ?(?:-|to|and) ?{top}(?![.,]?\d)\)?", "", text)
    percent = "|%|percent" * (top == 100)
    return re.sub(rf"(?<=\d) ?(?:(?:/|out of) ?{top}(?![.,]?\d){percent})", "", text)


def _figure_at(text: str, start: int) -> float | None:
    found = _FIGURE.match(text, start)
    if not found or _QUALIFIED.match(text, found.end()):
        return None
    return float(found[1].replace(",", "."))
