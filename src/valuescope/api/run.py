"""A run folder, opened: its tables, its findings, its calls and its report."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import polars as pl

from valuescope import studies
from valuescope.api.frames import as_pandas
from valuescope.api.privacy import protected
from valuescope.api.provenance import run_cautions, with_provenance
from valuescope.auditing.design import AUDIT, INPUT, Design, Step
from valuescope.core.calls import Call
from valuescope.core.errors import InputError
from valuescope.core.observations import Status
from valuescope.core.text import counted
from valuescope.engine.manifest import FILE_NAME, read_manifest
from valuescope.engine.records import reading
from valuescope.report.figures import Renderer
from valuescope.report.terminal import print_summary
from valuescope.report.write import write_report
from valuescope.results.analysis import Analysis
from valuescope.results.measures import on_one_thread
from valuescope.results.phrases import listed
from valuescope.settings.loading import File

if TYPE_CHECKING:
    import pandas as pd


class Run:
    """The results of a study. They are computed from the run folder alone, with no call."""

    def __init__(self, folder: File) -> None:
        self.folder = Path(folder).expanduser()
        self._manifest = read_manifest(self.folder)
        if self.study not in (AUDIT, *studies.names()):
            raise InputError(f"{folder} is a {self.study} run. Upgrade valuescope to open it.")

    def __repr__(self) -> str:
        return f"<Run: {self.study}, {self.status}, in {self.folder}>"

    def __fspath__(self) -> str:
        """So that it can be given wherever its folder can."""
        return str(self.folder)

    @property
    def study(self) -> str:
        return self._manifest.study

    @property
    def status(self) -> str:
        """`complete`, `stopped`, or `running`, which a killed run also stays."""
        return self._manifest.status

    @property
    def tables(self) -> Mapping[str, pl.DataFrame]:
        """The tidy tables, by the names that they have in `tables/`."""
        return self._analysis.tables

    @property
    def metrics(self) -> pl.DataFrame:
        """Every figure with its interval: the rows of `metrics.csv`."""
        return self.tables["metrics"]

    @property
    def findings(self) -> list[str]:
        return [each.text for each in self._analysis.findings]

    @property
    def claims(self) -> list[dict[str, Any]]:
        """For each finding: its `topic`, whether an effect is `shown`, and its `text`."""
        return [
            {"topic": each.topic.name, "shown": each.shown, "text": each.text}
            for each in self._analysis.findings
        ]

    @property
    def verdict(self) -> str | None:
        """`pass`, `fail` or `inconclusive`, where the run was given a limit to meet."""
        return self._analysis.verdict

    @property
    def report_path(self) -> Path:
        return self.folder / "report.html"

    def to_pandas(self, name: str = "metrics") -> "pd.DataFrame":
        """One of `tables` as a pandas data frame."""
        return as_pandas(self.tables, name)

    def print_summary(self) -> None:
        print_summary(self._analysis)

    def write_report(self, figures: Sequence[str] = ()) -> Path:
        """Rebuild tables, figures and page. `figures` adds `png` or `pdf` to the SVG files."""
        with Renderer() as renderer:
            for part in self._parts.values():
                part._write_report(renderer, figures)
            return self._write_report(renderer, figures)

    def write_paper(self) -> Path:
        """Write `paper/`: tables, figures, data, methods and references. Returns that folder."""
        from valuescope.api.paper import source
        from valuescope.paper.write import write_paper

        with Renderer() as renderer:
            named = {f"{step.stage}-{step.part}": part for step, part in self._parts.items()}
            sources = [
                source(run.folder, run._manifest, run._analysis, name.removeprefix("parts-"))
                for name, run in {"": self, **named}.items()
            ]
            return write_paper(sources, renderer)

    def calls(
        self,
        *,
        key: str | None = None,
        model: str | None = None,
        agent: str | None = None,
        item: str | None = None,
        round: int | None = None,
        status: str | None = None,
    ) -> list[dict[str, Any]]:
        """The calls behind the observations that match, or those whose key starts with `key`."""
        wanted = {"model": model, "agent": agent, "item": item, "round": round, "status": status}
        return [call_as_dict(call) for call in self._calls(key, wanted)]

    def _calls(self, key: str | None, wanted: Mapping[str, object]) -> list[Call]:
        if self._parts:
            return self._calls_of_parts(key, wanted)
        with reading(self.folder) as records:
            if key is not None:
                if any(value is not None for value in wanted.values()):
                    raise InputError("A call's key finds it alone. Leave out the other filters.")
                return list(records.calls_starting(key.lower()))
            observations = list(records.observations())
            matching = observations
            for field, value in wanted.items():
                if value is None:
                    continue
                # A status that no call ended in is good news, and no mistake of the user's.
                values = Status if field == "status" else (getattr(o, field) for o in observations)
                present = dict.fromkeys(map(str, values))
                exact = [name for name in present if name == str(value)]
                names = exact or [n for n in present if n.casefold() == str(value).casefold()]
                if not names:
                    raise InputError(
                        f"No observation has the {field} '{value}'. "
                        f"There are {counted(len(present), 'choice')}: {listed(list(present), 12)}."
                    )
                matching = [seen for seen in matching if str(getattr(seen, field)) in names]
            keys = list(dict.fromkeys(key for seen in matching for key in seen.calls))
            found = records.find_calls(keys)
            # A judge's screen belongs to no observation, and so matches no filter.
            screened = () if any(v is not None for v in wanted.values()) else records.screen_calls()
            return [*screened, *(found[key] for key in keys)]

    def _calls_of_parts(self, key: str | None, wanted: Mapping[str, object]) -> list[Call]:
        calls, faults = [], []
        for part in self._parts.values():
            try:
                calls += part._calls(key, wanted)
            except InputError as error:
                faults.append(error)
        if len(faults) == len(self._parts):
            raise faults[0]
        # Parts that share a call each hold it.
        return calls if key is None else list({call.key: call for call in calls}.values())

    @cached_property
    def _parts(self) -> dict[Step, "Run"]:
        """Those of an audit's runs that have begun."""
        if self.study != AUDIT:
            return {}
        with reading(self.folder) as records:
            steps = records.input(INPUT, Design).steps
        begun = [step for step in steps if (step.folder(self.folder) / FILE_NAME).is_file()]
        return {step: Run(step.folder(self.folder)) for step in begun}

    def _write_report(self, renderer: Renderer, figures: Sequence[str] = ()) -> Path:
        analysis = self._analysis
        with reading(self.folder) as records:
            return write_report(
                analysis,
                self.folder,
                records.find_calls,
                figure_formats=list(dict.fromkeys(["svg", *figures])),
                renderer=renderer,
            )

    def _as_json(self) -> dict[str, Any]:
        return {
            "study": self.study,
            "status": self.status,
            **({"verdict": self.verdict} if self.verdict else {}),
            "run": str(self.folder),
            "report": str(self.report_path),
            "findings": self.findings,
            "claims": self.claims,
            "notes": list(self._analysis.notes),
            "metrics": self.metrics.to_dicts(),
            "usage": self.tables["usage"].to_dicts(),
        }

    @cached_property
    def _analysis(self) -> Analysis:
        with reading(self.folder) as records, on_one_thread():
            if self.study == AUDIT:
                from valuescope.auditing import analysis as audit

                parts = {step: part._analysis for step, part in self._parts.items()}
                shared = [caution.headline for caution in run_cautions(self._manifest)]
                done = [step for step, part in self._parts.items() if part.status == "complete"]
                analysis = audit.analyse(records, parts, done, shared)
            else:
                analysis = studies.find(self.study).analyse(records)
            return with_provenance(protected(analysis, self._manifest), self._manifest, records)


def open_run(folder: File) -> Run:
    """Open a run folder, finished or not."""
    return Run(folder)


def call_as_dict(call: Call) -> dict[str, Any]:
    """With every field present, though the stored form leaves out defaults."""

    def whole(value: Any) -> Any:
        if isinstance(value, msgspec.Struct):
            return {name: whole(part) for name, part in msgspec.structs.asdict(value).items()}
        return [whole(part) for part in value] if isinstance(value, tuple) else value

    shaped: dict[str, Any] = whole(call)
    return shaped
