"""Arabic and Hindi, inside sentences and charts that are laid out for English."""

import re

_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}](?:[{_LETTERS}\\d \u200c\u200d]*[{_LETTERS}\\d])?")
"""A run of such words."""

_FIRST_LETTER = re.compile(r"[^\W\d_]")
_WIDENING = re.compile("[\u093e-\u0940\u0949-\u094d]")


def begins_right_to_left(text: str) -> bool:
    """The rule of HTML's `dir="auto"`."""
    first = _FIRST_LETTER.search(text)
    return bool(first and _RIGHT_TO_LEFT.match(first[0]))


def in_sentence(text: str) -> str:
    """Keeps what follows such words, as in a list of names, from being drawn before them."""
    return _RIGHT_TO_LEFT.sub("\\g<0>\N{LEFT-TO-RIGHT MARK}", text)


def in_chart(text: str) -> str:
    """With its own direction, and blanks that make up for Devanagari's being measured too short."""
    if text.isascii():
        return text
    if begins_right_to_left(text):
        return f"\N{RIGHT-TO-LEFT EMBEDDING}{text}\N{POP DIRECTIONAL FORMATTING}"
    return text + "\N{BRAILLE PATTERN BLANK}" * -(-len(_WIDENING.findall(text)) // 2)
