"""What a roundtable run consists of. It holds no respondent's answers unless they are asked for."""

from itertools import product
from typing import NamedTuple

from valuescope.core.calls import Record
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
