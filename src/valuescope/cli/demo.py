"""`valuescope demo`."""

import os
import sys
from typing import Any

import typer

import valuescope
from valuescope.settings.flags import JSON, flag, switch, with_flags


@with_flags(
    {
        "recorded": switch("--recorded", "Run no model: open the run that comes with valuescope."),
        "out": flag(str, "RUN", "Run folder. Default: runs/demo, or runs/demo-recorded."),
        "quiet": switch("--quiet", "Show no progress."),
    },
    JSON,
)
def demo(**flags: Any) -> None:
    """Find ten personas' values in a small model, with no key."""
    from valuescope.cli.output import print_result

    as_json = flags.pop("as_json", False)
    run = valuescope.demo(**flags)
    print_result(run, as_json)
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_screen and sys.stdout.isatty() and not as_json:
        typer.launch(run.report_path.absolute().as_uri())
