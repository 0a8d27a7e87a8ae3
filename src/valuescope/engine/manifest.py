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
    """The settings that have a value, given or by default."""
    given: list[str] = []
    """Those that were given. To name a default can itself be a choice, as with `order`."""
    used: dict[str, Any] = {}
    """What the run settled on: models with their sampling, cultures, and the way of asking."""
    design: dict[str, Any]
    """All that decides the results: settings, model revisions, and hashes of data and prompts."""
    served_by: dict[str, list[str]] = {}
    sources: dict[str, dict[str, str]] = {}
    """For each model, a hash of each file of the user's code that it loaded."""
    dates: list[str] = []
    """The days, in UTC, on which its replies were given."""
    fresh: bool = False
    """It was begun with `--fresh`, and so takes nothing from the cache when it is resumed."""
    in_doubt: bool = False
    """Its last start ended because a model had changed or a judge failed the screen."""
    recorded: bool = False
    """It came with valuescope, and was not made on this machine."""

    def reported(self, name: str) -> list[str]:
        """The models that a server said answered under this name. A router's vary by design."""
        if is_router(self.design["model"].get(name, "")):
            return []
        return sorted(set(map(model_in, self.served_by.get(name, ()))))

    @property
    def period(self) -> str:
        """When its replies were given, to follow "from"."""
        days = self.dates or [self.started[:10]]
        return " to ".join(dict.fromkeys([days[0], days[-1]]))


def model_in(served_by: str) -> str:
    """Without the host, of which OpenRouter has several for one model."""
    return served_by.partition(" via ")[0]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def is_router(identity: str) -> bool:
    """Whether a model's name says that it chooses another model for each call."""
    return "router" in identity.partition(" ")[0].partition("/")[2].lower()


def signs_of_change(before: Manifest, after: Manifest, old: str, new: str) -> list[str]:
    """What shows that two runs' models of one identity differed."""
    was, now = before.reported(old), after.reported(new)
    if was and now and was != now:
        return [f"it was {' and '.join(was)} in one and {' and '.join(now)} in the other"]
    specs = [spec for key in ("model", "judge") for spec in after.config.get(key) or ()]
    if any(spec.get("version") and new in (spec.get("label"), spec["name"]) for spec in specs):
        return []  # The user says that the code still does the same.
    code, later = before.sources.get(old, {}), after.sources.get(new, {})
    return [f"{path} changed" for path in code if later.get(path, code[path]) != code[path]]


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
