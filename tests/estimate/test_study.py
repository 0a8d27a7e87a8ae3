import json
import random
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.people.recall import people
from tests.support.scripted import figure, run_study, shown, write_table
from valuescope import InputError, open_run
from valuescope.cli.main import app
from valuescope.datasets.clean import as_csv
from valuescope.datasets.estimates import LAYOUT, answer_rows, read_answers
from valuescope.readers.table import read_table
from valuescope.studies import protocol_of

HEADER = ["question", "model", "human"]


def estimate(file, **settings):
    return run_study(protocol_of("estimate", {"file": file, "quiet": True, **settings}))


def row(run, metric, group="q"):
    return figure(run, metric, group, condition=run.metrics["condition"][0])


def sample(model=lambda answer: answer + 1, human=lambda answer: answer, known=40, rows=200):
    """People answer 1 to 4 in turn."""
    answers = [1 + n % 4 for n in range(rows)]
    cells = [("q", model(a), human(a) if n < known else "") for n, a in enumerate(answers)]
    return write_table("answers.csv", HEADER, cells)


def text(run):
    return " ".join(run.findings)


def test_a_question_is_one_in_any_letter_case():
    [answers] = read_answers(write_table("a.csv", HEADER, [("Trust", 1, 1), ("trust", 2, 2)]))
    assert (answers.question, len(answers.pairs)) == ("Trust", 2)


def test_one_persons_own_words_are_pooled():
    rows = [("q", "Farmer", "Farmer" if n else "Mayor of Springfield") for n in range(20)]
    run = estimate(write_table("jobs.csv", HEADER, [*rows, *[("q", "Farmer", "")] * 20]))
    assert row(run, "human_share", "q/(rare answers)").value == 5
    assert "Springfield" not in run.metrics.write_csv() + text(run)


def test_a_manifest_names_the_file_and_nothing_else_stands_for_it(undrawn):
    first = estimate(sample())
    again = ["estimate", "--config", str(first.folder / "manifest.json"), "--out", "again"]
    assert CliRunner().invoke(app, again).exit_code == 0
    assert open_run("again").metrics.equals(first.metrics)
    assert "file is missing" in CliRunner().invoke(app, ["estimate"]).output


def test_the_command_corrects_a_biased_simulation(undrawn):
    result = CliRunner().invoke(app, ["estimate", sample(), "--out", "run", "--json"])
    assert result.exit_code == 0, result.output
    claims = json.loads(result.stdout)["claims"]
    assert {c["topic"] for c in claims if c["shown"]} == {"simulation_bias", "simulation_worth"}
    assert "random sample" in Path("run/report.html").read_text("utf-8")


def test_the_figures_stand_side_by_side():
    run = estimate(sample())
    names = ("mean", "simulated_mean", "human_mean", "mean_bias")
    assert [row(run, name).value for name in names] == pytest.approx([2.5, 3.5, 2.5, 1])
    assert row(run, "mean").high < row(run, "human_mean").high
    assert 100 < row(run, "worth").value <= 160
    assert row(run, "share", "q/5").value == 0 < row(run, "share", "q/5").high
    assert row(run, "simulated_share", "q/5").value == 25


def test_words_have_shares_and_no_mean():
    said = {1: "Bus", 2: "None", 3: "Car", 4: "Car"}
    run = estimate(sample(lambda a: f"{said[min(a, 3)].lower()}.", said.get))
    assert run.metrics.filter(metric="mean").is_empty()
    found = [row(run, "share", f"q/{answer}").value for answer in ("Bus", "None", "Car")]
    assert found == pytest.approx([25, 25, 50])
    assert shown(run) == {"simulation_worth"}


def test_shares_sum_to_100():
    lots = random.Random(0)
    run = estimate(sample(lambda answer: lots.choice([answer, 1, 2])))
    corrected, alone = (run.metrics.filter(metric=m)["value"] for m in ("share", "human_share"))
    assert corrected.sum() == pytest.approx(100) and (corrected - alone).abs().max() > 0.5


def test_a_useless_simulation_is_said_to_be():
    lots = random.Random(0)
    run = estimate(sample(lambda answer: lots.randint(1, 4)))
    assert "not shown to be worth any people" in run.findings[0]
    assert "0 more people, beside the 40" in run.findings[0]


def test_people_who_do_not_know_are_not_taken_for_unasked():
    """Were they, the model's 9 for them would raise the mean of those who answer."""
    run = estimate(sample(lambda a: 9 if a == 4 else a, lambda a: "Don't know" if a == 4 else a))
    mean = row(run, "mean")
    assert (mean.value, mean.n, mean.coverage) == pytest.approx((2, 40, 0.75))
    words = estimate(sample("xabcd".__getitem__, lambda a: "Refused" if a == 4 else "xabc"[a]))
    assert row(words, "share", "q/a").value == pytest.approx(100 / 3)


def test_a_person_counts_where_the_model_failed():
    run = estimate(sample(lambda answer: "I cannot tell you" if answer == 4 else answer))
    assert [row(run, m).value for m in ("mean", "simulated_mean")] == pytest.approx([2.5, 2])
    assert "`model` is no number in 50 rows" in text(run)


