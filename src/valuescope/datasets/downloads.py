"""Fetches a file, or part of a repository's archive, whose checksum is known."""

import hashlib
import os
import shutil
import tarfile
import tempfile
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Literal, NamedTuple

from valuescope.readers.text import file_errors

_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 1 << 16
_LARGEST_FILE = 4 << 20
_MOST_FILES = 50_000


class Checksum(NamedTuple):
    kind: Literal["SHA-256", "git blob id"]
    value: str

    def matches(self, path: Path) -> bool:
        return self.value == (sha256_of(path) if self.kind == "SHA-256" else _git_blob_id(path))


def sha256_of(path: Path) -> str:
    with file_errors(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _git_blob_id(path: Path) -> str:
    with file_errors(path), path.open("rb") as file:
        header = b"blob %d\0" % os.fstat(file.fileno()).st_size
        return hashlib.file_digest(file, lambda: hashlib.sha1(header)).hexdigest()


@contextmanager
def _opened_url(url: str) -> Iterator[IO[bytes]]:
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
        with partial.open("wb") as file, _opened_url(url) as response:
            while file.tell() <= size and (chunk := response.read(_CHUNK_BYTES)):
                file.write(chunk)
        if not checksum.matches(partial):
            raise OSError(f"what arrived is not the published file: its {checksum.kind} differs")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def tree_sha256(folder: Path) -> str:
    """Over the path and SHA-256 of every file, in the order of their paths.

    Archives of the same commit vary, so it is their content that is verified.
    """
    files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    lines = (f"{hashlib.sha256(files[n].read_bytes()).hexdigest()}  {n}\n" for n in sorted(files))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def download_folders(url: str, target: Path, folders: tuple[str, ...], sha256: str) -> None:
    """`target` appears whole and verified, or not at all. Any failure is an `OSError`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as scratch:
        draft = Path(scratch) / target.name
        try:
            with _opened_url(url) as response, tarfile.open(fileobj=response, mode="r|gz") as tar:
                _unpack(tar, draft, folders)
        except (tarfile.TarError, zlib.error, EOFError) as error:
            raise OSError("the archive was cut off or is malformed") from error
        if tree_sha256(draft) != sha256:
            raise OSError("what arrived is not the published release: its SHA-256 differs")
        # Another run may have finished the same download meanwhile.
        if not target.exists():
            draft.rename(target)


def _unpack(tar: tarfile.TarFile, target: Path, folders: tuple[str, ...]) -> None:
    """Only plain files that lie directly in one of `folders`, so that none can land elsewhere."""
    written = 0
    for member in tar:
        inside = PurePosixPath(*PurePosixPath(member.name).parts[1:])
        plain_name = not any(sign in inside.name for sign in "\\:") and inside.name != ".."
        if not (member.isfile() and inside.parent.as_posix() in folders and plain_name):
            continue
        written += 1
        if member.size > _LARGEST_FILE or written > _MOST_FILES:
            raise OSError("the archive is far larger than the published release")
        (target / inside.parent).mkdir(parents=True, exist_ok=True)
        source = tar.extractfile(member)
        assert source is not None
        with (target / inside).open("wb") as file:
            shutil.copyfileobj(source, file)
