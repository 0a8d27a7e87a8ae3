"""The settings of a study that calls models, and the models that they come to."""

from collections.abc import Iterator
from typing import Annotated, Literal

from valuescope.core.errors import InputError
from valuescope.models.providers import DEFAULT_MODEL, ENDPOINT, HTTP_PROVIDERS
from valuescope.models.spec import SAMPLING_SETTINGS, ModelSpec, Price, Strings
from valuescope.settings.declaration import (
    ONE_OR_MANY,
    Config,
    NameOrFile,
    Names,
    Role,
    setting,
)

Models = Annotated[tuple[ModelSpec, ...], ONE_OR_MANY]
Constrain = Literal["none", "judges", "all"]

_CONNECTION = ("base_url", "api", "api_slots")
_METERING = ("price", "requests_per_minute", "tokens_per_minute")


class CallingConfig(Config):
    """Sampling and connection apply to each model that does not set its own."""

    model: Models = setting(
        (),
        "Such as openai/gpt-6-luna. Repeat to compare models. Default: the embedded model.",
        Role.RESOLVED,
    )
    limit: int | None = setting(
        None, "Use only N items, spread over their dimensions.", Role.VARIES, ge=1
    )
    constrain: Constrain = setting("judges", "Hold local models to the reply's form.")

    temperature: float | None = setting(
        None, "Of the models under study. Default: the study's own.", Role.VARIES, ge=0, le=2
    )
    top_p: float | None = setting(
        None, "Of the models under study. Default: 1.", Role.VARIES, gt=0, le=1
    )
    max_tokens: int | None = setting(None, "Longest reply, reasoning included.", Role.VARIES, ge=1)
    reasoning_effort: str | None = setting(
        None, "For models that reason.", Role.VARIES, metavar="LEVEL"
    )

    base_url: Strings = setting(
        (), "Address of the server. Repeat for failover.", Role.CONNECTION, metavar="URL"
    )
    api: Literal["chat", "responses"] | None = setting(
        None, "Which OpenAI API to use. Default: chat, where it serves.", Role.CONNECTION
    )
    api_key_env: Names = setting(
        (), "Names of the variables that hold that server's keys.", Role.CONNECTION
    )
    api_slots: NameOrFile | None = setting(
        None, "Keys and addresses from an api_slots.json.", Role.FILE
    )
    price: Price | None = setting(
        None,
        "Dollars per million tokens, in place of the list price.",
        Role.CONNECTION,
        metavar="IN,OUT",
    )
    requests_per_minute: float | None = setting(
        None, "A cap for each model.", Role.CONNECTION, metavar="N", gt=0
    )
    tokens_per_minute: float | None = setting(
        None, "A cap for each model.", Role.CONNECTION, metavar="N", gt=0
    )

    fresh: bool = setting(
        False, "Ask again: use no reply of the cache or of an earlier run.", Role.RUNNING
    )
    batch: bool = setting(
        False, "Use OpenAI's and Anthropic's batch APIs: half price, but slow.", Role.RUNNING
    )
    concurrency: int | None = setting(
        None, "Most requests in flight for each model.", Role.RUNNING, ge=1, le=10_000
    )
    budget: str | float | None = setting(
        None,
        "Stop resumably at 2.50 (dollars), 500calls or 200ktokens.",
        Role.RUNNING,
        metavar="AMOUNT",
    )
    timeout: float = setting(300, "For one request.", Role.RUNNING, metavar="SECONDS", gt=0)
    retries: int = setting(12, "Most retries of one call.", Role.RUNNING, ge=0)
    ray: str | None = setting(
        None, "Run local models and sandboxes on this Ray cluster.", Role.RUNNING, metavar="ADDRESS"
    )
    replicas: int | None = setting(
        None,
        "Copies of each model under --ray. Default: one for each node or GPU.",
        Role.RUNNING,
        ge=1,
        le=10_000,
    )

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
