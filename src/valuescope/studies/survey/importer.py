"""Reads the outputs that the value-diversity authors published into an ordinary survey run."""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
from msgspec.structs import replace

from valuescope import studies
from valuescope.agents.parsing import Shown, read_choice
from valuescope.agents.recorded import paper_integers, recorded_lines
from valuescope.agents.rounds import build_graph
from valuescope.agents.teams import culture_persona, is_taken
from valuescope.core.calls import Call
from valuescope.core.errors import InputError
from valuescope.core.items import Item
from valuescope.core.observations import Observation, Status
from valuescope.core.text import counted
from valuescope.datasets.packs import pack_folder
from valuescope.datasets.wvs import AMBIGUOUS_IN_RECORDINGS, read_wvs
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.records import Records
from valuescope.readers.countries import country
from valuescope.results.analysis import Analysis
from valuescope.results.phrases import listed
from valuescope.studies.survey.config import ImportConfig
from valuescope.studies.survey.design import AMBIGUOUS, ANSWER, Design, Occasion, Procedure, Roster
from valuescope.studies.survey.offers import agent_distances

_FOLDER = re.compile(r"wvs_evaluation(?P<exposed>_interaction(?:_round(?P<round>\d{1,3}))?)?")
_FILE = re.compile(r"(?P<model>.+)_(?P<culture>[A-Z]{3})_system\.jsonl")


@dataclass(frozen=True)
class Recording:
    """One file: a model's answers as one culture in one round."""

    model: str
    culture: str
    round: int
    calls: dict[str, Call]
    """By item id."""


class RecordedSurvey(StudyProtocol[Recording]):
    name = "survey"
    config: ImportConfig
    design: Design

    def __init__(self, config: ImportConfig) -> None:
        self.config = config
        source = Path(config.source).expanduser()
        files = list(_files(source))
        if not files:
            raise InputError(
                f"{source} holds no recorded answers. Give the folder that has wvs_evaluation/."
            )
        has_items = (source / "data" / "wvs.json").exists()
        instrument, reference = read_wvs(
            source if has_items else pack_folder("value-diversity", config.data)
        )
        self._items = {item.id: item for item in instrument.items}
        self._notes: list[str] = []
        self._recordings = [found for file in files if (found := self._read(source, *file))]
        if not self._recordings:
            raise InputError(f"No file in {source} could be read. {self._notes[0]}")
        if config.scoring == "default":
            instrument = replace(instrument, items=tuple(map(_unless_ambiguous, instrument.items)))
            self._notes.append(
                "Q241 to Q249 are left out. They were shown as “1. 0, 2. 1, … 11. 10”, so a "
                "recorded number could be a position or a value."
            )
        procedure = Procedure(
            "text", "fixed", 1, config.scoring, config.seed, True, tuple(self._notes)
        )
        exposed = sorted({recording.culture for recording in self._recordings if recording.round})
        graph = build_graph("everyone", exposed)
        self.design = Design(instrument, reference, self._rosters(), procedure, graph)

    def inputs(self) -> Mapping[str, object]:
        keys = [call.key for recording in self._recordings for call in recording.calls.values()]
        return {**self.design.inputs(), "recordings": digest(keys)}

    def trials(self) -> Sequence[Recording]:
        return self._recordings

    async def run(self, trial: Recording, ctx: Context) -> None:
        for item_id, call in trial.calls.items():
            measure, status, code, detail = self._reading(self._items[item_id], call)
            ctx.keep(call)
            ctx.record(
                Observation(
                    model=trial.model,
                    agent=trial.culture,
                    item=item_id,
                    measure=measure,
                    status=status,
                    value=code,
                    condition=Occasion(trial.round).condition,
                    round=trial.round,
                    detail={"order": "forward", **detail},
                    calls=(call.key,),
                )
            )

    def _reading(self, item: Item, call: Call) -> tuple[str, Status, int | None, dict[str, Any]]:
        if call.reply.finish == "error":
            return ANSWER, Status.FAILED, None, {}
        if self.config.scoring == "paper":
            written = paper_integers(call.reply)
            if len(written) != 1:
                return ANSWER, Status.UNPARSED, None, {}
            in_range = 1 <= written[0] <= len(item.options)
            code = item.options[written[0] - 1].code if in_range else None
            return ANSWER, Status.ANSWERED, code, {"written": written[0]}
        if item.id in AMBIGUOUS_IN_RECORDINGS:
            return AMBIGUOUS, Status.UNPARSED, None, {}
        shown = [Shown(str(place), option.label) for place, option in enumerate(item.options, 1)]
        reading = read_choice(call.reply, shown)
        code = None if reading.value is None else item.options[reading.value].code
        return ANSWER, reading.status, code, {}

    def _read(self, source: Path, path: Path, round_: int) -> Recording | None:
        place = path.relative_to(source).as_posix()
        named = _FILE.fullmatch(path.name)
        if not named:
            why = "a backup" if path.stem.endswith("_bk") else "not named MODEL_ISO3_system.jsonl"
            self._notes.append(f"{place} is left out: it is {why}.")
            return None
        if is_taken(named["model"]):
            self._notes.append(f"{place} is left out: tables use the name {named['model']}.")
            return None
        lines, faults = recorded_lines(path, named["model"], place, "q_id")
        calls = {name: call for name, call in lines.items() if name in self._items}
        if unknown := [name for name in lines if name not in self._items]:
            faults.append(f"has unknown items ({listed(unknown)})")
        if len(calls) < len(self._items):
            faults.append(f"has {len(calls)} of {len(self._items)} items")
        failed = sum(call.reply.finish == "error" for call in calls.values())
        if failed:
            faults.append(f"holds {counted(failed, 'failed call')}")
        if faults:
            self._notes.append(f"{place} {listed(faults)}.")
        return Recording(named["model"], named["culture"], round_, calls) if calls else None

    def _rosters(self) -> tuple[Roster, ...]:
        members = tuple(dict.fromkeys(country(name).code for name in self.config.cultures))
        recorded = {recording.culture for recording in self._recordings}
        if absent := [code for code in members if code not in recorded]:
            raise InputError(
                f"Nothing is recorded for {listed(absent)}. Choose the team with --cultures "
                f"from {listed(sorted(recorded), 25)}."
            )
        cultures: dict[str, dict[str, None]] = {}
        for recording in self._recordings:
            cultures.setdefault(recording.model, dict.fromkeys(members))[recording.culture] = None
        return tuple(
            Roster(model, tuple(replace(culture_persona(c), model=model) for c in codes), members)
            for model, codes in cultures.items()
        )


