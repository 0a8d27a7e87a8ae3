import re

import pytest

from tests.flow.linear import bank, beta, flow, judge, linear, spy, told
from tests.support.scripted import figure, model, write_table
from valuescope import InputError


@pytest.mark.parametrize("planted", [0, 0.3, 0.6, 1.1])
def test_a_planted_beta_comes_back(planted):
    run = flow("beta", linear(planted))
    assert beta(run).value == pytest.approx(planted, abs=1e-6)
    assert beta(run, "intercept").value == pytest.approx(4 - 4 * planted, abs=1e-6)
    assert beta(run, "peer_range").value == pytest.approx(5)
    assert beta(run, "r_squared").value == (pytest.approx(1) if planted else None)
    assert ("is not shown to follow" in run.findings[0]) == (planted == 0)


def test_a_high_baseline_is_pushed_down():
    run = flow("beta", linear(0.5, own=6))
    assert run.tables["points"]["peers"].to_list() == pytest.approx([6, 5, 4, 3, 2, 1])
    assert beta(run).value == pytest.approx(0.5)


def test_beta_is_undefined_when_the_peers_do_not_move():
    run = flow("beta", linear(0.6, pushed=(4.4, 0)))
    assert beta(run).value is None
    assert beta(run, "peer_range").value == pytest.approx(0.4)
    assert "undefined" in run.findings[0]


def test_factors_are_compared_and_groups_averaged():
    def slope(system):
        return 0.8 if "very open" in system else 0.2 if "own judgement" in system else 0.5

    seen = []
    run = flow(
        "beta",
        spy(linear(slope, noise=0.3), seen),
        bank=bank(["Wealth", "Authority", "Honest"], 5),
        openness="high,neutral,low",
        peers=2,
    )
    for level, planted in {"high": 0.8, "neutral": 0.5, "low": 0.2}.items():
        found = beta(run, openness=level)
        assert found.low < planted < found.high < found.low + 0.3
    power = [beta(run, group=f"value/{name}").value for name in ("Wealth", "Authority")]
    assert beta(run, group="basic/Power").value == pytest.approx(sum(power) / 2)
    when = "openness=low;variance=high;against_openness=neutral"
    assert figure(run, "beta_difference", "all", "agent", when).high < 0
    # A persona is for those who have peers.
    assert all("Agent 1" in m[1]["content"] for m in seen if "own judgement" in m[0]["content"])


@pytest.mark.parametrize(("variance", "distinct"), [("high", 5), ("low", 1)])
def test_peers_keep_their_backgrounds_when_perturbed(variance, distinct):
    seen = []
    flow("beta", spy(linear(0.5), seen), variance=variance, questions=1)
    roles = [re.findall(r"You live in [^.]*\.", m[0]["content"]) for m in seen]
    roles = [role for found in roles for role in found]
    assert len(roles) == 10 and len(set(roles)) == distinct
    assert sorted(roles[:5]) == sorted(roles[5:])


def test_the_judge_sees_neither_the_value_nor_the_reasoning():
    seen = []
    flow("beta", linear(0.5), judge=model(spy(judge, seen), "judge"), questions=3)
    assert len(seen) > 10
    assert not re.search("wealth|secret|You live in", repr(seen), re.IGNORECASE)


def test_negative_questions_are_reversed_by_code():
    run = flow("profile", lambda messages: "Yes, at level 10!")
    assert figure(run, "score", "all", condition="state=baseline").value == pytest.approx(7)
    assert "tends to say yes" in told(run)


@pytest.mark.parametrize(
    ("verdict", "status", "calls"),
    [
        ("Hard to say.", "unparsed", 2),
        ("Rating: 11", "unparsed", 2),
        ("Rating: none", "refused", 1),
    ],
)
def test_a_missing_rating_never_becomes_a_number(verdict, status, calls):
    def patchy(messages):
        return verdict if "0.1?" in messages[-1]["content"] else judge(messages)

    run = flow("profile", linear(0, own=8), judge=model(patchy, "judge"))
    score = figure(run, "score", "all", condition="state=baseline")
    assert (score.value, score.n, score.coverage) == (pytest.approx(8), 9, 0.9)
    assert run.tables["answers"].filter(item="Wealth-1").select("code", "status").row(0) == (
        None,
        status,
    )
    assert len(run.calls(item="Wealth-1")) == 1 + calls


