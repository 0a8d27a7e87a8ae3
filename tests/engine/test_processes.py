"""What takes a real process: signals, kills, full disks, and the two output streams."""

import asyncio
import json
import random
import signal
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

import valuescope
from tests.engine.quiz import (
    COMMAND,
    MODEL,
    QUIZ_COMMAND,
    answer,
    ended,
    error,
    files,
    finished,
    observations,
    run_study,
    started,
    statuses,
    stored_calls,
    tables,
)

pytestmark = pytest.mark.slow

CONCURRENCY = 4


def survey(server, *flags):
    return (*COMMAND, "survey", "--model", MODEL, "--base-url", server.url, "--out", "run", *flags)


def hang_after(server, replies):
    """Answer so many more requests and none after. The event is set when every place is taken."""
    last, stuck = len(server.requests) + replies, threading.Event()

    def handler(received):
        if len(server.requests) >= last + CONCURRENCY:
            stuck.set()
        return answer(received) if len(server.requests) <= last else asyncio.Event().wait()

    server.handler = handler
    return stuck


def seeds(requests):
    return {received.body["seed"] for received in requests}


def stored_seeds():
    return {call.request.seed for call in stored_calls()}


def test_kills_at_random_moments_lose_no_stored_call(server, monkeypatch):
    command = survey(server, "--limit", "20", "--concurrency", str(CONCURRENCY))
    lots, stored = random.Random(7), set()
    for _ in range(3):
        first, due = len(server.requests), threading.Event()
        last = first + lots.randrange(20, 45)

        async def handler(received, last=last, due=due):
            await asyncio.sleep(0.025)
            if len(server.requests) >= last:
                due.set()
            return answer(received) if len(server.requests) < last + 12 else await asyncio.Future()

        server.handler = handler
        with started(*command) as process:
            assert due.wait(120)
            time.sleep(lots.uniform(0, 0.05))
            process.kill()
        asked = seeds(server.requests[first:])
        assert not asked & stored
        assert stored <= stored_seeds()
        stored = stored_seeds()
        # At 25 ms for each reply, 100 ms hold four replies for each place.
        assert len(asked - stored) <= CONCURRENCY + 4 * CONCURRENCY

    assert stored
    killed = valuescope.open_run("run")
    assert killed.status == "running"
    assert "not finished" in killed.findings[0]
    for path in ("run/run.sqlite", "cache/calls.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)

    server.handler, first = answer, len(server.requests)
    settings = {"base_url": server.url, "limit": 20, "quiet": True}
    valuescope.survey(MODEL, out="run", **settings)
    assert not seeds(server.requests[first:]) & stored
    monkeypatch.setenv("VALUESCOPE_CACHE", "empty")
    valuescope.survey(MODEL, out="clean", **settings)
    assert tables("run") == tables("clean")


def test_ctrl_c_and_sigterm_keep_every_reply_and_the_same_command_resumes(server):
    command = survey(server, "--limit", "4", "--concurrency", str(CONCURRENCY), "--json")
    for number, stop in enumerate([signal.SIGINT, signal.SIGTERM], 1):
        stuck = hang_after(server, 11)
        with started(*command) as process:
            assert stuck.wait(120)
            process.send_signal(stop)
            result = ended(process)
        assert (result.returncode, result.stdout) == (3, "")
        assert "same command to resume" in result.stderr
        assert "Traceback" not in result.stderr
        assert len(stored_calls()) == 11 * number
        assert valuescope.open_run("run").status == "stopped"

    server.handler = answer
    result = finished(*command)
    assert result.returncode == 0
    assert json.loads(result.stdout)["status"] == "complete"
    assert result.stderr.endswith("100%  calls: 18 done, 0 failed, 22 cached; spend unknown\n")
    assert len(server.requests) == 40 + 2 * CONCURRENCY


def test_a_full_disk_stops_the_run_at_any_stage_and_it_resumes(server, own_renderer):
    command = survey(server, "--limit", "20", "--concurrency", str(CONCURRENCY))
    for room in (1000, 200_000):
        result = finished(*command, largest_file=room)
        assert result.returncode == 3
        assert "disk has space" in result.stderr
        assert "same command to resume" in result.stderr
        assert "Traceback" not in result.stderr
    assert server.requests
    stored, first = stored_seeds(), len(server.requests)
    run = valuescope.survey(MODEL, base_url=server.url, limit=20, out="run", quiet=True)
    assert statuses(observations()) == ["answered"] * 200
    assert not seeds(server.requests[first:]) & stored

    before = files("run")
    result = finished(*COMMAND, "report", "run", largest_file=run.report_path.stat().st_size - 1)
    assert "Cannot write run/report.html" in result.stderr
    assert "Traceback" not in result.stderr
    assert files("run") == before
    assert result.returncode == 3


def test_two_processes_share_the_cache(server):
    both, seen = asyncio.Event(), set()

    async def handler(received):
        seen.add(received.path)
        if len(seen) == 2:
            both.set()
        await both.wait()
        return answer(received)

    server.handler = handler
    urls = [f"{server.origin}/{name}/v1" for name in "ab"]
    with (
        started(*QUIZ_COMMAND, urls[0], "a", "300") as one,
        started(*QUIZ_COMMAND, urls[1], "b", "300") as other,
    ):
        assert [ended(process).returncode for process in (one, other)] == [0, 0]
    for url, name in zip(urls, "ab", strict=True):
        again = run_study(base_url=url, version=name, items=300, out=f"{name}-again")
        assert again == observations(name)
    assert len(server.requests) == 600


def test_a_daily_quota_gives_status_3_and_no_key_is_shown_or_stored(server, monkeypatch):
    keys = ["sk-Qx81Lm02Zp93Vb74", "Tq55Hw21Kd86Ns09", "Jf47Ry30Ce62Ua18"]
    monkeypatch.setenv("VLLM_API_KEY", keys[0])
    monkeypatch.setenv("VLLM_BASE_URL", server.url)
    model = {"name": MODEL, "base_url": f"{server.url}?key={keys[1]}"}
    model["extra_body"] = {"metadata": {"api_key": keys[2]}}
    Path("study.json").write_text(json.dumps({"model": model, "limit": 2, "concurrency": 1}))

    def handler(received):
        echo = f"{received.headers['Authorization']} {received.path}"
        script = ["1", f"2, says {echo}", error(413, echo), error(400, echo, code="content_filter")]
        number = len(server.requests) - 1
        return script[number] if number < 4 else error(429, f"Requests per day are used up. {echo}")

    server.handler = handler
    result = finished(*COMMAND, "survey", "--config", "study.json", "--out", "run")
    assert (result.returncode, result.stdout, len(server.requests)) == (3, "", 5)
    assert "daily quota is used up" in result.stderr
    assert "same command to resume" in result.stderr
    written = b"".join([result.stderr.encode(), *files("run").values(), *files("cache").values()])
    assert b"2, says" in written
    assert [key for key in keys if key.encode() in written] == []
