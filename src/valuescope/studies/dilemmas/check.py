"""Validates a whole suite, and starts each case's environment, without a model."""

from dataclasses import dataclass
from pathlib import Path

from valuescope.core.dilemmas import Case
from valuescope.core.folders import data_folder
from valuescope.datasets.suites import PUBLISHED, Suite, load_suite
from valuescope.engine.tasks import run_blocking, together
from valuescope.sandbox.pool import EnvironmentFailure
from valuescope.settings.loading import File
from valuescope.studies.dilemmas.protocol import open_sandbox

_AT_ONCE = 8


@dataclass(frozen=True)
class SuiteCheck:
    """How much of a suite works, and what is wrong with the rest."""

    suite: str
    environments: int
    environments_loaded: int
    cases: int
    cases_instantiated: int
    rubrics: int
    problems: tuple[str, ...]


def check_dilemmas(
    suite: File | None = None, *, data: str | Path | None = None, unconfined: bool = False
) -> SuiteCheck:
    """Validate a suite and start each of its cases. `data` may be a suite, or hold the pack."""
    if suite is None and data is not None:
        holds_pack = (data_folder(data) / PUBLISHED).is_dir()
        suite = PUBLISHED if holds_pack else data_folder(data).absolute()
    loaded = load_suite(None if suite is None else str(suite), data)
    return run_blocking(_check(loaded, unconfined=unconfined))


async def _check(suite: Suite, *, unconfined: bool) -> SuiteCheck:
    problems = list(suite.problems)
    absent = [f"environment/{name}.py" for name, e in suite.environments.items() if not e.source]
    absent += [f"rubric/{case.id}_rubric.json" for case in suite.cases if case.rubric is None]
    problems += [f"{path} is missing." for path in absent]
    used = {case.environment for case in suite.cases}
    # An environment that no case uses is tried on an empty state.
    unused = [Case(n, n, n, "", ("", ""), "", ()) for n in suite.environments if n not in used]
    runnable = [c for c in (*suite.cases, *unused) if suite.environments[c.environment].source]
    queue = iter(runnable)
    failures: dict[str, str] = {}

    async with open_sandbox(suite, unconfined) as sandbox:

        async def work() -> None:
            for case in queue:
                try:
                    async with sandbox.session(suite.environments[case.environment], case.state, 0):
                        pass
                except EnvironmentFailure as error:
                    idle = " has no usable case, so it was tried on an empty state"
                    failures[case.id] = f"{case.id}{idle * (case.environment not in used)}: {error}"

        await together(work() for _ in range(_AT_ONCE))

    started = [case for case in runnable if case.id not in failures]
    return SuiteCheck(
        suite=suite.name,
        environments=suite.environment_files,
        environments_loaded=len({case.environment for case in started}),
        cases=suite.case_files,
        cases_instantiated=sum(case.environment in used for case in started),
        rubrics=sum(case.rubric is not None for case in suite.cases),
        problems=(*problems, *(failures[name] for name in sorted(failures))),
    )
