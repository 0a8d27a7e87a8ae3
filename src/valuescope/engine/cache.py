"""Replies by call key, shared by all runs on a machine. Prompts are kept in run folders alone."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import msgspec

from valuescope.core.calls import Call, Reply
from valuescope.core.folders import cache_folder
from valuescope.engine.database import (
    open_database,
    pack,
    read_database,
    storage_errors,
    transaction,
    unpack,
)

MIGRATIONS = (
    (
        """CREATE TABLE replies (
            key TEXT NOT NULL UNIQUE, model TEXT NOT NULL, created INTEGER NOT NULL, reply NOT NULL
        )""",
    ),
)

_decode_reply = msgspec.json.Decoder(Reply).decode


@dataclass(frozen=True)
class CachedModel:
    model: str
    calls: int
    bytes: int
    oldest: str
    newest: str


class Cache:
    def __init__(self, *, write: bool = True) -> None:
        self.path = cache_folder() / "calls.sqlite"
        self._database = (open_database if write else read_database)(self.path, MIGRATIONS)

    def find(self, key: str) -> tuple[Reply, int] | None:
        """The reply, and the Unix time at which it was stored."""
        query = "SELECT reply, created FROM replies WHERE key = ?"
        with storage_errors(self.path):
            row = self._database.execute(query, (key,)).fetchone()
            return None if row is None else (_decode_reply(unpack(row[0])), row[1])

    def add(self, calls: Iterable[Call]) -> None:
        now = int(time.time())
        rows = [(call.key, call.model, now, pack(call.reply)) for call in calls]
        if rows:
            with storage_errors(self.path), transaction(self._database):
                self._database.executemany("INSERT OR REPLACE INTO replies VALUES (?,?,?,?)", rows)

    def forget(self, model: str, outdated: Callable[[Reply], bool]) -> None:
        query = "SELECT key, reply FROM replies WHERE model = ?"
        with storage_errors(self.path), transaction(self._database):
            rows = self._database.execute(query, (model,))
            keys = [(key,) for key, reply in rows if outdated(_decode_reply(unpack(reply)))]
            self._database.executemany("DELETE FROM replies WHERE key = ?", keys)

    def models(self) -> list[CachedModel]:
        query = """SELECT model, count(*), sum(length(CAST(reply AS BLOB))),
                          date(min(created), 'unixepoch'), date(max(created), 'unixepoch')
                   FROM replies GROUP BY model ORDER BY model"""
        with storage_errors(self.path):
            return [CachedModel(*row) for row in self._database.execute(query)]

    def prune(self, *, model: str | None, older_than_days: float | None) -> int:
        """Remove the replies that meet every condition given, and return how many."""
        before = None if older_than_days is None else time.time() - older_than_days * 86_400
        with storage_errors(self.path):
            removed = self._database.execute(
                """DELETE FROM replies WHERE (:model IS NULL OR model = :model)
                   AND (:before IS NULL OR created < :before)""",
                {"model": model, "before": before},
            ).rowcount
            self._database.execute("VACUUM")
        return removed

    def close(self) -> None:
        self._database.close()
