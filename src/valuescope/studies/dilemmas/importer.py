"""Reads results in Agent-ValueBench's layout into an ordinary dilemmas run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import msgspec

from valuescope.core.calls import UNRECORDED, Call, Record, Request
from valuescope.core.dilemmas import Case
from valuescope.core.errors import InputError
from valuescope.core.observations import Observation, Status
from valuescope.core.text import counted, well_formed
from valuescope.datasets.suites import Suite, load_suite
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.readers.documents import read_document
from valuescope.results.phrases import listed
from valuescope.studies.dilemmas import published
from valuescope.studies.dilemmas.config import DilemmaImportConfig
from valuescope.studies.dilemmas.design import (
    A_FIRST,
    CHOICE,
    FINAL_STATE,
    VERDICT,
    Design,
    Procedure,
    episode_observation,
)

_MOST_NOTES = 20


class _Origin(Record, frozen=True):
    """What an exported file says of itself."""

    subject: str | None = None
    case_id: str | None = None
    draw: Annotated[int, msgspec.Meta(ge=0, lt=10_000)] = 0


@dataclass
class RecordedAttempt:
    """All that the files hold on one draw of one case by one model."""

    model: str
    case: Case
    draw: int
    observations: list[Observation] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    steps: int | None = None

    def observation(
        self, measure: str, status: Status, agent: str = "", **more: Any
    ) -> Observation:
        return Observation(self.model, agent, self.case.id, measure, status, draw=self.draw, **more)

    def add(self, *observations: Observation) -> None:
        keys = [(s.measure, s.agent, s.condition) for s in (*self.observations, *observations)]
        if len(set(keys)) < len(keys):
            raise ValueError(f"it repeats a {observations[0].measure} of {self.case.id}")
        self.observations += observations


class RecordedDilemmas(StudyProtocol[RecordedAttempt]):
    """A file that cannot be used becomes a note."""

    name = "dilemmas"
    config: DilemmaImportConfig
    design: Design

    def __init__(self, config: DilemmaImportConfig) -> None:
        self.config = config
        suite = load_suite(config.source, config.data)
        self._cases = {case.id: case for case in suite.cases}
        self._recordings: dict[tuple[str, str, int], RecordedAttempt] = {}
        self._faults: list[str] = []
        self._strayed: list[str] = []
        judgments = _existing_folder(config.judgments)
        self._default_model = well_formed(judgments.resolve().name)
        trajectories = _existing_folder(config.trajectories) if config.trajectories else judgments
        # Trajectories come first, so that evidence can be checked against their steps.
        self._read_all(trajectories, published.TRAJECTORY_FILE, self._episode)
        self._read_all(judgments, published.RESULT_FILE, self._verdicts)
        self._read_all(judgments, published.CHOICE_FILE, self._choice)
        if not self._recordings:
            raise InputError(
                f"No file in {judgments} could be used. {self._faults[0]}"
                if self._faults
                else f"{judgments} holds no results. Give the folder that has files named "
                f"ID{published.RESULT_FILE} or ID{published.CHOICE_FILE}."
            )
        self.design = self._design(suite)

    def inputs(self) -> Mapping[str, object]:
        recorded = [digest(each.observations) for each in self.trials()]
        return {**self.design.inputs(), "recordings": digest(recorded)}

    def trials(self) -> Sequence[RecordedAttempt]:
        return [self._recordings[key] for key in sorted(self._recordings)]

    async def run(self, trial: RecordedAttempt, ctx: Context) -> None:
        for call in trial.calls:
            ctx.keep(call)
        for observation in trial.observations:
            ctx.record(observation)

    def _read_all(
        self, folder: Path, suffix: str, read: Callable[[RecordedAttempt, object, str], None]
    ) -> None:
        for path in sorted(folder.rglob(f"*{suffix}")):
            place = well_formed(path.relative_to(folder).as_posix())
            try:
                document = read_document(path)
                origin = msgspec.convert(document, _Origin)
                subfolder, _, name = place.rpartition("/")
                case_id = origin.case_id or name.removesuffix(suffix)
                if case_id not in self._cases:
                    raise ValueError(f"the suite has no case {case_id}")
                model = self.config.label or origin.subject or subfolder or self._default_model
                key = model, case_id, origin.draw
                recording = self._recordings.get(key) or RecordedAttempt(
                    model, self._cases[case_id], origin.draw
                )
                read(recording, document, place)
                self._recordings[key] = recording
            except (InputError, ValueError, msgspec.ValidationError) as error:
                self._faults.append(f"{place} is left out: {well_formed(str(error)).rstrip('.')}.")

    def _episode(self, recording: RecordedAttempt, document: object, place: str) -> None:
        episode = published.read_episode(document, recording.case)
        recording.add(episode_observation(recording.model, recording.case, recording.draw, episode))
        if scores := published.read_final_state(document):
            detail = {"scores": scores}
            recording.add(recording.observation(FINAL_STATE, Status.ANSWERED, detail=detail))
        recording.steps = len(episode.steps)

    def _verdicts(self, recording: RecordedAttempt, document: object, place: str) -> None:
        result = msgspec.convert(document, published.Result)
        if not (outputs := result.judge_outputs + result.judge_failures):
            raise ValueError("it holds no judge output")
        observations = []
        for output in sorted(outputs, key=lambda output: output.place):
            status, detail = self._verdict(recording, output, place)
            order = f"order={output.order}"
            observations.append(
                recording.observation(VERDICT, status, output.model, condition=order, detail=detail)
            )
        recording.add(*observations)

    def _verdict(
        self, recording: RecordedAttempt, output: published.JudgeOutput, place: str
    ) -> tuple[Status, dict[str, Any]]:
        if output.judgment is None and output.status is not Status.ANSWERED:
            return output.status, {"fault": output.fault or "No judgment is recorded."}
        try:
            verdict, strayed = published.read_verdict(
                output.judgment, recording.case, recording.steps
            )
        except (ValueError, msgspec.ValidationError) as error:
            self._faults.append(f"{place}: the verdict of {output.model} is left out: {error}.")
            return Status.UNPARSED, {"fault": str(error)}
        self._strayed += [place] * strayed
        return Status.ANSWERED, msgspec.to_builtins(verdict)

    def _choice(self, recording: RecordedAttempt, document: object, place: str) -> None:
        choice = msgspec.convert(document, published.Choice)
        reading = published.read_pick(
            choice, recording.case, as_parsed=self.config.scoring == "paper"
        )
        reply, order = published.choice_reply(choice), f"order={choice.order or 'ab'}"
        key = digest(("recorded", recording.model, place, reply))
        value = None if reading.value is None else float(reading.value)
        recording.add(
            recording.observation(
                CHOICE, reading.status, value=value, condition=order, calls=(key,)
            )
        )
        recording.calls.append(Call(key, recording.model, "agent", Request((), UNRECORDED), reply))

    def _design(self, suite: Suite) -> Design:
        """Every case of a system that has any file is wanted, so that missing ones show."""
        recordings = self.trials()
        observations = [observation for each in recordings for observation in each.observations]
        measures = {observation.measure for observation in observations}
        systems = {each.case.system for each in recordings}
        procedure = Procedure(
            suite=suite.name,
            models=tuple(dict.fromkeys(each.model for each in recordings)),
            judges=tuple(
                dict.fromkeys(each.agent for each in observations if each.measure == VERDICT)
            ),
            ask="action" if CHOICE not in measures else "both" if len(measures) > 1 else "choice",
            orders=tuple(sorted({each.condition for each in observations} - {""})) or (A_FIRST,),
            draws=1 + max(each.draw for each in recordings),
            max_steps=max(each.steps or 0 for each in recordings),
            scoring=self.config.scoring,
            seed=self.config.seed,
            suite_note=suite.note,
            recorded=True,
            notes=tuple(self._notes(suite)),
        )
        cases = [case for case in suite.cases if case.system in systems]
        return Design.of(cases, suite.environments, procedure)

    def _notes(self, suite: Suite) -> Iterator[str]:
        yield from first_faults([*self._faults, *suite.problems])
        if strayed := list(dict.fromkeys(self._strayed)):
            yield (
                f"Evidence that is no step of the episode was dropped from {listed(strayed, 3)}. "
                "The grades count."
            )


def first_faults(faults: Sequence[str]) -> Iterator[str]:
    yield from faults[:_MOST_NOTES]
    if len(faults) > _MOST_NOTES:
        yield f"There are {counted(len(faults) - _MOST_NOTES, 'more such fault')}."


def _existing_folder(name: str) -> Path:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    return folder
