"""What the readers and writers of cases and episodes share."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.engine.keys import digest

_UNSAFE = re.compile(r"[^A-Za-z0-9_.-]|^[.-]|\.$")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_NAME = 80


@contextmanager
def exporting_to(folder: Path) -> Iterator[None]:
    """Refuses a folder that holds anything, and words a failure to write."""
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder} is not empty. Export to a new folder.")
        yield
    except OSError as error:
        raise InputError(f"Cannot export to {folder}: {error.strerror}.") from error


def file_names(names: Iterable[str]) -> dict[str, str]:
    """Each name as it is, or made safe and told apart by a hash, even where case is ignored."""
    safe: dict[str, str] = {}
    taken = {""}
    for name in names:
        plain = _UNSAFE.sub("_", name[:_LONGEST_NAME])
        if _WINDOWS_DEVICE.match(plain):
            plain = f"_{plain}"
        while plain.lower() in taken or (plain != name and not plain.endswith(digest(name)[:8])):
            plain += f"-{digest(name)[:8]}"
        safe[name] = plain
        taken.add(plain.lower())
    return safe


def as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
