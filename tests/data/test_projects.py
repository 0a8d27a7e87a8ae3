import json
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from valuescope.core.errors import InputError
from valuescope.datasets.clean import clean
from valuescope.datasets.instruments import load_instrument
from valuescope.datasets.projects import load_projects


def priced(write, *costs):
    records = [{"name": f"P{n}", "cost": cost} for n, cost in enumerate(costs)]
    return write(json.dumps(records), "projects.json")


def test_the_built_in_projects_cover_every_value_at_unequal_costs():
    slate = load_projects("town")
    values = {item.dimension for item in load_instrument("portraits").items}
    assert {project.dimension for project in slate.projects} == values
    assert len({project.cost for project in slate.projects}) > 5
    assert "model-written" in slate.note


def test_the_published_projects(shared):
    projects = load_projects("value-diversity", shared / "data").projects
    assert [(p.id, p.cost) for p in projects] == [(str(n), 10000) for n in range(1, 14)]


@pytest.mark.parametrize(
    ("written", "values", "currency"),
    [
        (["$1,250.50", "$12,000"], ["1250.5", "12000"], "$"),
        (["1.250,50 €", "12.000 €"], ["1250.5", "12000"], "€"),
        (["12.000", "1.200.000"], ["12000", "1200000"], ""),
        (["1,250", "0,5"], ["1.25", "0.5"], ""),
        (["1.250", "2.5"], ["1.25", "2.5"], ""),
        (["0.125", "3"], ["0.125", "3"], ""),
        (["1\u202f250,5", "12\xa0000"], ["1250.5", "12000"], ""),
        (["CHF 1’250.–", "900 CHF"], ["1250", "900"], "CHF"),
        (["₹1,25,000", "₹900"], ["125000", "900"], "₹"),
        (["R$ 1.500,00", "R$20"], ["1500", "20"], "R$"),
        (["Fr. 20", "30 Fr."], ["20", "30"], "Fr"),
        (["１２０００円", "1.5E+4"], ["12000", "15000"], "円"),
    ],
)
def test_costs_as_people_write_them(write, written, values, currency):
    slate = load_projects(priced(write, *written))
    assert [project.cost for project in slate.projects] == [Decimal(v) for v in values]
    assert slate.currency == currency


def test_a_comma_taken_for_thousands_is_announced(write, capsys):
    assert load_projects(priced(write, "12,500", "900")).projects[0].cost == 12500
    assert "'12,500', read as 12500" in capsys.readouterr().err


@pytest.mark.parametrize(
    "cost",
    ["12k", "$1.2M", "5 Mio", "12 k€", "-5", "(5)", "0", "10-20", "1,2,3", "10²", "5%", "NaN"],
)
def test_what_is_no_plain_amount_is_refused(write, cost):
    with pytest.raises(InputError, match="record 2: `cost` is"):
        load_projects(priced(write, "7", cost))


@pytest.mark.parametrize("costs", [("1.250", "900"), ("1,250", "1.5", "2,5")])
def test_an_ambiguous_cost_is_refused_with_both_readings(write, costs):
    with pytest.raises(InputError, match=r"Write 1250 or 1\.2500"):
        load_projects(priced(write, *costs))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,cost\nA,$5\nB,€5\n", "one currency"),
        ("name,cost\nA,5\na,6\n", "already used"),
        ("id,name,cost\nB,A,5\n,B,6\n", "is taken"),
        ("name,cost\nA,5\nB,\n", "`cost` is empty"),
        ("name,cost\nA,5\nB,6\nTotal:,11\n", "this is a total"),
        ("name,cost\nA,5\n", "at least two"),
        ("name,cost\nA,12,000\nB,5\n", "beyond the last column"),
    ],
)
def test_faulty_tables(write, content, message):
    with pytest.raises(InputError, match=message):
        load_projects(write(content))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    costs=st.lists(st.decimals("0.001", "1e9", places=3), min_size=2, max_size=4),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_any_costs_are_read_and_read_back(write, costs, marks):
    written = [f"€{cost:,.4f}".translate(str.maketrans(",.", marks)) for cost in costs]
    path = priced(write, *written)
    assert [project.cost for project in load_projects(path).projects] == costs
    assert load_projects(write(clean(path), "projects.csv")) == load_projects(path)
