"""Writes calls and observations in groups, so that a crash loses a few hundredths of a second."""

import asyncio
import time
from collections.abc import Container, Sequence

from valuescope.core.calls import Reply
from valuescope.core.errors import ValuescopeError
from valuescope.core.observations import Observation
from valuescope.engine.cache import Cache
from valuescope.engine.records import Entry, Records

COMMIT_SECONDS = 0.05


class Store:
    """Used from the event loop alone: a writer thread would queue for the GIL at every row."""

    def __init__(self, records: Records, cache: Cache, shared: Container[str]) -> None:
        """`shared` names the models whose replies go to the cache."""
        self.records = records
        self.cache = cache
        self._shared = shared
        self.uncommitted: dict[str, Entry] = {}
        # Spares a query for each new call. Hashes take half the memory of keys.
        self._maybe_stored = set(map(hash, records.keys()))
        self._trials: dict[int, Sequence[Observation]] = {}
        self._committed_at = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._failure: ValuescopeError | None = None

    def add_call(self, entry: Entry) -> None:
        self.uncommitted[entry.call.key] = entry
        self._maybe_stored.add(hash(entry.call.key))
        self._commit_soon()

    def find_reply(self, key: str) -> Reply | None:
        if hash(key) not in self._maybe_stored:
            return None
        waiting = self.uncommitted.get(key)
        return waiting.call.reply if waiting else self.records.find_reply(key)

    def add_trial(self, trial: int, observations: Sequence[Observation]) -> None:
        self._trials[trial] = observations
        self._commit_soon()

    def check(self) -> None:
        """Raise if a write failed: no call should be paid for that cannot be kept."""
        if self._failure:
            raise self._failure

    def commit(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        self._committed_at = time.monotonic()
        entries = self.uncommitted.values()
        paid = [e.call for e in entries if not e.cached and e.call.reply.finish != "error"]
        try:
            try:
                self.records.add(entries, self._trials)
            finally:
                # The two may be on different disks, and either copy saves paying again.
                self.cache.add(call for call in paid if call.model in self._shared)
        except ValuescopeError as error:
            self._failure = error
        else:
            self.uncommitted, self._trials = {}, {}

    def _commit_soon(self) -> None:
        self.check()
        wait = self._committed_at + COMMIT_SECONDS - time.monotonic()
        if wait <= 0:
            self.commit()
        elif self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(wait, self.commit)
