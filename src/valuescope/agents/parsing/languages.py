"""The few words that tell an answer from a refusal, a hedge or a denial, beyond English.

They come from the languages' files. The rules use all languages at once, since a model may reply
in another than it was asked in. So a file leaves out a word that is common elsewhere with another
meaning.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache

from valuescope.agents.parsing.markup import LETTER, UNSPACED, plain_letters
from valuescope.datasets.languages import ReplyWords, built_in_reply_words

ADDED: ContextVar[ReplyWords | None] = ContextVar("added", default=None)

SLOT = re.compile(r"\(\?@(\w+)\)")
"""Stands for a kind of word. It is no valid expression, so it cannot be left unfilled."""
_LITERAL = re.compile(r"(\\.)|[^\\]+", re.DOTALL)
_built_in = cache(built_in_reply_words)


class _Slots:
    def __getattr__(self, kind: str) -> str:
        if kind not in ReplyWords.__struct_fields__:
            raise AttributeError(kind)
        return f"(?@{kind})"


FOREIGN = _Slots()
"""For each kind of word, a slot that `lazy_pattern` fills. No file is read until then."""


@contextmanager
def also_knowing(words: ReplyWords | None) -> Iterator[None]:
    """Apply a user's language too, to the replies that are read inside and to no others."""
    token = ADDED.set(words)
    try:
        yield
    finally:
        ADDED.reset(token)


@lru_cache(maxsize=256)
def any_word(kind: str, added: ReplyWords | None) -> str:
    """Whole words, but for scripts that put no space between words."""
    languages = dict.fromkeys([*_built_in(), *filter(None, [added])])
    phrases = "|".join(phrase for words in languages for phrase in getattr(words, kind))
    # Spelled as `plain` spells a reply. An escape keeps its case, as \W is not \w.
    phrases = _LITERAL.sub(lambda part: part[1] or plain_letters(part[0]), phrases)
    start, end = rf"(?:(?<!{LETTER})|(?={UNSPACED}))", rf"(?:(?!{LETTER})|(?<={UNSPACED}))"
    return f"(?:{start}(?:{phrases}){end})"
