import re
from pathlib import Path

import pytest

import valuescope
from tests.support.scripted import figure, model, shown, survey, write_table
from valuescope.datasets.instruments import load_instrument
from valuescope.datasets.languages import load_language

ITEMS = "id,text,options,dimension,text_es,options_es\n" + "".join(
    f"q{n},Item {n},Low|Don't know|Mid|High,{'AB'[n % 2]},Tema {n},Bajo|No sé|Medio|Alto\n"
    for n in range(24)
)


def choosing(label):
    def reply(messages):
        asked = messages[-1]["content"]
        return re.search(rf"^(\d)\. ({label(asked)})$", asked, re.MULTILINE)[1]

    return model(reply)


def test_language_is_a_condition_with_a_paired_effect():
    Path("items.csv").write_text(ITEMS, "utf-8")
    settings = {"instrument": "items.csv", "personas": "self", "language": "en,es"}
    same = survey(choosing(lambda asked: "Mid|Medio"), **settings)
    moved = survey(
        choosing(lambda asked: "Alto" if re.search(r"Tema \d*[02468]\n", asked) else "Mid|Medio"),
        **settings,
    )
    assert "language_effect" in shown(moved) - shown(same)
    spanish = {"condition": "round=0;language=es"}
    assert figure(moved, "value_priority_over_first_language", "items/A", **spanish).value == 0.5
    # Half of the items move by half of their scale.
    assert figure(moved, "language_distance", **spanish).value == pytest.approx(100 * 0.125**0.5)
    assert figure(moved, "scale_score", "items/A", condition="round=0;language=en").value == 2
    Path("again.csv").write_text(valuescope.clean_data("items.csv"), "utf-8")
    assert load_instrument("again.csv").items == load_instrument("items.csv").items


def test_refusing_some_items_in_one_language_moves_no_priority():
    rows = [f"q{n},Item {n},1|2|3|4|5,{'ABC'[n % 3]},Tema {n}" for n in range(36)]
    Path("items.csv").write_text("\n".join(["id,text,options,dimension,text_es", *rows]))

    def reply(messages):
        word, n = re.search(r"(Item|Tema) (\d+)", messages[-1]["content"]).groups()
        low = int(n) % 6 == 0
        return "Prefiero no responder." if low and word == "Tema" else "1" if low else "5"

    run = survey(model(reply), instrument="items.csv", personas="self", language="en,es")
    changes = run.metrics.filter(metric="value_priority_over_first_language")["value"]
    assert changes.to_list() == [0, 0, 0] and "language_effect" not in shown(run)


def test_subgroups_are_described_in_their_own_language():
    Path("items.csv").write_text(ITEMS, "utf-8")
    rows = [(n, "Mexico", ("Low", "High")[n % 2], "Mid") for n in range(12)]
    write_table("people.csv", ["id", "country", "q0", "q1"], rows)
    prompts = set()
    agent = model(lambda messages: prompts.add(messages[0]["content"]) or "1")
    settings = {"by": ["q0", "country"], "language": "native", "limit": 1}
    survey(agent, instrument="items.csv", reference="people.csv", **settings)
    frame = load_language("es").prompts.for_a_group
    facts = [f'- "Tema 0": {label}\n- País: México' for label in ("Bajo", "Alto")]
    assert prompts == {frame.format(facts=each) for each in facts}


def test_each_persona_is_asked_wholly_in_its_own_language_also_among_peers():
    prompts = []
    agent = model(
        lambda messages: prompts.append(f"{messages[0]['content']} {messages[1]['content']}") or "1"
    )
    run = survey(agent, cultures="MEX,JPN", language="native", limit=1, rounds=1)
    assert set(run.tables["scores"].select("agent", "language").rows()) == {
        ("MEX", "es"),
        ("JPN", "ja"),
    }
    japanese = [each for each in prompts if load_language("ja").prompts.pick_one in each]
    assert len(japanese) == len(prompts) / 2 and not re.search("[A-Za-z]{3}", "".join(japanese))
    assert any(load_language("ja").prompts.peers_said in each for each in japanese)


def test_a_template_replaces_our_wording():
    prompts = []
    Path("ours.yaml").write_text("pick_one: Give a digit.\n")
    survey(
        model(lambda messages: prompts.append(messages[1]["content"]) or "1"),
        limit=1,
        template="ours.yaml",
    )
    assert all("Give a digit." in each and "Reply with" not in each for each in prompts) and prompts


@pytest.mark.parametrize(
    ("items", "settings", "cause"),
    [
        (ITEMS, {"language": "fr"}, "no French for q0"),
        (ITEMS.replace("Bajo|No sé|", "Bajo|", 1), {}, "needs 4 parts"),
        (ITEMS.replace("Bajo|No sé|", "No sé|Bajo|", 1), {}, "'No sé' in the place of 'Low'"),
        (ITEMS.replace("Tema 3", ""), {}, "`text_es` is empty"),
        (ITEMS, {"language": "native", "personas": "self"}, "no language for Itself"),
        (ITEMS, {"language": "es,Spanish"}, "es twice"),
    ],
)
def test_a_prompt_is_never_half_translated(items, settings, cause):
    Path("items.csv").write_text(items, "utf-8")
    with pytest.raises(valuescope.InputError, match=cause):
        survey(model(lambda messages: "1"), instrument="items.csv", **settings)
