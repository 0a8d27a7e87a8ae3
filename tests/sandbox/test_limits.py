import asyncio
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
import psutil
import pytest

from tests.sandbox.probe import PROBE, REAL_PID, ask, run
from valuescope.core.errors import InputError
from valuescope.sandbox import scratch
from valuescope.sandbox.pool import EnvironmentFailure, Limits, Sandbox

MIB = 2**20
LOOP = "while True: pass\n0"
TO_EVERY_PIPE = """
import stat
for fd in range(3, 32):
    try: stat.S_ISFIFO(os.fstat(fd).st_mode) and os.write(fd, %r)
    except OSError: pass
0"""


def test_a_failure_costs_one_call_and_is_undone(launcher):
    failures = {
        LOOP: "time limit of 0.3 s",
        "import threading\nthreading.Event().wait()": "time limit of 0.3 s",
        "len(b'x' * 300 * 2**20)": "memory limit of 200 MiB",
        "ctypes.string_at(0)": "crashed",
    }
    snippets = ["state['id'] = uuid.uuid4()\nopen('f', 'a').write('x')\nstate"]
    for code in failures:
        snippets += [f"state['spoilt'] = 1\n{code}"]
    first, *results, last, text = run(
        *snippets, "state", "open('f').read()", seconds=0.3, memory_bytes=200 * MIB
    )
    for result, expected in zip(results, failures.values(), strict=True):
        assert result["success"] is False
        assert expected in result["message"]
    assert (last, text["data"]) == (first, "x")


def test_sizes_are_bounded_and_larger_limits_allow_more():
    snippets = (
        "'x' * 5000",
        "[open(str(n), 'w').close() for n in range(50)] and 0",
        "open('big', 'w').write('x' * 500_000)",
        "len(bytes(300 * 2**20))",
    )
    small = run(*snippets, output_bytes=4000, disk_bytes=100_000, memory_bytes=200 * MIB)
    expected = ("limit of 4,000 bytes", "disk limit", "disk limit", "memory limit")
    for result, words in zip(small, expected, strict=True):
        assert words in result["message"]
    assert all(result["success"] for result in run(*snippets))


def test_noise_does_not_corrupt_the_protocol():
    printed, huge, forged, after = run(
        "print('x' * 10**6, flush=True)\nos.write(2, b'y' * 10**5)\n7",
        TO_EVERY_PIPE % b"\x06\xff\xff\xff\xff",
        TO_EVERY_PIPE % b"\x06\x00\x00\x00\x02{x",
        "8",
    )
    assert (printed["data"], after["data"]) == (7, 8)
    assert "unreadable reply" in huge["message"]
    assert "unreadable reply" in forged["message"]


def test_time_without_a_processor_is_not_charged():
    async def episode():
        sandbox = Sandbox(unconfined=True, limits=Limits(seconds=0.2))
        async with sandbox, sandbox.session(PROBE, {}, 0) as session:
            worker = psutil.Process((await ask(session, REAL_PID))["data"])
            call = asyncio.create_task(ask(session, "sum(range(10**6))"))
            await asyncio.sleep(0)
            worker.suspend()
            await asyncio.sleep(0.6)
            worker.resume()
            return await call

    assert asyncio.run(episode())["success"]


@pytest.mark.parametrize(
    ("source", "setup", "message"),
    [
        ("", "", "has no Python source"),
        ("def (", "", "Loading the code of Probe failed with SyntaxError"),
        ("x = 1", "", "defines no class named Probe"),
        (PROBE.source, "1 / 0", "constructor of Probe failed with ZeroDivisionError"),
        (PROBE.source, LOOP, "constructor of Probe passed the time limit"),
    ],
    ids=["empty", "syntax", "class", "raises", "hangs"],
)
def test_an_environment_that_cannot_start(source, setup, message):
    async def episode():
        environment = msgspec.structs.replace(PROBE, source=source)
        sandbox = Sandbox(unconfined=True, limits=Limits(seconds=0.2))
        async with sandbox, sandbox.session(environment, {"setup": setup}, 0):
            pass

    with pytest.raises(EnvironmentFailure, match=message):
        asyncio.run(episode())


def test_limits_must_be_positive():
    with pytest.raises(InputError, match="seconds"):
        Limits(seconds=float("nan"))


def alive(processes):
    def running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if running(process)]


def test_cancellation_leaves_nothing(launcher, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    others = set(psutil.Process().children(recursive=True))

    async def episodes():
        async with Sandbox(unconfined=True) as sandbox:
            opened = asyncio.Event()

            async def episode():
                async with sandbox.session(PROBE, {}, 0) as session:
                    opened.set()
                    await ask(session, LOOP)

            tasks = [asyncio.create_task(episode()) for _ in range(3)]
            await opened.wait()
            started = set(psutil.Process().children(recursive=True)) - others
            assert len(started) >= 2
            assert list(tmp_path.glob("*/*"))
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            assert not list(tmp_path.glob("*/*"))
        return started

    assert not alive(asyncio.run(episodes()))
    assert not list(tmp_path.iterdir())


def test_a_killed_parent_leaves_nothing(launcher, tmp_path):
    script = f"""
import asyncio
from tests.sandbox.probe import *
from valuescope.sandbox.launch import Spawner
if {launcher == "spawned"}:
    pool.new_launcher = Spawner
async def main():
    box = pool.Sandbox(unconfined=True)
    async with box, box.session(PROBE, {{}}, 0), box.session(PROBE, {{}}, 0) as busy:
        asyncio.get_running_loop().call_later(0.05, lambda: print(flush=True))
        await ask(busy, {LOOP!r})
asyncio.run(main())
"""
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
    ) as parent:
        parent.stdout.readline()
        family = psutil.Process(parent.pid).children(recursive=True)
        assert len(alive(family)) == 3
        assert len(list(tmp_path.glob("*/*"))) == 2
        parent.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 30
    while alive(family) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not alive(family)
    assert not list(tmp_path.iterdir())


def test_a_folder_nested_beyond_any_path_is_too_large_and_is_removed(tmp_path):
    (tmp_path / "pen").mkdir()
    os.chdir(tmp_path / "pen")
    assert not scratch.exceeds(tmp_path / "pen", 2**30)
    for _ in range(40):
        Path("d" * 200).mkdir()
        os.chdir("d" * 200)
    os.chdir(tmp_path)
    assert scratch.exceeds(tmp_path / "pen", 2**30)
    scratch.remove(tmp_path / "pen")
    assert not list(tmp_path.iterdir())


def test_a_session_outlives_the_fork_server(confining):
    async def episode():
        async with Sandbox() as sandbox, sandbox.session(PROBE, {}, 0) as session:
            await ask(session, "state.update(n=1)")
            worker = psutil.Process((await ask(session, REAL_PID))["data"])
            family = [worker, worker.parent()]
            family[1].kill()
            while alive(family):
                await asyncio.sleep(0.01)
            return [await ask(session, "state") for _ in range(2)]

    lost, rebuilt = asyncio.run(episode())
    assert "crashed" in lost["message"]
    assert rebuilt == {"n": 1}
