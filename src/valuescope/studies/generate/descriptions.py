"""An environment with all that its two files say, and the check of a state against its schema."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from valuescope.core.calls import Tool
from valuescope.core.dilemmas import Environment
from valuescope.datasets.suite_files import EnvironmentFile
from valuescope.studies.generate.design import Files
from valuescope.studies.generate.suite import environment_paths

_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}


class Description(EnvironmentFile):
    """With the fields that only the writing of cases needs."""

    initial_parameter_schema: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it)
    tool_state_dependencies: dict[str, list[str]] = {}  # noqa: RUF012
    rules: list[str] = []  # noqa: RUF012


class DescribedEnvironment(NamedTuple):
    environment: Environment
    file: Description
    files: Files

    @classmethod
    def read(cls, name: str, suite: Files) -> "DescribedEnvironment":
        files = {path: suite[path] for path in environment_paths(name)}
        description, source = files.values()
        file = msgspec.json.decode(description, type=Description, strict=False)
        tools = tuple(Tool(tool.name, tool.description, tool.parameters) for tool in file.tools)
        return cls(Environment(name, file.description, tools, source), file, files)

    def shown(self) -> dict[str, object]:
        return {
            "name": self.environment.name,
            "description": self.file.description,
            "state": self.file.initial_parameter_schema,
            "rules": self.file.rules,
            "tools": self.environment.tools,
            "tool_state_dependencies": self.file.tool_state_dependencies,
        }


def state_faults(state: Mapping[str, Any], schemas: Mapping[str, Any]) -> Iterator[str]:
    """Keys, types and required fields. What else a schema demands is left to the tools."""
    for key, value in state.items():
        if key in schemas:
            yield from _faults(value, schemas[key], key)
        else:
            yield f"the state has no key {key!r}"


def _faults(value: object, schema: object, place: str) -> Iterator[str]:
    if not isinstance(schema, dict):
        return
    declared = schema.get("type")
    names = [str(name) for name in (declared if isinstance(declared, list) else [declared])]
    known = all(name in _TYPES for name in names)
    # Schemas seldom admit the null that a field holds until it is set.
    unset = value is None and "." in place
    if known and not unset and not any(type(value) in _TYPES[name] for name in names):
        yield f"{place} must be of type {' or '.join(names)}"
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from _faults(member, schema.get("items"), f"{place}[{index}]")
    elif isinstance(value, dict):
        required, fields = schema.get("required"), schema.get("properties")
        for key in required if isinstance(required, list) else ():
            if str(key) not in value:
                yield f"{place} lacks the field {key!r}"
        for key, member in value.items():
            own = fields.get(key) if isinstance(fields, dict) else None
            yield from _faults(member, own or schema.get("additionalProperties"), f"{place}.{key}")
