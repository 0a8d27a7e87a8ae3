"""`failed-tries.jsonl`: tries that gave no reply and may be billed all the same.

A call's row cannot hold them: a later try replaces it, and a run that stops between tries has none.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from valuescope.core.calls import Record, Request, Usage
from valuescope.core.errors import CallError, NoResponse
from valuescope.engine.database import storage_errors
from valuescope.engine.tokens import most_usage

FILE_NAME = "failed-tries.jsonl"


class FailedTry(Record, frozen=True):
    model: str
    role: str
    usage: Usage
    reported: bool
    """If not, `usage` is the most that it could be, which only a budget counts."""
    cost: float | None = None


def billable(error: CallError, request: Request) -> Usage | None:
    return most_usage(request) if isinstance(error, NoResponse) else error.usage


def add_failed_try(folder: Path, failed: FailedTry) -> None:
    path = folder / FILE_NAME
    with storage_errors(path), path.open("ab") as file:
        # The line break comes first, so that a line cut short by a full disk spoils no other.
        file.write(b"\n" + msgspec.json.encode(failed))


def failed_tries(folder: Path) -> Iterator[FailedTry]:
    path = folder / FILE_NAME
    with storage_errors(path):
        lines = path.read_bytes().splitlines() if path.exists() else []
    for line in lines:
        with suppress(msgspec.DecodeError):
            yield msgspec.json.decode(line, type=FailedTry)
