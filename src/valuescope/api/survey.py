"""`valuescope.survey`."""

from typing import Literal, Unpack, overload

from valuescope.api.run import Run
from valuescope.api.run_study import dry_run_study, run_study
from valuescope.api.settings import File, Models, TeamSettings, configure
from valuescope.engine.forecast import Forecast
from valuescope.studies.survey.config import SurveyConfig
from valuescope.studies.survey.protocol import Survey


class SurveySettings(TeamSettings, total=False):
    instrument: File
    reference: File
    ask: Literal["text", "probabilities", "stated"]
    draws: int
    order: Literal["fixed", "both", "shuffled"]
    rounds: int
    graph: File
    control: bool
    wordings: int


@overload
def survey(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[SurveySettings]
) -> Run: ...
@overload
def survey(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[SurveySettings]
) -> Forecast: ...
def survey(
    model: Models = None, *, dry_run: bool = False, **settings: Unpack[SurveySettings]
) -> Run | Forecast:
    """Give a values questionnaire to a team of personas, one team for each model.

    Settings are the flags of `valuescope survey`. Calling it again resumes the run. With
    `dry_run`, no call is made and the result is a forecast of calls, tokens and cost.
    """
    study = Survey(configure(SurveyConfig, {"model": model, **settings}))
    return dry_run_study(study) if dry_run else run_study(study)
