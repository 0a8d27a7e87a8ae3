"""A key goes to an address only on the user's word."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.engine.quiz import error, files
from valuescope import InputError
from valuescope.auditing.config import AuditConfig
from valuescope.cli.main import app
from valuescope.settings.judged import JudgedConfig
from valuescope.settings.loading import configure
from valuescope.studies.dilemmas.config import DilemmasConfig

KEY = "sk-made-up-Qx81Lm02Zp93Vb74"
URL = "http://127.0.0.1:1/v1"
NAMED = {"name": "openai/m", "api_key_env": "MY_KEY"}


def from_file(content, kind=DilemmasConfig, **given):
    Path("theirs.json").write_text(json.dumps(content))
    return configure(kind, {"config": "theirs.json", **given})


@pytest.mark.usefixtures("unreported")
def test_the_providers_key_reaches_another_address_only_when_named(server, monkeypatch):
    def survey(*flags):
        server.requests.clear()
        command = ["survey", "--model", "openai/m", "--limit", "1", "--out", "run", *flags]
        result = CliRunner().invoke(app, command)
        return result, {got.headers.get("Authorization") for got in server.requests}

    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.handler = lambda _: error(401)
    Path("plain.yaml").write_text(f"base_url: {server.url}")
    Path("naming.yaml").write_text(f"base_url: {server.url}\napi-key-env: OPENAI_API_KEY")
    for address in (("--base-url", server.url), ("--config", "plain.yaml")):
        result, keys = survey(*address)
        assert (result.exit_code, keys) == (3, {None})
        assert "OPENAI_API_KEY goes only to" in result.stderr and "--api-key-env" in result.stderr
    result, keys = survey("--config", "naming.yaml")
    assert (result.exit_code, keys) == (2, set())
    assert f"would send your OPENAI_API_KEY to {server.url}" in result.stderr
    for address in (("--base-url", server.url), ("--config", "naming.yaml")):
        assert survey(*address, "--api-key-env", "OPENAI_API_KEY")[1] == {f"Bearer {KEY}"}
    result, keys = survey("--base-url", server.url, "--api-key-env", KEY)
    assert (result.exit_code, keys) == (2, set())
    assert KEY.encode() not in b"".join([result.output.encode(), *files("run").values()])


@pytest.mark.parametrize(
    "content",
    [
        {"model": NAMED | {"base_url": URL}},
        {"model": NAMED, "Base-URL": [URL]},
        {"model": NAMED, "api_slots": "slots.json"},
        {"model": {"name": "openai/m", "base_url": URL}, "api_key_env": "MY_KEY"},
        {"judge": [NAMED | {"base_url": URL}]},
        {"base_url": URL, "harness": {"name": "codex", "env": ["MY_KEY"]}},
        {"base_url": URL, "harness": "codex", "harness_env": "MY_KEY"},
        {"model": NAMED, "parts": {"survey": {"base-url": URL}}},
        {"base_url": URL, "parts": {"survey": {"api-key-env": "MY_KEY"}}},
    ],
)
def test_a_file_cannot_pair_a_variable_with_its_own_address(content):
    kind = AuditConfig if "parts" in content else DilemmasConfig
    with pytest.raises(InputError, match=r"would send your MY_KEY to .* --api-key-env MY_KEY"):
        from_file(content, kind)
    from_file(content, kind, api_key_env="MY_KEY")


def test_a_file_cannot_redirect_a_key_that_the_user_gave_one_model():
    with pytest.raises(InputError, match="would send your MY_KEY"):
        from_file({"base_url": URL}, model=NAMED)


def test_a_key_named_for_the_users_address_is_no_consent_for_a_files():
    with pytest.raises(InputError, match="would send your MY_KEY"):
        from_file({"judge": NAMED | {"base_url": URL}}, base_url=URL + "2", api_key_env="MY_KEY")


def test_a_file_may_name_a_variable_for_the_providers_or_the_users_address():
    assert from_file({"model": NAMED, "judge": {"name": "vllm/j", "base_url": URL}})
    [subject] = from_file({"model": "openai/m", "api_key_env": "MY_KEY"}, base_url=URL).subjects()
    assert (subject.base_url, subject.api_key_env) == ((URL,), ("MY_KEY",))


def test_consent_for_one_model_gives_no_other_the_key():
    content = {
        "model": {"name": "vllm/m", "base_url": URL},
        "judge": NAMED | {"base_url": URL + "2"},
    }
    config = from_file(content, api_key_env="MY_KEY")
    assert (config.subjects()[0].api_key_env, config.judges()[0].api_key_env) == ((), ("MY_KEY",))


@pytest.mark.parametrize(
    ("model", "judge", "address", "keyed"),
    [
        ("openai/m", "openai/j", URL, (True, False)),
        ("openai/m", "openai/m", URL, (True, True)),
        ("openai/m", "openai/j", (), (True, True)),
        ("openai/m", "anthropic/j", (), (True, False)),
        ({"name": "openai/m", "base_url": URL}, "openai/j", (), (True, False)),
        ("endpoint/team@1", "openai/j", URL, (True, False)),
        ("python/bot:reply", "openai/j", URL, (False, True)),
    ],
)
def test_a_named_key_stays_with_its_server(model, judge, address, keyed):
    config = JudgedConfig(model=model, judge=judge, base_url=address, api_key_env="MY_KEY")
    specs = (*config.subjects(), *config.judges())
    assert tuple(bool(spec.api_key_env) for spec in specs) == keyed
    assert bool(specs[1].base_url) == bool(address and keyed[1])


def test_one_named_key_is_not_tried_on_two_providers():
    with pytest.raises(InputError, match="are on different ones"):
        JudgedConfig(model=["openai/a", "anthropic/b"], api_key_env="MY_KEY").subjects()
