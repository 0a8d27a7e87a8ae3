"""The settings of `valuescope roundtable`."""

from typing import Annotated, Self

from pydantic import model_validator

from valuescope.core.errors import InputError
from valuescope.models.spec import ModelSpec, Strings
from valuescope.settings.declaration import Role, setting, some_or_all
from valuescope.settings.respondents import PROFILE_METHODS, RespondentsConfig

MOST_PEOPLE = 24
_OF_RESPONDENTS = ("respondents", "instrument", "country", "id", "per_country", "writer")


class RoundtableConfig(RespondentsConfig):
    reworded = {
        "judge_temperature": "Of the judges. Default: 0.7.",
        "cultures": "Seat these countries' personas, not respondents.",
        "personas": "Seat these personas, not respondents.",
    }
    refused = {"limit": "A roundtable has no `limit`. Its size is `people` and `rounds`."}

    topic: Strings = setting(
        (),
        "newcomers, art, or your own statement. Repeat for several. Default: both.",
        metavar="TEXT",
    )
    method: Annotated[tuple[str, ...], some_or_all(PROFILE_METHODS)] = setting(
        PROFILE_METHODS, "Any of experts, concatenation, statements and story; or all (default)."
    )
    people: int = setting(8, "Seats besides the base model's.", ge=2, le=MOST_PEOPLE)
    rounds: int = setting(40, "Turns after the openings.", ge=1, le=1000)
    draws: int = setting(1, "Hold each discussion N times.", ge=1, le=100)
    repeats: int = setting(5, "Ratings by each judge.", ge=1, le=100)
    moderator: ModelSpec | None = setting(
        None, "Leads the discussion. Default: the first model.", Role.RESOLVED
    )
    transcript_tokens: int | None = setting(
        None, "Most transcript in a prompt. Default: 16000, or 2000 with a local model.", ge=300
    )

    @model_validator(mode="after")
    def _say_that_personas_are_unused(self) -> Self:
        """Here they are used: they take the respondents' seats."""
        return self

    def check(self) -> None:
        """Refuse settings that would be ignored."""
        given = self.model_fields_set
        if self.personas or self.cultures:
            for name in (*_OF_RESPONDENTS, "method", "people"):
                if name in given:
                    raise InputError(
                        f"--{name.replace('_', '-')} is for survey respondents, and personas take "
                        "their seats. Leave out one or the other."
                    )
        if len(sizes := [name for name in ("people", "id", "per_country") if name in given]) > 1:
            flags = " and ".join(f"--{name.replace('_', '-')}" for name in sizes)
            raise InputError(f"{flags} each say how many sit at the table. Give only one.")
        if unknown := [name for name in self.method if name not in PROFILE_METHODS]:
            raise InputError(
                f"'{unknown[0]}' is no method. There are {', '.join(PROFILE_METHODS)}."
            )
        if not self.method:
            raise InputError(f"Name at least one method: {', '.join(PROFILE_METHODS)}.")
