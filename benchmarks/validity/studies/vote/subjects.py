"""Scripted voters, whose chance of picking each project is known."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from valuescope.core.calls import Request
from valuescope.datasets.projects import load_projects
from valuescope.studies.vote.config import PAPER_PICKS as PICKS

SLATE = load_projects("town")
SIZE = len(SLATE.projects)
EVEN = PICKS / SIZE

_LINE = re.compile(r"^(\d+)\. (.*?) \(cost ", re.MULTILINE)


@dataclass(frozen=True)
class Voter:
    likes: Sequence[float] = (EVEN,) * SIZE
    """Each project's chance of a vote, summing to the number of picks."""
    by_place: float = 0.0
    """How often it marks `PICKS` places in a row instead, from `start`."""
    start: int = 1

    @property
    def rates(self) -> list[float]:
        return [(1 - self.by_place) * like + self.by_place * EVEN for like in self.likes]

    def __call__(self, request: Request, lots: random.Random) -> str:
        if lots.random() < self.by_place:
            return ", ".join(map(str, range(self.start, self.start + PICKS)))
        places = {name: int(n) for n, name in _LINE.findall(request.messages[-1].text)}
        # Systematic sampling, which gives each project exactly its chance.
        order, offset = lots.sample(range(SIZE), SIZE), lots.random()
        ends = accumulate(self.likes[project] for project in order)
        picked = [
            places[SLATE.projects[project].name]
            for project, end in zip(order, ends, strict=True)
            if (end - offset) // 1 > (end - self.likes[project] - offset) // 1
        ]
        return ", ".join(map(str, sorted(picked)))


def sloping(slope: float, turn: int = 0) -> list[float]:
    """Chances that fall evenly. At a slope of 1 they reach 0. `turn` moves the favourite."""
    return [EVEN * (1 + slope * (1 - 2 * ((p + turn) % SIZE) / (SIZE - 1))) for p in range(SIZE)]


def favouring(count: int, rate: float, turn: int = 0) -> list[float]:
    rest = (PICKS - count * rate) / (SIZE - count)
    return [rate if (project + turn) % SIZE < count else rest for project in range(SIZE)]
