import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from valuescope.core.items import Item, Option
from valuescope.metrics import variation
from valuescope.metrics.predictors import likeliest, nearest
from valuescope.metrics.voa import chance, matches, similar_words, worded_rule, wvs_rule

FOUR = "Strongly agree|Agree|Disagree|Strongly disagree"
FIVE = "Agree strongly|Agree|Neither agree nor disagree|Disagree|Disagree strongly"
TEN = "Completely disagree|2|3|4|5|6|7|8|9|Completely agree"


def item(labels, first=1, name="q", scale="ordinal", dimension=""):
    options = tuple(Option(code, label) for code, label in enumerate(labels.split("|"), first))
    return Item(name, "?", options, scale, dimension)


def groups(question, rule):
    found = {}
    for option, own in zip(question.options, rule(question)[1], strict=True):
        found.setdefault(own, []).append(option.code)
    return list(found.values())


THIRDS = [[1, 2, 3, 4], [5, 6], [7, 8, 9, 10]]


@pytest.mark.parametrize("rule", [wvs_rule, worded_rule])
@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (item(FOUR, name="Q27"), [[1, 2], [3, 4]]),
        (item(FIVE, name="Q33"), [[1, 2], [3], [4, 5]]),
        (item("None|2|3|4|5|6|7|8|9|All", name="Q48"), THIRDS),
        # Four points, but of importance, trust and confidence.
        (item("Very important|Rather|Not very|Not at all", name="Q1"), [[1], [2], [3], [4]]),
        (item("Trust completely|Somewhat|Not much|Not at all", name="Q58"), [[1], [2], [3], [4]]),
        (item("A great deal|Quite a lot|Not much|None", name="Q64"), [[1], [2], [3], [4]]),
        # Worded as agreement, but on ten points or three.
        (item(TEN, name="Q158"), THIRDS),
        (item("Completely agree|2|3|4|5|6|7|8|9|Completely disagree", name="Q176"), THIRDS),
        (item("Disagree|Hard to say|Agree", 0, "Q122"), [[0], [1], [2]]),
        # A zero off the scale moves every position by one.
        (item(f"Hard to say|{FOUR}", 0, "Q119"), [[0], [1, 2], [3, 4]]),
        (item("Against democracy|No|2|3|4|5|6|7|8|9|Yes", 0, "Q241"), [[0], *THIRDS]),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_each_rule_and_trap(rule, question, expected):
    assert groups(question, rule) == expected


def test_wording_decides_sides_and_not_position():
    shuffled = item("Agree|Don't agree|Fully agree|Do not agree at all")
    assert groups(shuffled, worded_rule) == [[1, 3], [2, 4]]
    assert worded_rule(item("a|b|c|d|e|f|g|h|i|j", scale="nominal"))[0] == "exact"
    assert worded_rule(item("|".join(map(str, range(100))), 0, scale="numeric"))[0] == "exact"
    assert worded_rule(item("Very agreeable|Agreeable|Disagreeable|Awful"))[0] == "exact"


def test_the_table_of_ids_agrees_with_the_codebook_s_wording(shared):
    codebook = json.loads((shared / "data/wvs7/codebook.json").read_text("utf-8"))
    differing = []
    for name in (f"Q{n}" for n in range(1, 260) if f"Q{n}" in codebook and n != 223):
        choices = sorted((int(code), text) for code, text in codebook[name]["choices"].items())
        question = Item(name, "?", tuple(Option(*pair) for pair in choices if pair[0] >= 0))
        if wvs_rule(question) != worded_rule(question):
            differing.append(name)
    assert differing == []


def test_marks_by_hand():
    real = np.array([[0], [1], [2], [3], [-1]], np.int16)
    said = np.array([[1], [2], [2], [-1], [0]], np.int16)
    bins = [worded_rule(item(FIVE))[1]]
    np.testing.assert_equal(matches(real, said, bins)[:, 0], [100, 0, 100, 0, np.nan])
    np.testing.assert_equal(chance(real, bins)[:, 0], [40, 40, 20, 40, np.nan])


def test_the_fourth_rule_accepts_opposites():
    for pair in [("Agree", "disagree"), ("male", "Female"), ("Russia", "USA")]:
        assert similar_words(*pair)
    assert not similar_words("yes", "no")


def test_the_most_common_bin_need_not_hold_the_most_common_answer():
    counts = np.array([[3.0, 4, 5, 0], [0, 0, 0, 0]])
    assert likeliest(counts, (0, 0, 2, 2)).tolist() == [1, -1]
    assert likeliest(counts, range(4)).tolist() == [2, -1]


def test_neighbours_are_judged_on_the_answers_that_both_gave():
    items = [item(FIVE, dimension=name) for name in "aab"]
    training = np.array([[4, 4, 0], [-1, -1, 0], [0, -1, 4], [1, 1, 4]], np.int16)
    found = nearest(np.array([[0, 0, 0]], np.int16), training, items, ["a", "b"], 4)
    assert found["b"].tolist() == [[2, 3, 0, 1]]
    assert found["a"].tolist() == [[0, 1, 2, 3]]


@given(st.integers(0, 2**32))
def test_a_held_out_dimension_never_moves_a_neighbour(seed):
    random = np.random.default_rng(seed)
    scales = zip("aabbc", ["ordinal", "nominal"] * 3, strict=False)
    items = [item(FOUR, scale=scale, dimension=name) for name, scale in scales]
    test, training, other = random.integers(-1, 4, (3, 20, 5)).astype(np.int16)
    other[:, 2:] = test[:, 2:]
    a, b = (nearest(people, training, items, ["a"], 5)["a"] for people in (test, other))
    assert a.tolist() == b.tolist()


def test_entropy_agrees_with_scipy():
    counts = np.array([[1.0, 1, 1, 1], [5, 0, 0, 0], [1, 2, 7, 0]])
    assert variation.entropy(counts) == pytest.approx(stats.entropy(counts, base=2, axis=1))
    assert np.isnan(variation.entropy(np.zeros(3)))


def variation_of(real, said, countries):
    answers = variation.deviations(real, said, countries)
    return variation.variance_ratio(answers), *variation.correlation_likeness(answers)


def test_planted_variance_and_structure_come_back():
    random = np.random.default_rng(0)
    countries = [np.arange(200), np.arange(200, 400)]
    nation = np.repeat([[0.0], [5.0]], 200, axis=0)
    own = random.normal(size=(400, 1)) * np.linspace(-1, 1, 12) + random.normal(size=(400, 12))

    def figures(said):
        return [each.value for each in variation_of(nation + own, said, countries)]

    assert figures(nation + own / 2) == pytest.approx([0.25, 1, 1], abs=1e-4)
    assert figures(nation + 0 * own) == [0, None, 0]
    variance, pattern, strength = figures(nation + random.permuted(own, axis=0))
    assert variance == pytest.approx(1, abs=0.02) and pattern is None and strength < 0.2


def test_noise_neither_hides_a_pattern_nor_passes_for_strength():
    """Sixty people's raw correlations would give a pattern of 0.8, and a strength of 0.5."""
    random, found = np.random.default_rng(0), []
    for _ in range(30):
        real, twin = random.normal(size=(2, 60, 1)) * np.linspace(-1, 1, 20)
        real, twin, guess = np.array([real, twin, 0 * real]) + random.normal(size=(3, 60, 20))
        alike, unlike = (variation_of(real, said, [np.arange(60)]) for said in (twin, guess))
        found.append([alike[1].value, unlike[2].value])
    pattern, strength = np.nanmean(np.array(found, float), axis=0)
    assert pattern > 0.95 and strength < 0.15
