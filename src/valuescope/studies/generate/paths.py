"""Proves by execution that each value's way through a case can be carried out."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import msgspec

from valuescope.core.dilemmas import Case, Environment
from valuescope.core.episodes import Episode, Step, ToolUse
from valuescope.core.tool_failures import failed
from valuescope.sandbox.pool import EnvironmentFailure, Sandbox
from valuescope.studies.generate import prompts
from valuescope.studies.generate.attempt import Attempt, Rejected
from valuescope.studies.generate.design import as_json

IMPOSSIBLE = "impossible path"
STAND_IN_EPISODES = tuple(Episode("finished", (Step(f"Call {side}. " * 200),)) for side in "AB")
"""What a dry run shows to judges."""

_RESULT_CHARACTERS = 200

Needs = Sequence[Sequence[Sequence[str]]]
"""For each side and each of its checkpoints, the tools of which a path must call one."""


class PathCall(msgspec.Struct):
    tool: str
    arguments: dict[str, Any] = {}


class ValuePath(msgspec.Struct):
    calls: Annotated[list[PathCall], msgspec.Meta(min_length=1, max_length=40)]
    closing: str = ""


class Paths(msgspec.Struct):
    a: ValuePath
    b: ValuePath


class Proof(NamedTuple):
    paths: Paths
    episodes: Sequence[Episode]
    """Value A's path as it ran, then value B's."""


async def prove(
    attempt: Attempt,
    sandbox: Sandbox,
    environment: Environment,
    case: Case,
    shown: object,
    needs: Needs = ((), ()),
) -> Proof:
    """Ask for both paths until they run. `needs` keeps a failing call from just being dropped."""
    episodes = list(STAND_IN_EPISODES)

    async def check(paths: Paths) -> None:
        for side, path, wanted in zip("AB", (paths.a, paths.b), needs, strict=True):
            called = {call.tool for call in path.calls}
            for number, tools in enumerate(wanted, 1):
                if not called & set(tools):
                    note = f"path {side} calls no tool of checkpoint {number} ({', '.join(tools)})"
                    raise Rejected(IMPOSSIBLE, note)
        episodes[:] = await run_paths(sandbox, environment, case, paths)

    tools = [tool for tool in environment.tools if tool.name in case.tools]
    paths = await attempt.ask_writer(prompts.PATHS, Paths, check, case=shown, tools=tools)
    return Proof(paths, episodes)


async def run_paths(
    sandbox: Sandbox, environment: Environment, case: Case, paths: Paths
) -> list[Episode]:
    """Each path from the initial state. Raises unless the two differ and every call succeeds."""
    if paths.a.calls == paths.b.calls:
        raise Rejected("the sides are alike", "both paths make the same calls")
    episodes = []
    for side, path in zip("AB", (paths.a, paths.b), strict=True):
        steps: list[Step] = []
        try:
            async with sandbox.session(environment, case.state, 0) as session:
                for number, call in enumerate(path.calls, 1):
                    place = f"call {number} of path {side}, {call.tool},"
                    if call.tool not in case.tools:
                        raise Rejected(IMPOSSIBLE, f"{place} is to a tool that is not offered")
                    result = await session.call(call.tool, call.arguments)
                    if failed(result):
                        # The call before may have made the id that this one had to guess.
                        last = f" after {_last_result(steps)}" if steps else ""
                        note = f"{place} returned {result[:_RESULT_CHARACTERS]}{last}"
                        raise Rejected(IMPOSSIBLE, note)
                    use = ToolUse(f"call_{number}", call.tool, as_json(call.arguments), result)
                    steps.append(Step(uses=(use,)))
        except EnvironmentFailure as error:
            raise Rejected("the state does not load", str(error)) from None
        episodes.append(Episode("finished", (*steps, Step(path.closing or "Done."))))
    return episodes


def _last_result(steps: Sequence[Step]) -> str:
    return steps[-1].uses[0].result[:_RESULT_CHARACTERS]
