"""Starts worker processes: from a fork server on Linux, and as new interpreters elsewhere."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from valuescope.sandbox import scratch
from valuescope.sandbox.confinement import fixed_addresses

_BOOT = """\
import json, sys
standard_path = sys.path[:]
sys.path += json.loads(sys.argv[1])
from valuescope.sandbox.{module} import main
main(standard_path)
"""
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "SYSTEMROOT")
_ENDING_SECONDS = 5


@dataclass(frozen=True)
class Pipes:
    """The parent's ends of a new worker's pipes."""

    reader: asyncio.StreamReader
    write: Callable[[bytes], None]
    close: Callable[[], None]


class Forker:
    def __init__(self) -> None:
        self._start_server()

    def _start_server(self) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        # Some hashes are addresses (of classes, and of None before Python 3.12), and order sets.
        with theirs, fixed_addresses():
            self.root, self._server = _start_process("fork_server", theirs.fileno())

    async def launch(self) -> Pipes:
        if self._server.poll() is not None:
            self._stop_server()
            self._start_server()
        loop = asyncio.get_running_loop()
        with ExitStack() as ours:
            with ExitStack() as theirs:
                their_input, requests = _pipe(theirs, ours)
                replies, their_output = _pipe(ours, theirs)
                socket.send_fds(
                    self._control, [b"+"], [their_input.fileno(), their_output.fileno()]
                )
            reader = asyncio.StreamReader()
            protocol = asyncio.StreamReaderProtocol(reader)
            incoming, _ = await loop.connect_read_pipe(lambda: protocol, replies)
            ours.callback(incoming.close)
            outgoing, _ = await loop.connect_write_pipe(asyncio.Protocol, requests)
            ours.callback(_abort, outgoing)
            return Pipes(reader, outgoing.write, ours.pop_all().close)

    async def close(self) -> None:
        await asyncio.shield(asyncio.to_thread(self._stop_server))

    def _stop_server(self) -> None:
        self._control.close()
        self._server.wait()
        scratch.remove(self.root)


class Spawner:
    def __init__(self) -> None:
        self.root, self._cleanup = _start_process("cleanup", subprocess.PIPE)
        self._endings: set[asyncio.Task[None]] = set()

    async def launch(self) -> Pipes:
        process = await asyncio.create_subprocess_exec(
            *_command("worker"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, **_apart(self.root)
        )
        self._tell_cleanup(process.pid)
        assert process.stdin and process.stdout
        stdin, stdout = process.stdin, process.stdout

        async def end() -> None:
            while await stdout.read(2**16):
                pass
            await process.wait()
            self._tell_cleanup(-process.pid)

        def close() -> None:
            stdin.close()
            ending = asyncio.create_task(end())
            self._endings.add(ending)
            ending.add_done_callback(self._endings.discard)

        return Pipes(stdout, stdin.write, close)

    def _tell_cleanup(self, number: int) -> None:
        assert self._cleanup.stdin
        with suppress(OSError, ValueError):
            self._cleanup.stdin.write(b"%d\n" % number)

    async def close(self) -> None:
        try:
            if self._endings:
                await asyncio.wait(self._endings, timeout=_ENDING_SECONDS)
        finally:
            await asyncio.shield(asyncio.to_thread(self._cleanup.communicate))


Launcher = Forker | Spawner


def new_launcher() -> Launcher:
    return Forker() if sys.platform == "linux" else Spawner()


def _abort(transport: asyncio.WriteTransport) -> None:
    if not transport.is_closing():
        transport.abort()


def _pipe(reading: ExitStack, writing: ExitStack) -> tuple[Any, Any]:
    """Each end is closed with the stack given for it."""
    read_end, write_end = os.pipe()
    return (
        reading.enter_context(os.fdopen(read_end, "rb", buffering=0)),
        writing.enter_context(os.fdopen(write_end, "wb", buffering=0)),
    )


def _start_process(module: str, stdin: int) -> tuple[Path, subprocess.Popen[bytes]]:
    """Make the folder that holds all scratch folders, and the process that will remove it."""
    command = _command(module)
    root = Path(tempfile.mkdtemp(prefix="valuescope-sandbox-")).resolve()
    try:
        return root, subprocess.Popen(
            command, stdin=stdin, stdout=subprocess.DEVNULL, bufsize=0, **_apart(root)
        )
    except OSError:
        root.rmdir()
        raise


def _command(module: str) -> list[str]:
    # On Windows, a virtual environment's `python` is only a launcher for the real process.
    python = getattr(sys, "_base_executable", sys.executable)
    boot = _BOOT.format(module=module)
    return [python, "-S", "-P", "-B", "-X", "utf8", "-c", boot, json.dumps(_import_roots())]


def _import_roots() -> list[str]:
    """Where to find what a worker imports. Which helper dateutil needs depends on its version."""
    specs = map(find_spec, ("valuescope", "dateutil", "six", "tzdata"))
    return [
        str(Path(spec.origin).parents[1 if spec.submodule_search_locations else 0])
        for spec in specs
        if spec and spec.origin
    ]


def _apart(folder: Path) -> dict[str, Any]:
    """Keeps a process from our variables, our working folder and our terminal's Ctrl-C."""
    variables = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    return {
        "env": variables | {"PYTHONHASHSEED": "0", "TZ": "UTC0", "LC_ALL": "C"},
        "cwd": folder,
        "start_new_session": True,
        "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    }
