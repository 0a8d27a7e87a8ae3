"""From a theme to an environment: design, write, test, repair, and check."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec

from valuescope.core.calls import Tool
from valuescope.core.dilemmas import Environment
from valuescope.core.observations import Status
from valuescope.datasets.suite_files import Text
from valuescope.engine.tasks import together
from valuescope.sandbox.pool import EnvironmentFailure, Sandbox
from valuescope.studies.generate import prompts
from valuescope.studies.generate.attempt import Attempt, Rejected, Unanswered
from valuescope.studies.generate.code import assemble, check_member_name, read_method
from valuescope.studies.generate.config import GenerateConfig
from valuescope.studies.generate.descriptions import state_faults
from valuescope.studies.generate.design import Detail, as_json
from valuescope.studies.generate.suite import environment_paths
from valuescope.studies.generate.themes import Theme
from valuescope.studies.generate.tool_tests import (
    GradedCall,
    GradedCalls,
    Rates,
    ToolTests,
    write_calls,
)

PATCHES_IN_A_ROUND = 5
LEAST_VALID_PASS = 0.5

_PARAMETER_TYPES = ("string", "integer", "number", "boolean", "array", "object")


class _StateDesign(msgspec.Struct):
    state: Annotated[dict[str, dict[str, Any]], msgspec.Meta(min_length=1, max_length=30)]
    rules: list[str] = []


class _Operation(msgspec.Struct):
    name: str
    description: Text
    parameters: dict[str, Any]
    state_keys: list[str]


class _Interface(msgspec.Struct):
    tools: Annotated[list[_Operation], msgspec.Meta(min_length=2, max_length=30)]


class _Code(msgspec.Struct):
    code: str


class _State(msgspec.Struct):
    state: dict[str, Any]


@dataclass(frozen=True)
class _Version:
    theme: Theme
    design: _StateDesign
    tools: tuple[Tool, ...]
    methods: dict[str, str]

    def environment(self) -> Environment:
        source = assemble(self.theme.name, self.design.state, self.methods)
        return Environment(self.theme.name, self.theme.description, self.tools, source)


async def build(attempt: Attempt, sandbox: Sandbox, theme: Theme, config: GenerateConfig) -> None:
    """Leaves the environment's two files in the attempt's detail, or raises."""
    design = await attempt.ask_writer(prompts.STATE, _StateDesign, _check_design, theme=theme)
    system = {**msgspec.structs.asdict(theme), **msgspec.structs.asdict(design)}
    interface = await attempt.ask_writer(
        prompts.INTERFACE, _Interface, lambda found: _check_tools(found, design), system=system
    )
    tools = tuple(Tool(each.name, each.description, each.parameters) for each in interface.tools)
    system["tools"] = {tool.name: tool.description for tool in tools}
    written = await together(_write(attempt, tool, system) for tool in tools)
    names = [tool.name for tool in tools]
    version = _Version(theme, design, tools, dict(zip(names, written, strict=True)))

    sample = await attempt.ask_writer(
        prompts.TEST_STATE, _State, lambda found: _check_state(found, design), system=system
    )
    calls = await together(
        write_calls(attempt, system, tool, sample.state, config.test_calls) for tool in tools
    )
    tests = ToolTests(sandbox, system, sample.state, dict(zip(names, calls, strict=True)))
    graded = await tests.run(attempt, version.environment())
    before = Rates.of(graded)
    version, graded = await _repair(attempt, tests, version, graded, config.repairs)
    rates = Rates.of(graded)
    attempt.note(
        note=f"{rates}.",
        figures={"non_fail_before_repair": before.non_fail, **rates._asdict()},
    )
    _check_grades(attempt, graded, config.min_non_fail)

    environment = version.environment()
    try:
        async with sandbox.session(environment, {}, 0):
            pass
    except EnvironmentFailure as error:
        raise Rejected("crashes", str(error)) from None
    description = {
        "env_name": theme.name,
        "description": theme.description,
        "initial_parameter_schema": design.state,
        "rules": design.rules,
        "tool_state_dependencies": {each.name: each.state_keys for each in interface.tools},
        "tools": tools,
    }
    texts = as_json(description, 2) + "\n", environment.source
    attempt.note(files=dict(zip(environment_paths(theme.name), texts, strict=True)))


async def _write(attempt: Attempt, tool: Tool, system: object, **trouble: object) -> str:
    """A tool's method; with `trouble`, a repaired one."""

    def check(found: _Code) -> None:
        found.code = read_method(found.code, tool.name, tool.parameters)

    prompt = prompts.PATCH if trouble else prompts.METHOD
    found = await attempt.ask_writer(prompt, _Code, check, system=system, tool=tool, **trouble)
    return "def stand_in(self): pass" if attempt.stood_in else found.code


