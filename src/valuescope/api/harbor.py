"""`valuescope.export_harbor`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from valuescope.api.settings import File, configure
from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.datasets.suites import load_suite, require_cases
from valuescope.readers.notices import notify
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.harbor.tasks import write_tasks
from valuescope.studies.dilemmas.selection import sample, select
from valuescope.studies.dilemmas.skills import resolve_skill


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
