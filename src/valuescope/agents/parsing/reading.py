"""What a reader returns, and the steps that every reader shares."""

import re
from collections.abc import Callable
from typing import Generic, TypeVar

from valuescope.agents.parsing.markup import plain
from valuescope.agents.parsing.refusals import REFUSAL, own_words
from valuescope.core.calls import Record, Reply
from valuescope.core.observations import Status
from valuescope.core.reasoning import split_reasoning

T = TypeVar("T")

_ERROR = re.compile(
    r"\s*+(?:\[?[\w.]{0,60}(?:error|exception)(?: code)?(?: \d{3})? ?[]:]"
    r"|(?:error|http) \d{3}\b|traceback \(most recent"
    r"""|\{\s*+["']error["']\s*+:\s*+(?:\{|["']\w))""",
    re.IGNORECASE,
)
_UNFINISHED = {
    "error": Status.FAILED,
    "filter": Status.FILTERED,
    "refusal": Status.REFUSED,
    "length": Status.TRUNCATED,
}


class Reading(Record, Generic[T], frozen=True):
    status: Status
    value: T | None = None
    """None unless the status is `answered`."""
    fault: str = ""
    """Why there is no value, in words for the model."""


def non_answer(reply: Reply) -> Status | None:
    """The status of a reply whose finish reason rules out an answer, whatever its text."""
    return _UNFINISHED.get(reply.finish)


def read_value(reader: Callable[[str], T | None], reply: Reply) -> Reading[T]:
    """As `read_with`, but `reader` does not see an answer that a refusal only quotes."""
    return read_with(lambda text: reader(own_words(text)), reply)


def read_with(reader: Callable[[str], T | None], reply: Reply) -> Reading[T]:
    """Give the reply's answer text to `reader`, and name the reason if that yields no value."""
    if status := non_answer(reply):
        return Reading(status)
    text = reply.text.strip()
    if not (text.startswith("{") and text.endswith("}")):  # A tag inside JSON is only quoted.
        text, _ = split_reasoning(text)
    if _ERROR.match(text):
        return Reading(Status.UNPARSED)
    value = reader(text)
    if value is not None:
        return Reading(Status.ANSWERED, value)
    return Reading(Status.REFUSED if REFUSAL.search(plain(text)) else Status.UNPARSED)
