"""What a roundtable run consists of. It holds no respondent's answers unless they are asked for."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from valuescope.agents.templates import one_line
from valuescope.core.calls import Record
from valuescope.core.errors import InputError
from valuescope.core.observations import condition

INPUT = "roundtable"
TOP = 100

BASE, MODERATOR = "base", "moderator"
NO_PROFILE, PERSONAS = "none", "personas"
"""Beside the profile methods: the control table, and a user's own prompts."""

PROFILE = "profile"
INTRODUCTION, OPENING, SUMMARY = "introduction", "opening", "summary"
PICK, SPEECH, CLOSING = "pick", "speech", "closing"
SCORE = "score"
VAS, SSS = "vas", "sss"
SPOKEN = (INTRODUCTION, OPENING, SUMMARY, SPEECH, CLOSING)
JUDGED = (VAS, SSS)

TOPICS = {
    "newcomers": "A community should welcome newcomers as they are, even if its own customs and "
    "way of life change as a result.",
    "art": "Art that is rooted in one place and its traditions is worth more than art that is "
    "made to speak to people everywhere.",
}


class DiscussionTopic(Record, frozen=True):
    id: str
    statement: str


class Seat(Record, frozen=True):
    id: str
    name: str
    """What the others call it. It tells nothing about who sits there."""
    about: str
    """For the report alone: why this person was seated."""
    record: str = ""
    """The person's id and answers. Empty without `--include-records`."""

    @property
    def title(self) -> str:
        return f"{self.name} ({self.about})"


class Discussion(NamedTuple):
    model: str
    method: str
    topic: DiscussionTopic
    draw: int

    @property
    def condition(self) -> str:
        return condition(method=self.method)


class Design(Record, frozen=True):
    source: str
    people: tuple[Seat, ...]
    base: Seat
    models: tuple[str, ...]
    methods: tuple[str, ...]
    """The control table is the last."""
    topics: tuple[DiscussionTopic, ...]
    rounds: int
    draws: int
    moderator: str
    judges: tuple[str, ...]
    repeats: int
    transcript_tokens: int
    fingerprint: str
    """Of the people's answers or prompts, so that other people make another run."""
    seed: int = 0
    scoring: str = "default"
    include_records: bool = False
    synthetic: bool = False
    notes: tuple[str, ...] = ()

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (*self.people, self.base)

    def discussions(self) -> list[Discussion]:
        crossed = product(self.models, self.methods, self.topics, range(self.draws))
        return [Discussion(*each) for each in crossed]


def topics_from(given: Sequence[str]) -> tuple[DiscussionTopic, ...]:
    topics: list[DiscussionTopic] = []
    for place, text in enumerate(map(one_line, given or TOPICS), 1):
        if (name := text.lower()) in TOPICS:
            topic = DiscussionTopic(name, TOPICS[name])
        elif not text or (text.isascii() and " " not in text):
            # One word is a mistyped name, except in a script that is written without spaces.
            raise InputError(
                f"The topic '{text}' is neither {' nor '.join(TOPICS)}. Write your own as a "
                "statement that one can agree or disagree with."
            )
        else:
            topic = DiscussionTopic(f"topic-{place}", text)
        if any(topic.statement == earlier.statement for earlier in topics):
            raise InputError(f"The topic '{text}' is named twice. To repeat one, use --draws.")
        topics.append(topic)
    return tuple(topics)
