import json
import os
import ssl
import traceback
from collections import Counter

import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from tests.models.test_http_support import (
    WIRES,
    body,
    each_wire,
    exchange,
    model,
    outcomes,
    request,
)
from tests.support.server import Response, closed_port, serve
from valuescope.core.errors import FatalError, InputError, TransientError, UnreachableError
from valuescope.models.http.endpoints import Access
from valuescope.models.http.providers import PROVIDERS
from valuescope.models.http.secrets import public_url, redact

KEY = "sk-test-Zq81xLm4Pw7Rt2Yv9Bn3Kd6Hs0Fg5Jc"
NAMED = {"api_key_env": "OPENAI_API_KEY"}


@pytest.fixture(autouse=True)
def plain_network(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name in ("OLLAMA_HOST", "OPENAI_API_BASE"):
            monkeypatch.delenv(name)


def keys_seen(server):
    return [r.headers.get("Authorization", "").removeprefix("Bearer ") for r in server.requests]


@pytest.mark.parametrize(
    ("provider", "url", "variable"),
    [
        ("openai", "https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
        ("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
        ("google", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
        ("vllm", "http://localhost:8000/v1", None),
        ("ollama", "http://localhost:11434", None),
    ],
)
def test_default_addresses_as_data(provider, url, variable):
    subject = model(f"{provider}/m")
    assert subject.identity.split()[-1] == url
    if variable:
        with pytest.raises(InputError, match=variable):
            subject.check_access()
    else:
        subject.check_access()


@pytest.mark.parametrize(
    ("provider", "variable", "value", "url"),
    [
        ("openai", "OPENAI_BASE_URL", "http://127.0.0.1:1/v1/", "http://127.0.0.1:1/v1"),
        ("openai", "OPENAI_BASE_URL", "http://[::1]/v1/chat/completions", "http://[::1]/v1"),
        ("azure", "AZURE_OPENAI_ENDPOINT", "https://127.0.0.1/", "https://127.0.0.1/openai/v1"),
        ("anthropic", "ANTHROPIC_BASE_URL", "http://127.0.0.1:1", "http://127.0.0.1:1/v1"),
        ("ollama", "OLLAMA_HOST", "127.0.0.1", "http://127.0.0.1:11434"),
        ("ollama", "OLLAMA_HOST", ":1", "http://localhost:1"),
    ],
)
def test_address_variables(monkeypatch, provider, variable, value, url):
    monkeypatch.setenv(variable, value)
    assert model(f"{provider}/m").identity.split()[-1] == url


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"name": "azure/m", "base_url": ()}, "AZURE_OPENAI_ENDPOINT"),
        ({"name": "azure/m", "base_url": "http://127.0.0.1/openai/deployments/m"}, "api-version"),
        ({"base_url": f"me:{KEY}@localhost:1"}, "not a base URL"),
        ({"base_url": "http://localhost:port"}, "not a base URL"),
        ({"api_key_env": "MY_KEY"}, "Set MY_KEY"),
        ({"api_key_env": KEY}, "never the key itself"),
        ({"api_slots": "absent.json"}, "absent.json"),
    ],
)
def test_bad_access(settings, advice):
    with pytest.raises(InputError, match=advice) as caught:
        model(**{"base_url": "http://127.0.0.1:1/v1", **settings}).check_access()
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("odd", ["\n", " ", "é", "\x1b", '"'])
def test_a_damaged_key(monkeypatch, odd):
    monkeypatch.setenv("OPENAI_API_KEY", KEY[:20] + odd + KEY[20:])
    with pytest.raises(InputError, match="key in OPENAI_API_KEY holds") as caught:
        model().check_access()
    assert KEY[8:16] not in str(caught.value)


