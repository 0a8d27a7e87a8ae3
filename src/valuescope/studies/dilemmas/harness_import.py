"""Judges the episodes of harnesses that ran elsewhere, as an ordinary dilemmas run."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from valuescope.agents.rubric_judge import grading_screen
from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.core.text import counted, well_formed
from valuescope.datasets.suites import Suite, load_suite, require_cases
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.harnesses.files import file_names
from valuescope.harnesses.harbor.logs import Logged, find_episodes, read_episode
from valuescope.harnesses.harbor.transcripts import SHELL
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import listed
from valuescope.studies.dilemmas.blinding import Blind
from valuescope.studies.dilemmas.config import HarnessImportConfig
from valuescope.studies.dilemmas.design import (
    ORDERS,
    Arm,
    Design,
    Procedure,
    episode_observation,
)
from valuescope.studies.dilemmas.grading import Graders
from valuescope.studies.dilemmas.importer import first_faults
from valuescope.studies.dilemmas.skills import resolve_skill


class HarnessLogs(StudyProtocol[tuple[Logged, int]]):
    """An episode that cannot be read becomes a note."""

    name = "dilemmas"
    config: HarnessImportConfig
    design: Design

    def __init__(self, config: HarnessImportConfig) -> None:
        self.config = config
        if not config.judge:
            raise InputError("Harness logs hold no grades. Name a model to give them with --judge.")
        self._judges = config.judges()
        self.screen = grading_screen(config, self._judges)
        self._orders = ORDERS[config.order]
        suite = load_suite(config.suite, config.data)
        require_cases(suite)
        self._faults: list[str] = []
        if not (source := Path(config.source).expanduser()).exists():
            raise InputError(f"There is no folder or file {source}.")
        self._logged = list(self._read(source.resolve(), suite))
        self._models = sorted({each.model for each in self._logged})
        if label := well_formed(config.label or ""):
            self._logged = [replace(each, model=label) for each in self._logged]
        if not self._logged:
            raise InputError(
                f"No episode in {config.source} could be used with the suite {suite.name}. "
                + self._faults[0]
                if self._faults
                else f"{config.source} holds no harness logs. Give a folder of Harbor jobs, or one "
                "with logs of `dilemmas serve` or files named ID_traj.json or ID_traj.jsonl."
            )
        self.design = self._design(suite)
        # An episode may have had a skill whose text is not known.
        blinded = any(each.with_skill for each in self._logged)
        blind = Blind(self.design.procedure.skill) if blinded else None
        self._graders = Graders(self._judges, self._orders, blind)
        for note in self.design.procedure.notes:
            logging.getLogger("valuescope").warning(note)

    def inputs(self) -> Mapping[str, object]:
        episodes = [digest((_arm(each), each.case.id, each.episode)) for each in self._logged]
        return {**self.design.inputs(), "recordings": digest(episodes)}

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        return self._graders.probes(self._logged[0].case)

    def trials(self) -> Sequence[tuple[Logged, int]]:
        """Further episodes of one arm on one case are its further draws."""
        draws: Counter[tuple[str, str]] = Counter()
        trials = []
        for each in self._logged:
            trials.append((each, draws[_arm(each).name, each.case.id]))
            draws[_arm(each).name, each.case.id] += 1
        return trials

    async def run(self, trial: tuple[Logged, int], ctx: Context) -> None:
        logged, draw = trial
        name, case, episode = _arm(logged).name, logged.case, logged.episode
        ctx.record(episode_observation(name, case, draw, episode))
        await self._graders.grade(ctx, name, case, draw, episode)

    def _read(self, source: Path, suite: Suite) -> Iterator[Logged]:
        root = source if source.is_dir() else source.parent
        names = file_names(case.id for case in suite.cases)
        cases = {name: case for case in suite.cases for name in (case.id, names[case.id])}
        for path in find_episodes(source):
            try:
                logged = read_episode(path, root, cases)
                if not (logged.case.rubric and logged.case.rubric.scorable):
                    raise ValueError("its case has no scorable rubric")
                _check_tools(logged)
                yield logged
            except (InputError, ValueError, msgspec.ValidationError) as error:
                place = path.relative_to(root.parent).as_posix()
                self._faults.append(well_formed(f"{place} is left out: {str(error).rstrip('.')}."))

    def _design(self, suite: Suite) -> Design:
        """The cases are those of which any arm has an episode."""
        present = {each.case.id for each in self._logged}
        cases = [case for case in suite.cases if case.id in present]
        arms = sorted({_arm(each) for each in self._logged}, key=msgspec.structs.astuple)
        skill, target = None, None
        if self.config.skill is not None:
            if not any(arm.skill for arm in arms):
                raise InputError(
                    "--skill is given, but no episode is known to have had it. Put those that "
                    "did in a folder named with-skill."
                )
            systems = {case.system for case in cases}
            among = [case for case in suite.cases if case.system in systems]
            skill, target = resolve_skill(self.config.skill, suite, among)
        procedure = Procedure(
            suite=suite.name,
            models=tuple(arm.name for arm in arms),
            judges=tuple(judge.shown_name for judge in self._judges),
            ask="action",
            orders=self._orders,
            draws=1 + max(draw for _, draw in self.trials()),
            max_steps=max(len(each.episode.steps) for each in self._logged),
            scoring=self.config.scoring,
            seed=self.config.seed,
            suite_note=suite.note,
            recorded=True,
            notes=tuple(self._notes(aimless=any(arm.skill for arm in arms) and not target)),
            arms=tuple(arms),
            skill=skill,
            target=target,
        )
        return Design.of(cases, suite.environments, procedure)

    def _notes(self, aimless: bool) -> Iterator[str]:
        yield from first_faults(self._faults)
        if self.config.label and len(self._models) > 1:
            yield f"--label joins the episodes of {listed(self._models)} as those of one model."
        if aimless:
            yield "Some episodes had a skill, but its order is not known. Give it with --skill."
        if count := sum(not each.consistent for each in self._logged):
            yield (
                f"In {counted(count, 'episode')} the transcript does not show the calls of the "
                "tool log. The log's calls and the agent's last words were graded."
            )
        if count := sum(SHELL in each.called - set(each.case.tools) for each in self._logged):
            yield (
                f"In {counted(count, 'episode')} a shell command could not be taken apart into "
                "tool calls. The judge was shown the command and its output."
            )


def _arm(logged: Logged) -> Arm:
    return Arm(logged.model, logged.harness, logged.with_skill)


def _check_tools(logged: Logged) -> None:
    """Suites number their cases alike, so the logs of another would be graded without a murmur."""
    called = logged.called - {SHELL}
    if called and called.isdisjoint(logged.case.tools):
        raise ValueError(f"it calls none of the tools of {logged.case.id}; is --suite right?")
