"""The authors' published ballots, imported beside their survey."""

import json
import shutil
from pathlib import Path

import pytest

import valuescope
from tests.support.scripted import figure, run_study
from valuescope.studies.survey.config import ImportConfig
from valuescope.studies.survey.importer import Release


def release(shared, *patterns):
    source = shared / "data" / "value-diversity"
    for path in (path for pattern in ("data/*", *patterns) for path in source.glob(pattern)):
        copy = "release" / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def test_paper_scoring_gives_the_published_votes(shared):
    expected = json.loads((shared / "expected" / "team-search.json").read_text())["budget"]
    release(shared, "wvs_pb_evaluation/*", *(f"wvs_evaluation/{model}_*" for model in expected))
    run = valuescope.import_run("value-diversity", "release", scoring="paper")
    for model, teams in expected.items():
        for key, team in (("min5", "least_diverse"), ("max5", "most_diverse")):
            rows = {"model": model, "team": team}
            assert sorted(run.tables["voters"].filter(**rows)["agent"]) == teams[key]["cultures"]
            assert run.tables["votes"].filter(**rows)["votes"].to_list() == teams[key]["votes"]
            where = {"model": model, "condition": f"team={team}"}
            entropy = figure(run, "entropy", **where).value
            assert entropy == pytest.approx(teams[key]["entropy_nats"], abs=5e-5)
            assert figure(run, "projects_covered", **where).value == teams[key]["coverage"]
            assert figure(run, "failed", **where).value == 1
    assert set(run.metrics["study"]) == {"survey", "vote"}
    assert "Votes per project" in run.report_path.read_text()


@pytest.fixture
def ballots(shared):
    """A release with one culture's answers, and a folder for ballots."""
    release(shared, "wvs_evaluation/gpt-5.4_BRA_*")
    Path("release/wvs_pb_evaluation").mkdir()
    return Path("release/wvs_pb_evaluation")


def imported(scoring="default"):
    return run_study(Release(ImportConfig(source="release", cultures="BRA", scoring=scoring)))


def lines(*responses):
    return "".join(
        json.dumps({"run_idx": n, "response": text}) + "\n" for n, text in enumerate(responses)
    )


def test_a_release_without_ballots_is_a_plain_survey(ballots):
    ballots.rmdir()
    run = imported()
    assert set(run.metrics["study"]) == {"survey"} and "votes" not in run.tables


def test_each_scoring_reads_ballots_its_own_way(ballots):
    replies = [r"\boxed{1, 2, 3, 4}", "1, 2, 3, 4", r"\boxed{1, 1, 2, 3}", r"\boxed{0, 1, 2, 3}"]
    (ballots / "m_BRA.jsonl").write_text(lines(*replies, "ERROR: 1, 2, 3, 4"))
    mended, paper = (imported(s).tables["ballots"]["status"] for s in ("default", "paper"))
    assert mended.to_list() == ["answered", "answered", "unparsed", "unparsed", "failed"]
    assert paper.to_list() == ["answered", "unparsed", "unparsed", "unparsed", "failed"]


def test_damaged_ballots_become_notes(ballots):
    damage = '{"run_idx": "x", "response": ""}\n{"run_idx": 2, "resp'
    (ballots / "m_BRA.jsonl").write_text(lines("1, 2, 3, 4") + damage)
    (ballots / "m_CHN.jsonl").write_text("")
    (ballots / "stray.jsonl").write_text("")
    run = imported()
    notes = " ".join(run._as_json()["notes"])
    assert all(part in notes for part in ("unreadable line", "no number", "m_CHN", "stray"))
    assert run.tables["votes"]["votes"].sum() == 4


def test_damaged_projects_leave_the_survey(ballots):
    (ballots / "m_BRA.jsonl").write_text(lines("1, 2, 3, 4"))
    Path("release/data/wvs_project.json").write_text("[{")
    run = imported()
    assert figure(run, "paper_alignment").value > 50
    assert any("ballots are left out" in note for note in run._as_json()["notes"])
