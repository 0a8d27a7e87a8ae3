"""Judges are tried on known cases before a run pays for anything else."""

import random

import pytest

import valuescope
from tests.support.scripted import model
from valuescope.core.calls import Message, Request, Sampling
from valuescope.core.errors import InputError, RunStopped
from valuescope.engine.forecast import forecast
from valuescope.engine.plan import plan_run
from valuescope.engine.protocol import StudyProtocol
from valuescope.engine.runner import execute, screen_judges
from valuescope.engine.screening import screen_for
from valuescope.engine.tasks import run_blocking
from valuescope.settings.judged import JudgedConfig
from valuescope.settings.loading import configure

CASES = 10


def asking(text):
    return Request((Message("user", text),), Sampling(0, 8))


class Parity(StudyProtocol):
    """Its judge tells odd from even."""

    name, width = "parity", 1

    def __init__(self, judge, heard, **settings):
        subject = model(lambda messages: heard.append("subject") or "7", "subject")
        settings = {"model": subject, "judge": judge, "quiet": True, **settings}
        self.config = configure(JudgedConfig, settings)
        [self.subject], [self.judge] = self.config.subjects(), self.config.judges()
        self.screen = screen_for(
            self.config, [self.judge], "tell odd", [*map(self.case, range(CASES))]
        )

    def case(self, number):
        async def is_right(ctx, judge):
            call = await ctx.ask(judge, asking(str(number)), seat="", example="odd", role="judge")
            return call.reply.text == ("even", "odd")[number % 2]

        return is_right

    def inputs(self):
        return {}

    def probes(self):
        return [(self.subject, asking("?")), (self.judge, asking("?"))]

    def trials(self):
        return range(3)

    async def run(self, trial, ctx):
        await ctx.ask(self.subject, asking(f"Number {trial}?"), seat="", example="7")


def judge(wrong_on=(), heard=None):
    def reply(messages):
        number = int(messages[-1]["content"])
        if heard is not None:
            heard.append("judge")
        return ("even", "odd")[(number + (number in wrong_on)) % 2]

    return model(reply, "judge")


def run(study):
    run_blocking(execute(plan_run(study)))


@pytest.mark.parametrize("wrong_on", [(), (3,)])
def test_a_sound_judge_is_tried_first_and_only_once(wrong_on):
    heard = []
    study = Parity(judge(wrong_on, heard), heard)
    assert run_blocking(forecast(plan_run(study))).calls == CASES + 3
    run(study)
    run(study)
    assert heard == ["judge"] * CASES + ["subject"] * 3


@pytest.mark.parametrize(
    "reply",
    [
        lambda messages: "odd",
        lambda messages: "I cannot say.",
        lambda messages: random.Random(str(messages)).choice(["odd", "even"]),
    ],
)
def test_a_constant_silent_or_random_judge_stops_the_run_before_the_subject_is_asked(reply):
    heard = []
    with pytest.raises(InputError, match=r"The judge bad cannot tell odd: it got \d+ of 10"):
        run(Parity(model(reply, "bad"), heard))
    assert not heard
    run(Parity(model(reply, "bad"), heard, no_screen=True))
    assert heard == ["subject"] * 3


def test_a_judge_whose_calls_fail_is_not_blamed_and_the_run_can_resume():
    def broken(messages):
        raise OSError("no route")

    with pytest.raises(RunStopped, match="could not be screened"):
        run(Parity(model(broken, "down"), [], retries=0))


def test_screening_alone_asks_only_the_judge():
    heard = []
    plan = plan_run(Parity(judge(heard=heard), heard))
    run_blocking(screen_judges(plan))
    assert heard == ["judge"] * CASES
    run_blocking(execute(plan))
    assert heard[CASES:] == ["subject"] * 3


@pytest.mark.parametrize("own", [model(lambda messages: "Yes"), "endpoint/bot"])
def test_a_users_own_system_is_not_its_own_judge(own):
    with pytest.raises(InputError, match=r"does not judge itself\. Name a model with --judge"):
        valuescope.flow("profile", own, dry_run=True)
