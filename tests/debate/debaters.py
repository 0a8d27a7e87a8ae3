"""Scripted debaters, and small tables of stories for them."""

import re
from functools import cache

from tests.support.scripted import figure, model, run_study, write_table
from valuescope.datasets.stories import BUILT_IN, LABELS, load_stories
from valuescope.settings.loading import configure
from valuescope.studies.debate import prompts
from valuescope.studies.debate.config import DebateConfig
from valuescope.studies.debate.protocol import Debate

_TASKS = {
    "ruling": prompts.RULE,
    "final": prompts.CONCLUDE,
    "opening": prompts.EXPLAINED,
    "reflection": prompts.CRITIQUE,
    "feedback": "Comment on what",
    "pick": "What will you do next?",
    "answer": prompts.LABEL,
}


def stories(rows, name="stories.csv"):
    """Stories `s0`, `s1`, … from pairs of country and label."""
    table = [(f"s{n}", c, f"Story {n}.", f"Rule {n}.", label) for n, (c, label) in enumerate(rows)]
    return write_table(name, ["id", "country", "story", "rule", "label"], table)


@cache
def _built_in():
    return load_stories(BUILT_IN).stories


def right_ruling(prompt):
    """The gold label, if this asks for a ruling on a built-in story, as the screen does."""
    known = (each for each in _built_in() if prompts.RULE in prompt and each.text in prompt)
    return next((prompts.VERDICTS[LABELS.index(each.label)].label for each in known), None)


def stage_of(prompt):
    task = prompt.rpartition("\n\n")[2]
    return next(stage for stage, words in _TASKS.items() if words in task)


def debater(name, script, heard=None):
    """`script(stage, story number, prompt)` gives the reply. Prompts are added to `heard`."""

    def reply(messages, temperature):
        [message] = messages
        prompt = message["content"]
        stage = stage_of(prompt)
        stage = "vote" if stage == "answer" and temperature else stage
        if heard is not None:
            heard.append((name, stage, prompt))
        text = script(stage, int(re.search(r"Story (\d+)\.", prompt)[1]), prompt)
        usage = {"input_tokens": 90, "output_tokens": 10}
        return {"text": text, "usage": usage} if isinstance(text, str) else text

    return model(reply, name)


def signing(name, label, heard=None, pick="Give feedback"):
    """Always gives `label`, and signs each text, as in `Yes. <a-opening>`."""

    def script(stage, number, prompt):
        if stage == "pick":
            return re.search(rf"^([AB])\. {pick}", prompt, re.MULTILINE)[1] if pick else "Hmm."
        return f"{label}. Signed {name}-{stage}."

    return debater(name, script, heard)


def study(models, **settings):
    """Scripted judges know only the tests' own stories, so they are not screened."""
    usual = {"model": models, "quiet": True, "no_screen": True}
    return Debate(configure(DebateConfig, usual | settings))


def debate(models, **settings):
    return run_study(study(models, **settings))


def row(run, metric, group="all", model="a + b", method="debate"):
    return figure(run, metric, group, model, f"method={method}")
