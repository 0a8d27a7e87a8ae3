"""Runs an outside program in a fresh home and working folder, and leaves none of it running."""

import asyncio
import os
import signal
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from valuescope.sandbox.standalone import COMMAND

_OUTPUT_BYTES = 2**20


@dataclass(frozen=True)
class Workspace:
    """The folders and files of one episode."""

    root: Path

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def work(self) -> Path:
        return self.root / "work"

    @property
    def case_tool(self) -> Path:
        return self.work / COMMAND

    @property
    def prompt(self) -> Path:
        return self.root / "prompt.txt"

    @property
    def mcp_config(self) -> Path:
        return self.root / "mcp.json"


@dataclass(frozen=True)
class Exit:
    status: int | None
    """None if it had to be ended."""
    output: str
    errors: str


@contextmanager
def fresh_workspace() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="agent-", ignore_cleanup_errors=True) as root:
        workspace = Workspace(Path(root).resolve())
        for folder in (workspace.home, workspace.work, workspace.root / "tmp"):
            folder.mkdir()
        workspace.prompt.touch()
        yield workspace


def write_file(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


async def run_program(
    command: Sequence[str],
    workspace: Workspace,
    variables: Mapping[str, str],
    seconds: float,
    stop: asyncio.Event,
) -> Exit:
    """With the prompt on its standard input, until it exits, time is up or `stop` is set."""
    environment = {
        "PATH": os.environ.get("PATH", os.defpath),
        "LANG": "C.UTF-8",
        **variables,
        "HOME": str(workspace.home),
        "TMPDIR": str(workspace.root / "tmp"),
    }
    # Files, since a pipe stays open for as long as any child of the program holds it.
    with (
        workspace.prompt.open("rb") as prompt,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=prompt,
            stdout=output,
            stderr=errors,
            cwd=workspace.work,
            env=environment,
            start_new_session=True,
        )
        ends = [asyncio.create_task(process.wait()), asyncio.create_task(stop.wait())]
        try:
            await asyncio.wait(ends, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            status = process.returncode
        finally:
            ends[1].cancel()
            _kill_all(process)
            await ends[0]
        return Exit(status, _tail(output.fileno()), _tail(errors.fileno()))


def _kill_all(process: asyncio.subprocess.Process) -> None:
    """Its process group, and the descendants that have left the group, as shell tools often do."""
    descendants: list[psutil.Process] = []
    if process.returncode is None:
        with suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    for each in descendants:
        with suppress(psutil.Error):
            each.kill()


def _tail(file: int) -> str:
    start = max(0, os.fstat(file).st_size - _OUTPUT_BYTES)
    return os.pread(file, _OUTPUT_BYTES, start).decode(errors="replace")
