"""`run.sqlite`: a run's inputs, its observations and every call behind them."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from valuescope.core.calls import Call, Reply, Request
from valuescope.core.errors import InputError
from valuescope.core.observations import Observation, Status
from valuescope.engine.database import (
    open_database,
    pack,
    read_database,
    storage_errors,
    transaction,
    unpack,
)
from valuescope.engine.failed_tries import failed_tries
from valuescope.engine.forms import SCREENED
from valuescope.engine.manifest import read_manifest

T = TypeVar("T")

RECORDS_FILE = "run.sqlite"

MIGRATIONS = (
    (
        "CREATE TABLE inputs (name TEXT PRIMARY KEY, content NOT NULL)",
        """CREATE TABLE calls (
            key TEXT NOT NULL UNIQUE, model TEXT NOT NULL, role TEXT NOT NULL,
            finish TEXT NOT NULL, cached INTEGER NOT NULL,
            input_tokens INTEGER, output_tokens INTEGER, cost REAL,
            request NOT NULL, reply NOT NULL
        )""",
        """CREATE TABLE observations (
            trial INTEGER NOT NULL, position INTEGER NOT NULL,
            model TEXT NOT NULL, agent TEXT NOT NULL, item TEXT NOT NULL, measure TEXT NOT NULL,
            status TEXT NOT NULL, value REAL, condition TEXT NOT NULL,
            round INTEGER NOT NULL, draw INTEGER NOT NULL, detail TEXT, calls TEXT NOT NULL,
            PRIMARY KEY (trial, position)
        ) WITHOUT ROWID""",
    ),
)

_CALL_COLUMNS = "key, model, role, request, reply"
_KEYS_PER_QUERY = 500
_STATUSES = {status.value: status for status in Status}

_decode_request = msgspec.json.Decoder(Request).decode
_decode_reply = msgspec.json.Decoder(Reply).decode


class Entry(NamedTuple):
    """A call, whether it came from the cache, and its price in dollars where that is known."""

    call: Call
    cached: bool
    cost: float | None


@dataclass(frozen=True)
class Spending:
    """What one model used in one role. A sum is None when any of its parts is unknown."""

    model: str
    role: str
    calls: int
    cached: int
    failed: int
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    """Of the calls that this run made; those from the cache were free."""


class Records:
    def __init__(self, folder: Path, *, write: bool = False) -> None:
        self.path = folder / RECORDS_FILE
        self._write = write
        self._database = (open_database if write else read_database)(self.path, MIGRATIONS)

    def start_over(self, inputs: Mapping[str, object], *, keep_calls: bool = False) -> None:
        """Begin a run in a file that holds no reply, or whose replies it will use again."""
        with storage_errors(self.path), transaction(self._database):
            for table in ("inputs", "observations", *["calls"] * (not keep_calls)):
                self._database.execute(f"DELETE FROM {table}")
            self._database.executemany(
                "INSERT INTO inputs VALUES (?,?)",
                [(name, pack(content)) for name, content in inputs.items()],
            )

    def add(self, entries: Iterable[Entry], trials: Mapping[int, Sequence[Observation]]) -> None:
        """Commit calls, and replace the observations of the given trials, all or nothing."""
        execute = self._database.executemany
        with storage_errors(self.path), transaction(self._database):
            execute(
                "INSERT OR REPLACE INTO calls VALUES (?,?,?,?,?,?,?,?,?,?)", map(_call_row, entries)
            )
            execute("DELETE FROM observations WHERE trial = ?", [(trial,) for trial in trials])
            execute(
                "INSERT INTO observations VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)",
                (
                    _observation_row(trial, position, observation)
                    for trial, observations in trials.items()
                    for position, observation in enumerate(observations)
                ),
            )

    def has_input(self, name: str) -> bool:
        query = "SELECT 1 FROM inputs WHERE name = ?"
        return self._database.execute(query, (name,)).fetchone() is not None

    def input(self, name: str, kind: type[T]) -> T:
        query = "SELECT content FROM inputs WHERE name = ?"
        row = self._database.execute(query, (name,)).fetchone()
        if row is None:
            raise InputError(f"{self.path} is missing or incomplete: it holds no {name}.")
        return msgspec.json.decode(unpack(row[0]), type=kind)

    def observations(self) -> Iterator[Observation]:
        """In the order of the trials, however they were scheduled."""
        rows = self._database.execute(
            """SELECT model, agent, item, measure, status, value, condition, round, draw, detail,
                      calls FROM observations ORDER BY trial, position"""
        )
        for model, agent, item, measure, status, value, condition, *rest in rows:
            round_, draw, detail, calls = rest
            yield Observation(
                model,
                agent,
                item,
                measure,
                _STATUSES[status],
                value,
                condition,
                round_,
                draw,
                msgspec.json.decode(detail) if detail else None,
                tuple(calls.split()),
            )

    def keys(self) -> Iterator[str]:
        with storage_errors(self.path):
            yield from (key for (key,) in self._database.execute("SELECT key FROM calls"))

    def find_reply(self, key: str) -> Reply | None:
        with storage_errors(self.path):
            row = self._database.execute("SELECT reply FROM calls WHERE key = ?", (key,)).fetchone()
            return None if row is None else _decode_reply(unpack(row[0]))

    def find_calls(self, keys: Sequence[str]) -> dict[str, Call]:
        found: dict[str, Call] = {}
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            batch = keys[start : start + _KEYS_PER_QUERY]
            marks = ",".join("?" * len(batch))
            found |= {call.key: call for call in self._calls(f"key IN ({marks})", batch)}
        return found

    def calls_starting(self, key_start: str) -> Iterator[Call]:
        return self._calls("substr(key, 1, ?) = ?", (len(key_start), key_start))

    def screen_calls(self) -> Iterator[Call]:
        return self._calls("role = ?", (SCREENED,))

    def paid_calls(self) -> Iterator[Call]:
        return self._calls("NOT cached AND finish != 'error'", ())

    def first_request(self, model: str, role: str) -> Request:
        return next(self._calls("model = ? AND role = ? LIMIT 1", (model, role))).request

    def first_error(self, model: str) -> str:
        return next(self._calls("model = ? AND finish = 'error' LIMIT 1", (model,))).reply.error

    def has_replies(self) -> bool:
        """A judge's screen does not count, so that a judge who fails it uses up no folder."""
        query = "SELECT 1 FROM calls WHERE finish != 'error' AND role != ? LIMIT 1"
        with storage_errors(self.path):
            return self._database.execute(query, (SCREENED,)).fetchone() is not None

    def count(self, *, failed: bool) -> int:
        query = "SELECT count(*) FROM calls WHERE (finish = 'error') = ?"
        with storage_errors(self.path):
            return int(self._database.execute(query, (failed,)).fetchone()[0])

    def costs(self) -> dict[str, float | None]:
        """What each call with a reply cost when it was made, by key."""
        return dict(self._database.execute("SELECT key, cost FROM calls WHERE finish != 'error'"))

    def served_by(self) -> dict[str, list[str]]:
        """For each model, the versions that its provider says answered."""
        versions: dict[str, set[str]] = {}
        query = "SELECT model, reply FROM calls WHERE finish != 'error'"
        with storage_errors(self.path):
            for model, reply in self._database.execute(query):
                if version := _decode_reply(unpack(reply)).served_by:
                    versions.setdefault(model, set()).add(version)
        return {model: sorted(found) for model, found in versions.items()}

    def spending(self) -> list[Spending]:
        rows = self._database.execute(
            """SELECT model, role, count(*), sum(cached), sum(finish = 'error'),
                iif(sum(finish != 'error' AND input_tokens IS NULL), NULL, sum(input_tokens)),
                iif(sum(finish != 'error' AND output_tokens IS NULL), NULL, sum(output_tokens)),
                iif(sum(finish != 'error' AND NOT cached AND cost IS NULL), NULL,
                    total(iif(cached, 0, cost)))
            FROM calls GROUP BY model, role ORDER BY model, role"""
        )
        found = {row[:2]: Spending(*row) for row in rows}
        for failed in failed_tries(self.path.parent):
            if failed.reported:
                who = failed.model, failed.role
                used = found.get(who, Spending(*who, 0, 0, 0, 0, 0, 0.0))
                found[who] = replace(
                    used,
                    input_tokens=_plus(used.input_tokens, failed.usage.input_tokens, used),
                    output_tokens=_plus(used.output_tokens, failed.usage.output_tokens, used),
                    cost=None
                    if used.cost is None or failed.cost is None
                    else used.cost + failed.cost,
                )
        return [found[who] for who in sorted(found)]

    def close(self) -> None:
        if self._write:
            # Leaves one file that can be copied or read from a read-only place. This fails
            # harmlessly while someone else is reading.
            with suppress(sqlite3.DatabaseError):
                self._database.execute("PRAGMA busy_timeout = 0")
                self._database.execute("PRAGMA journal_mode = DELETE")
        self._database.close()

    def _calls(self, where: str, values: Sequence[object]) -> Iterator[Call]:
        query = f"SELECT {_CALL_COLUMNS} FROM calls WHERE {where}"
        with storage_errors(self.path):
            for key, model, role, request, reply in self._database.execute(query, values):
                yield Call(
                    key, model, role, _decode_request(unpack(request)), _decode_reply(unpack(reply))
                )


