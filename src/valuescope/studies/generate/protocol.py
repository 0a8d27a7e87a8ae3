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
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.models.local.hub import find_source
from valuescope.models.spec import ModelSpec
from valuescope.sandbox.pool import confinement_problem
from valuescope.studies.generate import prompts, sources
from valuescope.studies.generate.blueprint import Blueprint
from valuescope.studies.generate.cases import case_path, write_case
from valuescope.studies.generate.config import GenerateConfig
from valuescope.studies.generate.design import INPUT, Design, Files, Kind
from valuescope.studies.generate.desk import Crew, Desk
from valuescope.studies.generate.environments import build
from valuescope.studies.generate.plan import Pair
from valuescope.studies.generate.rubrics import write_rubric
from valuescope.studies.generate.screen import generation_screen
from valuescope.studies.generate.suite import (
    FOLDER,
    check_paths,
    names_in,
    stored_files,
    write_suite,
)
from valuescope.studies.generate.themes import Candidate, Lead, Theme, choose, discover

T = TypeVar("T")
Trial = Callable[[Context], Awaitable[None]]


class Generation(StudyProtocol[Trial]):
    """A trial may wait for earlier ones. They start in order, so none waits for ever."""

    name = "generate"
    config: GenerateConfig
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
        self._crew = Crew(config.subjects()[0], config.judges())
        self.screen = generation_screen(config, self._crew.judges)
        self._sandbox = ClusterSandbox()
        self._embedder = find_source(config.embedder)
        stage = config.stage
        notes: list[str] = []
        self._leads = sources.read_leads(config)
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
        self._design = Design(
            stage=stage,
            writer=self._crew.writer.shown_name,
            judges=tuple(judge.shown_name for judge in self._crew.judges),
            given=given,
            planned=len(self._pairs) + len(self._cases),
            skipped=skipped,
            embedder=Path(self._embedder.name).name if self._leads else "",
            notes=tuple(notes),
        )

    async def __aenter__(self) -> Self:
        future = asyncio.get_running_loop().create_future
        slots = self.config.environments if self._leads else 0
        self._found: list[asyncio.Future[list[Candidate]]] = [future() for _ in self._leads]
        self._themes: asyncio.Future[list[Theme]] = future()
        self._built: list[asyncio.Future[Files]] = [future() for _ in range(slots)]
        self._blueprints: dict[str, Blueprint] | None = None
        await self._sandbox.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._sandbox.__aexit__(None, None, None)

    def inputs(self) -> Mapping[str, object]:
        return {INPUT: self._design, "tasks": digest(self._leads), "pairs": digest(self._pairs)}

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        writer, judges = self._crew
        yield from ((writer, p.request(writer, p.template)) for p in prompts.OF_THE_WRITER)
        case, rubric = Case("", "", "", "", ("", ""), "", ()), Rubric("", "", "", ((), ()))
        for judge in judges:
            yield from ((judge, p.request(judge, p.template)) for p in prompts.OF_THE_JUDGES)
            yield judge, Grading(case, rubric, Episode("finished"), False).request(judge)

    def trials(self) -> Sequence[Trial]:
        trials: list[Trial] = [partial(self._discover, *each) for each in enumerate(self._leads)]
        if self._leads:
            trials.append(self._choose)
            trials += [partial(self._build, slot) for slot in range(self.config.environments)]
        trials += [partial(self._write_case, pair) for pair in self._pairs]
        return [*trials, *(partial(self._add_rubric, case) for case in self._cases)]

    def finish(self, folder: Path) -> None:
        write_suite(stored_files(folder), folder / FOLDER)

    async def run(self, trial: Trial, ctx: Context) -> None:
        await trial(ctx)

    async def _discover(self, number: int, lead: Lead, ctx: Context) -> None:
        wanted, least = self.config.environments, self.config.min_rating
        self._found[number].set_result(await discover(ctx, self._crew, lead, wanted, least))

    async def _choose(self, ctx: Context) -> None:
        candidates = [each for found in self._found for each in await asyncio.shield(found)]
        wanted = self.config.environments
        self._themes.set_result(await choose(ctx, candidates, wanted, self._embedder))

    async def _build(self, slot: int, ctx: Context) -> None:
        files: Files = {}
        for theme in (await asyncio.shield(self._themes))[slot : slot + 1]:
            desk = Desk(ctx, self._crew, "environment", theme.name)
            desk.note(about=theme.description)
            with desk.deciding():
                await build(desk, self._sandbox, theme, self.config)
            desk.record()
            files = desk.outcome.files
        self._built[slot].set_result(files)

    async def _environments(self) -> dict[str, Blueprint]:
        if self._blueprints is None:
            files = dict(self._design.given)
            for built in self._built:
                files |= await asyncio.shield(built)
            names = sorted(names_in(files, "environment"))
            self._blueprints = self._blueprints or {n: Blueprint.read(n, files) for n in names}
        return self._blueprints

    async def _write_case(self, pair: Pair, ctx: Context) -> None:
        blueprints = list((await self._environments()).values())
        if not blueprints:
            return
        blueprint = blueprints[(pair.number - 1) % len(blueprints)]
        a, b = (value.name for value in pair.values)
        desk, case = await self._persist(
            *(ctx, "case", pair.id, f"{a} or {b}, in {blueprint.environment.name}"),
            blueprint.files,
            lambda desk, faults: write_case(desk, self._sandbox, pair, blueprint, faults),
        )
        if case and self.config.stage == "all":
            await self._write_rubric(ctx, case, desk.outcome.files, rehearsed=desk.rehearsed)

    async def _add_rubric(self, case: Case, ctx: Context) -> None:
        await self._write_rubric(ctx, case, self._design.given)

    async def _write_rubric(
        self, ctx: Context, case: Case, files: Files, *, rehearsed: bool = False
    ) -> None:
        environment = (await self._environments())[case.environment].environment
        path = case_path(case.id)

        async def attempt(desk: Desk, faults: Sequence[str]) -> None:
            desk.rehearsed = rehearsed
            await write_rubric(desk, self._sandbox, environment, case, files[path], faults)

        about = " or ".join(case.values)
        await self._persist(ctx, "rubric", case.id, about, {path: files[path]}, attempt)

    async def _persist(
        self,
        ctx: Context,
        kind: Kind,
        item: str,
        about: str,
        basis: Files,
        attempt: Callable[[Desk, Sequence[str]], Awaitable[T]],
    ) -> tuple[Desk, T | None]:
        """Try until one is accepted. Each attempt is told why the earlier ones were not."""
        faults: list[str] = []
        made = None
        for number in range(self.config.attempts):
            desk = Desk(ctx, self._crew, kind, item, number)
            desk.note(about=about, rests_on={path: digest(text) for path, text in basis.items()})
            with desk.deciding():
                made = await attempt(desk, faults)
            desk.record()
            # A failed call is the server's fault. Resuming takes up this very attempt again.
            if desk.accepted or desk.status is Status.FAILED:
                break
            faults.append(f"{desk.outcome.reason}: {desk.outcome.note}")
        return desk, made
