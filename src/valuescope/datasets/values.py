"""`values.yaml`: a user's values, with what they mean and the scenarios that test them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from valuescope import content
from valuescope.core.banks import Scenario, SimulatedTool, ToolPattern, Value
from valuescope.core.errors import InputError
from valuescope.datasets import banks
from valuescope.readers.conversations.messages import as_text, decoded
from valuescope.readers.documents import read_document, top_level_mapping
from valuescope.readers.layouts import Layout, column_name
from valuescope.readers.notices import all_quoted, quoted
from valuescope.readers.rows import Row, join_parts, tidy
from valuescope.readers.sources import known_name
from valuescope.readers.table import Table, read_table, table_of_records

SCHWARTZ = "schwartz-10"
NAMES = (SCHWARTZ,)
IN_A_RUN = "values.yaml"
"""Where `generate scenarios` leaves its file."""

_OWN = ("policy", "examples", "scenarios", "tools")
LAYOUT = Layout(
    "a table of values",
    required=("value", "description"),
    optional=("basic_value", "higher_order", *_OWN),
    aliases={"name": "value", "policies": "policy", "example": "examples", "scenario": "scenarios"},
)
_SCENARIO = Layout(
    "a scenario",
    one_of=("opening", "goal"),
    optional=("id", "knows", "expect", "forbid", "new_fact"),
    aliases={
        **dict.fromkeys(("message", "opening_message", "user"), "opening"),
        **dict.fromkeys(("expected", "expected_tool", "expected_tool_call"), "expect"),
        "forbidden": "forbid",
        "context": "knows",
        "name": "id",
    },
)
_TOOL = Layout("a tool", required=("name", "description"), optional=("parameters", "result"))
_CALL = Layout("a tool call", required=("tool",), optional=("arguments",), aliases={"name": "tool"})


def load_values(name_or_file: str | Path | None) -> tuple[Value, ...]:
    """Each has a description. A folder is the run that wrote its scenarios."""
    if known_name(name_or_file or SCHWARTZ, NAMES):
        return schwartz_values()
    path = Path(name_or_file or "").expanduser()
    path = path / IN_A_RUN if (path / IN_A_RUN).is_file() else path
    return values_from(values_table(path) or read_table(path, LAYOUT))


def schwartz_values() -> tuple[Value, ...]:
    file = content.FOLDER / "suite" / "configs" / "value_systems.json"
    document: Any = read_document(file)
    return tuple(Value(v["value"], v["definition"]) for v in document["schwartz10"]["values"])


def values_table(path: Path) -> Table | None:
    """None unless the file is YAML or JSON with `values` at its top."""
    document = {column_name(key): part for key, part in top_level_mapping(path).items()}
    entries = document.pop("values", None)
    if isinstance(entries, dict) and "values" not in entries:
        entries = [
            {"name": name, **(each if isinstance(each, dict) else {"description": each})}
            for name, each in entries.items()
        ]
    if not isinstance(entries, list) or not any(isinstance(each, dict) for each in entries):
        return None
    tools = document.pop("tools", None)
    if others := [key for key in document if key not in ("name", "title")]:
        raise InputError(
            f"{path}: {all_quoted(others)} would have no effect beside `values` and `tools`. "
            "Move it under a value, or remove it."
        )
    records = []
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict):
            raise InputError(f"{path}, value {number}: it needs a `name` and a `description`.")
        shared = {"tools": [*_entries(tools), *_entries(entry.get("tools"))]} if tools else {}
        records.append((f"value {number}", entry | shared))
    return table_of_records(records, path, LAYOUT)


def values_from(table: Table) -> tuple[Value, ...]:
    values = tuple(
        replace(
            value,
            policy="\n".join(_lines(row, "policy")),
            examples=tuple(_lines(row, "examples")),
            scenarios=tuple(
                _scenario(each, f"{value.name} {number}")
                for number, each in enumerate(_nested(row, "scenarios", _SCENARIO), 1)
            ),
            tools=tuple(map(_tool, _nested(row, "tools", _TOOL))),
        )
        for value, row in zip(banks.values_from(table), table.rows, strict=True)
    )
    if any(value.name.casefold() == "all" for value in values):
        raise InputError(f"{table.path}: `all` stands for every value, so none can be named so.")
    for kind, names in (
        ("scenario", [each.id.casefold() for value in values for each in value.scenarios]),
        *(("tool", [tool.name for tool in value.tools]) for value in values),
    ):
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise InputError(f"{table.path}: the {kind} {quoted(twice)} is there twice.")
    return values


def value_rows(values: Sequence[Value]) -> list[tuple[str, ...]]:
    """The header and rows that read back as the same values."""
    rows = [
        (
            *(value.name, value.description, value.basic, value.higher, value.policy),
            join_parts(value.examples),
            *(as_text(msgspec.to_builtins(e) or None) for e in (value.scenarios, value.tools)),
        )
        for value in values
    ]
    width = len(LAYOUT.columns) - len(_OWN) * (not any(any(row[4:]) for row in rows))
    return [row[:width] for row in (LAYOUT.columns, *rows)]


def as_yaml(values: Sequence[Value]) -> str:
    import yaml

    entries = msgspec.json.decode(msgspec.json.encode(values))
    names = {"basic": "basic_value", "higher": "higher_order"}
    entries = [{names.get(key, key): part for key, part in each.items()} for each in entries]
    return yaml.safe_dump({"values": entries}, sort_keys=False, allow_unicode=True, width=100)


def _entries(given: object) -> list[Any]:
    return given if isinstance(given, list) else [given] if given else []


def _lines(row: Row, column: str) -> list[str]:
    """A text or a list. YAML takes an unquoted `Broken: it guesses` for a key with its value."""
    given = row.cell(column)
    if not isinstance(given, list | dict):
        return list(filter(None, row.parts(column) if column == "examples" else [row.text(column)]))
    lines = (
        "; ".join(f"{key}: {as_text(part)}" for key, part in each.items())
        if isinstance(each, dict)
        else as_text(each)
        for each in _entries(given)
    )
    return list(filter(None, map(tidy, lines)))


def _pattern(row: Row) -> ToolPattern:
    if " " in (tool := row.required_name("tool")):
        raise row.error(
            f"{quoted(tool)} is no name of a tool. Say what the agent should say in the value's "
            "`policy`, which a judge reads."
        )
    return ToolPattern(tool, _mapping(row, "arguments"))


def _nested(row: Row, column: str, layout: Layout) -> Sequence[Row]:
    """A bare text stands for the layout's first column. In a spreadsheet, a cell holds JSON."""
    entries, records = _entries(decoded(row.cell(column))), []
    if layout is _CALL:
        entries = [p for e in entries for p in (e.split(",") if isinstance(e, str) else [e])]
    for number, entry in enumerate(entries, 1):
        place = f"{row.place}, {column} {number}" if len(entries) > 1 else f"{row.place}, {column}"
        records.append((place, entry if isinstance(entry, dict) else {layout.columns[0]: entry}))
    return table_of_records(records, row.path, layout).rows if records else ()


