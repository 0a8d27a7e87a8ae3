"""The settings of the studies that simulate survey respondents."""

import logging
from typing import TYPE_CHECKING, Literal, Self, get_args

from pydantic import model_validator

from valuescope.datasets import instruments
from valuescope.datasets.respondents import NAMES, SYNTHETIC, WAVE7
from valuescope.models.providers import DEFAULT_MODEL
from valuescope.models.spec import ModelSpec
from valuescope.settings.declaration import NameOrFile, Names, Role, setting
from valuescope.settings.judged import JudgedConfig

if TYPE_CHECKING:
    from valuescope.core.respondents import Panel

ProfileMethod = Literal["experts", "concatenation", "statements", "story"]
PROFILE_METHODS: tuple[ProfileMethod, ...] = get_args(ProfileMethod)


class RespondentsConfig(JudgedConfig):
    respondents: NameOrFile = setting(
        SYNTHETIC,
        "synthetic (default), or a WVS-7 or other survey file.",
        Role.FILE,
        built_in=NAMES,
    )
    instrument: NameOrFile | None = setting(
        None,
        "The questions of a survey other than WVS-7, with dimensions.",
        Role.FILE,
        metavar="FILE",
        built_in=(*instruments.NAMES, WAVE7),
    )
    country: Names = setting((), "Only these countries.")
    id: Names = setting((), "These respondents: whole ids, or as in RUS:0123.")
    per_country: int | None = setting(None, "A seeded sample of N people from each country.", ge=1)
    writer: ModelSpec | None = setting(
        None, "Writes the profiles. Default: the first model.", Role.RESOLVED
    )
    # Here it also decides what the run stores.
    include_records: bool = setting(
        False, JudgedConfig.settings()["include_records"].help, Role.VARIES
    )

    @model_validator(mode="after")
    def _say_that_personas_are_unused(self) -> Self:
        # A saved team has these keys, and every study accepts one.
        if self.cultures or self.personas:
            logging.getLogger("valuescope").warning(
                "This study uses the team's models, without its personas."
            )
        return self

    def panel(self) -> "Panel":
        from valuescope.datasets.respondents.loading import load_panel

        return load_panel(self.respondents, self.instrument, self.data)

    def rows(self, panel: "Panel", default_size: int) -> list[int]:
        """The chosen people: `default_size` of them, unless ids or a number a country are given."""
        from valuescope.datasets.respondents.selection import select

        limit = None if self.id or self.per_country else default_size
        return select(panel, self.country, self.id, self.per_country, limit, self.seed)

    def helper_or_first(self, named: ModelSpec | None) -> ModelSpec:
        """The first model unless one is named. The run's sampling settings do not touch it."""
        first = self.model[0] if self.model else ModelSpec(name=DEFAULT_MODEL)
        return self.helper(named or first.without_role())
