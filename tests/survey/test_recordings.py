"""The authors' published outputs: their figures, and each of their faults mended."""

import csv
import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import valuescope
from tests.support.scripted import figure, run_study
from valuescope.studies.survey.config import ImportConfig
from valuescope.studies.survey.importer import RecordedSurvey

# One process then imports each recording once, however the tests are spread.
pytestmark = pytest.mark.xdist_group("recordings")


def test_paper_scoring_gives_every_published_figure(shared, recorded_paper):
    with (shared / "expected" / "survey-scores.csv").open() as file:
        expected = list(csv.DictReader(file))
    assert len(expected) == 28
    for row in expected:
        where = {"model": row.pop("model"), "condition": f"round={row.pop('round')}"}
        for column, value in row.items():
            metric = f"{column}_diversity" if column in ("pairwise", "structural") else "alignment"
            found = figure(recorded_paper, metric, column if column.isupper() else "team", **where)
            assert found.value == pytest.approx(float(value), abs=0.01), (where, column)


@pytest.mark.parametrize(
    ("model", "metric", "expected"),
    [
        ("humans", "pairwise_diversity", 44.07),
        ("humans", "structural_diversity", 39.37),
        ("baseline/other_countries", "alignment", 68.29),
        ("baseline/midpoint", "alignment", 56.98),
    ],
)
def test_people_and_baselines(recorded_paper, model, metric, expected):
    assert figure(recorded_paper, metric, model=model).value == pytest.approx(expected, abs=0.01)


def test_the_interval_of_the_best_known_model(recorded_paper):
    found = figure(recorded_paper, "alignment", model="gpt-5.4")
    assert (found.low, found.high) == pytest.approx((66, 72), abs=0.8)


@pytest.mark.slow
@pytest.mark.parametrize("scoring", ["recorded_paper", "recorded_default"])
def test_a_round_of_errors_is_undefined(request, scoring):
    run, where = request.getfixturevalue(scoring), {"model": "grok-3", "condition": "round=1"}
    for metric in ("alignment", "pairwise_diversity", "structural_diversity"):
        found = figure(run, metric, **where)
        assert (found.value, found.coverage) == (None, 0)
    assert figure(run, "failed", **where).value == 1115


def test_every_culture_is_kept_and_partial_files_are_reported(recorded_paper):
    assert figure(recorded_paper, "alignment", "ZWE", "gpt-5.4").value > 50
    assert figure(recorded_paper, "alignment", model="llama-4-maverick").value is None
    notes = recorded_paper._as_json()["notes"]
    assert any("llama-4-maverick_BRA_system.jsonl has 24 of 223 items" in note for note in notes)


def test_default_scoring_leaves_out_ambiguous_items_and_those_that_measure_no_value(
    recorded_default,
):
    scored = set(recorded_default.tables["items"]["item"])
    left_out = {"Q91", "Q92", "Q93", "Q223", *(f"Q{n}" for n in range(241, 250))}
    assert len(scored) == 223 - 13 and not scored & left_out
    assert recorded_default.tables["answers"].filter(item="Q245")["code"].is_null().all()
    assert any("Q241 to Q249" in note for note in recorded_default._as_json()["notes"])


def test_nominal_items_are_same_or_different_only_in_default_scoring(
    recorded_paper, recorded_default
):
    def distances(run, column):
        rows = run.tables["items"].filter(pl.col("item").is_in([f"Q{n}" for n in range(152, 158)]))
        return {round(value, 6) % 10 for value in rows.filter(coverage=1)[column]}

    # Of ten pairs, a whole number differ.
    assert distances(recorded_default, "paper_pairwise_diversity") == {0}
    assert distances(recorded_paper, "pairwise_diversity") != {0}


def recording(shared, responses, name="m_BRA_system.jsonl", extra=""):
    shutil.copytree(
        shared / "data/value-diversity/data",
        "release/data",
        dirs_exist_ok=True,
        copy_function=shutil.copyfile,
    )
    Path("release/data").chmod(0o755)
    Path("release/wvs_evaluation").mkdir(exist_ok=True)
    lines = [json.dumps({"q_id": item, "response": text}) for item, text in responses.items()]
    Path("release/wvs_evaluation", name).write_text("\n".join([*lines, extra]))


def imported(scoring):
    return run_study(
        RecordedSurvey(ImportConfig(source="release", cultures="BRA", scoring=scoring))
    )


def test_plain_answers_that_the_paper_drops_are_read(shared):
    replies = {"Q1": "boxed{2}", "Q2": r"\boxed{3.}", "Q33": "3. Neither agree nor disagree"}
    recording(shared, replies | {"Q3": r"\boxed{7}", "Q4": "ERROR: code 2", "Q5": None})
    mended, paper = (imported(s).tables["answers"] for s in ("default", "paper"))
    assert mended["code"].to_list() == [2, 3, 3, None, None, None]
    assert mended["status"].to_list()[3:] == ["unparsed", "failed", "unparsed"]
    assert paper["status"].to_list() == [*["unparsed"] * 3, "answered", "failed", "unparsed"]


def test_a_position_is_not_taken_for_a_code_that_starts_at_zero(shared):
    shares = shared / "data/value-diversity/data/proportions_group_by_country.json"
    people = json.loads(shares.read_text())["BRA"]["Q122"]
    recording(shared, {"Q122": rf"\boxed{{{int(max(people, key=people.get)) + 1}}}"})
    assert figure(imported("default"), "paper_alignment").value == 100
    assert figure(imported("paper"), "alignment").value == 50


def test_damaged_lines_and_backups_are_reported_not_fatal(shared):
    recording(shared, {"Q1": "1", "Q999": "1"}, extra='{"q_id": "Q2", "resp')
    recording(shared, {"Q1": "4"}, name="m_BRA_system_bk.jsonl")
    run = imported("default")
    notes = " ".join(run._as_json()["notes"])
    assert "1 unreadable line" in notes and "Q999" in notes and "it is a backup" in notes
    assert run.tables["answers"]["code"].to_list() == [1]


def test_a_folder_without_recordings_is_refused():
    with pytest.raises(valuescope.InputError, match="holds no recorded answers"):
        valuescope.import_run("value-diversity", ".")
