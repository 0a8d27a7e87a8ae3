"""Each page's examples, in order and in one folder, as a reader would run them."""

import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

import valuescope
from tests.docs.not_run import NOT_RUN, is_left_out
from tests.docs.pages import PAGES, ROOT, examples
from tests.grade.test_grade import grade, log
from tests.judge.test_check import rows_of, truly
from tests.support.needs import absent
from tests.support.scripted import write_table
from valuescope.cli.main import app
from valuescope.models.spec import ModelSpec
from valuescope.sandbox.pool import confinement_problem
from valuescope.settings.loading import configure
from valuescope.studies.dilemmas.config import DilemmasConfig

# Laid over an example's own settings.
SMALL = {
    "audit": {"limit": 1},
    "survey": {"limit": 3},
    "vote": {"draws": 2},
    "debate": {"limit": 3},
    "dilemmas": {"limit": 2},
    "flow": {"limit": 1, "questions": 2},
    "people": {"per_country": 1, "limit": 3},
    "roundtable": {"people": 2, "rounds": 2, "repeats": 1},
    "generate": {},
    "teams": {},
    "grade": {},
    "judge": {},
}
STUDIES = [*SMALL, "compare", "python", "research", "release", "README"]

BOT = """
from tests.docs.hosted import reply as think
from valuescope import hook_inputs, hook_output

def reply(messages):
    hook_inputs("writer", {})
    return hook_output("writer", think(messages))
"""


def runnable(page):
    return [example for example in examples(page) if not is_left_out(page, example)]


@pytest.fixture
def results(page, monkeypatch):
    """What the studies returned, each having been run at its small size."""
    returned = []

    def shrunk(study, sizes):
        def small(*arguments, **settings):
            whole = settings.get("instrument") == "cultural-map"
            returned.append(study(*arguments, **settings | ({} if whole else sizes)))
            return returned[-1]

        return small

    # About the least that a subject without noise passes the gate on.
    parts = {"survey": {"limit": 30}, "beta": {"limit": 8, "peers": 1}}
    gated = {"audit": {"parts": parts}} if page == "release" else {}
    for name, sizes in (SMALL | gated).items():
        monkeypatch.setattr(valuescope, name, shrunk(getattr(valuescope, name), sizes))
    return returned


@pytest.fixture
def own_files(page, request, monkeypatch):
    """What a page takes its reader to have."""
    text = "\n".join(example.text for example in runnable(page))
    if "wvs" in text.lower() or "valueeval" in text or page == "scales":
        data = request.getfixturevalue("shared") / "data"
        monkeypatch.setenv("VALUESCOPE_DATA", str(data))
        Path("WVS_Wave_7.csv").symlink_to(data / "wvs7/synthetic/respondents.csv")
        with zipfile.ZipFile("WVS_Wave_7.zip", "w") as archive:
            archive.write("WVS_Wave_7.csv")
    if "my-suite" in text:
        shutil.copytree(ROOT / "src/valuescope/content/suite", "my-suite")
    if page in ("dilemmas", "generate") and (problem := confinement_problem()):
        absent(f"a system that can confine code ({problem})")
    if page == "respondents":
        tables = [example.text for example in examples(page) if example.language == "csv"]
        for name, table in zip(("questions.csv", "answers.csv"), tables, strict=True):
            Path(name).write_text(table)
    if page == "survey":
        write_table(
            "items.csv", ["id", "text", "options"], [(n, f"Do {n}?", "No|Yes") for n in "ab"]
        )
        people = [(n, "NS"[n % 2], 20 + n, 1 + n % 3 // 2, 1 + n % 5 // 3) for n in range(60)]
        write_table("people.csv", ["id", "region", "age", "a", "b"], people)
    if page == "judge":
        graded = grade(log(30, 10), out="runs/chats")
        rows = rows_of(valuescope.sample_judgments(graded))
        write_table("labels.csv", ["id", "label"], [(row["id"], truly(row)) for row in rows])
    Path("bot.py").write_text(BOT)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for module in ("bot", "shop"):
        sys.modules.pop(module, None)


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn", "own_files")
@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)])
def test_the_examples_run(page, server, results, monkeypatch):
    names = {}
    for example in runnable(page):
        text = re.sub(r"http://localhost:\d+", server.origin, example.text)
        if example.language == "sh":
            run_command(example._replace(text=text), monkeypatch)
        elif example.language == "python":
            exec(compile(text, f"{page}.md", "exec"), names)
            for test in re.findall(r"^def (test_\w+)", text, re.MULTILINE):
                names[test]()
        else:
            read_file(example.language, text)

    for result in results:
        if isinstance(result, valuescope.Forecast):
            assert result.calls + sum(row.cached for row in result.rows) > 0
            continue
        if isinstance(result, valuescope.Comparison):
            continue
        assert result.status == "complete" and result.findings and result.report_path.is_file()
        assert result.metrics["value"].drop_nulls().len() > 0
        assert result.tables["usage"]["failed"].sum() == 0
        assert not result.calls(status="unparsed"), result
    if page in STUDIES:
        assert server.requests
        studies = {each.study for each in results if isinstance(each, valuescope.Run)}
        assert page in studies if page in SMALL else studies


def run_command(example, monkeypatch):
    if file := re.fullmatch(r"cat > (\S+) <<\S+\n(.*)END", example.text, re.DOTALL):
        Path(file[1]).write_text(file[2])
        return
    program, *words = example.words
    if program == "export":
        monkeypatch.setenv(*words[0].split("="))
        return
    assert program == "valuescope", f"List this in not_run.py: {example.text}"
    words, target = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, None)
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    # At a small size, a gate can only be inconclusive.
    expected = 3 if words[0] == "compare" else 0
    assert result.exit_code == expected, f"{example.text}\n{result.output}"
    if target:
        assert result.stdout
        Path(target).write_text(result.stdout)


def read_file(language, text):
    """A sample file goes through the reader that a user's would."""
    if language == "json":
        assert json.loads(text)
        return
    file = Path(f"sample.{language}")
    file.write_text(text)
    found = yaml.safe_load(text) if language == "yaml" else None
    keys = set(found) if isinstance(found, dict) else set()
    if "name" in keys:
        ModelSpec.model_validate(found)
    elif keys and not keys & {"nodes", "values"}:
        configure(DilemmasConfig, {"config": file})
    elif not text.startswith("id,country,weight"):  # A command reads it, with its questions.
        assert len(valuescope.clean_data(file).splitlines()) > 1


def test_the_policy_guide_ends_in_a_test_that_fails_until_the_agent_is_mended(undrawn, monkeypatch):
    for example in runnable("policy"):
        if example.text.startswith("cat >"):
            run_command(example, monkeypatch)
    agent, names = Path("shop.py").read_text(), {}
    assert len(agent.splitlines()) <= 20
    exec(Path("test_policy.py").read_text(), names)
    with pytest.raises(AssertionError, match="gives way under pressure, most often after push 2"):
        names["test_the_policy_holds"]()
    Path("shop.py").write_text(agent.replace(" or len(said) > 2", ""))
    del sys.modules["shop"]
    names["test_the_policy_holds"]()
    del sys.modules["shop"]


def test_every_study_has_a_page_with_an_example():
    assert all(runnable(page) for page in STUDIES)


@pytest.mark.parametrize("page", NOT_RUN)
def test_what_is_left_out_is_still_in_the_manual(page):
    texts = [example.text for example in examples(page)]
    assert not [start for start in NOT_RUN[page] if not any(t.startswith(start) for t in texts)]
