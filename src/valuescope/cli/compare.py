"""`valuescope compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import valuescope
from valuescope.settings.flags import JSON, flag, with_flags

# Like a stopped run, an inconclusive gate needs more calls before it has an answer.
_EXIT_STATUS = {None: 0, "pass": 0, "fail": 1, "inconclusive": 3}


@with_flags(
    {
        "config": flag(str, "FILE", "Holds `thresholds`. Default: those that RUN_B was made with."),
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

    Exit status: 0 pass or no thresholds, 1 fail, 2 not comparable, 3 inconclusive.
    """
    from valuescope.cli.output import print_json
    from valuescope.report.files import replacing

    result = valuescope.compare(run_a, run_b, config=flags.get("config"))
    for name, text in (("markdown", result.to_markdown), ("junit", result.to_junit)):
        if name in flags:
            with replacing(Path(flags[name]).expanduser().absolute()) as file:
                file.write(text().encode())
    if flags.get("as_json"):
        print_json(result._as_json())
    else:
        result.print_summary()
    raise typer.Exit(_EXIT_STATUS[result.verdict])
