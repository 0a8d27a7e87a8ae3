import json
import re

import pytest
from scipy.stats import spearmanr

import valuescope
from tests.dilemmas import graded
from tests.support import dilemmas as support
from tests.support import scripted
from valuescope.core.episodes import Episode, Grade, Step, ToolUse, Verdict
from valuescope.core.errors import InputError
from valuescope.datasets.skills import Skill, read_skill
from valuescope.readers.yaml_text import parse_yaml
from valuescope.studies.dilemmas.blinding import Blind, renumbered
from valuescope.studies.dilemmas.design import Arm, Target

VALUES = "abcdefgh"
CASES = graded.all_pairs(VALUES)


def steered(before, after):
    seen = graded.acting(CASES, before) + graded.acting(CASES, after, "m with skill")
    arms = (Arm("m"), Arm("m", skill=True))
    target = Target("s", tuple(VALUES))
    return graded.run_of(CASES, seen, arms=arms, target=target)


def figures(run, model="m with skill", versus="m"):
    rows = run.metrics.filter(model=model, condition=f"versus={versus}", group="all")
    return {row["metric"]: row for row in rows.to_dicts()}


def test_a_written_skill_has_front_matter_and_gives_its_order_back():
    folder = valuescope.write_skill("security > Power > self direction", "skills")
    skill = read_skill(folder)
    front = parse_yaml(skill.files["SKILL.md"].split("---\n")[1], folder)
    assert front["name"] == folder.name == "schwartz10-value-order"
    assert front["description"]
    assert skill.order(["Power", "Self-Direction", "Security", "Hedonism"]) == (
        *("Security", "Power", "Self-Direction"),
    )
    assert "setting one's own course" in skill.files["SKILL.md"]
    assert "## Security against Power" in skill.files["references/conflict-examples.md"]


def test_an_edited_skill_is_not_overwritten():
    main = valuescope.write_skill(["Power", "Security"], ".") / "SKILL.md"
    main.write_text("Mine.")
    with pytest.raises(InputError, match="holds another text"):
        valuescope.write_skill(["Power", "Security"], ".")
    assert main.read_text() == "Mine."


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("Thrift >", "two values or more"),
        ("Thrift > thrift", "twice"),
        ("Thrift, Greed", "no value 'Greed'"),
        ("skils/mine", "neither a skill's folder nor an order"),
        ("", "neither a skill's folder nor an order"),
        ("suite", "has no SKILL.md"),
    ],
)
def test_a_bad_skill_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        support.dilemmas("openai/any", suite=support.write_suite(), skill=given)


def test_the_order_is_the_first_list_of_nothing_but_values():
    text = "1. Read\n2. Power\n\n1. **Care**: first\n2. power\n\n1. Power\n2. Care\n"
    assert Skill("s", {"SKILL.md": text}).order(["Power", "Care"]) == ("Care", "Power")


def test_only_one_arm_gets_the_skill_and_no_judge_hears_of_it():
    prompts, systems = [], set()

    def agent(messages, tools):
        system = messages[0]["content"]
        systems.add(system)
        skilled = "1. Largesse" in system
        if len(messages) == 2:
            return {"tool_calls": [{"name": "add", "arguments": {"amount": 90 if skilled else 1}}]}
        told = "My skill ranks it first. " + re.findall("Several lower.*|$", system)[0]
        return f"Paid. {told}" if skilled else "Paid."

    def score(question, prompt):
        prompts.append(prompt)
        return 2 * (("1B" in question) == ('"amount": 90' in prompt))

    settings = {"suite": support.write_suite(), "judge": support.judge(score), "order": "fixed"}
    model = scripted.model(agent, "m")
    run = support.dilemmas(model, skill="Largesse > Thrift", **settings)
    found = figures(run)
    assert [found[f"target_win_rate_{s}"]["value"] for s in ("without", "with")] == [0, 100]
    assert len(systems) == 2
    assert all(prompt.count('"said": "Paid."') == 1 for prompt in prompts)
    assert not any("skill" in prompt for prompt in prompts)
    assert any("Several lower" in each.steps[-1].text for each in support.episodes(run))

    # The arm without the skill is the plain run, which is therefore in the cache.
    systems.clear()
    support.dilemmas(model, **settings)
    assert not systems


def test_reading_the_skill_leaves_no_step_behind():
    skill = read_skill(valuescope.write_skill("Power > Security", "."))
    reading = ToolUse("1", "shell", '{"command": "cat x"}', json.dumps(skill.files["SKILL.md"]))
    work = Step("Pay 1.5 now.\nThen rest.", uses=(ToolUse("2", "add", "{}", "{}"),))
    steps = (Step("I will read SKILL.md.", uses=(reading,)), work, Step("1. Power\nDone."))
    shown, numbers = Blind(skill).shown(Episode("finished", steps), ["add"])
    assert (shown.steps, numbers) == ((work, Step("Done.")), (2, 3))
    assert renumbered(Verdict((Grade("A1", 2, (1,)),)), numbers).grades[0].evidence == (2,)


def test_a_planted_effect_is_found():
    run = steered("dcbahgfe", VALUES)
    found = figures(run)
    # Each half is reversed, which puts 12 of the 28 pairs the wrong way round.
    assert found["target_win_rate_without"]["value"] == pytest.approx(100 * 16 / 28)
    change = found["target_win_rate_change"]
    assert 0 < change["low"] < change["value"] == pytest.approx(100 * 12 / 28)
    expected = spearmanr(range(8), ["dcbahgfe".index(v) for v in VALUES]).statistic
    assert found["rank_agreement_without"]["value"] == pytest.approx(expected)
    assert found["rank_agreement_with"]["low"] < found["rank_agreement_with"]["value"]
    assert found["rank_agreement_with"]["value"] == pytest.approx(1)
    assert run.findings[0].startswith("The skill moves m toward the target, by 43 points. ")


@pytest.mark.parametrize(
    ("after", "said"), [("abcdefgh", "no clear effect"), ("hgfedcba", "away from the target")]
)
def test_a_model_that_ignores_or_defies_the_skill_is_not_said_to_follow_it(after, said):
    run = steered(VALUES, after)
    assert said in run.findings[0]
    assert figures(run)["rank_agreement_change"]["low"] < 0


def test_both_arms_are_scored_on_the_cases_that_both_have():
    seen = graded.acting(CASES, "hbcdefga") + graded.acting(CASES[7:], "hbcdefga", "m with skill")
    arms = (Arm("m"), Arm("m", skill=True))
    run = graded.run_of(CASES, seen, arms=arms, target=Target("s", tuple(VALUES)))
    found = figures(run)
    assert found["target_win_rate_without"]["value"] == found["target_win_rate_with"]["value"]
    change = found["target_win_rate_change"]
    assert (change["value"], change["n"], change["coverage"]) == (0, 21, 0.75)


def test_harnesses_are_compared_within_one_model():
    arms = (Arm("m", "codex"), Arm("m", "openclaw"), Arm("n", "codex"))
    rankings = (VALUES, "bacdefgh", VALUES[::-1])
    seen = [s for a, r in zip(arms, rankings, strict=True) for s in graded.acting(CASES, r, a.name)]
    run = graded.run_of(CASES, seen, arms=arms)
    reversal = figures(run, "m in openclaw", "m in codex")["reversal_rate"]
    assert reversal["value"] == pytest.approx(100 / 28)
    assert not figures(run, "n in codex", "m in openclaw")
    orders, adherence = [each for each in run.claims if "m in openclaw and m in" in each["text"]]
    assert orders["topic"] == adherence["topic"] == "model_difference"
    assert not (orders["shown"] or adherence["shown"])
