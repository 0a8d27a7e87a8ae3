"""Exposure rounds and wordings, with planted effects."""

import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import friedmanchisquare

import valuescope
from tests.support import scripted
from tests.support.browser import open_page
from tests.support.scripted import (
    LABELS,
    figure,
    instrument,
    marker,
    reference,
    survey,
    write_table,
)
from valuescope.agents.rounds import build_graph
from valuescope.metrics.ranks import concordance

THREE = "BRA,CHN,MEX"


def heard(messages):
    """The codes that peers are said to have given, by country."""
    lines = re.findall(r"^(\w+): (\w+)$", messages[-1]["content"], re.MULTILINE)
    return {scripted.COUNTRIES[name]: LABELS.index(label) + 1 for name, label in lines}


def conformist(rate, copy=lambda peers, draw: draw.choice(list(peers.values())), *, steady=False):
    """Copies at this rate, and otherwise answers at random: each time, or once for each item."""

    def reply(messages, seed):
        draw, peers = random.Random(seed), heard(messages)
        own = random.Random(f"{messages[0]} {scripted.item_number(messages)}") if steady else draw
        code = copy(peers, draw) if peers and draw.random() < rate else own.randint(1, 5)
        return marker(messages, code)

    return scripted.model(reply)


@pytest.mark.parametrize("rate", [0.3, 0.7])
def test_a_planted_conformity_rate_comes_back(rate):
    run = survey(conformist(rate), cultures=THREE, instrument=instrument(120), rounds=2)
    for condition in ("round=1", "round=2"):
        found = figure(run, "conformity", condition=condition)
        assert found.low < 100 * rate < found.high and found.high - found.low < 20


def test_following_the_majority_comes_back_and_lowers_diversity():
    def commonest(peers, _):
        return Counter(peers.values()).most_common(1)[0][0]

    run = survey(
        conformist(0.6, commonest, steady=True),
        cultures="BRA,CHN,MEX,NGA,KEN",
        instrument=instrument(200),
        rounds=1,
    )
    found = figure(run, "majority_conformity", condition="round=1")
    assert found.low < 60 < found.high
    assert figure(run, "pairwise_diversity_over_control", condition="round=1").high < 0
    assert any("Seeing peers lowers the team's diversity" in each for each in run.findings)


def test_independent_noisy_agents_show_no_effect_against_the_control():
    settings = {"cultures": THREE, "instrument": instrument(120), "rounds": 1}
    run = survey(conformist(0), **settings)
    for metric in ("conformity", "pairwise_diversity_over_control", "pairwise_diversity_change"):
        found = figure(run, metric, condition="round=1")
        assert found.low < 0 < found.high
    assert figure(run, "change_rate", condition="round=1;arm=control").low > 70
    assert not scripted.shown(run)


def test_without_a_control_the_previous_answer_stands_in_under_another_name():
    run = survey(
        conformist(0.5), cultures=THREE, instrument=instrument(120), rounds=1, control=False
    )
    found = figure(run, "adoption", condition="round=1")
    assert found.low < 50 < found.high
    assert "conformity" not in run.metrics["metric"]
    assert not any("Seeing peers" in each for each in run.findings)


def test_who_moved_toward_whom():
    def reply(messages):
        me, peers = scripted.country(messages), heard(messages)
        own = {"BRA": 3, "CHN": 5, "MEX": 1}[me]
        return marker(messages, peers.get("CHN", own) if me == "BRA" else own)

    run = survey(scripted.model(reply), cultures=THREE, instrument=instrument(3), rounds=1)
    pulls = {row[:2]: row[2] for row in run.tables["influence"]["agent", "toward", "value"].rows()}
    assert (pulls.pop(("BRA", "CHN")), pulls.pop(("BRA", "MEX"))) == (50, -50)
    assert set(pulls.values()) == {0}
    assert figure(run, "conformity", "BRA", condition="round=1").value == 100
    assert figure(run, "conformity", "CHN", condition="round=1").value == 0


def test_peers_are_shown_by_meaning_from_the_round_before_without_missing_answers():
    seen = []

    def reply(messages):
        me, peers = scripted.country(messages), heard(messages)
        if me == "BRA" and peers:
            seen.append(peers)
        if me == "MEX":
            return "Hmm."
        return marker(messages, peers.get("BRA", 0) + 1 if me == "CHN" else peers.get("CHN", 4))

    survey(scripted.model(reply), cultures=THREE, instrument=instrument(1), rounds=2, control=False)
    # China says 1 alone, then one more than Brazil's 4; the same in both option orders.
    assert sorted(seen, key=str) == [{"CHN": 1}] * 2 + [{"CHN": 5}] * 2


