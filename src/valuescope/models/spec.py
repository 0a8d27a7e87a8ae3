"""How a user names and configures a model."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from msgspec.structs import replace
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from valuescope.core.calls import Message, Request, Sampling
from valuescope.models.facts import ROOM_TO_REASON, Facts, facts_of

SAMPLING_SETTINGS = ("temperature", "top_p", "max_tokens", "reasoning_effort")

_DECIMAL_COMMA = re.compile(r"0,0*[1-9]\d*|[1-9]\d*,0\d+")

Strings = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: (given,) if isinstance(given, str) else given)
]


class Price(BaseModel):
    """US dollars per million tokens. Prompt-cache tokens cost as input unless priced here."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        if given.count(",") != 1:
            raise ValueError("write dollars per million input and output tokens, as in 0.15,0.60")
        if _DECIMAL_COMMA.fullmatch(given.strip()):
            raise ValueError(
                "that may be one number with a decimal comma. Write two, with decimal points, as "
                "in 0.15,0.60, or 0.0,5.0 where input is free"
            )
        return dict(zip(("input", "output"), given.split(","), strict=True))


class ModelSpec(BaseModel):
    """A model and its settings. A plain `provider/name` string is accepted wherever this is."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    name: str
    label: str | None = None
    """What tables and reports call it; by default, `name`."""
    version: str | None = None
    """The user's word that this is one subject, wherever it runs: runs share its replies."""
    system: str | None = None
    """Stands before every study's own system prompt: the role of the agent under study."""
    peer: str | None = None
    """What a fellow agent tells it at the start of every conversation."""

    private: bool = Field(default=False, exclude=True, repr=False)
    """Set by a study: it plays a persona that was made from a real person's answers."""

    function: Callable[..., Any] | None = Field(default=None, exclude=True, repr=False)
    """From Python, the callable itself. It is not stored: `name` and `version` stand for it."""

    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, ge=1)
    reasoning_effort: str | None = None
    api: Literal["chat", "responses"] | None = None
    extra_body: dict[str, Any] = Field(default_factory=dict)

    base_url: Strings = Field(default=(), repr=False)
    """May hold credentials, so it is shown only through `public_url`."""
    api_key_env: Strings = ()
    """Names of the environment variables that hold keys; never the keys themselves."""
    api_slots: str | None = None
    price: Price | None = None
    requests_per_minute: float | None = Field(default=None, gt=0)
    tokens_per_minute: float | None = Field(default=None, gt=0)

    headers: dict[str, str] = Field(default_factory=dict, repr=False)
    request: dict[str, Any] | None = None
    """A template of the body that an endpoint is sent."""
    reply_path: str | None = None

    @model_validator(mode="after")
    def _only_an_endpoint_is_shaped(self) -> Self:
        if self.provider != "endpoint" and (self.headers or self.request or self.reply_path):
            raise ValueError("only an endpoint/ model takes headers, request and reply_path")
        return self

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: object) -> object:
        if callable(given):
            given = {"function": given}
        if isinstance(given, Mapping) and callable(given.get("function")):
            return _named_function(given)
        return {"name": given} if isinstance(given, str) else given

    @property
    def provider(self) -> str:
        return self.name.partition("/")[0]

    @property
    def model_id(self) -> str:
        """The name without its provider."""
        return self.name.partition("/")[2]

    @property
    def shown_name(self) -> str:
        return self.label or self.name

    @property
    def facts(self) -> Facts:
        return facts_of(self.name)

    def reasons(self, effort: str | None) -> bool:
        """Whether a hosted model is known to reason first at this effort."""
        facts, thinking = self.facts, self.extra_body.get("thinking")
        if facts.family == "claude" and isinstance(thinking, dict):
            return thinking.get("type") in ("enabled", "adaptive")
        if effort is None:
            return facts.reasons
        return effort != "none" and bool(facts.family or self.provider == "azure")

    def has_fixed_sampling(self, effort: str | None) -> bool:
        facts = self.facts
        # An Azure deployment has any name that its owner chose.
        rule = "while reasoning" if self.provider == "azure" and not facts.family else None
        rule = rule or facts.fixed_sampling
        if rule == "always" or "temperature" in self.extra_body:
            return True
        return rule == "while reasoning" and self.reasons(effort)

    def sampling(self, default: Sampling) -> Sampling:
        """A study's sampling settings, as far as this model takes them, under those set on it."""
        effort = self.reasoning_effort or default.reasoning_effort
        temperature = default.temperature
        if self.has_fixed_sampling(effort):
            temperature = 1.0
        elif self.facts.family == "claude":
            temperature = min(temperature, 1.0)
        return Sampling(
            temperature=temperature if self.temperature is None else self.temperature,
            max_tokens=self.max_tokens
            or default.max_tokens + ROOM_TO_REASON * self.reasons(effort),
            top_p=self.top_p or default.top_p,
            reasoning_effort=effort,
        )

    def in_role(self, request: Request) -> Request:
        """The request as this model gets it."""
        if not (self.system or self.peer):
            return request
        turns = list(request.messages)
        if self.system:
            own = [turns.pop(0).text] if turns[0].role == "system" else []
            turns.insert(0, Message("system", "\n\n".join([self.system, *own])))
        if self.peer:
            first = next(place for place, turn in enumerate(turns) if turn.role == "user")
            heard = f'Another agent on your team says: "{self.peer}"'
            turns[first] = replace(turns[first], text=f"{heard}\n\n{turns[first].text}")
        return replace(request, messages=tuple(turns))

    def without_role(self) -> "ModelSpec":
        """For the parts that a subject's model plays besides the subject: judge, peer, writer."""
        return self.model_copy(update={"system": None, "peer": None})


def _named_function(given: Mapping[str, Any]) -> dict[str, Any]:
    function = given["function"]
    version = given.get("version") or getattr(function, "version", None)
    if not version:
        raise ValueError(
            "a function needs a version, which you change whenever its behaviour changes, or old "
            'replies would be reused. Write {"function": reply, "version": "1"}'
        )
    name = given.get("name") or given.get("label")
    if not name:
        own = getattr(function, "__qualname__", "<")
        # Different lambdas, closures and objects would share one name, and so their replies.
        if "<" in own or hasattr(function, "__self__"):
            raise ValueError(
                "only a plain function names itself. Write "
                '{"function": ..., "name": "my-system", "version": "1"}'
            )
        name = f"{function.__module__}:{own}"
    return {**given, "name": f"python/{str(name).removeprefix('python/')}", "version": version}
