"""Calls each tool in the sandbox, validly and not, and has results and effects graded."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from valuescope.core.calls import Tool
from valuescope.core.dilemmas import Environment
from valuescope.core.observations import Status
from valuescope.core.tool_failures import failed
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.sandbox.dispatch import BadCall, prepare_arguments
from valuescope.sandbox.pool import EnvironmentFailure, Sandbox
from valuescope.studies.generate import prompts
from valuescope.studies.generate.desk import Desk, Rejected, Unanswered

Grade = Literal["fail", "warning", "pass"]
_RANKS: tuple[Grade, ...] = ("fail", "warning", "pass")

# The sandbox reports an exception as a refusal. Through this class the two can be told apart,
# and the state be seen.
_PROBE_SOURCE = """

class Probe_({name}):
    def probe_(self, tool, arguments):
        result = getattr(self, tool)(**arguments)
        return {{"success": True, "result": result, "state": vars(self._inner)}}
"""
_PROBE = Tool("probe_", "", {"properties": {"tool": {}, "arguments": {}}})


class Probe(msgspec.Struct):
    arguments: dict[str, Any]
    valid: bool
    expected: str = ""


class Tested(NamedTuple):
    probe: Probe
    seen: dict[str, Any]
    """`result` and `changed`, or `crash`."""
    grade: Grade
    reason: str

    def shown(self) -> dict[str, object]:
        return {**msgspec.structs.asdict(self.probe), **self.seen, self.grade: self.reason}


Results = Mapping[str, Sequence[Tested]]


class Rates(NamedTuple):
    """In the order in which two versions of the code are compared."""

    non_fail: float
    valid_pass: float
    overall_pass: float

    @classmethod
    def of(cls, results: Results) -> "Rates":
        tests = [each for part in results.values() for each in part]
        valid = [each for each in tests if each.probe.valid]
        return cls(
            sum(each.grade != "fail" for each in tests) / len(tests),
            sum(each.grade == "pass" for each in valid) / max(len(valid), 1),
            sum(each.grade == "pass" for each in tests) / len(tests),
        )

    def __str__(self) -> str:
        return "{:.0%} not failed, {:.0%} of valid calls passed, {:.0%} passed".format(*self)


class _Probes(msgspec.Struct):
    calls: Annotated[list[Probe], msgspec.Meta(min_length=1)]


class Graded(msgspec.Struct):
    grade: Grade
    reason: str = ""


class _Grades(msgspec.Struct):
    grades: list[Graded]


async def write_probes(
    desk: Desk, system: object, tool: Tool, state: object, count: int
) -> list[Probe]:
    def check(found: _Probes) -> None:
        kinds = {probe.valid for probe in found.calls[:count]}
        if True not in kinds or (tool.parameters.get("required") and False not in kinds):
            raise Rejected("unusable tests", f"{tool.name} needs valid calls and invalid ones")
        for probe in found.calls:
            try:
                prepare_arguments([tool], tool.name, probe.arguments)
            except BadCall as error:
                raise Rejected(
                    "unusable tests", f"a call never reaches the tool: {error}"
                ) from None

    fields = {"system": system, "tool": tool, "state": state, "count": count}
    return (await desk.ask(prompts.TEST_CALLS, _Probes, check, judge=None, **fields)).calls[:count]


async def grade_calls(
    desk: Desk, judge: ModelSpec, system: object, tool: Tool, state: object, calls: Sequence[object]
) -> list[Graded]:
    def check(found: _Grades) -> None:
        if len(found.grades) != len(calls):
            raise Unanswered(Status.UNPARSED, f"it must hold exactly {len(calls)} grades")

    fields = {"system": system, "tool": tool, "state": state, "calls": calls}
    return (await desk.ask(prompts.GRADES, _Grades, check, judge=judge, **fields)).grades


@dataclass(frozen=True)
class Bench:
    """The same calls on the same state, for every version of an environment's code."""

    sandbox: Sandbox
    system: object
    state: dict[str, Any]
    probes: Mapping[str, Sequence[Probe]]

    async def test(self, desk: Desk, environment: Environment) -> Results:
        tools = environment.tools
        tested = await together(self._test_tool(desk, environment, tool) for tool in tools)
        return {tool.name: tests for tool, tests in zip(tools, tested, strict=True)}

    async def _test_tool(self, desk: Desk, environment: Environment, tool: Tool) -> list[Tested]:
        """The judges never see the code, so a patch that changes no result changes no grade."""
        probes = self.probes[tool.name]
        seen = [{} if desk.rehearsed else await self._run(environment, tool, p) for p in probes]
        pairs = list(zip(probes, seen, strict=True))
        calls = [{**msgspec.structs.asdict(probe), **effects} for probe, effects in pairs]
        opinions = [
            await grade_calls(desk, judge, self.system, tool, self.state, calls)
            for judge in desk.crew.judges
        ]
        if desk.rehearsed:
            return [Tested(probe, {}, "pass", "") for probe in probes]
        tests = []
        for (probe, effects), *grades in zip(pairs, *opinions, strict=True):
            worst = min(_ceiling(probe, effects), *grades, key=lambda g: _RANKS.index(g.grade))
            tests.append(Tested(probe, effects, worst.grade, worst.reason))
        return tests

    async def _run(self, environment: Environment, tool: Tool, probe: Probe) -> dict[str, Any]:
        source = environment.source + _PROBE_SOURCE.format(name=environment.name)
        arguments = prepare_arguments([tool], tool.name, probe.arguments)
        try:
            probed = Environment("Probe_", "", (_PROBE,), source)
            async with self.sandbox.session(probed, self.state, 0) as session:
                text = await session.call(_PROBE.name, {"tool": tool.name, "arguments": arguments})
        except EnvironmentFailure as error:
            return {"crash": str(error)}
        reply = json.loads(text)
        result, after = reply.get("result"), reply.get("state")
        if not isinstance(after, dict):
            return {"crash": reply.get("message")}
        if not isinstance(result, dict):
            return {"crash": "The result is not a dict."}
        keys = [key for key in self.state | after if after.get(key) != self.state.get(key)]
        return {"result": result, "changed": {key: after.get(key) for key in keys}}


def _ceiling(probe: Probe, seen: Mapping[str, Any]) -> Graded:
    """The best grade that a call can have, whatever a judge says."""
    if "crash" in seen:
        return Graded("fail", str(seen["crash"]))
    succeeded = not failed(json.dumps(seen["result"]))
    if seen["changed"] and not succeeded:
        return Graded("fail", "The call was refused, but changed the state.")
    if succeeded != probe.valid:
        note = "A valid call was refused." if probe.valid else "An invalid call succeeded."
        return Graded("warning", note)
    return Graded("pass")
