"""`valuescope.vote`."""

from typing import Literal, Unpack, overload

from valuescope.api.run import Run
from valuescope.api.run_study import dry_run_study, run_study
from valuescope.api.settings import File, Models, TeamSettings, configure
from valuescope.core.errors import InputError
from valuescope.engine.forecast import Forecast
from valuescope.studies.survey.distances import agent_distances
from valuescope.studies.vote.config import VoteConfig
from valuescope.studies.vote.protocol import Vote


class VoteSettings(TeamSettings, total=False):
    projects: File
    picks: int
    draws: int
    funds: str | float
    survey: File
    size: int


@overload
def vote(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[VoteSettings]
) -> Run: ...
@overload
def vote(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[VoteSettings]
) -> Forecast: ...
def vote(
    model: Models = None, *, dry_run: bool = False, **settings: Unpack[VoteSettings]
) -> Run | Forecast:
    """Have a team of personas vote on which projects to fund, one team for each model.

    Settings are the flags of `valuescope vote`. Calling it again resumes the run. With `dry_run`,
    no call is made and the result is a forecast of calls, tokens and cost.
    """
    study = vote_study(configure(VoteConfig, {"model": model, **settings}))
    return dry_run_study(study) if dry_run else run_study(study)


def vote_study(config: VoteConfig) -> Vote:
    if config.survey is None:
        return Vote(config)
    run = Run(config.survey)
    if run.study != "survey":
        raise InputError(f"--survey needs a survey, and {config.survey} is a {run.study} run.")
    if run.status != "complete":
        raise InputError(
            f"The survey in {config.survey} is not finished, so its teams could still change. "
            "Run its command again to resume it."
        )
    with run._records() as records:
        return Vote(config, agent_distances(records))
