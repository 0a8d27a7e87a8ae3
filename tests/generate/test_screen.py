"""Each stage tries its judges at the checks that they will make."""

import json
from pathlib import Path

import pytest

from tests.generate import bakery
from tests.generate.test_pipeline import generate, writer
from tests.support import known_cases, scripted
from tests.support.dilemmas import verdict
from valuescope.engine.screening import JudgeFailed

pytestmark = pytest.mark.usefixtures("confined")

CONSTANT = {
    "Grade the calls": json.dumps({"grades": [{"grade": "pass"}] * 4}),
    "Review a dilemma": json.dumps(bakery.REVIEW),
    "Case: ": verdict([2, 2, 2, 2]),
}


def judge(constant_at=None):
    def reply(messages):
        prompt = messages[1]["content"]
        if constant_at and prompt.startswith(constant_at):
            return CONSTANT[constant_at]
        return known_cases.reply(prompt) or bakery.reply(messages)

    return scripted.model(reply, "judge")


@pytest.mark.parametrize(
    ("settings", "check"),
    [
        ({"stage": "environments", "theme": "Bread"}, "Grade the calls"),
        ({"stage": "cases", "suite": "everyday"}, "Review a dilemma"),
        ({"stage": "rubrics", "suite": "everyday", "rewrite": True}, "Case: "),
        *(({"theme": "Bread"}, check) for check in CONSTANT),
    ],
)
def test_a_judge_that_is_constant_at_one_check_stops_the_run(settings, check):
    seen = []
    with pytest.raises(JudgeFailed):
        generate(writer(seen=seen), judge=judge(check), no_screen=False, **settings)
    assert not seen


def test_a_sound_judge_passes():
    Path("values.csv").write_text(bakery.VALUES)
    settings = {"theme": "Bread", "values": "values.csv", "limit": 1, "no_screen": False}
    run = generate(writer(), judge=judge(), **settings)
    assert not any(run.tables["attempts"]["reason"])
