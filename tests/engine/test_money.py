"""Prices, dry runs and budgets. The server reports 10 tokens in and 2 out for each call."""

import asyncio
from contextlib import closing
from pathlib import Path

import pytest

from tests.engine.quiz import Quiz, error, files, item_of, run_study, statuses
from tests.support.server import DROP, Response, completion
from valuescope import InputError, RunStopped
from valuescope.core.calls import Usage
from valuescope.engine.budget import Cap
from valuescope.engine.prices import Tariff, dollars, find_tariff
from valuescope.engine.records import Records
from valuescope.models.providers import open_model
from valuescope.models.spec import ModelSpec, Price

pytestmark = pytest.mark.usefixtures("short_backoff")


def tariff(name, **settings):
    return find_tariff(open_model(ModelSpec(name=name, **settings)))


@pytest.mark.parametrize(
    ("name", "price"),
    [
        ("openai/gpt-4o-mini", (0.15, 0.6)),
        ("openai/gpt-4o-mini-2024-07-18", (0.15, 0.6)),
        ("openai/gpt-4o-2024-05-13", (5, 15)),
        ("anthropic/claude-haiku-4-5-20251001", (1, 5)),
        ("openrouter/openai/gpt-4o-mini", (0.15, 0.6)),
    ],
)
def test_list_prices_are_the_published_ones(name, price):
    found = tariff(name).tiers[0]
    assert (found.input, found.output) == price


@pytest.mark.parametrize(
    "name",
    [
        "anthropic/claude-opus-4-1999",
        "google/gemini-2.5-pro-max",
        "openai/gpt-5-nano-ultra",
        "openai/unheard-of",
        "azure/gpt-4o-mini",
        "vllm/gpt-4o-mini",
    ],
)
def test_a_model_never_gets_the_price_of_a_namesake(name):
    assert tariff(name) is None


def test_a_gateway_and_another_service_have_no_list_price(monkeypatch):
    name, gateway = "openai/gpt-4o-mini", "http://127.0.0.1:1/v1"
    assert tariff(name, base_url="https://api.openai.com/v1/")
    assert tariff(name, base_url=("https://api.openai.com/v1", gateway)) is None
    assert tariff(name, extra_body={"service_tier": "scale"}) is None
    monkeypatch.setenv("OPENAI_BASE_URL", gateway)
    assert tariff(name) is None


@pytest.mark.parametrize("given", ["0,15", "0,500", "2,05", "0,15,0,60"])
def test_a_price_with_a_decimal_comma_is_refused(given):
    with pytest.raises(ValueError, match=r"0\.15,0\.60"):
        Price.model_validate(given)


def test_the_users_price_comes_first():
    assert tariff("openai/gpt-4o-mini", price="3,4") == Tariff({0: Price(input=3, output=4)})


def test_a_long_prompt_is_priced_and_reserved_at_its_own_tier():
    sonnet = tariff("anthropic/claude-sonnet-4-5")
    assert sonnet.cost(Usage(200_000, 1000)) == pytest.approx(0.6 + 0.015)
    assert sonnet.cost(Usage(300_000, 1000)) == pytest.approx(1.8 + 0.0225)
    assert sonnet.most_cost(Usage(300_000, 1000)) == pytest.approx(2.25 + 0.0225)


def test_prompt_cache_tokens_have_their_own_prices():
    priced = Tariff({0: Price(input=4, output=20, cache_read=1, cache_write=5)})
    assert priced.cost(Usage(1000, 10, 600, 100)) == pytest.approx((1200 + 200 + 600 + 500) / 1e6)


def test_a_small_cost_is_not_shown_as_nothing():
    shown = [dollars(amount) for amount in (None, 0, 0.00002, 0.0123, 1234.5)]
    assert shown == ["unknown", "$0.00", "$0.000020", "$0.0123", "$1,234.50"]


def test_a_dry_run_sends_and_writes_nothing_and_predicts_the_calls(server):
    quiz = Quiz(server, draws=3, seats=("a", "b"), price="1000,2000")
    foreseen = quiz.foresee()
    assert not server.requests
    assert not list(Path().iterdir())
    (row,) = foreseen.rows
    assert (row.role, row.input_tokens, row.output_tokens) == ("agent", 60 * 12, 60)
    assert (foreseen.cost, foreseen.max_cost) == pytest.approx((60 * 0.014, 60 * 0.032))
    quiz.run_study()
    assert foreseen.calls == len(server.requests) == 60


