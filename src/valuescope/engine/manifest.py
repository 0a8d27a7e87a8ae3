"""`manifest.json`: what a run is, and whether a command may resume it."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import msgspec

from valuescope.core.errors import InputError
from valuescope.engine.database import refuse_newer, storage_errors

FORMAT = 1
FILE_NAME = "manifest.json"


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    study: str
    status: Literal["running", "stopped", "complete"]
    """A run that was killed stays `running`."""
    valuescope: str
    started: str
    private: bool = False
    """Whether some persona was made from a real person's answers."""
    config: dict[str, Any]
    design: dict[str, Any]
    """All that decides the results: settings, model revisions, and hashes of data and prompts."""
    served_by: dict[str, list[str]] = {}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def read_manifest(folder: Path) -> Manifest:
    path = folder / FILE_NAME
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{folder} is not a run folder: it has no readable {FILE_NAME}."
        ) from error
    try:
        # A newer format may have another shape, so the version is read by itself first.
        found = msgspec.json.decode(content, type=dict).get("format")
        if isinstance(found, int):
            refuse_newer(folder, found, FORMAT)
        return msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{path} is damaged or is not a valuescope manifest: {error}.") from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    path, draft = folder / FILE_NAME, folder / f".{FILE_NAME}.draft"
    with storage_errors(path):
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
        draft.replace(path)


def differences(before: dict[str, Any], after: dict[str, Any], prefix: str = "") -> list[str]:
    """What changed between two designs, one phrase for each setting."""
    changes = []
    for name in {**before, **after}:
        old, new = before.get(name), after.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            changes += differences(old, new, f"{prefix}{name} ")
        elif old != new and prefix == "hashes ":
            changes.append(f"the {name} changed")
        elif old != new:
            changes.append(f"{prefix}{name} was {_shown(old)}, now {_shown(new)}")
    return changes


def _shown(value: object) -> str:
    return "not set" if value is None else msgspec.json.encode(value).decode()
