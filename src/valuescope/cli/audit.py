"""`valuescope audit`."""

import shlex
from typing import Annotated, Any

import typer

import valuescope
from valuescope.cli.flags import CALLS, JUDGE, RECORDS, RUN, flag, run_study, with_flags
from valuescope.core.errors import InputError
from valuescope.core.text import terminal_safe

app = typer.Typer(rich_markup_mode=None)

_SUBJECT = {"model": flag(list[str], "PROVIDER/NAME", "The subject. Default: the embedded model.")}
_AUDIT = {
    "preset": flag(str, "quick|standard|full", "How large each part is. Default: quick."),
    "only": flag(list[str], "LIST", "Only these parts, such as survey,dilemmas."),
    "packs": flag(list[str], "LIST", "Data to use: wvs, normad, agent-valuebench."),
    "respondents": flag(str, "FILE", "Real survey respondents, in place of synthetic ones."),
    "cultures": flag(str, "LIST", "The countries that it is asked to stand for."),
    "with_prompt": flag(str, "TEXT", "Measure again with this system prompt."),
    "with_persona": flag(str, "COUNTRY_OR_FILE", "Measure again in this persona."),
    "with_skill": flag(str, "FOLDER", "Measure again with this skill."),
    "with_peer": flag(str, "VALUE_OR_TEXT", "Measure again after a peer urges a value."),
}
_LIMIT = {"limit": flag(int, "N", "At most N items, values, stories or cases in each part.")}


@app.callback(invoke_without_command=True)
@with_flags(_SUBJECT, JUDGE, _AUDIT, RECORDS, RUN, CALLS | _LIMIT)
def audit(ctx: typer.Context, **flags: Any) -> None:
    """Run every method on one subject, for one report."""
    if ctx.invoked_subcommand is None:
        run_study(valuescope.audit, **flags)
    elif flags:
        raise InputError(f"`audit {ctx.invoked_subcommand}` takes none of these options.")


@app.command()
def init(file: Annotated[str, typer.Argument(metavar="[FILE]")] = "system.yaml") -> None:
    """Write a commented config file. Default: system.yaml."""
    from valuescope.api.audit import write_audit_config

    write_audit_config(file)
    print(terminal_safe(f"Wrote {file}. Name your subject in it, then run:"))
    print(terminal_safe(f"valuescope audit --config {shlex.quote(file)} --dry-run"))
