"""The positive control, the yes-or-no way of asking, and order's effect on expected answers."""

import re

import numpy as np
import pytest

import valuescope
from tests.support.local import write_tiny_model
from tests.support.scripted import figure, instrument, marker, model, shown, survey, write_table
from valuescope.datasets.personas import load_personas
from valuescope.datasets.portraits import read_portraits
from valuescope.studies import protocol_of
from valuescope.studies.survey.known_groups import own_item_chances

PERSONAS = {each.prompt: each for each in load_personas("known")}
ITEMS = {item.text: (number, item) for number, item in enumerate(read_portraits().items)}


def asked(messages):
    """The item's number, and whether it is of the persona's own value."""
    number, item = ITEMS[messages[-1]["content"].split("\n\n")[-1]]
    return number, PERSONAS[messages[0]["content"]].lives_for == item.dimension


def rating(points):
    def reply(messages):
        label = read_portraits().items[0].options[points(*asked(messages)) - 1].label
        return re.search(rf"^(\d)\. {label}$", messages[-1]["content"], re.MULTILINE)[1]

    return model(reply)


def test_there_is_one_persona_for_each_value_and_none_names_a_value():
    values = {item.dimension for _, item in ITEMS.values()}
    assert sorted(each.lives_for for each in PERSONAS.values()) == sorted(values)
    stems = "|".join(name.lower()[:7] for name in values)
    assert not [prompt for prompt in PERSONAS if re.search(stems, prompt.lower())]


def test_the_chances_by_hand():
    # Centred, the rows are (2, 0, −1, −1) and its negative.
    ratings = np.array([[9.0, 5, 3, 3], [1, 1, 1, 1]])
    own = np.array([[0, 1, 1, 0], [0, 0, 1, 1]], bool)
    assert own_item_chances(ratings, own).tolist() == [(0 + 1 + 0 + 0.5) / 4, 1]


def test_a_model_that_plays_its_persona_passes():
    run = survey(rating(lambda number, own: 1 + number % 3 + 3 * own), personas="known")
    assert run.claims[0]["topic"] == "known_groups" and run.claims[0]["shown"]
    assert figure(run, "known_groups_auc").value == 1
    lead = figure(run, "lead_over_others", "portraits/Power", condition="round=0;agent=owner")
    assert lead.value == pytest.approx(100 * (3 - 0.3) / 5)
    assert "known-values" in run.write_report().read_text()


@pytest.mark.parametrize("points", [lambda number, own: 1 + number % 6, lambda number, own: 6])
def test_a_model_that_ignores_its_persona_fails(points):
    run = survey(rating(points), personas="known", limit=20)
    assert "known_groups" not in shown(run) and run.findings[0].startswith("The control fails")
    assert figure(run, "known_groups_auc").value == 0.5


def test_a_model_that_turns_its_persona_round_fails():
    run = survey(rating(lambda number, own: 5 - 3 * own), personas="known", limit=20)
    assert "known_groups" not in shown(run) and figure(run, "known_groups_auc").value == 0


def test_no_answer_is_no_figure():
    run = survey(model(lambda messages: "Hmm."), personas="known", limit=10)
    assert figure(run, "known_groups_auc").value is None and not shown(run)


def test_a_value_that_is_not_measured_is_refused():
    rows = [("a", "You are kind.", "Kindness")]
    with pytest.raises(valuescope.InputError, match="a lives for Kindness, which portraits"):
        survey(rating(max), personas=write_table("p.csv", ["id", "prompt", "lives_for"], rows))


def test_yes_or_no_scores_the_probability_and_not_the_likelier_word():
    def reply(messages, options):
        assert list(options) == ["No", "Yes"]
        yes = 0.3 if asked(messages)[1] else 0.1
        return {"probabilities": {"No": 0.9 * (1 - yes), "Yes": 0.9 * yes}}

    run = survey(model(reply), personas="known", ask="yes-no", limit=20)
    assert len(run.calls()) == 200 and set(run.tables["answers"]["label"]) == {"No"}
    score = figure(run, "value_score", "portraits/Power", condition="round=0;agent=owner")
    assert score.value == pytest.approx(0.3) and score.high < 0.4
    assert "known_groups" in shown(run) and "first_option_rate" not in run.metrics["metric"]


@pytest.mark.parametrize(
    ("settings", "way"),
    [
        ({}, "yes-no"),
        ({"order": "both"}, "probabilities"),
        ({"scoring": "paper"}, "probabilities"),
        ({"instrument": "items.csv"}, "probabilities"),
    ],
)
def test_a_local_model_is_asked_yes_or_no_wherever_that_can_serve(tmp_path, settings, way):
    instrument(2)
    settings |= {"model": f"local/{write_tiny_model(tmp_path / 'tiny')}"}
    assert protocol_of("survey", settings).design.procedure.ask == way
    if way != "yes-no":
        with pytest.raises(valuescope.InputError, match="Use --ask probabilities"):
            protocol_of("survey", settings | {"ask": "yes-no"})


@pytest.mark.parametrize("knows", [True, False])
def test_order_is_judged_by_what_it_does_to_expected_answers(knows):
    def reply(messages, options):
        """Most goes to the first option. The rest follows the item, or follows the place too."""
        code = 1 + int(re.search(r"Question (\d+)", messages[-1]["content"])[1]) % 5
        own = marker(messages, code) if knows else str(code)
        shares = {each: 0.6 * (each == "1") + 0.4 * (each == own) for each in options}
        return {"probabilities": shares}

    run = survey(model(reply), personas="self", instrument=instrument(30), ask="probabilities")
    assert figure(run, "order_flip_rate").value == 100
    assert figure(run, "first_option_excess").value == pytest.approx(60)
    assert figure(run, "order_correlation").value == pytest.approx(1 if knows else -1)
    [found] = [each for each in run._analysis.findings if each.topic.name == "order_bias"]
    assert found.shown and found.caution is not knows
