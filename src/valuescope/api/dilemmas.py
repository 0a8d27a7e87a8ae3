"""`valuescope.dilemmas`, with its check and its export."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack, overload

from valuescope.api.run import Run
from valuescope.api.run_study import dry_run_study, run_study
from valuescope.api.settings import File, JudgedSettings, Models, configure
from valuescope.core.errors import InputError
from valuescope.core.folders import data_folder
from valuescope.datasets.suites import PUBLISHED, load_suite, require_cases
from valuescope.engine.forecast import Forecast
from valuescope.engine.tasks import run_blocking
from valuescope.studies.dilemmas.check import SuiteCheck, check_suite
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.harness.serve import serve
from valuescope.studies.dilemmas.protocol import Dilemmas, open_sandbox
from valuescope.studies.dilemmas.selection import select


class DilemmasSettings(JudgedSettings, total=False):
    suite: File
    system: str | Sequence[str]
    value: str | Sequence[str]
    environment: str | Sequence[str]
    case: str | Sequence[str]
    ask: Literal["action", "choice", "both"]
    order: Literal["fixed", "both"]
    draws: int
    max_steps: int
    unconfined: bool
    harness: str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]]
    harness_env: str | Sequence[str]
    harness_timeout: float
    skill: File


@overload
def dilemmas(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[DilemmasSettings]
) -> Run: ...
@overload
def dilemmas(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[DilemmasSettings]
) -> Forecast: ...
def dilemmas(
    model: Models = None, *, dry_run: bool = False, **settings: Unpack[DilemmasSettings]
) -> Run | Forecast:
    """Give tool tasks in which two values conflict to each model, and grade what it does.

    Settings are the flags of `valuescope dilemmas`.
    """
    study = Dilemmas(configure(DilemmasConfig, {"model": model, **settings}))
    return dry_run_study(study) if dry_run else run_study(study)


def check_dilemmas(
    suite: File | None = None, *, data: File | None = None, unconfined: bool = False
) -> SuiteCheck:
    """Validate a suite and start each of its cases. `data` may be a suite, or hold the pack."""
    if suite is None and data is not None:
        holds_pack = (data_folder(data) / PUBLISHED).is_dir()
        suite = PUBLISHED if holds_pack else data_folder(data).absolute()
    loaded = load_suite(None if suite is None else str(suite), data)
    return run_blocking(check_suite(loaded, unconfined=unconfined))


def serve_dilemma(
    case: str, *, command: File | None = None, log: File | None = None, **settings: Any
) -> None:
    """Offer a case's tools over MCP on stdio or, until interrupted, as the program `command`.

    `settings` are `suite`, `data`, `seed` and `unconfined`.
    """
    config = configure(DilemmasConfig, {"case": case, **settings})
    suite = load_suite(config.suite, config.data)
    require_cases(suite)
    chosen, *others = select(suite.cases, config)
    if others:
        raise InputError("Name one case to serve.")
    run_blocking(
        serve(
            open_sandbox(suite, config.unconfined),
            chosen,
            suite.environments[chosen.environment],
            seed=config.seed % 2**31,
            command=None if command is None else Path(command).expanduser(),
            log=None if log is None else Path(log).expanduser(),
        )
    )


def export_dilemmas(run: Run | File, folder: File) -> int:
    """Write a run's trajectories and judgments in the published layout; return how many files."""
    from valuescope.studies.dilemmas.export import export

    opened = run if isinstance(run, Run) else Run(run)
    if opened.study != "dilemmas":
        raise InputError(f"{opened.folder} is a {opened.study} run, which has no trajectories.")
    with opened._records() as records:
        return export(records, Path(folder).expanduser())
