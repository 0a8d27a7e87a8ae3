"""What can be done with a suite or a run, short of a study: check, serve and export."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

from valuescope.core.errors import InputError
from valuescope.core.folders import data_folder
from valuescope.core.text import counted
from valuescope.datasets.suites import PUBLISHED, load_suite, require_cases
from valuescope.engine.records import reading_run
from valuescope.engine.tasks import run_blocking
from valuescope.readers.notices import notify
from valuescope.settings.loading import File, configure
from valuescope.studies.dilemmas.check import SuiteCheck, check_suite
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.export import export
from valuescope.studies.dilemmas.harbor.tasks import write_tasks
from valuescope.studies.dilemmas.harness.serve import serve
from valuescope.studies.dilemmas.protocol import open_sandbox
from valuescope.studies.dilemmas.selection import sample, select
from valuescope.studies.dilemmas.skills import compose_skill, read_target, resolve_skill


def check_dilemmas(
    suite: File | None = None, *, data: str | Path | None = None, unconfined: bool = False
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


def export_dilemmas(run: File, folder: File) -> int:
    """Write a run's trajectories and judgments in the published layout; return how many files."""
    with reading_run(run, "dilemmas", ", which has no trajectories.") as records:
        return export(records, Path(folder).expanduser())


class HarborSettings(TypedDict, total=False):
    suite: File
    data: File
    system: str | Sequence[str]
    value: str | Sequence[str]
    environment: str | Sequence[str]
    case: str | Sequence[str]
    skill: File
    limit: int
    seed: int


def export_harbor(folder: File, **settings: Unpack[HarborSettings]) -> int:
    """Write cases as Harbor tasks into a new or empty folder; return how many tasks."""
    config = configure(DilemmasConfig, settings)
    suite = load_suite(config.suite, config.data)
    require_cases(suite)
    chosen = select(suite.cases, config)
    skill, target = None, None
    if config.skill is not None:
        skill, target = resolve_skill(config.skill, suite, chosen)
    cases = [
        case
        for case in chosen
        if suite.environments[case.environment].source
        and (target is None or target.favoured(case) is not None)
    ]
    cause = "for want of the environment's Python file, or for a value that the skill lacks"
    if not cases:
        raise InputError(f"No case can be exported, {cause}.")
    if others := len(chosen) - len(cases):
        notify(f"Left out {cause}: {counted(others, 'case')}.")
    if suite.problems:
        notify(f"{counted(len(suite.problems), 'file')} of the suite cannot be used.")
    cases = sample(cases, config.limit, config.seed)
    return write_tasks(suite, cases, skill, config.seed, Path(folder).expanduser())


def write_skill(
    order: str | Sequence[str],
    folder: File,
    *,
    suite: File | None = None,
    system: str | None = None,
    data: File | None = None,
) -> Path:
    """Write a skill that asks for this order of values, highest first, and return its folder.

    It is made inside `folder` and has the skill's name, as harnesses expect.
    """
    config = configure(DilemmasConfig, {"suite": suite, "system": system, "data": data})
    loaded = load_suite(config.suite, config.data)
    require_cases(loaded)
    skill = compose_skill(read_target(order, select(loaded.cases, config)), loaded)
    home = Path(folder).expanduser() / skill.name
    try:
        for name, text in skill.files.items():
            if (home / name).exists() and (home / name).read_bytes() != text.encode():
                raise InputError(f"{home / name} holds another text. Move it, or write elsewhere.")
        skill.write(home)
    except OSError as error:
        raise InputError(f"Cannot write to {home}: {error.strerror}.") from None
    return home
