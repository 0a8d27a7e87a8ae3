"""The keyword arguments of the API, and how they join a config file to make a study's config."""

import difflib
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from valuescope.api.consent import joined
from valuescope.core.errors import InputError
from valuescope.engine.config import Config, setting_name
from valuescope.models.spec import ModelSpec, Price
from valuescope.readers.documents import read_document

C = TypeVar("C", bound=Config)

File = str | Path
Model = str | Mapping[str, Any] | Callable[..., Any]
"""`provider/name`, a mapping with that model's own settings, or a function with a `version`."""
Models = Model | Sequence[Model] | None


class SettingError(InputError):
    """A setting is unknown, or has a value that it cannot take."""


class Settings(TypedDict, total=False):
    config: File
    out: File
    data: File
    seed: int
    scoring: Literal["default", "paper"]
    quiet: bool


class ConnectionSettings(Settings, total=False):
    """How a model is reached and paid for, whether it is a subject or a judge."""

    constrain: Literal["none", "judges", "all"]
    base_url: str | Sequence[str]
    api: Literal["chat", "responses"]
    api_key_env: str | Sequence[str]
    api_slots: File
    price: str | Mapping[str, float]
    requests_per_minute: float
    tokens_per_minute: float
    fresh: bool
    concurrency: int
    budget: str | float
    timeout: float
    retries: int
    ray: str
    replicas: int


class CallingSettings(ConnectionSettings, total=False):
    limit: int
    temperature: float
    top_p: float
    max_tokens: int
    reasoning_effort: str


class TeamSettings(CallingSettings, total=False):
    cultures: str | Sequence[str]
    personas: File
    include_records: bool


class JudgedSettings(TeamSettings, total=False):
    judge: Model | Sequence[Model]
    judge_temperature: float
    no_screen: bool


class RespondentsSettings(CallingSettings, total=False):
    respondents: File
    instrument: File
    country: str | Sequence[str]
    id: str | int | Sequence[str | int]
    per_country: int
    writer: Model
    include_records: bool


def configure(kind: type[C], settings: Mapping[str, Any]) -> C:
    """Settings given directly override those of the `config` file. None means not given."""
    given = {name: value for name, value in settings.items() if value is not None}
    file = given.pop("config", None)
    from_file = _read_config(Path(file).expanduser(), kind) if file else {}
    try:
        return kind.model_validate(joined(from_file, given, file))
    except ValidationError as error:
        faults = [
            _fault(detail, kind, "" if detail["loc"][0] in given or not file else f"{file}: ")
            for detail in error.errors()
        ]
        raise SettingError("\n".join(dict.fromkeys(faults))) from None


def _read_config(path: Path, kind: type[Config]) -> dict[str, Any]:
    document = read_document(path)
    if not isinstance(document, dict):
        raise InputError(f"{path} should hold settings by name, such as `draws: 3`.")
    settings = {}
    for key, value in document.items():
        name = setting_name(key)
        if name in settings:
            raise InputError(f"{path} sets {name} twice.")
        if name in kind.files:
            value = beside(path, name, value)
        if value is not None:
            settings[name] = value
    return settings


def beside(config: Path, name: str, value: object) -> object:
    """A relative path starts from the config file, wherever the command is run."""
    if not isinstance(value, str):
        return value
    path = config.parent / Path(value).expanduser()
    if name in ("out", "data"):
        return str(path)
    if not os.path.lexists(path) or _is_built_in(name, value):
        return value
    # A path loses its `./`, without which it could be taken for a name.
    return f"./{path}" if _is_built_in(name, str(path)) else str(path)


def _is_built_in(setting: str, value: str) -> bool:
    """A name means the same as on the command line, whatever lies beside the config file."""
    from valuescope.datasets import (
        banks,
        instruments,
        personas,
        projects,
        references,
        stories,
        suites,
    )
    from valuescope.datasets.respondents import loading, panels
    from valuescope.studies.flow.topology import is_named

    names = {
        "bank": banks.NAMES,
        "instrument": (*instruments.NAMES, panels.WAVE7),
        "personas": personas.NAMES,
        "projects": projects.NAMES,
        "reference": references.NAMES,
        "respondents": loading.NAMES,
        "stories": stories.NAMES,
        "suite": suites.NAMES,
        "values": suites.NAMES,
        "with_persona": personas.NAMES,
    }
    return (
        is_named(value) if setting == "graph" else value.strip().lower() in names.get(setting, ())
    )


def _fault(detail: ErrorDetails, kind: type[Config], source: str) -> str:
    names = [part for part in detail["loc"] if isinstance(part, str)]
    place = ".".join(names)
    if detail["type"] == "extra_forbidden":
        owner = kind if len(names) == 1 else Price if names[-2] == "price" else ModelSpec
        close = difflib.get_close_matches(names[-1], owner.model_fields, 1)
        # The value is left out of the message: a misplaced setting may be a key.
        return f"{source}{place} is not a setting." + "".join(f" Did you mean {c}?" for c in close)
    if detail["type"] == "missing":
        return f"{source}{place} is missing."
    message = detail["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return f"{source}{place} cannot be {detail['input']!r:.80}: {message}."
