"""What the manual names exists: links, anchors, flags, benchmarks and Python names."""

import re
import tomllib

import pytest
from typer.main import get_command

import valuescope
from tests.docs.pages import PAGES, ROOT, examples, prose, spans, text_of
from valuescope.cli.main import app

CLI = get_command(app)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")

# Of other commands or programs, by the page that names them.
FOREIGN = {
    "clusters": {"--num-cpus"},
    "compare": {"--judge"},
    "generate": {"--unconfined"},
    "people": {"--personas"},
}


def commands(command=CLI, path=()):
    yield path, command
    for name in list(getattr(command, "commands", ())):
        yield from commands(command.get_command(None, name), (*path, name))


COMMANDS = dict(commands())


def flags_of(command):
    names = (name for each in command.params for name in (*each.opts, *each.secondary_opts))
    return {"--help", *names}


def flags_under(*path):
    return set().union(*(flags_of(c) for at, c in COMMANDS.items() if at[: len(path)] == path))


def unknown_flags(page, words):
    """Of a command where `words` name one, and otherwise of the page's study or of any."""
    named = words[1:] if words[0] == "valuescope" else words
    path = max((at for at in COMMANDS if tuple(named[: len(at)]) == at), key=len)
    used = {found[0] for word in words if (found := FLAG.match(word))}
    if path:
        return used - flags_of(COMMANDS[path])
    if words[0] == "valuescope" and named and named[0].islower() and named[0].isalpha():
        return {named[0]}
    if words[0] == "python" or page == "performance":
        sources = "".join(file.read_text("utf-8") for file in ROOT.glob("benchmarks/**/*.py"))
        used = {flag for flag in used if f'"{flag}"' not in sources}
    known = flags_under(page) if (page,) in COMMANDS else flags_under()
    return used - known - FOREIGN.get(page, set())


@pytest.mark.parametrize("page", PAGES)
def test_flags_exist(page):
    shell = [e for e in examples(page) if e.text.startswith(("valuescope ", "python -m"))]
    lines = [*(example.words for example in shell), *(span.split() for span in spans(page))]
    assert not {flag for words in lines if words for flag in unknown_flags(page, words)}


def test_a_wrong_flag_or_command_is_found():
    assert unknown_flags("runs", ["valuescope", "vote", "--rounds", "2"]) == {"--rounds"}
    assert unknown_flags("runs", ["valuescope", "poll"]) == {"poll"}
    assert unknown_flags("vote", ["--rounds"]) == {"--rounds"}


@pytest.mark.parametrize("path", [path for path in COMMANDS if path], ids=" ".join)
def test_every_flag_is_in_the_manual(path):
    named = {flag for page in PAGES for flag in FLAG.findall(text_of(page))}
    options = [each for each in COMMANDS[path].params if each.param_type_name == "option"]
    missing = [each.opts for each in options if not named & {*each.opts, *each.secondary_opts}]
    assert not missing


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    found = re.findall(r'\]\(([^)]+)\)|src="([^"]+)"', re.sub(r"`[^`]+`", "", prose(page)))
    return [link for link in map("".join, found) if not link.startswith("https://")]


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    for link in links(page):
        file, _, anchor = link.partition("#")
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.is_file(), link
        assert not anchor or anchor in anchors(target.stem), link


@pytest.mark.parametrize("page", PAGES)
def test_benchmarks_and_tests_exist(page):
    text = text_of(page)
    modules = [name.replace(".", "/") for name in re.findall(r"-m (benchmarks[\w.]*\w)", text)]
    for name in modules + re.findall(r"(?<![\w/])(?:benchmarks|tests)/[\w/.]*\w", text):
        if name != "tests/test.sh":  # That of a Harbor task.
            assert (ROOT / name).exists() or (ROOT / f"{name}.py").exists(), name


def test_the_readme_leads_to_every_page():
    linked = {link.partition("#")[0] for link in links("README")}
    assert linked >= {f"docs/{page}.md" for page in PAGES if page != "README"}


def test_the_python_page_names_every_export():
    assert set(valuescope.__all__) <= {span.partition("(")[0] for span in spans("python")}


def test_the_architecture_lists_the_layers_that_are_enforced():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    table = text_of("architecture").partition("## Layers")[2].partition("## Words")[0]
    rows = re.findall(r"^\| (`.*?`) \|", table, re.MULTILINE)
    assert [row.replace("`", "").replace(",", " |") for row in rows] == layers
