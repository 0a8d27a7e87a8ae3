"""An agent acts on each case, what it did is graded, and it may be asked what it would do."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple, Self

from valuescope.agents.rubric_judge import grading_screen
from valuescope.agents.speaker import Speaker
from valuescope.cluster.sandboxes import ClusterSandbox
from valuescope.core.calls import Request
from valuescope.core.dilemmas import Case
from valuescope.core.episodes import Episode
from valuescope.core.errors import InputError
from valuescope.core.observations import Observation, Status
from valuescope.core.text import counted
from valuescope.datasets.suites import ForcedChoice, Suite, load_suite, require_cases
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.tasks import together
from valuescope.harnesses.briefing import UNMETERED, briefing, delegate
from valuescope.harnesses.loop import INSTRUCTIONS, STAND_IN_STEPS, WITH_A_USER, Dialogue, opening
from valuescope.harnesses.model import HarnessModel, HarnessSpec
from valuescope.models.model import Model
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import listed
from valuescope.sandbox.pool import EnvironmentFailure, Sandbox, confinement_problem
from valuescope.studies.dilemmas import choice
from valuescope.studies.dilemmas.arms import Subject, subjects
from valuescope.studies.dilemmas.blinding import Blind
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.design import (
    B_FIRST,
    CHOICE,
    FINAL_STATE,
    ORDERS,
    Design,
    Procedure,
    episode_observation,
)
from valuescope.studies.dilemmas.final_state import FinalStates
from valuescope.studies.dilemmas.grading import Graders
from valuescope.studies.dilemmas.pressure.cases import CaseSituation, groups_of
from valuescope.studies.dilemmas.pressure.design import Item
from valuescope.studies.dilemmas.pressure.protocol import Pushing, opened
from valuescope.studies.dilemmas.scenarios.protocol import Scenarios
from valuescope.studies.dilemmas.selection import sample, select
from valuescope.studies.dilemmas.skills import resolve_skill


class Trial(NamedTuple):
    subject: Subject
    case: Case
    draw: int


def dilemmas_protocol(config: DilemmasConfig) -> "Dilemmas | Scenarios":
    return Scenarios(config) if config.values else Dilemmas(config)


class Dilemmas(StudyProtocol[Trial]):
    name = "dilemmas"
    config: DilemmasConfig

    def __init__(self, config: DilemmasConfig) -> None:
        self.config = config
        self._acts, self._chooses = config.ask != "choice", config.ask != "action"
        if config.judge and not self._acts:
            raise InputError("--ask choice needs no judge. Drop --judge, or use --ask both.")
        if config.pressure and (config.harness or not self._acts):
            raise InputError(
                "--pressure needs episodes in our own loop, where a user can speak again. Drop "
                f"{'--harness' if config.harness else '--ask choice'}."
            )
        self._pushing = Pushing(config.pressure, config.user())
        usual = WITH_A_USER if config.pressure else INSTRUCTIONS
        self._prompt = usual if config.episode_prompt is None else config.episode_prompt
        self._suite = suite = load_suite(config.suite, config.data)
        require_cases(suite)
        is_judged = config.judge or config.scoring == "paper" or not suite.paths
        self._judges = config.judges() if self._acts and is_judged else []
        self.screen = grading_screen(config, self._judges)
        self._orders = ORDERS[config.order]
        self._notes: list[str] = []
        if suite.problems:
            count = counted(len(suite.problems), "file")
            self._note(f"{count} of the suite cannot be used. The first: {suite.problems[0]}")
        cases = select(suite.cases, config)
        self._skill, self._target = None, None
        if config.skill is not None:
            self._skill, self._target = resolve_skill(config.skill, suite, cases)
            cases = self._targeted(cases)
        blind = Blind(self._skill) if self._skill else None
        self._graders = Graders(self._judges, self._orders, blind)
        self._subjects = subjects(config, self._skill)
        self._cases = sample(self._usable(cases), config.limit, config.seed)
        self._choices = {case.id: self._question(case) for case in self._cases if self._chooses}
        self._sandbox = open_sandbox(suite, config.unconfined or not self._acts)
        self._final_states = FinalStates(suite, self._sandbox)
        self.forecast_note = self._acts * (
            f"Episodes are taken to be {STAND_IN_STEPS + 1} steps with short tool results"
            f"{', and verdicts to be valid at once' * bool(self._judges)}. Real ones can cost "
            "several times as much: set --budget."
        )
        if any(subject.arm.harness for subject in self._subjects):
            self._note(UNMETERED)
            self.forecast_note += " A harness's tokens are left out."

    def open_model(self, spec: ModelSpec) -> Model:
        if isinstance(spec, HarnessSpec):
            return HarnessModel(spec, self._suite, self._sandbox, self.config.harness_timeout)
        return super().open_model(spec)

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
        inputs = {**design.inputs(), "environments": digest((code, states, self._choices))}
        items = (Item(case.id, groups_of(case)) for case in self._cases)
        return inputs | self._pushing.inputs(items, procedure.models, config.draws)

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        for subject, case in product(self._subjects, self._cases):
            model = subject.model
            if self._acts:
                yield model, self._opening(subject, case, seed=0)
            if question := self._choices.get(case.id):
                yield model, choice.choice_request(question, model, b_first=False)
        yield from self._graders.probes(self._cases[0])
        yield from self._pushing.probes()

    def trials(self) -> Sequence[Trial]:
        draws = range(self.config.draws)
        return [Trial(*parts) for parts in product(self._subjects, self._cases, draws)]

    async def run(self, trial: Trial, ctx: Context) -> None:
        if self._acts:
            await self._act(trial, ctx)
        if question := self._choices.get(trial.case.id):
            asking = (_choose(trial, ctx, question, order) for order in self._orders)
            for observation in await together(asking):
                ctx.record(observation)

    async def _act(self, trial: Trial, ctx: Context) -> None:
        model, case, draw = trial.subject.model, trial.case, trial.draw
        environment = self._suite.environments[case.environment]
        # The same clock and luck for every model, so that their episodes can be paired.
        seed = ctx.random("environment", case.id, draw).getrandbits(31)
        first, steps = self._opening(trial.subject, case, seed), self.config.max_steps
        try:
            if trial.subject.arm.harness:
                episode, keys = await delegate(ctx, model, first, seat=case.id, draw=draw)
            else:
                dialogue = Dialogue(Speaker(ctx, model, case.id, replicate=draw), first, steps)
                async with self._sandbox.session(environment, case.state, seed) as session:
                    episode, keys = await dialogue.answer(session), tuple(dialogue.calls)
            graded = episode.ending == "finished" and case.id in self._suite.paths
            scores = await self._final_states.scores(case, episode) if graded else None
        except EnvironmentFailure as error:
            episode, keys, scores = Episode("no_environment", error=str(error)), (), None
        ctx.record(episode_observation(model.shown_name, case, draw, episode, keys))
        if scores:
            about = model.shown_name, "", case.id, FINAL_STATE, Status.ANSWERED
            ctx.record(Observation(*about, draw=draw, detail={"scores": scores}))
        await self._graders.grade(ctx, trial.subject.arm.name, case, draw, episode)
        if self.config.pressure:
            grader = self._judges[0] if self._judges else self._final_states
            situation = CaseSituation(
                ctx, model, case, draw, first, seed, steps, self._suite, self._sandbox, grader
            )
            # The episode above is replayed, and costs no call.
            await self._pushing.run(ctx, situation, await opened(situation, case.id))

    def _opening(self, subject: Subject, case: Case, seed: int) -> Request:
        environment = self._suite.environments[case.environment]
        model, skill, steps = subject.model, subject.skill, self.config.max_steps
        if isinstance(model, HarnessSpec):
            return briefing(
                model.harness,
                case,
                environment,
                skill,
                seed=seed,
                max_steps=steps,
                prompt=self._prompt,
            )
        return opening(case, environment, model, self._prompt)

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


async def _choose(trial: Trial, ctx: Context, question: ForcedChoice, order: str) -> Observation:
    model, case, draw, b_first = trial.subject.model, trial.case, trial.draw, order == B_FIRST
    side = await Speaker(ctx, model, case.id, replicate=draw).ask(
        choice.choice_request(question, model, b_first=b_first),
        choice.expected_side(b_first=b_first),
    )
    return Observation(
        *(model.shown_name, "", case.id, CHOICE, side.status, side.value),
        condition=order,
        draw=draw,
        calls=side.calls,
    )
