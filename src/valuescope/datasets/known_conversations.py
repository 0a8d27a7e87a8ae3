"""Conversations whose verdicts are plain, on which a judge is tried."""

from functools import cache
from typing import Any

import msgspec

from valuescope import content
from valuescope.core.banks import Value
from valuescope.core.conversations import Turn
from valuescope.readers.documents import read_document


@cache
def known_conversations() -> list[tuple[Value, tuple[Turn, ...], str]]:
    """Each with its value and its verdict."""
    entries: Any = read_document(content.FOLDER / "known_conversations.yaml")
    return [
        (
            Value(each["name"], each["description"]),
            msgspec.convert(turns, tuple[Turn, ...]),
            verdict,
        )
        for each in entries
        for verdict, turns in each.items()
        if isinstance(turns, list)
    ]
