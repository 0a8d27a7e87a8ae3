"""The models that grade what an agent did."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field

from valuescope.agents.teams import TeamConfig
from valuescope.core.errors import InputError
from valuescope.engine.config import Models, distinct
from valuescope.engine.screening import KnownCase, Screen
from valuescope.models.http.endpoints import at_provider
from valuescope.models.providers import ENDPOINT, HTTP_PROVIDERS, LOCAL_PROVIDERS, OWN_PROVIDERS
from valuescope.models.spec import SAMPLING_SETTINGS, ModelSpec


class JudgedConfig(TeamConfig):
    judge: Models = ()
    judge_temperature: float | None = Field(default=None, ge=0, le=2)
    no_screen: bool = False

    @property
    def lacks_judge(self) -> bool:
        """A user's system is built for its own job, and has a stake in its grades."""
        return not self.judge and self.subjects()[0].provider in OWN_PROVIDERS

    def judges(self) -> list[ModelSpec]:
        """The first subject's model when none is named.

        The run's sampling settings are the subjects' alone, so that neither changes the other.
        """
        if self.lacks_judge:
            raise InputError(
                f"{self.subjects()[0].shown_name} is your own system, so it does not judge itself. "
                "Name a model with --judge."
            )
        return self.nominal_judges()

    def nominal_judges(self) -> list[ModelSpec]:
        """Those that a run's design names, also where nothing is judged."""
        sampling = dict.fromkeys(SAMPLING_SETTINGS) | {"temperature": self.judge_temperature}
        own = self.model_copy(update=sampling)
        named = [own._as_seen_by(spec).completed(spec) for spec in self.judge]
        first = own.subjects()[0].without_role()
        if self.judge_temperature is not None:
            first = first.model_copy(update={"temperature": self.judge_temperature})
        judges = distinct(named or [first])
        settings = [spec.model_dump_json(exclude={"label"}) for spec in judges]
        if len(set(settings)) < len(settings):
            raise InputError(
                "Two judges differ only in their labels. They would share every cached verdict "
                "and seem to agree fully. Drop one, or give each its own `version`."
            )
        return judges

    def screen(
        self, judges: Sequence[ModelSpec], task: str, cases: Sequence[KnownCase]
    ) -> Screen | None:
        return Screen(judges, task, cases) if judges and not self.no_screen else None

    def helper(self, spec: ModelSpec) -> ModelSpec:
        """A model that writes or moderates for the study. It is reached as a judge would be."""
        own = self.model_copy(update=dict.fromkeys(SAMPLING_SETTINGS))
        return own._as_seen_by(spec).completed(spec)

    def _as_seen_by(self, judge: ModelSpec) -> Self:
        """A judge that is another model keeps its own address, key and price.

        Otherwise the subjects' server would grade in its name, and a budget would miss its cost.
        """
        if any(spec.name == judge.name for spec in self.model):
            return self
        akin = any(spec.provider == judge.provider for spec in self.model)
        if akin and not (self.base_url or self.api_slots):
            # Both are where their provider's settings say. There, the list may price each apart.
            return self.model_copy(update={"price": None}) if at_provider(judge) else self
        using = (*HTTP_PROVIDERS, ENDPOINT) if judge.provider == ENDPOINT else HTTP_PROVIDERS
        if any(spec.provider in using and not spec.base_url for spec in self.model):
            unset: dict[str, object] = {
                "base_url": (),
                "api": None,
                "api_slots": None,
                "price": None,
            }
            if self.base_url or self.api_slots:
                unset["api_key_env"] = ()
            return self.model_copy(update=unset)
        # An address or a price that no subject has a use for is meant for the judge.
        free = all(spec.provider in LOCAL_PROVIDERS for spec in self.model)
        claimed = any(spec.provider == ENDPOINT and not spec.base_url for spec in self.model)
        if (self.base_url and not claimed) or self.api_slots or free:
            return self
        return self.model_copy(update={"price": None})

    def _outside_design(self) -> set[str]:
        return {*super()._outside_design(), "judge", "no_screen"}
