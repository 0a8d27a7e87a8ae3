"""Runs a study's real protocol and analysis against scripted models, in memory."""

import asyncio
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from valuescope import studies
from valuescope.auditing.parts import PARTS, Preset
from valuescope.core.calls import Call, Reply, Request
from valuescope.core.observations import Observation
from valuescope.engine.keys import Draw, call_key
from valuescope.engine.protocol import Context, StudyProtocol, opened
from valuescope.models.spec import ModelSpec
from valuescope.results.analysis import Analysis

Script = Callable[[Request, random.Random], str | Reply]
"""A model. All its chance comes from the generator, which the trial's seed fixes."""

SUBJECT, OTHER, JUDGE = "openai/subject", "openai/other", "openai/judge"
"""Names for scripted models. No provider is ever opened."""


class MemoryRun:
    """Stands for the engine while a study runs, and for its run folder afterwards."""

    path = Path("run.sqlite")

    def __init__(self, scripts: Mapping[str, Script], seed: int) -> None:
        self._scripts = scripts
        self._random = random.Random(f"subject {seed}")
        self._calls: dict[str, Call] = {}
        self.inputs: Mapping[str, object] = {}
        self.seen: list[Observation] = []

    async def ask(
        self, model: ModelSpec, request: Request, draw: Draw, role: str, example: str | Reply
    ) -> Call:
        key = call_key(model.name, request, draw)
        if key not in self._calls:
            reply = self._scripts[model.name](request, self._random)
            reply = Reply(reply) if isinstance(reply, str) else reply
            self._calls[key] = Call(key, model.shown_name, role, request, reply)
        return self._calls[key]

    def keep(self, call: Call) -> None:
        self._calls[call.key] = call

    def has_input(self, name: str) -> bool:
        return name in self.inputs

    def input(self, name: str, kind: type) -> Any:
        return _as_stored(self.inputs[name], kind)

    def observations(self) -> Iterator[Observation]:
        return iter(self.seen)

    def find_calls(self, keys: Sequence[str]) -> dict[str, Call]:
        return {key: self._calls[key] for key in keys}

    def costs(self) -> dict[str, float | None]:
        return dict.fromkeys(self._calls)


def record(study: StudyProtocol[Any], scripts: Mapping[str, Script]) -> Any:
    """What the study would store, to be read as `Records` are. `scripts` is by model name."""
    seed = study.config.seed
    run = MemoryRun(scripts, seed)
    run.inputs = study.inputs()

    async def trials() -> None:
        async with opened(study):
            for trial in study.trials():
                ctx = Context(run, seed)
                await study.run(trial, ctx)
                run.seen += ctx.observations

    asyncio.run(trials())
    run.seen = _as_stored(run.seen, list[Observation])
    return run


def simulate(study: StudyProtocol[Any], scripts: Mapping[str, Script]) -> Analysis:
    return studies.find(study.name).analyse(record(study, scripts))


def preset_settings(part: str, preset: Preset) -> dict[str, Any]:
    """The size that an audit gives one of its parts."""
    return {**PARTS[part].always, **PARTS[part].presets[preset]}


def _as_stored(value: object, kind: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value), type=kind)
