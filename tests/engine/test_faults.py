"""Runs against a server that misbehaves."""

import asyncio
import random
import re
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest

import valuescope
from tests.engine.quiz import MODEL, Quiz, answer, error, item_of, run_study, statuses, tables
from tests.support.server import DROP, Response, closed_port, completion, serve
from valuescope import InputError, RunStopped
from valuescope.engine import progress, scheduler
from valuescope.engine.manifest import read_manifest

pytestmark = pytest.mark.usefixtures("short_backoff")

ANSWERED = ["answered"]


def quota(name):
    details = [{"violations": [{"quotaId": f"GenerateRequests{name}PerProject"}]}]
    return error(429, "You exceeded your current quota.", details=details)


def first_time(response):
    """Each item gets this response once, and then an answer."""
    seen = Counter()

    def handler(received):
        seen[item_of(received)] += 1
        return response if seen[item_of(received)] == 1 else answer(received)

    return handler


def test_faults_in_four_of_ten_requests_leave_the_tables_of_a_clean_run(server, monkeypatch):
    def usual(received):
        prompt = received.body["messages"][0]["content"]
        if "Brazil" in prompt:
            return Response(200, completion(None))
        return Response(200, completion("2", "length")) if "China" in prompt else answer(received)

    faults = [error(429), error(500), DROP, error(200, "Option 2 is overloaded", code=502)]
    tries, sent = Counter(), Counter()

    def faulty(received):
        seed = received.body["seed"]
        tries[seed] += 1
        lot = random.Random(f"{seed} {tries[seed]}").randrange(10)
        sent[lot] += 1
        return faults[lot] if lot < 4 and tries[seed] < 12 else usual(received)

    for out, server.handler in [("clean", usual), ("faulty", faulty)]:
        monkeypatch.setenv("VALUESCOPE_CACHE", f"{out}-cache")
        valuescope.survey(MODEL, base_url=server.url, limit=20, out=out, quiet=True)

    assert all(sent[lot] > 10 for lot in range(4))
    assert tables("faulty") == tables("clean")
    expected = {"answered": 120, "unparsed": 40, "truncated": 40}
    answers = pl.read_csv("faulty/tables/answers.csv")
    assert Counter(answers["status"]) == expected
    assert answers["code"].null_count() == 80
    metrics = pl.read_csv("faulty/tables/metrics.csv").filter(group="team")
    counts = dict(metrics.select("metric", "value").rows())
    assert {name: counts[name] for name in [*expected, "failed"]} == expected | {"failed": 0}


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (error(401, "Incorrect API key"), "key is missing or wrong"),
        (error(404, "No such model"), "model or address is unknown"),
        (error(429, type="insufficient_quota"), "quota is used up"),
        (quota("PerDay"), "daily quota"),
        (error(400, "Unsupported value: seed"), "rejected"),
        (error(429, headers={"Retry-After": "7200"}), "wait 120 minutes"),
    ],
)
def test_a_lasting_fault_stops_the_run_at_once_and_it_resumes(server, response, cause):
    server.handler = lambda _: response
    with pytest.raises(RunStopped, match=f"(?s){cause}.*same command to resume"):
        run_study(server, items=40, concurrency=4)
    assert len(server.requests) <= 4
    assert read_manifest(Path("run")).status == "stopped"
    server.handler = answer
    assert statuses(run_study(server, items=40)) == ANSWERED * 40


def test_a_dead_server_stops_the_run():
    with closed_port() as url, pytest.raises(RunStopped, match="Could not connect"):
        run_study(base_url=url, items=1000, retries=10**6)


def test_an_outage_stops_the_run_long_before_its_end(server):
    server.handler = lambda _: error(503)
    with pytest.raises(RunStopped, match=r"keep failing.*503"):
        run_study(server, items=1000, concurrency=2, retries=1)
    assert len(server.requests) < 60


def test_a_quota_for_the_minute_is_waited_out(server):
    server.handler = first_time(quota("PerMinute"))
    assert statuses(run_study(server)) == ANSWERED * 10


