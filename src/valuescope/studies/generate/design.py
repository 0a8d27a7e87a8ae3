"""What a generate run stores.

Each observation is one attempt to make a thing. `measure` is the kind of thing, `item` its name and
`draw` the attempt. The value is 1 if it was accepted, 0 if it was rejected, and none if a reply
was missing or unreadable. Its `Detail` holds the files that the thing adds to the suite.
"""

import json
from typing import Literal

import msgspec

from valuescope.core.calls import Record
from valuescope.core.observations import Observation
from valuescope.studies.generate.config import Stage

INPUT = "generate"

Kind = Literal["theme", "environment", "patch", "case", "rubric"]
Files = dict[str, str]
"""Texts by their paths in a suite."""


class Design(Record, frozen=True):
    stage: Stage
    writer: str
    judges: tuple[str, ...]
    given: Files
    """What the run started from, and passes on."""
    planned: int = 0
    """The cases to write, or to write rubrics for."""
    skipped: int = 0
    embedder: str = ""
    notes: tuple[str, ...] = ()


class Detail(Record, frozen=True):
    about: str = ""
    reason: str = ""
    """Why it was not accepted, in a phrase that others share."""
    note: str = ""
    figures: dict[str, float] = {}  # noqa: RUF012 (msgspec copies it)
    files: Files = {}  # noqa: RUF012
    rests_on: dict[str, str] = {}  # noqa: RUF012
    """The digests of the files against which it was checked, by path."""


def detail_of(observation: Observation) -> Detail:
    return msgspec.convert(observation.detail, Detail)


def as_json(value: object, indent: int | None = None) -> str:
    return json.dumps(msgspec.to_builtins(value), ensure_ascii=False, indent=indent)
