"""The cache and the run folder."""

import asyncio
import itertools
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

import valuescope
from tests.engine.quiz import MODEL, Quiz, error, files, observations, run_study, tables
from valuescope import InputError, RunStopped
from valuescope.cli.main import app
from valuescope.core.calls import Message, Request, Sampling
from valuescope.engine.folder import claim
from valuescope.engine.keys import Draw, call_key, seeded
from valuescope.engine.plan import plan_run

DATABASES = ["run/run.sqlite", "cache/calls.sqlite"]


def alter(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def assert_refused(server, match, **settings):
    before, sent = files(), len(server.requests)
    for start in (Quiz.run_study, Quiz.foresee):
        with pytest.raises(InputError, match=match):
            start(Quiz(server, **settings))
    assert files() == before
    assert len(server.requests) == sent


def values(observed):
    return [seen.value for seen in observed]


@pytest.fixture
def counting(server):
    """A server that never gives one answer twice."""
    numbers = itertools.count()
    server.handler = lambda _: str(next(numbers))
    return server


def test_a_call_key_never_changes():
    # printf '%s' '[1,"m",{"messages":[{"role":"user","text":"Olá"}],"sampling":{"temperature":1.0,
    # "max_tokens":8}},{"seed":3,"seat":"BRA","replicate":2}]' | sha256sum, as one line.
    request = Request((Message("user", "Olá"),), Sampling(1.0, 8))
    key = call_key("m", request, Draw(3, "BRA", 2))
    assert key == "eeb7065a81b7fbb4121e72db906c09df"
    assert seeded(request, key).seed == 0xEEB7065A // 2


def test_three_draws_replay_as_three_answers_and_five_then_cost_two(counting):
    three = values(run_study(counting, items=1, draws=3))
    assert len(set(three)) == 3
    assert values(run_study(counting, items=1, draws=3, out="again")) == three
    five = values(run_study(counting, items=1, draws=5, out="five"))
    assert five[:3] == three
    assert len(set(five)) == len(counting.requests) == 5


def test_twin_agents_and_seeds_get_their_own_answers(counting):
    twins = values(run_study(counting, items=1, seats=("a", "b")))
    assert len({*twins, *values(run_study(counting, items=1, seed=1, out="other"))}) == 3


def test_one_call_wanted_twice_at_once_is_made_once(counting):
    assert values(run_study(counting, items=1, seats=("a", "a"))) == [0, 0]


def test_a_finished_run_replays_without_the_cache(counting):
    first = run_study(counting)
    shutil.rmtree("cache")
    assert run_study(counting, concurrency=3, budget="0calls") == first


@pytest.mark.parametrize(
    ("change", "match"),
    [
        ({"seed": 1}, "seed was not set, now 1"),
        ({"temperature": 0.5}, "temperature"),
        ({"model": "vllm/other"}, "vllm/other"),
        ({"items": 3}, "the items changed"),
    ],
)
def test_a_changed_config_is_refused(server, change, match):
    run_study(server)
    assert_refused(server, match, **change)


def test_a_finished_run_without_calls_is_not_overwritten(server):
    run_study(server, items=0)
    assert_refused(server, "different run")


def test_a_mistyped_model_does_not_use_up_the_folder(server):
    server.handler = lambda received: "1" if received.body["model"] == "scripted" else error(404)
    with pytest.raises(RunStopped):
        run_study(server, model="vllm/scirpted")
    assert len(run_study(server)) == 10


def test_a_folder_of_other_things_is_refused(server):
    Path("run").mkdir()
    Path("run/thesis.txt").write_text("mine")
    assert_refused(server, "holds other files")
    assert_refused(server, "is a file", out="run/thesis.txt")
    Path("run/manifest.json").write_text('{"name": "a web app"}')
    assert_refused(server, "not a valuescope manifest")


def test_a_newer_manifest_is_refused(server):
    run_study(server)
    Path("run/manifest.json").write_text('{"format": 2, "study": ["another", "shape"]}')
    assert_refused(server, "has format 2.*Upgrade")


@pytest.mark.parametrize("path", DATABASES)
def test_a_newer_database_is_refused(server, path):
    run_study(server)
    alter(path, "PRAGMA user_version = 2")
    assert_refused(server, "has format 2.*Upgrade")


@pytest.mark.parametrize("path", DATABASES)
@pytest.mark.parametrize("damage", ["header", "pages", "cut", "table", "json", "zlib", "text"])
def test_a_damaged_database_gets_a_message(server, path, damage):
    run_study(server)
    content, table = Path(path).read_bytes(), "calls" if path.startswith("run") else "replies"
    rewritten = {
        "header": b"x" * len(content),
        "pages": content[:4096].ljust(len(content), b"x"),
        "cut": content[:5000],
    }
    replies = {"json": "'{'", "zlib": "x'00ff'", "text": "CAST(x'ff' AS TEXT)"}
    if damage in rewritten:
        Path(path).write_bytes(rewritten[damage])
    elif damage in replies:
        alter(path, f"UPDATE {table} SET reply = {replies[damage]}")
    else:
        alter(path, f"DROP TABLE {table}")
    quiz = Quiz(server, out="run" if table == "calls" else "new")
    for start in (quiz.foresee, quiz.run_study):
        with pytest.raises(InputError, match=f"{Path(path).name} is damaged"):
            start()


def test_a_kill_in_the_middle_of_a_write_without_the_log_is_undone(server):
    first = run_study(server)
    with closing(sqlite3.connect("run/run.sqlite")) as database:
        database.execute("PRAGMA cache_size = 1")
        database.execute("UPDATE calls SET reply = zeroblob(100000)")
        shutil.copytree("run", "killed")
    assert Path("killed/run.sqlite-journal").exists()
    assert run_study(server, out="killed") == first


def test_a_run_is_read_in_a_read_only_place(server, monkeypatch):
    first = run_study(server)
    alter("run/run.sqlite", "PRAGMA journal_mode = WAL")  # As if it was being read when it ended.
    before = files("run")
    if os.geteuid() == 0:
        monkeypatch.setattr(os, "access", lambda *_: False)  # No permission binds root.
    Path("run").chmod(0o555)
    try:
        assert observations() == first
        assert files("run") == before
    finally:
        Path("run").chmod(0o755)


def test_a_folder_in_use_is_refused(server):
    run_study(server)
    plan = plan_run(Quiz(server))
    with claim(plan):
        manifest = Path("run/manifest.json").read_bytes()
        with pytest.raises(InputError, match="Another valuescope is running"):
            run_study(server)
        assert Path("run/manifest.json").read_bytes() == manifest


def test_a_survey_runs_inside_an_event_loop_and_its_folder_stands_alone(server):
    Path("items.csv").write_text("id,text,options\nQ1,Tea?,a|b|c|d\nQ2,Rain?,a|b|c|d\n")
    Path("study.yaml").write_text(f"model: {MODEL}\nbase-url: {server.url}\ninstrument: items.csv")

    async def notebook_cell():
        return valuescope.survey(config="study.yaml", out="run")

    assert asyncio.run(notebook_cell()).status == "complete"
    Path("items.csv").write_text("id,text,options\nQ1,Coffee?,a|b|c|d\nQ2,Rain?,a|b|c|d\n")
    before = files()
    with pytest.raises(InputError, match="the instrument changed"):
        valuescope.survey(config="study.yaml", out="run")
    assert files() == before

    shutil.copytree("run", "copy", ignore=shutil.ignore_patterns("tables"))
    shutil.rmtree("cache")
    Path("items.csv").unlink()
    valuescope.open_run("copy").write_report()
    assert tables("copy") == tables("run")
    assert len(server.requests) == 20


def test_the_cache_is_inspected_and_pruned(server):
    def cache(*arguments):
        return CliRunner().invoke(app, ["cache", *arguments])

    def held():
        models = json.loads(cache("info", "--json").stdout)["models"]
        return {each["model"]: each["calls"] for each in models}

    assert held() == {}
    assert not Path("cache").exists()
    run_study(server)
    run_study(server, model="vllm/other", items=3, out="other")
    assert "13 calls" in cache("info").stdout
    for unclear in ([], ["--all", "--model", MODEL], ["--older-than", "-1"], ["--model", "typo"]):
        assert cache("prune", *unclear).exit_code == 2
    assert held() == {MODEL: 10, "vllm/other": 3}

    alter("cache/calls.sqlite", "UPDATE replies SET created = created - 864000 WHERE rowid <= 4")
    assert cache("prune", "--older-than", "11").stdout == "Removed 0 calls.\n"
    assert cache("prune", "--older-than", "9").stdout == "Removed 4 calls.\n"
    assert cache("prune", "--model", "vllm/other").stdout == "Removed 3 calls.\n"
    assert held() == {MODEL: 6}
    assert cache("prune", "--all").stdout == "Removed 6 calls.\n"
