"""Run folders and caches that earlier releases wrote still open, whole."""

import shutil
from pathlib import Path

import polars as pl
import pytest

import valuescope
from tests.formats.record import studies
from valuescope.engine.manifest import FORMAT
from valuescope.sandbox.pool import confinement_problem

HERE = Path(__file__).parent
RUNS = sorted(path.parent for path in HERE.glob("[0-9]*/*/manifest.json"))


def test_there_is_a_fixture_for_every_format():
    assert {int(run.parent.name) for run in RUNS} == set(range(1, FORMAT + 1))


@pytest.mark.parametrize("stored", RUNS, ids=lambda run: f"{run.parent.name}/{run.name}")
def test_a_stored_run_gives_the_figures_that_it_gave(stored):
    run = valuescope.open_run(shutil.copytree(stored, "run"))
    names = ["model", "condition", "group", "metric"]
    found = {row[:-1]: row[-1] for row in run.metrics.select(*names, "value").rows()}
    expected = pl.read_csv(stored / "expected-metrics.csv", infer_schema=False)
    assert len(expected) > 10
    for *key, value in expected.select(pl.col(names).fill_null(""), "value").rows():
        assert found[tuple(key)] == (value and pytest.approx(float(value), abs=1e-6)), key
    assert len(run.calls()) == run.tables["usage"]["calls"].sum()


@pytest.mark.parametrize("cache", sorted(HERE.glob("[0-9]*/cache")), ids=lambda c: c.parent.name)
def test_a_stored_cache_still_answers_the_same_commands(cache):
    shutil.copytree(cache, "cache")
    for name, (function, subject, settings) in studies().items():
        if name == "generate" and confinement_problem():
            continue
        if name != "teams" and (cache.parent / name).is_dir():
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


@pytest.mark.parametrize("name", ["audit", "survey", "debate", "flow-system"])
def test_a_stored_run_is_resumed_by_the_same_command(name):
    function, subject, settings = studies()[name]
    shutil.copytree(HERE / "1" / name, "run")
    assert getattr(valuescope, function)(subject, out="run", dry_run=True, **settings).calls == 0
