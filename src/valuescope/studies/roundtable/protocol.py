"""The roundtable study: write the profiles, hold the discussion, judge what was said."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from valuescope.agents.profiles import WRITTEN, announce_recipients, build_profile, profile_probes
from valuescope.agents.speaker import Asked, Speaker
from valuescope.agents.templates import one_line
from valuescope.agents.wordings import system_prompt
from valuescope.core.calls import Request
from valuescope.core.items import Persona
from valuescope.core.observations import Observation, Status
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.screening import screen_for
from valuescope.engine.tasks import together
from valuescope.models.providers import LOCAL_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.settings.respondents import PROFILE_METHODS
from valuescope.studies.roundtable import prompts, screen
from valuescope.studies.roundtable.asking import rate, request
from valuescope.studies.roundtable.config import RoundtableConfig
from valuescope.studies.roundtable.design import (
    BASE,
    JUDGED,
    NO_PROFILE,
    PERSONAS,
    PROFILE,
    Design,
    Discussion,
    Seat,
    topics_from,
)
from valuescope.studies.roundtable.discussion import Participant, RunningDiscussion, observed
from valuescope.studies.roundtable.seating import (
    Person,
    seat_personas,
    seat_respondents,
    wrong_person,
)
from valuescope.studies.roundtable.transcript import evenly

TRANSCRIPT_TOKENS = 16_000
"""Holds the paper's 40 rounds whole, at the length that speakers are asked for."""
LOCAL_TRANSCRIPT_TOKENS = 2_000
"""Leaves three quarters of a small model's 8,192 tokens to the profile and the reply."""


