"""`valuescope.import_run`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack, overload

from valuescope.api.run import Run
from valuescope.api.run_study import dry_run_study, run_study
from valuescope.api.settings import ConnectionSettings, File, Model, configure
from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.engine.forecast import Forecast
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.models.spec import ModelSpec
from valuescope.studies.dilemmas.harbor.study import HarnessImportConfig, HarnessLogs
from valuescope.studies.dilemmas.recordings import DilemmaImportConfig, RecordedDilemmas
from valuescope.studies.survey.recordings import ImportConfig, RecordedSurvey
from valuescope.studies.vote.recordings import RecordedVote


class ImportSettings(ConnectionSettings, total=False):
    cultures: str | Sequence[str]
    suite: File
    skill: File
    order: Literal["fixed", "both"]
    judgments: File
    trajectories: File
    label: str
    judge: Model | Sequence[Model]
    judge_temperature: float
    no_screen: bool


@overload
def import_run(
    kind: str, source: File, *, dry_run: Literal[False] = False, **settings: Unpack[ImportSettings]
) -> Run: ...
@overload
def import_run(
    kind: str, source: File, *, dry_run: Literal[True], **settings: Unpack[ImportSettings]
) -> Forecast: ...
def import_run(
    kind: str, source: File, *, dry_run: bool = False, **settings: Unpack[ImportSettings]
) -> Run | Forecast:
    """Read a paper's published outputs into an ordinary run.

    The `kind` is `value-diversity`, `agent-valuebench`, which needs `judgments`, or `harness`
    (Harbor jobs and tool logs), which needs a `judge`. Only that judge makes calls, and `dry_run`
    forecasts them.
    """
    study = _study(kind, {"source": source, **settings})
    return dry_run_study(study) if dry_run else run_study(study)


def _study(kind: str, given: Mapping[str, object]) -> StudyProtocol[Any]:
    if kind == "value-diversity":
        return Release(configure(ImportConfig, given))
    if kind == "agent-valuebench":
        return RecordedDilemmas(configure(DilemmaImportConfig, given))
    if kind == "harness":
        return HarnessLogs(configure(HarnessImportConfig, given))
    kinds = "value-diversity, agent-valuebench and harness"
    raise InputError(f"Cannot import '{kind}'. The kinds are {kinds}.")


class Release:
    """The recorded answers and ballots, as one survey run."""

    name = "survey"
    width = 1

    def __init__(self, config: ImportConfig) -> None:
        self.config = config
        survey = RecordedSurvey(config)
        members = survey.design.teams[0].members
        vote = RecordedVote(config, Path(config.source).expanduser(), members)
        self._studies: list[StudyProtocol[Any]] = [survey, vote]

    def inputs(self) -> Mapping[str, object]:
        return {name: part for study in self._studies for name, part in study.inputs().items()}

    def probes(self) -> Sequence[tuple[ModelSpec, Request]]:
        return ()

    def trials(self) -> Sequence[tuple[StudyProtocol[Any], object]]:
        return [(study, trial) for study in self._studies for trial in study.trials()]

    async def run(self, trial: tuple[StudyProtocol[Any], object], ctx: Context) -> None:
        study, own = trial
        await study.run(own, ctx)