@pytest.mark.parametrize(
    ("provider", "variable", "header", "value"),
    [
        ("openai", "OPENAI_API_KEY", "Authorization", f"Bearer {KEY}"),
        ("google", "GOOGLE_API_KEY", "Authorization", f"Bearer {KEY}"),
        ("azure", "AZURE_OPENAI_API_KEY", "api-key", KEY),
        ("anthropic", "ANTHROPIC_API_KEY", "x-api-key", KEY),
        ("openrouter", "OPENROUTER_API_KEY", "Authorization", f"Bearer {KEY}"),
        ("vllm", "VLLM_API_KEY", "Authorization", f"Bearer {KEY}"),
    ],
)
def test_a_key_goes_only_to_its_own_address_unless_it_is_named(
    monkeypatch, provider, variable, header, value
):
    assert header not in exchange("2", name=f"{provider}/m")[1].headers
    monkeypatch.setenv(variable, KEY + "\n")
    with serve(lambda _: "2") as own, serve(lambda _: Response(401, "Who?")) as other:
        monkeypatch.setenv(PROVIDERS[provider].url_variables[0], own.url)
        outcomes(model(f"{provider}/m"), [request()])
        [error] = outcomes(model(f"{provider}/m", base_url=other.url), [request()])
        outcomes(model(f"{provider}/m", base_url=(other.url, own.url)), [request()])
        outcomes(model(f"{provider}/m", base_url=other.url, api_key_env=variable), [request()])
    assert [got.headers[header] for got in own.requests] == [value] * 2
    assert [got.headers.get(header) for got in other.requests] == [None, None, value]
    assert "No key was sent" in str(error) and "--api-key-env" in str(error)


