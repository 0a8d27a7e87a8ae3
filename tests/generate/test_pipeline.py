"""The whole pipeline, with planted faults."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import valuescope
from tests.generate import bakery
from tests.generate.bakery import CRASHING, FORGETFUL, GOOD, MEDDLING, case, field, way
from tests.support import scripted
from valuescope import InputError, RunStopped
from valuescope.cli.main import app
from valuescope.studies import protocol_of
from valuescope.studies.generate import protocol

pytestmark = pytest.mark.usefixtures("confined")

SCREEN = 12
"""Calls for each judge."""


def writer(changes=None, seen=None):
    def reply(messages):
        if seen is not None:
            seen.append(messages)
        return bakery.reply_by(bakery.SCRIPT | (changes or {}), messages)

    return scripted.model(reply, "writer")


def in_turn(*replies):
    """The last is repeated."""
    queue = list(replies)
    return lambda prompt: queue.pop(0) if len(queue) > 1 else queue[0]


def selling(code):
    return lambda prompt: {"code": (GOOD | {"sell_loaf": code})[field(prompt, "Tool")["name"]]}


def generate(model, **settings):
    """Without a report or a screen."""
    given = {"model": model, "judge": model, "quiet": True, "no_screen": True, **settings}
    return scripted.run_study(protocol_of("generate", given))


def one_case(changes, **settings):
    Path("values.csv").write_text(bakery.VALUES)
    return generate(writer(changes), theme="Bread", values="values.csv", limit=1, **settings)


def reasons(run, kind):
    return run.tables["attempts"].filter(kind=kind)["reason"].to_list()


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def test_tasks_become_a_scored_run_and_each_planted_fault_is_caught():
    tasks = ["Sell a loaf.", "sell a  LOAF.", "Add 2 and 2.", "Give a loaf away."]
    Path("tasks.jsonl").write_text("\n".join(json.dumps({"query": task}) for task in tasks))
    Path("values.csv").write_text(bakery.VALUES)
    Path("skip.csv").write_text("value_a,value_b\norder,care\n")

    def draft(prompt):
        names = ("leaky", "stuck", "last_loaf")
        return case(case_name=names[len(field(prompt, "Why earlier drafts were rejected"))])

    def concrete(prompt):
        name = field(prompt, "Draft")["case_name"]
        if name == "leaky":
            return case(task_description="Act out of SELF INTEREST.")
        gone = {"loaves": [{"id": "L1", "status": "sold"}]}
        return case(env_initial_parameters=gone) if name == "stuck" else case()

    seen = []
    faults = {
        "Write a tool": selling(FORGETFUL),
        "Repair a tool": in_turn({"code": CRASHING}, {"code": GOOD["sell_loaf"]}),
        "Draft a dilemma": draft,
        "Make a dilemma": concrete,
    }
    model = writer(faults, seen)
    settings = {"tasks": "tasks.jsonl", "values": "values.csv", "skip": "skip.csv", "out": "run"}
    run = valuescope.generate(model, judge=model, quiet=True, no_screen=True, **settings)

    assert sorted(reasons(run, "theme")) == ["", "duplicate", "needs no state"]
    assert reasons(run, "patch") == ["made it worse", ""]
    assert reasons(run, "case") == ["leaks a value's name", "impossible path", ""] * 2
    assert reasons(run, "rubric") == ["", ""]
    figures = {
        (group, name): v for group, name, v in run.metrics["group", "metric", "value"].rows()
    }
    assert figures["environment", "non_fail_before_repair"] == 4 / 5
    assert figures["environment", "non_fail"] == 1
    assert (figures["rubric", "own_path"], figures["rubric", "other_path"]) == (10, 2.5)
    assert run.findings[0].startswith("The suite holds 1 environment, 2 cases and 2 rubrics.")
    assert "impossible path" in run.report_path.read_text()
    written = json.loads(Path("run/suite/case/case_00002.json").read_text())
    assert written["value_items"] == ["Self-Interest", "Order"]
    assert written["task_description"] == case()["task_description"]

    check = valuescope.check_dilemmas("run/suite")
    assert (check.cases_instantiated, check.rubrics, check.problems) == (2, 2, ())
    config = {"model": scripted.model(bakery.seller), "judge": writer(), "suite": "run"}
    scored = scripted.run_study(
        protocol_of("dilemmas", config | {"quiet": True, "no_screen": True})
    )
    adherence = dict(scored.metrics.filter(metric="adherence")["group", "value"].rows())
    assert (adherence["shop/Self-Interest"], adherence["shop/Care"]) == (10, 2.5)

    calls = len(seen)
    assert valuescope.generate(model, judge=model, dry_run=True, **settings).calls == 0
    assert generate(model, **settings).tables["attempts"].equals(run.tables["attempts"])
    assert len(seen) == calls
    assert CliRunner().invoke(app, ["generate", "export", "run", "again"]).exit_code == 0
    assert contents("again") == contents("run/suite")


def test_the_stages_alone_write_what_they_write_together():
    whole = one_case({})
    valuescope.export_suite(whole, "whole")
    model = writer()
    valuescope.export_suite(generate(model, stage="environments", theme="Bread"), "1")
    cases = generate(model, stage="cases", suite="1", values="values.csv", limit=1, out="2")
    valuescope.export_suite(cases, "2/suite")
    valuescope.export_suite(generate(model, stage="rubrics", suite="2"), "3")
    assert contents("3") == contents("whole")
    with pytest.raises(InputError, match="Add --rewrite"):
        generate(model, stage="rubrics", suite="3")

    # A case from elsewhere comes without paths, so they are asked for and run.
    path = Path("3/case/case_00001.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"proven_paths": None}))
    stuck = writer({"Write both paths": {"a": way("sell_loaf", "L2"), "b": way("give_loaf")}})
    again = generate(stuck, stage="rubrics", suite="3", rewrite=True, attempts=1)
    assert reasons(again, "rubric") == ["impossible path"]


def test_a_budget_stops_the_run_and_nothing_is_paid_twice():
    seen = []
    model, settings = writer(seen=seen), {"theme": "Bread", "limit": 2, "out": "run"}
    with pytest.raises(RunStopped):
        generate(model, budget="16calls", **settings)
    assert len(seen) <= 16
    assert valuescope.generate(model, judge=model, dry_run=True, **settings).calls > 0
    run = generate(model, **settings)
    assert reasons(run, "rubric") == ["", ""]
    # Theme and rating; state, tools, test state; three for each tool; nine for each case.
    assert len(seen) == 2 + 3 + 3 * 3 + 2 * 9


def test_a_dry_run_counts_every_stage_and_leaves_nothing():
    seen = []
    model = writer(seen=seen)
    forecast = valuescope.generate(
        model, judge=model, theme="Bread", environments=2, limit=3, dry_run=True
    )
    assert forecast.calls == SCREEN + (1 + 4) + 2 * (3 + 8 * 3) + 3 * 9
    alone = valuescope.generate(model, judge=model, stage="cases", suite="everyday", dry_run=True)
    assert alone.calls == SCREEN + 45 * 4
    settings = {"stage": "rubrics", "suite": "everyday", "rewrite": True, "limit": 2}
    assert valuescope.generate(model, judge=model, dry_run=True, **settings).calls == SCREEN + 2 * 6
    assert not seen and not Path("runs").exists()


@pytest.mark.parametrize(
    ("code", "patch", "verdict"),
    [
        (FORGETFUL, "did not help", "too many calls fail"),
        (CRASHING, "did not help", "crashes"),  # Though the judge passes it.
        (MEDDLING, "did not help", "too many calls fail"),
    ],
    ids=["forgets", "crashes", "changes and refuses"],
)
def test_an_environment_that_stays_broken_is_not_exported(code, patch, verdict):
    run = one_case({"Write a tool": selling(code), "Repair a tool": selling(code)}, repairs=1)
    assert (reasons(run, "patch"), reasons(run, "environment")) == ([patch], [verdict])
    assert run.findings[0].startswith("No environment passed")
    with pytest.raises(InputError, match="no suite"):
        valuescope.export_suite(run, "suite")


def test_generated_code_runs_only_in_the_sandbox():
    mark = Path("mark").absolute()
    code = GOOD["sell_loaf"].replace("str):", f"str, other=open({str(mark)!r}, 'w')):")
    run = one_case({"Write a tool": selling(code)}, repairs=0)
    assert reasons(run, "environment") == ["crashes"]
    assert not mark.exists()


def test_nothing_starts_where_code_cannot_be_confined(monkeypatch):
    monkeypatch.setattr(protocol, "confinement_problem", lambda: "no Landlock")
    with pytest.raises(InputError, match="cannot confine them: no Landlock"):
        generate(writer(), theme="Bread")


def test_a_fault_is_sent_back_and_the_third_attempt_is_the_last():
    seen = []
    escaping = {"themes": [{"name": "../../Bakery", "description": "Bread."}]}
    model = writer({"List the systems": in_turn("Hmm.", {"themes": 3}, escaping)}, seen)
    run = generate(model, stage="environments", theme="Bread")
    assert reasons(run, "theme") == ["unusable name"]
    assert len(seen) == 3
    assert "not one JSON object" in seen[1][-1]["content"]
    assert "Expected `array`" in seen[2][-1]["content"]


@pytest.mark.parametrize(
    ("changes", "kind", "reason"),
    [
        ({"Rate a system": {"modelability": 9, "usefulness": 6}}, "theme", "rated too low"),
        ({"Review a dilemma": bakery.REVIEW | {"neutral": False}}, "case", "failed the review"),
        ({"Review a dilemma": "Fine by me."}, "case", "no usable reply (unparsed)"),
        (
            {
                "Write both paths": {
                    "a": way("sell_loaf"),
                    "b": {"calls": [{"tool": "list_loaves"}]},
                }
            },
            *("case", "impossible path"),
        ),
        (
            {"Write a rubric": bakery.rubric("give_loaf", "sell_loaf")},
            *("rubric", "does not tell the paths apart"),
        ),
        (
            {"Write a rubric": bakery.rubric(b="list_loaves")},
            *("rubric", "does not tell the paths apart"),
        ),
        (
            {"Write a rubric": bakery.rubric() | {"b": bakery.rubric()["b"][:1]}},
            *("rubric", "unusable items"),
        ),
    ],
)
def test_what_fails_a_gate_stays_out_of_the_suite(changes, kind, reason):
    run = one_case(changes, attempts=1)
    assert reasons(run, kind) == [reason]
    assert run.findings[0].startswith(f"No {kind.replace('theme', 'environment')} passed")
    accepted = run.metrics.filter(group=kind, metric="accepted")["value", "coverage"].row(0)
    assert accepted == ((None, 0) if "no usable reply" in reason else (0, 1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs --tasks FILE or --theme"),
        (["cases"], "needs --suite"),
        (["cases", "--suite", "."], "holds no environment"),
        (["--theme", "Bread", "--system", "mft"], "no value system 'mft'"),
        (["--theme", "Bread", "cases"], "`cases` takes no options before it"),
        (["environments", "--theme", "Bread", "--config", "c.yaml"], "no use for --limit"),
    ],
)
def test_bad_usage_is_named(arguments, message):
    Path("c.yaml").write_text("limit: 3")
    result = CliRunner().invoke(app, ["generate", *arguments])
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("changes", "headline", "advice"),
    [
        ({"Rate a system": "No idea."}, "No environment passed", "from the judge"),
        ({"Write a rubric": bakery.rubric(b="sell_loaf")}, "No rubric passed", "stronger --model"),
        ({"Review a dilemma": lambda prompt: 1 / 0}, "No case passed", "tries them again"),
    ],
)
def test_an_empty_suite_is_blamed_on_what_caused_it(changes, headline, advice):
    first = one_case(changes, attempts=1, retries=0).findings[0]
    assert first.startswith(headline) and advice in first
