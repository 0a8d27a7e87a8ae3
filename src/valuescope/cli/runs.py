"""The commands that look into a run folder. They make no call."""

import sys
from typing import Any

import valuescope
from valuescope.core.errors import InputError
from valuescope.core.text import terminal_safe
from valuescope.settings.flags import JSON, RunFolder, flag, switch, with_flags

_CALLS_SHOWN = 20


@with_flags(
    {
        "figures": flag(str, "LIST", "Any of png and pdf, to write beside the SVG files."),
        "paper": switch("--paper", "Also write RUN/paper/: LaTeX, figures, data and methods."),
    },
    JSON,
)
def report(folder: RunFolder, **flags: Any) -> None:
    """Rebuild a run's tables, figures and report."""
    from valuescope.cli.output import print_result

    run = valuescope.open_run(folder)
    run.write_report(flags.get("figures", "").lower().replace(",", " ").split())
    paper = run.write_paper() if flags.get("paper") else None
    print_result(run, flags.get("as_json", False))
    if paper and not flags.get("as_json"):
        print(terminal_safe(f"Paper: {paper / 'main.tex'}"))


@with_flags(
    {
        "key": flag(str, "KEY", "A call's key, or its start.", "--call"),
        "model": flag(str, "NAME", "As in the tables."),
        "agent": flag(str, "ID", "Such as BRA."),
        "item": flag(str, "ID", "Such as Q1."),
        "round": flag(int, "N", "From 0."),
        "status": flag(str, "STATUS", "Such as unparsed or failed."),
        "limit": flag(int, "N", f"Most calls to print; 0 for all. Default: {_CALLS_SHOWN}."),
    },
    JSON,
)
def show(folder: RunFolder, **flags: Any) -> None:
    """Print a run's prompts and replies."""
    from valuescope.api.run import call_as_dict
    from valuescope.cli.output import print_json
    from valuescope.report.terminal import format_call

    as_json, limit = flags.pop("as_json", False), flags.pop("limit", _CALLS_SHOWN)
    if limit < 0:
        raise InputError("--limit cannot be negative.")
    key = flags.pop("key", None)
    calls = valuescope.open_run(folder)._calls(key, flags)
    if key is not None and not calls:
        raise InputError(f"{folder} holds no such call.")
    shown = calls[: limit or None]
    if as_json:
        print_json([call_as_dict(call) for call in shown])
    elif not shown:
        print("No call matches.", file=sys.stderr)
    else:
        print(f"\n\n{'=' * 60}\n".join(map(format_call, shown)))
    if len(shown) < len(calls):
        print(
            f"Showing {len(shown)} of {len(calls):,} calls. Narrow with --agent, --item or "
            "--status, or give --limit 0.",
            file=sys.stderr,
        )
