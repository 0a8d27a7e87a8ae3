"""The settings of `teams`."""

from typing import Annotated, Literal

from valuescope.settings.declaration import (
    ONE_OR_MANY,
    Config,
    NameOrFile,
    Role,
    setting,
)
from valuescope.settings.team import Cultures

Goal = Literal["knee", "diversity", "alignment"]


class TeamsConfig(Config):
    reworded = {
        "seed": "Seed of the held-out items and resampling. Default: the survey's.",
        "scoring": "Must be that of the surveys, which is the default.",
    }
    no_flags = ("data",)

    runs: Annotated[tuple[NameOrFile, ...], ONE_OR_MANY] = setting(
        ..., "Survey run folders.", Role.FILE, metavar="RUN...", argument=True
    )
    cultures: Cultures = setting((), "The seats to fill. Default: those of the surveys' team.")
    choose: Goal | None = setting(
        None, "Which team to save as team.yaml. Default: knee, the best balance of the two."
    )
    size: int | None = setting(None, "Save the most diverse N cultures of one model instead.", ge=2)
    require: Cultures = setting((), "Cultures that every team must hold.")
    max_cost: float | None = setting(
        None, "Most that the survey may cost for a team.", metavar="DOLLARS", ge=0
    )
    min_alignment: float | None = setting(
        None, "Lowest alignment of a team, from 0 to 100.", ge=0, le=100
    )
    min_coverage: float = setting(
        0.5, "Usable answers that an agent needs.", metavar="SHARE", gt=0, le=1
    )
