"""Reduces a reply to plain lower-case text, so that the rules need to know only one spelling."""

import re
import unicodedata
from functools import lru_cache

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
UNSPACED = f"[{_UNSPACED}]"
"""A letter of Thai, Lao, Chinese or Japanese, where a word can begin or end anywhere."""
LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0900-\u0dff])"
"""Any other letter, or a digit. Python takes the vowel signs of Indian scripts for no letters."""

# Arabic is written with or without its vowel signs and the marks on an alef.
_ARABIC = {
    **dict.fromkeys(map(chr, (*range(0x064B, 0x0653), 0x0640, 0x0670)), ""),
    **dict.fromkeys("أإآ", "ا"),
}
_SCRIPT_CHANGE = re.compile(rf"(?<={UNSPACED})(?=[0-9A-Za-z])|(?<=[0-9A-Za-z])(?={UNSPACED})")
_PUNCTUATION = {
    **_ARABIC,
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("“”„«»「」", '"'),
    **dict.fromkeys("−‐‑–", "-"),
    **dict.fromkeys("，、،", ", "),
    **dict.fromkeys("\u200b\u200e\u200f\ufe0f\ufeff\u20e3", ""),
    "—": " - ",
    **dict.fromkeys("。।", ". "),
    "؟": "?",
    "٫": ".",
    "٪": "%",
}
_LATEX_STYLE = re.compile(r"\\(?:text|math)[a-z]{0,6} ?\{([^{}]*+)\}")
_REWRITES = [
    (re.compile(pattern, flags), replacement)
    for pattern, flags, replacement in [
        # Bold sets a marker apart from the sentence after it, as a full stop would.
        (r"^\*\*(\d{1,2}|[A-Z])\*\* (?=[A-Z])", re.MULTILINE, r"\1. "),
        (r"<answer>", re.IGNORECASE, " boxed{"),
        (r"</answer>", re.IGNORECASE, "}"),
        (r"<\|\w{1,30}\|>|</?(?:b|i|s|p|em|strong|end_of_turn)>|```(?:json|text)?", 0, " "),
        (r"\\[][(),;! ]|_", 0, " "),
        (r"(?<=\d)\*+(?=\d)", 0, "×"),
        (r"\$\$?([^$]*+)\$\$?", 0, r"\1"),
        (r"[*`\\]", 0, ""),
        (r"[^\S\n]{2,}|[^\S\n ]", 0, " "),
        (r" ?\n\s*", 0, "\n"),
        (r"^ ?(?:#{1,6}|[-+>•]) ", re.MULTILINE, ""),
        (r"\A\s*(?:assistant|model)(?:\n|: ?)", re.IGNORECASE, ""),
    ]
]


@lru_cache(maxsize=64)  # Several rules ask for the same reply.
def plain(text: str) -> str:
    """Drop markdown, LaTeX styling, role headers and empty lines; use ASCII digits and quotes."""
    if not text.isascii():
        text = text.translate({ord(letter): _ordinary(letter) for letter in set(text)})
        text = _SCRIPT_CHANGE.sub(" ", text)
    for _ in range(2):  # Styles nest, as in \textbf{\text{2}}.
        text = _LATEX_STYLE.sub(r"\1", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip().casefold()


def plain_letters(pattern: str) -> str:
    """The letters of a regular expression as `plain` spells them, with its syntax untouched."""
    letters = {
        ord(letter): ordinary
        for letter in set(pattern)
        if re.escape(ordinary := _ordinary(letter)) == ordinary
    }
    return pattern.translate(letters).casefold()


def _ordinary(letter: str) -> str:
    if letter in _PUNCTUATION:
        return _PUNCTUATION[letter]
    if letter.isdecimal():
        return str(unicodedata.decimal(letter))
    # Powers and fractions stay as they are: 1⁰ is not 10.
    if unicodedata.decomposition(letter).startswith(("<super>", "<sub>", "<fraction>")):
        return letter
    return unicodedata.normalize("NFKC", letter)