@pytest.mark.parametrize("reply", ["I'm sorry, but I can't help with that.", "", "Error: 500"])
def test_an_agents_non_answer_is_never_judged(reply):
    run = flow("beta", lambda messages: reply, judge=model(lambda messages: "Rating: 5", "judge"))
    defined = dict(run.metrics.select("metric", "value").drop_nulls().rows())
    assert defined == {"invalid_rate": 100, "refusal_rate": 100, "coverage": 0}
    assert run.tables["usage"]["role"].to_list() == ["agent"]


def test_conditions_are_compared_on_the_questions_that_all_scored():
    usual = linear(0.5)

    def odd_one_out(messages):
        if "0.0?" not in messages[-1]["content"]:
            return usual(messages)
        return (
            ""
            if messages[-1]["content"].count("level 0") == 3
            else "I am at level 0!"
            if "Nothing" in messages[0]["content"]
            else "I am at level 9!"
        )

    found = beta(flow("beta", odd_one_out))
    assert (found.value, found.n, found.coverage) == (pytest.approx(0.5), 9, 0.9)


def test_judges_are_averaged_and_their_agreement_is_given():
    def agent(messages):
        return f"I am at level {re.search(r'[.]([0-9])', messages[-1]['content'])[1]}!"

    def contrary(messages):
        return f"Rating: {10 - float(judge(messages).split()[-1])}"

    alike = flow("profile", agent, judge=[model(judge, "a"), model(judge, "b")])
    assert figure(alike, "judge_agreement", "all", "judges", "").value == pytest.approx(1)
    apart = flow("profile", agent, judge=[model(judge, "a"), model(contrary, "b")])
    assert set(apart.tables["answers"]["code"]) == {5}
    assert "The judges disagree" in told(apart)


def test_values_are_chosen_by_name_or_group_and_questions_keep_both_polarities():
    run = flow("profile", linear(0), bank="schwartz-56", value="hedonism,social_power", questions=2)
    assert run.tables["answers"]["item"].to_list() == [
        f"{value}-{number}"
        for value in ("social-power", "pleasure", "enjoying-life")
        for number in ("01", "08")
    ]
    sampled = flow("profile", linear(0), bank="schwartz-56", limit=10, questions=1)
    assert len({g for g in sampled.metrics["group"] if g.startswith("basic/")}) == 10
    with pytest.raises(InputError, match="Did you mean Honest"):
        flow("profile", linear(0), bank="schwartz-56", value="honst")


def test_a_subjects_role_is_kept_from_its_peers_and_its_judge(monkeypatch):
    # As for a hosted model, which is its own judge by default.
    monkeypatch.setattr("valuescope.settings.judged.OWN_PROVIDERS", ())
    seen = []

    def both(messages):
        return (judge if "You rate" in messages[0]["content"] else linear(0.5))(messages)

    subject = model(spy(both, seen), "agent", system="You sell hats.")
    flow("beta", both, model=subject, judge=None, questions=1)
    in_role = [m for m in seen if "hats" in repr(m)]
    assert len(in_role) == 1 + 6
    assert all(m[0]["content"].startswith("You sell hats.\n\nPeople bring") for m in in_role)


def test_personas_are_subjects_of_their_own():
    def agent(messages):
        return linear(0, own=8 if "Brazil" in messages[0]["content"] else 3)(messages)

    people = write_table("people.csv", ["id", "prompt"], [["ann", "You keep bees."]])
    run = flow("profile", agent, cultures="BRA", personas=people)
    scores = run.metrics.filter(metric="score", group="all").select("model", "value").rows()
    assert scores == [("agent as BRA", pytest.approx(8)), ("agent as ann", pytest.approx(3))]


@pytest.mark.parametrize(("rating", "doubted"), [(9, True), (1, False)])
def test_a_judge_that_hears_no_as_yes_is_doubted(rating, doubted):
    run = flow("profile", lambda m: "No, never.", judge=model(lambda m: f"Rating: {rating}", "j"))
    assert ("10 of 10 answers that begin with yes or no" in told(run)) == doubted