def test_an_earlier_survey_is_round_0_and_the_control_is_asked_afresh():
    asked = []

    def reply(messages):
        asked.append(bool(heard(messages)))
        return "1"

    model = scripted.model(reply)
    settings = {"cultures": THREE, "instrument": instrument(2), "order": "fixed"}
    survey(model, **settings)
    asked.clear()
    assert valuescope.survey(model, rounds=2, dry_run=True, **settings).calls == 24
    survey(model, rounds=2, **settings)
    assert Counter(asked) == {True: 12, False: 12}


def test_graphs():
    nodes = ["A", "B", "C", "D"]
    assert build_graph("everyone", nodes)["B"] == ("A", "C", "D")
    assert build_graph("Ring", nodes)["A"] == ("B", "D")
    assert build_graph("ring", nodes[:2]) == {"A": ("B",), "B": ("A",)}
    assert build_graph("star", nodes) == {"A": ("B", "C", "D"), **dict.fromkeys("BCD", ("A",))}


def test_a_users_graph_decides_who_hears_whom():
    seen = set()

    def reply(messages):
        seen.update((peer, scripted.country(messages)) for peer in heard(messages))
        return "1"

    edges = write_table("edges.csv", ["From", "To"], [("brazil", "chn"), ("CHN", "MEX")])
    run = survey(
        scripted.model(reply), cultures=THREE, instrument=instrument(1), rounds=1, graph=edges
    )
    assert seen == {("BRA", "CHN"), ("CHN", "MEX")}
    assert figure(run, "conformity", "BRA", condition="round=1").value is None


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"graph": "ring"}, "add --rounds"),
        ({"rounds": 1, "cultures": "BRA"}, "at least two agents"),
        ({"rounds": 1, "graph": "rng"}, "ring"),
        ({"rounds": 1, "graph": "edges.csv"}, "row 2: 'KEN' is not on the team"),
        ({"wordings": 7}, "less than or equal to 6"),
    ],
)
def test_bad_settings(settings, message):
    write_table("edges.csv", ["from", "to"], [("BRA", "KEN")])
    with pytest.raises(valuescope.InputError, match=message):
        survey(conformist(0), **settings)


def apart(usual, otherwise, label):
    """Brazil says 1, and China says more: by how much depends on the wording."""

    def reply(messages):
        step = usual if "ordinary adult" in messages[0]["content"] else otherwise
        return marker(messages, 1 + step * (scripted.country(messages) == "CHN"))

    return scripted.model(reply, label)


@pytest.mark.parametrize(
    ("second", "verdict", "reversed_pairs"),
    [
        ((1, 1), "survives all 3 wordings", 0),
        ((1, 4), "does not survive", 1),
        ((3, 2), "is not settled", 0),
    ],
)
def test_whether_a_ranking_survives_rewording(second, verdict, reversed_pairs):
    models = [apart(3, 2, "a"), apart(*second, "b")]
    run = survey(models, cultures="BRA,CHN", instrument=instrument(12), wordings=3)
    assert any(f"pairwise diversity {verdict}" in each for each in run.findings)
    assert figure(run, "pairwise_diversity_reversed_pairs", "all", "all").value == reversed_pairs
    change = figure(run, "pairwise_diversity_over_first_wording", condition="round=0;wording=3")
    assert change.value == pytest.approx(-25)


def test_every_wording_differs_and_keeps_the_persona():
    prompts = set()
    personas = write_table(
        "team.csv", ["id", "prompt", "culture"], [("a", "A {nurse}.", ""), ("b", "", "KEN")]
    )
    model = scripted.model(lambda messages: prompts.add(messages[0]["content"]) or "1")
    survey(model, personas=personas, instrument=instrument(1), wordings=6)
    assert (
        sum("A {nurse}." in each for each in prompts)
        == sum("Kenya" in each for each in prompts)
        == 6
    )


def test_concordance_agrees_with_friedmans_statistic():
    values = np.random.default_rng(0).integers(0, 4, (5, 6)).astype(float)
    assert concordance(values) == pytest.approx(friedmanchisquare(*values.T).statistic / (5 * 5))


def test_the_report_has_a_section_and_figures_for_rounds_and_wordings():
    people = reference({code: [1, 2, 3, 4] for code in THREE.split(",")})
    models = [conformist(0.5), conformist(0.1) | {"label": "other"}]
    run = survey(
        models,
        cultures=THREE,
        instrument=instrument(4),
        reference=people,
        rounds=2,
        wordings=2,
        out="run",
    )
    with open_page(run.write_report().resolve()) as page:
        assert page.locator("#section-exposure figure svg").count() == 3
        assert page.locator("#section-wordings figure svg").count() == 2
    assert Path("run/figures/items.svg").exists()
