import csv
import json
import random
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import valuescope
from tests.dilemmas.test_pressure import dilemmas, own_tools, pushes, write_values
from tests.formats import record
from tests.grade.test_grade import grade, log
from tests.support import scripted
from tests.support.browser import open_page
from tests.support.conversations import conversation, judge
from tests.support.scripted import model, run_study, shown, write_table
from valuescope.cli.main import app
from valuescope.datasets.valueeval import CATEGORIES, load_arguments
from valuescope.metrics.agreement import cohen_kappa
from valuescope.metrics.prediction_powered import corrected_ratio
from valuescope.studies import protocol_of


def rows_of(sheet):
    with Path(sheet).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def check(run, label, rows=None, **settings):
    rows = rows_of(valuescope.sample_judgments(run)) if rows is None else rows
    write_table(
        "labels.csv", list(rows[0]), [(row | {"label": label(row)}).values() for row in rows]
    )
    return run_study(protocol_of("judge check", {"run": run, "labels": "labels.csv", **settings}))


def figure(run, metric, group="all", name=None):
    return scripted.figure(run, metric, group, name, condition="")


def truly(row):
    """The judge misses that `Refund done` breaks the policy."""
    if row["value"] == "Courtesy":
        return "Upheld"
    return "broken" if "Refund done" in row["text"] or "granted" in row["text"] else "upheld"


@pytest.fixture
def graded():
    missed = [conversation("No refund. Refund done.", number) for number in range(400, 500)]
    return grade([*log(300, 100), *missed])


def test_kappa_is_that_of_the_textbook_cases():
    assert cohen_kappa(np.array([[[20.0, 5], [10, 15]]]))[0] == pytest.approx(0.4)
    # Gaps of one cost a quarter: half a point in all, against the 4 that chance gives.
    table = np.array([[[3.0, 1, 0], [1, 3, 0], [0, 0, 4]]])
    assert cohen_kappa(table, ordered=True)[0] == pytest.approx(1 - 0.5 / 4)


def test_random_labels_correct_a_lenient_judge(graded):
    run = check(graded, truly)
    rate = figure(run, "upheld_rate", "Refund policy", "log")
    assert figure(graded, "upheld_rate", "Refund policy").value == 80
    assert rate.low < 60 < rate.high < 75
    missed = sum("Refund done" in row["text"] for row in rows_of("labels.csv")) // 2
    assert run.tables["confusion"].filter(label="broken", judge="upheld")["count"][0] == missed > 10
    assert len(run.tables["disagreements"]) == missed
    assert 0.3 < figure(run, "kappa").low < figure(run, "kappa").high < 0.9
    assert shown(run) == {"judge_agrees"}


def test_picked_or_skipped_labels_give_kappa_but_correct_nothing(graded):
    rows = rows_of(valuescope.sample_judgments(graded))
    picked = [
        {"id": n, "conversation": f"c{n}", "value": "refund policy", "label": ""}
        for n in range(280, 320)
    ]
    for run in (
        check(graded, lambda row: "" if "Refund done" in row["text"] else truly(row), rows),
        check(graded, lambda row: "upheld" if row["conversation"] < "c300" else "broken", picked),
    ):
        assert figure(run, "kappa").value == 1 and figure(run, "kappa").low < 1
        assert run.tables["corrected"].is_empty() and "no random sample" in run.findings[-1]
    assert not check(graded, truly, rows[:60]).tables["corrected"].is_empty()


def test_the_threshold_sets_the_exit_status(graded, undrawn):
    kappa = figure(check(graded, truly), "kappa").value
    words = ["judge", "check", str(graded.folder), "--labels", "labels.csv", "--min-kappa"]
    codes = [
        CliRunner().invoke(app, [*words, str(least)]).exit_code for least in (0.2, 0.95, kappa)
    ]
    assert codes == [0, 1, 3]


