"""The keyword arguments of the API, and how they join a config file to make a study's config."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from valuescope.core.errors import InputError
from valuescope.data.documents import read_document
from valuescope.engine.config import Config, setting_name
from valuescope.models.spec import ModelSpec, Price

C = TypeVar("C", bound=Config)

File = str | Path
Model = str | Mapping[str, Any] | Callable[..., Any]
"""`provider/name`, a mapping with that model's own settings, or a function with a `version`."""
Models = Model | Sequence[Model] | None

# A folder beside a config file, such as a run called `wvs`, must not hide these settings' names.
_NAME_OR_FILE = ("instrument", "reference", "graph", "projects", "bank", "respondents")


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
    api_slots: File
    price: str | Mapping[str, float]
    requests_per_minute: float
    tokens_per_minute: float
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
        return kind.model_validate(from_file | given)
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
    found = path.is_file() if name in _NAME_OR_FILE else path.exists()
    return str(path) if name in ("out", "data") or found else value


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
