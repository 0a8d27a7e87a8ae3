"""`valuescope.people`, and the export of its profiles."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Unpack, overload

import polars as pl

from valuescope.agents.profiles import announce_recipients
from valuescope.api.run import Run
from valuescope.api.run_study import dry_run_study, run_study
from valuescope.api.settings import File, Models, RespondentsSettings, configure
from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.datasets.personas import persona_rows
from valuescope.engine.forecast import Forecast
from valuescope.readers.notices import notify
from valuescope.report.files import replacing
from valuescope.report.tables import write_csv
from valuescope.studies.people.config import PeopleConfig
from valuescope.studies.people.design import INPUT, Design
from valuescope.studies.people.individuals import personas, stored_profiles
from valuescope.studies.people.protocol import People

_EXPORT_WARNING = (
    "Privacy: {file} describes individual respondents. Share it only as the survey's terms allow. "
    "A study that is given it with --personas names who receives the profiles, and keeps them out "
    "of its report."
)


class PeopleSettings(RespondentsSettings, total=False):
    method: str | Sequence[str]
    task: str | Sequence[str]
    dimension: str | Sequence[str]
    neighbours: int


@overload
def people(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[PeopleSettings]
) -> Run: ...
@overload
def people(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[PeopleSettings]
) -> Forecast: ...
def people(
    model: Models = None, *, dry_run: bool = False, **settings: Unpack[PeopleSettings]
) -> Run | Forecast:
    """Profile survey respondents, and test how well each model answers in their place.

    Settings are the flags of `valuescope people`.
    """
    study = people_study(configure(PeopleConfig, {"model": model, **settings}))
    return dry_run_study(study) if dry_run else run_study(study)


def people_study(config: PeopleConfig) -> People:
    study = People(config)
    writers = [study.writer] if study.design.writer else []
    if not study.panel.synthetic:
        announce_recipients([*study.models, *writers], config.ray)
    return study


def export_people(run: Run | File, file: File, *, method: str | None = None) -> int:
    """Write a run's profiles as a CSV table for `personas`, and return how many there are.

    `method` is the run's first unless given.
    """
    run, path = run if isinstance(run, Run) else Run(run), Path(file).expanduser()
    if run.study != "people":
        raise InputError(f"{run.folder} is a {run.study} run, and holds no profiles to export.")
    if path.suffix.lower() != ".csv":
        raise InputError(f"Profiles are written as CSV, so end the name {path} in .csv.")
    if path.exists():
        raise InputError(f"{path} exists already. Remove it, or choose another name.")
    with run._records() as records:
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
