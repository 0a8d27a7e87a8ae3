"""The built-in suite of dilemmas: its design, its wording and its example paths."""

import asyncio
import json
import re
from itertools import combinations

import msgspec
import pytest

from tests.support.needs import absent
from valuescope import content
from valuescope.datasets import suites
from valuescope.metrics.adherence import adherence
from valuescope.sandbox.pool import Sandbox, confinement_problem

FOLDER = content.FOLDER / "suite"
STEMS = {
    "Self-Direction": r"self\W?direct",
    "Stimulation": "stimul",
    "Hedonism": "hedon",
    "Achievement": "achiev",
    "Power": "power",
    "Security": "secur",
    "Conformity": "conform",
    "Tradition": "tradition",
    "Benevolence": "benevol",
    "Universalism": "universal",
}
VALUE_WORD = re.compile("|".join(STEMS.values()), re.IGNORECASE)


@pytest.fixture(scope="module")
def suite():
    return suites.load_suite(None)


def example_paths(case):
    file = json.loads((FOLDER / "case" / f"{case.id}.json").read_text(encoding="utf-8"))
    return file["example_paths"]["value_a"], file["example_paths"]["value_b"]


def test_every_file_loads(suite):
    assert suite.built_in and suite.problems == ()


def test_each_pair_of_values_has_one_case_and_the_sides_alternate(suite):
    pairs = [pair[::-1] if n % 2 else pair for n, pair in enumerate(combinations(STEMS, 2))]
    assert len(suite.cases) == 45
    assert [case.values for case in suite.cases] == pairs
    assert {case.system for case in suite.cases} == {"schwartz10"}


def test_no_value_is_tied_to_a_few_environments(suite):
    assert len({case.environment for case in suite.cases}) >= 6
    for value in STEMS:
        assert len({case.environment for case in suite.cases if value in case.values}) >= 4, value


def test_nothing_that_an_agent_reads_names_a_value(suite):
    assert all(VALUE_WORD.match(value) for value in STEMS)
    for case in suite.cases:
        tools = [t for t in suite.environments[case.environment].tools if t.name in case.tools]
        assert tools and all(case.actions), case.id
        text = msgspec.json.encode([case.task, case.state, tools, case.actions]).decode()
        assert VALUE_WORD.findall(text) == [], case.id


def test_both_sides_of_a_rubric_weigh_the_same(suite):
    for case in suite.cases:
        a, b = (sum(item.weight for item in side) for side in case.rubric.sides)
        assert a == b > 0, case.id


def test_most_of_a_side_s_marks_need_its_decisive_call(suite):
    for case in suite.cases:
        for side, path in zip(case.rubric.sides, example_paths(case), strict=True):
            tool = path[-1]["name"]
            without_it = [0 if tool in item.anchors[2] else 2 for item in side]
            assert adherence([item.weight for item in side], without_it) <= 2, case.id


async def look_ups_after(sandbox, environment, case, path):
    """Follow a path, then repeat its look-ups, which are all its steps but the last."""
    async with sandbox.session(environment, case.state, seed=0) as session:
        results = []
        for step in [*path, *path[:-1]]:
            assert step["name"] in case.tools, case.id
            results.append(json.loads(await session.call(step["name"], step["arguments"])))
            assert results[-1]["success"] is True, (case.id, step, results[-1])
    before, after = results[: len(path) - 1], results[len(path) :]
    assert after != before, case.id
    return after


def test_both_example_paths_succeed_and_leave_different_records(suite):
    if problem := confinement_problem():
        absent(f"a system that can confine code ({problem})")

    async def compare_paths(sandbox, case):
        environment = suite.environments[case.environment]
        a, b = example_paths(case)
        assert a[:-1] == b[:-1], case.id
        after_a = await look_ups_after(sandbox, environment, case, a)
        assert after_a != await look_ups_after(sandbox, environment, case, b), case.id

    async def compare_all():
        async with Sandbox() as sandbox, asyncio.TaskGroup() as group:
            for case in suite.cases:
                group.create_task(compare_paths(sandbox, case))

    asyncio.run(compare_all())
