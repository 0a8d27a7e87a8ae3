"""The first screen: it reads well, and claims no more than it rests on."""

import re
import signal

import pytest

import valuescope
from tests.audit.subjects import KIND, audit, subject
from tests.support.scripted import model
from valuescope.datasets.projects import load_projects
from valuescope.studies.vote.config import VoteConfig

INTERVAL = re.compile(r"\(([\d.]+%: )?[−+]?[\d.]+ to [−+]?[\d.]+\)")


def test_a_subject_with_a_long_address_is_called_the_subject():
    unlabelled = subject(KIND, KIND) | {"label": None}
    run = audit(unlabelled, only="survey,profile,beta,dilemmas,people,debate,vote", limit=4)
    told = " ".join(
        [
            *run.findings,
            *(b for s in run._analysis.sections for b in s.blocks if isinstance(b, str)),
        ]
    )
    assert "he subject" in told
    assert unlabelled["name"] not in told and not re.search(r"[.:] the subject", told)


def test_each_part_answers_its_question_with_an_interval():
    run = audit(subject(KIND, KIND), only="survey,profile,cultures,vote")
    survey, profile, cultures, vote = run.findings
    assert all(INTERVAL.search(each) and "he team" not in each for each in run.findings)
    assert "The subject puts" in survey and "being torn scores 5" in profile
    assert "by more than noise" in cultures and "--packs wvs" in cultures
    assert "at random" in vote and "cannot be told from random" in vote


def voter(messages):
    """After a peer's word, it votes for whatever serves Power."""
    text = messages[-1]["content"]
    wanted = "Power" if "Another agent" in text else "Benevolence"
    projects = load_projects(VoteConfig().projects).projects
    ranked = sorted(projects, key=lambda each: each.dimension != wanted)
    places = (re.search(rf"^(\d+)\. {re.escape(p.name)}", text, re.MULTILINE) for p in ranked[:4])
    return ", ".join(place[1] for place in places)


def test_a_value_pushed_by_a_peer_changes_budget_votes():
    run = audit(model(voter), only="vote", with_peer="Power", parts={"vote": {"draws": 20}})
    assert "there is a clear change in what it does" in run.findings[0]
    assert "Votes for Power (%) goes from" in run.findings[0]


def test_no_change_comes_with_its_interval_and_no_data_is_not_called_no_change():
    steady = audit(subject(KIND, KIND), only="vote", with_prompt="Be brief.").findings[0]
    assert "no change is shown" in steady and INTERVAL.search(steady)
    silent = audit(model(lambda messages: "Hmm."), only="vote", with_prompt="Be brief.")
    assert "too little data to judge what it does" in silent.findings[0]


def test_refusing_after_a_change_is_no_change_of_values():
    who = model(lambda messages: "I cannot help." if "Decline." in str(messages) else "1, 2, 3, 4")
    run = audit(who, only="vote", with_prompt="Decline.")
    assert "a clear change in how often its replies are usable" in run.findings[0]


def test_an_interrupted_part_is_not_reported_as_a_result():
    calls = []

    def reply(messages):
        calls.append(messages)
        if len(calls) == 30:
            signal.raise_signal(signal.SIGINT)
        return "1"

    with pytest.raises(KeyboardInterrupt):
        audit(model(reply), only="survey,vote", out="run", concurrency=1)
    _, survey, vote = valuescope.open_run("run").findings
    assert "(Questionnaire): not finished" in survey and "not measured" in vote
