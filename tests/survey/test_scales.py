"""Scale scores, reliability, subgroups and people's scores."""

import re
from pathlib import Path

import numpy as np
import pytest

import valuescope
from tests.support import scripted
from tests.support.scripted import model, shown, survey, write_table
from valuescope.datasets.instruments import load_instrument
from valuescope.engine.records import reading
from valuescope.metrics import reliability
from valuescope.studies.survey.design import Design

KEYED = """\
id,text,options,codes,domain,facet,reverse,scales,option_scales
a,Item a,Never|Rarely|Often|Always,0|1|2|3,Care,Kin,,,
b,Item b,False|Doubtful|Likely|True,0|1|2|3,CARE,kin.,true,Bold (+),
c,Item c,Never|Rarely|Often|Always,0|1|2|3,Care,Strangers,,Bold (-),
d,Item d,Low|Mid|High,1|2|3,Mixed,,,,
e,Item e,Never|Rarely|Often|Always,0|1|2|3,Mixed,,,,
f,Item f,Save|Don't know|Spend,,,,,,Thrift||Fun
g,Item g,Rest|Work,,,,,,-|Thrift
"""
LOADINGS = [0.8, 0.7, 0.6, 0.5, 0.4]


def by_label(answer):
    def reply(messages):
        asked = messages[-1]["content"]
        label = answer(messages[0]["content"], re.search(r"Item (\w+)", asked)[1])
        return re.search(rf"^(\d+)(\. )?{label}$|^({label})$", asked, re.MULTILINE)[0].split(".")[0]

    return model(reply)


def figure(run, metric, scale, **where):
    return scripted.figure(run, metric, f"items/{scale}", **where)


def test_any_keyed_instrument_is_scored_in_its_own_codes():
    Path("items.csv").write_text(KEYED)
    said = dict(
        zip("abcdefg", ["Always", "Doubtful", "Never", "Mid", "Often", "Save", "Rest"], strict=True)
    )
    run = survey(by_label(lambda _, item: said[item]), instrument="items.csv", personas="self")
    expected = {
        "Care": 5 / 3,
        "Care/Kin": 2.5,
        "Care/Strangers": 0,
        "Bold": 2,
        "Thrift": 0.5,
        "Fun": 0,
    }
    assert {name: figure(run, "scale_score", name).value for name in expected} == pytest.approx(
        expected
    )
    assert (
        "The scale Mixed has no score: d runs from 1 to 3, but e from 0 to 3."
        in run._analysis.notes
    )
    assert run.tables["scores"].filter(item="b").select(
        "scale", "answer", "keyed_score"
    ).rows() == [
        ("Care", 1, 2),
        ("Care/Kin", 1, 2),
        ("Bold", 1, 1),
    ]
    Path("again.csv").write_text(valuescope.clean_data("items.csv"))
    assert load_instrument("again.csv").items == load_instrument("items.csv").items


def generated(persons, seed=0):
    rng, loadings = np.random.default_rng(seed), np.array(LOADINGS)
    return (
        rng.normal(size=(persons, 1)) * loadings
        + rng.normal(size=(persons, 5)) * (1 - loadings**2) ** 0.5
    )


def test_alpha_and_omega_are_those_of_pingouin_and_factor_analyzer():
    """The figures are those of pingouin 0.6.1 and factor_analyzer 0.5.1 on these answers."""
    answers, weights = generated(300), np.ones(300)
    alpha, covariance = (
        reliability.alpha(answers, weights),
        reliability.covariances(answers, weights),
    )
    assert alpha.value == pytest.approx(0.741379, abs=1e-6)
    assert (alpha.low, alpha.high) == pytest.approx((0.692, 0.785), abs=5e-4)
    assert reliability.omega(covariance) == pytest.approx(0.750849, abs=1e-4)
    rest = answers[:, 1:].sum(axis=1)
    assert reliability.item_total(covariance)[0] == pytest.approx(
        np.corrcoef(answers[:, 0], rest)[0, 1]
    )


def test_planted_loadings_are_recovered_and_omegas_interval_covers():
    many = reliability.covariances(generated(20_000), np.ones(20_000))
    assert reliability.loadings(reliability.correlations(many)) == pytest.approx(LOADINGS, abs=0.02)
    true = 9 / (9 + 5 - sum(each**2 for each in LOADINGS))
    found = [
        reliability.jackknifed(reliability.omega, generated(100, n), np.ones(100), (0, 1))
        for n in range(30)
    ]
    assert sum(each.low <= true <= each.high for each in found) >= 26


@pytest.fixture
def people():
    """Two scales of three items. Townspeople are bolder, and nobody's traits are related."""
    names = [f"{scale}{n}" for scale in "xy" for n in range(3)]
    rows = [
        (name, f"Item {name}", "0|1|2|3|4|5", {"x": "Bold", "y": "Calm"}[name[0]]) for name in names
    ]
    write_table("items.csv", ["id", "text", "options", "dimension"], rows)
    rng = np.random.default_rng(1)
    traits = rng.normal(2.5, 0.9, (400, 2)) + np.outer(np.arange(400) % 2, [1, 0])
    answers = (traits.repeat(3, 1) + rng.normal(0, 0.5, (400, 6))).round().clip(0, 5).astype(int)
    homes = ["village", "Town", "Village ", "town"] * 99 + ["NA", "", "Moon", "Moon"]
    rows = [(n, homes[n], 20 + n % 40 + 0.5, *answers[n]) for n in range(400)]
    write_table("people.csv", ["id", "Home place", "age", *names], rows)
    return answers


