"""The settings that every study shares. Flags, config file keys and Python arguments agree."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from valuescope.core.errors import InputError
from valuescope.engine.forms import Constrain
from valuescope.models.providers import DEFAULT_MODEL, ENDPOINT, HTTP_PROVIDERS
from valuescope.models.spec import SAMPLING_SETTINGS, ModelSpec, Price, Strings


def _one_or_many(given: object) -> object:
    return given if isinstance(given, list | tuple) else (given,)


def _path_as_text(given: object) -> object:
    return str(given) if isinstance(given, Path) else given


def setting_name(key: str) -> str:
    """A config file may spell a setting as its flag."""
    return key.strip().lower().replace("-", "_")


def comma_separated(given: object) -> tuple[str, ...]:
    entries = given if isinstance(given, list | tuple) else [given]
    names = [part.strip() for entry in entries for part in str(entry).split(",")]
    # Nothing but commas is kept as it is, to be refused by name instead of meaning "all".
    return tuple(filter(None, names)) or tuple(map(str, entries))


def some_or_all(choices: Iterable[str]) -> BeforeValidator:
    """A list in any letter case, without repeats, in which `all` stands for every choice."""

    def listed(given: object) -> object:
        names = [name.lower() for name in comma_separated(given)]
        each = (part for name in names for part in (choices if name == "all" else [name]))
        return tuple(dict.fromkeys(each))

    return BeforeValidator(listed)


Names = Annotated[tuple[str, ...], BeforeValidator(comma_separated)]
Models = Annotated[tuple[ModelSpec, ...], BeforeValidator(_one_or_many)]
NameOrFile = Annotated[str, BeforeValidator(_path_as_text)]

_CONNECTION = ("base_url", "api", "api_slots")
_METERING = ("price", "requests_per_minute", "tokens_per_minute")


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    files: ClassVar[tuple[str, ...]] = ("out", "data")
    """Fields that name files. A run is known by their content, not by where they lay."""

    out: NameOrFile | None = None
    data: NameOrFile | None = None
    seed: int = Field(default=0, ge=0, lt=2**63)
    scoring: Literal["default", "paper"] = "default"
    quiet: bool = False

    def design(self) -> dict[str, Any]:
        """The settings that decide the results.

        Defaults are left out, so that a release that adds a setting can resume older runs.
        """
        return self.model_dump(mode="json", exclude_defaults=True, exclude=self._outside_design())

    def _outside_design(self) -> set[str]:
        return {"quiet", *self.files}


class CallingConfig(Config):
    """The settings of a study that calls models."""

    files: ClassVar[tuple[str, ...]] = (*Config.files, "api_slots")

    model: Models = ()
    limit: int | None = Field(default=None, ge=1)
    constrain: Constrain = "judges"

    # These apply to each model that does not set its own.
    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, ge=1)
    reasoning_effort: str | None = None
    base_url: Strings = ()
    api: Literal["chat", "responses"] | None = None
    api_key_env: Names = ()
    api_slots: NameOrFile | None = None
    price: Price | None = None
    requests_per_minute: float | None = Field(default=None, gt=0)
    tokens_per_minute: float | None = Field(default=None, gt=0)

    fresh: bool = False
    concurrency: int | None = Field(default=None, ge=1, le=10_000)
    budget: str | float | None = None
    timeout: float = Field(default=300, gt=0)
    retries: int = Field(default=12, ge=0)
    ray: str | None = None
    replicas: int | None = Field(default=None, ge=1, le=10_000)

    def completed(self, spec: ModelSpec) -> ModelSpec:
        """A model with the run's settings filled in where it has none of its own."""
        names: tuple[str, ...] = SAMPLING_SETTINGS + _METERING
        # An endpoint's address is its alone: a provider's key must not be sent there.
        claimed = any(each.provider == ENDPOINT and not each.base_url for each in self.model)
        if spec.provider == ENDPOINT:
            names += ("base_url",)
        elif spec.provider in HTTP_PROVIDERS:
            names += tuple(name for name in _CONNECTION if not (claimed and name == "base_url"))
        unset = [name for name in names if getattr(spec, name) in (None, ())]
        spec = spec.model_copy(update={name: getattr(self, name) for name in unset})
        if self.api_key_env and not spec.api_key_env and _server(spec) == self._keyed_server():
            return spec.model_copy(update={"api_key_env": self.api_key_env})
        return spec

    def _keyed_server(self) -> tuple[str, ...]:
        """The one server that the run's `api_key_env` is for: a key is never tried on others."""
        if self.base_url:
            return self.base_url
        for specs in (self.model, self._named_models()):
            keyless = [spec for spec in specs if _server(spec) and not spec.api_key_env]
            servers = {_server(spec): spec for spec in keyless if spec.base_url}
            servers = servers or {_server(spec): spec for spec in keyless}
            if len(servers) > 1:
                names = " and ".join(spec.shown_name for spec in servers.values())
                raise InputError(
                    f"--api-key-env names the key of one server, and {names} are on different "
                    "ones. Give each model its own `api_key_env` in a config file."
                )
            if servers:
                return next(iter(servers))
        return ("no server",)

    def _named_models(self) -> Iterator[ModelSpec]:
        for _, value in self:
            specs = value if isinstance(value, tuple) else (value,)
            yield from (spec for spec in specs if isinstance(spec, ModelSpec))

    def subjects(self) -> list[ModelSpec]:
        """The models under study; the embedded one when none is named."""
        specs = self.model or [ModelSpec(name=DEFAULT_MODEL)]
        return distinct([self.completed(spec) for spec in specs])

    def check_connection(self, specs: list[ModelSpec]) -> None:
        """Refuse an address that no model would use, rather than ignore it."""
        if self.api_key_env and all(spec.api_key_env != self.api_key_env for spec in specs):
            raise InputError(
                "--api-key-env reaches no model. It needs one that is reached over HTTP and has "
                "no `api_key_env` of its own, such as --model openai/NAME."
            )
        if not any(spec.provider in HTTP_PROVIDERS for spec in specs):
            endpoint = any(spec.provider == ENDPOINT for spec in specs)
            for name in _CONNECTION:
                if getattr(self, name) and not (endpoint and name == "base_url"):
                    raise InputError(
                        f"--{name.replace('_', '-')} needs a model that is reached over HTTP, "
                        "such as --model openai/NAME."
                    )

    def _outside_design(self) -> set[str]:
        # Models enter the design by their identities, and sampling by the prompts' hash as well.
        running = {"model", "concurrency", "budget", "timeout", "retries", "ray", "replicas"}
        return {
            *super()._outside_design(),
            *running,
            "fresh",
            "api_key_env",
            *_CONNECTION,
            *_METERING,
        }


def _server(spec: ModelSpec) -> tuple[str, ...]:
    """Its addresses, or else its provider. Empty for a model that takes no key."""
    if spec.provider not in (*HTTP_PROVIDERS, ENDPOINT):
        return ()
    return spec.base_url or (spec.provider,)


def distinct(specs: list[ModelSpec]) -> list[ModelSpec]:
    names = [spec.shown_name for spec in specs]
    for name in names:
        if names.count(name) > 1:
            raise InputError(
                f"The model {name} is named twice. To compare two settings of one model, "
                "give each a `label` in a config file."
            )
    return specs


def connection(spec: ModelSpec) -> str:
    """Equal for two models that differ only in name, role and sampling: they share a scheduler."""
    return spec.model_dump_json(exclude={"label", "system", "peer", *SAMPLING_SETTINGS})
