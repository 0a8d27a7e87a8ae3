"""A finding says no more than the figures show, and says why one is missing."""

import random

import pytest

from tests.support import scripted
from tests.support.scripted import by_table, figure, instrument, marker, reference, shown, survey

TWO = "BRA,CHN"


def told(run):
    return "\n".join(run.findings)


def at_random(messages, seed):
    return marker(messages, random.Random(seed).randint(1, 5))


def test_the_fifth_models_order_of_values_is_found_and_no_other():
    rows = [(f"q{n}", f"Question {n}?", "|".join(scripted.LABELS), "AB"[n % 2]) for n in range(24)]
    items = scripted.write_table("items.csv", ["id", "text", "options", "dimension"], rows)

    def ordered(messages):
        return marker(messages, (5, 1)[scripted.item_number(messages) % 2])

    models = [
        *(scripted.model(at_random, f"m{n}") for n in range(4)),
        scripted.model(ordered, "m4"),
    ]
    run = survey(models, personas="self", instrument=items)
    orders = [(c["text"][:2], c["shown"]) for c in run.claims if c["topic"] == "value_order"]
    assert orders == [("m0", False), ("m1", False), ("m2", False), ("m4", True)]


def test_one_silent_agent_among_many_is_named():
    agents = by_table({"BRA": [1], "CHN": [None]})
    run = survey(agents, cultures=["BRA"] * 24 + ["CHN"], instrument=instrument(1), order="fixed")
    assert "has 96% of its answers (1 unparsed; none from CHN)" in run.findings[0]


def test_without_a_scored_item_no_answer_is_called_missing():
    rows = [("q0", "Question 0?", "No|Yes", "false")]
    items = scripted.write_table("items.csv", ["id", "text", "options", "scored"], rows)
    (finding,) = survey(scripted.model(lambda messages: "1"), instrument=items).findings
    assert finding.startswith("No item is scored")


@pytest.mark.parametrize(
    ("people", "caution"),
    [
        ({"BRA": [1, 1], "CHN": [5, 5]}, "Some figures rest on only 2 of the 20 scored items"),
        ({"BRA": [1], "CHN": [None, 5]}, "There is no pairwise diversity for scripted"),
    ],
)
def test_a_reference_that_leaves_few_items_is_a_caution(people, caution):
    agents = by_table({"BRA": [1] * 20, "CHN": [5] * 20})
    run = survey(agents, cultures=TWO, instrument=instrument(20), reference=reference(people))
    assert run.findings[0].startswith(caution)


def test_twins_are_not_called_more_diverse_than_their_people():
    people = reference({"BRA": [1] * 20})
    seats = [("a", "You are from Brazil.", "BRA"), ("b", "You are from China.", "BRA")]
    personas = scripted.write_table("team.csv", ["id", "prompt", "group"], seats)
    agents = by_table({"BRA": [1] * 20, "CHN": [5] * 20})
    run = survey(agents, personas=personas, instrument=instrument(20), reference=people)
    assert figure(run, "pairwise_diversity_over_humans").low > 0
    assert "more diverse" not in told(run) and "stand for the same people" in told(run)


def test_when_one_of_two_teams_has_figures_the_findings_name_it():
    codes = {"BRA": [1] * 20, "CHN": [5] * 20}
    models = [by_table(codes | {"CHN": [None] * 20}, "broken"), by_table(codes, "sound")]
    run = survey(models, cultures=TWO, instrument=instrument(20), reference=reference(codes))
    assert [finding.partition(",")[0] for finding in run.findings[1:]] == ["For sound"] * 5


@pytest.mark.parametrize("draws", [1, 2])
def test_an_order_bias_is_laid_on_the_model_that_has_it(draws):
    def biased(messages, seed):
        lots = random.Random(seed)
        return "1" if lots.random() < 0.15 else marker(messages, lots.randint(2, 3))

    models = [scripted.model(at_random, "noisy"), scripted.model(biased, "biased")]
    run = survey(models, instrument=instrument(40), draws=draws)
    assert figure(run, "order_flip_rate", model="noisy").value > 70
    assert "For biased, the agents favour the option that is shown first." in told(run)


def test_tied_top_answers_all_count():
    rows = [("BRA", "q0", code, 0.4 if code in (1, 5) else 0.2) for code in (1, 3, 5)]
    people = scripted.write_table("people.csv", ["group", "item", "code", "share"], rows)
    for code in (1, 5):
        agent = by_table({"BRA": [code]})
        run = survey(agent, cultures="BRA", instrument=instrument(1), reference=people)
        assert figure(run, "paper_alignment").value == 100
        assert figure(run, "alignment").value == 50


def test_one_asking_gives_the_papers_figures_and_no_claim_that_needs_noise_taken_out():
    people = reference({"BRA": [1] * 40, "CHN": [5] * 40})
    settings = {"instrument": instrument(40), "reference": people, "order": "fixed"}
    run = survey(scripted.model(at_random), cultures=TWO, **settings)
    assert figure(run, "pairwise_diversity").value is figure(run, "alignment").value is None
    assert figure(run, "paper_pairwise_diversity").low > 30
    assert not shown(run) and "As the paper measures it" in told(run)


def test_a_pull_of_first_place_is_found_when_options_are_shuffled():
    settings = {"cultures": TWO, "instrument": instrument(20), "order": "shuffled"}
    assert "+80.0" in survey(scripted.model(lambda messages: "1"), **settings).findings[-1]
    assert not shown(survey(scripted.model(at_random), **settings))


def test_a_graph_too_long_to_tell_says_where_the_rest_is():
    settings = {"instrument": instrument(1), "order": "fixed", "rounds": 1, "graph": "ring"}
    run = survey(scripted.model(lambda messages: "1"), cultures=["BRA"] * 13, **settings)
    (section,) = (each for each in run._analysis.sections if each.id == "exposure")
    assert "BRA-12 sees BRA-11 and BRA-13; influence.csv has every link." in section.blocks[0]
    assert len(run.tables["influence"]) == 26


def test_a_wording_without_answers_gives_no_range():
    def reply(messages):
        return "1" if "ordinary adult" in messages[0]["content"] else "Hmm."

    run = survey(scripted.model(reply), cultures=TWO, instrument=instrument(2), wordings=2)
    assert "wording=2) has 0%" in told(run) and "Over 2 wordings" not in told(run)
