"""`batches/` in a run folder: each batch's calls and id, from before it is sent until it is stored.

`NAME.calls` holds the calls. `NAME.json` is written just before the provider is asked to start, so
a batch without it has cost nothing.
"""

import os
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import msgspec

from valuescope.core.calls import Record, Request
from valuescope.engine.database import storage_errors

FOLDER = "batches"


class Asked(Record, frozen=True):
    key: str
    model: str
    role: str
    request: Request


class Sent(Record, frozen=True):
    model: str
    size: int
    mark: str
    at: float
    """In Unix time."""
    id: str = ""
    """Empty until the provider has answered."""


@dataclass
class BatchFile:
    LONGEST_NAME = "x" * 64

    path: Path
    """Without a suffix."""
    size: int = 0
    bytes: int = 0
    _open: BinaryIO | None = field(default=None, repr=False)

    @classmethod
    def new(cls, run: Path) -> "BatchFile":
        return cls(run / FOLDER / secrets.token_hex(6))

    def name_of(self, key: str) -> str:
        """Of a call at the provider. No other batch uses it, not even for the same call."""
        return f"{self.path.name}-{key}"

    def add(self, asked: Asked, size: int) -> None:
        with storage_errors(self.path):
            if not self._open:
                self.path.parent.mkdir(exist_ok=True)
                self._open = self.path.with_suffix(".calls").open("wb")
            self._open.write(msgspec.json.encode(asked) + b"\n")
        self.size, self.bytes = self.size + 1, self.bytes + size

    def close(self) -> None:
        file, self._open = self._open, None
        if file:
            with storage_errors(self.path), file:
                file.flush()
                os.fsync(file.fileno())

    def calls(self) -> dict[str, Asked]:
        """By name."""
        self.close()
        with storage_errors(self.path), self.path.with_suffix(".calls").open("rb") as lines:
            found = map(msgspec.json.Decoder(Asked).decode, lines)
            return {self.name_of(each.key): each for each in found}

    @property
    def record(self) -> Path:
        return self.path.with_suffix(".json")

    @property
    def sent(self) -> Sent:
        with storage_errors(self.record):
            return msgspec.json.decode(self.record.read_bytes(), type=Sent)

    def note(self, sent: Sent) -> None:
        draft = self.path.with_suffix(".draft")
        with storage_errors(draft):
            with draft.open("wb") as file:
                file.write(msgspec.json.encode(sent))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.record)

    def remove(self) -> None:
        self.close()
        with storage_errors(self.path):
            for suffix in (".json", ".calls", ".results", ".draft"):
                self.path.with_suffix(suffix).unlink(missing_ok=True)


def batch_files(run: Path) -> Iterator[BatchFile]:
    return (BatchFile(path.with_suffix("")) for path in sorted((run / FOLDER).glob("*.calls")))


def sent_batches(run: Path) -> list[BatchFile]:
    return [each for each in batch_files(run) if each.record.exists()]
