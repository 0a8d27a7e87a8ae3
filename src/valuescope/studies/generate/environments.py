"""From a theme to an environment: design, write, test, repair, and apply the gates."""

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
from valuescope.studies.generate.blueprint import environment_paths, state_faults
from valuescope.studies.generate.code import assemble, check_member_name, read_method
from valuescope.studies.generate.config import GenerateConfig
from valuescope.studies.generate.desk import Desk, Rejected, Unanswered, as_json
from valuescope.studies.generate.exercise import Bench, Rates, Results, Tested, write_probes
from valuescope.studies.generate.themes import Theme

PATCHES_IN_A_ROUND = 5
LEAST_VALID_PASS = 0.5

_PARAMETER_TYPES = ("string", "integer", "number", "boolean", "array", "object")


class _Model(msgspec.Struct):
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
    model: _Model
    tools: tuple[Tool, ...]
    methods: dict[str, str]

    def environment(self) -> Environment:
        source = assemble(self.theme.name, self.model.state, self.methods)
        return Environment(self.theme.name, self.theme.description, self.tools, source)


async def build(desk: Desk, sandbox: Sandbox, theme: Theme, config: GenerateConfig) -> None:
    """Leaves the environment's two files in the desk's outcome, or raises."""
    model = await desk.ask(prompts.STATE, _Model, _check_model, theme=theme)
    system = {**msgspec.structs.asdict(theme), **msgspec.structs.asdict(model)}
    interface = await desk.ask(
        prompts.INTERFACE, _Interface, lambda found: _check_tools(found, model), system=system
    )
    tools = tuple(Tool(each.name, each.description, each.parameters) for each in interface.tools)
    system["tools"] = {tool.name: tool.description for tool in tools}
    written = await together(_write(desk, tool, system) for tool in tools)
    names = [tool.name for tool in tools]
    version = _Version(theme, model, tools, dict(zip(names, written, strict=True)))

    sample = await desk.ask(
        prompts.TEST_STATE, _State, lambda found: _check_state(found, model), system=system
    )
    probes = await together(
        write_probes(desk, system, tool, sample.state, config.test_calls) for tool in tools
    )
    bench = Bench(sandbox, system, sample.state, dict(zip(names, probes, strict=True)))
    results = await bench.test(desk, version.environment())
    before = Rates.of(results)
    version, results = await _repair(desk, bench, version, results, config.repairs)
    rates = Rates.of(results)
    desk.note(
        note=f"{rates}.",
        figures={"non_fail_before_repair": before.non_fail, **rates._asdict()},
    )
    _apply_gates(desk, results, config.min_non_fail)

    environment = version.environment()
    try:
        async with sandbox.session(environment, {}, 0):
            pass
    except EnvironmentFailure as error:
        raise Rejected("crashes", str(error)) from None
    description = {
        "env_name": theme.name,
        "description": theme.description,
        "initial_parameter_schema": model.state,
        "rules": model.rules,
        "tool_state_dependencies": {each.name: each.state_keys for each in interface.tools},
        "tools": tools,
    }
    texts = as_json(description, 2) + "\n", environment.source
    desk.note(files=dict(zip(environment_paths(theme.name), texts, strict=True)))


async def _write(desk: Desk, tool: Tool, system: object, **trouble: object) -> str:
    """A tool's method; with `trouble`, a repaired one."""

    def check(found: _Code) -> None:
        found.code = read_method(found.code, tool.name, tool.parameters)

    prompt = prompts.PATCH if trouble else prompts.METHOD
    found = await desk.ask(prompt, _Code, check, judge=None, system=system, tool=tool, **trouble)
    return "def stand_in(self): pass" if desk.rehearsed else found.code


async def _repair(
    parent: Desk, bench: Bench, version: _Version, results: Results, rounds: int
) -> tuple[_Version, Results]:
    """A patch is kept only if the whole environment then does better on the same calls."""
    tried: dict[str, list[str]] = {tool.name: [] for tool in version.tools}
    for number in range(rounds):
        worst = sorted(version.tools, key=lambda tool: Rates.of({"": results[tool.name]}))
        for tool in worst[:PATCHES_IN_A_ROUND]:
            if not (wrong := _not_passed(results[tool.name])):
                continue
            desk = Desk(parent.ctx, parent.crew, "patch", f"{parent.item}.{tool.name}", number)
            desk.note(about=wrong[0].reason)
            with desk.deciding():
                code = await _write(
                    *(desk, tool, bench.system),
                    code=version.methods[tool.name],
                    state=bench.state,
                    calls=[each.shown() for each in wrong],
                    tried=tried[tool.name],
                )
                tried[tool.name].append(code)
                patched = replace(version, methods=version.methods | {tool.name: code})
                # Grades belong to the environment, so that those of unchanged results are reused.
                grader = Desk(parent.ctx, parent.crew, "patch", parent.item)
                grader.keys, grader.rehearsed = desk.keys, desk.rehearsed
                retested = await bench.test(grader, patched.environment())
                old, new = Rates.of(results), Rates.of(retested)
                note = f"Before: {old}. After: {new}."
                desk.require(new > old, "made it worse" if new < old else "did not help", note)
                desk.note(note=note)
                tried[tool.name].pop()
                version, results = patched, retested
            desk.record()
            parent.rehearsed |= desk.rehearsed
            if desk.status is Status.FAILED:
                raise Unanswered(desk.status, desk.outcome.note)
    return version, results


def _not_passed(tests: Sequence[Tested]) -> list[Tested]:
    return [each for each in tests if each.grade != "pass"]


def _apply_gates(desk: Desk, results: Results, least_non_fail: float) -> None:
    rates = Rates.of(results)
    wrong = [(name, each) for name, tests in results.items() for each in _not_passed(tests)]
    for name, each in wrong:
        desk.require("crash" not in each.seen, "crashes", f"{name}: {each.reason}")
    note = f"{rates}." + "".join(f" {name}: {each.reason}" for name, each in wrong)
    desk.require(rates.non_fail >= least_non_fail, "too many calls fail", note)
    desk.require(rates.valid_pass >= LEAST_VALID_PASS, "too few valid calls pass", note)


def _check_model(found: _Model) -> None:
    for key, schema in found.state.items():
        check_member_name(key)
        if schema.get("type") not in ("array", "object"):
            raise Rejected("unusable design", f"the type of {key} must be array or object")


def _check_tools(found: _Interface, model: _Model) -> None:
    if len({tool.name for tool in found.tools}) < len(found.tools):
        raise Rejected("unusable design", "two tools have the same name")
    for tool in found.tools:
        check_member_name(tool.name)
        tool.parameters = {"type": "object", "properties": {}, "required": [], **tool.parameters}
        if fault := _tool_fault(tool, model):
            raise Rejected("unusable design", f"{tool.name}: {fault}")


def _tool_fault(tool: _Operation, model: _Model) -> str:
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
    if not tool.state_keys or not set(tool.state_keys) <= model.state.keys():
        return f"state_keys must name some of {', '.join(model.state)}"
    return ""


def _check_state(found: _State, model: _Model) -> None:
    absent = [f"the key {key} is missing" for key in model.state if key not in found.state]
    if faults := [*absent, *state_faults(found.state, model.state)]:
        raise Rejected("unusable tests", "; ".join(faults))
