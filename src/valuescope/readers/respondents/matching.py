"""Matches a written answer to an option. What fits none, or several, gets no code."""

import re
from collections.abc import Iterable

from valuescope.readers.non_answers import Words, declines, words_of
from valuescope.readers.rows import parse_integer

_MISSING = re.compile(
    r"|nan|null|no second answer|skipped( on web)?|iap|not delivered|item not included"
    r"|(missing|other missing|not asked|not applicable|not available|inap|inapplicable)( .*)?"
    r"|no answer missing|seen but unanswered"
)
# Stata's own missing values, which the General Social Survey writes as `.i:  Inapplicable`.
_LETTERED_MISSING = re.compile(r"\.[a-z](:.*)?", re.DOTALL)
_NUMBERED = re.compile(r"[(\[]?(-?[0-9]{1,9})[)\].:=\s-]+(\D.*)")
_FILLERS = frozenset({"a", "an", "the", "or", "nor", "thing"})
# A label with one of these more or less is another answer.
_DECISIVE = frozenset(
    re.findall(
        r"\w+",
        """no not non never none neither dont doesnt cannot cant wont without against very quite
        rather fairly somewhat slightly strongly completely totally extremely absolutely definitely
        probably mostly much more less most least few all always almost only too than other hardly
        scarcely barely rarely seldom nothing nobody nowhere un anti ex former isnt arent didnt
        shouldnt wouldnt""",
    )
)
# These are English, where a letter inside a word negates nothing. In Turkish, it does.
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """agree disagree strongly somewhat slightly neither completely extremely satisfied
        dissatisfied likely unlikely always often sometimes rarely usually frequently occasionally
        definitely probably unimportant defence defense neighbour neighbor favour favor""",
    )
)
_LONGEST_EXACT_WORD = 4
_MOST_REORDERED_WORDS = 2
# In a long list, such as of countries or languages, different answers have similar names.
_MOST_OPTIONS_FOR_NEAR_MATCHES = 20


def means_missing(text: str) -> bool:
    if (number := parse_integer(text)) is not None:
        return number < 0
    if found := _NUMBERED.fullmatch(text):
        return int(found[1]) < 0 or _says_missing(found[2])
    return text in ("", ".", "-") or bool(_LETTERED_MISSING.fullmatch(text)) or _says_missing(text)


def _says_missing(text: str) -> bool:
    # A sign such as `+` may be an answer, though it has no words.
    words = words_of(text)
    return bool(words) and (declines(text) or bool(_MISSING.fullmatch(" ".join(words))))


def leading_number(text: str) -> tuple[int, str] | None:
    """As in `10 Always`."""
    return (int(found[1]), found[2]) if (found := _NUMBERED.fullmatch(text)) else None


class Labels:
    """An item's labels, each with its code. A code may have several."""

    def __init__(self, labels: Iterable[tuple[int, str]]) -> None:
        self._written: dict[str, set[int]] = {}
        self._by_words: dict[Words, set[int]] = {}
        for code, label in labels:
            self._written.setdefault(label.casefold(), set()).add(code)
            self._by_words.setdefault(_key(label), set()).add(code)

    def exact(self, text: str) -> int | None:
        """Whatever the case, accents, punctuation and articles. The code may lead the label."""
        codes = self._written.get(text.casefold())
        # Around bare numbers punctuation has meaning: `(2)` may be minus two.
        if not codes and any(map(str.isalpha, text)) and (key := _key(text)):
            codes = self._by_words.get(key)
        if not codes and (found := _NUMBERED.fullmatch(text)):
            return int(found[1]) if self.exact(found[2]) == int(found[1]) else None
        return _only(codes or set())

    def near(self, text: str, *, english: bool = False) -> int | None:
        """The one option that differs by a letter of an English word.

        A further word may be a negation, so it is allowed only in text that is known as `english`.
        """
        if len(self._by_words) > _MOST_OPTIONS_FOR_NEAR_MATCHES:
            return None
        key = _key(text)
        close = (codes for words, codes in self._by_words.items() if _is_near(key, words, english))
        return _only(set().union(*close))

    def most_alike(self, text: str) -> set[int]:
        """The options that share most words with it. That is a hint, never a match."""
        own = set(_key(text))
        alike = {w: len(own & set(w)) / len(own | set(w)) for w in self._by_words if own & set(w)}
        best = max(alike.values(), default=0)
        return set().union(*(self._by_words[words] for words in alike if alike[words] == best))


def _only(codes: set[int]) -> int | None:
    return next(iter(codes)) if len(codes) == 1 else None


def _key(text: str) -> Words:
    # In `a-social`, the letter is no article.
    joined = re.sub(r"(?i)\b(an?)-", r"\1", text)
    words = tuple(word for word in words_of(joined) if word not in _FILLERS)
    # `Agree strongly` is `Strongly agree`, but `work before family` has an order.
    reorder = len(words) <= _MOST_REORDERED_WORDS and _DECISIVE.intersection(words)
    return tuple(sorted(words)) if reorder else words


def _is_near(one: Words, other: Words, english: bool) -> bool:
    if len(one) == len(other):
        pairs = [(a, b) for a, b in zip(one, other, strict=True) if a != b]
        return (
            len(pairs) == 1 and (english or pairs[0][1] in _ENGLISH) and _is_misspelling(*pairs[0])
        )
    short, long = sorted((one, other), key=len)
    return (
        english
        and len(short) >= 2
        and any(
            long[:n] + long[n + 1 :] == short and word.isalpha() and word not in _DECISIVE
            for n, word in enumerate(long)
        )
    )


def _is_misspelling(one: str, other: str) -> bool:
    """One letter more or different, but not the first: a theist is no atheist."""
    short, long = sorted((one, other), key=len)
    if len(long) <= _LONGEST_EXACT_WORD or one[0] != other[0] or not (one + other).isalpha():
        return False
    if len(short) == len(long):
        return sum(a != b for a, b in zip(one, other, strict=True)) == 1
    return any(long[:n] + long[n + 1 :] == short for n in range(len(long)))
