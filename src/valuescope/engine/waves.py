"""Sends calls in batches, a wave at a time.

A call that has no reply yet joins the wave and ends its trial with `Deferred`. Once the wave's
replies are stored, the trials run again, as when a run is resumed. So nothing is held in memory or
in a sandbox while the provider works, and the process may end at any point.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NoReturn, Protocol, TypeVar

from msgspec.structs import replace

from valuescope.core.calls import Reply
from valuescope.core.errors import CallError, FatalError, RunStopped, TransientError
from valuescope.engine.batch_files import Asked, BatchFile, Sent, batch_files, sent_batches
from valuescope.engine.database import storage_errors
from valuescope.engine.plan import Plan
from valuescope.engine.reuse import SubjectChanged
from valuescope.engine.scheduler import backoff
from valuescope.engine.tasks import Deferred, together
from valuescope.models.batches import Batches, BatchRejected

T = TypeVar("T")

FIRST_POLL_SECONDS = 0.2
LONGEST_POLL_SECONDS = 60.0
LISTING_SECONDS = 10.0
"""How long a provider may take to list a batch, and as long again for each 10,000 calls."""
MOST_TRIES = 3
"""Of a call that fails, and of waves in a row that bring nothing. Each can take a day."""
_RECENT_SECONDS = 3600


class Ledger(Protocol):
    """Where a wave's outcomes go."""

    def is_stored(self, key: str) -> bool: ...

    def receive(self, asked: Asked, outcome: Reply | CallError, *, last_try: bool) -> None: ...

    def commit(self) -> None: ...