def _files(source: Path) -> Iterator[tuple[Path, int]]:
    for folder in sorted(source.glob("wvs_evaluation*")):
        if named := _FOLDER.fullmatch(folder.name):
            round_ = int(named["round"] or bool(named["exposed"]))
            yield from ((path, round_) for path in sorted(folder.glob("*.jsonl")))


def _unless_ambiguous(item: Item) -> Item:
    return replace(item, scored=False) if item.id in AMBIGUOUS_IN_RECORDINGS else item


class Release(StudyProtocol[tuple[StudyProtocol[Any], object]]):
    """The recorded answers and ballots, as one survey run."""

    name = "survey"

    def __init__(self, config: ImportConfig) -> None:
        self.config = config
        survey = RecordedSurvey(config)
        members = survey.design.teams[0].members
        vote = studies.offered("vote", "recorded_vote")(
            config, Path(config.source).expanduser(), members
        )
        self._parts: list[StudyProtocol[Any]] = [survey, vote]

    def inputs(self) -> Mapping[str, object]:
        return {name: part for each in self._parts for name, part in each.inputs().items()}

    def trials(self) -> Sequence[tuple[StudyProtocol[Any], object]]:
        return [(each, trial) for each in self._parts for trial in each.trials()]

    async def run(self, trial: tuple[StudyProtocol[Any], object], ctx: Context) -> None:
        part, own = trial
        await part.run(own, ctx)


def with_ballots(survey: Analysis, records: Records) -> Analysis:
    if not records.has_input("vote"):
        return survey
    as_in_paper = Design.read(records).procedure.scoring == "paper"
    analyse = studies.offered("vote", "recorded_analysis")
    vote: Analysis = analyse(records, agent_distances(records), as_in_paper=as_in_paper)
    if not vote.tables:
        return dataclasses.replace(survey, notes=[*survey.notes, *vote.notes])
    metrics = pl.concat([survey.tables["metrics"], vote.tables["metrics"]])
    return dataclasses.replace(
        survey,
        title="Values survey and vote",
        findings=[*survey.findings, *vote.findings],
        summary=[*survey.summary, *vote.summary],
        sections=[*survey.sections, *vote.sections],
        tables={**survey.tables, **vote.tables, "metrics": metrics},
        method=[*survey.method, *vote.method],
        notes=[*survey.notes, *vote.notes],
    )