def test_a_dry_run_knows_what_is_stored_and_what_failed(server):
    server.handler = lambda received: error(413) if item_of(received) == 0 else "1"
    run_study(server)
    before = files()
    (same,) = Quiz(server).foresee().rows
    (larger,) = Quiz(server, items=15, out="larger").foresee().rows
    assert (same.calls, same.cached, larger.calls, larger.cached) == (1, 9, 6, 9)
    assert files() == before


def test_an_unknown_price_stays_unknown(server, capsys):
    foreseen = Quiz(server).foresee()
    assert (foreseen.cost, foreseen.max_cost) == (None, None)
    with pytest.raises(InputError, match=r"price of .* is unknown"):
        run_study(server, budget=5)
    assert not server.requests
    run_study(server, quiet=False)
    assert "spend unknown" in capsys.readouterr().err


@pytest.mark.parametrize("concurrency", [1, 7, 200])
@pytest.mark.parametrize(
    ("budget", "double", "calls", "slack"),
    [("20calls", "40calls", 20, 0), ("240tokens", "480tokens", 20, 2), (0.4, "$0.8", 20, 3)],
)
def test_a_budget_holds_over_all_starts_of_a_run(server, concurrency, budget, double, calls, slack):
    settings = {"items": 60, "concurrency": concurrency, "price": "1000,5000"}
    for cap, allowed in [(budget, calls), (budget, calls), (double, 2 * calls)]:
        with pytest.raises(RunStopped, match=r"(?s)budget of.*resume"):
            run_study(server, budget=cap, **settings)
        assert allowed - slack <= len(server.requests) <= allowed
    assert statuses(run_study(server, **settings)) == ["answered"] * 60
    assert len(server.requests) == 60


def test_a_budget_that_just_suffices_is_no_stop_and_cached_calls_are_free(server):
    run_study(server, budget="10calls")
    assert len(run_study(server, items=12, budget="2calls", out="larger")) == 12


def test_a_reply_without_usage_is_charged_its_worst_case(server):
    server.handler = lambda _: Response(200, completion("1") | {"usage": None})
    with pytest.raises(RunStopped, match="used 96 tokens"):
        run_study(server, budget="100tokens")
    assert len(server.requests) == 4


@pytest.mark.parametrize("handler", [lambda _: asyncio.Event().wait(), lambda _: DROP])
def test_a_try_without_a_response_is_charged_since_it_may_be_billed(server, handler):
    server.handler = handler
    for _ in range(2):
        with pytest.raises(RunStopped, match="used 48 tokens"):
            run_study(server, budget="50tokens", timeout=0.05)
    assert len(server.requests) <= 2


@pytest.mark.parametrize(
    "failure",
    [
        Response(500, completion("") | {"error": {"message": "Trouble"}}),
        Response(413, completion("") | {"error": {"message": "Too long"}}),
        Response(200, completion("", "error")),
    ],
)
def test_an_error_that_reports_usage_is_charged_over_all_starts(server, failure):
    server.handler = lambda _: failure
    for _ in range(2):
        with pytest.raises(RunStopped, match=r"budget of \$0.10 .* used \$0.0600"):
            run_study(server, budget=0.10, price="1000,5000")
    assert len(server.requests) == 3

    server.handler = lambda _: "1"
    run_study(server, price="1000,5000")
    with closing(Records(Path("run"))) as records:
        [used] = records.spending()
    assert (used.calls, used.input_tokens, used.cost) == (10, 130, pytest.approx(0.26))


@pytest.mark.parametrize(
    ("given", "cap"),
    [
        ("$2.50", Cap(2.5, "dollars")),
        (0.00005, Cap(0.00005, "dollars")),
        ("1,500 calls", Cap(1500, "calls")),
        ("2M tokens", Cap(2e6, "tokens")),
        ("0.500", Cap(0.5, "dollars")),
        ("$1,500.00", Cap(1500, "dollars")),
        ("2 000 000 tokens", Cap(2e6, "tokens")),
        ("1.5k calls", Cap(1500, "calls")),
    ],
)
def test_budgets_are_read(given, cap):
    assert Cap.parse(given) == cap


@pytest.mark.parametrize(
    "given",
    [
        *("", "2m", "$5calls", "2,5", "-1", -1.0, "nan", "5 euros", "0,500", "$1,500", "0 500"),
        *("2 50", "0500", "1.500calls", "0,500calls", "1,500k tokens", "1.500,00"),
    ],
)
def test_an_unclear_budget_is_refused(given):
    with pytest.raises(InputError, match="Cannot read the budget"):
        Cap.parse(given)
