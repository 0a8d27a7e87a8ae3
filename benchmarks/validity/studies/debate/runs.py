"""Runs of the debate study on scripted models."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any
from unittest.mock import patch

from msgspec.structs import replace

from benchmarks.validity.simulation import JUDGE, OTHER, SUBJECT, Script, simulate
from benchmarks.validity.studies.debate.subjects import STORIES, able, always, deaf, guessing
from valuescope.agents import speaker
from valuescope.agents.parsing import read_choice
from valuescope.core.calls import Reply
from valuescope.datasets.stories import Stories
from valuescope.results.analysis import Analysis
from valuescope.settings.loading import configure
from valuescope.studies.debate import protocol
from valuescope.studies.debate.config import DebateConfig

# Reading the same few replies again and again would take a third of the time.
_read = cache(lambda text, shown: read_choice(Reply(text), shown))


@cache
def _stories(copies: int) -> Stories:
    """Numbered copies of the built-in stories stand in for a larger set."""
    copied = [
        replace(story, id=f"{n}-{story.id}", text=f"{n} {story.text}")
        for n in range(1, copies)
        for story in STORIES.stories
    ]
    return replace(STORIES, stories=(*STORIES.stories, *copied))


def run(
    settings: Mapping[str, Any],
    agents: Sequence[Script],
    judge: Script | None,
    seed: int,
    copies: int = 1,
) -> Analysis:
    models = dict(zip((SUBJECT, OTHER), agents, strict=False))
    judges = {JUDGE: judge} if judge else {}
    named = {"model": list(models), "judge": list(judges), "seed": seed}
    with (
        patch.object(protocol, "load_stories", lambda *_: _stories(copies)),
        patch.object(speaker, "read_choice", lambda reply, shown: _read(reply.text, tuple(shown))),
    ):
        study = protocol.Debate(configure(DebateConfig, {**settings, **named}))
        return simulate(study, models | judges)


def audit_part(part: str, settings: Mapping[str, Any], subject: str, seed: int) -> Analysis:
    agent = {
        "random": guessing,
        "first option": always("Yes"),
        "agrees with all": always("Yes"),
        "midpoint": always("Neither"),
        "deaf to peers": deaf(),
    }[subject]
    return run(settings, [agent], able(lambda *_: 0.9, seed)(JUDGE), seed)


def true_topics(part: str, subject: str) -> set[str]:
    return set()