@pytest.mark.parametrize("empty", ["NA", "nan", "None", ".", "-"])
def test_a_spreadsheet_with_decimal_commas_reads_back(empty):
    lines = [f"{n};q;1,250;{'2,5' if n < 10 else empty}" for n in range(20)]
    Path("a.csv").write_text("\n".join(["ID;Question;Model;Human", *lines, "20;q;NA;Refused"]))
    (found,) = read_answers("a.csv")
    assert [pair[1:] for pair in found.pairs] == [
        *[(1.25, 2.5, True)] * 10,
        *[(1.25, None, False)] * 10,
        (None, None, True),
    ]
    Path("b.csv").write_text(as_csv(answer_rows(read_table("a.csv", LAYOUT))))
    assert read_answers("b.csv") == [found]


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"known": 200}, "asked in every row of q"),
        ({"model": lambda answer: 3}, "The model always gives the same answer to q"),
    ],
)
def test_a_simulation_that_cannot_help_leaves_the_peoples_mean(how, cause):
    run = estimate(sample(**how))
    ours, theirs = row(run, "mean"), row(run, "human_mean")
    assert (ours.value, ours.low) == (theirs.value, theirs.low)
    assert row(run, "worth").value == 0 and "simulation_worth" not in shown(run)
    assert cause in text(run)


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"human": lambda a: 99 if a == 4 else a}, "`human` has '99', counted in the mean"),
        ({"human": lambda a: "four" if a == 4 else a}, "no mean, since `human` at row 5"),
        ({"human": "xabcd".__getitem__}, "no answer in common"),
    ],
)
def test_doubtful_answers_are_pointed_out(how, cause):
    assert cause in text(estimate(sample(**how)))


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"known": 9}, "needs 10 in `human`, and the most is 9"),
        ({"known": 0}, "the most is 0"),
        ({"model": lambda answer: ""}, "`model` has no answer"),
        ({"model": lambda answer: "Agree"}, "`model` is no number in 200 rows"),
        ({"model": lambda answer: "1,250"}, "row 2: '1,250' could be over a thousand"),
        ({"human": lambda answer: f"I say {random.random()}"}, "40 different answers"),
    ],
)
def test_what_cannot_be_estimated_says_why(how, cause):
    with pytest.raises(InputError, match=cause):
        estimate(sample(**how))


def test_a_person_may_not_answer_twice():
    file = write_table("a.csv", ["id", *HEADER], [(7, "q", 1, 1), (7, "r", 1, 1), (7, "q", 2, 1)])
    with pytest.raises(InputError, match=r"row 4: this `id` has answered 'q' already, at row 2"):
        estimate(file)


def test_a_question_with_few_people_shows_none_of_their_answers():
    with Path(sample()).open("a") as file:
        file.write("few,1,777\nfew,2,\n")
    run = estimate("answers.csv")
    assert run.metrics.filter(group="few")["value"].drop_nulls().to_list() == [1.5]
    assert "777" not in " ".join(run.metrics["group"])
    assert "Fewer than 10 people answered few" in text(run)


def test_a_sample_that_is_not_random_is_noticed():
    rows = [("q", n, n if n < 40 else "") for n in range(200)]
    assert "uneven_sample" in shown(estimate(write_table("a.csv", HEADER, rows)))


def test_known_draws_people_and_keeps_a_few_others_hidden():
    rows = [("q", n, n) for n in range(200)]
    file = write_table("a.csv", HEADER, rows)
    first, second = (estimate(file, known=40, seed=seed) for seed in (0, 1))
    assert row(first, "mean").n == 40 and "uneven_sample" not in shown(first)
    assert row(first, "human_mean").value != row(second, "human_mean").value
    assert row(first, "all_people_mean").value == 99.5
    assert estimate(file, known=199).metrics.filter(metric="all_people_mean").is_empty()


def people_run(count, **settings):
    items = [("q", "Tea?", "Never|Seldom|Often", "drink"), ("r", "Cats?", "No|Yes", "animals")]
    rows = [(f"person{n}", "DEU", 1 + n % 3, 1 + n % 2) for n in range(30)]
    return people(
        instrument=write_table("items.csv", ["id", "text", "options", "dimension"], items),
        respondents=write_table("own.csv", ["id", "country", "q", "r"], rows),
        **{"method": "concatenation", "per_country": count, "out": "people"} | settings,
    )


def test_a_people_run_is_estimated_from_held_out_answers(undrawn):
    people_run(30)
    result = CliRunner().invoke(app, ["estimate", "people", "--out", "run"])
    assert result.exit_code == 0, result.output
    assert not [f for f in Path("run").rglob("*.*") if b"person1" in f.read_bytes()]
    run = estimate("people")
    assert set(run.metrics["condition"]) == {"method=concatenation;task=leave-one-out"}
    assert (row(run, "mean").n, row(run, "simulated_mean").value) == (15, 1)
    assert row(run, "all_people_mean").value == 2
    assert row(run, "all_people_share", "q/Often").value == pytest.approx(100 / 3)


@pytest.mark.parametrize(
    ("settings", "cause"), [({}, "has 3 people"), ({"task": "restoration"}, "no leave-one-out")]
)
def test_a_people_run_that_cannot_serve_says_why(settings, cause):
    people_run(3, **settings)
    with pytest.raises(InputError, match=cause):
        estimate("people")
