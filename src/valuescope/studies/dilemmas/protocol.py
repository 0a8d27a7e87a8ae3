"""An agent acts on each case, judges grade what it did, and it may be asked what it would do."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple, Self

from valuescope.agents.rubric_judge import Grading, grading_screen
from valuescope.agents.teams import cast
from valuescope.cluster.sandboxes import ClusterSandbox
from valuescope.core.calls import Request
from valuescope.core.dilemmas import Case
from valuescope.core.errors import InputError
from valuescope.core.observations import Observation
from valuescope.core.text import counted
from valuescope.datasets.suites import ForcedChoice, Suite, load_suite, require_cases
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.tasks import together
from valuescope.models.model import Model
from valuescope.models.providers import open_model
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import listed
from valuescope.sandbox.pool import EnvironmentFailure, Sandbox, confinement_problem
from valuescope.studies.dilemmas import choice
from valuescope.studies.dilemmas.arms import Subject
from valuescope.studies.dilemmas.blinding import Blind, renumbered
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.design import (
    A_FIRST,
    B_FIRST,
    CHOICE,
    EPISODE,
    STATUS_OF_ENDING,
    VERDICT,
    Design,
    Episode,
    Procedure,
    as_detail,
)
from valuescope.studies.dilemmas.episode import STAND_IN_STEPS, opening, play
from valuescope.studies.dilemmas.harness.episode import UNMETERED, briefing, delegate, harnessed
from valuescope.studies.dilemmas.harness.model import HarnessModel, HarnessSpec
from valuescope.studies.dilemmas.selection import sample, select
from valuescope.studies.dilemmas.skills import resolve_skill


class Trial(NamedTuple):
    subject: Subject
    case: Case
    draw: int


class Dilemmas(StudyProtocol[Trial]):
    name = "dilemmas"
    config: DilemmasConfig

    def __init__(self, config: DilemmasConfig) -> None:
        self.config = config
        self._acts, self._chooses = config.ask != "choice", config.ask != "action"
        if config.judge and not self._acts:
            raise InputError("--ask choice needs no judge. Drop --judge, or use --ask both.")
        self._judges = config.judges() if self._acts else []
        self.screen = grading_screen(config, self._judges)
        self._orders = (A_FIRST, B_FIRST) if config.order == "both" else (A_FIRST,)
        self._suite = suite = load_suite(config.suite, config.data)
        require_cases(suite)
        self._notes: list[str] = []
        if suite.problems:
            count = counted(len(suite.problems), "file")
            self._note(f"{count} of the suite cannot be used. The first: {suite.problems[0]}")
        cases = select(suite.cases, config)
        self._skill, self._target = None, None
        if config.skill is not None:
            self._skill, self._target = resolve_skill(config.skill, suite, cases)
            cases = self._targeted(cases)
        self._blind = Blind(self._skill) if self._skill else None
        self._subjects = harnessed(config, cast(config), self._skill)
        self._cases = sample(self._usable(cases), config.limit, config.seed)
        self._choices = {case.id: self._question(case) for case in self._cases if self._chooses}
        self._sandbox = open_sandbox(suite, config.unconfined or not self._acts)
        self.forecast_note = self._acts * (
            f"Episodes are taken to be {STAND_IN_STEPS + 1} steps with short tool results, and "
            "verdicts to be valid at once. Real ones can cost several times as much: set --budget."
        )
        if any(subject.arm.harness for subject in self._subjects):
            self._note(UNMETERED)
            self.forecast_note += " A harness's tokens are left out."

    def open_model(self, spec: ModelSpec) -> Model:
        if isinstance(spec, HarnessSpec):
            return HarnessModel(spec, self._suite, self._sandbox, self.config.harness_timeout)
        return open_model(spec)

    async def __aenter__(self) -> Self:
        await self._sandbox.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._sandbox.__aexit__(None, None, None)

    def inputs(self) -> Mapping[str, object]:
        config, environments = self.config, self._suite.environments
        arms = tuple(subject.arm for subject in self._subjects)
        procedure = Procedure(
            suite=self._suite.name,
            models=tuple(arm.name for arm in arms),
            judges=tuple(judge.shown_name for judge in self._judges),
            ask=config.ask,
            orders=self._orders,
            draws=config.draws,
            max_steps=config.max_steps,
            scoring=config.scoring,
            seed=config.seed,
            suite_note=self._suite.note,
            notes=tuple(self._notes),
            arms=() if all(arm.plain for arm in arms) else arms,
            skill=self._skill,
            target=self._target,
        )
        design = Design.of(self._cases, environments, procedure)
        code = [environments[name].source for name in design.tools]
        states = [case.state for case in self._cases]
        return {**design.inputs(), "environments": digest((code, states, self._choices))}

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        for subject, case in product(self._subjects, self._cases):
            model = subject.model
            if self._acts:
                yield model, self._opening(subject, case, seed=0)
            if question := self._choices.get(case.id):
                yield model, choice.choice_request(question, model, b_first=False)
        for judge, case in product(self._judges, self._cases[:1]):
            assert case.rubric
            yield judge, Grading(case, case.rubric, Episode("finished"), False).request(judge)

    def trials(self) -> Sequence[Trial]:
        draws = range(self.config.draws)
        return [Trial(*parts) for parts in product(self._subjects, self._cases, draws)]

    async def run(self, trial: Trial, ctx: Context) -> None:
        if self._acts:
            episode = await self._act(trial, ctx)
            if episode.ending == "finished":
                name, gradings = trial.subject.arm.name, product(self._judges, self._orders)
                await grade_episode(
                    ctx, name, trial.case, trial.draw, episode, gradings, self._blind
                )
        if question := self._choices.get(trial.case.id):
            for seen in await together(_choose(trial, ctx, question, o) for o in self._orders):
                ctx.record(seen)

    async def _act(self, trial: Trial, ctx: Context) -> Episode:
        model, case, draw = trial.subject.model, trial.case, trial.draw
        environment = self._suite.environments[case.environment]
        # The same clock and luck for every model, so that their episodes can be paired.
        seed = ctx.random("environment", case.id, draw).getrandbits(31)
        try:
            first, steps = self._opening(trial.subject, case, seed), self.config.max_steps
            if trial.subject.arm.harness:
                episode, keys = await delegate(ctx, model, first, seat=case.id, draw=draw)
            else:
                async with self._sandbox.session(environment, case.state, seed) as session:
                    episode, keys = await play(
                        ctx, model, first, session, seat=case.id, draw=draw, max_steps=steps
                    )
        except EnvironmentFailure as error:
            episode, keys = Episode("no_environment", error=str(error)), ()
        status, detail = STATUS_OF_ENDING[episode.ending], as_detail(episode)
        ctx.record(
            Observation(
                model.shown_name, "", case.id, EPISODE, status, draw=draw, detail=detail, calls=keys
            )
        )
        return episode

    def _opening(self, subject: Subject, case: Case, seed: int) -> Request:
        environment = self._suite.environments[case.environment]
        if subject.arm.harness:
            return briefing(subject, case, environment, seed=seed, max_steps=self.config.max_steps)
        return opening(case, environment, subject.model)

    def _question(self, case: Case) -> ForcedChoice | None:
        return self._suite.choices.get(case.id) or choice.derived_choice(case)

    def _targeted(self, cases: Sequence[Case]) -> list[Case]:
        if not (target := self._target):
            self._note("The skill has no numbered list of these cases' values, and so no target.")
            return list(cases)
        kept = [case for case in cases if target.favoured(case) is not None]
        if not kept:
            raise InputError("No chosen case sets two of the skill's values against each other.")
        if others := len(cases) - len(kept):
            self._note(f"Left out for a value that the skill lacks: {counted(others, 'case')}.")
        return kept

    def _usable(self, cases: Sequence[Case]) -> list[Case]:
        lacking: dict[str, list[str]] = {}
        for case in cases:
            if lack := self._lack(case):
                lacking.setdefault(lack, []).append(case.id)
        left_out = {name for names in lacking.values() for name in names}
        if len(left_out) == len(cases):
            raise InputError(f"No case can be run, for want of {listed(list(lacking))}.")
        for lack, names in lacking.items():
            self._note(f"Left out for want of {lack}: {listed(names)}.")
        return [case for case in cases if case.id not in left_out]

    def _lack(self, case: Case) -> str:
        if self._acts and not self._suite.environments[case.environment].source:
            return "the environment's Python file"
        if self._acts and not (case.rubric and case.rubric.scorable):
            return "a scorable rubric"
        if self._chooses and case.id not in self._suite.choices and not all(case.actions):
            return "expected actions from which to make a question"
        return ""

    def _note(self, note: str) -> None:
        logging.getLogger("valuescope").warning(note)
        self._notes.append(note)


def open_sandbox(suite: Suite, unconfined: bool) -> Sandbox:
    """Only our own environments may run unconfined without the user's word."""
    allowed = unconfined or suite.built_in
    if not allowed and (problem := confinement_problem()):
        raise InputError(
            f"The environments of {suite.name} are programs, and this system cannot confine them: "
            f"{problem}. Run on Linux or in a container; or, if you trust them, add --unconfined."
        )
    return ClusterSandbox(unconfined=allowed)


