"""YAML without its surprises: `No` is not false, `010` is not 8, and no tag runs code.

Values are built from the parser's events, so that limits apply before anything large exists.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import yaml

from valuescope.core.errors import InputError
from valuescope.core.text import well_formed
from valuescope.readers import limits
from valuescope.readers.notices import quoted

_NULLS = ("", "~", "null", "Null", "NULL")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_FRACTION = re.compile(r"-?[0-9]+\.[0-9]+")
_ANY_INTEGER = re.compile(r"[+-]?(0|[1-9][0-9]{0,30}(_[0-9]{3}){0,9})")
_ANY_FRACTION = re.compile(
    r"[+-]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+)"
)
_NEITHER_TEXT_NOR_VALUE = re.compile(r"yes|no|on|off|[+-]?[0-9]+(,[0-9]+)?", re.IGNORECASE)
# What stands under this key goes to a server as it is, so nobody can convert it later.
_PASSED_ON = re.compile("request|parameters|extra[_ -]body", re.IGNORECASE)
# Text copied from a web page has no-break spaces, which YAML takes for part of a word.
_SPACES = " \xa0\u2007\u202f"
_AROUND_SYNTAX = re.compile(
    rf"(^[{_SPACES}-]*|[{{,][{_SPACES}]?)[\w-]+:[{_SPACES}]+|^[{_SPACES}-]+|[{_SPACES}]#",
    re.MULTILINE,
)
_AS_SPACE = str.maketrans(_SPACES, " " * len(_SPACES))
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")
_BYTES_PER_VALUE = 16


class _Node(NamedTuple):
    value: object
    size: int
    """Roughly its bytes with every alias written out."""
    depth: int = 0


def parse_yaml(text: str, path: Path, *, as_text: bool = False) -> object:
    """With `as_text`, every scalar but null stays as it was written."""
    if len(text) > limits.YAML_BYTES:
        limit = limits.megabytes(limits.YAML_BYTES)
        raise InputError(f"{path} is larger than the limit of {limit} for YAML; use JSON or CSV.")
    text = _AROUND_SYNTAX.sub(lambda found: found[0].translate(_AS_SPACE), text)
    events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    builder = _Builder(path, events, as_text, {})
    documents = []
    try:
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = builder.node(next(events), 1).value
                if value is not None:
                    documents.append(value)
                if len(documents) > 1:
                    raise builder.error(event, "a second document starts; remove the `---`")
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_fault(error, text, path)) from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {str(error).splitlines()[0]}.") from None
    return documents[0] if documents else None


@dataclass(frozen=True)
class _Builder:
    path: Path
    events: Iterator[yaml.Event]
    as_text: bool
    anchors: dict[str, _Node]
    passed_on: bool = False

    def node(self, event: yaml.Event, level: int) -> _Node:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(event, f"*{event.anchor} names no complete value above it")
            node = self.anchors[event.anchor]
            self.check_depth(event, level + node.depth - 1)
            return node
        tag = getattr(event, "tag", None)
        if tag and tag not in _TEXT_TAGS:
            raise self.error(event, f"the tag {quoted(tag)} is not supported; quote or remove it")
        if isinstance(event, yaml.ScalarEvent):
            node = _Node(self.scalar(event), _BYTES_PER_VALUE + len(event.value))
        else:
            self.check_depth(event, level)
            node = self.collection(event, level)
        if anchor := getattr(event, "anchor", None):
            self.anchors[anchor] = node
        return node

    def scalar(self, event: yaml.ScalarEvent) -> object:
        text = _text(event)
        if event.style or event.tag:
            return text
        text = text.strip()
        if text in _NULLS:
            return None
        if self.as_text:
            return text
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        if _INTEGER.fullmatch(text):
            return int(text)
        if _FRACTION.fullmatch(text) and repr(float(text)) == text:
            return float(text)
        return self.for_a_server(event, text) if self.passed_on else text

    def for_a_server(self, event: yaml.Event, text: str) -> object:
        if _ANY_INTEGER.fullmatch(text):
            return int(text)
        if _ANY_FRACTION.fullmatch(text) and math.isfinite(float(text)):
            return float(text)
        if _NEITHER_TEXT_NOR_VALUE.fullmatch(text):
            cause = "write true, false or a number such as 1.5, or put quotes around text"
            raise self.error(event, f"{quoted(text)} goes to a server, and is ambiguous; {cause}")
        return text

    def collection(self, start: yaml.Event, level: int) -> _Node:
        is_mapping = isinstance(start, yaml.MappingStartEvent)
        in_braces = getattr(start, "flow_style", False)
        entries: dict[str, object] = {}
        values: list[object] = []
        size, depth = _BYTES_PER_VALUE, 0
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            if is_mapping:
                key = self.key(event, entries)
                builder = replace(self, passed_on=True) if _PASSED_ON.fullmatch(key) else self
                child = builder.node(value_event := next(self.events), level + 1)
                if in_braces and child.value is None and getattr(value_event, "value", None) == "":
                    # In `{text: Yes, please}`, YAML takes `please` for a key.
                    cause = f"{quoted(key)} has no value; put quotes around text that has a comma"
                    raise self.error(event, cause)
                entries[key] = child.value
                size += len(key)
            else:
                child = self.node(event, level + 1)
                values.append(child.value)
            size, depth = size + child.size, max(depth, child.depth)
            if size > limits.JSON_BYTES:
                limit = limits.megabytes(limits.JSON_BYTES)
                raise self.error(event, f"aliases expand to more than the limit of {limit}")
        return _Node(self.merged(start, entries) if is_mapping else values, size, depth + 1)

    def key(self, event: yaml.Event, entries: dict[str, object]) -> str:
        if not isinstance(event, yaml.ScalarEvent):
            raise self.error(event, "a key must be plain text; quote text that has braces")
        key = _text(event).strip()
        if key in entries:
            raise self.error(event, f"the key {quoted(key)} appears twice")
        return key

    def merged(self, start: yaml.Event, entries: dict[str, object]) -> dict[str, object]:
        """Apply the merge key `<<`: a mapping's own entries win, then the earlier source."""
        sources = entries.pop("<<", [])
        for source in sources if isinstance(sources, list) else [sources]:
            if not isinstance(source, dict):
                raise self.error(start, "`<<` must name a mapping")
            for key, value in source.items():
                entries.setdefault(key, value)
        return entries

    def check_depth(self, event: yaml.Event, depth: int) -> None:
        if depth > limits.NESTING:
            raise self.error(event, limits.TOO_DEEP)

    def error(self, event: yaml.Event, cause: str) -> InputError:
        line = event.start_mark.line + 1 if event.start_mark else 1
        return InputError(f"{self.path}, line {line}: {cause}.")


def _text(event: yaml.ScalarEvent) -> str:
    return well_formed(event.value).replace("\0", "")


def _syntax_fault(error: yaml.MarkedYAMLError, text: str, path: Path) -> str:
    index = error.problem_mark.line if error.problem_mark else 0
    line = "".join(text.split("\n")[index : index + 1])
    if text.lstrip().startswith("```"):
        cause = "remove the code fence"
    elif re.match(r" *\t", line):
        cause = "indent with spaces, not tabs"
    elif "nesting depth" in str(error.problem):
        cause = limits.TOO_DEEP
    elif "mapping values" in str(error.problem):
        cause = "check the indentation, and put quotes around text that has a colon"
    else:
        cause = " ".join(filter(None, (error.problem, error.context)))
    return f"{path}, line {index + 1}: not valid YAML: {cause}."