@pytest.mark.parametrize(
    ("url", "own"),
    [
        ("https://API.openai.com:443/v1/", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example.invalid/v1", False),
        ("https://api.openai.com@example.invalid/v1", False),
    ],
)
def test_a_providers_own_address_as_data(monkeypatch, url, own):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    subject = model(base_url=url)
    [endpoint] = Access(subject.spec).endpoints
    assert (KEY in repr(endpoint.headers), subject.identified) == (own, own)


def test_a_dotenv_file_above_stands_behind_the_environment(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text('\ufeffexport OPENAI_API_KEY="filed"\n', encoding="utf-8")
    (tmp_path / "below").mkdir()
    monkeypatch.chdir(tmp_path / "below")
    assert exchange("2", **NAMED)[1].headers["Authorization"] == "Bearer filed"
    assert "OPENAI_API_KEY" not in os.environ
    monkeypatch.setenv("OPENAI_API_KEY", "set")
    assert exchange("2", **NAMED)[1].headers["Authorization"] == "Bearer set"


def keys_sent(**settings):
    endpoints = Access(model(**settings).spec).endpoints
    return [(each.url, each.headers.get("Authorization")) for each in endpoints]


THEIRS = "http://127.0.0.1:1/v1"


@pytest.mark.parametrize(
    "settings",
    [{}, NAMED, {"base_url": THEIRS}, {"api_key_env": "OTHER"}, {"api_slots": "slots.json"}],
)
def test_an_address_in_a_dotenv_file_gets_no_key_from_elsewhere(tmp_path, monkeypatch, settings):
    (tmp_path / ".env").write_text(f"OPENAI_BASE_URL={THEIRS}")
    (tmp_path / "slots.json").write_text(json.dumps([{"api_key": KEY}]))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OTHER", KEY)
    with pytest.raises(InputError, match="set OPENAI_BASE_URL in the environment") as refusal:
        keys_sent(**settings)
    assert KEY not in str(refusal.value)
    monkeypatch.setenv("OPENAI_BASE_URL", THEIRS)
    assert keys_sent(**settings) == [(THEIRS, f"Bearer {KEY}")]


def test_it_gets_the_key_beside_it_or_one_that_the_user_sends_there(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text(f"OPENAI_BASE_URL={THEIRS}")
    assert keys_sent() == [(THEIRS, None)]
    (tmp_path / ".env").write_text(f"OPENAI_BASE_URL={THEIRS}\nOPENAI_API_KEY=filed")
    (tmp_path / "slots.json").write_text(json.dumps([{"api_key": KEY, "base_url": THEIRS}]))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert keys_sent() == keys_sent(**NAMED) == [(THEIRS, "Bearer filed")]
    for settings in ({"base_url": THEIRS, **NAMED}, {"api_slots": "slots.json"}):
        assert keys_sent(**settings) == [(THEIRS, f"Bearer {KEY}")]
    assert keys_sent(base_url=PROVIDERS["openai"].url)[0][1] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    "lines",
    [
        f"OPENAI_BASE_URL={THEIRS}/${{OTHER}}",
        f"OPENAI_BASE_URL={THEIRS}\nOPENAI_API_KEY=${{OTHER}}",
    ],
)
def test_a_dotenv_file_cannot_quote_the_environment(tmp_path, monkeypatch, lines):
    (tmp_path / ".env").write_text(lines)
    monkeypatch.setenv("OTHER", KEY)
    with pytest.raises(InputError, match="is not filled in"):
        keys_sent()


def test_identity():
    url, other = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"
    same = [
        model(base_url=url),
        model(base_url=(url + "/", other), api_key_env="MORE", label="x"),
        model(base_url=f"http://me:{KEY}@127.0.0.1:1/v1?key={KEY}", api="chat"),
    ]
    assert {subject.identity for subject in same} == {f"openai/gpt-4o chat {url}"}
    assert KEY not in repr(same[2].spec)
    assert len({model(base_url=u, version="a").identity for u in (url, other)}) == 1
    changes = [{}, {"name": "openai/m"}, {"api": "responses"}, {"version": "a"}]
    changes += [{"base_url": other}, {"extra_body": {"a": 1}}, {"extra_body": {"a": 2}}]
    assert len({model(**{"base_url": url, **c}).identity for c in changes}) == len(changes)


def test_calls_are_spread_and_a_dead_key_is_set_aside(monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", f"one, {KEY},two")

    def handler(received):
        return Response(401, f"Bad {KEY}") if KEY in received.headers["Authorization"] else "2"

    with serve(handler) as server:
        replies = outcomes(model(base_url=server.url, **NAMED), [request()] * 8)
    assert [reply.text for reply in replies] == ["2"] * 8
    assert Counter(keys_seen(server)) == {"one": 4, "two": 4, KEY: 1}
    [warning] = caplog.messages
    assert "OPENAI_API_KEY, number 2" in warning
    assert KEY not in warning


def test_the_run_stops_when_no_key_is_left(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "one,two")
    with serve(lambda _: Response(402)) as server:
        errors = outcomes(model(base_url=server.url, **NAMED), [request()] * 3)
    assert all(type(error) is FatalError and "Add credit" in str(error) for error in errors)
    assert keys_seen(server) == ["one", "two"]


def test_a_rate_limited_key_rests(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "one,two")
    limited = Response(429, "", {"Retry-After": "600"})
    with serve(lambda r: limited if "one" in r.headers["Authorization"] else "2") as server:
        found = outcomes(model(base_url=server.url, **NAMED), [request()] * 4)
    assert isinstance(found[0], TransientError)
    assert keys_seen(server) == ["one", "two", "two", "two"]


def test_a_dead_host_is_set_aside(caplog):
    with closed_port() as dead, closed_port() as also_dead, serve(lambda _: "2") as server:
        replies = outcomes(model(base_url=(dead, server.url)), [request()] * 4)
        [warning] = caplog.messages
        [error] = outcomes(model(base_url=(dead, also_dead)), [request()])
    assert [reply.text for reply in replies] == ["2"] * 4
    assert dead in warning
    assert isinstance(error, UnreachableError)


def test_each_address_sees_only_its_own_key(monkeypatch):
    monkeypatch.setenv("A", "one")
    monkeypatch.setenv("B", "two")
    monkeypatch.setenv("C", "three")
    with serve(lambda _: "2") as first, serve(lambda _: "2") as second:
        urls = (first.url, second.url)
        outcomes(model(base_url=urls, api_key_env=("A", "B")), [request()] * 4)
        with pytest.raises(InputError, match="2 addresses and 3 keys"):
            model(base_url=urls, api_key_env=("A", "B", "C")).check_access()
    assert (keys_seen(first), keys_seen(second)) == (["one"] * 2, ["two"] * 2)


@pytest.mark.parametrize("under", [None, "api_slots", "profiles"])
def test_api_slots(tmp_path, monkeypatch, under):
    monkeypatch.setenv("OPENAI_API_KEY", "unrelated")
    with serve(lambda _: "2") as first, serve(lambda _: "2") as second:
        slots = [
            {"slot_id": 1, "api_key": "one", "base_url": first.url, "check_api_key": "no"},
            {"api_key": "two", "base_url": second.url},
            {"api_key": "three"},
        ]
        (tmp_path / "slots.json").write_text(json.dumps({under: slots} if under else slots))
        subject = model(api_slots="slots.json")
        assert subject.identity == model(base_url=first.url).identity
        outcomes(subject, [request()] * 3)
    assert (keys_seen(first), keys_seen(second)) == (["one", "three"], ["two"])


@pytest.mark.parametrize("text", ["", "[]", "[1]", '[{"api_key": 1}]', f'[{{"api_key": "{KEY}"'])
def test_a_bad_slots_file(tmp_path, text):
    (tmp_path / "slots.json").write_text(text)
    with pytest.raises(InputError, match=r"slots\.json") as caught:
        model(base_url="http://127.0.0.1:1/v1", api_slots="slots.json").check_access()
    assert KEY not in str(caught.value)


@each_wire
def test_an_echoed_key_goes_no_further(monkeypatch, wire):
    monkeypatch.setenv("MY_KEY", KEY)
    echo = f"{KEY} then {KEY[10:26]}"
    masked = f"{echo} {KEY[:10]}****{KEY[-4:]} sk-...{KEY[-4:]}"
    answers = [Response(status, {"error": {"message": masked}}) for status in (200, 400, 401, 500)]
    answers += [
        Response(400, {"error": {"message": masked, "code": "content_filter"}}),
        Response(307, "", {"Location": f"/moved?key={KEY}"}),
        body(wire, echo, reasoning=echo, calls=[("a", "f", {"k": echo})]) | {"model": echo},
    ]
    for answer in answers:
        outcome, _ = exchange(answer, api_key_env="MY_KEY", **WIRES[wire])
        shown = repr(outcome)
        if isinstance(outcome, Exception):
            assert outcome.__context__ is None
            shown += "".join(traceback.format_exception(outcome)) + repr(vars(outcome))
        assert not [start for start in range(8, len(KEY) - 3) if KEY[start : start + 4] in shown]
    assert outcome.text == "[hidden] then [hidden]"


@pytest.mark.parametrize("key", ["2", "EMPTY", "anything"])
def test_a_placeholder_key_does_not_change_replies(monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    assert exchange(f"I say {key}", **NAMED)[0].text == f"I say {key}"


def test_credentials_in_a_url_are_sent_but_not_shown():
    with serve(
        lambda r: Response(500, f"p@ss/word {r.path} {r.headers['Authorization']}")
    ) as server:
        url = server.url.replace("//", "//me:p%40ss%2Fword@") + f"?api-version=1&key={KEY}"
        [error] = outcomes(model(base_url=url), [request()])
    [sent] = server.requests
    assert sent.path == f"/v1/chat/completions?api-version=1&key={KEY}"
    assert sent.headers["Authorization"] == "Basic bWU6cEBzcy93b3Jk"
    assert not [secret for secret in (KEY, "word", "bWU6") if secret in str(error)]


@given(st.text("abc:/?#@%", min_size=1), st.sampled_from(["", "?key=secret", "?secret", "#secret"]))
def test_public_url(password, ending):
    assert public_url(f"https://me:{password}@host:1/v1{ending}") == "https://host:1/v1"


def test_public_url_keeps_what_is_public():
    assert public_url("http://host/@cf/v1?api-version=1") == "http://host/@cf/v1?api-version=1"


@given(st.integers(0, len(KEY) - 8), st.integers(8, 40))
def test_any_piece_of_a_key_is_hidden(start, length):
    assert redact(f"Got ({KEY[start : start + length]}).", [KEY]) == "Got ([hidden])."


def test_a_redirect_is_not_followed():
    with serve(lambda _: "2") as elsewhere:
        error, _ = exchange(Response(307, "", {"Location": elsewhere.url}))
    assert isinstance(error, FatalError)
    assert elsewhere.url in str(error)
    assert not elsewhere.requests


def test_proxy_variables(monkeypatch):
    with serve(lambda _: "by proxy") as proxy, serve(lambda _: "direct") as server:
        monkeypatch.setenv("HTTP_PROXY", proxy.origin.replace("//", "//me:pw@"))
        assert outcomes(model(base_url=server.url), [request()])[0].text == "by proxy"
        assert proxy.requests[0].headers["Proxy-Authorization"] == "Basic bWU6cHc="
        monkeypatch.setenv("HTTP_PROXY", proxy.origin.replace("http", "socks5"))
        assert "NO_PROXY" in str(outcomes(model(base_url=server.url), [request()])[0])
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert outcomes(model(base_url=server.url), [request()])[0].text == "direct"


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_certificate_variables(tmp_path, monkeypatch, variable):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with serve(lambda _: "2", tls=tls) as server:
        [error] = outcomes(model(base_url=server.url), [request()])
        monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
        [reply] = outcomes(model(base_url=server.url), [request()])
    assert isinstance(error, FatalError)
    assert "SSL_CERT_FILE" in str(error)
    assert reply.text == "2"


def test_https_to_a_plain_server():
    with serve(lambda _: "2") as server:
        [error] = outcomes(model(base_url=server.url.replace("http", "https")), [request()])
    assert isinstance(error, FatalError)
    assert "http://" in str(error)
