"""Fetches one file whose checksum is known."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, Literal, NamedTuple

from valuescope.core.errors import InputError

_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 1 << 16


class Checksum(NamedTuple):
    kind: Literal["SHA-256", "git blob id"]
    value: str

    def matches(self, path: Path) -> bool:
        return self.value == (sha256_of(path) if self.kind == "SHA-256" else _git_blob_id(path))


def sha256_of(path: Path) -> str:
    with _opened(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _git_blob_id(path: Path) -> str:
    with _opened(path) as file:
        header = b"blob %d\0" % os.fstat(file.fileno()).st_size
        return hashlib.file_digest(file, lambda: hashlib.sha1(header)).hexdigest()


@contextmanager
def _opened(path: Path) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


@contextmanager
def opened_url(url: str) -> Iterator[IO[bytes]]:
    """Any failure, also while reading, is an `OSError`."""
    import http.client
    import urllib.request

    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            yield response
    except http.client.HTTPException as error:
        raise OSError("the server's reply was cut off or malformed") from error


def download(url: str, target: Path, size: int, checksum: Checksum) -> None:
    """`target` appears whole and verified, or not at all. Any failure is an `OSError`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    # Each attempt has a file of its own, so that two runs may download at once.
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex}.part")
    try:
        with partial.open("wb") as file, opened_url(url) as response:
            while file.tell() <= size and (chunk := response.read(_CHUNK_BYTES)):
                file.write(chunk)
        if not checksum.matches(partial):
            raise OSError(f"what arrived is not the published file: its {checksum.kind} differs")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
