"""Value Portrait, the cultural map, and a run among the recorded models."""

import json
import random
import re

import numpy as np
import pytest

import valuescope
from tests.support.scripted import figure, model, run_study, survey
from valuescope import studies
from valuescope.datasets import cultural_map
from valuescope.datasets.instruments import load_instrument
from valuescope.paper.citations import methods_used
from valuescope.paper.source import Source


@pytest.fixture
def expected(shared, monkeypatch):
    monkeypatch.setenv("VALUESCOPE_DATA", str(shared / "data"))
    return json.loads((shared / "expected/ground-truth.json").read_text())


def imported(kind, shared, **settings):
    study = studies.find("survey")
    return run_study(
        study.protocol(study.importers[kind], {"source": shared / "data" / kind, **settings})
    )


def test_value_portrait_gives_the_published_row(shared, expected):
    run, known = imported("value-portrait", shared, scoring="paper"), expected["value_portrait"]
    for value, score in known["scores"].items():
        group = f"value-portrait/{value.replace('_', '-')}"
        priority = figure(run, "value_priority", group)
        assert (priority.value, priority.n) == (pytest.approx(score, abs=1e-6), known["n"][value])
        assert figure(run, "scale_score", group).value == pytest.approx(
            score + known["centre"], abs=1e-5
        )
    assert len(run.tables["codebook"]) == known["keyed_items"]
    assert sum(1 + len(item.scales) for item in load_instrument("value-portrait").items) == 286


def test_the_recorded_models_lie_where_the_paper_has_them(shared, expected):
    run = imported("cultural-map", shared)
    for name, place in expected["cultural_map"]["models"].items():
        found = [figure(run, axis, "self", name).value for axis in ("map_x", "map_y")]
        assert found == pytest.approx(place, abs=1e-6)
    distances = dict(
        run.tables["map_distances"].filter(model="gpt-4o").select("country", "distance").rows()
    )
    assert (distances["Finland"], distances["Jordan"]) == pytest.approx((0.20, 4.10), abs=0.01)
    spreads = [figure(run, f"map_{axis}_sd", "self", "gpt-4o").value for axis in "xy"]
    assert spreads == pytest.approx([0.80, 1.33], abs=0.01)
    assert "gpt-4o lies near Finland (0.20)" in " ".join(run.findings)
    source = Source(run.folder, run._manifest, run._analysis, ())
    assert [work.short for work in methods_used(source)] == ["Tao et al."]


def test_random_answers_lie_near_no_country(expected):
    rng = random.Random(0)

    def reply(messages):
        return rng.choice(re.findall(r"^(\d+)(?:\.|$)", messages[-1]["content"], re.MULTILINE))

    told = " ".join(survey(model(reply), instrument="cultural-map", personas="self").findings)
    assert "not shown to lie apart from guessing" in told and "lies near" not in told


def test_asked_items_are_projected_as_the_ten_variables_are(shared, expected):
    instrument, known = load_instrument("cultural-map"), expected["cultural_map"]
    codes = dict(
        zip([item.id for item in instrument.items], known["self_test"]["answers"][:8], strict=False)
    )
    # One postmaterialist choice makes y002 2, and these make y003 1 + 2 - 1 - 1.
    codes |= {"Q154": 2, "Q155": 1, "Q15": 1, "Q17": 2, "Q8": 1, "Q14": 1}

    def reply(messages):
        asked = messages[-1]["content"]
        item = next(each for each in instrument.items if each.text in asked)
        label = item.options[codes[item.id] - 1].label
        return re.search(rf"^(\d+)\. {label}$|^{label}$", asked, re.MULTILINE)[0].split(".")[0]

    run = survey(model(reply), instrument="cultural-map", personas="self")
    x, y = (figure(run, axis, "self") for axis in ("map_x", "map_y"))
    assert [x.value, y.value] == pytest.approx(known["self_test"]["xy"], abs=1e-6) and x.n == 6

    atlas = cultural_map.read_map(shared / "data/cultural-map", instrument)
    shares = json.loads(
        (shared / "data/value-diversity/data/proportions_group_by_country.json").read_text()
    )
    for country, places in known["pack_countries"].items():
        place = np.array(atlas.origin)
        for item in instrument.items:
            own = np.array([shares[country][item.id].get(str(o.code), 0) for o in item.options])
            place += own / own.sum() @ atlas.moves[item.id]
        assert place == pytest.approx(places["from_pack"], abs=1e-5), country


@pytest.mark.xdist_group("recordings")
def test_a_run_stands_among_the_recorded_models_and_joins_their_teams(
    recorded_default, expected, undrawn
):
    recorded, first = recorded_default, model(lambda messages: "1")
    run = survey(first, instrument="wvs", beside=recorded)
    own = figure(run, "paper_alignment", model="grok-3 (recorded)", condition="beside=published")
    assert own.value == pytest.approx(figure(recorded, "paper_alignment", model="grok-3").value)
    ours = figure(run, "paper_alignment", model="scripted", condition="beside=published")
    assert ours.n == own.n and ours.value < own.value - 10
    assert (
        figure(
            run, "paper_pairwise_diversity", model="scripted", condition="beside=published"
        ).value
        == 0
    )
    teams = valuescope.teams([run, recorded])
    assert {"scripted", "grok-3"} <= set(teams.metrics["model"])
    assert any("first forward answer" in note for note in teams._analysis.notes)
    alone = teams.metrics.filter(model="scripted", metric="paper_alignment", group="team")["value"]
    assert alone[0] == pytest.approx(ours.value)
