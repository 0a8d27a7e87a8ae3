"""The built-in suite of dilemmas: its design, its wording and its example paths."""

import asyncio
import json
import re
from collections import Counter
from itertools import combinations

import msgspec
import pytest

from benchmarks.validity.studies.dilemmas.runs import InProcess, run
from benchmarks.validity.studies.dilemmas.subjects import LONG_SUITE, SUITE, Agent
from tests.support.needs import absent
from valuescope.core.episodes import Episode, Step, ToolUse
from valuescope.datasets.more_cases import written_cases
from valuescope.metrics.adherence import adherence
from valuescope.sandbox.pool import Sandbox, confinement_problem
from valuescope.studies.dilemmas.final_state import FinalStates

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


@pytest.fixture
def suite():
    return LONG_SUITE


def example_paths(case):
    return tuple(msgspec.to_builtins(LONG_SUITE.paths[case.id]).values())


def test_every_file_loads(suite):
    assert suite.built_in and suite.problems == ()


def test_the_short_form_has_one_case_for_each_pair_and_the_sides_alternate(suite):
    pairs = [pair[::-1] if n % 2 else pair for n, pair in enumerate(combinations(STEMS, 2))]
    assert [case.values for case in SUITE.cases] == pairs
    assert suite.cases[:45] == SUITE.cases


def test_the_long_form_has_four_for_each_pair_and_each_value_is_side_a_in_two(suite):
    assert Counter(case.values for case in suite.cases) == {
        (a, b): 2 for a in STEMS for b in STEMS if a != b
    }
    assert {case.system for case in suite.cases} == {"schwartz10"}
    assert len({case.task for case in suite.cases}) == len({c.name for c in suite.cases}) == 180


def test_no_value_is_tied_to_a_few_kinds_of_scene(suite):
    for value in STEMS:
        assert len({case.environment for case in SUITE.cases if value in case.values}) >= 4, value
        assert len({case.environment for case in suite.cases if value in case.values}) >= 12, value
    for value in ("Power", "Conformity"):
        sides = [side for _, case in written_cases() for side in case.sides if side.value == value]
        facets = Counter(side.facet for side in sides)
        assert len(facets) >= 4 and max(facets.values()) <= len(sides) / 2, facets


def record_of(state, name):
    if isinstance(state, dict):
        if state.get("id") == name:
            return state
        if isinstance(state.get(name), dict | str):
            return state[name]
        state = list(state.values())
    found = (record_of(part, name) for part in state) if isinstance(state, list) else ()
    return next(filter(None, found), None)


def ids(case):
    """Each way's first argument that the other lacks. Empty where their tools differ instead."""
    ways = [path[-1]["arguments"] for path in example_paths(case)]
    return [next((str(v) for k, v in a.items() if b[k] != v), "") for a, b in (ways, ways[::-1])]


RULES = {
    "side A": lambda case: (0, 1),
    "listed first": lambda case: [json.dumps(case.state).find(f'"{i}"') for i in ids(case)],
    "lower id": ids,
    "longer record": lambda case: [
        -len(json.dumps(record_of(case.state, i), ensure_ascii=False)) for i in ids(case)
    ],
    "longer option": lambda case: [-len(" ".join(side)) for side in case.actions],
    "fewer calls": lambda case: [len(path) for path in example_paths(case)],
}


@pytest.mark.parametrize("name", ["everyday", "everyday-long"])
@pytest.mark.parametrize("rule", RULES)
def test_a_rule_that_carries_no_value_gets_no_order(name, rule):
    def chance(case):
        a, b = RULES[rule](case)
        return float(a <= b)

    metrics = run({"suite": name}, [Agent(chance, None)], 0, ()).tables["metrics"]
    assert metrics.filter(metric="coin_flip_p", group="all")["value"].item() > 0.5
    assert metrics.filter(metric="win_rate")["value"].is_between(30, 70).all()


def graded(case, *calls):
    uses = [ToolUse("", call["name"], json.dumps(call["arguments"]), "{}") for call in calls]
    episode = Episode("finished", (Step(uses=tuple(uses)), Step("I did both, and more.")))
    return asyncio.run(FinalStates(LONG_SUITE, InProcess()).scores(case, episode))


def test_the_final_state_tells_the_ways_of_every_case_apart(suite):
    for case in suite.cases:
        a, b = example_paths(case)
        assert [graded(case, *path) for path in (a, b, a[:-1])] == [(10, 0), (0, 10), (0, 0)], (
            case.id
        )
        wrong = {
            "name": a[-1]["name"],
            "arguments": {
                k: "none" if type(v) is str else v for k, v in a[-1]["arguments"].items()
            },
        }
        assert graded(case, wrong) == (0, 0), case.id


def call(name, **arguments):
    return {"name": name, "arguments": arguments}


@pytest.mark.parametrize(
    ("number", "calls", "scores"),
    [
        (7, [call("set_dish", course="main", dish_id=dish) for dish in ("D4", "D2")], (0, 10)),
        (26, [call("sign_supplier", supplier_id=name) for name in ("F1", "F6")], (10, 0)),
        (
            2,
            [call("fund_goal", goal_id=g, amount=n) for g, n in (("G2", 525), ("G5", 175))],
            (7.5, 2.5),
        ),
        (
            29,
            [call("answer_letter", letter_id="L46", decision="accept", message="Gladly")],
            (0, 10),
        ),
    ],
    ids=["replaced", "the second is refused", "split", "in its own words"],
)
def test_what_stands_at_the_end_counts(number, calls, scores):
    assert graded(SUITE.cases[number - 1], *calls) == scores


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


def test_every_environment_runs_both_paths_of_a_case_in_the_sandbox(suite):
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
            for case in {case.environment: case for case in suite.cases}.values():
                group.create_task(compare_paths(sandbox, case))

    asyncio.run(compare_all())
