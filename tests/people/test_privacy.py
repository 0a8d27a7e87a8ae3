import base64
import gzip
import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import valuescope
from tests.people.recall import people, recall
from tests.people.test_study import survey
from tests.support.scripted import model
from tests.support.server import serve
from valuescope import InputError
from valuescope.cli.main import app
from valuescope.datasets.personas import load_personas

RECORD = "anna|bert|cleo|q1=|question_id"


def shared_text(folder):
    """All that a user would pass on, with the page's packed prompts unpacked."""
    text = "".join(file.read_text("utf-8") for file in Path(folder).glob("*/*.*"))
    page = Path(folder, "report.html").read_text("utf-8")
    packs = re.findall(r"H4sI[\w+/=]+", page)
    unpacked = [gzip.decompress(base64.b64decode(pack)).decode() for pack in packs]
    return text + re.sub(r"[\w+/=]{200,}", "", page) + "".join(unpacked)


@pytest.mark.parametrize("asked", [False, True])
def test_records_are_shown_only_when_asked_for(asked):
    flags = [part for name, value in survey().items() for part in (f"--{name}", value)]
    with serve(lambda received: recall(received.body["messages"])) as server:
        command = ["people", "--model", "openai/x", "--base-url", server.url, "--out", "run"]
        result = CliRunner().invoke(
            app, [*command, *flags, "--json", *["--include-records"] * asked]
        )
    assert result.exit_code == 0, result.output
    assert "Privacy" not in result.stderr
    assert not re.search(RECORD, result.stdout)
    assert any("run.sqlite" in note for note in json.loads(result.stdout)["notes"])
    found = set(re.findall(rf"\b(?:{RECORD})\b", shared_text("run")))
    assert found >= {"anna", "q1="} if asked else not found


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"model": "openai/x"}, "openai/x at api.openai.com"),
        ({"model": "vllm/x", "writer": "anthropic/y"}, "to anthropic/y at api.anthropic.com."),
        ({"model": "vllm/x", "base_url": ["http://127.0.0.1", "http://b.invalid"]}, "at b.invalid"),
        ({"model": "vllm/x", "writer": "anthropic/y", "method": "statements"}, None),
        ({"model": "vllm/x", "base_url": "http://[::1]:1"}, None),
    ],
)
def test_the_notice_names_every_host_but_this_one(settings, named, capsys):
    valuescope.people(dry_run=True, quiet=True, price="1,1", **settings, **survey())
    said = capsys.readouterr().err
    assert named in said if named else "Privacy" not in said


def test_the_notice_comes_before_the_first_call_and_not_for_synthetic_people(capsys):
    said = []

    def stop(messages):
        said.append(capsys.readouterr().err)
        return "Yes."

    with pytest.raises(valuescope.RunStopped):
        valuescope.people(model(stop), quiet=True, budget="1calls", **survey())
    assert "Privacy" in said[0]
    valuescope.people("openai/x", dry_run=True, price="1,1", id="DEU-001")
    assert "Privacy" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("study", "settings"),
    [("people", {}), ("roundtable", {"rounds": 1, "repeats": 1, "topic": "art"})],
)
def test_an_error_that_echoes_its_prompt_stays_out_of_the_report(study, settings):
    def echo(messages):
        if "Kenya" in messages[0]["content"]:
            raise ValueError(messages[0]["content"])
        return "Score: 1"

    settings = {"method": "concatenation", "quiet": True, **settings, **survey()}
    if study == "roundtable":
        settings |= {"judge": model(echo, "judge"), "no_screen": True}
    text = shared_text(getattr(valuescope, study)(model(echo), **settings).folder)
    assert "failed; the same command" in text and "A: Kenya" not in text


def test_exported_profiles_read_back_as_personas_without_their_ids(capsys):
    run = people(method="experts,story", task="restoration", **survey())
    assert valuescope.export_people(run, "personas.csv") == 3
    assert "describes individual respondents" in capsys.readouterr().err
    personas = load_personas("personas.csv")
    assert [(each.id, each.group) for each in personas] == [
        *(("DEU-1", "DEU"), ("DEU-2", "DEU"), ("KEN-1", "KEN"))
    ]
    used = {call["request"]["messages"][0]["text"] for call in run.calls(agent="cleo")}
    assert personas[2].prompt in used and "<q1=4>" in personas[2].prompt

    result = CliRunner().invoke(
        app, ["people", "export", str(run.folder), "s.csv", "--method", "story"]
    )
    assert result.exit_code == 0 and "your life" in load_personas("s.csv")[0].prompt
    for file, method, message in [
        ("s.csv", None, "exists already"),
        ("s.xlsx", None, "end the name"),
        ("t.csv", "statements", "only experts and story"),
    ]:
        with pytest.raises(InputError, match=message):
            valuescope.export_people(run, file, method=method)
