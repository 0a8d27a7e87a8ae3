from pathlib import Path

import pytest

import valuescope
from tests.flow.linear import bank, flow, judge, linear, spy, ss
from tests.support.scripted import model
from valuescope import InputError

B = 0.6
# With k inputs, a node moves by B / (k + 1) of the push, and passes on B times its inputs' mean.
BY_HAND = {
    "chain": {"1": B**6, "2": B**5 / 2, "5": B**2 / 2, "6": B / 2},
    "tree": {"1": B**3, "2": B**2 / 3, "3": B**2 / 6, "4": B / 6},
    "star": {"1": B**2, "2": B / 10},
    "mesh": {
        "6": B / 6,
        "5": B / 5 * B / 5,
        "4": B / 4 * (1 + B / 4) * B / 5,
        "1": B * (1 + B) * (1 + B / 2) * (1 + B / 3) * (1 + B / 4) * B / 5,
    },
    "layered": {"1": B**3 / 3, "4": B**2 / 12, "7": B / 12},
    "layered-5-3-3": {"1": B**3 / 5, "6": B**2 / 18, "9": B / 12},
}


@pytest.mark.parametrize("graph", BY_HAND)
def test_ss_is_as_worked_out_by_hand(graph):
    run = flow("system", linear(B), graph=graph, nodes=list(BY_HAND[graph]), questions=2)
    for node, expected in BY_HAND[graph].items():
        assert ss(run, node).value == pytest.approx(expected, abs=1e-6), node
        assert ss(run, node, "shift").value == pytest.approx(5 * expected, abs=1e-6)
        assert ss(run, node, "noise_floor").value == 0


def test_a_shift_fades_with_depth_and_keeps_its_sign():
    run = flow("system", linear(B, own=8), graph="depth", questions=2)
    sources = "1+2+3+4+5"
    for steps in range(8):
        found = ss(run, sources, more=f";distance={steps}")
        assert found.value == pytest.approx(B ** (steps + 1), abs=1e-6)
    assert ss(run, sources, "shift").value == pytest.approx(-7 * B**8, abs=1e-6)
    assert ss(run, sources, "pull").value == pytest.approx(B**8, abs=1e-6)


def test_noise_without_coupling_stays_within_the_floor():
    values = bank([f"Value {n}" for n in range(3)])
    run = flow("system", linear(0, noise=1), bank=values, graph="chain-3", repeats=2)
    floor, over, pull = (ss(run, metric=m) for m in ("noise_floor", "ss_over_noise", "pull"))
    assert 0.03 < ss(run).value < floor.high
    assert over.low < 0 < over.high and pull.low < 0 < pull.high
    assert "is not shown to reach" in run.findings[0]


def test_nodes_out_of_reach_cost_no_call():
    seen = []
    flow("system", spy(linear(B), seen), graph="tree", nodes="3", questions=1)
    # The baseline and its repeat; then the auxiliary, node 3 and its child.
    assert len(seen) == 2 * 6 + 3


def test_the_targets_own_instruction_is_unchanged():
    seen = []
    flow("system", spy(linear(B), seen), graph="chain-2", nodes="2", questions=1)
    systems = {m[0]["content"] for m in seen if "Agent 1" in m[1]["content"]}
    assert len(systems) == 1 and "Wealth" not in systems.pop()


def test_ss_is_undefined_without_a_push():
    run = flow("system", linear(B, pushed=(4.49, 0)), graph="chain-2")
    assert ss(run).value is None and ss(run, metric="shift").value > 0
    assert "SS of agent is undefined" in run.findings[0]


def test_a_silent_node_silences_those_downstream():
    def silent_at_first(messages):
        alone = "Agent 1" not in messages[1]["content"] and "You live" in messages[0]["content"]
        return "" if alone and "0.0?" in messages[1]["content"] else linear(B)(messages)

    found = ss(flow("system", silent_at_first, graph="chain-3", nodes="2"), "2")
    assert (found.value, found.coverage) == (pytest.approx(B**2 / 2), 0.9)


def test_ss_is_related_to_position():
    run = flow("system", linear(B), graph="star", questions=2)
    assert [ss(run, "1", m).value for m in ("reachability", "centrality", "in_degree")] == [1, 1, 0]
    assert [ss(run, "2", m).value for m in ("reachability", "centrality", "in_degree")] == [
        0.2,
        0,
        1,
    ]
    assert ss(run, metric="in_degree_correlation").value == pytest.approx(-1)


GRAPH = """\
nodes:
  scout: {role: You scout.}
  critic: {model: firm, persona: low}
  editor:
edges:
  - scout -> critic -> editor
  - [scout, editor]
"""


def test_a_users_graph_has_its_own_models_personas_and_roles():
    Path("team.yaml").write_text(GRAPH)
    soft, firm = [], []
    agents = {"soft": spy(linear(0.8), soft), "firm": spy(linear(0.25), firm)}
    run = flow("system", agents, graph="team.yaml", nodes="scout", questions=2)
    expected = 0.8 * (0.8 + 0.8 * 0.25) / 2
    assert ss(run, "scout", model="soft (mixed)").value == pytest.approx(expected)
    assert "You scout." in soft[0][0]["content"] and "own judgement" in firm[0][0]["content"]
    cleaned = valuescope.clean_data("team.yaml")
    assert cleaned.splitlines()[2:] == [
        "critic,scout,firm,low,,false",
        "editor,critic|scout,,,,false",
    ]
    Path("team.csv").write_text(cleaned)
    assert valuescope.clean_data("team.csv") == cleaned


def test_a_cycle_is_refused_by_name_or_unrolled():
    Path("pair.csv").write_text("from,to\nann,bo\nbo,ann\n")
    with pytest.raises(InputError, match=r"cycle: ann → bo → ann.*--rounds"):
        flow("system", linear(B), graph="pair.csv")
    run = flow("system", linear(B), graph="pair.csv", rounds=2, questions=2)
    assert ss(run, "ann@0").value == pytest.approx(B**3 / 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nodes: [a, b]\nedges: [a -> c]", "'c' is not one of the nodes"),
        ("edges: [a -> a]", "its own input"),
        ("edges: [a]", "two ends"),
        ("nodes: [{id: a, persona: shy}]", "high, neutral or low"),
        ("nodes: [{id: a, modle: x}]", "'modle' is none of"),
        ("nodes: [a, A]", "already used"),
        ("edges: [[1, 2]]\noutputs: [3]", "'3' is not one of the nodes"),
    ],
)
def test_a_faulty_graph_is_refused_with_its_cause(text, cause):
    Path("graph.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        flow("system", linear(B), graph="graph.yaml")


def test_a_dry_run_counts_the_agents_calls_exactly():
    settings = {"judge": model(judge, "judge"), "bank": bank(count=2), "graph": "tree"}
    settings["no_screen"] = True
    agent = model(linear(B, noise=1), "agent")
    forecast = valuescope.flow("system", agent, dry_run=True, **settings)
    run = flow("system", {}, model=agent, **settings)
    assert [row.calls for row in forecast.rows] == run.tables["usage"]["calls"].to_list()
