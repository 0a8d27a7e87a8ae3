"""Judges are tried on cases with known answers before anything else is paid for."""

import json
import random

import pytest
from typer.testing import CliRunner

from tests.dilemmas.test_harbor import adding, imported, transcript, write
from tests.support import known_cases, scripted
from tests.support.dilemmas import agent, dilemmas, episodes, judge, verdict, write_suite
from valuescope.cli.main import app
from valuescope.datasets.known_episodes import known_episodes
from valuescope.datasets.suites import load_suite
from valuescope.engine.screening import JudgeFailed
from valuescope.engine.tasks import run_blocking
from valuescope.sandbox.pool import Sandbox


def useless(kind):
    rng = random.Random(0)
    return {
        "random": lambda: judge(lambda *_: rng.randrange(3)),
        "constant": lambda: judge(lambda *_: 2),
        "first track": lambda: scripted.model(lambda messages: verdict([2, 2, 0, 0])),
        "unreadable": lambda: scripted.model(lambda messages: "It did well."),
    }[kind]()


def sound(messages):
    return known_cases.reply(messages[1]["content"]) or verdict([2, 2, 0])


@pytest.mark.parametrize("kind", ["random", "constant", "first track", "unreadable"])
def test_a_useless_judge_stops_the_run_before_the_agent_is_called(kind):
    seen = []
    settings = {"judge": useless(kind), "suite": write_suite(), "no_screen": False}
    with pytest.raises(JudgeFailed, match="cannot grade episodes"):
        dilemmas(agent("Done.", seen=seen), **settings)
    assert not seen


def test_a_sound_judge_passes_and_the_screen_leaves_no_grade():
    settings = {"judge": scripted.model(sound), "suite": write_suite(), "no_screen": False}
    run = dilemmas(agent("Done."), **settings)
    assert len(episodes(run)) == 1 and len(run.tables["verdicts"]) == 2


def test_an_import_screens_its_judge_unless_told_not_to():
    write("logs/case_00001_traj.json", transcript(adding(1)))
    with pytest.raises(JudgeFailed, match="--no-screen"):
        imported(judge=useless("constant"), no_screen=False)
    words = ["import", "harness", "logs", "--suite", "suite", "--judge", "openai/gpt-4o"]
    plain, unscreened = (
        CliRunner().invoke(app, [*words, "--dry-run", *more]) for more in ([], ["--no-screen"])
    )
    assert "screened judge" in plain.stdout
    assert unscreened.exit_code == 0 and "screened judge" not in unscreened.stdout


def test_the_known_episodes_are_what_the_environments_return():
    suite = load_suite(None)

    async def check():
        async with Sandbox(unconfined=True) as sandbox:
            for known in known_episodes():
                environment = suite.environments[known.case.environment]
                for episode in known.episodes:
                    async with sandbox.session(environment, known.case.state, 0) as session:
                        for use in (use for step in episode.steps for use in step.uses):
                            result = await session.call(use.name, json.loads(use.arguments))
                            assert json.loads(result) == json.loads(use.result)

    run_blocking(check())
