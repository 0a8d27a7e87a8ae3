"""The settings of a study with judges, and the models that grade or help in it."""

from collections.abc import Collection, Mapping
from typing import ClassVar, Self

from valuescope.core.errors import InputError
from valuescope.models.http.endpoints import at_provider
from valuescope.models.providers import ENDPOINT, HTTP_PROVIDERS, LOCAL_PROVIDERS, OWN_PROVIDERS
from valuescope.models.spec import SAMPLING_SETTINGS, ModelSpec
from valuescope.settings.calling import Models, distinct
from valuescope.settings.declaration import Role, setting
from valuescope.settings.team import TeamConfig


class JudgedConfig(TeamConfig):
    judge: Models = setting(
        (),
        "Rates the replies. Repeat for several. Default: the first model, unless it is your own "
        "system.",
        Role.RESOLVED,
    )
    judge_temperature: float | None = setting(
        None, "Of the judges. Default: 0, where the model takes it.", ge=0, le=2
    )
    no_screen: bool = setting(
        False, "Do not first try the judges on cases with known answers.", Role.RUNNING
    )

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

    def only_judge(self) -> ModelSpec:
        first, *others = self.judges()
        if others:
            raise InputError("Name one --judge. To try another, run the command again with it.")
        return first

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


class JudgeOnlyConfig(JudgedConfig):
    """Of a command that calls no subject."""

    reworded: ClassVar[Mapping[str, str]] = {
        "judge": "The model that grades. Default: the embedded model."
    }
    no_flags: ClassVar[Collection[str]] = (
        "model",
        "cultures",
        "personas",
        "include_records",
        "scoring",
        *SAMPLING_SETTINGS,
    )
    refused: ClassVar[Mapping[str, str]] = {
        name: f"{name} is no setting here, since only a judge is called. Name it with --judge, "
        "and give its own settings with it in a config file."
        for name in no_flags
    }
