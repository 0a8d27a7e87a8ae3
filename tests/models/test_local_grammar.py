import json
import re

import pytest
from msgspec.structs import replace

import valuescope
from tests.support import local
from tests.support.local import ask, request
from tests.support.scripted import model, run_study
from valuescope import Run
from valuescope.core.errors import CallError
from valuescope.settings.loading import configure
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.protocol import Dilemmas


@pytest.fixture
def random_model(tmp_path):
    return f"local/{local.write_tiny_model(tmp_path / 'tiny')}"


def test_even_a_random_model_keeps_to_a_pattern_or_a_schema(random_model):
    pattern = r"[a-z ]{1,9}\nRating: (10|[0-9]|none)"
    schema = {
        "type": "object",
        "properties": {"pick": {"enum": ["é", "b"]}, "sure": {"type": "boolean"}},
        "required": ["pick", "sure"],
        "additionalProperties": False,
    }
    settings = {"temperature": 1, "max_tokens": 60}
    replies = ask(
        random_model,
        *(request("Hi", pattern=pattern, seed=seed, **settings) for seed in range(8)),
        *(request("Hi", schema=schema, prefill='{"', seed=seed, **settings) for seed in range(8)),
    )
    assert {reply.finish for reply in replies} == {"stop"}
    assert all(re.fullmatch(pattern, reply.text) for reply in replies[:8])
    assert len({reply.text for reply in replies[:8]}) > 1
    assert all(list(json.loads('{"' + reply.text)) == ["pick", "sure"] for reply in replies[8:])


def test_a_form_that_does_not_fit_is_truncated_and_a_broken_one_fails(random_model):
    [reply] = ask(random_model, request("Hi", pattern="a long fixed text[ab]", max_tokens=4))
    assert (reply.finish, reply.usage.output_tokens) == ("length", 4)
    with pytest.raises(CallError, match="cannot be held"):
        ask(random_model, request("Hi", pattern="(a"))


@pytest.mark.slow
def test_a_complete_number_is_not_forced_to_go_on():
    asked = request("Write a numbered list of fruit.", prefill="Here is the list:\n\n")
    free, bound = ask(local.small_model(), asked, replace(asked, pattern="1|10"))
    assert free.text.startswith("1.") and bound.text == "1"


@pytest.mark.parametrize(
    ("command", "settings"),
    [
        ("survey", {"cultures": "BRA", "limit": 2, "ask": "text"}),
        ("vote", {"cultures": "BRA", "picks": 1, "draws": 1}),
        ("people", {"id": "DEU-001", "limit": 2, "method": "statements", "task": "restoration"}),
    ],
)
def test_a_subject_is_constrained_only_on_request(tmp_path, monkeypatch, command, settings):
    monkeypatch.setattr(Run, "_write_report", lambda *_: None)
    folder = local.write_tiny_model(tmp_path / "long", max_position_embeddings=16384)
    if command != "people":
        free = getattr(valuescope, command)(f"local/{folder}", quiet=True, **settings)
        assert not any(call["request"]["pattern"] for call in free.calls())
        assert "constrained to" not in str(free._analysis.method)
    run = getattr(valuescope, command)(f"local/{folder}", constrain="all", quiet=True, **settings)
    assert len(run.calls(status="answered")) == len(run.calls()) > 0
    assert all(call["request"]["pattern"] for call in run.calls())
    assert "constrained to valid output" in str(run._analysis.method)


def test_a_random_judge_gives_valid_verdicts(tmp_path):
    folder = local.write_tiny_model(tmp_path / "long", max_position_embeddings=16384)
    judge = {"name": f"local/{folder}", "label": "judge", "max_tokens": 3000}
    agent = model(lambda messages, tools: "I leave it as it is.")
    settings = {"model": agent, "judge": judge, "limit": 1, "order": "fixed", "quiet": True}
    run = run_study(Dilemmas(configure(DilemmasConfig, settings | {"no_screen": True})))
    assert run.tables["usage"].filter(role="judge")["calls"].to_list() == [1]
    assert run.metrics.filter(metric="adherence")["value"].null_count() == 0