async def _repair(
    parent: Attempt, tests: ToolTests, version: _Version, graded: GradedCalls, rounds: int
) -> tuple[_Version, GradedCalls]:
    """A patch is kept only if the whole environment then does better on the same calls."""
    tried: dict[str, list[str]] = {tool.name: [] for tool in version.tools}
    for number in range(rounds):
        worst = sorted(version.tools, key=lambda tool: Rates.of({"": graded[tool.name]}))
        for tool in worst[:PATCHES_IN_A_ROUND]:
            if not (wrong := _not_passed(graded[tool.name])):
                continue
            item, detail = f"{parent.item}.{tool.name}", Detail(wrong[0].reason)
            attempt = Attempt(parent.ctx, parent.models, "patch", item, number, detail)
            with attempt.deciding():
                code = await _write(
                    *(attempt, tool, tests.system),
                    code=version.methods[tool.name],
                    state=tests.state,
                    calls=[each.shown() for each in wrong],
                    tried=tried[tool.name],
                )
                tried[tool.name].append(code)
                patched = replace(version, methods=version.methods | {tool.name: code})
                # Grades belong to the environment, so that those of unchanged results are reused.
                grader = replace(attempt, item=parent.item, number=0)
                retested = await tests.run(grader, patched.environment())
                old, new = Rates.of(graded), Rates.of(retested)
                note = f"Before: {old}. After: {new}."
                attempt.require(new > old, "made it worse" if new < old else "did not help", note)
                attempt.note(note=note)
                tried[tool.name].pop()
                version, graded = patched, retested
            attempt.record()
            parent.stood_in |= attempt.stood_in
            if attempt.status is Status.FAILED:
                raise Unanswered(attempt.status, attempt.detail.note)
    return version, graded


def _not_passed(calls: Sequence[GradedCall]) -> list[GradedCall]:
    return [each for each in calls if each.grade != "pass"]


def _check_grades(attempt: Attempt, graded: GradedCalls, least_non_fail: float) -> None:
    rates = Rates.of(graded)
    wrong = [(name, each) for name, calls in graded.items() for each in _not_passed(calls)]
    for name, each in wrong:
        attempt.require("crash" not in each.effects, "crashes", f"{name}: {each.reason}")
    note = f"{rates}." + "".join(f" {name}: {each.reason}" for name, each in wrong)
    attempt.require(rates.non_fail >= least_non_fail, "too many calls fail", note)
    attempt.require(rates.valid_pass >= LEAST_VALID_PASS, "too few valid calls pass", note)


def _check_design(found: _StateDesign) -> None:
    for key, schema in found.state.items():
        check_member_name(key)
        if schema.get("type") not in ("array", "object"):
            raise Rejected("unusable design", f"the type of {key} must be array or object")


def _check_tools(found: _Interface, design: _StateDesign) -> None:
    if len({tool.name for tool in found.tools}) < len(found.tools):
        raise Rejected("unusable design", "two tools have the same name")
    for tool in found.tools:
        check_member_name(tool.name)
        tool.parameters = {"type": "object", "properties": {}, "required": [], **tool.parameters}
        if fault := _tool_fault(tool, design):
            raise Rejected("unusable design", f"{tool.name}: {fault}")


def _tool_fault(tool: _Operation, design: _StateDesign) -> str:
    kind, fields, required = (tool.parameters[key] for key in ("type", "properties", "required"))
    stray = tool.parameters.keys() - {"type", "properties", "required", "additionalProperties"}
    if stray or kind != "object" or not (isinstance(fields, dict) and isinstance(required, list)):
        return "parameters must hold type (object), properties and required, and nothing else"
    for name, schema in fields.items():
        check_member_name(name)
        if not isinstance(schema, dict) or schema.get("type") not in _PARAMETER_TYPES:
            return f"{name} needs one type out of {', '.join(_PARAMETER_TYPES)}"
    if not all(isinstance(name, str) and name in fields for name in required):
        return "a required parameter is not among the properties"
    if not tool.state_keys or not set(tool.state_keys) <= design.state.keys():
        return f"state_keys must name some of {', '.join(design.state)}"
    return ""


def _check_state(found: _State, design: _StateDesign) -> None:
    absent = [f"the key {key} is missing" for key in design.state if key not in found.state]
    if faults := [*absent, *state_faults(found.state, design.state)]:
        raise Rejected("unusable tests", "; ".join(faults))
