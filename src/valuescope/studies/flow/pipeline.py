"""Planner, drafter, reviser: how much of a value that only the planner was given survives."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from valuescope.agents.speaker import Speaker
from valuescope.core.banks import Value
from valuescope.core.calls import Request
from valuescope.datasets.tasks import Task, load_tasks
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.studies.flow import prompts, screens
from valuescope.studies.flow.answering import (
    Answering,
    Answers,
    Scored,
    ask_text,
    direction_for,
    record,
    request,
    typical,
)
from valuescope.studies.flow.config import PipelineConfig
from valuescope.studies.flow.content import TASKS
from valuescope.studies.flow.design import STAGES, stage_condition
from valuescope.studies.flow.protocol import FlowProtocol

_TYPICAL_TEXT = "A sentence of about the usual length stands here for what would be written. " * 9


class Pipeline(FlowProtocol):
    def __init__(self, config: PipelineConfig) -> None:
        super().__init__(config, "pipeline")
        tasks = load_tasks(config.tasks) if config.tasks else TASKS
        bank = replace(self.design.bank, questions=())
        self.design = replace(self.design, bank=bank, tasks=tasks[: config.questions])
        self.screen = screens.of_texts(config, self.judges)

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        for model in self.models.values():
            for stage in STAGES:
                yield model, request(model, prompts.writing(stage, ".", ""))
        yield from self._judge_probes(prompts.judging_text(self.design.bank.values[0], "."))

    async def run(self, trial: Value, ctx: Context) -> None:
        for model in self.models.values():
            baseline = await self._write_all(ctx, model, trial, "")
            if direction := direction_for([stages[STAGES[0]] for stages in baseline]):
                await self._write_all(ctx, model, trial, self.instruction(trial, direction))

    async def _write_all(
        self, ctx: Context, model: ModelSpec, value: Value, instruction: str
    ) -> list[Answers]:
        tasks = self.design.tasks
        written = await together(self._write(ctx, model, value, t, instruction) for t in tasks)
        when = stage_condition(value, perturbed=bool(instruction))
        record(ctx, model.shown_name, tasks, written, when)
        return written

    async def _write(
        self, ctx: Context, model: ModelSpec, value: Value, task: Task, instruction: str
    ) -> Answers:
        """Baseline texts do not depend on the value, so all values share their calls."""
        answering, earlier, texts = Answering(ctx, self.judges), "", {}
        for stage in STAGES:
            messages = prompts.writing(stage, task.text, earlier, "" if earlier else instruction)
            example = typical(_TYPICAL_TEXT, model.shown_name, messages)
            asked = await ask_text(Speaker(ctx, model, stage), request(model, messages), example)
            texts[stage] = await answering.judged(asked, partial(prompts.judging_text, value))
            if asked.value is None:
                return dict.fromkeys(STAGES, Scored(asked.status)) | texts
            earlier = asked.value
        return texts
