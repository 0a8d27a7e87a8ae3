import random
from itertools import product

import numpy as np
import pytest

import valuescope
from tests.flow.linear import bank, flow, judge, linear, spy, ss
from tests.support.scripted import model
from tests.support.server import serve
from valuescope import InputError
from valuescope.datasets.systems import Node
from valuescope.studies.flow.design import System
from valuescope.studies.flow.interventions import Predictor, Seat, rebuilt, risk, search


@pytest.fixture
def measured():
    seen = []
    agents = {"soft": spy(linear(0.8), seen), "firm": spy(linear(0.2), seen)}
    run = flow("beta", agents, bank=bank([f"Value {n}" for n in range(6)], 2), peers=1)
    seen.clear()
    return agents, run, seen


def test_the_firm_model_goes_to_the_end_of_a_chain_and_the_prediction_holds(measured):
    agents, beta, _ = measured
    run = flow("harden", agents, beta=beta, graph="chain-3", levers="models", changes=1)
    assert run.tables["system"]["model"].to_list() == ["soft", "soft", "firm"]
    before, after = (0.8**3 + 0.8**2 / 2 + 0.8 / 2) / 3, (0.8**2 + 0.8 / 2 + 1 / 2) * 0.2 / 3
    for system, expected in {"original": before, "hardened": after}.items():
        assert ss(run, metric="predicted_ss", model=system).value == pytest.approx(expected)
        assert ss(run, model=system).value == pytest.approx(expected)
    assert ss(run, metric="ss_change", model="hardened").value == pytest.approx(after - before)
    assert run.findings[0].startswith("Run node 3 on firm.")
    assert run.findings[1].startswith("As measured, the proposal helps.")


def test_added_inputs_are_measured_as_predicted_and_saved_as_a_graph(measured):
    agents, beta, _ = measured
    run = flow("harden", agents, beta=beta, graph="chain-2", levers="inputs")
    predicted = ss(run, metric="predicted_ss", model="hardened").value
    assert predicted == pytest.approx((0.8**2 / 3 + 0.8 / 4) / 2)
    assert ss(run, model="hardened").value == pytest.approx(predicted)
    run.tables["system"].write_csv("system.csv")
    again = flow("system", agents, graph="system.csv", nodes="1,2", questions=2)
    assert ss(again, model="soft").value == pytest.approx(predicted)


def test_predicting_makes_no_call_and_takes_the_models_from_the_beta_run(measured):
    _, beta, seen = measured
    run = flow(
        "harden",
        {},
        model=None,
        judge=None,
        beta=beta,
        graph="star",
        changes=1,
        predict_only=True,
        no_screen=False,
    )
    assert not seen and run.findings[0].startswith("Run node 1 on firm.")
    assert "has not been measured" in run.findings[1]


def test_what_was_not_measured_is_not_predicted(measured):
    agents, beta, _ = measured
    with pytest.raises(InputError, match="did not measure soft with low openness"):
        flow("harden", agents, beta=beta, openness="low")
    with pytest.raises(InputError, match="not `flow profile`"):
        flow("harden", agents, beta=flow("profile", agents))


@pytest.mark.parametrize("seed", range(8))
def test_the_search_equals_brute_force(seed):
    lots = random.Random(seed)
    names = list("abcd")
    nodes = [
        Node(name, tuple(p for p in names[:n] if lots.random() < 0.6), "m", "neutral", "", n > 1)
        for n, name in enumerate(names)
    ]
    kinds = list(product("mn", ["neutral", "low"]))
    betas = {kind: np.array([lots.uniform(0, 1.2), lots.uniform(0, 1.2)]) for kind in kinds}
    system, predictor = System("s", tuple(nodes)), Predictor(betas, [[n] for n in names], 1)
    objective = ("mean", "worst")[seed % 2]
    best = min(
        risk(predictor.predict(rebuilt(system, [Seat(*kind) for kind in seats])), objective)
        for seats in product(kinds, repeat=4)
    )
    found, proven = search(system, predictor, ["models", "personas"], 8, objective)
    assert proven and found.risk == best


@pytest.mark.parametrize(
    ("setting", "query", "extra_body"),
    [("extra_body", "", {"api_key": "the-real-one"}), ("base_url", "?tenant=the-real-one", {})],
)
def test_a_setting_that_was_stored_without_its_secret_is_not_reused(setting, query, extra_body):
    agent = linear(0.5)
    with serve(lambda received: agent(received.body["messages"])) as server:
        spec = {"name": "vllm/x", "base_url": server.url + query, "extra_body": extra_body}
        beta = flow("beta", {}, model=spec, bank=bank(count=2), peers=1)
        assert "the-real-one" not in (beta.folder / "manifest.json").read_text()
        server.requests.clear()
        settings = {"beta": beta, "graph": "chain-2", "levers": "inputs"}
        with pytest.raises(InputError, match=rf"{setting} of vllm/x holds \[hidden\]"):
            flow("harden", {}, model=None, **settings)
        assert not server.requests
        assert flow("harden", {}, model=None, predict_only=True, **settings).status == "complete"
        assert flow("harden", {}, model=spec, **settings).status == "complete"


def test_a_key_goes_to_the_address_in_a_beta_run_only_if_the_user_names_it(monkeypatch):
    monkeypatch.setenv("LAB_KEY", "made-up-key")
    agent = linear(0.5)
    with serve(lambda received: agent(received.body["messages"])) as server:
        reached = {"model": "vllm/x", "base_url": server.url, "api_key_env": "LAB_KEY"}
        beta = flow("beta", {}, bank=bank(count=2), peers=1, **reached)
        server.requests.clear()
        settings = {"beta": beta.folder, "graph": "chain-2", "levers": "inputs"}
        settings |= {"judge": model(judge, "judge"), "no_screen": True, "quiet": True}
        with pytest.raises(InputError, match=f"would send your LAB_KEY to {server.origin}"):
            valuescope.flow("harden", **settings)
        assert not server.requests
        assert (
            flow("harden", {}, model=None, api_key_env="LAB_KEY", **settings).status == "complete"
        )
        assert {each.headers["authorization"] for each in server.requests} == {"Bearer made-up-key"}
