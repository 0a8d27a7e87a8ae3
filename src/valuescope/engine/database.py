"""What the cache and the run folder share: a versioned SQLite file, and how records are stored."""

import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from valuescope.core.errors import InputError, RunStopped

BUSY_SECONDS = 60
SYNCHRONOUS = "NORMAL"
"""With a write-ahead log this survives a killed process; only a power cut can lose the last
commits, and it cannot corrupt the file."""

_COMPRESS_ABOVE = 2048

_encode = msgspec.json.Encoder().encode


def pack(record: object) -> str | bytes:
    """JSON text, readable in any SQLite client; a zlib blob when long, as transcripts are."""
    encoded = _encode(record)
    return zlib.compress(encoded, 1) if len(encoded) > _COMPRESS_ABOVE else encoded.decode()


def unpack(stored: str | bytes) -> str | bytes:
    return stored if isinstance(stored, str) else zlib.decompress(stored)


def refuse_newer(path: Path, found: int, known: int) -> None:
    if found > known:
        raise InputError(
            f"{path} has format {found}, and this valuescope reads formats up to {known}. "
            "Upgrade valuescope to open it; nothing was changed."
        )


def open_database(path: Path, migrations: Sequence[Sequence[str]]) -> sqlite3.Connection:
    """Open for writing. `migrations[n]` holds the statements from format n to format n + 1."""
    with storage_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            refuse_newer(path, _format(database), len(migrations))
            _use_write_ahead_log(database)
            database.execute(f"PRAGMA synchronous = {SYNCHRONOUS}")
            with transaction(database):
                for version in range(_format(database), len(migrations)):
                    for statement in migrations[version]:
                        database.execute(statement)
                    database.execute(f"PRAGMA user_version = {version + 1}")
        except BaseException:
            database.close()
            raise
    return database


def read_database(path: Path, migrations: Sequence[Sequence[str]]) -> sqlite3.Connection:
    """Open without changing the file. One that is absent or not yet set up reads as empty."""
    with storage_errors(path):
        if path.exists():
            database = _connect_to_read(path)
            try:
                found = _format(database)
                refuse_newer(path, found, len(migrations))
            except BaseException:
                database.close()
                raise
            if found:
                return database
            database.close()
        empty = sqlite3.connect(":memory:")
        for statements in migrations:
            for statement in statements:
                empty.execute(statement)
        return empty


def _connect_to_read(path: Path) -> sqlite3.Connection:
    path = path.resolve()
    if path.with_name(f"{path.name}-wal").exists():
        mode = "ro"
    elif os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
        # Only such a connection can undo a write that a kill cut short, and clear its side files.
        mode = "rw"
    else:
        mode = "ro&immutable=1"  # In a read-only place, SQLite cannot make its side files.
    database = sqlite3.connect(f"{path.as_uri()}?mode={mode}", uri=True, timeout=BUSY_SECONDS)
    database.execute("PRAGMA query_only = ON")
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    try:
        yield
        database.execute("COMMIT")
    finally:
        if database.in_transaction:
            database.execute("ROLLBACK")


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    """Turn a full disk or a damaged file into an error that says so."""
    try:
        yield
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}.") from error
    except (sqlite3.DatabaseError, OSError, zlib.error, msgspec.DecodeError, UnicodeError) as error:
        # SQLite's plain error is a missing table or column; one without a code is broken text.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        operational = isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR
        if operational or isinstance(error, OSError):
            raise RunStopped(
                f"Cannot use {path}: {error}. Check that its disk has space and can be written to."
            ) from error
        raise InputError(
            f"{path} is damaged or is not a valuescope file: {error}. Restore it from a copy, or "
            "move it away to start afresh."
        ) from error


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    # SQLite does not wait for this lock by itself, so two runs that start together can collide.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return
