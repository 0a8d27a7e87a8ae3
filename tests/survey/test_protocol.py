"""What agents are asked, and what a user can set."""

from pathlib import Path

import pytest

import valuescope
from tests.support import scripted
from tests.support.scripted import by_table, figure, instrument, reference, survey, write_table


def listening(prompts, reply="1", label="scripted"):
    def listen(messages):
        prompts.append([message["content"] for message in messages])
        return reply

    return scripted.model(listen, label)


def test_each_item_is_asked_afresh_forward_and_reversed():
    prompts = []
    run = survey(listening(prompts), cultures="the netherlands", instrument=instrument(1))
    (system, forward), (_, backward) = prompts
    assert "lives in the Netherlands." in system
    assert forward.startswith("Question 0?\n\n1. Never\n2. Seldom\n")
    assert "1. Always\n2. Mostly\n" in backward
    assert run.tables["answers"].select("agent", "order", "code", "ask").rows() == [
        ("NLD", "forward", 1, "text"),
        ("NLD", "reversed", 5, "text"),
    ]


def test_a_numeric_scale_is_shown_and_read_by_its_own_numbers():
    prompts = []
    items = write_table("items.csv", ["id", "text", "options"], [("a", "How much?", "0|1|2")])
    run = survey(listening(prompts, "0"), cultures="BRA", instrument=items)
    assert "\n\n0\n1\n2\n\n" in prompts[0][1] and "\n\n2\n1\n0\n\n" in prompts[1][1]
    assert run.tables["answers"]["code"].to_list() == [0, 0]


def test_an_answer_is_stored_as_its_code_not_its_position():
    rows = [("a", "Well?", "Disagree|Hard to say|Agree", "0|1|2")]
    items = write_table("items.csv", ["id", "text", "options", "codes"], rows)
    people = write_table("people.csv", ["group", "item", "code", "share"], [("BRA", "a", 2, 1)])
    settings = {"cultures": "BRA", "instrument": items, "reference": people, "order": "fixed"}
    model = listening([], "3")
    assert figure(survey(model, **settings), "paper_alignment").value == 100
    assert figure(survey(model, scoring="paper", **settings), "alignment").value == 50


def test_shuffled_orders_are_seeded_and_shared_by_the_team():
    def shown(seed, out):
        prompts = []
        survey(
            listening(prompts),
            instrument=instrument(1),
            order="shuffled",
            draws=4,
            seed=seed,
            out=out,
        )
        return sorted(question for _, question in prompts)

    first = shown(0, "a")
    assert 1 < len(set(first)) <= 4
    assert shown(0, "b") == first != shown(1, "c")


def test_spellings_of_a_country_give_one_run_and_twins_get_their_own_calls():
    prompts = []
    model, items = listening(prompts), instrument(1)
    first = survey(model, cultures="bra, Brazil", instrument=items, order="fixed")
    again = survey(model, cultures=["BR", "BRAZIL"], instrument=items, order="fixed")
    assert again.folder == first.folder and len(prompts) == 2
    assert first.tables["answers"]["agent"].to_list() == ["BRA", "BRA-2"]


def test_each_agent_can_have_its_own_model():
    models = [listening([], "1", "low"), listening([], "5", "high")]
    run = survey(models, cultures="BRA=low,CHN=high", instrument=instrument(1), order="fixed")
    assert run.tables["answers"].select("model", "code").rows() == [("mixed", 1), ("mixed", 5)]


def test_personas_from_a_file_are_sent_as_written():
    prompts = []
    rows = [("nurse", "You nurse {patients}.", ""), ("local", "", "Kenya")]
    personas = write_table("personas.csv", ["id", "prompt", "culture"], rows)
    survey(listening(prompts), personas=personas, instrument=instrument(1), order="fixed")
    assert prompts[0][0] == "You nurse {patients}." and "Kenya" in prompts[1][0]


def test_a_limit_covers_every_value_and_a_larger_one_only_adds_calls():
    prompts = []
    model = listening(prompts)
    run = survey(model, cultures="BRA", order="fixed", limit=10)
    assert run.tables["items"]["dimension"].n_unique() == 10
    survey(model, cultures="BRA", order="fixed", limit=13)
    assert len(prompts) == 13


