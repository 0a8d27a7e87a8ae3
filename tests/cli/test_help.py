"""The commands read alike."""

import json
import re

import pytest

from tests.cli.test_commands import command
from tests.docs.test_references import COMMANDS

MODEL = ("--model", "python/tests.formats.record:reply")


def test_the_first_help_lists_every_command_and_begins_with_the_demo():
    listed = re.findall(r"^  ([a-z]+)  ", command("--help").stdout, re.MULTILINE)
    assert listed[:3] == ["demo", "check", "audit"]
    assert sorted(listed) == sorted(COMMANDS[()].commands)


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_help_is_in_whole_sentences(path):
    assert not re.search(
        r"\w\.\.\.$", command(*path, "--help").stdout.partition("\n")[2], re.MULTILINE
    )
    for each in COMMANDS[path].params:
        if each.param_type_name == "option" and not each.hidden:
            assert each.help.endswith(".") and not each.help.startswith("Default"), each.opts


@pytest.mark.parametrize(
    ("study", "methods", "size"),
    [
        ("debate", "single,reflect,debate,reflect-debate,vote", ["--limit", 1]),
        ("roundtable", "experts,concatenation,statements,story", ["--people", 2, "--rounds", 1]),
    ],
)
def test_all_means_every_method(study, methods, size):
    judge = "--judge", MODEL[1]

    def calls(method):
        result = command(study, *MODEL, *judge, *size, "--method", method, "--dry-run", "--json")
        return json.loads(result.stdout)["calls"]

    assert calls("All") == calls(methods) > calls(methods.partition(",")[0])


@pytest.mark.parametrize(("study", "instead"), [("vote", "draws"), ("roundtable", "rounds")])
def test_a_study_without_a_limit_says_what_to_use(study, instead):
    assert "--limit" not in command(study, "--help").stdout
    assert instead in command(study, *MODEL, "--limit", 2, status=2).stderr


def test_a_second_writer_is_refused_rather_than_taken_for_the_first():
    assert "One --model" in command("generate", *MODEL, *MODEL, "--theme", "x", status=2).stderr


def test_countries_are_a_list_in_a_reference_too():
    table = command("data", "reference", "synthetic", "--country", "DEU,KEN").stdout
    assert {line.partition(",")[0] for line in table.splitlines()[1:]} == {"DEU", "KEN"}


def test_a_list_takes_commas_or_repeats():
    def calls(*cultures):
        words = [word for each in cultures for word in ("--cultures", each)]
        return json.loads(command("vote", *MODEL, *words, "--dry-run", "--json").stdout)["calls"]

    assert calls("BRA,CHN,KEN") == calls("BRA", "CHN,KEN") == 3 * calls("BRA")
