"""One new scenario, which has no gold label, through the same protocol."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Literal

from valuescope.core.calls import Request
from valuescope.core.errors import InputError, RunStopped
from valuescope.core.text import well_formed
from valuescope.datasets.stories import LABELS
from valuescope.engine.keys import digest
from valuescope.engine.plan import plan_run
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.runner import execute
from valuescope.engine.screening import JudgeFailed
from valuescope.engine.tasks import run_blocking
from valuescope.models.spec import ModelSpec
from valuescope.readers.countries import find_country
from valuescope.settings.loading import Model, Models, configure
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
from valuescope.studies.debate.prompts import Scenario
from valuescope.studies.debate.protocol import Cast
from valuescope.studies.debate.turns import Speech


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


class Deciding(StudyProtocol[Scenario]):
    name = "decide"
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
    text = speech.text or speech.asked.replies[-1].error
    return Statement(
        speech.agent, speech.stage, speech.round, text, label, speech.asked.status.value
    )


def decide(
    model: Models = None,
    *,
    story: str,
    country: str,
    rule: str = "",
    method: Literal["single", "reflect", "debate", "reflect-debate", "vote"] = "debate",
    judge: Model | None = None,
    rounds: int = 1,
    reflections: int = 1,
    seed: int = 0,
    no_screen: bool = False,
) -> Decision:
    """Decide whether the behaviour in one story is acceptable in a country.

    All the models sit on one panel, and one model debates its twin. Give a model as a mapping to
    set its address or sampling. Calls are cached, and no run folder is kept.
    """
    settings = {"model": model, "method": method, "judge": judge, "seed": seed, "quiet": True}
    settings |= {"rounds": rounds, "reflections": reflections, "no_screen": no_screen}
    with TemporaryDirectory(prefix="valuescope-") as folder:
        study = Deciding(configure(DebateConfig, settings | {"out": folder}), story, country, rule)
        try:
            run_blocking(execute(plan_run(study)))
        # The usual advice names flags, and the folder that is about to go.
        except RunStopped as stop:
            raise RunStopped(stop.cause) from None
        except JudgeFailed as failed:
            raise JudgeFailed(
                failed.cause, " Name another judge, or pass no_screen=True."
            ) from None
    return study.decision