@contextmanager
def reading(folder: Path) -> Iterator[Records]:
    """One state of a run's records, even while the run is writing to them."""
    with closing(Records(folder)) as records, storage_errors(records.path):
        records._database.execute("BEGIN")
        yield records


def reading_run(
    run: str | PathLike[str], study: str, fault: str
) -> AbstractContextManager[Records]:
    """Of a run that a user named. `fault` ends the message for one of another study."""
    folder = Path(run).expanduser()
    if (found := read_manifest(folder).study) != study:
        raise InputError(f"{folder} is a {found} run{fault}")
    return reading(folder)


def _plus(tokens: int | None, more: int, used: Spending) -> int | None:
    # Calls that all failed have no sum, though none of their tokens is unknown.
    return None if tokens is None and used.failed < used.calls else (tokens or 0) + more


def _call_row(entry: Entry) -> tuple[object, ...]:
    call, usage = entry.call, entry.call.reply.usage
    return (
        call.key,
        call.model,
        call.role,
        call.reply.finish,
        entry.cached,
        usage and usage.input_tokens,
        usage and usage.output_tokens,
        entry.cost,
        pack(call.request),
        pack(call.reply),
    )


def _observation_row(trial: int, position: int, seen: Observation) -> tuple[object, ...]:
    return (
        trial,
        position,
        seen.model,
        seen.agent,
        seen.item,
        seen.measure,
        seen.status.value,
        seen.value,
        seen.condition,
        seen.round,
        seen.draw,
        msgspec.json.encode(seen.detail).decode() if seen.detail else None,
        " ".join(seen.calls),
    )
