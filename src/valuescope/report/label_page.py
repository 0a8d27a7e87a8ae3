"""One page on which a person labels conversations. It needs no network."""

import hashlib
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from valuescope.report.page import asset, render


class ToLabel(NamedTuple):
    id: str
    conversation: str
    value: str
    question: str
    lines: Sequence[tuple[str, str]]


def build_label_page(entries: Sequence[ToLabel], labels: Sequence[str]) -> bytes:
    conversations = [list(own) for _, own in groupby(entries, lambda each: each.conversation)]
    return render(
        "labels.html.jinja",
        asset("report.css") + asset("labels.css"),
        asset("labels.js"),
        conversations=conversations,
        labels=labels,
        # Two runs may number their conversations alike, and a larger sheet keeps the labels.
        name=hashlib.sha256(repr(entries[0]).encode()).hexdigest()[:16],
    )