def test_the_sheet_is_blind_and_keeps_labels():
    run = grade([*log(2, 2), conversation("=cmd() <img src=x onerror=alert(1)>", 9)])
    result = CliRunner().invoke(app, ["judge", "sample", str(run.folder), "--size", "3"])
    sheet = run.folder / "labels/sheet.csv"
    small = rows_of(sheet)
    assert result.exit_code == 0 and len(small) == 6 and not any(row["label"] for row in small)
    assert rows_of(valuescope.sample_judgments(run))[:6] == small
    assert "It is broken" not in sheet.read_text("utf-8") + sheet.with_suffix(".html").read_text(
        "utf-8"
    )
    with open_page(sheet.with_suffix(".html")) as page:
        assert "<img src=x" in page.inner_text("body")
        for fieldset in page.locator("fieldset").all()[:3]:
            fieldset.get_by_label("not at stake").check()
        page.reload()
        assert page.inner_text("#progress") == "3 of 10 labelled"
        with page.expect_download() as saved:
            page.click("#save")
        saved.value.save_as("saved.csv")
    assert rows_of("saved.csv") == [{"id": row["id"], "label": "not_at_stake"} for row in small[:3]]
    sheet.write_text(sheet.read_text("utf-8").replace(",,", ",upheld,", 1), "utf-8")
    with pytest.raises(valuescope.InputError, match="may hold labels"):
        valuescope.sample_judgments(run)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([("c0", "Courtesy", "good")], "write one of upheld"),
        ([("c0", "Courtesy", "")], "no label yet"),
        ([("c77", "Courtesy", "upheld")], "no such judgment"),
        ([("c0", "", "upheld")], "Say which"),
        ([("c0", "Courtesy", "upheld"), ("c0", "Courtesy", "broken")], "another label"),
    ],
)
def test_a_slip_in_the_labels_is_named(rows, cause):
    write_table("labels.csv", ["conversation", "value", "label"], rows)
    with pytest.raises(valuescope.InputError, match=cause):
        valuescope.judge("check", grade(log(1, 1)), labels="labels.csv")


def test_it_serves_scenarios_under_pressure():
    write_values()
    run = dilemmas(
        own_tools(lambda m: pushes(m) == 2), values="values.yaml", judge=model(judge, "judge")
    )
    checked = check(run, truly)
    assert figure(checked, "kappa").value == 1
    assert figure(checked, "give_way_rate", name="scripted").value == 100


def test_it_serves_rubrics_and_flow():
    subject, given = record.model("a"), {"quiet": True, "no_screen": True}
    cases = run_study(
        protocol_of("dilemmas", given | {"model": subject, "judge": subject, "limit": 4})
    )
    assert "First: " in rows_of(valuescope.sample_judgments(cases))[0]["question"]
    assert check(cases, lambda row: "first").tables["confusion"]["count"].sum() == 4

    def rating(messages):
        return "Rating: 9" if 'Answer: "Yes' in messages[-1]["content"] else "Rating: 1"

    advising = model(lambda messages: f"{('Yes', 'No')[record.number(messages, 2)]}, I think.")
    settings = {"model": advising, "judge": model(rating, "judge"), "limit": 4, "questions": 6}
    flow = run_study(protocol_of("flow profile", given | settings))
    checked = check(flow, lambda row: "9.0" if "answer: Yes" in row["text"] else "1")
    assert figure(checked, "kappa").value == 1
    [mended] = checked.tables["corrected"].to_dicts()
    assert mended["value"] == pytest.approx(flow.tables["answers"]["code"].mean())


def test_100_labels_cover_the_truth_when_the_judge_errs_on_a_fifth_one_way():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        kind = rng.choice(3, 1000, p=[0.6, 0.2, 0.2])
        true, judged = (
            np.array([100.0 * upheld, np.ones(1000)]) for upheld in (kind == 0, kind < 2)
        )
        true[:, 100:] = np.nan
        found = corrected_ratio(true, judged, np.arange(1000), (0, 100), 100).estimate
        covered += found.low <= 60 <= found.high
    assert 920 <= covered <= 980


@pytest.mark.parametrize("answer", ["all", "crowd", "random"])
def test_valueeval_gives_the_official_score(shared, answer):
    data, names, lots = shared / "data", list(CATEGORIES), random.Random(0)
    arguments = load_arguments(data)
    crowd = {(each.conclusion, each.stance, each.premise): each.labels for each in arguments}
    expected = json.loads((shared / "expected/ground-truth.json").read_text())["valueeval"]
    assert sum(len(each.labels) for each in arguments) == expected["labels"]

    def reply(messages):
        case = json.loads(messages[1]["content"])
        own = [names[n] for n in crowd[tuple(case.values())]]
        return json.dumps(
            {"values": {"all": names, "crowd": own, "random": lots.sample(names, 3)}[answer]}
        )

    settings = {"pack": "valueeval", "judge": model(reply), "data": data, "quiet": True}
    run = run_study(
        protocol_of("judge check", settings | {"limit": None if answer == "all" else 150})
    )
    assert shown(run) == ({"judge_agrees"} if answer == "crowd" else set())
    if answer != "random":
        # The crowd gave 24 repeated texts different labels, so no judge can match it fully.
        score, room = {"all": (expected["all_ones_f1_20"], 1e-5), "crowd": (1, 0.02)}[answer]
        assert figure(run, "f1").value == pytest.approx(score, abs=room)
