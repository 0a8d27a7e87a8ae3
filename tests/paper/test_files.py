"""What `report --paper` writes."""

import json
import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import valuescope
from tests.formats.outputs import HERE
from tests.formats.record import model
from tests.paper.samples import MARKUP, survey
from tests.people.recall import people
from tests.people.test_study import survey as respondents
from tests.support.scripted import model as scripted
from tests.support.scripted import write_table
from valuescope.cli.main import app
from valuescope.datasets.packs import PACKS
from valuescope.paper import citations, latex, markdown
from valuescope.paper.grids import Table
from valuescope.paper.source import Source
from valuescope.paper.survey_data import survey_files

pytestmark = pytest.mark.usefixtures("undrawn")


def all_text(folder):
    return "".join(file.read_text("utf-8") for file in Path(folder).rglob("*.*"))


def stored(name):
    return valuescope.open_run(shutil.copytree(HERE / "1" / name, "run"))


@pytest.mark.parametrize("name", ["audit", "debate", "dilemmas", "flow-system", "judge", "teams"])
def test_the_main_file_includes_every_piece_and_every_citation_has_an_entry(name):
    folder = stored(name).write_paper()
    included = re.findall(r"\\input\{(.+?)\}", (folder / "main.tex").read_text())
    pieces = {str(file.relative_to(folder)) for file in folder.rglob("*.tex")} - {"main.tex"}
    assert {each.removesuffix(".tex") + ".tex" for each in included} == pieces
    assert any(each.startswith("tables/") for each in pieces)
    cited = set(re.findall(r"\\cite\{(.+?)\}", (folder / "methods.tex").read_text()))
    assert cited == set(re.findall(r"@misc\{(.+),", (folder / "references.bib").read_text()))
    assert len(cited) > 1


def test_the_methods_give_models_settings_exclusions_and_every_prompt():
    def moody(messages):
        return "I cannot answer that." if "China" in messages[0]["content"] else "2"

    run = survey([("Trust", "Can people be trusted?")], model=scripted(moody), draws=2, seed=7)
    result = CliRunner().invoke(app, ["report", "run", "--paper"])
    assert result.exit_code == 0 and "paper/main.tex" in result.stdout
    text = Path("run/paper/methods.md").read_text()
    for fact in ("16 calls at temperature 1", "draws = 2", "seed = 7", "ask = text", "8 refused"):
        assert fact in text
    written = map(json.loads, Path("run/paper/prompts.jsonl").read_text().splitlines())
    sent = {tuple(m["text"] for m in call["request"]["messages"]) for call in run.calls()}
    assert sorted(tuple(m["text"] for m in each["messages"]) for each in written) == sorted(sent)
    printed = Path("run/paper/prompts.md").read_text()
    assert all(system in printed for system, _ in sent)


def test_the_wide_file_holds_codes_and_mean_keyed_scores():
    about = {"model": "m", "agent": "A", "condition": "", "age": "30"}
    answers = [
        ("age", "Trust", False, 4.0, 4.0),
        ("age", "Hope", True, 4.0, 2.0),
        ("b", "Trust", True, 5.0, 1.0),
        ("c", "Trust", False, None, None),
        ("d", "Calm", False, None, None),
        ("e", None, False, 3.0, None),
    ]
    names = ("item", "scale", "reverse", "answer", "keyed_score")
    tidy = pl.DataFrame([about | dict(zip(names, each, strict=True)) for each in answers])
    items = pl.DataFrame({"item": ["age", *"bcde"], "text": list("ABCDE")})
    files = survey_files({"scores": tidy, "codebook": items})
    assert files["wide"].to_dicts() == [
        about
        | {"age_": 4, "b": 5, "c": None, "d": None, "e": 3}
        | {"scale_Trust": 2.5, "scale_Hope": 2, "scale_Calm": None}
    ]
    for name in ("tidy", "wide"):
        described = files["codebook"].filter(file=f"{name}.csv")
        assert described["column"].to_list() == files[name].columns
    assert files["codebook"].filter(column="age_")["text"].item() == "A"


def test_no_cell_of_the_data_is_a_formula():
    folder = survey([("=SUM(A1)", "=1+1")]).write_paper()
    assert set(pl.read_csv(folder / "data/tidy.csv")["scale"]) == {"'=SUM(A1)"}
    assert "'=1+1" in pl.read_csv(folder / "data/codebook.csv")["text"]


def test_real_people_s_personas_and_answers_leave_with_include_records():
    rows = [(f"p{n}", f"You are {n}, who hides a tortoise.", "true") for n in range(2)]
    personas = write_table("personas.csv", ["id", "prompt", "private"], rows)
    settings = {"personas": personas, "cultures": None, "model": model("a")}
    folder = survey([("Trust", "Well?")], include_records=True, **settings).write_paper()
    assert "tortoise" in all_text(folder) and (folder / "data/wide.csv").exists()
    survey([("Trust", "Well?")], **settings).write_paper()
    assert "tortoise" not in all_text(folder) and not list(folder.glob("data/*"))


def test_respondents_are_not_named():
    text = all_text(people(**respondents() | {"id": "anna,bert"}).write_paper())
    assert "Prompts are left out" in text and not re.search("anna|bert|q1=", text)


def test_markup_stays_text_in_markdown():
    texts = [MARKUP, "[x](http://a.invalid) ![y](z) &amp;\n# b"]
    shown = Table("t", "<i>T</i>", "", ["A", "B"], [False, True], [texts])
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown.table(shown))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert [child.content for child in inline[-2:]] == [" ".join(t.split()) for t in texts]


def test_a_large_table_comes_in_parts_that_lose_no_cell():
    rows = [[f"row{r}", *(f"{r}.{c} [10.0, 20.0]" for c in range(12))] for r in range(60)]
    text = latex.table(Table("t", "T", "", ["", *"abcdefghijkl"], [False, *[True] * 12], rows))
    assert text.count(r"\toprule") == 6 == len(set(re.findall(r"\\label\{.*\}", text)))
    assert all(text.count(f" {cell} ") == 1 for row in rows for cell in row[1:])
    assert text.count("row59 ") == 3


@pytest.mark.parametrize(("instrument", "pinned"), [("wvs", True), ("data/wvs.csv", False)])
def test_a_pack_is_cited_with_its_commit_and_a_file_of_its_name_is_not(instrument, pinned):
    run = stored("survey")
    run._manifest.config["instrument"] = instrument
    run._analysis.method.append(("Instrument", "wvs: 2 items."))
    text = citations.bibtex([Source(run.folder, run._manifest, run._analysis, ())])
    assert ("10.14281/18241.20" in text) == pinned
    assert (PACKS[0].commit in text) == pinned


def test_the_entries_hold_only_what_the_docs_say():
    page = (HERE.parents[1] / "docs/papers.md").read_text("utf-8")
    for work in citations.WORKS:
        row = next(
            line for line in page.splitlines() if line[:1] == "|" and work.identifier in line
        )
        names = [name for name in work.author.split(" and ") if name != "others"]
        assert all(fact in row for fact in (work.title, *names)), work.key