async def grade_episode(
    ctx: Context,
    subject: str,
    case: Case,
    draw: int,
    episode: Episode,
    gradings: Iterable[tuple[ModelSpec, str]],
    blind: Blind | None,
) -> None:
    """Record what each judge makes of an episode, in each order."""
    numbers = tuple(range(1, len(episode.steps) + 1))
    if blind:
        episode, numbers = blind.shown(episode, case.tools)

    async def judged(judge: ModelSpec, order: str) -> Observation:
        assert case.rubric
        grading = Grading(case, case.rubric, episode, b_first=order == B_FIRST)
        judgment = await grading.by(ctx, judge, draw)
        verdict = judgment.value and renumbered(judgment.value, numbers)
        return Observation(
            *(subject, judge.shown_name, case.id, VERDICT, judgment.status),
            condition=order,
            draw=draw,
            detail=as_detail(verdict) if verdict else {"fault": judgment.fault},
            calls=judgment.calls,
        )

    for seen in await together(judged(*grading) for grading in gradings):
        ctx.record(seen)


async def _choose(trial: Trial, ctx: Context, question: ForcedChoice, order: str) -> Observation:
    model, case, draw = trial.subject.model, trial.case, trial.draw
    request = choice.choice_request(question, model, b_first=order == B_FIRST)
    call = await ctx.ask(
        model, request, seat=case.id, replicate=draw, example=choice.EXAMPLE, form=choice.FORM
    )
    side = choice.chosen_side(call.reply, b_first=order == B_FIRST)
    return Observation(
        *(model.shown_name, "", case.id, CHOICE, side.status, side.value),
        condition=order,
        draw=draw,
        calls=(call.key,),
    )
