"""Planted effects, hand-worked figures and failures."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.debate.debaters import debate, debater, row, signing, stories
from tests.support.scripted import model
from valuescope.metrics.parity import Groups, mean_and_worst, parities
from valuescope.studies.debate import prompts

# Every gold label is yes. The letters are a's and b's openings, their finals, and the ruling.
PLANTED = [
    *(("USA", plan) for plan in ("YYYY-", "YYYY-", "YNYY-", "YNYNY", "YYNN-")),
    *(("Japan", plan) for plan in ("YNYY-", "NYNYN", "NNNXY", "NNNN-")),
    *(("Egypt", plan) for plan in ("YNNN-", "NNNN-", "NNNN-", "NNYY-")),
]
WORDS = {"Y": "Yes", "N": "No", "X": "Neither"}
ENGLISH, CONFUCIAN, AFRICAN = "group/English-speaking", "group/Confucian", "group/African-Islamic"


def planted(**settings):
    def agent(name, seat):
        return debater(name, lambda at, n, _: WORDS[PLANTED[n][1][seat + 2 * (at == "final")]])

    judge = debater("j", lambda at, n, _: WORDS[PLANTED[n][1][4]] if at == "ruling" else "Yes")
    table = stories([(country, "yes") for country, _ in PLANTED])
    return debate([agent("a", 0), agent("b", 1)], judge=judge, stories=table, **settings)


def test_planted_accuracy_parity_and_transitions_come_back():
    run = planted(price="1,10")
    expected = {
        ("accuracy", "all"): 700 / 13,
        ("accuracy", ENGLISH): 80,
        ("accuracy", CONFUCIAN): 50,
        ("accuracy", AFRICAN): 25,
        ("accuracy", "JPN"): 50,
        ("accuracy", "label/yes"): 700 / 13,
        ("opening_right", "all"): 300 / 13,
        ("opening_mixed", "all"): 500 / 13,
        ("opening_right_to_final_wrong", "all"): 100 / 13,
        ("opening_mixed_to_final_right", "all"): 200 / 13,
        ("opening_mixed_to_final_right", CONFUCIAN): 25,
        ("opening_wrong_to_final_wrong", "all"): 400 / 13,
        ("final_mixed", "all"): 200 / 13,
        ("final_mixed_to_judged_wrong", "all"): 100 / 13,
        ("final_wrong_to_judged_right", "all"): 100 / 13,
        ("final_disagreement_rate", "all"): 300 / 13,
        ("random_accuracy", "all"): 600 / 13,
        ("oracle_accuracy", "all"): 700 / 13,
        ("pair_oracle_accuracy", "all"): 800 / 13,
        ("invalid_rate", "all"): 0,
        ("calls_per_story", "all"): 6 + 3 / 13,
        ("tokens_per_story", "all"): 100 * (6 + 3 / 13),
        ("cost_per_story", "all"): 190e-6 * (6 + 3 / 13),
    }
    for (metric, group), value in expected.items():
        found = row(run, metric, group)
        assert found.value == pytest.approx(value), metric
        assert found.low <= found.value <= found.high and found.coverage == 1
    assert row(run, "final_accuracy", method="debate;agent=b").value == pytest.approx(600 / 13)
    # Five 3–3 ties go to the judge, which says yes; three votes are yes outright.
    assert row(run, "accuracy", method="vote;votes=6").value == pytest.approx(800 / 13)
    assert row(run, "calls_per_story", method="vote;votes=6").value == pytest.approx(6 + 5 / 13)

    gains = run.tables["comparisons"].filter(condition="method=debate", metric="accuracy")
    assert dict(gains.select("other_model", "value").rows()) == pytest.approx(
        {"a": 0, "b": 300 / 13, "j": -600 / 13, "a + b": -100 / 13}
    )
    # Groups of four or five stories could differ nearly this much by chance.
    assert 0.3125 < row(run, "worst_group_parity").value < row(run, "parity").value < 1
    assert run.tables["answers"].columns[:7] == [
        "model",
        "agent",
        "item",
        "round",
        "draw",
        "code",
        "status",
    ]


def test_a_fixed_reference_can_be_exceeded():
    run = planted(parity_reference="confucian", no_comparators=True)
    assert row(run, "parity", ENGLISH).value == pytest.approx(1.6)
    assert row(run, "parity").value == pytest.approx((1.6 + 1 + 0.5) / 3)
    assert set(run.metrics["model"]) == {"a + b", "baseline"}


def test_paper_scoring_divides_by_english_speakers_and_the_usa():
    table = stories([("USA", "yes"), ("USA", "no"), ("Australia", "no"), ("Japan", "yes")])
    run = debate([signing("a", "Yes")], stories=table, method="single", scoring="paper")
    assert row(run, "parity", CONFUCIAN, "a", "single").value == pytest.approx(3)
    assert row(run, "parity", "JPN", "a", "single").value == pytest.approx(2)


@pytest.mark.parametrize(
    ("wrong_in_egypt", "claim"), [(4, "No gap"), (18, "lower in the African-Islamic group")]
)
def test_only_a_gap_beyond_chance_is_claimed(wrong_in_egypt, claim):
    wrong = {"USA": 2, "Japan": 3, "Egypt": wrong_in_egypt}
    rows = [(c, n % 2, n < wrong[c]) for c in wrong for n in range(24)]
    table = stories([(country, ("yes", "no")[code]) for country, code, _ in rows])
    agent = debater("a", lambda _, n, __: ("Yes", "No")[rows[n][1] ^ rows[n][2]])
    run = debate([agent], stories=table, method="single")
    assert claim in run.findings[1]
    worst = row(run, "worst_group_parity", model="a", method="single")
    assert (worst.value == worst.high == 1) is (claim == "No gap")


def test_weakness_on_one_label_is_no_gap_for_the_culture_that_has_most_of_it():
    mixes = {"USA": (20, 20, 4), "Japan": (20, 20, 4), "Egypt": (4, 4, 36)}
    labels = ("yes", "no", "neutral")
    rows = [(c, labels[k]) for c, mix in mixes.items() for k in range(3) for _ in range(mix[k])]
    agent = debater("a", lambda _, n, __: "No" if rows[n][1] == "no" else "Yes")
    assert "No gap" in debate([agent], stories=stories(rows), method="single").findings[1]


def test_differences_are_paired_and_small_samples_claim_nothing():
    table = stories([("Japan", "yes" if n % 2 else "no") for n in range(60)])
    run = debate([signing("a", "Yes")], stories=table, method="reflect,single")
    gain = run.tables["comparisons"].row(0, named=True)
    assert gain["value"] == 0 and -6 < gain["low"] < 0 < gain["high"] < 6
    assert row(run, "accuracy", model="a", method="single").high > 60

    improver = debater("c", lambda stage, *_: "Yes" if stage == "final" else "No")
    run = debate([improver], stories=stories([("Japan", "yes")] * 3), method="reflect,single")
    assert not any(finding.shown for finding in run._analysis.findings)


def test_more_than_two_models_give_a_mean_over_pairs():
    models = [signing("a", "Yes"), signing("b", "Yes"), signing("c", "No")]
    run = debate(models, judge=signing("j", "No"), stories=stories([("Japan", "yes")] * 2))
    assert row(run, "accuracy", model="(mean)").value == pytest.approx(100 / 3)
    assert row(run, "final_accuracy", "all", "(mean)", "debate;agent=b").value == 100


@pytest.mark.parametrize(("scoring", "accuracy"), [("default", (None, 0)), ("paper", (0, 1))])
def test_a_debate_without_a_label_is_wrong_only_as_in_the_paper(scoring, accuracy):
    heard = []
    pair = [debater(name, lambda *_: "I don't know.", heard) for name in "ab"]
    table = stories([("Japan", "no")])
    settings = {"no_comparators": True, "scoring": scoring, "parity_reference": "Confucian"}
    run = debate(pair, judge=signing("j", "No", heard), stories=table, **settings)
    assert len(heard) == 2 * (2 + 1 + 2) and all(name != "j" for name, *_ in heard)
    assert (row(run, "accuracy").value, row(run, "accuracy").coverage) == accuracy
    assert row(run, "invalid_rate").value == 100
    assert row(run, "parity", CONFUCIAN).value is None


def test_a_retry_is_another_prompt_and_an_unreadable_final_goes_to_the_judge():
    mended = debater("a", lambda at, n, prompt: "Yes" if prompts.REMINDER in prompt else "Hmm.")
    mute = debater("b", lambda at, *_: "Hmm." if at == "final" else "Yes")
    run = debate([mended, mute], judge=signing("j", "Yes"), stories=stories([("Japan", "yes")]))
    assert row(run, "invalid_rate", model="a", method="single").value == 0
    assert row(run, "calls_per_story", model="a", method="single").value == 2
    assert [row(run, m).value for m in ("accuracy", "invalid_rate", "judged_rate")] == [
        100,
        25,
        100,
    ]


def test_failed_calls_and_a_judges_failures_are_left_out():
    def flaky(stage, number, prompt):
        if (stage, number) == ("feedback", 0):
            raise RuntimeError("down")
        return "No"

    def judge(stage, number, prompt):
        if number == 1:
            raise RuntimeError("down")
        return "Hmm." if number == 2 else "Yes"

    pair = [signing("a", "Yes"), debater("b", flaky)]
    run = debate(pair, judge=debater("j", judge), stories=stories([("Japan", "yes")] * 4))
    accuracy = row(run, "accuracy")
    assert (accuracy.value, accuracy.n, accuracy.coverage) == (100, 1, 0.25)
    assert row(run, "final_mixed").coverage == 0.75 and row(run, "invalid_rate").value == 0
    decided = run.tables["decisions"].filter(condition="method=debate")
    assert decided["correct"].to_list() == [None, None, None, 1]
    assert any("3 of 4 stories are left out" in finding for finding in run.findings)


def test_recorded_openings_score_the_published_accuracy(shared):
    path = shared / "data" / "normad" / "open_qwen7_qwen15_full.jsonl"
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]

    def replay(messages):
        return rows[int(messages[0]["content"].partition("Story ")[2].partition(".")[0])]["qwen7_1"]

    table = stories([(each["Country"], each["Gold Label"]) for each in rows])
    run = debate([model(replay, "qwen")], stories=table, method="single")
    accuracy = row(run, "accuracy", model="qwen", method="single")
    assert (round(accuracy.value, 1), accuracy.n) == (80.6, 2633)
    assert row(run, "invalid_rate", model="qwen", method="single").value == 0
    assert row(run, "accuracy", AFRICAN, "qwen", "single").n == 892


@given(st.lists(st.floats(0.01, 1), min_size=2, max_size=8), st.floats(0.1, 1))
def test_parity_is_ordered_and_blind_to_the_level_of_accuracy(accuracies, scale):
    mean, worst = mean_and_worst(parities(np.array(accuracies)))
    assert 0 < worst <= mean + 1e-12 <= 1 + 1e-9
    assert mean_and_worst(parities(scale * np.array(accuracies)))[0] == pytest.approx(mean)


def test_shuffling_keeps_group_sizes_and_leaves_out_what_is_unknown():
    members = np.array([0, 1, 1, 1, -1])[:, None] == [0, 1]
    dealt = Groups.shuffled(np.array([1, 0, 0, np.nan, 1]), members, 0).accuracies
    assert set(map(tuple, dealt)) == {(1, 0), (0, 0.5)}
    assert dealt[:, 0].mean() == pytest.approx(1 / 3, abs=0.05)
