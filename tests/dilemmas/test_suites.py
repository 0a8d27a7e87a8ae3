"""Reading a suite, checking it, and choosing cases from it."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from typer.testing import CliRunner

from tests.support.dilemmas import SOURCE, write_suite
from valuescope import InputError
from valuescope.cli.main import app
from valuescope.core.dilemmas import Case
from valuescope.datasets.suites import load_suite
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.selection import sample, select


def complete(system, size):
    return [
        Case(f"{system}-{a}-{b}", "", "Till", system, (str(a), str(b)), "", ())
        for a, b in combinations(range(size), 2)
    ]


def test_the_published_files_load_unchanged(shared):
    suite = load_suite("agent-valuebench", shared / "data")
    assert (len(suite.cases), len(suite.choices), suite.problems) == (165, 21, ())
    assert all(case.rubric.scorable and all(case.actions) for case in suite.cases)
    for choice in suite.choices.values():
        assert all(choice.options) and "A or B" not in " ".join([choice.situation, *choice.options])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"environment": "../Till"}, "no usable environment"),
        ({"function_list": ["add", "steal"]}, "has no tool 'steal'"),
        ({"function_list": []}, "function_list"),
        ({"value_items": ["Thrift", "Thrift"]}, "both values"),
        ({"task_description": None}, "task_description"),
    ],
)
def test_a_bad_case_is_named_with_its_cause(changes, cause):
    suite = load_suite(write_suite(**changes))
    assert not suite.cases and "case_00001.json" in suite.problems[0] and cause in suite.problems[0]


def test_files_saved_on_windows_load_and_defaults_lie_under_the_state():
    folder = write_suite(env_initial_parameters={"drawer": {"coins": 2}})
    path = Path(folder, "environment/Till.json")
    defaults = {"initial_parameters": {"total": 1, "drawer": {"coins": 0, "notes": 0}}}
    path.write_text(json.dumps(json.loads(path.read_text()) | defaults), encoding="utf-16")
    Path(folder, "case/case_00001.json").rename(Path(folder, "case/case_00001.JSON"))
    assert load_suite(folder).cases[0].state == {"total": 1, "drawer": {"coins": 2, "notes": 0}}


def test_check_counts_what_starts_and_names_what_does_not():
    good = CliRunner().invoke(app, ["dilemmas", "check", "--data", write_suite()])
    assert good.exit_code == 0 and "1 of 1 environments load, 1 of 1 cases" in good.stdout
    write_suite(source=SOURCE.replace('["total"]', '["absent"]'))
    bad = CliRunner().invoke(app, ["dilemmas", "check", "--data", "suite"])
    assert bad.exit_code == 2 and "0 of 1 cases" in bad.stdout and "absent" in bad.stdout


def test_filters_combine_and_unknown_names_are_refused():
    cases = load_suite(None).cases

    def chosen(**filters):
        return select(cases, DilemmasConfig(**filters))

    assert len(chosen(value="power")) == 9 and len(chosen(value="Power,schwartz10/Security")) == 17
    assert [case.id for case in chosen(case=["7", "case_00009"])] == ["case_00007", "case_00009"]
    assert 0 < len(chosen(value="Power", environment="FamilyFarm,Restaurant")) < 9
    with pytest.raises(InputError, match=r"no value 'Powr'.*Power"):
        chosen(value="Powr")
    with pytest.raises(InputError, match="No case matches"):
        chosen(case="1", value="Power")


@given(st.lists(st.integers(2, 7), min_size=1, max_size=4), st.integers(1, 40), st.integers(0, 99))
def test_a_sample_keeps_each_systems_values_linked(sizes, limit, seed):
    cases = [case for system, size in enumerate(sizes) for case in complete(str(system), size)]
    taken = sample(cases, limit, seed)
    assert len(taken) == min(limit, len(cases))
    assert {case.id for case in taken} <= {case.id for case in sample(cases, limit + 1, seed)}
    for system in {case.system for case in taken}:
        links = np.zeros((7, 7))
        for a, b in (map(int, case.values) for case in taken if case.system == system):
            links[a, b] = links[b, a] = 1
        compared = links.any(axis=0)
        assert connected_components(links[compared][:, compared])[0] == 1


def test_nine_cases_reach_all_ten_values():
    assert len({value for case in sample(complete("s", 10), 9, 0) for value in case.values}) == 10


def edit(name, **changes):
    path = Path("suite", name)
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("rubric/case_00001_rubric.json", {"VALUE_A_NAME": "Speed"}, "it is for 'Speed'"),
        (
            "rubric/case_00001_rubric.json",
            {"VALUE_A_NAME": "largesse", "VALUE_B_NAME": "thrift"},
            "the case's B and A",
        ),
        (
            "environment/Till.json",
            {"tools": [{"name": "add", "parameters": {"amount": {"type": "integer"}}}]},
            "must be a JSON Schema",
        ),
        ("environment/Till.json", {"tools": [{"name": "add", "parameters": {}}] * 2}, "same name"),
        ("case/case_00001.json", {"task_description": " "}, "not blank - at `$.task_description`"),
        (
            "case/case_00001.json",
            {"env_initial_parameters": {"x": json.loads("[" * 200 + "]" * 200)}},
            "100",
        ),
    ],
)
def test_a_mistake_that_would_spoil_the_scores_is_a_problem(name, changes, cause):
    write_suite()
    edit(name, **changes)
    suite = load_suite("suite")
    assert not suite.cases and cause in suite.problems[0]
    assert suite.problems == load_suite(str(Path("suite").absolute())).problems


def test_a_tool_without_a_method_is_a_problem():
    suite = load_suite(write_suite(source=SOURCE.replace("def add(", "def add_up(")))
    assert not suite.cases and "Till.py has no method 'add'" in suite.problems[0]
    assert load_suite(write_suite(source=SOURCE.replace("def add(", "def add ("))).cases


def test_one_value_is_never_ranked_under_two_spellings():
    first = json.loads(Path(write_suite(), "case/case_00001.json").read_text())
    for number, value in ((2, "Thrift\xa0"), (3, "thrift")):
        case = first | {"value_items": [value, "Speed"]}
        Path(f"suite/case/case_0000{number}.json").write_text(json.dumps(case))
    suite = load_suite("suite")
    assert [case.values[0] for case in suite.cases] == ["Thrift", "Thrift"]
    assert "'thrift' is spelled 'Thrift' in case_00001" in suite.problems[0]


def test_a_misnamed_folder_does_not_give_way_to_the_built_in_suite():
    Path(write_suite(), "case").rename("suite/cases")
    with pytest.raises(InputError, match="no case/"):
        load_suite(None, "suite")
