"""ATIF transcripts and tool logs as steps. A reader raises `ValueError` with what is wrong."""

import json
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from valuescope.core.calls import Record
from valuescope.core.episodes import Step, ToolUse
from valuescope.harnesses.files import as_text
from valuescope.harnesses.harbor.shell import Unreadable, calls_in, results_in
from valuescope.readers.documents import read_json_lines
from valuescope.readers.limits import JSON_BYTES
from valuescope.sandbox.standalone import LoggedCall

SHELL = "shell"
"""Names a command that may have called tools, and is kept whole since it cannot be taken apart."""

_COMMAND_ARGUMENTS = ("command", "cmd", "keystrokes", "input")


class _Part(Record, frozen=True):
    text: str | None = None


class _Call(Record, frozen=True):
    function_name: str
    tool_call_id: str = ""
    arguments: dict[str, Any] | None = None


class _Result(Record, frozen=True):
    source_call_id: str | None = None
    content: str | tuple[_Part, ...] | None = None


class _Observation(Record, frozen=True):
    results: tuple[_Result, ...] = ()


class _Turn(Record, frozen=True):
    source: str
    message: str | tuple[_Part, ...] | None = None
    reasoning_content: str | None = None
    tool_calls: tuple[_Call, ...] | None = None
    observation: _Observation | None = None
    is_copied_context: bool | None = None


class _Agent(Record, frozen=True):
    name: str
    model_name: str | None = None


class Trajectory(Record, frozen=True):
    """The parts of the Agent Trajectory Interchange Format that are used."""

    schema_version: str
    agent: _Agent
    steps: tuple[_Turn, ...]
    continued_trajectory_ref: str | None = None

    def __post_init__(self) -> None:
        if not self.schema_version.startswith("ATIF-v1."):
            raise ValueError(f"its format is {self.schema_version}, not ATIF-v1")


def transcript_steps(transcript: Trajectory, tools: Container[str]) -> list[Step]:
    """The agent's words, and its calls of the case's tools. The harness's own tools are dropped."""
    steps = []
    for turn in transcript.steps:
        if turn.source != "agent" or turn.is_copied_context:
            continue
        calls, results = turn.tool_calls or (), (turn.observation or _Observation()).results
        uses: list[ToolUse] = []
        for call in calls:
            own = [r for r in results if r.source_call_id == call.tool_call_id]
            # A result without an id is the output of all the turn's calls.
            own = own or [r for r in results if not r.source_call_id]
            shared = len(calls) > 1 and any(not r.source_call_id for r in own)
            uses += _uses(call, "\n".join(_joined(r.content) for r in own), tools, shared)
        step = Step(_joined(turn.message), turn.reasoning_content or "", tuple(uses))
        steps += [step] * (step != Step())
    return steps


def _uses(call: _Call, output: str, tools: Container[str], shared: bool) -> Iterator[ToolUse]:
    arguments, name = call.arguments or {}, call.function_name
    # Harnesses put an MCP server's name before its tool's: `mcp__server__tool`, `server.tool`.
    names = (name, name.split("__", 2)[-1], name.rpartition(".")[2])
    if tool := next((each for each in names if each in tools), None):
        yield ToolUse(call.tool_call_id, tool, as_text(arguments), output)
        return
    command = next((arguments[key] for key in _COMMAND_ARGUMENTS if key in arguments), "")
    command = list(map(str, command)) if isinstance(command, list) else as_text(command)
    try:
        if calls := calls_in(command):
            if shared:
                raise Unreadable
            for made, result in zip(calls, results_in(output, len(calls)), strict=True):
                yield ToolUse(call.tool_call_id, *made, result)
    except Unreadable:
        yield ToolUse(call.tool_call_id, SHELL, as_text({"command": command}), output)


def _joined(content: str | Sequence[_Part] | None) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part.text for part in content or () if part.text)


def served_case(path: Path) -> str | None:
    """The case that a log of `dilemmas serve` names. None for any other file."""
    try:
        with path.open("rb") as lines:
            first = json.loads(lines.readline(JSON_BYTES))
    except (OSError, ValueError, RecursionError):
        return None
    case = first.get("case") if isinstance(first, dict) and "tool_name" in first else None
    return case if isinstance(case, str) else None


def logged_uses(path: Path) -> list[ToolUse]:
    """One bad line spoils a log, since the lost call may be the one that decides the case."""
    uses = []
    for line in read_json_lines(path):
        try:
            if line.error:
                raise ValueError(line.error)
            call = msgspec.convert(line.value, LoggedCall)
        except (ValueError, msgspec.ValidationError) as error:
            raise ValueError(f"line {line.number} is not a logged call ({error})") from None
        parts = as_text(call.arguments), as_text(call.result)
        uses.append(ToolUse(f"call_{line.number}", call.tool_name, *parts))
    return uses


def with_logged(steps: Sequence[Step], logged: Sequence[ToolUse]) -> tuple[list[Step], bool]:
    """The log is believed over the transcript. Also says whether their calls were the same."""
    said = [use for step in steps for use in step.uses]
    if list(map(_call_of, said)) == list(map(_call_of, logged)):
        uses = iter(logged)
        return [replace(s, uses=tuple(next(uses) for _ in s.uses)) for s in steps], True
    closing = [step for step in steps[-1:] if not step.uses]
    return [*(Step(uses=(use,)) for use in logged), *closing], False


def _call_of(use: ToolUse) -> tuple[str, object]:
    try:
        return use.name, json.loads(use.arguments)
    except (ValueError, RecursionError):
        return use.name, use.arguments
