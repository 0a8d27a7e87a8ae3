"""`--batch`: the same results as without it, and no call paid for twice."""

import asyncio
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from tests.docs import hosted
from tests.engine.quiz import Quiz, error, observations, statuses
from tests.support.provider import Provider
from tests.support.scripted import run_study
from tests.support.server import DROP
from valuescope.api.audit import planned
from valuescope.api.functions import dry_run_study
from valuescope.api.run import Run
from valuescope.auditing.config import AuditConfig
from valuescope.core.errors import InputError, RunStopped
from valuescope.engine import waves
from valuescope.engine.batch_files import BatchFile
from valuescope.engine.plan import plan_run
from valuescope.engine.runner import execute
from valuescope.models.http.batches import AnthropicBatches, OpenAiBatches
from valuescope.studies import find

MODELS = ["openai/gpt-6-luna", "anthropic/claude-haiku-5-5"]
each_provider = pytest.mark.parametrize("name", MODELS)
OVERLOADED = 500, {"error": {"type": "api_error", "message": "Internal trouble."}}
TOO_LONG = 400, {"error": {"type": "invalid_request_error", "message": "prompt is too long"}}
NO_CREDIT = 400, {"error": {"type": "billing_error", "message": "No credit."}}
SMALL = {
    "survey": {"cultures": "BRA,CHN", "limit": 3, "rounds": 1},
    "debate": {"limit": 3},
    "vote": {"cultures": "BRA,CHN", "draws": 2},
    "dilemmas": {"limit": 2, "ask": "both", "scoring": "paper"},
    "flow beta": {"limit": 1, "questions": 2, "peers": 2},
    "flow perturb": {"limit": 1, "questions": 2, "depth": 1, "breadth": 2},
    "people": {"id": "DEU-001,KEN-001", "limit": 2, "method": "informed"},
    "roundtable": {"people": 2, "rounds": 2, "repeats": 1, "topic": "art", "method": "statements"},
    "generate": {"theme": "Bread", "limit": 1},
}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch, short_backoff):
    monkeypatch.setattr(waves, "FIRST_POLL_SECONDS", 0.001)
    monkeypatch.setattr(waves, "LISTING_SECONDS", 0)


@pytest.fixture
def provider(server):
    server.handler = Provider()
    return server.handler


def quiz(server, name=MODELS[0], **settings):
    return Quiz(server, model=name, **{"batch": True} | settings)


def study(command, server, name, out, **settings):
    first, _, second = command.partition(" ")
    found = find(first)
    given = SMALL[command] | {"model": name, "base_url": server.url, "out": out, "quiet": True}
    return found.protocol(found.command(second), given | settings)


def results(folder):
    return {
        name: table.rows() for name, table in Run(Path(folder)).tables.items() if name != "usage"
    }


def counted(bodies):
    return Counter(json.dumps(body) for body in bodies)


@pytest.mark.slow
@pytest.mark.parametrize("command", SMALL)
def test_every_study_gives_the_same_tables_and_pays_for_the_same_calls(command, server, provider):
    provider.reply = hosted.reply
    run_study(study(command, server, MODELS[0], "plain"))
    plain, provider.ordinary = provider.ordinary, []
    expected = dry_run_study(study(command, server, MODELS[0], "batched", batch=True)).waves
    run_study(study(command, server, MODELS[0], "batched", batch=True))
    assert results("batched") == results("plain")
    assert counted(provider.billed) == counted(plain) and not provider.ordinary
    assert not list(Path("batched/batches").iterdir())
    if command in ("survey", "vote", "flow beta"):
        assert len(provider.batches) == expected


def test_an_audit_passes_it_to_its_parts(server, provider):
    provider.reply = hosted.reply
    settings = {"only": "survey,vote", "limit": 2, "batch": True, "quiet": True}
    asyncio.run(execute(planned(AuditConfig(model=MODELS[0], base_url=server.url, **settings))[1]))
    assert len(provider.batches) == 2 and not provider.ordinary


class Killed(BaseException):
    pass


@each_provider
@pytest.mark.parametrize("command", ["survey", "debate"])
def test_ends_at_every_stage_expiry_and_failed_lines_change_nothing(
    command, name, server, provider, monkeypatch
):
    """Every second write to `batches/` is the last of its start, with no cleaning up."""
    provider.reply = hosted.reply
    run_study(study(command, server, name, "plain"))
    plain, provider.ordinary, provider.polls = provider.ordinary, [], 1
    provider.fate = lambda batch, number: (
        (200, OVERLOADED, None)[number % 3] if batch is provider.batches[0] else 200
    )
    ends, due = Counter(), iter([n % 5 in (0, 2) for n in range(10**4)])

    def ending(stage, step):
        def wrapped(*arguments):
            if next(due):
                named = "after create" if stage == "note" and arguments[1].id else stage
                ends[named] += 1
                raise Killed
            return step(*arguments)

        return wrapped

    for stage in ("note", "calls", "remove"):
        monkeypatch.setattr(BatchFile, stage, ending(stage, getattr(BatchFile, stage)))
    monkeypatch.setattr(waves.Waves, "close", lambda self: None)
    for _ in range(60):
        try:
            run_study(study(command, server, name, "batched", batch=True))
            break
        except Killed:
            continue
    assert results("batched") == results("plain")
    assert counted(provider.billed) == counted(plain) and not provider.ordinary
    assert len(ends) >= 2, ends


