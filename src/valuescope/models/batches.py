"""What the engine needs from a provider's batch API."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from valuescope.core.calls import Reply, Request
from valuescope.core.errors import CallError, FatalError

BATCH = "batch"
"""The tier in the usage of a reply that came from a batch."""

State = Literal["running", "ended", "cancelled", "too large"]
"""A batch is too large if the account may not queue that many tokens. Nothing is billed then."""


class BatchRejected(FatalError):
    """The provider found a fault in a batch, and tried none of its calls."""


class Batches(ABC):
    """Its methods make one attempt, and raise a `CallError`."""

    most_calls: int
    most_bytes: int

    @abstractmethod
    def kind(self, request: Request) -> str:
        """A batch holds requests of one kind."""

    @abstractmethod
    def line(self, name: str, request: Request) -> bytes: ...

    @abstractmethod
    async def prepare(self, lines: list[bytes]) -> str:
        """All that is free and safe to repeat. Returns a mark by which `find` knows the batch."""

    @abstractmethod
    async def create(self, kind: str, mark: str, lines: list[bytes]) -> str:
        """Returns the batch's id."""

    @abstractmethod
    async def find(self, mark: str, size: int) -> list[str]:
        """The ids of all batches that a `create` without an answer may have made."""

    @abstractmethod
    async def state(self, batch: str) -> State: ...

    @abstractmethod
    async def download(self, batch: str, file: Path) -> None: ...

    @abstractmethod
    def results(
        self, file: Path, requests: Mapping[str, Request]
    ) -> Iterator[tuple[str, Reply | CallError]]:
        """By name, for those of the requests that the provider tried."""
