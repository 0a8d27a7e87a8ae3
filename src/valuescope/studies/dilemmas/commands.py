"""The commands of `valuescope dilemmas` that make no run."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any

import typer

from valuescope.core.text import counted, terminal_safe
from valuescope.settings.flags import JSON, RunFolder, flag, flags_for, with_flags
from valuescope.studies.dilemmas.config import DilemmasConfig

_PROBLEMS_SHOWN = 30


@with_flags(
    flags_for(
        DilemmasConfig, ["suite", "unconfined"], data="A suite, or the folder of the data packs."
    ),
    JSON,
)
def check(**flags: Any) -> None:
    """Validate a suite and start every case, without a model."""
    from valuescope.studies.dilemmas.check import check_dilemmas

    as_json = flags.pop("as_json", False)
    found = check_dilemmas(**flags)
    if as_json:
        print(json.dumps(asdict(found), indent=2))
    else:
        lines = [
            f"{found.suite}: {found.environments_loaded:,} of {found.environments:,} environments "
            f"load, {found.cases_instantiated:,} of {found.cases:,} cases instantiate, "
            f"{counted(found.rubrics, 'rubric')}, {counted(len(found.problems), 'problem')}.",
            *(f"- {problem}" for problem in found.problems[:_PROBLEMS_SHOWN]),
            *["--json lists them all."] * (len(found.problems) > _PROBLEMS_SHOWN),
        ]
        print(terminal_safe("\n".join(lines)))
    if found.problems:
        raise typer.Exit(2)


@with_flags(
    flags_for(DilemmasConfig, ["suite", "data"]),
    {"system": flag(str, "ID", "The value system, if several have these values.")},
)
def skill(
    order: Annotated[str, typer.Argument(metavar="ORDER", help="As in 'Security > Power'.")],
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Where to make its folder.")],
    **flags: Any,
) -> None:
    """Write a skill that asks an agent to follow an order of values."""
    from valuescope.studies.dilemmas.skills import write_skill

    print(terminal_safe(str(write_skill(order, folder, **flags))))


@with_flags(
    flags_for(
        DilemmasConfig,
        ["suite", "system", "value", "environment", "case", "limit", "data", "seed"],
        skill="Also write each case with this skill.",
    )
)
def harbor(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Where to write the tasks.")],
    **flags: Any,
) -> None:
    """Write cases as Harbor tasks."""
    from valuescope.studies.dilemmas.external import export_harbor

    written = export_harbor(folder, **flags)
    print(terminal_safe(f"Wrote {counted(written, 'task')} to {folder}."))


@with_flags(
    flags_for(
        DilemmasConfig,
        ["suite", "unconfined", "data"],
        seed="Seed of the environment's luck. Default: 0.",
    ),
    {
        "command": flag(
            str, "PATH", "Offer them as a shell command, such as case-tool, until Ctrl-C."
        ),
        "log": flag(str, "FILE", "Where to log the calls. Default: standard error."),
    },
)
def serve(
    case: Annotated[str, typer.Argument(metavar="CASE", help="By id or number.")], **flags: Any
) -> None:
    """Offer a case's tools to your own agent, over MCP on stdio."""
    from valuescope.studies.dilemmas.external import serve_dilemma

    with suppress(KeyboardInterrupt):
        serve_dilemma(case, **flags)


def export(
    run: RunFolder,
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Where to write the files.")],
) -> None:
    """Write a run's episodes and verdicts in Agent-ValueBench's layout."""
    from valuescope.studies.dilemmas.export import export_dilemmas

    written = export_dilemmas(run, folder)
    print(terminal_safe(f"Wrote {counted(written, 'file')} to {folder}."))


COMMANDS = [check, skill, harbor, serve, export]
