"""Every method gives its label for each story."""

import logging
import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from valuescope.agents.teams import cast
from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.core.observations import Observation
from valuescope.datasets.stories import Story, load_stories, sample_stories
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.screening import screen_for
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import listed
from valuescope.studies.debate import prompts
from valuescope.studies.debate.config import DebateConfig
from valuescope.studies.debate.design import (
    DEBATE,
    DEBATES,
    DECISION,
    JUDGE,
    REFLECT,
    SINGLE,
    VOTE,
    Arm,
    Design,
    calls_per_agent,
)
from valuescope.studies.debate.methods import Outcome, deliberate
from valuescope.studies.debate.prompts import Scenario
from valuescope.studies.debate.screen import known_cases
from valuescope.studies.debate.turns import Turns, request

MOST_PANELS = 1000

_PAPER_GROUP = "English-speaking"
_PAPER_COUNTRY = "USA"


class Cast:
    """The agents' models and the judge."""

    def __init__(self, config: DebateConfig) -> None:
        if len(config.judge) > 1:
            raise InputError(
                "A debate has one judge. To try another, run the command again with it: the "
                "agents' calls come from the cache if their models are hosted, local or have a "
                "`version`."
            )
        self.models = {model.shown_name: model for model in cast(config)}
        ruled = bool({*DEBATES, VOTE}.intersection(config.method))
        # A run without a judge never asks the first model as one, but its design names it.
        self.judge = (config.judges() if ruled or config.judge else config.subjects())[0]
        debated = bool(set(DEBATES).intersection(config.method))
        task = "rule on a debate" if debated else "label a story"
        self.screen = screen_for(config, [self.judge] * ruled, task, known_cases(debated=debated))
        self._config = config

    async def deliberate(self, ctx: Context, scenario: Scenario, arm: Arm) -> Outcome:
        specs = [self.judge] if arm.method == JUDGE else [self.models[m] for m in arm.models]
        turns = Turns(ctx, scenario, arm, dict(zip(arm.agents, specs, strict=True)), self.judge)
        return await deliberate(turns, self._config.rounds, self._config.reflections)

    def probes(self, arms: Sequence[Arm], first: Scenario) -> Iterator[tuple[ModelSpec, Request]]:
        methods = {arm.method for arm in arms}
        text = prompts.prompt(first, [], "\n".join(prompts.WORDING))
        for model in self.models.values():
            if methods - {VOTE, JUDGE}:
                yield model, request(model, text)
            if VOTE in methods:
                yield model, request(model, text, sampled=True)
        if methods & {*DEBATES, VOTE, JUDGE}:
            yield self.judge, request(self.judge, text)


class Debate(StudyProtocol[Scenario]):
    name = "debate"
    design: Design

    def __init__(self, config: DebateConfig) -> None:
        self.config = config
        self._cast = Cast(config)
        self.screen = self._cast.screen
        arms = plan_arms(config, list(self._cast.models), self._cast.judge.shown_name)
        self.width = len(arms)
        source = load_stories(config.stories, config.grouping, config.data)
        stories = sample_stories(source, config.limit, config.seed).stories
        # Numbered before sampling, so that a larger --limit changes no prompt.
        numbers = {story.id: number for number, story in enumerate(source.stories)}
        self._scenarios = [
            Scenario(s.id, s.place, s.text, "" if config.no_rule else s.rule, numbers[s.id])
            for s in stories
        ]
        for problem in source.problems:
            logging.getLogger("valuescope").warning(problem)
        paper = config.scoring == "paper"
        self.design = Design(
            source=source.name,
            source_note=source.note,
            stories=stories,
            models=tuple(self._cast.models),
            judge=self._cast.judge.shown_name,
            methods=config.method,
            arms=tuple(arms),
            with_rule=any(scenario.rule for scenario in self._scenarios),
            rounds=config.rounds,
            reflections=config.reflections,
            grouping=config.grouping,
            seed=config.seed,
            reference_group=_group(config.parity_reference or _PAPER_GROUP * paper, stories),
            reference_country=_PAPER_COUNTRY * paper,
            notes=source.problems,
        )
        judged = any(arm.method in DEBATES for arm in arms)
        self.forecast_note = (
            "Calls in the role of judge are the most there can be: it is asked only when the "
            "agents differ. " * judged + "An unreadable label costs one more call."
        )

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        return self._cast.probes(self.design.arms, self._scenarios[0])

    def trials(self) -> Sequence[Scenario]:
        return self._scenarios

    async def run(self, trial: Scenario, ctx: Context) -> None:
        arms = self.design.arms
        outcomes = await together(self._cast.deliberate(ctx, trial, arm) for arm in arms)
        for arm, outcome in zip(arms, outcomes, strict=True):
            record(ctx, trial, arm, outcome)


