"""The keyword arguments of the API, and how they join a config file to make a study's config."""

import difflib
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails, to_jsonable_python

from valuescope.core.errors import InputError
from valuescope.models.spec import ModelSpec, Price
from valuescope.readers.documents import read_document
from valuescope.settings.consent import joined
from valuescope.settings.declaration import Config, Role, Setting, setting_name

C = TypeVar("C", bound=Config)

File = str | os.PathLike[str]
"""A `Run` stands for its folder."""
Model = str | Mapping[str, Any] | Callable[..., Any]
"""`provider/name`, a mapping with that model's own settings, or a function with a `version`."""
Models = Model | Sequence[Model] | None

_OF_ONE_START = ("out", "fresh", "quiet")


class SettingError(InputError):
    """A setting is unknown, or has a value that it cannot take."""


def configure(kind: type[C], settings: Mapping[str, Any]) -> C:
    """Settings given directly override those of the `config` file. None means not given."""
    given = {name: value for name, value in settings.items() if value is not None}
    file = given.pop("config", None)
    from_file = _read_config(Path(file).expanduser(), kind) if file else {}
    try:
        config = kind.model_validate(joined(from_file, given, file))
    except ValidationError as error:
        faults = [
            _fault(detail, kind, "" if detail["loc"][0] in given or not file else f"{file}: ")
            for detail in error.errors()
        ]
        raise SettingError("\n".join(dict.fromkeys(faults))) from None
    for name, advice in kind.refused.items():
        if name in config.model_fields_set:
            raise InputError(advice)
    return config


def _read_config(path: Path, kind: type[Config]) -> dict[str, Any]:
    document = read_document(path)
    if not isinstance(document, dict):
        raise InputError(f"{path} should hold settings by name, such as `draws: 3`.")
    if {"study", "valuescope", "design"} <= document.keys():
        return _of_earlier_run(path, document, kind)
    settings = {}
    for key, value in document.items():
        name = setting_name(key)
        if name in settings:
            raise InputError(f"{path} sets {name} twice.")
        if value is not None:
            settings[name] = value
    return beside(path, kind, settings)


def _of_earlier_run(path: Path, manifest: Mapping[str, Any], kind: type[Config]) -> dict[str, Any]:
    """The settings that repeat it. Its paths stay as they were written on that command line."""
    stored, given = manifest.get("config"), manifest.get("given", [])
    if not (isinstance(stored, dict) and isinstance(given, list)):
        raise InputError(f"{path} is damaged: it should hold the run's settings under `config`.")
    if f".{manifest['study']}" not in kind.__module__:
        raise InputError(f"{path} is of a {manifest['study']} run. Give it to that command.")
    defaults = {name: to_jsonable_python(each.default) for name, each in kind.settings().items()}
    return {
        name: value
        for name, value in stored.items()
        if value is not None
        and name not in _OF_ONE_START
        and (name in given or value != defaults.get(name))
    }


def beside(file: Path, kind: type[Config], given: Mapping[str, Any]) -> dict[str, Any]:
    """A relative path starts from the config file, wherever the command is run."""
    settings = kind.settings()
    paths = {name: given[name] for name in kind.named(Role.FILE, Role.FOLDER) if name in given}
    return {**given} | {name: _from(file.parent, settings[name], paths[name]) for name in paths}


def _from(folder: Path, setting: Setting, value: object) -> object:
    """A name means the same as on the command line, whatever lies beside the config file."""
    if not isinstance(value, str):
        return value
    path = folder / Path(value).expanduser()
    if setting.role is Role.FOLDER:
        return str(path)
    if not os.path.lexists(path) or setting.is_built_in(value):
        return value
    # A path loses its `./`, without which it could be taken for a name.
    return f"./{path}" if setting.is_built_in(str(path)) else str(path)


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
    if "headers" in names or (isinstance(detail["input"], dict) and "headers" in detail["input"]):
        return f"{source}{place}: {message}."  # A header may hold a key.
    return f"{source}{place} cannot be {detail['input']!r:.80}: {message}."
