"""The files of `expected/awkward`, each with its right result."""

import csv
import io

import pytest

from tests.support import scripted
from valuescope import build_reference
from valuescope.core.errors import InputError
from valuescope.datasets.clean import clean


@pytest.fixture
def folder(shared):
    return shared / "expected" / "awkward"


def column(table, name):
    return [row[name] for row in csv.DictReader(io.StringIO(table))]


@pytest.mark.parametrize(
    ("file", "instrument", "right"),
    [
        (
            "wvs-text-labels",
            None,
            {"Q106": "1,10,5", "Q111": "1,2,3", "Q112": "10,1,5", "Q269": "1,2,1"},
        ),
        ("wvs-no-weighting", None, {"weight": "1,1"}),
        ("negation", "negation-questions", {"fair": ",2", "friends": ",2"}),
        ("qualtrics", "questions", {"fair": "2,1"}),
        ("google-forms", "questions", {"fair": "2,1"}),
        ("gss-missing", "questions", {"fair": "2,,,,"}),
        ("keyed", None, {"reverse": "false,true"}),
        ("reverse-coded", None, {"reverse": "false,true"}),
    ],
)
def test_it_is_read_rightly(folder, shared, file, instrument, right, capsys):
    questions = instrument and folder / f"{instrument}.csv"
    table = clean(folder / f"{file}.csv", data=shared / "data", instrument=questions)
    assert {name: ",".join(column(table, name)) for name in right} == right
    notices = capsys.readouterr().err
    assert ("fit no option" in notices) == (file == "negation")
    assert ("not used: 'Source'" in notices) == (file == "reverse-coded")


@pytest.mark.parametrize(
    ("file", "groups", "shares"),
    [
        ("ess-body-weight", ["NOR", "NOR"], ["0.5", "0.5"]),
        ("ess-country-and-weight", ["NOR", "NOR", "PRT"], ["0.75", "0.25", "1.0"]),
    ],
)
def test_the_european_social_survey_is_weighted_by_country(folder, file, groups, shares):
    table = build_reference(folder / f"{file}.csv", instrument=folder / "questions.csv")
    assert (column(table, "group"), column(table, "share")) == (groups, shares)


def test_labels_that_contradict_are_shown_side_by_side(folder):
    with pytest.raises(InputError, match=r"file has 1 = .*No difference.*instrument has 1 = "):
        clean(
            folder / "labels-contradict.sav", instrument=folder / "labels-contradict-questions.csv"
        )


def last_option(instrument):
    def reply(messages):
        return [line for line in messages[-1]["content"].splitlines() if line[:1].isdigit()][-1][0]

    model = scripted.model(reply)
    return scripted.survey(model, personas="self", instrument=instrument, order="fixed")


def test_dont_know_is_no_answer(folder):
    assert (
        last_option(folder / "dont-know.csv").tables["answers"]["status"].to_list()
        == ["refused"] * 2
    )


def test_two_blocks_are_scored_up_to_five(folder):
    run = last_option(folder / "two-blocks.csv")
    for name in ("Care", "Fairness"):
        assert scripted.figure(run, "value_score", f"two-blocks/{name}").value == 5
