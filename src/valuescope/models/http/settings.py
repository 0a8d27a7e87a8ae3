"""Reads keys and addresses from the environment, a `.env` file and an `api_slots.json`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.models.http.payloads import decode, dig, text_at

_LARGEST_SLOTS_FILE = 2**20


class Variables:
    """The environment, and behind it the nearest `.env` file in the working folder or above."""

    def __init__(self) -> None:
        self._folder = Path.cwd()

    def values(self, *names: str) -> list[str]:
        """The comma-separated values of the first of these variables that is set."""
        return self.in_environment(*names) or self.in_file(*names)

    def in_environment(self, *names: str) -> list[str]:
        return _first_set(os.environ, names)

    def in_file(self, *names: str) -> list[str]:
        found = _first_set(self._file, names)
        if any("${" in each for each in found):
            raise InputError(
                f"In .env, {' or '.join(names)} holds ${{…}}, which is not filled in. Write the "
                "value itself, or set the variable in the environment."
            )
        return found

    @cached_property
    def _file(self) -> dict[str, str | None]:
        for folder in (self._folder, *self._folder.parents):
            path = folder / ".env"
            try:
                if path.is_file():
                    from dotenv import dotenv_values

                    # Filling in ${…} would let someone else's file put any secret in a request.
                    return dotenv_values(path, encoding="utf-8-sig", interpolate=False)
            except (OSError, UnicodeError):
                raise InputError(f"Cannot read {path}. Make it a readable UTF-8 file.") from None
        return {}


def _first_set(variables: Mapping[str, str | None], names: Sequence[str]) -> list[str]:
    found = next(filter(None, ((variables.get(name) or "").strip() for name in names)), "")
    return [part.strip() for part in found.split(",") if part.strip()]


@dataclass(frozen=True, repr=False)
class Slot:
    url: str
    key: str
    source: str
    """Where the key came from, for messages."""


def read_slots(file: str) -> list[Slot]:
    try:
        with Path(file).expanduser().open("rb") as opened:
            raw = opened.read(_LARGEST_SLOTS_FILE + 1)
    except OSError as error:
        raise InputError(f"Cannot read the api_slots file {file}: {error.strerror}.") from None
    data = decode(raw) if len(raw) <= _LARGEST_SLOTS_FILE else None
    entries = dig(data, "api_slots") or dig(data, "profiles") or data
    if not isinstance(entries, list) or not entries:
        raise InputError(
            f"{file} must be JSON of at most 1 MB: a list of objects with api_key and base_url, "
            "bare or under 'api_slots' or 'profiles'."
        )
    slots = []
    for number, entry in enumerate(entries, 1):
        url = (text_at(entry, "base_url") or text_at(entry, "gen_base_url")).strip()
        key = (text_at(entry, "api_key") or text_at(entry, "gen_api_key")).strip()
        if not url and not key:
            raise InputError(f"{file}, slot {number}: give api_key, base_url or both, as text.")
        slots.append(Slot(url, key, f"slot {number} of {file}"))
    return slots
