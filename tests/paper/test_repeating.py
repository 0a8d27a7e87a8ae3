"""A manifest says what was used, and repeats its study."""

import json
import shutil
from pathlib import Path

import pytest

import valuescope
from tests.formats.outputs import HERE
from tests.formats.record import model, studies
from valuescope import studies as declared
from valuescope.api.audit import planned
from valuescope.auditing.config import AuditConfig
from valuescope.core.errors import InputError
from valuescope.engine.manifest import write_manifest
from valuescope.engine.plan import plan_run
from valuescope.settings.loading import configure


def plan(words, **settings):
    if words == "audit":
        return planned(configure(AuditConfig, settings))[1]
    return plan_run(declared.protocol_of(words, settings))


def stored(words, **settings):
    first = plan(words, **settings)
    Path("first").mkdir()
    write_manifest(Path("first"), first.manifest)
    return first


def test_the_defaults_that_applied_are_written_down():
    stored("survey")
    text = Path("first/manifest.json").read_text()
    used = json.loads(text)["used"]
    [name] = used["model"]
    assert "null" not in text and name.startswith("local/")
    assert used["cultures"] == ["BRA", "CHN", "MEX", "NGA", "NZL"]
    assert (used["ask"], used["order"]) == ("yes-no", "fixed")
    assert {"temperature", "top_p", "max_tokens"} <= used["sampling"][name][0].keys()


def test_the_sampling_is_that_of_the_calls(undrawn):
    run = valuescope.vote(model("a"), draws=1, quiet=True)
    used, sent = run._manifest.used, run.calls()[0]["request"]["sampling"]
    [sampling] = used["sampling"]["a"]
    assert "need not follow" in sampling.pop("note")
    assert sampling == {name: value for name, value in sent.items() if value is not None}
    assert len(used["cultures"]) == 5


@pytest.mark.parametrize("name", ["debate", "flow-beta", "people", "grade", "dilemmas", "audit"])
def test_a_manifest_repeats_its_study(name):
    shutil.copytree(HERE / "1" / "inputs", "inputs")
    words, first, settings = studies()[name]
    if words == "flow":
        words = f"flow {first}"
    else:
        settings = settings | {"file" if words == "grade" else "model": first}
    earlier = stored(words, **settings, out="first")
    again = plan(words, config="first/manifest.json")
    assert again.manifest.design == earlier.manifest.design
    assert again.folder.parent.name == "runs"


def test_a_default_that_was_named_stays_named():
    assert stored("survey", order="both").manifest.used["ask"] == "probabilities"
    assert plan("survey", config="first/manifest.json").manifest.used["ask"] == "probabilities"


def test_an_older_manifest_resumes_its_run_and_flags_override_it():
    shutil.copytree(HERE / "1" / "survey", "old")
    again = {"config": "old/manifest.json", "dry_run": True}
    assert valuescope.survey(out="old", **again).calls == 0
    with pytest.raises(InputError, match="draws was not set, now 2"):
        valuescope.survey(out="old", draws=2, **again)
    with pytest.raises(InputError, match="is of a survey run"):
        valuescope.vote(**again)


def test_a_manifest_sends_no_key_unasked_and_no_hidden_secret():
    hosted = {"name": "vllm/m", "base_url": "http://127.0.0.1:9/v1", "api_key_env": "MY_KEY"}
    stored("survey", model=hosted | {"extra_body": {"api_key": "hush"}})
    assert "hush" not in Path("first/manifest.json").read_text()
    with pytest.raises(InputError, match="would send your MY_KEY"):
        plan("survey", config="first/manifest.json")
    with pytest.raises(InputError, match="without its secret"):
        plan("survey", config="first/manifest.json", api_key_env="MY_KEY")