class Waves:
    def __init__(self, plan: Plan, ledger: Ledger) -> None:
        self.number = 0
        self.waiting_for = 0
        """How many calls are with a provider."""
        self._plan, self._ledger = plan, ledger
        self._keys: set[str] = set()
        self._drafts: dict[tuple[str, str], list[BatchFile]] = {}
        self._sizes: Counter[str] = Counter()
        self._room: dict[str, int] = {}
        """For a model whose account may queue only so much: the most calls in a wave."""
        self._tries: Counter[str] = Counter()
        self._received = self._empty_waves = 0
        self._stops: list[Exception] = []

    def defer(self, asked: Asked, hold: Callable[[], bool]) -> NoReturn:
        """`hold` sets the call's price aside. One that does not fit waits for a later wave."""
        name = asked.model
        full = name in self._room and self._sizes[name] >= self._room[name]
        if asked.key in self._keys or full or not hold():
            raise Deferred
        api = self._api(name)
        drafts = self._drafts.setdefault((name, api.kind(asked.request)), [])
        size = len(api.line(BatchFile.LONGEST_NAME, asked.request)) + 1
        last = drafts[-1] if drafts else None
        if not last or last.size == api.most_calls or last.bytes + size > api.most_bytes:
            drafts.append(BatchFile.new(self._plan.folder))
        drafts[-1].add(asked, size)
        self._keys.add(asked.key)
        self._sizes[name] += 1
        raise Deferred

    async def send(self) -> None:
        """Returns once the wave's outcomes are stored."""
        drafts, self._drafts = self._drafts, {}
        self._keys.clear()
        self._sizes.clear()
        self.number += 1
        before = self._received, dict(self._room)
        for (name, kind), files in drafts.items():
            for file in files:
                await self._submit(name, kind, file)
        await self.collect()
        in_vain = bool(drafts) and (self._received, self._room) == before
        self._empty_waves = self._empty_waves + 1 if in_vain else 0
        if self._empty_waves >= MOST_TRIES:
            raise RunStopped(f"The provider answered no call in {MOST_TRIES} batches in a row.")

    async def collect(self) -> None:
        """Also of the batches that an earlier start left, with or without `--batch`."""
        files = sent_batches(self._plan.folder)
        self.waiting_for = sum(file.sent.size for file in files)
        await together(map(self._collect, files))
        if self._stops:
            raise self._stops[0]

    def close(self) -> None:
        for files in self._drafts.values():
            for file in files:
                file.close()
        for file in batch_files(self._plan.folder):
            if not file.record.exists():
                file.remove()

    def _api(self, name: str) -> Batches:
        model = self._plan.models.get(name)
        if not (model and model.batches):
            raise RunStopped(f"{self._plan.folder} has a batch of {name}, not in this run.")
        return model.batches

    async def _submit(self, name: str, kind: str, file: BatchFile) -> None:
        api = self._api(name)
        lines = [api.line(label, each.request) for label, each in file.calls().items()]
        mark = await self._retried(partial(api.prepare, lines))
        sent = Sent(name, len(lines), mark, time.time())

        async def create() -> None:
            file.note(sent)
            try:
                file.note(replace(sent, id=await api.create(kind, mark, lines)))
            except CallError as error:
                # After any other fault the batch may have started, so `_ids` looks for it.
                if isinstance(error, FatalError) or getattr(error, "rate_limited", False):
                    file.record.unlink()
                    raise

        await self._retried(create)

    async def _collect(self, file: BatchFile) -> None:
        sent = file.sent
        api = self._api(sent.model)
        try:
            for batch in await self._ids(api, sent):
                await self._collect_from(api, batch, file)
        except RunStopped as stop:
            self._stops.append(
                RunStopped(
                    f"A batch could not be collected. {stop}",
                    f" It needs the key that sent it. To give it up, delete {file.record}.",
                )
            )
        else:
            file.remove()
        self.waiting_for -= sent.size

    async def _ids(self, api: Batches, sent: Sent) -> list[str]:
        if sent.id:
            return [sent.id]
        if time.time() - sent.at < _RECENT_SECONDS:
            await asyncio.sleep(LISTING_SECONDS * (1 + sent.size // 10_000))
        return await self._retried(partial(api.find, sent.mark, sent.size))

    async def _collect_from(self, api: Batches, batch: str, file: BatchFile) -> None:
        pause, sent = FIRST_POLL_SECONDS, file.sent
        try:
            while (state := await self._retried(partial(api.state, batch))) == "running":
                await asyncio.sleep(pause)
                pause = min(1.5 * pause, LONGEST_POLL_SECONDS)
        except BatchRejected as error:
            self._stops.append(RunStopped(f"{sent.model}: {error}"))
            return
        if state == "too large":
            self._room[sent.model] = max(1, min(sent.size // 2, self._room.get(sent.model, 10**9)))
            return
        results = file.path.with_suffix(".results")
        with storage_errors(results):
            await self._retried(partial(api.download, batch, results))
            calls = file.calls()
            requests = {name: asked.request for name, asked in calls.items()}
            for name, outcome in api.results(results, requests):
                self._receive(calls[name], outcome)
        self._ledger.commit()
        if state == "cancelled" and sent.id:
            self._stops.append(RunStopped(f"The batch {batch} was cancelled at the provider."))

    def _receive(self, asked: Asked, outcome: Reply | CallError) -> None:
        self._received += 1
        if self._ledger.is_stored(asked.key):
            return
        if isinstance(outcome, TransientError):
            self._tries[asked.key] += 1
        tries = self._tries[asked.key]
        again = isinstance(outcome, TransientError) and tries < MOST_TRIES
        again &= tries <= self._plan.settings.retries
        if isinstance(outcome, FatalError):
            self._stops, again = self._stops or [RunStopped(str(outcome))], True
        try:
            self._ledger.receive(asked, outcome, last_try=not again)
        except SubjectChanged as changed:
            self._stops = [changed]

    async def _retried(self, attempt: Callable[[], Awaitable[T]]) -> T:
        tries = 0
        while True:
            try:
                return await attempt()
            except BatchRejected:
                raise
            except CallError as error:
                tries += 1
                if not isinstance(error, TransientError) or tries > self._plan.settings.retries:
                    raise RunStopped(str(error)) from None
                await asyncio.sleep(min(error.retry_after or backoff(tries), LONGEST_POLL_SECONDS))
