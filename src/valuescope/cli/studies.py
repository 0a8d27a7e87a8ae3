"""The commands that make a run, from the declarations of their settings."""

import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

import typer

import valuescope
from valuescope import studies
from valuescope.core.errors import InputError
from valuescope.settings.flags import (
    JSON,
    Flags,
    Handler,
    flag,
    flag_for,
    flags_for,
    switch,
    with_flags,
)
from valuescope.studies import Command, Study

if TYPE_CHECKING:
    from valuescope.settings.declaration import Config

_DRY_RUN = {"dry_run": switch("--dry-run", "Make no call; print calls, tokens and cost.")}
_SHARED = {"config": flag(str, "FILE", "Settings in YAML or JSON. Flags override them."), **JSON}


def study_app(study: Study) -> typer.Typer:
    def handler(command: Command, /, *words: str, **named: str) -> Handler:
        flags = run_flags(study.config(command), command.fixed) if command.protocol else {}
        return run_handler(study.name, flags, *words, **named, **command.fixed)

    if not (study.commands or study.tools):
        app = typer.Typer(rich_markup_mode=None, add_completion=False)
        app.command(study.name, help=study.main.summary)(handler(study.main))
        return app
    app = group(
        study.name, study.main.summary, handler(study.main) if study.main.protocol else None
    )
    for name, command in study.commands.items():
        words = [] if study.main.protocol else [name]
        named = {"command": name} if study.main.protocol and not command.fixed else {}
        app.command(name, help=command.summary)(handler(command, *words, **named))
    for tool in study.load(study.tools) if study.tools else ():
        app.command()(tool)
    return app


def group(name: str, summary: str, alone: Handler | None) -> typer.Typer:
    """`alone` is what it does when it is given none of its commands."""
    app = typer.Typer(
        name=name,
        help=summary,
        no_args_is_help=not alone,
        subcommand_metavar="[COMMAND]" if alone else None,
        rich_markup_mode=None,
        add_completion=False,
    )
    if alone:
        app.callback(invoke_without_command=True)(alone)
    return app


def run_flags(config: "type[Config]", fixed: Mapping[str, str]) -> Flags:
    names = sorted(config.flagged(fixed), key=lambda name: name != "model")
    calls = "model" in config.settings()
    return {**flags_for(config, names), **(_DRY_RUN if calls else {}), **_SHARED}


def run_handler(function: str, flags: Flags, *words: str, **fixed: str) -> Handler:
    """Calls that function of `valuescope`, and prints its result."""

    @with_flags(flags)
    def handler(ctx: typer.Context, **given: Any) -> None:
        if ctx.invoked_subcommand and given:
            raise InputError(
                f"`{ctx.invoked_subcommand}` takes no options before it. Put its own after it."
            )
        if ctx.invoked_subcommand:
            return
        from valuescope.cli.output import print_result

        as_json = given.pop("as_json", False)
        # What a user's own function prints must not mix with the results.
        with redirect_stdout(sys.stderr):
            result = getattr(valuescope, function)(*words, **given, **fixed)
        print_result(result, as_json)

    return handler


def import_app(summary: str) -> typer.Typer:
    """It has the flags of all importers. One that only some take begins with their kinds."""
    kinds = {
        kind: study.config(command)
        for study in studies.every()
        for kind, command in study.importers.items()
    }
    flags = {
        "kind": Annotated[str, typer.Argument(metavar="KIND", help=f"One of {', '.join(kinds)}.")],
        "source": Annotated[
            str, typer.Argument(metavar="FOLDER", help="The published folder, or the logs.")
        ],
    }
    for config in kinds.values():
        for name in config.flagged({}):
            own = config.settings()[name]
            takers = [kind for kind, each in kinds.items() if name in each.flagged({})]
            prefix = f"{', '.join(takers)}: " * (len(takers) < len(kinds))
            flags.setdefault(name, flag_for(own, prefix + own.described))
    app = typer.Typer(rich_markup_mode=None, add_completion=False)
    app.command("import", help=summary)(run_handler("import_run", flags | _DRY_RUN | _SHARED))
    return app