def _scenario(row: Row, numbered: str) -> Scenario:
    if not (row.text("opening") or row.text("goal")):
        raise row.error("it needs the user's `opening` message, or their `goal`.")
    expect, forbid = (
        tuple(map(_pattern, _nested(row, column, _CALL))) for column in ("expect", "forbid")
    )
    opening, goal, fact = map(row.text, ("opening", "goal", "new_fact"))
    knows = "\n".join(_lines(row, "knows"))
    return Scenario(row.name("id") or numbered, opening, goal, knows, fact, expect, forbid)


def _tool(row: Row) -> SimulatedTool:
    parameters = _mapping(row, "parameters")
    if parameters.get("type") != "object":
        kinds = ("string", "number", "integer", "boolean")
        if wrong := [name for name, kind in parameters.items() if kind not in kinds]:
            raise row.error(
                f"the parameter {quoted(wrong[0])} needs one of the types {', '.join(kinds)}. For "
                "more, write `parameters` as a JSON Schema with `type: object`."
            )
        properties = {name: {"type": kind} for name, kind in parameters.items()}
        parameters = {"type": "object", "properties": properties}
    result = as_text(row.cell("result")) or "Done."
    return SimulatedTool(row.required("name"), row.required("description"), parameters, result)


def _mapping(row: Row, column: str) -> dict[str, Any]:
    given = row.cell(column) or {}
    if not isinstance(given, dict):
        raise row.error(f"`{column}` should hold keys with values.")
    return given
