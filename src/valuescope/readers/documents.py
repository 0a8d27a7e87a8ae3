"""JSON, JSON Lines and YAML files."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.notices import quoted
from valuescope.readers.text import UNICODE, decode, file_errors, read_bytes, storable

YAML_SUFFIXES = (".yaml", ".yml")

_OPENS_AS_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')


@dataclass(frozen=True, slots=True)
class JsonLine:
    """A line of a JSON Lines file, counted from 1: its value, or why it has none."""

    number: int
    value: object = None
    error: str = ""


def read_document(path: str | Path) -> object:
    """The content of a JSON or YAML file, as dicts with text keys, lists and scalars.

    A YAML scalar becomes a number only if that loses nothing of its spelling, so `010`, `1.10`,
    `No` and dates stay text, for the caller to convert where it expects something else.
    Under `extra_body`, `request` and `parameters`, which no caller converts,
    a number is one however it is spelled.
    """
    path = Path(path).expanduser()
    text = decode(read_bytes(path, min(size_limit(path), limits.JSON_BYTES)), path)
    if not text.strip():
        raise InputError(f"{path} is empty.")
    suffix = path.suffix.lower()
    if suffix == ".json" or (suffix not in YAML_SUFFIXES and opens_as_json(text)):
        return parse_json(text, path)

    from valuescope.readers.yaml_text import parse_yaml

    return parse_yaml(text, path)


def top_level_mapping(path: Path) -> dict[str, object]:
    """Empty unless the file is YAML or JSON with keys at its top."""
    if path.suffix.lower() not in (".json", *YAML_SUFFIXES):
        return {}
    try:
        document = read_document(path)
    except InputError:
        return {}  # It may be JSON Lines. The table reader knows, and reports any fault.
    return document if isinstance(document, dict) else {}


def read_json_lines(path: str | Path) -> Iterator[JsonLine]:
    """Each line that is not blank. Only a file that cannot be opened, or is too large, raises."""
    path = Path(path).expanduser()
    # Programs write these in Unicode, so a write cut off inside a character costs only its line.
    yield from parse_json_lines(decode(read_bytes(path, limits.FILE_BYTES), path, UNICODE))


def stream_json_lines(path: Path, limit: int) -> Iterator[JsonLine]:
    """For a UTF-8 file that is too large to hold."""
    with file_errors(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        if path.stat().st_size > limit:
            raise InputError(f"{path} is larger than the limit of {limits.megabytes(limit)}.")
        lines = iter(partial(file.readline, limits.JSON_BYTES + 1), "")
        for number, line in enumerate(lines, 1):
            if len(line) > limits.JSON_BYTES:
                longest = limits.megabytes(limits.JSON_BYTES)
                raise InputError(f"{path}, line {number} is longer than the limit of {longest}.")
            if line.strip():
                yield parse_json_line(line, number)


def parse_json_lines(text: str, *, as_text: bool = False) -> Iterator[JsonLine]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield parse_json_line(line, number, as_text=as_text)


def size_limit(path: Path) -> int:
    """As far as the suffix tells, so that a file is refused before it is read."""
    suffix = path.suffix.lower()
    if suffix in YAML_SUFFIXES:
        return limits.YAML_BYTES
    return limits.JSON_BYTES if suffix == ".json" else limits.FILE_BYTES


def opens_as_json(text: str) -> bool:
    return bool(_OPENS_AS_JSON.match(text))


def parse_json(text: str, path: Path, *, as_text: bool = False) -> object:
    """With `as_text`, numbers keep their spelling, so that an id such as 1.10 survives."""
    try:
        return _load(text, as_text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {_syntax_fault(error)}.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from None


def parse_json_line(line: str, number: int, *, as_text: bool = False) -> JsonLine:
    try:
        return JsonLine(number, _load(line, as_text))
    except json.JSONDecodeError as error:
        return JsonLine(number, error=_syntax_fault(error))
    except ValueError as error:
        return JsonLine(number, error=str(error))


def _load(text: str, as_text: bool) -> object:
    if len(text) > limits.JSON_BYTES:
        raise ValueError(f"JSON is larger than the limit of {limits.megabytes(limits.JSON_BYTES)}")
    number = str if as_text else None
    try:
        value = json.loads(
            text,
            object_pairs_hook=_without_duplicates,
            parse_int=number,
            parse_float=number,
            parse_constant=_constant,
        )
    except RecursionError:
        raise ValueError(limits.TOO_DEEP) from None
    return _checked(value, 1)


def _constant(name: str) -> str | None:
    """Python and pandas write NaN for a missing value. An infinity stays text, not a number."""
    return None if name == "NaN" else name


def _without_duplicates(pairs: list[tuple[str, object]]) -> dict[str, object]:
    mapping: dict[str, object] = {}
    for key, value in pairs:
        key = storable(key)
        if key in mapping:
            first_key, first_value = pairs[0]
            start = quoted(f"{first_key}: {first_value if isinstance(first_value, str) else '...'}")
            raise ValueError(f"the key {quoted(key)} appears twice in the object starting {start}")
        mapping[key] = value
    return mapping


def _checked(value: object, depth: int) -> object:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, list | dict) and depth > limits.NESTING:
        raise ValueError(limits.TOO_DEEP)
    if isinstance(value, list):
        return [_checked(part, depth + 1) for part in value]
    if isinstance(value, dict):
        return {key: _checked(part, depth + 1) for key, part in value.items()}
    return value


def _syntax_fault(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if not rest:
        cause = "it ends too early"
    elif rest.startswith(("//", "/*", "#")):
        cause = "JSON allows no comments"
    elif rest.startswith("```"):
        cause = "remove the code fence"
    elif (before.endswith(",") and rest[0] in "]}") or re.match(r",\s*[\]}]", rest):
        cause = "remove the comma after the last entry"
    elif rest[0] in "'“”‘’":
        cause = "JSON needs straight double quotes"
    else:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
    return f"not valid JSON at column {error.colno}: {cause}"