def test_a_country_without_people_is_surveyed_and_named():
    agents = {"BRA": [1], "KEN": [5]}
    run = survey(
        by_table(agents),
        cultures="BRA,KEN",
        instrument=instrument(1),
        reference=reference({"BRA": [2]}),
    )
    assert figure(run, "alignment").value == 75
    assert figure(run, "pairwise_diversity").value == 100
    assert "no data for KEN" in run._as_json()["notes"][0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cultures": "Brazl"}, "Did you mean Brazil"),
        ({"draws": 0}, "draws cannot be 0"),
        ({"order": "random"}, "'fixed', 'both' or 'shuffled'"),
        ({"drws": 2}, "Did you mean draws"),
        ({"instrument": "absent.csv"}, "absent.csv"),
        ({"ask": "probabilities"}, "cannot give option probabilities"),
        ({"temperature": 0}, "has no such argument"),
        ({"base_url": "http://127.0.0.1:1/v1"}, "needs a model that is reached over HTTP"),
        ({"cultures": "BRA=gpt-4"}, "would not be used"),
        ({"price": "cheap"}, "as in 0.15,0.60"),
        ({"reference": "people.csv", "instrument": "items.csv"}, "no data for any agent"),
    ],
)
def test_bad_input_is_named_before_any_call(settings, message):
    prompts = []
    instrument(1), reference({"KEN": [1]})
    with pytest.raises(valuescope.InputError, match=message):
        survey(listening(prompts), **settings)
    assert not prompts and not Path("runs").exists()


def test_a_config_file_finds_files_beside_it_and_yields_to_arguments():
    Path("study").mkdir()
    instrument(2, "study/items.csv")
    Path("study/survey.yaml").write_text("instrument: items.csv\ncultures: [NO, Kenya]\ndraws: 5\n")
    run = survey(listening([]), config="study/survey.yaml", draws=1, order="fixed")
    assert run.tables["answers"]["agent"].to_list() == ["NOR", "KEN"] * 2


def test_a_folder_beside_a_config_file_does_not_hide_a_name():
    Path("study/portraits").mkdir(parents=True)
    Path("study/survey.yaml").write_text("instrument: portraits\ncultures: BRA\nlimit: 1\n")
    assert len(survey(listening([]), config="study/survey.yaml").tables["answers"]) == 2


@pytest.mark.parametrize("label", ["humans", "People", "baseline/uniform", "mixed", "chosen"])
def test_a_model_cannot_take_the_rows_of_something_else(label):
    with pytest.raises(valuescope.InputError, match="tables use it"):
        survey(listening([], label=label))


def test_an_id_cannot_pass_for_a_dimension_or_a_condition():
    def team(identifier):
        return write_table("team.csv", ["id", "prompt"], [(identifier, "A nurse.")])

    with pytest.raises(valuescope.InputError, match="tables use it"):
        survey(listening([]), personas=team("portraits/Power"))
    run = survey(listening([]), personas=team("農民;round=1"), limit=10)
    assert set(run.metrics["condition"]) == {"round=0", "round=0;agent=農民%3Bround%3D1"}


def test_paper_scoring_refuses_codes_that_are_not_places():
    items = write_table("i.csv", ["id", "text", "options"], [("a", "How?", "-1|0|1")])
    with pytest.raises(valuescope.InputError, match="Those of a are -1, 0 and 1"):
        survey(listening([]), instrument=items, scoring="paper")


def test_a_status_that_no_call_has_finds_nothing_and_a_misspelt_one_is_an_error():
    run = survey(
        by_table({"BRA": [1], "CHN": [None]}), cultures="BRA,CHN", instrument=instrument(1)
    )
    assert run.calls(status="failed") == run.calls(agent="BRA", status="unparsed") == []
    assert len(run.calls(agent="chn", status="unparsed")) == 2
    with pytest.raises(valuescope.InputError, match="refused, unparsed"):
        run.calls(status="faild")