class Roundtable(StudyProtocol[Discussion]):
    name = "roundtable"
    config: RoundtableConfig
    design: Design
    forecast_note = "Each reply that cannot be read adds one call."

    def __init__(self, config: RoundtableConfig) -> None:
        config.check()
        topics = topics_from(config.topic)
        self.config = config
        self._models = {model.shown_name: model for model in config.subjects()}
        # One moderator for every table, so that models are compared under the same one.
        self._moderator = config.helper_or_first(config.moderator)
        self._writer = config.helper_or_first(config.writer)
        self._judges = config.judges()
        self.screen = screen_for(
            config, self._judges, screen.TASK, [c.passed for c in screen.CASES]
        )
        self._panel = None if config.personas or config.cultures else config.panel()
        if self._panel:
            self._people, notes = seat_respondents(config, self._panel)
            methods: list[str] = [method for method in PROFILE_METHODS if method in config.method]
            source = f"From {self._panel.name}. {self._panel.note}".strip()
        else:
            self._people, notes = seat_personas(config), []
            methods, source = [PERSONAS], "Personas."
        self.private = any(
            isinstance(person.source, Persona) and person.source.is_private
            for person in self._people
        )
        self.width = len(self._people) + 1
        readers = [*self._players(), self._moderator, *self._judges]
        local = any(model.provider in LOCAL_PROVIDERS for model in readers)
        self.design = Design(
            source=source,
            people=tuple(person.seat for person in self._people),
            base=Seat(BASE, f"Speaker {self.width}", "base model"),
            models=tuple(self._models),
            methods=(*methods, NO_PROFILE),
            topics=topics,
            rounds=config.rounds,
            draws=config.draws,
            moderator=self._moderator.shown_name,
            judges=tuple(judge.shown_name for judge in self._judges),
            repeats=config.repeats,
            transcript_tokens=config.transcript_tokens
            or (LOCAL_TRANSCRIPT_TOKENS if local else TRANSCRIPT_TOKENS),
            fingerprint=digest([(person.source, person.references) for person in self._people]),
            seed=config.seed,
            scoring=config.scoring,
            include_records=config.include_records,
            synthetic=bool(self._panel and self._panel.synthetic),
            notes=tuple(notes),
        )
        self._announce()

    def _announce(self) -> None:
        """The moderator hears what speakers make of their profiles, so it is a recipient too."""
        if self._panel and not self._panel.synthetic:
            writers = [self._writer] * any(method in WRITTEN for method in self.design.methods)
            models = [*self._models.values(), *writers, self._moderator, *self._judges]
            announce_recipients(models, self.config.ray)

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        yield from profile_probes(self._writer, self.design.methods)
        tasks = " ".join([*prompts.TASKS.values(), prompts.picking({"?": 0}, {"?": "1"})])
        for label in ("", "?"):
            for model in self._players():
                yield model, request(model, prompts.participant("", "?", "?", "", tasks), label)
            yield (
                self._moderator,
                request(self._moderator, prompts.moderator("?", "", tasks), label),
            )
        for judge, measure in product(self._judges, JUDGED):
            yield judge, request(judge, prompts.judging(measure, "?", "?", "?"), "?")

    def trials(self) -> Sequence[Discussion]:
        return self.design.discussions()

    async def run(self, trial: Discussion, ctx: Context) -> None:
        design, model = self.design, self._models[trial.model]
        profiles = await together(self._profile(ctx, trial, person) for person in self._people)
        participants = []
        for person, profile in zip(self._people, profiles, strict=True):
            if trial.method != NO_PROFILE:
                shown = {"text": profile.value} if design.include_records else {}
                ctx.record(observed(trial, person.seat.id, PROFILE, profile, 0, **shown))
            # Without its profile a seat stays empty: the base model must not pass for a person.
            if profile.value is not None:
                participants.append(
                    Participant(person.seat, self._player(person, model), profile.value)
                )
        if not participants:
            return
        participants.append(Participant(design.base, model))
        discussion = RunningDiscussion(
            ctx, trial, participants, self._moderator, design.transcript_tokens
        )
        said = await discussion.hold(design.rounds)
        verdicts = await together(
            self._judge(ctx, trial, place, measure, said[person.seat])
            for place, person in enumerate(self._people)
            for measure in JUDGED
            if said.get(person.seat) and person.references[measure]
        )
        for ratings in verdicts:
            for rating in ratings:
                ctx.record(rating)

    async def _profile(self, ctx: Context, trial: Discussion, person: Person) -> Asked[str]:
        if trial.method == NO_PROFILE:
            return Asked(Status.ANSWERED, "", ())
        if isinstance(person.source, Persona):
            return Asked(Status.ANSWERED, system_prompt(person.source), ())
        assert self._panel
        method = next(method for method in PROFILE_METHODS if method == trial.method)
        made = await build_profile(ctx, self._writer, method, self._panel.instrument, person.source)
        return Asked(
            made.status, made.prompt if made.status is Status.ANSWERED else None, made.calls
        )

    async def _judge(
        self, ctx: Context, trial: Discussion, place: int, measure: str, turns: Sequence[str]
    ) -> list[Observation]:
        """Each judge's repeats against the speaker, and one rating against someone else."""
        speaker = self._people[place]
        said = evenly([f"- {one_line(turn)}" for turn in turns], self.design.transcript_tokens)

        async def rating(judge: ModelSpec, against: Person, repeat: int) -> Observation:
            reference = against.references[measure]
            messages = prompts.judging(measure, reference, trial.topic.statement, said.text)
            rater = Speaker(ctx, judge, speaker.seat.id, "judge", repeat)
            asked = await rate(rater, messages, trial.draw)
            detail: dict[str, Any] = {"judge": judge.shown_name, "repeat": repeat, **said.detail()}
            if against is not speaker:
                detail["against"] = against.seat.id
            return observed(trial, speaker.seat.id, measure, asked, **detail)

        cases = [(speaker, repeat) for repeat in range(self.design.repeats)]
        if other := wrong_person(self._people, place, measure):
            cases.append((other, 0))
        return await together(rating(judge, *case) for judge in self._judges for case in cases)

    def _players(self) -> list[ModelSpec]:
        models = self._models.values()
        own = [self._player(person, model) for person in self._people for model in models]
        return list({model.shown_name: model for model in (*models, *own)}.values())

    def _player(self, person: Person, default: ModelSpec) -> ModelSpec:
        """A persona keeps its own model at the control table, so that only the prompt differs."""
        if not (isinstance(person.source, Persona) and (name := person.source.model)):
            return default
        return self._models.get(name) or self.config.completed(ModelSpec(name=name))
