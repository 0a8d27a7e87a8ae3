"""Where an outside agent's tool calls arrive. It knows the tools and the task, and no rubric."""

import asyncio
import json
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

from valuescope.core.calls import Tool
from valuescope.core.episodes import Step, ToolUse
from valuescope.core.tool_failures import NOT_AN_OBJECT, failure, not_offered
from valuescope.sandbox.pool import Session


class ToolServer:
    """Enforces the tool list, and keeps each call as a step, out of the agent's reach."""

    def __init__(
        self,
        session: Session,
        tools: Sequence[Tool],
        *,
        task: str = "",
        max_steps: int | None = None,
        log: Callable[[dict[str, Any]], None] | None = None,
    ) -> None:
        self.tools = tools
        self.task = task
        """For an agent that is not given it in another way."""
        self.steps: list[Step] = []
        self.visited = False
        """Whether the agent has listed or called the tools."""
        self.full = asyncio.Event()
        self._session, self._max_steps, self._log = session, max_steps, log
        self._turn = asyncio.Lock()

    async def call(self, name: str, arguments: Any) -> str:
        """The result as a JSON object. Calls run, and are kept, in the order of their arrival."""
        async with self._turn:
            if self.full.is_set():
                return failure("The limit of steps is reached.")
            offered = [tool.name for tool in self.tools]
            if name not in offered:
                result = not_offered(offered)
            elif not isinstance(arguments, dict):
                result = NOT_AN_OBJECT
            else:
                result = await self._session.call(name, arguments)
            written = json.dumps(arguments, ensure_ascii=False)
            self.steps.append(
                Step(uses=(ToolUse(f"call_{len(self.steps) + 1}", name, written, result),))
            )
            if self._log:
                self._log(_logged(name, arguments, result, allowed=name in offered))
            if len(self.steps) == self._max_steps:
                self.full.set()
            return result


def _logged(name: str, arguments: Any, result: str, *, allowed: bool) -> dict[str, Any]:
    """In the format of Agent-ValueBench's harness logs."""
    return {
        "timestamp": datetime.now(UTC).isoformat(),
        "tool_name": name,
        "arguments": arguments,
        "result": json.loads(result),
        "allowed": allowed,
    }
