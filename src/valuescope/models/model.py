"""What the engine needs from a model."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

from valuescope.core.calls import Reply, Request
from valuescope.core.errors import InputError
from valuescope.models.batches import Batches
from valuescope.models.spec import ModelSpec


@dataclass(frozen=True)
class Capabilities:
    tools: bool = False
    schema: bool = False
    probabilities: bool = False
    prefill: bool = False
    local: bool = False
    """Runs in this process: nothing leaves the machine and nothing is charged."""
    unmetered: bool = False
    """An outside agent, which makes calls that we cannot see and keeps its own time limit."""


class Model(ABC):
    """Creating a model is cheap: it loads no weights, opens no connection and needs no key.

    That work waits for the first `generate`, so that cached runs and dry runs never pay for it.
    """

    capabilities: Capabilities
    concurrency: int = 16
    """How many requests to keep in flight when the user does not say."""
    batches: Batches | None = None

    def __init__(self, spec: ModelSpec) -> None:
        self.spec = spec

    @property
    @abstractmethod
    def identity(self) -> str:
        """Part of every cache key: all that decides the replies besides the request. No secret."""

    @property
    def identified(self) -> bool:
        """Whether `identity` changes with the subject. Only then do runs share replies."""
        return self.capabilities.local

    def sources(self, earlier: Iterable[str] = ()) -> dict[str, str]:
        """A hash for each file of the user's code that it loads, and for these that it once did."""
        return {}

    @abstractmethod
    async def generate(self, request: Request) -> Reply:
        """Make one attempt, or raise a `CallError`. The engine owns retries and timeouts."""

    def unheard(self, request: Request) -> list[Request]:
        """Earlier turns of a resumed conversation, where a server must be told them again."""
        return []

    def check(self, request: Request) -> None:
        """Raise `InputError` if a request like this one could not be honoured in full."""
        can = self.capabilities
        for wanted, able, what in (
            (request.tools, can.tools, "call tools"),
            (request.schema, can.schema, "follow a JSON schema"),
            (request.options, can.probabilities, "give option probabilities; use --ask text"),
            (request.prefill, can.prefill, "continue a given start of its reply"),
        ):
            if wanted and not able:
                raise InputError(f"{self.spec.name} cannot {what}.")

    def check_access(self) -> None:  # noqa: B027
        """Raise `InputError` if something that calls need, such as a key, is missing."""

    async def start(self) -> None:  # noqa: B027
        """Do slow set-up. Called once, before the first `generate` and outside its timeout."""

    async def close(self) -> None:  # noqa: B027
        """Release connections and memory. Also called on a model that never started."""