@pytest.mark.parametrize(
    ("response", "seconds"),
    [
        (error(429, headers={"Retry-After": "7"}), 7),
        (error(503, headers={"Retry-After": "7.5"}), 7.5),
        (error(429, headers={"retry-after-ms": "6500", "Retry-After": "9"}), 6.5),
        (error(429, details=[{"retryDelay": "8.25s"}]), 8.25),
        (error(429, "Please try again in 12.5s."), 12.5),
        (
            error(
                429,
                headers={
                    "Date": "Fri, 01 May 2026 10:00:00 GMT",
                    "Retry-After": "Fri, 01 May 2026 10:01:30 GMT",
                },
            ),
            90,
        ),
    ],
)
def test_each_form_of_retry_after_is_waited(server, monkeypatch, response, seconds):
    waits = []

    async def sleep(wait):
        waits.append((wait, len(server.requests)))

    monkeypatch.setattr(scheduler, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": sleep}))
    server.handler = first_time(response)
    assert statuses(run_study(server, items=1)) == ANSWERED
    assert max(waits) == (seconds, 1)


def test_a_filtered_or_overlong_item_fails_alone_and_is_not_sent_again(server):
    faults = {0: error(400, code="content_filter"), 2: error(400, code="context_length_exceeded")}
    server.handler = lambda received: faults.get(item_of(received), "1")
    assert statuses(run_study(server, items=4)) == ["filtered", "answered", "failed", "answered"]
    assert len(server.requests) == 4


def test_a_call_that_hangs_is_given_up_after_few_tries(server):
    server.handler = lambda _: asyncio.Event().wait()
    with pytest.raises(RunStopped, match=r"no reply within 0.05 s.*try 4"):
        run_study(server, items=1, timeout=0.05)


def test_failed_calls_alone_are_tried_again_on_resume(server):
    server.handler = lambda received: error(500) if item_of(received) else "1"
    assert statuses(run_study(server, retries=0)) == ANSWERED + ["failed"] * 9
    server.handler = answer
    assert statuses(run_study(server)) == ANSWERED * 10
    assert sorted(map(item_of, server.requests[10:])) == list(range(1, 10))


def test_requests_in_flight_and_active_trials_are_bounded(server):
    loads, busy, full = [], set(), asyncio.Event()

    async def handler(received):
        busy.add(id(received))
        loads.append(len(busy))
        if len(busy) == 6:
            full.set()
        await full.wait()
        await asyncio.sleep(0.002)
        busy.remove(id(received))
        return "1"

    server.handler = handler
    quiz = Quiz(server, items=50, seats=("a", "b", "c"), concurrency=6)
    assert len(quiz.run_study()) == 150
    assert (max(loads), quiz.most_active) == (6, 4)


def test_a_server_with_two_places_fails_no_call(server):
    places = asyncio.Semaphore(2)

    async def handler(received):
        if places.locked():
            return error(429)
        async with places:
            await asyncio.sleep(0.003)
        return "1"

    server.handler = handler
    assert statuses(run_study(server, items=100, concurrency=32)) == ANSWERED * 100


def test_calls_fail_over_from_a_dead_address_and_a_spent_key(server):
    with closed_port() as dead, serve(lambda _: quota("PerDay")) as spent:
        observed = run_study(base_url=[dead, spent.url, server.url], items=40, concurrency=2)
    assert statuses(observed) == ANSWERED * 40
    assert len(server.requests) == 40
    assert 1 <= len(spent.requests) <= 2


def test_a_missing_key_or_capability_is_an_error_before_any_call_or_folder(server):
    with pytest.raises(InputError, match="LAB_API_KEY"):
        run_study(server, model={"name": MODEL, "api_key_env": "LAB_API_KEY"})
    with pytest.raises(InputError, match="cannot give option probabilities"):
        valuescope.survey("anthropic/claude-haiku-4-5", base_url=server.url, ask="probabilities")
    assert not server.requests
    assert not list(Path().iterdir())


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_goes_to_stderr_and_is_redrawn_only_on_a_terminal(
    server, monkeypatch, capsys, terminal
):
    run_study(server, items=2, out="earlier")

    async def handler(received):
        await asyncio.sleep(0.01)
        return error(413) if item_of(received) == 5 else "1"

    server.handler = handler
    monkeypatch.setattr(progress, "_TERMINAL_SECONDS", 0.001)
    monkeypatch.setattr(progress, "_PLAIN_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("COLUMNS", "100")
    run_study(server, quiet=False, concurrency=1, price="1000,5000")
    out, err = capsys.readouterr()
    assert out == ""
    assert err.endswith("100%  calls: 7 done, 1 failed, 2 cached; spend $0.14\n")
    assert re.search(r"; \d+ s left", err)
    assert ("\x1b" in err) == ("\r" in err) == (err.count("\n") == 1) == terminal
