"""Run folders and caches that earlier releases wrote still open, whole."""

import json
import re
import shutil
from pathlib import Path

import pytest

import valuescope
from tests.formats.outputs import FLAGS, HERE, NOT_COMPARED, RUNS, flags, outputs
from tests.formats.record import studies
from valuescope.engine.keys import digest
from valuescope.engine.manifest import FORMAT, read_manifest
from valuescope.sandbox.pool import confinement_problem

DECIMAL = re.compile(r"(-?\d+\.\d+)")


@pytest.fixture(autouse=True)
def inputs(isolated):
    shutil.copytree(HERE / "1" / "inputs", "inputs")


def words_and_numbers(text):
    parts = DECIMAL.split(text)
    return parts[::2], [float(part) for part in parts[1::2]]


def test_there_is_a_fixture_for_every_format():
    assert {int(run.parent.name) for run in RUNS} == set(range(1, FORMAT + 1))


@pytest.mark.parametrize("stored", RUNS, ids=lambda run: f"{run.parent.name}/{run.name}")
def test_a_stored_run_gives_the_tables_and_findings_that_it_gave(stored):
    run = valuescope.open_run(shutil.copytree(stored, "run"))
    found = outputs(run)
    expected = {file.name: file.read_text("utf-8") for file in (stored / "expected").iterdir()}
    assert sorted(found) == sorted(expected)
    for name, text in expected.items():
        lines = found[name].splitlines()
        assert len(lines) == len(text.splitlines()), name
        for line, wanted in zip(lines, text.splitlines(), strict=True):
            if line != wanted:  # The last digit of a float may differ between machines.
                words, numbers = words_and_numbers(wanted)
                assert words_and_numbers(line) == (words, pytest.approx(numbers, abs=2e-4)), name
    assert len(run.calls()) == run.tables["usage"]["calls"].sum()


def test_every_command_has_the_flags_that_it_had():
    assert flags().splitlines() == FLAGS.read_text("utf-8").splitlines()


@pytest.mark.parametrize("cache", sorted(HERE.glob("[0-9]*/cache")), ids=lambda c: c.parent.name)
def test_a_stored_cache_still_answers_the_same_commands(cache):
    shutil.copytree(cache, "cache")
    for name, (function, subject, settings) in studies().items():
        if name == "generate" and confinement_problem():
            continue
        if name not in ("teams", "judge", "estimate") and (cache.parent / name).is_dir():
            forecast = getattr(valuescope, function)(subject, dry_run=True, **settings)
            assert forecast.calls == 0 < sum(row.cached for row in forecast.rows), name


@pytest.mark.parametrize("name", ["survey", "audit"])
def test_a_stored_run_resumes_without_the_cache(name):
    function, subject, settings = studies()[name]
    shutil.copytree(HERE / "1" / name, "run")
    if name == "audit":
        settings |= {"judge": subject}  # It was recorded when an own system judged itself.
    forecast = getattr(valuescope, function)(subject, out="run", dry_run=True, **settings)
    assert forecast.calls == 0 < sum(row.cached for row in forecast.rows)


@pytest.mark.parametrize("name", [name for name in studies() if name not in NOT_COMPARED])
def test_a_stored_run_is_found_and_resumed_by_the_same_command(name):
    """Without `out`, a folder is named by its design: settings, their order, data and prompts."""
    function, subject, settings = studies()[name]
    manifest = read_manifest(HERE / "1" / name)
    folder = Path(f"runs/{manifest.study}-{digest(manifest.design)[:8]}")
    shutil.copytree(HERE / "1" / name, folder)
    # The scripted model's file grows with each new study, which would count as other code.
    stored = json.loads((folder / "manifest.json").read_text("utf-8"))
    (folder / "manifest.json").write_text(json.dumps(stored | {"sources": {}}))
    assert getattr(valuescope, function)(subject, dry_run=True, **settings).calls == 0
