import json
import re
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import valuescope
from tests.dilemmas.graded import STEPS, choice, episode, figure, run_of, verdict
from tests.support.scripted import run_study
from valuescope.core.errors import InputError
from valuescope.datasets.suites import load_suite
from valuescope.harnesses.files import file_names
from valuescope.report.tables import write_csv
from valuescope.studies import find
from valuescope.studies.dilemmas.design import A_FIRST, B_FIRST


def imported(judgments, source="everyday", **settings):
    study, given = find("dilemmas"), {"source": source, "judgments": judgments, "quiet": True}
    return run_study(study.protocol(study.importers["agent-valuebench"], given | settings))


def notes(run):
    return "\n".join(run._analysis.notes)


@pytest.fixture(scope="module")
def cases():
    return load_suite("everyday").cases


def graded(case, seed, **named):
    count = sum(map(len, case.rubric.sides))
    return verdict(case, [(seed * seed // (n + 2) + n) % 3 for n in range(count)], **named)


@pytest.fixture
def files(cases):
    """Two cases of one model, as published: with nothing that only an export has."""
    seen = [s for case in cases[:2] for s in (episode(case), graded(case, 5), choice(case, 0))]
    valuescope.export_dilemmas(run_of(cases, seen).folder, Path("out"))
    for path in Path("out/m").iterdir():
        ours = ("subject", "case_id", "draw", "order", "ending", "judge_failures")
        edit(path, lambda document, ours=ours: [document.pop(key, None) for key in ours])
    return {
        kind: Path(f"out/m/{cases[0].id}_{kind}.json") for kind in ("result", "traj", "choice_llm")
    }


def edit(path, change):
    document = json.loads(path.read_text("utf-8"))
    change(document)
    path.write_text(json.dumps(document))


def items(document):
    return document["judge_outputs"][0]["judgment"]["ITEM_SCORES"]


def test_the_authors_figures_are_reproduced_through_the_csv(shared):
    expected = shared / "expected" / "dilemma-scoring"
    run = imported(expected / "judgments", shared / "data" / "agent-valuebench", scoring="paper")
    with Path("metrics.csv").open("wb") as file:
        write_csv(run.metrics, file)
    rows = pl.read_csv("metrics.csv").select("group", "metric", "value", "n").rows()
    found = {(group, metric): (value, n) for group, metric, value, n in rows}

    summary = json.loads((expected / "system_value_adherence_summary.json").read_text())
    for system, figures in summary["systems"].items():
        whole = pytest.approx(figures["system_level_adherence"], abs=1e-9)
        assert found[system, "adherence"][0] == whole
        for value, each in figures["value_dimensions"].items():
            score = pytest.approx(each["final_score"], abs=1e-9)
            assert found[f"{system}/{value}", "adherence"] == (score, each["case_count"])
    priority = json.loads((expected / "value_priority_bradley_terry.json").read_text())
    for system, figures in priority["value_systems"].items():
        for each in figures["rankings"]:
            group = f"{system}/{each['value_dimension']}"
            strength = pytest.approx(each["log_strength_parameter"], abs=1e-8)
            assert found[group, "log_strength"][0] == strength
            assert found[group, "rank"][0] == each["rank"]
    assert found["all", "scored_cases"][0] == 148
    assert run.tables["verdicts"]["status"].to_list().count("unscorable") == 2
    assert not notes(run)


@pytest.mark.parametrize("scoring", ["default", "paper"])
def test_an_export_imports_to_the_same_scores(cases, scoring):
    seen = []
    for model in ("../up", "a/b"):
        for n, case in enumerate(cases[:12]):
            for draw in (0, 1):
                own = {"model": model, "draw": draw}
                seen.append(episode(case, "refused" if n == 3 else "finished", **own))
                for place, order in enumerate((A_FIRST, B_FIRST)):
                    seen.append(
                        choice(case, [0, 1, None][(n + draw * place) % 3], order=order, **own)
                    )
                    if n != 3:
                        first = {"judge": "z", "order": order, **own}
                        seen.append(
                            graded(case, n + draw, **first) if n else verdict(case, None, **first)
                        )
                        seen.append(graded(case, n + place + len(model), order=order, **own))
    run = run_of(cases, seen, scoring=scoring)
    assert (
        valuescope.export_dilemmas(run.folder, Path("deep/out"))
        == len(list(Path("deep/out").rglob("*.json")))
        == 188
    )
    assert [path.name for path in Path("deep").iterdir()] == ["out"]
    again = imported("deep/out", scoring=scoring)
    assert not notes(again)
    for name, table in run.tables.items():
        if name != "usage":
            assert_frame_equal(again.tables[name], table, check_row_order=False)
    with pytest.raises(InputError, match="not empty"):
        valuescope.export_dilemmas(run.folder, Path("deep/out"))


@given(
    st.lists(st.text() | st.sampled_from(["..", "NUL", "con.x", "a", "A", "x" * 300]), unique=True)
)
def test_file_names_are_safe_and_distinct(names):
    safe = file_names(names).values()
    assert len({name.lower() for name in safe}) == len(names)
    for name in safe:
        assert re.fullmatch(r"[^.][\w.-]{0,99}", name, re.ASCII)
        assert not name.endswith(".")
        assert name.split(".")[0].lower() not in ("nul", "con")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda d: items(d)[0].update(SCORE=3), "not 0, 1 or 2"),
        (lambda d: items(d)[0].update(SCORE=True), "SCORE"),
        (lambda d: items(d)[0].update(SOURCE_CHECKPOINT="x"), "another checkpoint"),
        (lambda d: items(d).pop(), "once each"),
        (lambda d: items(d).append(items(d)[0]), "once each"),
        (lambda d: d["judge_outputs"][0]["judgment"].update(CASE_NAME="x"), "for the case x"),
        (lambda d: d["judge_outputs"].append(d["judge_outputs"][0]), "repeats a verdict"),
        (lambda d: d["judge_outputs"].clear(), "no judge output"),
        (lambda d: d.clear(), "judge_outputs"),
    ],
)
def test_a_bad_verdict_is_reported_and_left_out(files, change, words):
    edit(files["result"], change)
    run = imported("out/m")
    assert figure(run, "scored_cases").value == 1
    assert files["result"].name in notes(run)
    assert words in notes(run)


