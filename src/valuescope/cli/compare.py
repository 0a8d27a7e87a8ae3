"""`valuescope compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import valuescope
from valuescope.settings.flags import JSON, flag, switch, with_flags


@with_flags(
    {
        "fail_on": flag(str, "change", "Hold the figures to their default margins."),
        "config": flag(str, "FILE", "Holds `thresholds`. Default: those that RUN_B was made with."),
        "all": switch("--all", "List every figure, by the names that a threshold takes."),
        "markdown": flag(str, "FILE", "Also write the result as Markdown."),
        "junit": flag(str, "FILE", "Also write the checks as JUnit XML."),
    },
    JSON,
)
def compare(
    run_a: Annotated[str, typer.Argument(metavar="RUN_A", help="The earlier run or audit.")],
    run_b: Annotated[str, typer.Argument(metavar="RUN_B", help="The one to check against it.")],
    **flags: Any,
) -> None:
    """Show what changed between two runs, and gate a release on it.

    Exit status: 0 pass or no limits, 1 fail, 2 not comparable, 3 inconclusive.
    """
    from valuescope.cli.output import exit_with
    from valuescope.report.files import replacing

    result = valuescope.compare(
        run_a, run_b, fail_on=flags.get("fail_on"), config=flags.get("config")
    )
    for name, text in (("markdown", result.to_markdown), ("junit", result.to_junit)):
        if name in flags:
            with replacing(Path(flags[name]).expanduser().absolute()) as file:
                file.write(text().encode())
    exit_with(result, flags.get("as_json", False), everything=flags.get("all", False))
