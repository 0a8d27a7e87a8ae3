"""Writes a run's profiles as personas for other studies."""

from pathlib import Path

import polars as pl

from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.datasets.personas import persona_rows
from valuescope.engine.records import reading_run
from valuescope.readers.notices import notify
from valuescope.report.files import replacing
from valuescope.report.tables import write_csv
from valuescope.settings.loading import File
from valuescope.studies.people.design import INPUT, Design
from valuescope.studies.people.individuals import personas, stored_profiles

_EXPORT_WARNING = (
    "Privacy: {file} describes individual respondents. Share it only as the survey's terms allow. "
    "A study that is given it with --personas names who receives the profiles, and keeps them out "
    "of its report."
)


def export_people(run: File, file: File, *, method: str | None = None) -> int:
    """Write a run's profiles as a CSV table for `personas`, and return how many there are.

    `method` is the run's first unless given.
    """
    path = Path(file).expanduser()
    opened = reading_run(run, "people", ", and holds no profiles to export.")
    if path.suffix.lower() != ".csv":
        raise InputError(f"Profiles are written as CSV, so end the name {path} in .csv.")
    if path.exists():
        raise InputError(f"{path} exists already. Remove it, or choose another name.")
    with opened as records:
        design = records.input(INPUT, Design)
        found = personas(design, stored_profiles(design, records.observations()), method)
    header, *rows = persona_rows(list(found.values()))
    table = pl.DataFrame(rows, schema=header, orient="row")
    if design.include_records:
        table = table.with_columns(respondent=pl.Series(list(found)))
    with replacing(path) as target:
        write_csv(table, target)
    if missing := len(design.ids) - len(found):
        notify(f"Left out: {counted(missing, 'respondent')} without a whole profile.")
    if not design.synthetic:
        notify(_EXPORT_WARNING.format(file=path))
    return len(found)
