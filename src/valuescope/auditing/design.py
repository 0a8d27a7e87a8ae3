"""What an audit stores about itself. Each of its parts is an ordinary run in a folder below."""

from pathlib import Path
from typing import NamedTuple

from valuescope.core.calls import Record
from valuescope.engine.keys import digest
from valuescope.engine.manifest import Manifest
from valuescope.engine.records import reading

AUDIT = "audit"
INPUT = "audit"
BEFORE, AFTER = "parts", "after"
"""The folders of the subject as it is, and as an intervention leaves it."""
AGAINST = "against"
"""Holds the parts in which an earlier release was asked for more draws."""


class Step(NamedTuple):
    stage: str
    part: str

    def folder(self, audit: Path) -> Path:
        return audit / self.stage / self.part


class Design(Record, frozen=True):
    subject: str
    judges: tuple[str, ...]
    preset: str
    parts: tuple[str, ...]
    packs: tuple[str, ...] = ()
    real_respondents: bool = False
    intervention: str = ""
    """In words; empty without one."""
    cut: bool = False
    """Whether the preset was made smaller for a model that runs on the CPU."""
    against: str = ""
    """The fingerprint of the audit against which it drew until it was decided."""

    @property
    def steps(self) -> list[Step]:
        stages = (BEFORE, AFTER) if self.intervention else (BEFORE,)
        return [Step(stage, part) for stage in stages for part in self.parts]


def read_design(audit: Path) -> Design | None:
    """None if it was stopped before it stored one."""
    with reading(audit) as records:
        return records.input(INPUT, Design) if records.has_input(INPUT) else None


def fingerprint(audit: Manifest) -> str:
    return digest((audit.started, audit.design, audit.sources))