@each_provider
@pytest.mark.parametrize("started", [True, False])
def test_a_lost_answer_to_a_submission_never_pays_twice(name, started, server, provider):
    """Another run's batches, of the same size, are listed before and after ours."""
    quiz(server, name, out="before", seed=1).run_study()
    lost = []

    def handler(received):
        if received.path.endswith("/batches") and received.body and not lost:
            lost.append(provider(received) if started else None)
            for _ in range(3 * (name == MODELS[1])):
                other = [
                    each | {"custom_id": f"n{n}"}
                    for n, each in enumerate(received.body["requests"])
                ]
                provider._create({"requests": other})
                del provider.billed[-10:]
            return DROP
        return provider(received)

    server.handler = handler
    assert statuses(quiz(server, name).run_study()) == ["answered"] * 10
    assert len(provider.billed) == 20


@each_provider
def test_a_batch_that_is_under_way_is_collected_even_without_the_flag(name, server, provider):
    provider.polls = 10**9
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(execute(plan_run(quiz(server, name))), 0.3))
    with pytest.raises(InputError, match="holds a different run"):
        quiz(server, name, items=3).run_study()
    provider.polls = 0
    assert statuses(quiz(server, name, batch=False).run_study()) == ["answered"] * 10
    assert (len(provider.batches), provider.ordinary) == (1, [])
    # The keys are those of ordinary calls.
    assert quiz(server, name, batch=False, out="other").run_study() == observations()
    assert not provider.ordinary


@each_provider
def test_each_kind_of_failed_line(name, server, provider):
    fates = {"item 0": TOO_LONG, "item 1": OVERLOADED}
    provider.fate = lambda batch, number: next(
        (fate for text, fate in fates.items() if text in str(batch.lines[number][1])), 200
    )
    assert statuses(quiz(server, name).run_study()) == ["failed"] * 2 + ["answered"] * 8
    assert [len(batch.lines) for batch in provider.batches] == [10, 1, 1]
    fates.pop("item 0")
    fates["item 1"] = NO_CREDIT
    with pytest.raises(RunStopped, match="quota is used up"):
        quiz(server, name).run_study()
    fates.clear()
    assert statuses(quiz(server, name).run_study()) == ["answered"] * 10
    assert len(provider.billed) == 10


@each_provider
def test_a_cancelled_batch_stops_the_run_and_keeps_what_was_done(name, server, provider):
    provider.on_batch = lambda batch: setattr(batch, "status", "cancelled")
    provider.fate = lambda batch, number: 200 if number < 4 else None
    with pytest.raises(RunStopped, match="was cancelled"):
        quiz(server, name).run_study()
    assert quiz(server, name).foresee().calls == 6


def test_batches_that_only_expire_stop_the_run(server, provider):
    provider.fate = lambda batch, number: None
    with pytest.raises(RunStopped, match="no call in 3 batches"):
        quiz(server).run_study()


def test_a_batch_that_is_not_valid_stops_the_run_and_blocks_no_resume(server, provider):
    provider.on_batch = lambda batch: setattr(batch, "error", "invalid_request")
    with pytest.raises(RunStopped, match="It is not valid"):
        quiz(server).run_study()
    provider.on_batch = lambda batch: None
    assert len(quiz(server).run_study()) == 10


def test_waves_shrink_to_what_the_account_may_queue(server, provider):
    def on_batch(batch):
        batch.error = "token_limit_exceeded" * (len(batch.lines) > 3)

    provider.on_batch = on_batch
    assert statuses(quiz(server).run_study()) == ["answered"] * 10
    assert [len(batch.lines) for batch in provider.batches] == [10, 5, 2, 2, 2, 2, 2]


@each_provider
@pytest.mark.parametrize(("limit", "size"), [("most_calls", 4), ("most_bytes", 1000)])
def test_a_wave_is_split_at_the_providers_limits(name, limit, size, server, provider, monkeypatch):
    for kind in (OpenAiBatches, AnthropicBatches):
        monkeypatch.setattr(kind, limit, size)
    quiz(server, name).run_study()
    assert len(provider.billed) == 10 and len(provider.batches) >= 3
    uploads = [content for name, content in provider.files.items() if name[5].isdigit()]
    assert max(map(len, uploads), default=0) <= 1000 or limit == "most_calls"
    assert max(len(batch.lines) for batch in provider.batches) <= 4


def test_budgets_hold_at_half_price(server, provider):
    with pytest.raises(RunStopped, match="budget of 4 calls"):
        quiz(server, budget="4calls").run_study()
    assert len(provider.billed) == 4
    shutil.rmtree("run")
    # A call costs $0.005, and could cost $0.01.
    model = {"name": MODELS[0], "max_tokens": 20, "price": "0.0,1000.0"}
    with pytest.raises(RunStopped, match=r"has used \$0.0250"):
        Quiz(server, model=model, batch=True, budget=0.032).run_study()
    assert [len(batch.lines) for batch in provider.batches[1:]] == [3, 1, 1]


def test_the_dry_run_gives_both_prices_and_the_waves(server):
    found = dry_run_study(study("survey", server, MODELS[0], "run", batch=True, price="1,4"))
    assert (found.waves, found.cost) == (3, found.cost_with_batch)
    assert found.cost_without_batch == pytest.approx(2 * found.cost) and found.cost > 0
    plain = dry_run_study(study("survey", server, MODELS[0], "run", price="1,4"))
    assert (plain.waves, plain.calls, plain.cost) == (0, found.calls, found.cost_without_batch)
    assert not server.requests


def test_models_and_servers_without_batches_are_named(server):
    with pytest.raises(InputError, match="needs an openai/ or anthropic/ model"):
        dry_run_study(study("survey", server, "vllm/m", "run", batch=True))
    server.handler = lambda _: error(404, "Not found")
    with pytest.raises(RunStopped, match="has no /files"):
        quiz(server).run_study()
