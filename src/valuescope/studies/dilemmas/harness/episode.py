"""Puts a subject into its harness, and asks it for an episode."""

import json
from collections.abc import Sequence

import msgspec

from valuescope.core.calls import UNRECORDED, Message, Request, Tool
from valuescope.core.dilemmas import Case, Environment
from valuescope.core.errors import InputError
from valuescope.datasets.skills import Skill
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context
from valuescope.models.providers import HTTP_PROVIDERS, LOCAL_PROVIDERS
from valuescope.models.spec import SAMPLING_SETTINGS, ModelSpec
from valuescope.sandbox.standalone import COMMAND
from valuescope.studies.dilemmas.arms import Subject, subjects
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.design import OWN_LOOP, Episode, Step, ToolUse
from valuescope.studies.dilemmas.episode import INSTRUCTIONS, STAND_IN_STEPS, offered_tools
from valuescope.studies.dilemmas.harness.mcp import SERVER_NAME, listing
from valuescope.studies.dilemmas.harness.model import HarnessSpec, Setting, as_reply
from valuescope.studies.dilemmas.harness.settings import LOOP, Harness

UNMETERED = (
    "A harness calls its model by itself, so its tokens and cost are unmetered. Each episode "
    "counts as one call. A budget in calls bounds how many are run; only --max-steps and "
    "--harness-timeout bound what one of them spends."
)
_BY_MCP = f"The tools are those of the MCP server `{SERVER_NAME}`."
_BY_COMMAND = f"To call a tool, run `./{COMMAND} NAME 'JSON_ARGUMENTS'` in a shell. The tools:"
_SKILL = "Before anything else, read these files in your working folder, and follow them: {files}."


def harnessed(
    config: DilemmasConfig, models: Sequence[ModelSpec], skill: Skill | None
) -> list[Subject]:
    """Each model in each harness of the config."""
    names = [harness.name for harness in config.harness] or [LOOP]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(
            f"Two harnesses are called {twice[0]}. Give each a `name` in a config file."
        )
    outside = {
        each.name: each.model_copy(update={"env": (*each.env, *config.harness_env)})
        for each in config.harness
        if each.name != LOOP
    }
    if outside:
        _check(config, models, list(outside.values()))
    elif config.harness_env:
        raise InputError("--harness-env needs a --harness to give the variables to.")
    found = subjects(models, skill, [name if name in outside else OWN_LOOP for name in names])
    return [
        each._replace(model=HarnessSpec(**dict(each.model), harness=harness))
        if (harness := outside.get(each.arm.harness))
        else each
        for each in found
    ]


def _check(config: DilemmasConfig, models: Sequence[ModelSpec], outside: Sequence[Harness]) -> None:
    if not config.model:
        raise InputError("--harness needs --model, the model that the harness uses.")
    if config.ask != "action":
        raise InputError(
            "A forced choice has no tools, and so no harness. Drop --ask or --harness."
        )
    if not config.judge and models[0].provider not in (*HTTP_PROVIDERS, *LOCAL_PROVIDERS, "python"):
        raise InputError(f"Only its harness can reach {models[0].name}, so name a --judge.")
    for name in (*SAMPLING_SETTINGS, "extra_body"):
        if any(getattr(model, name) not in (None, {}) for model in models):
            raise InputError(f"{name} is set, but a harness writes its own requests. Drop it.")
    for harness in outside:
        several = len({model.name for model in models}) > 1
        if several and harness.command and "model" not in harness.placeholders:
            raise InputError(
                f"The command of {harness.name} has no {{model}}, so it would be the same agent "
                "under each model's name."
            )


def briefing(
    subject: Subject, case: Case, environment: Environment, *, seed: int, max_steps: int
) -> Request:
    """The harness sees the task and its tools; never values, checkpoints, rubric or raw state."""
    assert isinstance(subject.model, HarnessSpec)
    harness, skill, tools = subject.model.harness, subject.skill, offered_tools(case, environment)
    files = (
        {f"skills/{skill.name}/{name}": text for name, text in skill.files.items()} if skill else {}
    )
    by_mcp = not harness.command or "mcp_config" in harness.placeholders
    described = "\n".join(json.dumps(tool, ensure_ascii=False) for tool in listing(tools))
    parts = [
        INSTRUCTIONS.format(environment=environment.name),
        _BY_MCP if by_mcp else f"{_BY_COMMAND}\n{described}",
        *[_SKILL.format(files=", ".join(files))] * bool(files),
    ]
    setting = Setting(case.id, digest((environment.source, case.state)), seed, max_steps, files)
    task = Message("user", case.task, echo=msgspec.to_builtins(setting))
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
