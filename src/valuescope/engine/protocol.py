"""What the engine needs from a study, and what it gives each trial."""

import asyncio
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from valuescope.core.calls import Call, Reply, Request
from valuescope.core.observations import Observation
from valuescope.engine.forms import Form, held_to, is_constrained
from valuescope.engine.keys import Draw, digest
from valuescope.engine.tasks import Deferred
from valuescope.models.model import Model
from valuescope.models.providers import open_model
from valuescope.models.spec import ModelSpec
from valuescope.settings.calling import Constrain
from valuescope.settings.declaration import Config

if TYPE_CHECKING:
    from valuescope.engine.screening import Screen

T = TypeVar("T")
Trial = TypeVar("Trial")


class Calls(Protocol):
    """Where a context's calls go: to the models, or to a dry run's stand-in."""

    async def ask(
        self, model: ModelSpec, request: Request, draw: Draw, role: str, example: str | Reply
    ) -> Call: ...

    def keep(self, call: Call) -> None: ...


class Context:
    """One trial's way to ask, to record and to draw lots."""

    def __init__(
        self,
        calls: Calls,
        seed: int,
        constrain: Constrain = "none",
        deferral: asyncio.Future[None] | None = None,
    ) -> None:
        """`deferral` is done once any trial waits for a batch."""
        self._deferral = deferral
        self._constrain = constrain
        self._calls = calls
        self._seed = seed
        self.observations: list[Observation] = []

    async def ask(
        self,
        model: ModelSpec,
        request: Request,
        *,
        seat: str,
        example: str | Reply,
        replicate: int = 0,
        step: int = 0,
        attempt: int = 0,
        role: str = "agent",
        form: Form = None,
    ) -> Call:
        """Make a call, or replay it. A call that fails has a reply that finishes with `error`.

        `example` is a typical reply: what the stand-in of a dry run answers. `form` is what
        the reply is held to, where the run and the model allow that.
        """
        if form and is_constrained(self._constrain, model.provider, role):
            request = held_to(form, request)
        draw = Draw(self._seed, seat, replicate, step, attempt)
        return await self._calls.ask(model, model.in_role(request), draw, role, example)

    async def result_of(self, earlier: asyncio.Future[T]) -> T:
        """What an earlier trial hands on. If that one waits for a batch, so does this."""
        ends: list[asyncio.Future[Any]] = [earlier, *filter(None, [self._deferral])]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        if not earlier.done():
            raise Deferred
        return earlier.result()

    def keep(self, call: Call) -> None:
        """Store a call that was made elsewhere. It enters the run folder but not the cache."""
        self._calls.keep(call)

    def record(self, observation: Observation) -> None:
        self.observations.append(observation)

    def random(self, *names: str | int) -> random.Random:
        """A generator fixed by the run's seed and these names, whichever trial asks and when."""
        return random.Random(digest((self._seed, names)))


class StudyProtocol(ABC, Generic[Trial]):
    """How a study asks. One that holds resources while it runs is an async context manager too."""

    name: str
    config: Config
    design: Any
    """All that its analysis needs besides observations. It is stored in the run folder."""

    width = 1
    """How many calls one trial has in flight at once."""
    forecast_note = ""
    """What a dry run should say, where the number of calls depends on the replies."""
    screen: "Screen | None" = None
    """The cases that its judges are tried on first."""
    private = False
    """Whether it sends a real person's profile through a model that is not marked `private`."""
    sends = ""
    """What else of other people's it sends to its models, in words that follow "this run sends"."""

    def inputs(self) -> Mapping[str, object]:
        """What is stored, by name."""
        return {self.name: self.design}

    def probes(self) -> Iterable[tuple[ModelSpec, Request]]:
        """Each model with each kind of request that it will get.

        They are checked against its capabilities before the run, and hashed into the manifest.
        """
        return ()

    @abstractmethod
    def trials(self) -> Sequence[Trial]:
        """In the same order every time, and one that lets shared prompt prefixes be reused."""

    @abstractmethod
    async def run(self, trial: Trial, ctx: Context) -> None: ...

    def open_model(self, spec: ModelSpec) -> Model:
        return open_model(spec)

    def finish(self, folder: Path) -> None:
        """Leaves files of its own in the folder, once the report is written."""


async def run_trial(
    study: StudyProtocol[Trial],
    trial: Trial,
    calls: Calls,
    constrain: Constrain,
    deferral: asyncio.Future[None],
) -> list[Observation] | None:
    """None if it waits for a batch."""
    ctx = Context(calls, study.config.seed, constrain, deferral)
    try:
        await study.run(trial, ctx)
    except Deferred:
        if not deferral.done():
            deferral.set_result(None)
        return None
    return ctx.observations


def opened(study: StudyProtocol[Any]) -> AbstractAsyncContextManager[object]:
    return study if isinstance(study, AbstractAsyncContextManager) else nullcontext()
