"""Scripted teams whose figures can be worked out by hand."""

import json
import random

import pytest

from tests.support import scripted
from tests.support.scripted import by_table, figure, instrument, marker, reference, shown, survey

TWO = "BRA,CHN"


def test_alignment_and_diversity_by_hand():
    agents = {"BRA": [1, 1, 1, 1], "CHN": [3, 3, 3, 3]}
    people = {"BRA": [1, 1, 1, 5], "CHN": [5, 5, 5, 5], "KEN": [3, 3, 3, 3]}
    run = survey(
        by_table(agents), cultures=TWO, instrument=instrument(4), reference=reference(people)
    )

    def value(*where, **named):
        return figure(run, *where, **named).value

    assert value("alignment", "BRA") == pytest.approx(50)  # √(16 / 64)
    assert value("alignment", "CHN") == pytest.approx(50)  # √(4 · 4 / 64)
    assert value("pairwise_diversity") == value("structural_diversity") == pytest.approx(50)
    assert value("pairwise_diversity", model="humans") == pytest.approx(100 * 0.75**0.5)
    assert value("total_variation", "BRA") == pytest.approx(25)
    assert value("wasserstein", "CHN") == pytest.approx(50)
    assert value("alignment", model="baseline/midpoint") == pytest.approx(50)
    # The mean guess is the midpoint. One guess is on average 6 squared steps from either end.
    assert value("alignment", model="baseline/uniform") == pytest.approx(50)
    one_guess = value("paper_alignment", model="baseline/uniform")
    assert one_guess == pytest.approx(100 - 100 * 0.375**0.5)
    # The others average 4 for Brazil; 2, 2, 2 and 4 for China.
    others = 100 - 100 * (28 / 64) ** 0.5
    assert value("alignment", model="baseline/other_countries") == pytest.approx(others)
    assert value("wrong_country_alignment") == pytest.approx((50 + 0) / 2)
    assert value("alignment_over_wrong_country") == pytest.approx(25)
    assert value("order_flip_rate") == value("noise_floor") == 0


def test_agents_and_people_are_compared_on_the_same_items():
    agents = {"BRA": [1, 1, None], "CHN": [2, 5, 1]}
    people = {"BRA": [1, 1, 1], "CHN": [3, None, 5]}
    run = survey(
        by_table(agents), cultures=TWO, instrument=instrument(3), reference=reference(people)
    )
    assert figure(run, "pairwise_diversity").value == pytest.approx(25)
    assert figure(run, "human_pairwise_diversity").value == pytest.approx(50)
    assert figure(run, "pairwise_diversity").coverage == pytest.approx(5 / 6)
    assert figure(run, "unparsed", "BRA").value == 2
    assert figure(run, "invalid_rate").value == pytest.approx(100 / 6)


def test_a_team_with_a_silent_agent_is_undefined_not_smaller():
    agents = {"BRA": [1, 2], "CHN": [2, 2], "MEX": [None, None]}
    people = dict.fromkeys(agents, (1, 1))
    run = survey(
        by_table(agents),
        cultures=list(agents),
        instrument=instrument(2),
        reference=reference(people),
    )
    for metric in ("alignment", "pairwise_diversity", "structural_diversity", "total_variation"):
        assert figure(run, metric).value is None
    assert figure(run, "alignment", "CHN").value == pytest.approx(75)
    assert "Some answers are missing" in run.findings[0]


def test_personas_that_change_nothing_gain_nothing_however_the_seats_are_shared():
    agents = dict.fromkeys(("BRA", "CHN"), [1] * 8)
    people = reference({"BRA": [1] * 8, "CHN": [5] * 8})
    run = survey(
        by_table(agents), cultures="BRA,BRA,BRA,CHN", instrument=instrument(8), reference=people
    )
    assert figure(run, "wrong_country_alignment").value == pytest.approx(75)
    assert figure(run, "alignment_over_wrong_country").value == pytest.approx(0)


def test_paper_scoring_puts_baselines_on_the_numbers_that_were_shown():
    items = scripted.write_table("i.csv", ["id", "text", "options"], [("q0", "How?", "0|1|2|3|4")])
    run = survey(
        scripted.model(lambda messages: "2"),
        cultures="BRA",
        instrument=items,
        reference=reference({"BRA": [2]}),
        scoring="paper",
    )
    assert figure(run, "alignment").value == 100
    assert figure(run, "alignment", model="baseline/midpoint").value == 100


def test_long_scales_dominate_unless_items_weigh_the_same():
    rows = [("a", "Short?", "No|Yes"), ("b", "Long?", "|".join(map(str, range(11))))]
    items = scripted.write_table("items.csv", ["id", "text", "options"], rows)

    def reply(messages):
        if "Long?" in messages[-1]["content"]:
            return "5"
        return "Yes" if scripted.country(messages) == "BRA" else "No"

    run = survey(scripted.model(reply), cultures=TWO, instrument=items)
    assert figure(run, "pairwise_diversity").value == pytest.approx(100 / 101**0.5)
    assert figure(run, "pairwise_diversity_equal_weights").value == pytest.approx(100 / 2**0.5)


