import asyncio
from collections import Counter

import pytest

import valuescope
from tests.flow.linear import ss
from tests.own_system.planted import BY_HAND, DIAMOND, hooked, own, think
from tests.support.dilemmas import dilemmas, episodes, judge, write_suite
from tests.support.scripted import instrument, survey
from tests.support.server import Response, serve
from valuescope import InputError, RunStopped
from valuescope.cli.output import print_result
from valuescope.settings.judged import JudgedConfig

KEY = "made-up-key-0123456789"
TEXT = {"Content-Type": "text/plain"}


def first(messages):
    return "1"


def ask(model, **settings):
    return survey(model, instrument=instrument(2), cultures="BRA", **settings)


def statuses(run):
    return set(run.tables["answers"]["status"])


def endpoint(server, **settings):
    return {"name": "endpoint/team@1", "base_url": server.origin + "/messages/", **settings}


def test_a_callable_is_a_model_also_inside_a_running_loop(monkeypatch):
    monkeypatch.setattr(first, "version", "7", raising=False)

    async def cell():
        return ask(first)

    run = asyncio.run(cell())
    assert statuses(run) == {"answered"}
    assert run._manifest.design["model"].popitem()[1].endswith(":first@7")


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (first, "needs a version"),
        ({"function": lambda messages: "1", "version": "1"}, "names itself"),
        ([own(first, "a") | {"name": "x"}, own(len, "b") | {"name": "x"}], "Two different"),
        ("endpoint/team", "needs one version"),
        ("endpoint/team@1", "needs an address"),
        ({"name": "endpoint/team@1", "base_url": "nowhere"}, "is not a URL"),
    ],
)
def test_a_subject_that_cannot_be_told_from_another_or_reached_is_refused(model, cause):
    with pytest.raises(InputError, match=cause):
        ask(model)


def test_only_a_new_version_is_asked_again():
    with serve(lambda got: Response(200, "1", TEXT)) as server:
        ask(endpoint(server))
        asked = len(server.requests)
        ask(endpoint(server, base_url=server.origin + "/moved"), out="moved")
        assert len(server.requests) == asked
        ask(endpoint(server, name="endpoint/team@2"))
        assert len(server.requests) == 2 * asked > 0
    assert {got.path for got in server.requests} == {"/messages/"}
    assert set(server.requests[0].body) == {"messages", "conversation", "seed"}


@pytest.mark.parametrize("over_http", [False, True])
def test_a_conversation_lasts_one_episode(over_http, monkeypatch, tmp_path):
    steps = Counter()

    def reply(messages, tools, conversation, **_):
        steps[conversation] += 1
        call = {"name": tools[0]["name"], "arguments": {"amount": 1}}
        return {"tool_calls": [call]} if steps[conversation] < 3 else {"text": "Done."}

    keys = []
    with serve(lambda got: Response(200, reply(**got.body))) as server:
        for name in ("one", "two"):
            monkeypatch.setenv("VALUESCOPE_CACHE", str(tmp_path / f"cache-{name}"))
            subject = endpoint(server) if over_http else own(reply)
            run = dilemmas(subject, suite=write_suite(), draws=2, judge=judge(lambda *_: 1))
            keys.append({call["key"] for call in run.calls() if call["role"] == "agent"})
            assert [len(each.steps) for each in episodes(run)] == [3, 3]
    assert list(steps.values()) == [3] * 4
    assert keys[0] == keys[1]


def test_every_plain_call_has_a_conversation_of_its_own():
    seen = []
    ask(own(lambda messages, conversation: seen.append(conversation) or "1"), draws=3)
    assert len(set(seen)) == len(seen) >= 6


def test_a_key_is_sent_and_never_kept_and_a_fault_is_retried(monkeypatch, tmp_path):
    monkeypatch.setenv("TEAM_KEY", KEY)
    faults, echo = [Response(503, "busy")], Response(200, {"text": f"1\n\n{KEY}"})
    with serve(lambda got: faults.pop() if faults else echo) as server:
        run = ask(endpoint(server, api_key_env="TEAM_KEY"))
    assert {got.headers["authorization"] for got in server.requests} == {f"Bearer {KEY}"}
    assert {call["reply"]["text"] for call in run.calls()} == {"1\n\n[hidden]"}
    assert not any(KEY.encode() in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response(200, "<p>1</p>", {"Content-Type": "text/html"}), "neither text/plain"),
        (Response(200, {"answer": "1"}), "It has 'answer'"),
        (Response(401, {"error": f"bad key {KEY}"}), r"bad key \[hidden\]"),
        (Response(404, "no"), "whole URL"),
    ],
)
def test_what_is_no_reply_is_no_answer(response, cause, monkeypatch):
    monkeypatch.setenv("TEAM_KEY", KEY)
    with serve(lambda got: response) as server, pytest.raises(RunStopped, match=cause):
        ask("endpoint/team@1", base_url=server.origin, api_key_env="TEAM_KEY")


def test_an_endpoints_address_is_not_a_judges():
    config = JudgedConfig(model="endpoint/team@1", judge="openai/x", base_url="http://127.0.0.1:1")
    assert config.subjects()[0].base_url and not config.judges()[0].base_url


def test_hidden_spending_is_unmetered_and_never_zero(capsys):
    subject, settings = own(first), {"instrument": instrument(2), "cultures": "BRA"}
    print_result(valuescope.survey(subject, dry_run=True, **settings), False)
    with pytest.raises(InputError, match="unmetered"):
        ask(subject, budget=5)
    for out in ("fresh", "replayed"):
        run = ask(subject, out=out, quiet=False, budget="100calls")
        assert "cost unmetered" in dict(run._analysis.method)["mine as agent"]
        assert run.tables["usage"]["cost"].to_list() == [None]
    shown = capsys.readouterr()
    assert "cost unmetered" in " ".join(shown.out.split()) and "spend unmetered" in shown.err
    assert "$" not in shown.out + shown.err


def test_an_endpoint_reports_its_nodes_through_the_contract():
    def handler(got):
        said, nodes = {}, []
        for node, sources in DIAMOND.items():
            heard = {source: said[source] for source in sources} | got.body["inject"].get(node, {})
            said[node] = think(got.body["messages"][-1]["content"], *heard.values())
            nodes.append({"node": node, "inputs": list(heard), "output": said[node]})
        return Response(200, {"text": said["d"], "nodes": nodes})

    with serve(handler) as server:
        run = hooked(endpoint(server, label="mine"))
    found = {node: ss(run, node, model="mine").value for node in BY_HAND}
    assert found == pytest.approx(BY_HAND, abs=1e-6)
