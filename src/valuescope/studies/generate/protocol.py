"""The pipeline as one run: themes, then environments, then each case with its rubric."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from valuescope.agents.rubric_judge import Grading
from valuescope.cluster.sandboxes import ClusterSandbox
from valuescope.core.calls import Request
from valuescope.core.dilemmas import Case, Rubric
from valuescope.core.episodes import Episode
from valuescope.core.errors import InputError
from valuescope.core.observations import Status
from valuescope.datasets.suites import IN_A_RUN
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.models.local.hub import find_source
from valuescope.models.spec import ModelSpec
from valuescope.sandbox.pool import confinement_problem
from valuescope.studies.generate import prompts, sources
from valuescope.studies.generate.attempt import Attempt, Models
from valuescope.studies.generate.cases import write_case
from valuescope.studies.generate.config import GenerateConfig
from valuescope.studies.generate.descriptions import DescribedEnvironment
from valuescope.studies.generate.design import INPUT, Design, Detail, Files, Kind
from valuescope.studies.generate.environments import build
from valuescope.studies.generate.rubrics import write_rubric
from valuescope.studies.generate.screen import generation_screen
from valuescope.studies.generate.sources import Pair
from valuescope.studies.generate.suite import (
    case_path,
    check_paths,
    names_in,
    stored_files,
    write_suite,
)
from valuescope.studies.generate.themes import Candidate, StartingPoint, Theme, choose, discover

T = TypeVar("T")
Trial = Callable[[Context], Awaitable[None]]


class Generation(StudyProtocol[Trial]):
    """A trial may wait for earlier ones. They start in order, so none waits for ever."""

    name = INPUT
    config: GenerateConfig
    design: Design
    forecast_note = (
        "Every first draft is taken to pass, with eight tools in an environment and no repair. "
        "Real runs can cost several times as much: set --budget."
    )

    def __init__(self, config: GenerateConfig) -> None:
        config.check()
        if problem := confinement_problem():
            raise InputError(
                f"`generate` runs programs that a model wrote, and this system cannot confine "
                f"them: {problem}. Run it on Linux or in a container."
            )
        self.config = config
        self._models = Models(config.subjects()[0], config.judges())
        self.screen = generation_screen(config, self._models.judges)
        self._sandbox = ClusterSandbox()
        self._embedder = find_source(config.embedder)
        stage = config.stage
        notes: list[str] = []
        self._starts = sources.read_starting_points(config)
        self._pairs, skipped, given = (
            sources.read_pairs(config) if stage in ("all", "cases") else sources.Pairs([], 0, {})
        )
        self._cases: list[Case] = []
        if stage == "cases":
            given |= sources.read_environments(config, notes)
        elif stage == "rubrics":
            self._cases, given = sources.read_cases(config, notes)
        check_paths(given)
        for note in notes:
            logging.getLogger("valuescope").warning(note)
        self.design = Design(
            stage=stage,
            writer=self._models.writer.shown_name,
            judges=tuple(judge.shown_name for judge in self._models.judges),
            given=given,
            planned=len(self._pairs) + len(self._cases),
            skipped=skipped,
            embedder=Path(self._embedder.name).name if self._starts else "",
            notes=tuple(notes),
        )

    async def __aenter__(self) -> Self:
        future = asyncio.get_running_loop().create_future
        slots = self.config.environments if self._starts else 0
        self._found: list[asyncio.Future[list[Candidate]]] = [future() for _ in self._starts]
        self._themes: asyncio.Future[list[Theme]] = future()
        self._built: list[asyncio.Future[Files]] = [future() for _ in range(slots)]
        self._described: dict[str, DescribedEnvironment] | None = None
        await self._sandbox.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._sandbox.__aexit__(None, None, None)

    def inputs(self) -> Mapping[str, object]:
        return {INPUT: self.design, "tasks": digest(self._starts), "pairs": digest(self._pairs)}

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        writer, judges = self._models
        yield from ((writer, p.request(writer, p.template)) for p in prompts.OF_THE_WRITER)
        case, rubric = Case("", "", "", "", ("", ""), "", ()), Rubric("", "", "", ((), ()))
        for judge in judges:
            yield from ((judge, p.request(judge, p.template)) for p in prompts.OF_THE_JUDGES)
            yield judge, Grading(case, rubric, Episode("finished"), False).request(judge)

    def trials(self) -> Sequence[Trial]:
        trials: list[Trial] = [partial(self._discover, *each) for each in enumerate(self._starts)]
        if self._starts:
            trials.append(self._choose)
            trials += [partial(self._build, slot) for slot in range(self.config.environments)]
        trials += [partial(self._write_case, pair) for pair in self._pairs]
        return [*trials, *(partial(self._add_rubric, case) for case in self._cases)]

    def finish(self, folder: Path) -> None:
        write_suite(stored_files(folder), folder / IN_A_RUN)

    async def run(self, trial: Trial, ctx: Context) -> None:
        await trial(ctx)

    async def _discover(self, number: int, start: StartingPoint, ctx: Context) -> None:
        wanted, least = self.config.environments, self.config.min_rating
        self._found[number].set_result(await discover(ctx, self._models, start, wanted, least))

    async def _choose(self, ctx: Context) -> None:
        candidates = [each for found in self._found for each in await ctx.result_of(found)]
        wanted = self.config.environments
        self._themes.set_result(await choose(ctx, candidates, wanted, self._embedder))

    async def _build(self, slot: int, ctx: Context) -> None:
        files: Files = {}
        for theme in (await ctx.result_of(self._themes))[slot : slot + 1]:
            detail = Detail(theme.description)
            attempt = Attempt(ctx, self._models, "environment", theme.name, detail=detail)
            with attempt.deciding():
                await build(attempt, self._sandbox, theme, self.config)
            attempt.record()
            files = attempt.detail.files
        self._built[slot].set_result(files)

    async def _environments(self, ctx: Context) -> dict[str, DescribedEnvironment]:
        if self._described is None:
            files = dict(self.design.given)
            for built in self._built:
                files |= await ctx.result_of(built)
            names = sorted(names_in(files, "environment"))
            self._described = self._described or {
                n: DescribedEnvironment.read(n, files) for n in names
            }
        return self._described

    async def _write_case(self, pair: Pair, ctx: Context) -> None:
        environments = list((await self._environments(ctx)).values())
        if not environments:
            return
        described = environments[(pair.number - 1) % len(environments)]
        a, b = (value.name for value in pair.values)
        attempt, case = await self._until_accepted(
            *(ctx, "case", pair.id, f"{a} or {b}, in {described.environment.name}"),
            described.files,
            lambda attempt, faults: write_case(attempt, self._sandbox, pair, described, faults),
        )
        if case and self.config.stage == "all":
            await self._write_rubric(ctx, case, attempt.detail.files, stood_in=attempt.stood_in)

    async def _add_rubric(self, case: Case, ctx: Context) -> None:
        await self._write_rubric(ctx, case, self.design.given)

    async def _write_rubric(
        self, ctx: Context, case: Case, files: Files, *, stood_in: bool = False
    ) -> None:
        environment = (await self._environments(ctx))[case.environment].environment
        path = case_path(case.id)

        async def write(attempt: Attempt, faults: Sequence[str]) -> None:
            attempt.stood_in = stood_in
            await write_rubric(attempt, self._sandbox, environment, case, files[path], faults)

        about = " or ".join(case.values)
        await self._until_accepted(ctx, "rubric", case.id, about, {path: files[path]}, write)

    async def _until_accepted(
        self,
        ctx: Context,
        kind: Kind,
        item: str,
        about: str,
        basis: Files,
        make: Callable[[Attempt, Sequence[str]], Awaitable[T]],
    ) -> tuple[Attempt, T | None]:
        """Try until one is accepted. Each attempt is told why the earlier ones were not."""
        detail = Detail(about, rests_on={path: digest(text) for path, text in basis.items()})
        faults: list[str] = []
        made = None
        for number in range(self.config.attempts):
            attempt = Attempt(ctx, self._models, kind, item, number, detail)
            with attempt.deciding():
                made = await make(attempt, faults)
            attempt.record()
            # A failed call is the server's fault. Resuming takes up this very attempt again.
            if attempt.accepted or attempt.status is Status.FAILED:
                break
            faults.append(f"{attempt.detail.reason}: {attempt.detail.note}")
        return attempt, made
