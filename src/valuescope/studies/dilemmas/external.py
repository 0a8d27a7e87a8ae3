"""Offers cases to agents that run elsewhere: one as a server, or many as Harbor tasks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.engine.tasks import run_blocking
from valuescope.harnesses.harbor.tasks import write_tasks
from valuescope.harnesses.serving import serve_case
from valuescope.readers.notices import notify
from valuescope.settings.loading import File
from valuescope.studies.dilemmas.protocol import open_sandbox
from valuescope.studies.dilemmas.selection import open_cases, sample
from valuescope.studies.dilemmas.skills import resolve_skill


def serve_dilemma(
    case: str, *, command: File | None = None, log: File | None = None, **settings: Any
) -> None:
    """Offer a case's tools over MCP on stdio or, until interrupted, as the program `command`.

    `settings` are `suite`, `data`, `seed` and `unconfined`.
    """
    config, suite, (chosen, *others) = open_cases({"case": case, **settings})
    if others:
        raise InputError("Name one case to serve.")
    run_blocking(
        serve_case(
            open_sandbox(suite, config.unconfined),
            chosen,
            suite.environments[chosen.environment],
            seed=config.seed % 2**31,
            command=None if command is None else Path(command).expanduser(),
            log=None if log is None else Path(log).expanduser(),
        )
    )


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
    config, suite, chosen = open_cases(settings)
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