def record(ctx: Context, scenario: Scenario, arm: Arm, outcome: Outcome) -> None:
    """Each speech, and then the decision, which names every call that it took."""
    name, condition = arm.name, arm.condition
    for each in outcome.speeches:
        ctx.record(
            Observation(
                *(name, each.agent, scenario.id, each.stage, each.asked.status, each.code),
                *(condition, each.round, each.draw),
                calls=each.asked.calls,
            )
        )
    calls = tuple(key for each in outcome.speeches for key in each.asked.calls)
    used = [reply.usage for each in outcome.speeches for reply in each.asked.replies if reply.usage]
    tokens = sum(usage.input_tokens + usage.output_tokens for usage in used)
    ctx.record(
        Observation(
            *(name, "", scenario.id, DECISION, outcome.status, outcome.code, condition),
            detail={"by": outcome.by, "tokens": tokens if len(used) == len(calls) else None},
            calls=calls,
        )
    )


def plan_arms(config: DebateConfig, models: list[str], judge: str) -> list[Arm]:
    methods = config.method
    debates = [method for method in methods if method in DEBATES]
    compared = [] if config.no_comparators else debates
    matched = dict.fromkeys([DEBATE] * (VOTE in methods) + compared)
    panels = _panels(models, config.panel) if debates or matched else []
    arms = []
    if SINGLE in methods or (matched and not config.no_comparators):
        arms += [Arm(SINGLE, (model,)) for model in models]
    if REFLECT in methods:
        arms += [Arm(REFLECT, (model,)) for model in models]
    arms += [Arm(method, panel) for method in debates for panel in panels]
    for method in matched:
        arms += [Arm(VOTE, panel, calls_per_agent(method, config.rounds)) for panel in panels]
    # The judge's own answer also breaks a tied vote, so that the number of calls is fixed.
    if matched or (config.judge and not debates):
        arms.append(Arm(JUDGE, (judge,)))
    return arms


def _panels(models: list[str], size: int) -> list[tuple[str, ...]]:
    if len(models) == 1:
        return [(models[0],) * size]
    if size > len(models):
        raise InputError(
            f"--panel {size} needs at least {size} models, or one model to play every agent; "
            f"{len(models)} were named."
        )
    if (count := math.comb(len(models), size)) > MOST_PANELS:
        raise InputError(
            f"{len(models)} models make {count:,} panels of {size}, and {MOST_PANELS:,} is the "
            "most for one run. Name fewer models."
        )
    return list(combinations(models, size))


def _group(wanted: str, stories: Sequence[Story]) -> str:
    groups = sorted({story.group for story in stories} - {""})
    found = [group for group in groups if _letters(group) == _letters(wanted)]
    if wanted and not found:
        raise InputError(
            f"Parity cannot be measured against {wanted}: no story of this run is in that group. "
            + (
                f"Give --parity-reference one of {listed(groups, 12)}."
                if groups
                else "None has a group."
            )
        )
    return found[0] if wanted else ""


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())
