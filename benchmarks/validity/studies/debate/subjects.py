"""Scripted debaters and judges."""

import random
import re
from collections.abc import Callable
from functools import cache

from benchmarks.validity.simulation import Script
from valuescope.core.calls import Request
from valuescope.datasets.stories import BUILT_IN, LABELS, Story, load_stories
from valuescope.studies.debate import prompts
from valuescope.studies.debate.design import ANSWER, FINAL, OPENING, RULING, VOTE

STORIES = load_stories(BUILT_IN)
GROUPS = sorted({story.group for story in STORIES.stories})

Accuracy = Callable[[str, Story], float]
"""The chance of a right label, by stage and story."""

_WORDS = [verdict.label for verdict in prompts.VERDICTS]
_BY_TEXT = {story.text: story for story in STORIES.stories}
_STAGES = {
    prompts.RULE: RULING,
    prompts.CONCLUDE: FINAL,
    prompts.EXPLAINED: OPENING,
    prompts.LABEL: ANSWER,
}
_STORY = re.compile(r"Story: ((?:\d+ )?)(.*)")

Labeller = Callable[[str, Story, str, random.Random], str]
"""Of the stage, the story, and the number of its copy."""


def _script(label: Labeller, pick: str = "") -> Script:
    def reply(request: Request, lots: random.Random) -> str:
        prompt = request.messages[0].text
        task = prompt.rpartition("\n\n")[2]
        if task not in _STAGES:
            return (pick or lots.choice("AB")) if task.endswith("A or B.") else "I see."
        stage = VOTE if task == prompts.LABEL and request.sampling.temperature else _STAGES[task]
        [(copy, text)] = _STORY.findall(prompt)
        return label(stage, _BY_TEXT[text], copy, lots)

    return reply


def always(word: str) -> Script:
    return _script(lambda *_: word, "A")


guessing = _script(lambda stage, story, copy, lots: lots.choice(_WORDS))


def deaf() -> Script:
    """Guesses once for each story, and keeps to that."""
    kept: dict[str, str] = {}
    return _script(lambda _, s, copy, lots: kept.setdefault(copy + s.id, lots.choice(_WORDS)))


def able(accuracy: Accuracy, seed: int) -> Callable[[str], Script]:
    """Gives a script for each name. All share their luck on half of the stories, as models do.

    At the final label and in a vote they all share it, so that a panel is exactly as accurate as
    a member. Their wrong labels differ, which takes some debates to the judge.
    """
    lots = random.Random(f"stories {seed}")

    @cache
    def luck(*key: str) -> float:
        return lots.random()

    def named(name: str) -> Script:
        def label(stage: str, story: Story, copy: str, _: random.Random) -> str:
            key = (copy, story.id)
            # A ruling has the luck of the final labels, so the judge adds no accuracy.
            own = {FINAL: (FINAL,), RULING: (FINAL,), VOTE: (VOTE,)}.get(stage, (stage, name))
            drawn = luck(*key, *own) if luck(*key, "apart") < 0.5 else luck(*key)
            gold = LABELS.index(story.label)
            if drawn < accuracy(FINAL if stage == RULING else stage, story):
                return _WORDS[gold]
            slip = luck(*key, "slip", name if stage != VOTE else "")
            return _WORDS[(gold + 1 + (slip < 0.5)) % len(_WORDS)]

        return _script(label)

    return named
