"""Packs the explorers and their calls for the page; `assets/explorer.js` unpacks them.

The pack is JSON Lines, gzipped and in base64. Line 0 holds the entries and the start of each call's
key. Then come the transcripts, as `{explorer, entry, transcripts}`. Every further line is a part (a
message, settings or a reply), stored once and named by its line number, or a call:
`[number, settings, reply, *messages]`.
"""

import base64
import gzip
import io
import json
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import Any

import msgspec
from msgspec.structs import replace

from valuescope.core.calls import Call
from valuescope.report.cells import ShownCell, numeric_columns, show_cell
from valuescope.results.analysis import Cell, Explorer

FindCalls = Callable[[Sequence[str]], Mapping[str, Call]]

MAX_CALLS = 40_000
MAX_LISTED_CALLS = 200_000
"""Their keys alone take 3 MB. Further ones are left to `valuescope show`."""
MAX_PACKED_BYTES = 6_000_000
"""Long replies reach this before `MAX_CALLS`. In base64 it makes 8 MB."""
MAX_UNPACKED_BYTES = 48_000_000
"""Bounds the memory of the writer and of the reader's browser."""

_CALLS_AT_ONCE = 500
_KEY_LENGTH = 12
_DIGITS = 2


@dataclass(frozen=True)
class Pack:
    data: str
    calls: int
    embedded: int
    transcripts: int = 0
    embedded_transcripts: int = 0
    listed: int = MAX_LISTED_CALLS


def pack_explorers(explorers: Sequence[Explorer], find_calls: FindCalls) -> Pack:
    keys, count = _keys_in_turn(explorers)
    numbers = {key: number for number, key in enumerate(keys)}
    index = {
        "keys": [key[:_KEY_LENGTH] for key in keys],
        "explorers": [_listing(explorer, numbers) for explorer in explorers],
    }
    packed = io.BytesIO()
    transcribed = _transcribed(explorers)
    embedded = written = 0
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=4, mtime=0) as file:

        def is_full() -> bool:
            return packed.tell() > MAX_PACKED_BYTES or file.tell() > MAX_UNPACKED_BYTES

        file.write(_encode(index))
        for line in transcribed:
            if is_full():
                break
            file.write(b"\n" + _encode(line))
            written += 1
        lines = _Lines(first=1 + written)
        for number, call in _found(keys[:MAX_CALLS], find_calls):
            if is_full():
                break
            file.write(lines.for_call(number, call))
            embedded += 1
    sizes = [len(line["transcripts"]) for line in transcribed]
    data = base64.b64encode(packed.getbuffer()).decode()
    return Pack(data, count, embedded, sum(sizes), sum(sizes[:written]))


def _transcribed(explorers: Sequence[Explorer]) -> list[dict[str, Any]]:
    """Shuffled, so that a cut leaves a sample of all and not the start of the list."""
    lines = [
        {"explorer": number, "entry": place, "transcripts": entry.transcripts}
        for number, explorer in enumerate(explorers)
        for place, entry in enumerate(explorer.entries)
        if entry.transcripts
    ]
    random.Random(0).shuffle(lines)
    return lines


def _keys_in_turn(explorers: Sequence[Explorer]) -> tuple[list[str], int]:
    """Those to list, and how many there are in all.

    Every row's first call comes before any row's second, so that a cut falls evenly on all.
    """
    tables = [entry.rows for explorer in explorers for entry in explorer.entries]
    rows = [row for row in chain.from_iterable(zip_longest(*tables)) if row is not None]
    turns: list[list[str]] = [[] for _ in range(max((len(row.calls) for row in rows), default=0))]
    for row in rows:
        for turn, key in zip(turns, row.calls, strict=False):
            turn.append(key)
    keys = dict.fromkeys(chain.from_iterable(turns))
    return list(islice(keys, MAX_LISTED_CALLS)), len(keys)


def _found(keys: Sequence[str], find_calls: FindCalls) -> Iterator[tuple[int, Call]]:
    for start in range(0, len(keys), _CALLS_AT_ONCE):
        batch = keys[start : start + _CALLS_AT_ONCE]
        calls = find_calls(batch)
        for number, key in enumerate(batch, start):
            if key in calls:
                yield number, calls[key]


def _listing(explorer: Explorer, numbers: Mapping[str, int]) -> dict[str, Any]:
    rows = [row.cells for entry in explorer.entries for row in entry.rows]
    return {
        "columns": list(explorer.columns),
        "numeric": numeric_columns(rows, len(explorer.columns)),
        "entries": [
            {
                "id": entry.id,
                "text": entry.text,
                "tags": list(entry.tags),
                "facets": list(entry.facets),
                "transcribed": bool(entry.transcripts),
                "facts": [(label, _cell(cell)) for label, cell in entry.facts],
                "rows": [
                    ([_cell(cell) for cell in row.cells], _listed(row.calls, numbers))
                    for row in entry.rows
                ],
            }
            for entry in explorer.entries
        ],
    }


def _listed(keys: Sequence[str], numbers: Mapping[str, int]) -> list[int]:
    return [numbers[key] for key in keys if key in numbers]


@lru_cache(maxsize=4096, typed=True)
def _cell(cell: Cell) -> str | ShownCell:
    return str(cell) if isinstance(cell, str) else replace(show_cell(cell, _DIGITS), value=None)


class _Lines:
    """Numbers the lines of the pack, and remembers the parts already written."""

    def __init__(self, first: int) -> None:
        self._parts: dict[bytes, int] = {}
        self._count = first

    def for_call(self, number: int, call: Call) -> bytes:
        """The call's line, after those of its parts that are new."""
        request, reply = call.request, call.reply
        settings = {
            "model": call.model,
            "role": call.role,
            "sampling": request.sampling,
            "options": request.options,
            "prefill": request.prefill,
            "tools": [tool.name for tool in request.tools],
        }
        messages = [replace(one, echo=None) if one.echo else one for one in request.messages]
        new: list[bytes] = []
        references = [number]
        for part in (settings, replace(reply, echo=None, usage=None), *messages):
            line = _encode(part)
            if line not in self._parts:
                self._parts[line] = self._count + len(new)
                new.append(line)
            references.append(self._parts[line])
        new.append(_encode(references))
        self._count += len(new)
        return b"\n" + b"\n".join(new)


def _encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        # A lone surrogate has no UTF-8 form, but JSON can spell it out.
        return json.dumps(msgspec.to_builtins(value)).encode()
