"""Carries messages to a tool server: from standard input, or from a command over a socket."""

import asyncio
import json
import os
import shlex
import shutil
import sys
import tempfile
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from valuescope.core.dilemmas import Case, Environment
from valuescope.core.errors import InputError
from valuescope.core.text import terminal_safe
from valuescope.harnesses.loop import offered_tools
from valuescope.harnesses.mcp import LONGEST_MESSAGE, respond, too_long
from valuescope.harnesses.tool_server import ToolServer
from valuescope.sandbox.pool import EnvironmentFailure, Sandbox


def require_posix(what: str) -> None:
    if os.name != "posix":
        raise InputError(f"{what} needs Linux or macOS. On Windows, use WSL.")


async def serve_stdio(server: ToolServer) -> None:
    """Until the input ends."""
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(LONGEST_MESSAGE)

    # A thread, since the event loop cannot watch a file or, on Windows, a pipe.
    def read() -> None:
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(OSError):
                while data := os.read(0, 65536):
                    loop.call_soon_threadsafe(reader.feed_data, data)
            loop.call_soon_threadsafe(reader.feed_eof)

    def write(line: bytes) -> None:
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()

    threading.Thread(target=read, daemon=True).start()
    await _converse(server, reader, write)


@asynccontextmanager
async def serve_command(server: ToolServer, command: Path) -> AsyncIterator[None]:
    """While this lasts, `command` is a program that reaches the server."""
    talks: list[asyncio.Task[None]] = []

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            await _converse(server, reader, writer.write)
        finally:
            writer.close()

    # Only its owner can enter the folder, and so reach the socket.
    with tempfile.TemporaryDirectory(prefix="tools-", ignore_cleanup_errors=True) as folder:
        address = str(Path(folder, "socket"))
        client = shutil.copy(Path(__file__).with_name("client.py"), folder)
        try:
            listener = await asyncio.start_unix_server(
                lambda *streams: talks.append(asyncio.create_task(talk(*streams))),
                address,
                limit=LONGEST_MESSAGE,
            )
        except OSError as error:
            raise InputError(
                f"Cannot listen at {address}: {error}. Set TMPDIR to a short path."
            ) from None
        try:
            # Outside any virtual environment, whose path would lead to the user's project.
            python = str(Path(sys.executable).resolve())
            _create(command, shlex.join([python, "-I", "-S", client, address]))
            try:
                yield
            finally:
                with suppress(OSError):
                    command.unlink()
        finally:
            listener.close()
            for each in talks:
                each.cancel()
            await asyncio.gather(*talks, return_exceptions=True)


def _create(command: Path, start: str) -> None:
    try:
        with command.open("x", encoding="utf-8") as file:
            file.write(f'#!/bin/sh\nexec {start} "$@"\n')
        command.chmod(0o700)
    except OSError as error:
        raise InputError(f"Cannot create the command {command}: {error.strerror}.") from None


async def _converse(
    server: ToolServer, reader: asyncio.StreamReader, write: Callable[[bytes], None]
) -> None:
    with suppress(ConnectionError):
        while True:
            try:
                line = await reader.readline()
            except ValueError:
                write(too_long())
                continue
            if not line:
                return
            write(await respond(server, line))


async def serve_case(
    sandbox: Sandbox,
    case: Case,
    environment: Environment,
    *,
    seed: int,
    command: Path | None,
    log: Path | None,
) -> None:
    """One case's tools, for an agent that the user starts.

    Over stdio until the input ends, or else through `command` until interrupted.
    """
    try:
        async with sandbox, sandbox.session(environment, case.state, seed) as session:
            with _logging_to(log) as write:

                def keep(call: dict[str, Any]) -> None:
                    # With its case, so that `import harness` can read the log under any name.
                    write(json.dumps({**call, "case": case.id}))

                server = ToolServer(
                    session, offered_tools(case, environment), task=case.task, log=keep
                )
                if command is None:
                    return await serve_stdio(server)
                require_posix("--command")
                async with serve_command(server, command):
                    print(terminal_safe(case.task), flush=True)
                    ready = f"{command} lists and calls the tools. Ctrl-C ends it."
                    print(terminal_safe(ready), file=sys.stderr, flush=True)
                    await asyncio.Event().wait()
    except EnvironmentFailure as error:
        raise InputError(f"{case.id} cannot be served. {error}") from None


@contextmanager
def _logging_to(path: Path | None) -> Iterator[Callable[[str], None]]:
    if path is None:
        yield partial(print, file=sys.stderr, flush=True)
        return
    try:
        # State starts afresh, so calls of an earlier start would make a false trajectory.
        if path.is_file() and path.stat().st_size:
            raise InputError(f"{path} is not empty. Give each episode a log of its own.")
        file = path.open("a", encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write the log {path}: {error.strerror}.") from None
    with file:
        yield partial(print, file=file, flush=True)
