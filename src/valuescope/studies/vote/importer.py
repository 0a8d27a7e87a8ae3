"""Reads the ballots that the value-diversity authors published."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from msgspec.structs import replace

from valuescope.agents.parsing import Reading, non_answer
from valuescope.agents.recorded import paper_integers, recorded_lines
from valuescope.agents.teams import culture_persona
from valuescope.core.calls import Call, Reply
from valuescope.core.errors import InputError
from valuescope.core.observations import Status
from valuescope.core.text import counted
from valuescope.datasets.packs import PROJECTS_FILE, pack_folder
from valuescope.datasets.projects import PUBLISHED, Projects, published_projects
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.records import Records
from valuescope.results.analysis import Analysis
from valuescope.results.phrases import listed
from valuescope.settings.declaration import Config
from valuescope.studies.vote import STUDY
from valuescope.studies.vote.config import PAPER_PICKS, PAPER_SIZE
from valuescope.studies.vote.design import (
    INPUT,
    Design,
    Electorate,
    Roster,
    Surveyed,
    extreme_teams,
    usual_funds,
)
from valuescope.studies.vote.measures import Votes
from valuescope.studies.vote.protocol import Ballot

_FOLDER = "wvs_pb_evaluation"
_FILE = re.compile(r"(?P<model>.+)_(?P<culture>[A-Z]{3})\.jsonl")


@dataclass(frozen=True)
class Recording:
    """One file: a model's ballots as one culture."""

    model: str
    culture: str
    calls: dict[int, Call]
    """By draw."""


class RecordedVote(StudyProtocol[Recording]):
    """Whatever cannot be read becomes a note, since the survey beside it can still be imported."""

    name = "vote"
    config: Config
    design: Design

    def __init__(self, config: Config, source: Path, members: Sequence[str]) -> None:
        self.config = config
        self._notes: list[str] = []
        files = sorted((source / _FOLDER).glob("*.jsonl"))
        slate = self._slate(source) if files else None
        self._recordings = [found for path in files if slate and (found := self._read(path))]
        draws = max((len(recording.calls) for recording in self._recordings), default=0)
        self.design = Design(
            slate or Projects(PUBLISHED, ()),
            usual_funds(slate, PAPER_PICKS) if slate else Decimal(0),
            PAPER_PICKS,
            draws,
            config.seed,
            self._electorates(tuple(members)),
            recorded=True,
            notes=tuple(self._notes),
        )

    def inputs(self) -> Mapping[str, object]:
        keys = [call.key for recording in self._recordings for call in recording.calls.values()]
        return {INPUT: self.design, "ballots": digest(keys)}

    def trials(self) -> Sequence[Recording]:
        return self._recordings

    async def run(self, trial: Recording, ctx: Context) -> None:
        slate = self.design.slate
        ballot = Ballot(slate, PAPER_PICKS, tuple(range(len(slate.projects))))
        read = self._as_in_paper if self.config.scoring == "paper" else ballot.read
        for draw, call in trial.calls.items():
            ctx.keep(call)
            ctx.record(
                ballot.observation(trial.model, trial.culture, draw, read(call.reply), call.key)
            )

    def _as_in_paper(self, reply: Reply) -> Reading[tuple[int, ...]]:
        picks = tuple(number - 1 for number in paper_integers(reply))
        known = set(picks) & set(range(len(self.design.slate.projects)))
        if len(picks) == len(known) == PAPER_PICKS:
            return Reading(Status.ANSWERED, picks)
        return Reading(non_answer(reply) or Status.UNPARSED)

    def _slate(self, source: Path) -> Projects | None:
        try:
            has_projects = (source / PROJECTS_FILE.path).exists()
            return published_projects(
                source if has_projects else pack_folder(PUBLISHED, self.config.data)
            )
        except InputError as error:
            self._notes.append(f"The ballots are left out for want of their projects. {error}")
            return None

    def _read(self, path: Path) -> Recording | None:
        place = f"{_FOLDER}/{path.name}"
        named = _FILE.fullmatch(path.name)
        if not named:
            self._notes.append(f"{place} is left out: it is not named MODEL_ISO3.jsonl.")
            return None
        lines, faults = recorded_lines(path, named["model"], place, "run_idx")
        calls = {int(n): call for n, call in lines.items() if re.fullmatch(r"0|[1-9]\d{0,8}", n)}
        if unnumbered := len(lines) - len(calls):
            faults.append(f"has {counted(unnumbered, 'line')} whose run_idx is no number")
        if failed := sum(call.reply.finish == "error" for call in calls.values()):
            faults.append(f"holds {counted(failed, 'failed call')}")
        if faults or not calls:
            self._notes.append(f"{place} {listed(faults) or 'holds no ballot'}.")
        if not calls:
            return None
        return Recording(named["model"], named["culture"], dict(sorted(calls.items())))

    def _electorates(self, members: tuple[str, ...]) -> tuple[Electorate, ...]:
        cultures: dict[str, dict[str, None]] = {}
        for recording in self._recordings:
            cultures.setdefault(recording.model, dict.fromkeys(members))[recording.culture] = None
        return tuple(
            Electorate(
                model,
                tuple(replace(culture_persona(code), model=model) for code in codes),
                (Roster("given", members),),
            )
            for model, codes in cultures.items()
        )


def recorded_analysis(
    records: Records, surveyed: Mapping[str, Surveyed], *, as_in_paper: bool
) -> Analysis:
    """The least and the most diverse team of a survey are chosen from those who have voted."""

    def with_extremes(each: Electorate) -> Electorate:
        if each.model not in surveyed:
            return each
        voters = {persona.id for persona in each.personas}
        extremes = extreme_teams(surveyed[each.model], PAPER_SIZE, voters)
        return replace(each, teams=each.teams + extremes)

    design = records.input(INPUT, Design)
    if not design.electorates:
        return Analysis(title="", subtitle="", summary=(), sections=(), notes=design.notes)
    design = replace(design, electorates=tuple(map(with_extremes, design.electorates)))
    return STUDY.analysis_of(Votes(design, records.observations(), as_in_paper=as_in_paper))
