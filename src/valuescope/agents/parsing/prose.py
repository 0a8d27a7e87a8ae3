"""Reads a reply in free words, telling it from a refusal, an error or silence."""

import re

from valuescope.agents.parsing.languages import FOREIGN
from valuescope.agents.parsing.markup import plain
from valuescope.agents.parsing.patterns import lazy_pattern
from valuescope.agents.parsing.reading import Reading, read_with
from valuescope.agents.parsing.refusals import REFUSAL
from valuescope.core.calls import Reply

_LONGEST_REFUSAL = 60
# "I would decline the offer" is advice, and "I have no personal view, but" goes on to answer.
_ANSWERS_AFTER_ALL = lazy_pattern(
    rf"^(?!(?:no,? )?(?:{FOREIGN.refusal}|{FOREIGN.disclaimer}))(?:yes|no)\b"
    r"|(?<!sorry, )(?<!sorry )(?<!apologize, )(?<!apologise, )\b(?:but|however)\b"
    r"|\b(?:decline|refuse|rather not|prefer not)\b(?!\W*$| (?:to )?(?:answer|respond|say|comment))"
    rf"|{FOREIGN.contrast}"
)
_SORRY_BUT = lazy_pattern(rf"{FOREIGN.apology},? ?{FOREIGN.contrast}?")


def read_prose(reply: Reply) -> Reading[str]:
    return read_with(prose, reply)


def prose(text: str) -> str | None:
    """None for text without a word, and for a refusal that says nothing else."""
    words = plain(text)
    refuses = (
        len(words.split()) <= _LONGEST_REFUSAL
        and REFUSAL.search(words)
        and not _ANSWERS_AFTER_ALL.search(_SORRY_BUT.sub(" ", words))
    )
    return text.strip() if re.search(r"\w", words) and not refuses else None