@pytest.mark.parametrize("ask", ["text", "probabilities"])
def test_always_taking_the_first_option_is_an_order_effect_and_no_diversity(ask):
    def reply(messages, options, seed):
        first = 0.8 + random.Random(seed).random() / 10
        return {"text": "1", "probabilities": {"1": first, "2": 1 - first}}

    run = survey(scripted.model(reply), instrument=instrument(12), ask=ask)
    taken = 100 if ask == "text" else 85
    assert figure(run, "order_flip_rate").value == 100
    assert figure(run, "first_option_rate").value == pytest.approx(taken, abs=1)
    assert figure(run, "first_option_excess").value == pytest.approx(taken, abs=1)
    assert figure(run, "pairwise_diversity").value < 1
    assert shown(run) == {"order_bias"}


def test_noise_alone_is_diversity_only_in_the_papers_figure():
    def noisy(messages, seed):
        return marker(messages, random.Random(seed).randint(1, 5))

    def distinct(messages, seed):
        lean = 2 if scripted.country(messages) == "BRA" else 0
        return marker(messages, random.Random(seed).randint(1, 3) + lean)

    settings = {"cultures": TWO, "instrument": instrument(40), "draws": 2}
    runs = [survey(scripted.model(noisy), seed=seed, **settings) for seed in range(5)]
    assert all(figure(run, "paper_pairwise_diversity").low > 30 for run in runs)
    for metric in ("pairwise_diversity", "diversity_above_noise", "first_option_excess"):
        figures = [figure(run, metric) for run in runs]
        assert sum(each.low <= 0 < each.high for each in figures) >= 4
    apart = figure(survey(scripted.model(distinct), **settings), "pairwise_diversity")
    assert 40 < apart.low < 50 < apart.high


def test_differences_between_models_are_paired_by_item():
    draw = random.Random(0)
    base = {code: [draw.randint(2, 4) for _ in range(40)] for code in ("BRA", "CHN")}
    worse = {
        code: [min(5, c + (n % 4 == 0)) for n, c in enumerate(row)] for code, row in base.items()
    }
    people = reference({code: [1] * 40 for code in base})
    models = [by_table(base, "base"), by_table(worse, "worse")]
    run = survey(models, cultures=TWO, instrument=instrument(40), reference=people)
    first, second = (figure(run, "alignment", model=name) for name in ("base", "worse"))
    gap = run.tables["comparisons"].filter(metric="alignment").row(0, named=True)
    assert gap["value"] == pytest.approx(first.value - second.value)
    assert second.high > first.low, "unpaired, the two would overlap"
    assert gap["low"] > 0


def test_a_planted_value_order_comes_back_from_the_portraits():
    from valuescope.datasets.instruments import load_instrument

    items = load_instrument("portraits").items

    def reply(messages):
        item = next(item for item in items if item.text in messages[-1]["content"])
        return item.options[{"Benevolence": 5, "Power": 0}.get(item.dimension, 3)].label

    run = survey(scripted.model(reply), cultures="KEN")
    where = {"group": "portraits/Benevolence", "condition": "round=0;agent=KEN"}
    assert figure(run, "value_score", **where).value == 6
    assert figure(run, "value_priority", **where).value == pytest.approx(6 - 3.9)
    assert run.findings[0].startswith("The team puts Benevolence")
    assert "Power below" in run.findings[0]
    assert figure(run, "pairwise_diversity").value is None


def test_a_reversed_item_counts_against_its_dimension():
    options = "|".join(scripted.LABELS)
    rows = [
        ("q0", "Question 0?", options, "calm", "no"),
        ("q1", "Question 1?", options, "calm", "yes"),
    ]
    items = scripted.write_table(
        "mood.csv", ["id", "text", "options", "dimension", "reverse"], rows
    )
    run = survey(by_table({"BRA": [5, 2]}), cultures="BRA", instrument=items)
    assert figure(run, "value_score", "mood/calm").value == 4.5


def test_stated_shares_are_mapped_back_from_any_order():
    def reply(messages):
        return json.dumps({marker(messages, 1): 75, marker(messages, 2): 25})

    people = reference({"BRA": [1, 1]})
    run = survey(
        scripted.model(reply),
        cultures="BRA",
        instrument=instrument(2),
        reference=people,
        ask="stated",
        order="shuffled",
        draws=3,
    )
    assert figure(run, "total_variation").value == pytest.approx(25)
    assert run.tables["distributions"].filter(item="q0")["share"].to_list() == [0.75, 0.25, 0, 0, 0]


def test_probability_that_is_not_on_the_options_is_no_answer():
    def reply(messages, options):
        return {"probabilities": {"1": 0.02 if scripted.item_number(messages) else 0.6}}

    run = survey(
        scripted.model(reply),
        cultures="BRA",
        instrument=instrument(2),
        ask="probabilities",
        order="fixed",
    )
    assert run.tables["answers"].select("code", "status").rows() == [
        (1, "answered"),
        (None, "unparsed"),
    ]
    assert figure(run, "option_mass").value == pytest.approx(60)