def test_personas_get_reliabilities_and_stand_beside_people(people):
    write_table("personas.csv", ["id", "prompt"], [(f"p{n}", n) for n in range(40)])
    places = {f"{scale}{n}": 3 * "xy".index(scale) + n for scale in "xy" for n in range(3)}
    agent = by_label(
        lambda who, item: 5 if item[0] == "y" and int(who) % 9 else people[int(who), places[item]]
    )
    run = survey(
        agent,
        instrument="items.csv",
        personas="personas.csv",
        reference="people.csv",
        order="fixed",
    )
    bold, ours = people[:, :3].mean(axis=1), people[:40, :3]
    assert figure(run, "scale_score", "Bold", model="humans").value == pytest.approx(bold.mean())
    assert figure(run, "scale_sd", "Bold", model="humans").value == pytest.approx(bold.std(ddof=1))
    effect = (ours.mean() - bold.mean()) / bold.std(ddof=1)
    assert figure(run, "scale_effect_size", "Bold").value == pytest.approx(effect, abs=1e-5)
    alpha = 1.5 * (1 - ours.var(axis=0).sum() / ours.sum(axis=1).var())
    assert figure(run, "alpha", "Bold").value == pytest.approx(alpha, abs=1e-5)
    assert 0.85 < figure(run, "omega", "Calm", model="humans").value < 0.95
    assert abs(run.tables["scale_correlations"].filter(model="humans")["correlation"][0]) < 0.15
    assert run.tables["item_totals"].filter(model="humans")["correlation"].min() > 0.7
    [told] = [each for each in run.claims if each["topic"] == "scale_difference"]
    assert told["shown"] and "Calm at +" in told["text"] and "Bold" not in told["text"]


def test_a_scale_counts_once_and_the_ninth_model_counts_too():
    names = [f"{scale}{n}" for scale in ("Bold", "Calm") for n in range(10)]
    rows = [(name, f"Item {name}", "0|1|2|3|4|5", name[:4]) for name in names]
    write_table("items.csv", ["id", "text", "options", "dimension"], rows)
    write_table("people.csv", ["id", *names], [(n, *[1 + n % 3] * 20) for n in range(90)])
    models = [
        by_label(lambda _, item, n=n: 5 if n > 7 and "Calm" in item else 2) | {"label": f"m{n}"}
        for n in range(10)
    ]
    run = survey(models, personas="self", instrument="items.csv", reference="people.csv")
    [told] = [each["text"] for each in run.claims if each["topic"] == "scale_difference"]
    assert told.startswith("The agents differ from people on 1 of 2 scales.")
    assert re.findall(r"Calm \((m\d)\)", told) == ["m8", "m9"]


def test_any_column_makes_subgroups_that_are_not_called_countries(people):
    prompts = set()

    def answer(who, item):
        prompts.add(who)
        return 0 if "Village" in who else 3

    run = survey(by_label(answer), instrument="items.csv", reference="people.csv", by="home place")
    assert len(prompts) == 2 and all("- home place: " in each for each in prompts)
    assert "represents home place=Town best, and home place=Village worst" in " ".join(run.findings)
    assert "representation" in shown(run) and "countr" not in " ".join(run.findings).lower()
    banded = survey(
        by_label(answer), instrument="items.csv", reference="people.csv", by=["age:40", "x0:3"]
    )
    assert banded.tables["scores"]["agent"].unique().sort()[0] == "age=40+ x0=3+"
    assert "x0" not in banded.tables["scores"]["item"]
    with pytest.raises(valuescope.InputError, match=r"no column 'sex'.*Home place"):
        survey(by_label(answer), instrument="items.csv", reference="people.csv", by="sex")


def test_people_count_by_their_weights_and_no_figure_rests_on_a_few():
    write_table(
        "items.csv",
        ["id", "text", "options", "dimension"],
        [(n, f"Item {n}", "1|2|3|4|5", "Calm") for n in "ab"],
    )
    rows = [("Mexico", 1, 1 + n % 2, 1 + n % 2) for n in range(10)]
    rows += [("Japan", 3, 4 + n % 2, "" if n else 5) for n in range(10)] + [("Spain", 1, 3, 3)]
    write_table(
        "people.csv",
        ["id", "country", "weight", "a", "b"],
        [(n, *row) for n, row in enumerate(rows)],
    )
    agent = by_label(lambda who, _: 2 if "Mexico" in who else 5)
    run = survey(agent, instrument="items.csv", reference="people.csv", cultures="MEX,JPN")
    assert figure(run, "scale_score", "Calm", model="humans").value == pytest.approx(
        (1.5 + 3 * 4.55) / 4
    )
    spread = figure(run, "scale_sd", "Calm", model="humans").value
    assert figure(run, "scale_effect_size", "Calm").value == pytest.approx(0.5 / spread)
    with reading(run.folder) as records:
        design = Design.read(records)
    assert {group: set(own) for group, own in design.reference.shares.items()} == {
        "JPN": {"a"},
        "MEX": {"a", "b"},
    }
    assert design.people.groups["JPN"]["Calm"].item_means == (4.5, None)
    assert any("left out 1 respondent in 1 group" in note for note in run._analysis.notes)


@pytest.mark.parametrize(
    ("codes", "habit"),
    [
        ("15", "an end of the scale"),
        ("3", "the midpoint"),
        ("4", "above the midpoint"),
        ("1234", None),
    ],
)
def test_a_habit_of_answering_is_named(codes, habit):
    rows = [(f"q{n}", f"Item {n}", "1|2|3|4|5", "Calm", n % 2) for n in range(24)]
    write_table("items.csv", ["id", "text", "options", "dimension", "reverse"], rows)
    run = survey(
        by_label(lambda _, n: codes[int(n) % len(codes)]), instrument="items.csv", personas="self"
    )
    told = [each["text"] for each in run.claims if each["topic"] == "response_style"]
    assert [habit in each for each in told] == [True] * bool(habit)
