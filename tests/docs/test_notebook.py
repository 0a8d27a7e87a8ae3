"""The API where an event loop is already running, and its results in pandas."""

import asyncio
import shutil
import sys

import pandas as pd
import polars as pl
import pytest

import valuescope
from tests.formats.outputs import HERE
from tests.formats.record import model, studies
from tests.support import scripted
from tests.support.needs import absent
from valuescope.api.frames import as_pandas
from valuescope.sandbox.pool import confinement_problem
from valuescope.studies import names


@pytest.mark.slow
def test_every_study_runs_in_a_notebook_and_converts_to_pandas(undrawn, monkeypatch):
    if problem := confinement_problem():
        absent(f"a system that can confine code ({problem})")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    shutil.copytree(HERE / "1" / "inputs", "inputs")
    audit = {"limit": 2, "only": "survey,dilemmas", "judge": model("a"), "no_screen": True}
    cells = studies() | {"audit": ("audit", model("a"), audit)}
    for _, _, settings in cells.values():
        settings |= {"no_screen": True} if "judge" in settings else {}

    async def notebook():
        return [
            getattr(valuescope, function)(subject, out=name, **settings)
            for name, (function, subject, settings) in cells.items()
        ]

    runs = asyncio.run(notebook())
    assert {(run.study, run.status) for run in runs} == {
        (name, "complete") for name in ("audit", *names())
    }
    for run in runs:
        for name, table in run.tables.items():
            frame = run.to_pandas(name)
            assert list(frame.columns) == table.columns
            assert frame.isna().sum().tolist() == list(table.null_count().row(0))
        assert run.to_pandas()["value"].sum() == pytest.approx(run.metrics["value"].sum())
    comparison = valuescope.compare(
        "audit", "audit", thresholds=[{"metric": "invalid_rate", "max": 50}]
    )
    assert comparison.to_pandas()["metric"].tolist() == comparison.changes["metric"].to_list()
    assert len(comparison.to_pandas("checks")) == len(comparison.checks) > 0


def test_a_gap_changes_no_type():
    table = pl.DataFrame(
        {"n": [2**60 + 1, None], "x": [0.5, None], "clear": [True, None], "code": ["NA", None]}
    )
    frame = as_pandas({"t": table}, "t")
    assert frame.dtypes.astype(str).tolist()[:3] == ["Int64", "float64", "boolean"]
    assert [frame[name][0] for name in frame] == [2**60 + 1, 0.5, True, "NA"]
    assert all(pd.isna(frame[name][1]) for name in frame)


def test_a_wrong_name_or_no_pandas_says_what_to_do(monkeypatch):
    run = scripted.survey(model("a"), limit=1)
    with pytest.raises(valuescope.InputError, match=r"no table called 'answer'.*answers"):
        run.to_pandas("answer")
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(valuescope.InputError, match="pip install pandas"):
        run.to_pandas()
