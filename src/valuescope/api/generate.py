"""`valuescope.generate`, and the export of what it wrote."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Unpack, overload

from valuescope.api.run import Run
from valuescope.api.run_study import dry_run_study, run_study
from valuescope.api.settings import CallingSettings, File, Model, configure
from valuescope.core.errors import InputError
from valuescope.engine.forecast import Forecast
from valuescope.studies.generate.config import GenerateConfig, Stage
from valuescope.studies.generate.design import INPUT, Design, Files
from valuescope.studies.generate.protocol import Generation
from valuescope.studies.generate.suite import FOLDER, suite_files, write_suite


class GenerateSettings(CallingSettings, total=False):
    stage: Stage
    judge: Model | Sequence[Model]
    judge_temperature: float
    tasks: File
    theme: str | Sequence[str]
    environments: int
    min_rating: int
    embedder: File
    test_calls: int
    repairs: int
    min_non_fail: float
    suite: File
    values: File
    skip: File
    system: str | Sequence[str]
    attempts: int
    rewrite: bool


@overload
def generate(
    model: Model | None = None,
    *,
    dry_run: Literal[False] = False,
    **settings: Unpack[GenerateSettings],
) -> Run: ...
@overload
def generate(
    model: Model | None = None, *, dry_run: Literal[True], **settings: Unpack[GenerateSettings]
) -> Forecast: ...
def generate(
    model: Model | None = None, *, dry_run: bool = False, **settings: Unpack[GenerateSettings]
) -> Run | Forecast:
    """Write and check a suite of dilemmas, into the folder `suite` of the run.

    Settings are the flags of `valuescope generate`. `stage` names one stage to run alone.
    """
    study = Generation(configure(GenerateConfig, {"model": model, **settings}))
    if dry_run:
        return dry_run_study(study)
    run = run_study(study)
    write_suite(_files(run), run.folder / FOLDER)
    return run


def export_suite(run: Run | File, folder: File) -> int:
    """Write what a generate run has accepted, finished or not; return how many files."""
    opened = run if isinstance(run, Run) else Run(run)
    if opened.study != "generate":
        raise InputError(f"{opened.folder} is a {opened.study} run, which wrote no suite.")
    if not (files := _files(opened)):
        raise InputError(f"{opened.folder} has accepted no environment, so there is no suite.")
    write_suite(files, Path(folder).expanduser())
    return len(files)


def _files(run: Run) -> Files:
    with run._records() as records:
        return suite_files(records.input(INPUT, Design), records.observations())
