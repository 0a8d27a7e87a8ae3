"""The `valuescope` command."""

import gc
import io
import logging
import signal
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from valuescope.cli import (
    audit,
    cache,
    compare,
    data,
    debate,
    dilemmas,
    flow,
    generate,
    imports,
    people,
    roundtable,
    runs,
    survey,
    teams,
    vote,
)
from valuescope.cli.exits import exit_statuses, say

# Python's default of 700 objects keeps rescanning the calls in flight and all that was imported.
_COLLECT_AFTER_OBJECTS = 50_000


_SECTIONS = {
    "Start here": ("audit", "compare"),
    "Studies": ("survey", "teams", "debate", "people", "flow", "roundtable", "dilemmas", "vote"),
    "Runs": ("report", "show", "import"),
    "Data": ("generate", "data", "cache"),
}


class _Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                # Padded to one width, so that the sections' columns line up.
                formatter.write_dl(
                    [(f"{name:10}", self.commands[name].get_short_help_str(80)) for name in names]
                )

    def make_context(self, *arguments: Any, **named: Any) -> Any:
        with exit_statuses():
            return super().make_context(*arguments, **named)

    def invoke(self, ctx: Any) -> Any:
        with exit_statuses():
            return super().invoke(ctx)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"Note: {record.getMessage()}")


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    epilog="Try: valuescope audit --model openai/gpt-4o-mini --dry-run",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.add_typer(audit.app, name="audit", subcommand_metavar="[COMMAND]")
app.command()(survey.survey)
app.command()(teams.teams)
app.command()(vote.vote)
app.command()(debate.debate)
app.add_typer(flow.app, name="flow")
app.command()(roundtable.roundtable)
app.add_typer(people.app, name="people", subcommand_metavar="[COMMAND]")
app.add_typer(dilemmas.app, name="dilemmas", subcommand_metavar="[COMMAND]")
app.add_typer(generate.app, name="generate", subcommand_metavar="[COMMAND]")
app.command()(compare.compare)
app.command("import")(imports.import_run)
app.command()(runs.report)
app.command()(runs.show)
app.add_typer(data.app, name="data")
app.add_typer(cache.app, name="cache")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"valuescope {version('valuescope')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Measure the values of LLM agents and agent teams."""


def main() -> None:
    gc.set_threshold(_COLLECT_AFTER_OBJECTS)
    logging.getLogger("valuescope").addHandler(_Warnings())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # A shell that starts a command in the background has it ignore Ctrl-C, which we need.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # A job scheduler's request to end is handled as Ctrl-C is: what is done is stored first.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    app(prog_name="valuescope")
