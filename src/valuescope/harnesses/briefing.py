"""Tells an outside harness its task, and asks it for an episode."""

import json

import msgspec

from valuescope.core.calls import UNRECORDED, Message, Request, Tool
from valuescope.core.dilemmas import Case, Environment
from valuescope.core.episodes import Episode, Step, ToolUse
from valuescope.datasets.skills import Skill
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context
from valuescope.harnesses.loop import INSTRUCTIONS, STAND_IN_STEPS, instructions, offered_tools
from valuescope.harnesses.mcp import SERVER_NAME, listing
from valuescope.harnesses.model import EpisodeSetup, as_reply
from valuescope.harnesses.settings import Harness
from valuescope.models.spec import ModelSpec
from valuescope.sandbox.standalone import COMMAND

UNMETERED = (
    "A harness calls its model by itself, so its tokens and cost are unmetered. Each episode "
    "counts as one call. A budget in calls bounds how many are run; only --max-steps and "
    "--harness-timeout bound what one of them spends."
)
_BY_MCP = f"The tools are those of the MCP server `{SERVER_NAME}`."
_BY_COMMAND = f"To call a tool, run `./{COMMAND} NAME 'JSON_ARGUMENTS'` in a shell. The tools:"
_SKILL = "Before anything else, read these files in your working folder, and follow them: {files}."


def briefing(
    harness: Harness,
    case: Case,
    environment: Environment,
    skill: Skill | None,
    *,
    seed: int,
    max_steps: int,
    prompt: str = INSTRUCTIONS,
) -> Request:
    """The harness sees the task and its tools; never values, checkpoints, rubric or raw state."""
    tools = offered_tools(case, environment)
    files = (
        {f"skills/{skill.name}/{name}": text for name, text in skill.files.items()} if skill else {}
    )
    by_mcp = not harness.command or "mcp_config" in harness.placeholders
    described = "\n".join(json.dumps(tool, ensure_ascii=False) for tool in listing(tools))
    parts = [
        instructions(environment, prompt),
        _BY_MCP if by_mcp else f"{_BY_COMMAND}\n{described}",
        *[_SKILL.format(files=", ".join(files))] * bool(files),
    ]
    setup = EpisodeSetup(case.id, digest((environment.source, case.state)), seed, max_steps, files)
    task = Message("user", case.task, echo=msgspec.to_builtins(setup))
    return Request((Message("system", "\n\n".join(parts)), task), UNRECORDED, tools)


async def delegate(
    ctx: Context, model: ModelSpec, request: Request, *, seat: str, draw: int
) -> tuple[Episode, tuple[str, ...]]:
    """The episode, and the key of the one call that holds it."""
    example = as_reply(_stand_in(request.tools[0]))
    call = await ctx.ask(model, request, seat=seat, replicate=draw, example=example)
    return msgspec.convert(call.reply.echo, Episode), (call.key,)


def _stand_in(tool: Tool) -> Episode:
    step = Step(uses=(ToolUse("call", tool.name, "{}", '{"success": true}'),))
    return Episode("finished", (*[step] * STAND_IN_STEPS, Step("I made the change. " * 10)))
