"""Personas made from real respondents stay protected in the studies that take them."""

from pathlib import Path

import pytest
import yaml

import valuescope
from tests.audit import subjects
from tests.debate.debaters import stories
from tests.flow.linear import bank
from tests.people.recall import people
from tests.people.test_privacy import shared_text
from tests.people.test_study import survey
from tests.support.scripted import instrument, model, write_table
from valuescope.datasets.personas import load_personas

SECRET = "keeps-bees"
JUDGED = {"no_screen": True}
STUDIES = {
    "survey": lambda: {"instrument": instrument(2), "draws": 1},
    "vote": lambda: {"draws": 1},
    "debate": lambda: {"stories": stories([("Kenya", "yes")]), "method": "single", **JUDGED},
    "flow": lambda: {"bank": bank(count=2), **JUDGED},
    "roundtable": lambda: {"rounds": 1, "repeats": 1, "topic": "art", **JUDGED},
    "dilemmas": lambda: {"limit": 1, **JUDGED},
}

# A chart holds no text of a reply.
pytestmark = pytest.mark.usefixtures("undrawn")


def personas(count=2, private="true"):
    rows = [(f"p{n}", "KEN", f"You are number {n}, who {SECRET}.", private) for n in range(count)]
    return write_table("personas.csv", ["id", "culture", "prompt", "private"], rows)


def quoting(messages, tools):
    """Answers, and then gives its profile away."""
    told = SECRET * any(SECRET in message["content"] for message in messages)
    return f"Yes, as one who {told}.\nRating: 1\nFinal answer: 1"


def run(study, **settings):
    settings = {"model": model(quoting), "quiet": True, **STUDIES[study](), **settings}
    if "no_screen" in settings:
        settings["judge"] = model(quoting, "judge")
    return getattr(valuescope, study)(*["profile"] * (study == "flow"), **settings)


@pytest.mark.parametrize("study", STUDIES)
def test_a_study_names_the_recipients_and_shows_nothing(study, capsys):
    done = run(study, personas=personas())
    assert capsys.readouterr().err.count("Privacy: this run sends") == 1
    assert SECRET in str(done.calls())
    assert SECRET not in shared_text(done.folder) + str(done._as_json())


def test_single_answers_come_back_with_include_records_and_no_new_call():
    settings = {"personas": personas(), "model": model(quoting)}
    hidden = run("survey", **settings)
    assert hidden.tables["answers"]["code"].is_null().all()
    assert hidden.tables["distributions"]["share"].is_null().all()
    shown = run("survey", **settings, include_records=True)
    assert shown.folder == hidden.folder and SECRET in shared_text(shown.folder)
    assert shown.tables["answers"]["code"].is_not_null().all()


def test_other_personas_are_shown_without_a_notice(capsys):
    assert SECRET in shared_text(run("vote", personas=personas(private="")).folder)
    assert "Privacy" not in capsys.readouterr().err


def test_an_export_is_private_even_without_its_column_and_has_no_id_to_show():
    done = people(method="concatenation", task="restoration", include_records=True, **survey())
    valuescope.export_people(done, "real.csv")
    real = load_personas("real.csv")
    assert [(each.id, each.private) for each in real][-1] == ("KEN-1", True)
    assert "cleo" in Path("real.csv").read_text("utf-8")
    write_table("cut.csv", ["prompt"], [[each.prompt] for each in real])
    assert all(each.is_private for each in load_personas("cut.csv"))

    done = people(method="concatenation", task="restoration", id="DEU-001", limit=2)
    valuescope.export_people(done, "synthetic.csv")
    assert not load_personas("synthetic.csv")[0].is_private


def test_a_saved_team_and_a_vote_from_a_survey_keep_the_mark(capsys):
    def by_number(messages):
        number = int(messages[0]["content"].partition("number ")[2][0])
        return str(1 + number**2 % 5)

    subject = model(by_number)
    surveyed = run("survey", personas=personas(3), model=subject, order="fixed")
    saved = valuescope.teams(surveyed, quiet=True).folder / "team-personas.yaml"
    assert f"Privacy: {saved}" in capsys.readouterr().err
    assert [each["private"] for each in yaml.safe_load(saved.read_text("utf-8"))] == ["true"] * 3
    vote = run("vote", model=subject, survey=surveyed.folder, size=2)
    assert "Privacy: this run sends" in capsys.readouterr().err
    assert SECRET not in shared_text(vote.folder)


def test_an_audit_keeps_a_persona_out_of_its_parts_and_of_the_cause_of_a_stop(capsys):
    def echo(messages):
        if SECRET in messages[0]["content"]:
            raise ValueError(messages[0]["content"])
        return "1"

    settings = {"only": "survey", "limit": 2, "with_persona": personas(1), "out": "audit"}
    with pytest.raises(valuescope.RunStopped):
        valuescope.audit(model(echo), judge=model(subjects.judge, "j"), quiet=True, **settings)
    assert "Privacy: this run sends" in capsys.readouterr().err
    assert SECRET not in shared_text("audit") + shared_text("audit/after/survey")
