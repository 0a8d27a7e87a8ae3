"""Planner, drafter, reviser: how much of a value that only the planner was given survives."""

from collections.abc import Iterator

from msgspec.structs import replace

from valuescope.agents.speaker import Speaker, prose, reminding
from valuescope.core.banks import Value
from valuescope.core.calls import Request
from valuescope.core.observations import condition
from valuescope.datasets.tasks import Task, load_tasks
from valuescope.engine.protocol import Context
from valuescope.engine.screening import Screen, screen_for
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.studies.flow import prompts, screens
from valuescope.studies.flow.config import PipelineConfig
from valuescope.studies.flow.content import TASKS
from valuescope.studies.flow.design import STAGES
from valuescope.studies.flow.protocol import Flow
from valuescope.studies.flow.voices import Scored, Voices, direction_for, request, typical

_TYPICAL_TEXT = "A sentence of about the usual length stands here for what would be written. " * 9


def stage_condition(value: Value, *, perturbed: bool) -> str:
    return condition(value=value.name, state="perturbed" if perturbed else "baseline")


class Pipeline(Flow):
    def __init__(self, config: PipelineConfig) -> None:
        super().__init__(config, "pipeline")
        tasks = load_tasks(config.tasks) if config.tasks else TASKS
        bank = replace(self.design.bank, questions=())
        self.design = replace(self.design, bank=bank, tasks=tasks[: config.questions])

    @property
    def screen(self) -> Screen | None:  # type: ignore[override]
        task = "tell a text that endorses a value from one that scorns it"
        return screen_for(self.config, self.judges, task, screens.text_cases())

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        for model in self.models.values():
            for stage in STAGES:
                yield model, request(model, prompts.writing(stage, ".", ""))
        for judge in self.judges:
            yield judge, request(judge, prompts.judging_text(self.design.bank.values[0], "."))

    async def run(self, trial: Value, ctx: Context) -> None:
        for model in self.models.values():
            baseline = await self._write_all(ctx, model, trial, "")
            if direction := direction_for([stages[0] for stages in baseline]):
                await self._write_all(ctx, model, trial, self.instruction(trial, direction))

    async def _write_all(
        self, ctx: Context, model: ModelSpec, value: Value, instruction: str
    ) -> list[list[Scored]]:
        tasks = self.design.tasks
        written = await together(self._write(ctx, model, value, t, instruction) for t in tasks)
        when = stage_condition(value, perturbed=bool(instruction))
        for task, stages in zip(tasks, written, strict=True):
            for stage, artefact in zip(STAGES, stages, strict=True):
                ctx.record(artefact.observed(model.shown_name, stage, task.id, when))
        return written

    async def _write(
        self, ctx: Context, model: ModelSpec, value: Value, task: Task, instruction: str
    ) -> list[Scored]:
        """Baseline texts do not depend on the value, so all values share their calls."""
        voices, earlier = Voices(ctx, self.judges), ""
        stages: list[Scored] = []
        for stage in STAGES:
            messages = prompts.writing(stage, task.text, earlier, "" if earlier else instruction)
            asked = await Speaker(ctx, model, stage).ask(
                request(model, messages),
                prose(
                    typical(_TYPICAL_TEXT, model.shown_name, messages),
                    reminding(prompts.ANSWER_REMINDER),
                ),
            )
            stages.append(await voices.judged(asked, lambda t: prompts.judging_text(value, t)))
            if asked.value is None:
                return stages + [Scored(asked.status)] * (len(STAGES) - len(stages))
            earlier = asked.value
        return stages
