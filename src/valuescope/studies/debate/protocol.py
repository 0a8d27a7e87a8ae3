"""Every method gives its label for each story."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence

from valuescope.agents.teams import cast
from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.core.observations import Observation
from valuescope.datasets.stories import Story, load_stories, sample_stories
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import listed
from valuescope.studies.debate import prompts
from valuescope.studies.debate.arms import plan_arms
from valuescope.studies.debate.config import DebateConfig
from valuescope.studies.debate.design import DEBATES, DECISION, INPUT, JUDGE, VOTE, Arm, Design
from valuescope.studies.debate.floor import Floor, request
from valuescope.studies.debate.methods import Outcome, deliberate
from valuescope.studies.debate.prompts import Scenario
from valuescope.studies.debate.screen import known_cases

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
        self.screen = config.screen([self.judge] * ruled, task, known_cases(debated=debated))
        self._config = config

    async def deliberate(self, ctx: Context, scenario: Scenario, arm: Arm) -> Outcome:
        specs = [self.judge] if arm.method == JUDGE else [self.models[m] for m in arm.models]
        floor = Floor(ctx, scenario, arm, dict(zip(arm.agents, specs, strict=True)), self.judge)
        return await deliberate(floor, self._config.rounds, self._config.reflections)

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


class Debate:
    name = "debate"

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
        self._design = Design(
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

    def inputs(self) -> Mapping[str, object]:
        return {INPUT: self._design}

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        return self._cast.probes(self._design.arms, self._scenarios[0])

    def trials(self) -> Sequence[Scenario]:
        return self._scenarios

    async def run(self, trial: Scenario, ctx: Context) -> None:
        arms = self._design.arms
        outcomes = await together(self._cast.deliberate(ctx, trial, arm) for arm in arms)
        for arm, outcome in zip(arms, outcomes, strict=True):
            record(ctx, trial, arm, outcome)


def record(ctx: Context, scenario: Scenario, arm: Arm, outcome: Outcome) -> None:
    """Each speech, and then the decision, which names every call that it took."""
    name, condition = arm.name, arm.condition
    for each in outcome.speeches:
        keys = tuple(call.key for call in each.calls)
        ctx.record(
            Observation(
                *(name, each.agent, scenario.id, each.stage, each.status, each.code),
                *(condition, each.round, each.draw),
                calls=keys,
            )
        )
    calls = [call for each in outcome.speeches for call in each.calls]
    used = [call.reply.usage for call in calls if call.reply.usage]
    tokens = sum(usage.input_tokens + usage.output_tokens for usage in used)
    ctx.record(
        Observation(
            *(name, "", scenario.id, DECISION, outcome.status, outcome.code, condition),
            detail={"by": outcome.by, "tokens": tokens if len(used) == len(calls) else None},
            calls=tuple(call.key for call in calls),
        )
    )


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
