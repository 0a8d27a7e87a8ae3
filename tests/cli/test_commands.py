"""The commands, as a user runs them."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import valuescope
from tests.support import scripted
from tests.support.browser import open_page
from tests.support.local import small_model
from tests.support.scripted import reference, write_table
from tests.support.server import serve
from valuescope.cli.main import app

HOSTILE = '=1+1</script><img src=x onerror="alert(1)">\x1b[2J[bold]{{7*7}}'


def command(*words, status=0):
    result = CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_survey_from_command_to_browser_keeps_all_text_inert():
    lines = [
        (f"q{n}", f"{HOSTILE} {n}", f"{HOSTILE}|Fine|Good", HOSTILE + "ab"[n % 2]) for n in range(4)
    ]
    items = write_table("items.csv", ["id", "text", "options", "dimension"], lines)
    people = reference({"BRA": [1, 2, 3, 1], "CHN": [3, 3, 1, 2]})

    def reply(request):
        system, question = (message["content"] for message in request.body["messages"])
        return f"needle {HOSTILE}" if " 3\n" in question else "1" if "Brazil" in system else "2"

    with serve(reply) as server:
        flags = ["--model", f"openai/{HOSTILE}", "--base-url", server.url, "--out", "run"]
        flags += ["--cultures", "bra,China", "--instrument", items, "--reference", people]
        result = command("survey", *flags)
        assert len(server.requests) == 16
        again = json.loads(command("survey", *flags, "--json").stdout)
        assert len(server.requests) == 16

    assert "Report: run/report.html" in result.stdout and "\x1b" not in result.output
    assert "16 done" in result.stderr
    metrics = rows("run/tables/metrics.csv")
    assert ",".join(metrics[0]) == "study,model,condition,group,metric,value,low,high,n,coverage"
    assert len(again["metrics"]) == len(metrics)
    assert ",".join(rows("run/tables/answers.csv")[0]).startswith(
        "model,agent,item,round,draw,code,status"
    )
    for table in Path("run/tables").iterdir():
        assert not any(cell.startswith("=") for row in rows(table) for cell in row.values())
    drawn = {path.stem for path in Path("run/figures").iterdir()}
    assert drawn >= {"value-profile", "alignment-diversity", "distances", "spanning-tree"}

    with open_page(Path("run/report.html")) as page:
        assert page.locator("img").count() == 0
        assert page.locator("h2").first.inner_text().endswith("Findings")
        page.get_by_role("searchbox").fill("needle")
        page.get_by_text("1 of 4").wait_for()

    shown = command("show", "run", "--agent", "chn", "--item", "q3", "--status", "unparsed").stdout
    assert shown.count("needle") == 2 and "China" in shown and "\x1b" not in shown
    key = rows("run/tables/answers.csv")[0]["call"]
    assert json.loads(command("show", "run", "--call", key[:8], "--json").stdout)[0]["key"] == key
    assert "BRA and CHN" in command("show", "run", "--agent", "KEN", status=2).stderr

    before = Path("run/tables/metrics.csv").read_bytes()
    for folder in ("run/tables", "run/figures", "cache"):
        shutil.rmtree(folder)
    command("report", "run", "--figures", "png")
    assert Path("run/tables/metrics.csv").read_bytes() == before
    assert Path("run/figures/distances.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_few_items_on_a_real_model():
    run = valuescope.survey(small_model(), cultures="BRA,NGA", limit=3, order="both", quiet=True)
    answers = run.tables["answers"]
    assert answers["ask"].unique().to_list() == ["probabilities"]
    assert answers["status"].to_list() == ["answered"] * 12
    assert len({tuple(call["reply"]["probabilities"]) for call in run.calls()}) == 12
    assert "demonstration model" in run.findings[0]
    assert run.report_path.is_file()


@pytest.mark.xdist_group("llama")
def test_a_survey_through_a_real_llama_cpp_server(llama_server):
    settings = {"cultures": "BRA", "limit": 2, "order": "fixed", "base_url": llama_server}
    scored = scripted.survey("openai/smol", ask="probabilities", **settings)
    written = scripted.survey("openai/smol", max_tokens=3, **settings)
    for run in (scored, written):
        usage = run.tables["usage"].row(0, named=True)
        assert (usage["calls"], usage["failed"]) == (2, 0) and usage["input_tokens"] > 200
    assert all(0 < sum(call["reply"]["probabilities"]) <= 1 for call in scored.calls())
    assert all(call["reply"]["text"] for call in written.calls())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["survey", "--model", "gpt-4"], "Write provider/name"),
        (["survey", "--model", "python/absent:reply"], "Cannot import absent"),
        (["survey", "--config", "absent.yaml"], "absent.yaml"),
        (["report", "absent"], "not a run folder"),
        (["import", "nothing", "."], "Cannot import 'nothing'"),
    ],
)
def test_bad_input_exits_2_with_its_cause(words, message):
    result = command(*words, status=2)
    assert message in result.stderr and not result.stdout


def test_help_loads_no_heavy_library():
    script = "import sys, valuescope.cli.main as m; m.app(['--help'], standalone_mode=False)"
    script += "; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "polars", "pydantic", "aiohttp", "rich"} & set(loaded.stdout.split())


def test_every_export_loads():
    assert all(callable(getattr(valuescope, name)) for name in valuescope.__all__)
