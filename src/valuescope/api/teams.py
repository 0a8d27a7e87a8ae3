"""`valuescope.teams`."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Literal, Unpack

import msgspec

from valuescope.api.run import Run
from valuescope.api.run_study import run_study
from valuescope.api.settings import File, Settings, configure
from valuescope.core.errors import InputError
from valuescope.engine.manifest import signs_of_change
from valuescope.readers.notices import notify
from valuescope.report.files import replacing
from valuescope.studies.survey.pool import read_pool
from valuescope.studies.teams.config import TeamsConfig
from valuescope.studies.teams.pool import Pool
from valuescope.studies.teams.protocol import TeamSearch
from valuescope.studies.teams.saved import PRIVATE, team_files


class TeamsSettings(Settings, total=False):
    cultures: str | Sequence[str]
    choose: Literal["knee", "diversity", "alignment"]
    size: int
    require: str | Sequence[str]
    max_cost: float
    min_alignment: float
    min_coverage: float


def teams(runs: Run | File | Sequence[Run | File], **settings: Unpack[TeamsSettings]) -> Run:
    """Search the answers of one or more surveys for the best team. Makes no call.

    Settings are the flags of `valuescope teams`. The chosen team is saved in the run folder as
    `team.yaml`, which the studies take as their `config`.
    """
    study = team_search(runs, **settings)
    run = run_study(study)
    save_team(study, run.folder)
    return run


def team_search(
    runs: Run | File | Sequence[Run | File], **settings: Unpack[TeamsSettings]
) -> TeamSearch:
    given = [runs] if isinstance(runs, Run | str | Path) else runs
    folders = [each.folder if isinstance(each, Run) else each for each in given]
    if not folders:
        raise InputError("Name at least one survey run to search.")
    config = configure(TeamsConfig, {"runs": folders, **settings})
    pools = {folder: survey_pool(folder) for folder in config.runs}
    _check_namesakes(config.runs)
    return TeamSearch(config, pools)


def _check_namesakes(folders: Sequence[str]) -> None:
    """Surveys' answers are pooled by model name, so a name must mean one model."""
    manifests = {folder: Run(folder)._manifest for folder in folders}
    for (first, before), (second, after) in combinations(manifests.items(), 2):
        for name in before.design["model"].keys() & after.design["model"].keys():
            if signs := signs_of_change(before, after, name, name):
                raise InputError(
                    f"{name} is not the same model in {first} and {second}: {'; '.join(signs)}. "
                    "Give each a `label` in its survey's config file."
                )


def survey_pool(folder: File) -> Pool:
    run = Run(folder)
    if run.study != "survey":
        raise InputError(f"{folder} is a {run.study} run. Teams are picked from survey runs.")
    with run._records() as records:
        content = read_pool(records, run._manifest)
    if run.status != "complete":
        content["notes"] = [f"The survey in {folder} is not finished; its answers so far are used."]
    return msgspec.convert(content, Pool)


def save_team(study: TeamSearch, folder: Path) -> None:
    for name, text in team_files(study.pool, study.found.chosen).items():
        path, content = folder / name, text.encode()
        # The user may have filled this team's file in, and running again must not undo that.
        if not (path.is_file() and content.partition(b"\n")[0] in path.read_bytes()):
            with replacing(path) as file:
                file.write(content)
        if PRIVATE in text:
            notify(f"Privacy: {path}: {PRIVATE}")
