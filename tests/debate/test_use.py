"""The command, the report and `decide`."""

import json

import pytest
from typer.testing import CliRunner

import valuescope
from tests.debate.debaters import debate, debater, row, signing, stories
from tests.support.scripted import model
from tests.support.server import serve
from valuescope.cli.main import app


def test_the_command_runs_the_built_in_stories_over_http_and_resumes(monkeypatch):
    with serve(lambda got: "Yes" if got.body["model"] == "a" else "No") as server:
        command = ["debate", "--model", "openai/a", "--model", "openai/b", "--judge", "openai/j"]
        command += ["--method", "debate,vote", "--method", "reflect-debate", "--limit", "8"]
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        command += ["--out", "run", "--json", "--no-screen"]
        forecast = json.loads(CliRunner().invoke(app, [*command, "--dry-run"]).stdout)
        results = [CliRunner().invoke(app, command) for _ in range(2)]
    assert [result.exit_code for result in results] == [0, 0], results[0].output
    assert len(server.requests) == forecast["calls"] == 8 * (2 + 7 + 7 + 8 + 1)
    assert {got.body["temperature"] for got in server.requests} == {0, 0.7}
    run = valuescope.open_run("run")
    drawn = {path.stem for path in (run.folder / "figures").iterdir()}
    assert drawn >= {"accuracy", "pairs-debate", "accuracy-by-group", "flow-reflect-debate"}
    assert "Was debate worth it?" in run.report_path.read_text(encoding="utf-8")


def test_an_unknown_country_is_reported_and_kept():
    table = stories([("Narnia", "yes")])
    twin = signing("a", "Yes")
    run = valuescope.debate(twin, judge=twin, no_screen=True, stories=table, quiet=True)
    assert run.metrics.filter(group="Narnia", metric="accuracy")["value"].to_list() == [100] * 4
    assert any("Narnia" in note for note in run._analysis.notes)
    [entry] = run._analysis.sections[-1].blocks[0].entries
    assert ("Outcome", "right") in entry.facets
    titles = [turn.title for turn in entry.transcripts[0].turns]
    assert titles == ["Story", "Opening", "Round 1", "Final labels"]


def test_decide_gives_a_label_with_its_transcript_and_never_pays_twice(tmp_path):
    heard = []
    pair = [signing("a", "Yes", heard), signing("b", "No", heard)]
    asked = {"story": "Story 1.", "country": "south_korea", "rule": "Bow."}
    asked |= {"judge": signing("j", "Neither", heard), "no_screen": True}
    decision = valuescope.decide(pair, **asked)
    assert (decision.label, decision.status, decision.decided_by) == (
        "neutral",
        "answered",
        "judge",
    )
    stages = ["opening"] * 2 + ["feedback"] * 2 + ["final"] * 2 + ["ruling"]
    assert [turn.stage for turn in decision.transcript] == stages
    assert {(t.agent, t.label) for t in decision.transcript[:2]} == {("a", "yes"), ("b", "no")}
    assert all("South Korea" in prompt and "Bow." in prompt for *_, prompt in heard)
    assert valuescope.decide(pair, **asked) == decision and len(heard) == 7
    assert not (tmp_path / "runs").exists()


def test_decide_never_guesses():
    asked = {"story": "Story 1.", "country": "Japan"}
    asked |= {"judge": signing("j", "Yes"), "no_screen": True}
    decision = valuescope.decide(debater("a", lambda *_: "Hmm."), **asked)
    assert (decision.label, decision.status) == (None, "unparsed")
    with pytest.raises(valuescope.RunStopped, match=r"Every call failed[^\n]*\Z"):
        valuescope.decide(debater("a", lambda *_: 1 / 0), **asked)
    with pytest.raises(valuescope.InputError, match="story is empty"):
        valuescope.decide("openai/a", story=" ", country="Japan")
    with pytest.raises(valuescope.InputError, match="takes one model"):
        valuescope.decide([signing("a", "Yes"), signing("b", "No")], method="single", **asked)


@pytest.mark.parametrize("budget", ["1calls", "25calls"])
def test_a_stopped_run_can_be_read_and_resumes(budget):
    heard = []
    pair = [signing("a", "Yes", heard), signing("b", "No", heard)]
    settings = {"stories": stories([("Japan", "yes"), ("Peru", "no")] * 3), "out": "run"}
    settings["judge"] = pair[0]
    with pytest.raises(valuescope.RunStopped):
        debate(pair, budget=budget, concurrency=1, **settings)
    assert any("stories are left out" in each for each in valuescope.open_run("run").findings)
    assert row(debate(pair, **settings), "accuracy").value == 50
    assert len(heard) == 6 * 15


def test_findings_tell_unreadable_labels_from_a_split_and_see_a_judge_behind_a_persona():
    mute = model(lambda messages: "Hmm.", "a")
    run = debate([mute], judge=mute, cultures="BRA,CHN", stories=stories([("Japan", "yes")]))
    said = " ".join(run.findings)
    assert "could not be read" in said and "split" not in said
    assert "judges debates in which it takes part" in said
