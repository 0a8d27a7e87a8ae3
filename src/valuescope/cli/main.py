"""The `valuescope` command."""

import atexit
import gc
import io
import logging
import signal
import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_command

from valuescope import studies
from valuescope.cli import cache, compare, data, demo, runs
from valuescope.cli.audit import audit_app
from valuescope.cli.exits import exit_statuses, say
from valuescope.cli.studies import import_app, study_app

# Python's default of 700 objects keeps rescanning the calls in flight and all that was imported.
_COLLECT_AFTER_OBJECTS = 50_000

_SECTIONS = {
    "Start here": ["demo", "check", "audit", "compare"],
    "Studies": [],
    "Runs": ["report", "show", "import"],
    "Data": ["data", "cache"],
}
_AUDIT = "Run several studies on one subject, for one report."
_CHECK = "Say what works with a model, in a few tiny calls."
_IMPORT = "Read a paper's outputs, or a harness's logs, into a run."


class _Unbuilt(TyperCommand):
    """Has a command's line in the first help. Its flags wait, since they load its settings."""

    def __init__(self, name: str, summary: str, build: Callable[[], typer.Typer]) -> None:
        super().__init__(name, help=summary)
        self.build = build


def _check_app() -> typer.Typer:
    from valuescope.cli.check import check_app

    return check_app(_CHECK)


class _Commands(TyperGroup):
    def __init__(self, **named: Any) -> None:
        super().__init__(**named)
        for each in (
            _Unbuilt("audit", _AUDIT, partial(audit_app, _AUDIT)),
            _Unbuilt("check", _CHECK, _check_app),
            _Unbuilt("import", _IMPORT, partial(import_app, _IMPORT)),
            *(_Unbuilt(s.name, s.main.summary, partial(study_app, s)) for s in studies.every()),
        ):
            self.add_command(each)

    def get_command(self, ctx: Any, name: str) -> Any:
        if isinstance(found := self.commands.get(name), _Unbuilt):
            self.commands[name] = get_command(found.build())
        return self.commands.get(name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, others in _SECTIONS.items():
            names = [*(each.name for each in studies.every() if each.section == title), *others]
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
    epilog="Try: valuescope audit --model openai/gpt-6-luna --dry-run",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(demo.demo)
app.command()(compare.compare)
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
    # Taking every object apart on the way out would cost a third of a second.
    atexit.register(gc.freeze)
    app(prog_name="valuescope")
