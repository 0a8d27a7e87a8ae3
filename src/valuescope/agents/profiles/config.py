"""The settings of the studies that simulate survey respondents."""

import logging
from typing import Self

from pydantic import model_validator

from valuescope.core.respondents import Panel
from valuescope.datasets import instruments
from valuescope.datasets.respondents import DEFAULT_PANEL, NAMES, load_panel, select
from valuescope.datasets.respondents.panels import WAVE7
from valuescope.models.providers import DEFAULT_MODEL
from valuescope.models.spec import ModelSpec
from valuescope.settings.declaration import (
    NameOrFile,
    Names,
    Role,
    setting,
)
from valuescope.settings.judged import JudgedConfig


class RespondentsConfig(JudgedConfig):
    respondents: NameOrFile = setting(
        DEFAULT_PANEL,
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

    def panel(self) -> Panel:
        return load_panel(self.respondents, self.instrument, self.data)

    def rows(self, panel: Panel, default_size: int) -> list[int]:
        """The chosen people: `default_size` of them, unless ids or a number a country are given."""
        limit = None if self.id or self.per_country else default_size
        return select(panel, self.country, self.id, self.per_country, limit, self.seed)

    def profile_writer(self) -> ModelSpec:
        """The first model unless one is named. The run's sampling settings do not touch it."""
        first = self.model[0] if self.model else ModelSpec(name=DEFAULT_MODEL)
        return self.helper(self.writer or first.without_role())
