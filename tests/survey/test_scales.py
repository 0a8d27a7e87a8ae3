"""What is a point on a scale, and what each point counts."""

import json

import pytest

from tests.support import scripted
from tests.support.scripted import figure, survey, write_table
from valuescope.datasets.clean import clean
from valuescope.datasets.instruments import load_instrument


def items(*options, **columns):
    rows = [
        (f"q{n}", f"Question {n}?", o, "calm", *columns.values()) for n, o in enumerate(options)
    ]
    return write_table("mood.csv", ["id", "text", "options", "dimension", *columns], rows)


@pytest.mark.parametrize(
    ("options", "codes", "non_answers"),
    [
        ("0|5|10|Don’t know", [0, 5, 10], ["Don’t know"]),
        ("No|Don't know|Yes", [1, 3], ["Don't know"]),
        ("Nein|Ja|Weiß nicht|Keine Angabe", [1, 2], ["Weiß nicht", "Keine Angabe"]),
        ("No|Not sure|Yes|N/A", [1, 2, 3], ["N/A"]),
        ("No|Yes|Not sure", [1, 2], ["Not sure"]),
        ("Not sure|Fairly sure|Very sure", [1, 2, 3], []),
        ("Does not apply|Applies a little|Applies fully", [1, 2, 3], []),
        ("Granted|Refused", [1, 2], []),
    ],
)
def test_non_answers_are_taken_off_the_scale(options, codes, non_answers, tmp_path):
    (item,) = load_instrument(items(options)).items
    assert [option.code for option in item.options] == codes
    assert [option.label for option in item.non_answers] == non_answers
    (tmp_path / "again.csv").write_text(clean("mood.csv"), "utf-8")
    assert load_instrument("again.csv").items == (item,)


def test_a_non_answer_is_offered_last_and_gives_no_score():
    prompts = []
    model = scripted.model(lambda messages: prompts.append(messages[-1]["content"]) or "3")
    run = survey(model, personas="self", instrument=items("Low|High|Don't know"))
    assert all("\n3. Don't know\n" in prompt for prompt in prompts)
    assert run.tables["answers"]["status"].to_list() == ["refused"] * 2
    assert figure(run, "value_score", "mood/calm").value is None


def test_stated_shares_are_of_those_who_answer():
    model = scripted.model(lambda messages: json.dumps({"1": 20, "2": 60, "3": 20}))
    instrument = items("Low|High|Don't know")
    run = survey(model, personas="self", instrument=instrument, ask="stated", order="fixed")
    assert figure(run, "value_score", "mood/calm").value == pytest.approx(1.75)


@pytest.mark.parametrize(("reverse", "score"), [("no", 0), ("yes", 2)])
def test_blocks_with_other_labels_are_scored_in_their_codes(reverse, score):
    instrument = items("Never|Some|Much", "Reject|Doubt|Accept", codes="0|1|2", reverse=reverse)
    model = scripted.model(lambda messages: "1")
    run = survey(model, personas="self", instrument=instrument, order="fixed")
    assert figure(run, "value_score", "mood/calm").value == score


def test_unequal_scales_give_the_reason_for_no_scores():
    run = survey(scripted.model(lambda _: "1"), personas="self", instrument=items("A|B", "A|B|C"))
    assert "q0 has the points 1, 2, but q1" in run._analysis.notes[-1]
