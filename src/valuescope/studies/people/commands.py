"""`valuescope people export`."""

from typing import Annotated, Any

import typer

from valuescope.core.text import counted, terminal_safe
from valuescope.settings.flags import RunFolder, flag, with_flags


@with_flags({"method": flag(str, "NAME", "Whose profiles. Default: the run's first method.")})
def export(
    run: RunFolder,
    file: Annotated[str, typer.Argument(metavar="FILE", help="The CSV file to write.")],
    **flags: Any,
) -> None:
    """Write a run's profiles as a table that --personas reads."""
    from valuescope.studies.people.export import export_people

    written = export_people(run, file, **flags)
    print(terminal_safe(f"Wrote {counted(written, 'persona')} to {file}."))


COMMANDS = [export]
