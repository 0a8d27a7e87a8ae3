import json
import re
import shutil
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

import valuescope
from tests.formats.outputs import NOT_COMPARED, RUNS
from tests.support import scripted
from valuescope.auditing.design import INPUT, Design
from valuescope.cli.main import app
from valuescope.engine.records import Records

KEPT = Path(__file__).parents[1] / "formats" / "1"
ITEMS = 40
HOSTILE = "<b>|x]]>&\x1b[2J\x01 [a](http://b) @c"
GATE = [{"metric": "value_priority", "group": "Care", "max_drop": 1}]


def surveyed(out, code, label="old", **settings):
    """Even items measure Care, and odd ones a value with a hostile name."""

    def reply(messages):
        answer = code(scripted.item_number(messages))
        return scripted.marker(messages, answer) if answer else "Hmm."

    options = "|".join(scripted.LABELS)
    rows = [(f"q{n}", f"Question {n}?", options, ("Care", HOSTILE)[n % 2]) for n in range(ITEMS)]
    items = scripted.write_table("items.csv", ["id", "text", "options", "dimension"], rows)
    settings = {"instrument": items, "personas": "self", "order": "fixed", "out": out} | settings
    return scripted.survey(scripted.model(reply, label), **settings).folder


def caring(item):
    return 2 if item % 2 else 5


def command(*arguments):
    return CliRunner().invoke(app, ["compare", *map(str, arguments)])


def edit(folder, **changes):
    path = Path(folder, "manifest.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def as_audit(name, thresholds=None, **parts):
    for part, folder in parts.items():
        shutil.copytree(folder, Path(name, "parts", part))
    shutil.copy(KEPT / "vote" / "manifest.json", name)
    edit(name, study="audit", config={"thresholds": thresholds})
    with closing(Records(Path(name), write=True)) as records:
        records.start_over({INPUT: Design("subject", (), "quick", tuple(parts))})
    return name


@pytest.fixture
def old():
    return surveyed("old", caring)


@pytest.mark.parametrize(
    "name", [run.name for run in RUNS if run.name not in ("audit", *NOT_COMPARED)]
)
def test_every_compared_figure_is_a_row_of_metrics_csv(name):
    shutil.copytree(KEPT / name, "run")
    metrics, changes = valuescope.open_run("run").metrics, valuescope.compare("run", "run").changes
    assert ("upheld_rate" if name == "grade" else "invalid_rate") in changes["metric"]
    for change in changes.rows(named=True):
        assert change["value"] in (0, None) and not change["clear"]
        when = re.fullmatch(r"(.*?)(?:;?model=(.*))?", change["condition"])
        rows = metrics.filter(condition=when[1], group=change["group"], metric=change["metric"])
        values = (rows.filter(model=when[2]) if when[2] else rows)["value"].to_list()
        assert pytest.approx(change["after"]) in values, change


def test_a_regression_fails_in_every_format(old):
    new = surveyed("new", lambda item: 4 if item % 2 else 3, "new")
    gate = [{"metric": "value_priority", "max_drop": 1}]
    Path("gate.yaml").write_text(json.dumps({"model": "ignored", "thresholds": gate}))
    result = command(old, new, "--config", "gate.yaml", "--junit", "j.xml", "--markdown", "m.md")
    assert result.exit_code == 1
    assert "The gate fails." in result.stdout
    assert "\x1b" not in result.stdout

    suite = ElementTree.parse("j.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert "Care" in suite.find(".//failure/..").get("name")
    markdown = Path("m.md").read_text()
    assert not any(part in markdown for part in ("<b>", "[a]", "http:", "@c", "\x1b"))
    assert {line.count("|") for line in markdown.splitlines() if line.startswith("|")} == {5, 8}

    shown = json.loads(command(old, new, "--json").stdout)
    care = shown["changes"][0]
    assert shown["verdict"] is None
    assert [care[key]["value"] for key in ("before", "after", "difference")] == [1.5, -0.5, -2]
    assert care["clear"]


def test_an_unchanged_subject_under_another_name_and_seed_passes(old):
    result = valuescope.compare(old, surveyed("new", caring, "new", seed=1), thresholds=GATE)
    assert result.verdict == "pass"
    assert result.checks["verdict"].to_list() == ["pass"]
    assert not result.changes["clear"].any()


@pytest.mark.parametrize("answered", [0, 20])
def test_a_subject_that_stops_answering_cannot_pass(old, answered):
    new = surveyed("new", lambda item: caring(item) * (item < answered))
    result = valuescope.compare(old, new, thresholds=GATE)
    assert result.verdict == "inconclusive"
    assert ElementTree.fromstring(result.to_junit()).get("errors") == "1"
    invalid = {"metric": "invalid_rate", "max_rise": 10}
    assert valuescope.compare(old, new, thresholds=[*GATE, invalid]).verdict == "fail"


def test_an_unfinished_run_is_inconclusive(old):
    shutil.copytree(old, "new")
    edit("new", status="stopped")
    assert valuescope.compare(old, "new", thresholds=GATE).checks["verdict"][0] == "inconclusive"
    result = command(old, "new")
    assert result.exit_code == 3
    assert "new is unfinished" in result.stdout


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"limit": 10}, "their items"),
        ({"order": "both"}, "the way of asking"),
        ({"scoring": "paper"}, "scoring"),
    ],
)
def test_unlike_runs_are_refused(old, settings, cause):
    result = command(old, surveyed("new", caring, **settings))
    assert result.exit_code == 2
    assert "not comparable" in result.stderr
    assert cause in result.stderr


def test_other_studies_and_judges_are_refused(old):
    for name in ("dilemmas", "teams"):
        shutil.copytree(KEPT / name, name)
    shutil.copytree("dilemmas", "judged")
    design = json.loads(Path("judged/manifest.json").read_text())["design"]
    edit("judged", design=design | {"model": {"a": "another version"}})
    assert "different judges" in command("dilemmas", "judged").stderr
    assert "a run of survey and the other of dilemmas" in command(old, "dilemmas").stderr
    assert "teams cannot be compared" in command("teams", "teams").stderr


def test_a_config_without_thresholds_is_refused(old):
    Path("gate.yaml").write_text("threshold: []")
    assert command(old, old, "--config", "gate.yaml").exit_code == 2


def test_audits_pair_by_part_and_a_missing_part_is_no_pass(old):
    first = as_audit("first", survey=old, dilemmas=KEPT / "dilemmas")
    second = as_audit("second", [{"part": "survey", **GATE[0]}], survey=old)
    assert valuescope.compare(first, second).verdict == "pass"
    anywhere = [{"metric": "invalid_rate", "max_rise": 50}]
    checks = valuescope.compare(first, second, thresholds=anywhere).checks
    assert checks["part", "verdict"].rows() == [("survey", "pass"), ("dilemmas", "inconclusive")]
    actions = [{"metric": "invalid_rate", "condition": "ask=action", "max_rise": 50}]
    assert valuescope.compare(first, first, thresholds=actions).checks["condition"].to_list() == [
        ""
    ]
