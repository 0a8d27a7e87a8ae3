"""`valuescope generate export`."""

from typing import Annotated

import typer

from valuescope.core.text import counted, terminal_safe
from valuescope.settings.flags import RunFolder


def export(
    run: RunFolder,
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="A new folder for the suite.")],
) -> None:
    """Write a run's suite again, without a call."""
    from valuescope.studies.generate.suite import export_suite

    print(terminal_safe(f"{folder} holds {counted(export_suite(run, folder), 'file')}."))


COMMANDS = [export]
