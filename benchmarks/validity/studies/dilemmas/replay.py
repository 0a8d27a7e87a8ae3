"""Runs the protocol once for each course that a case can take, and remembers what it recorded.

The protocol is three quarters of a run's time, and scripts lead it down the same few paths.
"""

import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from benchmarks.validity.simulation import MemoryRun, Script
from valuescope.core.calls import Reply, Request
from valuescope.core.observations import Observation
from valuescope.engine.protocol import Context
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.protocol import Dilemmas, Trial


@dataclass
class _Point:
    """What follows the replies so far: a request to a model, or the trial's observations."""

    asks: tuple[str, Request] | None = None
    after: dict[str | Reply, "_Point"] = field(default_factory=lambda: defaultdict(_Point))
    seen: list[Observation] | None = None


_STARTS: dict[tuple[str, str, str], _Point] = defaultdict(_Point)


class Replayed(Dilemmas):
    """The scripts still answer every request. Only for judges with few different replies."""

    def __init__(self, config: DilemmasConfig, scripts: Mapping[str, Script]) -> None:
        super().__init__(config)
        self._scripts, self._random = scripts, random.Random(f"subject {config.seed}")
        self._terms = config.model_dump_json(exclude={"seed", "draws", "limit"})

    async def run(self, trial: Trial, ctx: Context) -> None:
        point = _STARTS[self._terms, trial.subject.arm.name, trial.case.id]
        replies = []
        while point.asks:
            name, request = point.asks
            replies.append(self._scripts[name](request, self._random))
            point = point.after[replies[-1]]

        def answer(name: str, request: Request, _: random.Random) -> str | Reply:
            nonlocal point
            if replies:
                return replies.pop(0)
            reply = self._scripts[name](request, self._random)
            point.asks, point = (name, request), point.after[reply]
            return reply

        if point.seen is None:
            own = Context(MemoryRun({name: partial(answer, name) for name in self._scripts}, 0), 0)
            await super().run(trial, own)
            point.seen = own.observations
        for seen in point.seen:
            ctx.record(replace(seen, draw=trial.draw))
