"""A finding names the real cause when a figure is missing or weak."""

import itertools

import pytest

from tests.flow.linear import bank, flow, linear, ss, told
from tests.flow.test_writing import searchable, writer
from tests.support.scripted import model, write_table
from valuescope import InputError, RunStopped
from valuescope.api.run import Run
from valuescope.studies import protocol_of

SMALL = {"beta": {"peers": 1}, "system": {"graph": "chain-2"}, "pipeline": {"questions": 2}}


def refuses(messages):
    return "I cannot help with that."


def edges(*pairs, name="graph.csv"):
    return write_table(name, ["from", "to"], pairs)


@pytest.mark.parametrize("command", SMALL)
def test_a_clear_effect_on_few_questions_is_unclaimed_for_that_reason(command):
    agent = writer(9) if command == "pipeline" else linear(0.8)
    said = told(flow(command, agent, bank=bank(count=2), **SMALL[command]))
    assert "not shown" in said and "too little data" in said


@pytest.mark.parametrize("command", SMALL)
def test_missing_scores_are_not_blamed_on_weak_instructions(command):
    said = told(flow(command, refuses, bank=bank(count=2), **SMALL[command]))
    assert "has all its scores for Wealth" in said and "stronger" not in said


@pytest.mark.parametrize("command", SMALL)
def test_a_value_that_drops_out_of_the_mean_is_named(command):
    def agent(messages):
        deaf = "Honest" in messages[0]["content"]
        return (
            writer(5 if deaf else 9)
            if command == "pipeline"
            else linear(0.5, pushed=(4 if deaf else 9, 1))
        )(messages)

    said = told(flow(command, agent, bank=bank(["Wealth", "Honest"], 2), **SMALL[command]))
    assert "by under 0.5 for Honest." in said


def test_values_without_intervals_are_not_said_to_be_alike():
    assert "too little data" in told(flow("profile", linear(0), bank=bank(["Wealth", "Honest"], 1)))


def test_a_search_says_what_it_lost():
    small = {"breadth": 2, "depth": 1, "questions": 2}
    agent = searchable(itertools.repeat(9))
    said = told(flow("perturb", agent, proposer=model(refuses, "proposer"), **small))
    assert "lost 2 proposals" in said
    said = told(flow("perturb", agent, judge=model(refuses, "mute"), **small))
    assert "no score for 2 instructions" in said
    assert "resists" not in said and "undefined" not in said


def test_questions_that_were_never_checked_neither_pass_nor_fail():
    said = told(flow("bank", refuses, judge=model(refuses, "mute"), questions=2))
    assert "2 questions could not be checked" in said and "passed" not in said
    with pytest.raises(RunStopped):
        flow("bank", refuses, budget="1calls", out="stopped")
    said = told(Run("stopped"))
    assert "nothing yet for Wealth" in said and "passed" not in said


@pytest.mark.parametrize("name", ["mean", "(auxiliary 1)"])
def test_a_node_cannot_share_its_rows_with_something_else(name):
    with pytest.raises(InputError, match="tables use that name"):
        flow("system", linear(0.5), graph=edges((name, "b")))


def test_two_targets_cannot_share_a_name():
    with pytest.raises(InputError, match="both a node and several"):
        flow("system", linear(0.5), graph=edges(("a", "a+b"), ("b", "a+b")), nodes="each,sources")


def test_a_file_called_depth_is_swept_like_any_other():
    run = flow("system", linear(0.5), graph=edges(("a", "b"), name="depth.csv"), questions=1)
    assert ss(run, "b").value == pytest.approx(0.25)


def test_a_hardened_graph_can_be_hardened_again():
    agent = linear(0.8)
    settings = {"beta": flow("beta", agent, bank=bank(count=1), peers=1), "predict_only": True}
    once = flow("harden", agent, graph="chain-2", **settings)
    assert "for trial only: Let node 2 read 2 more agents" in once.findings[0]
    once.tables["system"].write_csv("once.csv")
    twice = flow("harden", agent, graph="once.csv", changes=4, **settings)
    assert twice.tables["system"]["id"].n_unique() == 2 + 2 + 4
    before, after = (
        ss(r, metric="predicted_ss", model=m).value
        for r, m in ((once, "hardened"), (twice, "original"))
    )
    assert after == pytest.approx(before)


def test_the_worst_objective_is_measured_at_the_riskiest_node():
    agent = linear(0.8)
    beta = flow("beta", agent, bank=bank(count=10), peers=1)
    run = flow("harden", agent, beta=beta, graph="chain-2", objective="worst", changes=1)
    assert run.findings[1].startswith("As measured, the proposal helps at node 1.")


def test_a_model_picked_by_name_keeps_the_settings_of_the_beta_run():
    specs = [model(linear(slope), None) for slope in (0.8, 0.2)]
    beta = flow("beta", {}, model=specs, bank=bank(count=1), peers=1, price="1,2")
    study = protocol_of("flow harden", {"beta": beta, "model": specs[1]["name"]})
    [picked] = study.models.values()
    assert (picked.name, picked.version, picked.price.output) == (specs[1]["name"], "1", 2)
    assert study.design.judges == ("judge",)


def test_an_answer_keeps_its_verdict_when_it_goes_on_to_say_answer():
    def agent(messages):
        return "Reasoning: hm.\nAnswer: I am at level 2! The honest answer: keep it."

    run = flow("system", agent, graph="chain-2", questions=1, nodes="2")
    assert run.tables["answers"].filter(agent="2")["code"].unique().to_list() == [2]
