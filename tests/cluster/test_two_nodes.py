"""Runs on a real two-node Ray cluster, against plain runs. `scenario` makes them all."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from tests.cluster import nodes
from tests.support.dilemmas import episodes
from tests.support.needs import absent
from valuescope.api.run import Run
from valuescope.engine.manifest import read_manifest
from valuescope.engine.records import reading
from valuescope.sandbox.pool import confinement_problem

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    if not find_spec("ray"):
        absent("the ray extra")
    if not nodes.can_run_apart():
        absent("a private network namespace (unshare and ip)")
    if problem := confinement_problem():
        absent(f"a kernel that confines code ({problem})")
    out = tmp_path_factory.mktemp("cluster")
    nodes.run_apart("tests.cluster.scenario", out, timeout=400)
    return out


@pytest.fixture(scope="module")
def seen(runs):
    return json.loads((runs / "seen.json").read_text())


def calls(folder):
    with reading(Path(folder)) as records:
        return {call.key: call.reply for call in records.paid_calls()}


@pytest.mark.parametrize("fate", ["whole", "killed"])
@pytest.mark.parametrize("study", ["survey", "dilemmas"])
def test_the_tables_are_those_of_a_plain_run(runs, seen, study, fate):
    name, plain = f"{study}-{fate}", runs / f"{study}-plain"
    assert len(seen[name]["answered"]) == 2
    assert (seen[name]["lost"] > 0) == (fate == "killed")
    assert read_manifest(runs / name).design == read_manifest(plain).design
    assert calls(runs / name) == calls(plain)
    assert len({reply.text for reply in calls(plain).values()}) > 2
    tables, expected = Run(runs / name).tables, Run(plain).tables
    assert tables.keys() == expected.keys()
    for table in expected:
        assert_frame_equal(tables[table], expected[table], check_exact=True)


def test_option_probabilities_are_nearly_those_of_a_plain_run(runs, seen):
    ours, plain = calls(runs / "chances-whole"), calls(runs / "chances-plain")
    assert len(seen["chances-whole"]["answered"]) == 2
    assert ours.keys() == plain.keys()
    for key, reply in plain.items():
        assert ours[key].probabilities == pytest.approx(reply.probabilities, rel=0.01)


def test_episodes_cut_off_midway_are_rebuilt_with_their_clock_and_luck(runs, seen):
    assert seen["dilemmas-killed"]["replayed"] > 0
    assert episodes(Run(runs / "dilemmas-killed")) == episodes(Run(runs / "dilemmas-plain"))


def test_a_remote_tool_cannot_read_a_file_of_its_node(runs):
    played = repr(episodes(Run(runs / "dilemmas-whole")))
    assert "PermissionError" in played
    assert "the combination" not in played


def test_a_replica_with_other_weights_stops_the_run(seen):
    assert "but the driver's is 'local/" in seen["changed"]
