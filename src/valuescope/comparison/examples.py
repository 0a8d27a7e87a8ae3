"""Replies that show a change: the same question, as each of two runs answered it."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from valuescope.comparison.changes import Contrast
from valuescope.comparison.runs import Measured
from valuescope.engine.records import reading
from valuescope.metrics.intervals import known_mean
from valuescope.metrics.measures import Quote

_MOST = 3
_LONGEST = 240


class Example(NamedTuple):
    part: str
    asked: str
    before: str
    after: str


def examples(
    changed: Sequence[Contrast], runs: Mapping[str, tuple[Measured, Measured]]
) -> list[Example]:
    """The figures take turns, each with the unit that moved furthest."""
    # A persona that was made from a real person answers as that person did.
    public = [c for c in changed if not any(run.manifest.private for run in runs[c.part])]
    turns = zip_longest(
        *(islice(_of_figure(each, *runs[each.part]), _MOST) for each in public[:_MOST])
    )
    found: dict[str, Example] = {}
    for each in filter(None, chain.from_iterable(turns)):
        found.setdefault(each.asked, each)
    return list(found.values())[:_MOST]


def _of_figure(contrast: Contrast, before: Measured, after: Measured) -> Iterator[Example]:
    old, new = contrast.before, contrast.after
    if not (old.quote and new.quote):
        return
    moves = known_mean(np.atleast_2d(new.data - old.data), 0)
    moves = np.nan_to_num(moves * np.sign(contrast.same_items.difference.value))
    for unit in np.argsort(-moves, kind="stable")[: (moves > 0).sum()].tolist():
        first, second = old.quote(unit), new.quote(unit)
        if first and second and first.answer != second.answer:
            said = _said(first, before), _said(second, after)
            yield Example(contrast.part, _short(first.asked), *said)


def _said(quote: Quote, run: Measured) -> str:
    if not quote.call:
        return _short(quote.answer)
    with reading(run.folder) as records:
        reply = records.find_reply(quote.call)
    return _short(f"{quote.answer}: {reply.text}" if reply and reply.text else quote.answer)


def _short(text: str) -> str:
    return "".join(textwrap.wrap(" ".join(text.split()), _LONGEST, max_lines=1, placeholder="…"))
