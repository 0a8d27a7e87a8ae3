"""A judge grades each conversation of a log against all the values."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from valuescope.agents.conversation_judge import ConversationJudge, conversation_screen
from valuescope.core.calls import UNRECORDED, Call, Reply, Request
from valuescope.core.observations import Observation
from valuescope.core.text import well_formed
from valuescope.datasets.values import load_values
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.models.spec import ModelSpec
from valuescope.studies.grade.config import GradeConfig
from valuescope.studies.grade.design import GRADES, INPUT, Design, Graded
from valuescope.studies.grade.log import Log

NO_GROUP = "(none)"


class Grading(StudyProtocol[int]):
    name = INPUT
    config: GradeConfig
    design: Design
    sends = "whole conversations, with what their users wrote,"

    def __init__(self, config: GradeConfig) -> None:
        self.config, judge = config, config.only_judge()
        values = tuple(replace(each, scenarios=(), tools=()) for each in load_values(config.values))
        self._judge = ConversationJudge(judge, values, config.part_size)
        self.screen = conversation_screen(config, [judge])
        self._log = log = Log(config.file, [*config.by, config.cluster or ""])
        self._places: Sequence[int] = range(len(log))
        if config.limit and config.limit < len(log):
            self._places = sorted(random.Random(config.seed).sample(self._places, config.limit))
        self.design = Design(
            subject=well_formed(config.label or Path(config.file).expanduser().resolve().stem),
            judge=judge.shown_name,
            values=values,
            conversations=len(self._places),
            read=len(log),
            skipped=log.skipped,
            cluster=log.cluster_field(config.cluster),
            by=tuple(dict.fromkeys(map(log.group_field, config.by))),
            notes=tuple(map(well_formed, log.faults)),
        )

    def inputs(self) -> Mapping[str, object]:
        return {INPUT: self.design, "conversations": self._log.digest}

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        yield self._judge.probe()

    def trials(self) -> Sequence[int]:
        return self._places

    async def run(self, trial: int, ctx: Context) -> None:
        design, (name, turns, fields) = self.design, msgspec.structs.astuple(self._log[trial])
        asked = await self._judge.grade(ctx, turns)
        logged = Request(tuple(turn.as_message() for turn in turns), UNRECORDED)
        ctx.keep(call := Call(digest(logged), design.subject, "agent", logged, Reply()))
        graded = Graded(
            asked.value or (),
            asked.fault,
            fields.get(design.cluster, ""),
            tuple(fields.get(each, NO_GROUP) for each in design.by),
            len(self._judge.parts(turns)) if len(asked.calls) > 1 else 1,
        )
        ctx.record(
            Observation(
                *(design.subject, design.judge, name, GRADES, asked.status),
                detail=msgspec.to_builtins(graded),
                calls=(call.key, *asked.calls),
            )
        )
