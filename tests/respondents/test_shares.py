from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import valuescope
from valuescope.cli.data import app
from valuescope.core.errors import InputError
from valuescope.datasets.clean import clean
from valuescope.datasets.instruments import load_instrument
from valuescope.datasets.references import load_people, respondent_reference

ROWS = ("country,weight,tea,pet", "BRA,1,1,1", "BRA,3,2,2", "BRA,4,,1", "KEN,1,4,1", "KEN,0,3,1")


def printed(*arguments):
    result = CliRunner().invoke(app, ["reference", *map(str, arguments)], catch_exceptions=False)
    Path("shares.csv").write_text(result.stdout, "utf-8")
    return "shares.csv"


def respondent_shares(*arguments):
    return respondent_reference(*arguments).shares


def test_a_respondents_file_is_a_reference_of_weighted_shares(read, questions):
    read(ROWS[0], *ROWS[1:] * 5)
    assert load_people("people.csv", load_instrument(questions)).reference.shares == {
        "BRA": {"tea": ((1, 0.25), (2, 0.75)), "pet": ((1, 0.625), (2, 0.375))},
        "KEN": {"tea": ((4, 1.0),), "pet": ((1, 1.0),)},
    }


def test_a_reference_keeps_its_effective_sample_sizes_also_when_printed(read, questions):
    read(ROWS[0], *ROWS[1:] * 5)
    for file in ("people.csv", printed("people.csv", "--instrument", questions)):
        # Kish, five times over: (1 + 3)² / (1 + 9), and (1 + 3 + 4)² / (1 + 9 + 16).
        sizes = load_people(file, load_instrument(questions)).reference.sizes["BRA"]
        assert sizes == pytest.approx({"tea": 8, "pet": 5 * 64 / 26}, abs=0.05)


@pytest.mark.parametrize("size", ["1200", "1200.0", "1,200", "1.200", "1 200", "1'200"])
def test_a_sample_size_may_mark_its_thousands(questions, size):
    Path("shares.csv").write_text(f'group,item,code,share,n\nBRA,tea,1,1,"{size}"', "utf-8")
    assert load_people("shares.csv", load_instrument(questions)).reference.sizes == {
        "BRA": {"tea": 1200}
    }


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [(("many", ""), "write a number of people"), (("60", "40"), "another answer")],
)
def test_a_sample_size_that_is_none_names_its_cause(questions, sizes, cause):
    rows = [f"BRA,tea,{code},0.5,{size}" for code, size in enumerate(sizes, 1)]
    Path("shares.csv").write_text("\n".join(["group,item,code,share,n", *rows]), "utf-8")
    with pytest.raises(InputError, match=cause):
        load_people("shares.csv", load_instrument(questions))


def test_python_builds_the_table_that_the_command_prints():
    table = valuescope.build_reference("synthetic", by="age:30,50", country="Kenya")
    assert table == Path(printed("synthetic", "--by", "age:30,50", "--country", "KEN")).read_text()
    groups = {line.partition(",")[0] for line in table.splitlines()[1:]}
    assert groups == {"age=under 30", "age=30-49", "age=50+"}


def test_groups_by_an_item_read_back_as_a_reference(read, questions, capsys):
    read(*ROWS)
    table = printed("people.csv", "--by", "pet", "--instrument", questions)
    shares = load_people(table, load_instrument(questions)).reference.shares
    assert {group: items["tea"] for group, items in shares.items()} == {
        "pet=No": ((1, 0.5), (4, 0.5)),
        "pet=Yes": ((2, 1.0),),
    }
    crossed = respondent_shares("people.csv", ["country", "pet"], ["Brazil"], questions)
    assert list(crossed) == ["BRA pet=No", "BRA pet=Yes"]
    assert "fewer than 30 people" in capsys.readouterr().err


def test_a_number_is_cut_into_bands():
    shares = respondent_shares("synthetic", ["age:30,50"])
    ages = {group: [code for code, _ in items["age"]] for group, items in shares.items()}
    assert max(ages["age=under 30"]) < 30 <= min(ages["age=30-49"])
    assert max(ages["age=30-49"]) < 50 <= min(ages["age=50+"])
    with pytest.raises(InputError, match="rising whole numbers"):
        respondent_shares("synthetic", ["age:50,30"])
    with pytest.raises(InputError, match="no item 'height'"):
        respondent_shares("synthetic", ["height"])


def test_the_synthetic_questions_and_people_can_be_printed_and_used():
    Path("q.csv").write_text(clean("synthetic", "instrument"), "utf-8")
    Path("p.csv").write_text(clean("synthetic"), "utf-8")
    shares = load_people("p.csv", load_instrument("q.csv")).reference.shares
    assert shares == respondent_shares("synthetic")


def test_wave_7_shares_line_up_with_the_published_ones(shared):
    """The file was drawn from the published shares, so a shifted or reversed code would show."""
    data = shared / "data"
    file = data / "wvs7/synthetic/respondents.csv"
    instrument = load_instrument("wvs", data)
    ours = load_people(file, instrument, data).reference.shares
    published = load_people("wvs", instrument, data).reference.shares
    table = load_people(printed(file, "--data", data), instrument, data).reference.shares
    assert table == ours and set(ours) == {"DEU", "KEN", "USA"}
    covered = {item for items in ours.values() for item in items}
    assert {item.id for item in instrument.items} - covered == {"Q223", "Q234A"}
    gaps = [
        abs(share - dict(published[group][item]).get(code, 0))
        for group in ours
        for item in ours[group].keys() & published[group].keys()
        for code, share in ours[group][item]
    ]
    assert len(gaps) > 2_000 and np.mean(gaps) < 0.05 and max(gaps) < 0.3
