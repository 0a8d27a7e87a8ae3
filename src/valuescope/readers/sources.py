"""Tells the name of built-in or packed data from the path of a user's file."""

import os
from collections.abc import Collection
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.readers.notices import quoted


def known_name(name_or_file: str | Path, names: Collection[str]) -> str | None:
    """The name that is meant, or None for a file. A file called `wvs` is written `./wvs`."""
    text = str(name_or_file)
    if isinstance(name_or_file, str) and text.strip().lower() in names:
        return text.strip().lower()
    if names and not (text and os.path.lexists(Path(text).expanduser())):
        shown = text if Path(text).suffix else quoted(text)
        raise InputError(f"{shown} is neither a file nor one of the names: {', '.join(names)}.")
    return None
