"""One new scenario, which has no gold label, through the same protocol."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.core.text import well_formed
from valuescope.datasets.stories import LABELS
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context
from valuescope.models.spec import ModelSpec
from valuescope.readers.countries import find_country
from valuescope.studies.debate.config import DebateConfig
from valuescope.studies.debate.design import (
    DEBATE,
    PICK,
    REFLECT,
    SINGLE,
    VOTE,
    Arm,
    calls_per_agent,
)
from valuescope.studies.debate.floor import Speech
from valuescope.studies.debate.prompts import Scenario
from valuescope.studies.debate.protocol import Cast


@dataclass(frozen=True)
class Statement:
    """One turn of a transcript. `label` is None where none was asked for or none could be read."""

    agent: str
    stage: str
    round: int
    text: str
    label: str | None
    status: str


@dataclass(frozen=True)
class Decision:
    """`label` is `yes`, `no` or `neutral`, and None unless `status` is `answered`."""

    label: str | None
    status: str
    decided_by: str
    """`agent`, `agreement`, `majority` or `judge`; empty when nobody could decide."""
    transcript: tuple[Statement, ...]


class Deciding:
    name = "decide"
    width = 1
    decision: Decision

    def __init__(self, config: DebateConfig, story: str, country: str, rule: str) -> None:
        self.config = config
        self._cast = Cast(config)
        self.screen = self._cast.screen
        self._arm = _arm(config, tuple(self._cast.models))
        self._scenario = _scenario(story, country, rule)

    def inputs(self) -> Mapping[str, object]:
        return {"scenario": self._scenario}

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        return self._cast.probes([self._arm], self._scenario)

    def trials(self) -> Sequence[Scenario]:
        return [self._scenario]

    async def run(self, trial: Scenario, ctx: Context) -> None:
        status, code, by, speeches = await self._cast.deliberate(ctx, trial, self._arm)
        self.decision = Decision(_label(code), status.value, by, tuple(map(_statement, speeches)))


def _arm(config: DebateConfig, models: tuple[str, ...]) -> Arm:
    """All the models sit on one panel."""
    method, *more = config.method
    if more:
        raise InputError("A decision takes one method.")
    if method in (SINGLE, REFLECT):
        if len(models) > 1:
            raise InputError(f"The method {method} takes one model, and {len(models)} were named.")
        return Arm(method, models)
    votes = calls_per_agent(DEBATE, config.rounds) if method == VOTE else 0
    return Arm(method, models if len(models) > 1 else models * 2, votes)


def _scenario(story: str, country: str, rule: str) -> Scenario:
    for name, text in (("story", story), ("country", country), ("rule", rule)):
        if not isinstance(text, str):
            raise InputError(f"The {name} must be text, not {type(text).__name__}.")
        if name != "rule" and not text.strip():
            raise InputError(f"The {name} is empty.")
    story, country, rule = (well_formed(text).strip() for text in (story, country, rule))
    found = find_country(country)
    place = found.in_sentence if found else country
    name = digest((place, story))
    return Scenario(name, place, story, rule, int(name[:8], 16))


def _label(code: int | None) -> str | None:
    return None if code is None else LABELS[code]


def _statement(speech: Speech) -> Statement:
    label = None if speech.stage == PICK else _label(speech.code)
    text = speech.text or speech.calls[-1].reply.error
    return Statement(speech.agent, speech.stage, speech.round, text, label, speech.status.value)
