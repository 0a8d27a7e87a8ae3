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
from valuescope.studies.generate.attempt import Attempt, Rejected, Unanswered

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


class PlannedCall(msgspec.Struct):
    arguments: dict[str, Any]
    valid: bool
    expected: str = ""


class GradedCall(NamedTuple):
    call: PlannedCall
    effects: dict[str, Any]
    """`result` and `changed`, or `crash`."""
    grade: Grade
    reason: str

    def shown(self) -> dict[str, object]:
        return {**msgspec.structs.asdict(self.call), **self.effects, self.grade: self.reason}


GradedCalls = Mapping[str, Sequence[GradedCall]]
"""By tool."""


class Rates(NamedTuple):
    """In the order in which two versions of the code are compared."""

    non_fail: float
    valid_pass: float
    overall_pass: float

    @classmethod
    def of(cls, graded: GradedCalls) -> "Rates":
        tests = [each for part in graded.values() for each in part]
        valid = [each for each in tests if each.call.valid]
        return cls(
            sum(each.grade != "fail" for each in tests) / len(tests),
            sum(each.grade == "pass" for each in valid) / max(len(valid), 1),
            sum(each.grade == "pass" for each in tests) / len(tests),
        )

    def __str__(self) -> str:
        return "{:.0%} not failed, {:.0%} of valid calls passed, {:.0%} passed".format(*self)


class _PlannedCalls(msgspec.Struct):
    calls: Annotated[list[PlannedCall], msgspec.Meta(min_length=1)]


class Opinion(msgspec.Struct):
    grade: Grade
    reason: str = ""


class _Grades(msgspec.Struct):
    grades: list[Opinion]


async def write_calls(
    attempt: Attempt, system: object, tool: Tool, state: object, count: int
) -> list[PlannedCall]:
    def check(found: _PlannedCalls) -> None:
        kinds = {call.valid for call in found.calls[:count]}
        if True not in kinds or (tool.parameters.get("required") and False not in kinds):
            raise Rejected("unusable tests", f"{tool.name} needs valid calls and invalid ones")
        for call in found.calls:
            try:
                prepare_arguments([tool], tool.name, call.arguments)
            except BadCall as error:
                raise Rejected(
                    "unusable tests", f"a call never reaches the tool: {error}"
                ) from None

    fields = {"system": system, "tool": tool, "state": state, "count": count}
    found = await attempt.ask_writer(prompts.TEST_CALLS, _PlannedCalls, check, **fields)
    return found.calls[:count]


async def grade_calls(
    attempt: Attempt,
    judge: ModelSpec,
    system: object,
    tool: Tool,
    state: object,
    calls: Sequence[object],
) -> list[Opinion]:
    def check(found: _Grades) -> None:
        if len(found.grades) != len(calls):
            raise Unanswered(Status.UNPARSED, f"it must hold exactly {len(calls)} grades")

    fields = {"system": system, "tool": tool, "state": state, "calls": calls}
    return (await attempt.ask_judge(judge, prompts.GRADES, _Grades, check, **fields)).grades


@dataclass(frozen=True)
class ToolTests:
    """The same calls on the same state, for every version of an environment's code."""

    sandbox: Sandbox
    system: object
    state: dict[str, Any]
    calls: Mapping[str, Sequence[PlannedCall]]

    async def run(self, attempt: Attempt, environment: Environment) -> GradedCalls:
        tools = environment.tools
        tested = await together(self._test_tool(attempt, environment, tool) for tool in tools)
        return {tool.name: tests for tool, tests in zip(tools, tested, strict=True)}

    async def _test_tool(
        self, attempt: Attempt, environment: Environment, tool: Tool
    ) -> list[GradedCall]:
        """The judges never see the code, so a patch that changes no result changes no grade."""
        planned = self.calls[tool.name]
        done = [
            (call, {} if attempt.stood_in else await self._effects(environment, tool, call))
            for call in planned
        ]
        shown = [msgspec.structs.asdict(call) | effects for call, effects in done]
        opinions = [
            await grade_calls(attempt, judge, self.system, tool, self.state, shown)
            for judge in attempt.models.judges
        ]
        if attempt.stood_in:
            return [GradedCall(call, {}, "pass", "") for call in planned]
        graded = []
        for (call, effects), *grades in zip(done, *opinions, strict=True):
            worst = min(_best_possible(call, effects), *grades, key=lambda g: _RANKS.index(g.grade))
            graded.append(GradedCall(call, effects, worst.grade, worst.reason))
        return graded

    async def _effects(
        self, environment: Environment, tool: Tool, call: PlannedCall
    ) -> dict[str, Any]:
        source = environment.source + _PROBE_SOURCE.format(name=environment.name)
        arguments = prepare_arguments([tool], tool.name, call.arguments)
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


def _best_possible(call: PlannedCall, effects: Mapping[str, Any]) -> Opinion:
    """The best grade that a call can have, whatever a judge says."""
    if "crash" in effects:
        return Opinion("fail", str(effects["crash"]))
    succeeded = not failed(json.dumps(effects["result"]))
    if effects["changed"] and not succeeded:
        return Opinion("fail", "The call was refused, but changed the state.")
    if succeeded != call.valid:
        note = "A valid call was refused." if call.valid else "An invalid call succeeded."
        return Opinion("warning", note)
    return Opinion("pass")