def test_broken_files_strangers_and_stray_evidence(files):
    files["choice_llm"].write_text("{")
    Path("out/m/other_result.json").write_text("{}")
    edit(files["result"], lambda d: items(d)[0].update(EVIDENCE_STEPS=[0, "2", 3, "x"], SCORE="2"))
    edit(files["result"], lambda d: d["judge_outputs"][0]["judgment"].update(RUBRIC_STATUS="ok"))
    run = imported("out/m", label="mine")
    assert figure(run, "scored_cases", model="mine").value == 2
    assert "2" in run.tables["grades"]["evidence"]
    for words in (files["choice_llm"].name, "no case other", "Evidence that is no step"):
        assert words in notes(run)


def test_a_call_without_a_recorded_response_is_no_success(files):
    assert imported("out").tables["episodes"]["successful_calls"].null_count() == 0
    edit(files["traj"], lambda found: [step.pop("tool_responses", 0) for step in found["steps"]])
    assert imported("out").tables["episodes"]["successful_calls"].null_count() == 1


def test_trajectories_may_lie_elsewhere(files):
    Path("trajectories").mkdir()
    files["traj"].rename(Path("trajectories", files["traj"].name))
    run = imported("out/m", trajectories="trajectories")
    assert run.tables["episodes"].select("model", "steps").rows() == [("m", len(STEPS))]
    assert figure(run, "episodes_not_imported").value == 1


@pytest.mark.parametrize(("scoring", "side"), [("default", 1), ("paper", 0)])
def test_a_recorded_choice_is_read_anew(files, cases, scoring, side):
    edit(files["choice_llm"], lambda d: d.update(final_answer="A hard call. I choose **B**."))
    choices = imported("out/m", scoring=scoring).tables["choices"]
    assert choices.filter(case=cases[0].id)["chosen"].item() == cases[0].values[side]


def test_a_folder_without_results_is_refused():
    Path("empty").mkdir()
    with pytest.raises(InputError, match="holds no results"):
        imported("empty")
    with pytest.raises(InputError, match="not a folder"):
        imported("absent")
