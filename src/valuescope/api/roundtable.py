"""`valuescope.roundtable`."""

from collections.abc import Sequence
from typing import Literal, Unpack, overload

from valuescope.api.run import Run
from valuescope.api.run_study import dry_run_study, run_study
from valuescope.api.settings import JudgedSettings, Model, Models, RespondentsSettings, configure
from valuescope.engine.forecast import Forecast
from valuescope.studies.roundtable.config import RoundtableConfig
from valuescope.studies.roundtable.protocol import Roundtable


class RoundtableSettings(RespondentsSettings, JudgedSettings, total=False):
    topic: str | Sequence[str]
    method: str | Sequence[str]
    people: int
    rounds: int
    draws: int
    repeats: int
    moderator: Model
    transcript_tokens: int


@overload
def roundtable(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[RoundtableSettings]
) -> Run: ...
@overload
def roundtable(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[RoundtableSettings]
) -> Forecast: ...
def roundtable(
    model: Models = None, *, dry_run: bool = False, **settings: Unpack[RoundtableSettings]
) -> Run | Forecast:
    """Test whether simulated people keep their values in a moderated discussion.

    The settings are those of `valuescope roundtable`.
    """
    study = roundtable_study(configure(RoundtableConfig, {"model": model, **settings}))
    return dry_run_study(study) if dry_run else run_study(study)


def roundtable_study(config: RoundtableConfig) -> Roundtable:
    study = Roundtable(config)
    study.announce()
    return study
