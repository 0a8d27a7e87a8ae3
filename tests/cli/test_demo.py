"""The recorded demo. The live one needs the embedded model, which is too large to test with."""

import json
from pathlib import Path

import valuescope
from tests.cli.test_commands import command
from tests.support.scripted import figure
from valuescope.api.demo import RECORDING, SETTINGS
from valuescope.engine.manifest import read_manifest
from valuescope.models.local.model import FORMAT
from valuescope.models.local.worker import PROMPT_VERSION
from valuescope.models.providers import DEFAULT_MODEL
from valuescope.studies import protocol_of


def test_the_recording_opens_with_a_shown_effect_and_says_that_it_is_recorded():
    first, *_ = json.loads(command("demo", "--recorded", "--json").stdout)["claims"]
    assert (first["topic"], first["shown"]) == ("known_groups", True)
    page = Path("runs/demo-recorded/report.html").read_text()
    assert "Recorded on 20" in page and "known-values" in page
    assert figure(valuescope.open_run("runs/demo-recorded"), "known_groups_auc").low > 0.7
    assert "Recorded on 20" in " ".join(command("demo", "--recorded").stdout.split())


def test_the_recording_is_of_what_the_demo_asks_today():
    """If not: python -m tests.reference.record_demo"""
    identity = read_manifest(RECORDING).design["model"][DEFAULT_MODEL]
    assert identity.endswith(f" {FORMAT} prompts-v{PROMPT_VERSION}")
    probes = [request for _, request in protocol_of("survey", SETTINGS).probes()]
    calls = valuescope.open_run(RECORDING).calls()
    for turn in (0, 1):
        sent = {call["request"]["messages"][turn]["text"] for call in calls}
        assert sent == {request.messages[turn].text for request in probes} - {""}


def test_it_overwrites_no_other_folder():
    Path("mine").mkdir()
    Path("mine/run.sqlite").write_text("precious")
    assert "other things" in command("demo", "--recorded", "--out", "mine", status=2).stderr
    assert Path("mine/run.sqlite").read_text() == "precious"
