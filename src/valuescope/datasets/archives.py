"""Unpacks part of a repository's archive. Archives vary, so it is the content that is verified."""

import hashlib
import shutil
import tarfile
import tempfile
import zlib
from pathlib import Path, PurePosixPath

from valuescope.datasets.downloads import opened_url

_LARGEST_FILE = 4 << 20
_MOST_FILES = 50_000


def tree_sha256(folder: Path) -> str:
    """Over the path and SHA-256 of every file, in the order of their paths."""
    files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    lines = (f"{hashlib.sha256(files[n].read_bytes()).hexdigest()}  {n}\n" for n in sorted(files))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def download_folders(url: str, target: Path, folders: tuple[str, ...], sha256: str) -> None:
    """`target` appears whole and verified, or not at all. Any failure is an `OSError`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as scratch:
        draft = Path(scratch) / target.name
        try:
            with opened_url(url) as response, tarfile.open(fileobj=response, mode="r|gz") as tar:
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
