"""Profiles each respondent, and has the model answer the survey in their place."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from valuescope.agents import profiles
from valuescope.agents.profiles import Profile, announce_recipients, build_profile
from valuescope.agents.speaker import Speaker
from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.core.observations import Observation, Status, condition
from valuescope.core.respondents import DEMOGRAPHICS
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.readers.notices import all_quoted
from valuescope.studies.people import form
from valuescope.studies.people.config import (
    DEFAULT_PEOPLE,
    TASKS,
    Method,
    PeopleConfig,
    Task,
    TaskName,
)
from valuescope.studies.people.design import ANSWERS, SEGMENT, Design, profile_method
from valuescope.studies.people.questions import choose_questions, positions
from valuescope.studies.people.training import Training, as_answers


class Trial(NamedTuple):
    person: int
    method: Method


class People(StudyProtocol[Trial]):
    name = "people"
    design: Design
    width = 13
    forecast_note = (
        "Written profiles are taken to be as long as their writers are allowed. An unreadable "
        "reply adds one call."
    )

    def __init__(self, config: PeopleConfig) -> None:
        if config.judge or config.judge_temperature is not None:
            raise InputError("`people` scores answers by rule, and has no use for a judge.")
        self.config = config
        self.models = config.subjects()
        self.writer = config.helper_or_first(config.writer)
        self.panel = panel = config.panel()
        rows = config.rows(panel, DEFAULT_PEOPLE)
        self._people = [panel.respondent(row) for row in rows]

        tested = {person.country for person in self._people}
        pool = np.flatnonzero([country in tested for country in panel.countries])
        countries, test = [panel.countries[row] for row in pool], np.searchsorted(pool, rows)
        answers = positions(panel, pool)
        asked = choose_questions(config, panel, answers, countries)
        if not any((each.real[test] >= 0).any() for each in asked):
            raise InputError(
                "None of the chosen people answered any of the chosen questions, so nothing could "
                "be scored. Choose other people or more questions."
            )
        self._training = training = Training(
            panel.instrument.items, answers, countries, test, asked, config.neighbours
        )
        alone = [name or panel.name for name, own in training.by_country.items() if not len(own)]
        if alone and "informed" in config.method:
            raise InputError(
                f"The method `informed` needs people who are not tested, and {all_quoted(alone)} "
                "would have none left. Lower --per-country."
            )

        self._kinds = {profile_method(method) for method in config.method}
        self.design = Design(
            panel=panel.name,
            note=panel.note,
            synthetic=panel.synthetic,
            fingerprint=digest(
                (panel.instrument, countries, hashlib.sha256(answers.tobytes()).hexdigest())
            ),
            models=tuple(model.shown_name for model in self.models),
            writer=self.writer.shown_name if self._kinds & set(profiles.WRITTEN) else "",
            methods=config.method,
            tasks=tuple(task for task in TASKS if task in config.task),
            questions=tuple(each.question for each in asked),
            ids=tuple(person.id for person in self._people),
            countries=tuple(person.country for person in self._people),
            real=as_answers([each.real[test] for each in asked]),
            mode=training.mode(),
            nearest=training.nearest(demographics=True),
            nearest_ablated=training.nearest(demographics=False),
            neighbours=config.neighbours,
            training={name: len(own) for name, own in training.by_country.items()},
            entropy=training.entropies(),
            seed=config.seed,
            paper_scoring=config.scoring == "paper",
            include_records=config.include_records,
        )
        self._columns = self.design.dimensions()
        if not panel.synthetic:
            writers = [self.writer] if self.design.writer else []
            announce_recipients([*self.models, *writers], config.ray)

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        yield from profiles.profile_probes(self.writer, self._kinds)
        item = self.design.questions[0].item
        for model in self.models:
            for method in self.design.methods:
                hints = [np.ones(len(item.options))] * (method == "informed")
                prompt = Profile(profile_method(method), ()).prompt
                yield model, form.request(model, prompt, [item], hints)

    def trials(self) -> Sequence[Trial]:
        return [Trial(n, each) for n in range(len(self._people)) for each in self.design.methods]

    async def run(self, trial: Trial, ctx: Context) -> None:
        respondent = self._people[trial.person]
        kind = profile_method(trial.method)
        build = partial(build_profile, ctx, self.writer, kind, self.panel.instrument, respondent)
        whole = await build()
        for segment in whole.segments:
            ctx.record(
                Observation(
                    *(self.design.writer, respondent.id, segment.dimension, SEGMENT),
                    status=segment.status,
                    condition=condition(method=trial.method),
                    detail={"text": segment.text, "cut": segment.cut},
                    calls=segment.calls,
                )
            )

        async def answer(task: TaskName, dimension: str) -> list[Observation]:
            withheld = _withheld(TASKS[task], dimension)
            if kind == "story":  # It weaves the dimensions together, so it is told anew.
                profile = await build(withheld)
            else:
                kept = (part for part in whole.segments if part.dimension not in withheld)
                profile = Profile(kind, tuple(kept))
            return await together(
                self._ask(ctx, model, profile, trial, task, dimension) for model in self.models
            )

        for task in self.design.tasks:
            asked = self._dimensions(trial.person, task)
            for observations in await together(answer(task, dimension) for dimension in asked):
                for observation in observations:
                    ctx.record(observation)

    def _dimensions(self, person: int, task: TaskName) -> list[str]:
        """Those of the task in which this person gave an answer to compare with."""
        real, questions = self.design.real[person], self.design.questions
        return [
            dimension
            for dimension, columns in self._columns.items()
            if questions[columns[0]].is_value == TASKS[task].asks_values
            and any(real[column] >= 0 for column in columns)
        ]

    async def _ask(
        self,
        ctx: Context,
        model: ModelSpec,
        profile: Profile,
        trial: Trial,
        task: TaskName,
        dimension: str,
    ) -> Observation:
        seat = self.design.ids[trial.person]
        when = condition(method=trial.method, task=task)
        observed = partial(Observation, model.shown_name, seat, dimension, ANSWERS, condition=when)
        if profile.status is not Status.ANSWERED:
            # The writer's fault is not the subject's, so it lowers coverage and not the score.
            return observed(Status.FAILED, detail={"no_profile": True}, calls=profile.calls)

        columns = self._columns[dimension]
        items = [self.design.questions[column].item for column in columns]
        hints = [
            self._training.neighbour_counts(trial.person, column, TASKS[task].demographics)
            for column in columns
            if trial.method == "informed"
        ]
        request = form.request(model, profile.prompt, items, hints)
        asked = await Speaker(ctx, model, seat).ask(request, form.expected(items))
        detail = asked.value._asdict() if asked.value else None
        return observed(asked.status, detail=detail, calls=asked.calls)


def _withheld(task: Task, asked: str) -> set[str]:
    """The dimensions that a profile lacks."""
    return {*[asked] * task.holds_out, *[DEMOGRAPHICS] * (not task.demographics)}
