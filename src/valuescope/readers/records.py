"""Finds the records of a table in JSON, JSON Lines or YAML."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.documents import (
    YAML_SUFFIXES,
    opens_as_json,
    parse_json,
    parse_json_line,
    parse_json_lines,
)
from valuescope.readers.layouts import Layout, column_name
from valuescope.readers.notices import all_quoted, notify, quoted

_TITLES = ("id", "name", "title")
LINES_SUFFIXES = (".jsonl", ".ndjson")


def has_records(text: str, path: Path) -> bool:
    return path.suffix.lower() in (".json", *LINES_SUFFIXES, *YAML_SUFFIXES) or opens_as_json(text)


def read_records(
    text: str, path: Path, layouts: Sequence[Layout]
) -> Iterator[tuple[str, dict[str, object]]]:
    """The place and entries of each record that is not empty. Numbers come as text."""
    for count, (place, value) in enumerate(_values(text, path, layouts), 1):
        if count > limits.ROWS:
            raise InputError(f"{path} has more than the limit of {limits.ROWS:,} records.")
        if value is None:
            continue
        if not isinstance(value, dict):
            raise InputError(f"{path}, {place}: a record must have keys with values.")
        if any(entry not in (None, "") for entry in value.values()):
            yield place, value


def _values(text: str, path: Path, layouts: Sequence[Layout]) -> Iterator[tuple[str, object]]:
    if path.suffix.lower() in YAML_SUFFIXES:
        from valuescope.readers.yaml_text import parse_yaml

        return _unwrap(parse_yaml(text, path, as_text=True), path, layouts)
    if is_json_lines(text, path):
        return _lines(text, path)
    return _unwrap(parse_json(text, path, as_text=True), path, layouts)


def is_json_lines(text: str, path: Path) -> bool:
    """Either format turns up under the other's suffix."""
    first, _, rest = text.strip().partition("\n")
    if path.suffix.lower() in LINES_SUFFIXES:
        return not first.startswith("[")
    return rest.lstrip().startswith("{") and not parse_json_line(first, 1).error


def _lines(text: str, path: Path) -> Iterator[tuple[str, object]]:
    for line in parse_json_lines(text, as_text=True):
        if line.error:
            raise InputError(f"{path}, line {line.number}: {line.error}.")
        yield f"line {line.number}", line.value


def _unwrap(
    document: object, path: Path, layouts: Sequence[Layout]
) -> Iterator[tuple[str, object]]:
    if isinstance(document, dict):
        only_keys = all(isinstance(value, dict) for value in document.values())
        for layout in layouts:
            if layout.nests and only_keys and _depth(document) == len(layout.required) - 1:
                return _flatten(document, layout.required, [], path)
        document = _inner_list(document, path, layouts)
    if not isinstance(document, list):
        raise InputError(f"{path} holds no list of records.")
    return ((f"record {number}", value) for number, value in enumerate(document, 1))


def _inner_list(document: dict[str, object], path: Path, layouts: Sequence[Layout]) -> object:
    """The list in `{"title": ..., "items": [...]}`, or the document as the only record."""
    columns = {column for layout in layouts for column in layout.columns}
    lists = [
        key
        for key, value in document.items()
        if isinstance(value, list)
        and any(isinstance(entry, dict) for entry in value)
        and column_name(key) not in columns
    ]
    if not lists:
        return [document]
    if len(lists) > 1:
        both = f"{quoted(lists[0])} and {quoted(lists[1])}"
        raise InputError(f"{path} holds several lists of records, {both}. Keep one.")
    for key in document:
        if column_name(key) in columns - {"id", "name"}:
            raise InputError(
                f"{path}: {quoted(key)} stands outside {quoted(lists[0])}, where it would have no "
                "effect. Put it in each record."
            )
    if rest := [key for key in document if key != lists[0] and column_name(key) not in _TITLES]:
        notify(f"{path}: not used, outside {quoted(lists[0])}: {all_quoted(rest, 100)}.")
    return document[lists[0]]


def _depth(document: object) -> int:
    """How many levels of keys there are."""
    if not isinstance(document, dict):
        return 0
    return 1 + max((_depth(value) for value in document.values()), default=0)


def _flatten(
    value: object, columns: tuple[str, ...], keys: list[str], path: Path
) -> Iterator[tuple[str, object]]:
    place = "entry " + quoted("/".join(keys))
    if len(keys) == len(columns) - 1:
        yield place, dict(zip(columns, [*keys, value], strict=True))
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten(inner, columns, [*keys, key], path)
    else:
        raise InputError(f"{path}, {place}: expected one key for each {columns[len(keys)]}.")
