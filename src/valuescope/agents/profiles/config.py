"""The settings of the studies that simulate survey respondents."""

import logging
from typing import ClassVar, Self

from pydantic import Field, model_validator

from valuescope.agents.judges import JudgedConfig
from valuescope.core.respondents import Panel
from valuescope.datasets.respondents import DEFAULT_PANEL, load_panel, select
from valuescope.engine.config import NameOrFile, Names
from valuescope.models.providers import DEFAULT_MODEL
from valuescope.models.spec import ModelSpec


class RespondentsConfig(JudgedConfig):
    files: ClassVar[tuple[str, ...]] = (*JudgedConfig.files, "respondents", "instrument")

    respondents: NameOrFile = DEFAULT_PANEL
    instrument: NameOrFile | None = None
    country: Names = ()
    id: Names = ()
    per_country: int | None = Field(default=None, ge=1)
    writer: ModelSpec | None = None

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

    def _outside_design(self) -> set[str]:
        # Here `include_records` also decides what the run stores.
        return {*super()._outside_design(), "writer"} - {"include_records"}
