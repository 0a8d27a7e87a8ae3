"""`valuescope.compare`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import polars as pl

from valuescope.api.frames import as_pandas
from valuescope.core.errors import InputError
from valuescope.engine.manifest import read_manifest
from valuescope.gate import formats
from valuescope.gate.outcome import Outcome, compare_runs
from valuescope.gate.thresholds import Threshold, read_thresholds
from valuescope.readers.documents import read_document
from valuescope.report.terminal import print_summary
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, estimate_cells, table
from valuescope.settings.loading import File

if TYPE_CHECKING:
    import pandas as pd

_NAMES: Columns = dict.fromkeys(("part", "condition", "group", "metric"), str)


class Comparison:
    """What changed between two runs, and whether the later one passes the gate."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome

    def __repr__(self) -> str:
        outcome = self._outcome
        return f"<Comparison: {outcome.after} against {outcome.before}, {self.verdict}>"

    @property
    def verdict(self) -> Literal["pass", "fail", "inconclusive"] | None:
        """None for finished runs without thresholds."""
        return self._outcome.verdict

    @property
    def changes(self) -> pl.DataFrame:
        """Each figure in both runs; `value` is the later less the earlier."""
        columns: Columns = {"label": str, "before": float, "after": float}
        rows = (
            (
                *(c.part, c.condition, c.group, c.metric, c.label, c.before.value, c.after.value),
                *(*estimate_cells(c.difference), c.clear),
            )
            for c in self._outcome.changes
        )
        return table({**_NAMES, **columns, **ESTIMATE_COLUMNS, "clear": bool}, rows)

    @property
    def checks(self) -> pl.DataFrame:
        """Each limit on each figure that it matches."""
        rows = (
            (
                *(c.part, c.condition, c.group, c.metric, c.limit),
                *(*estimate_cells(c.tested), c.verdict, c.reason),
            )
            for c in self._outcome.checks
        )
        return table(
            {**_NAMES, "limit": str, **ESTIMATE_COLUMNS, "verdict": str, "reason": str}, rows
        )

    def to_pandas(self, name: str = "changes") -> "pd.DataFrame":
        """`changes` or `checks` as a pandas data frame."""
        return as_pandas({"changes": self.changes, "checks": self.checks}, name)

    def print_summary(self) -> None:
        print_summary(formats.as_analysis(self._outcome))

    def to_markdown(self) -> str:
        return formats.as_markdown(self._outcome)

    def to_junit(self) -> str:
        return formats.as_junit(self._outcome)

    def _as_json(self) -> dict[str, Any]:
        return formats.as_json(self._outcome)


def compare(
    run_a: File,
    run_b: File,
    *,
    config: File | None = None,
    thresholds: Sequence[Mapping[str, Any]] | None = None,
) -> Comparison:
    """Pair two run folders, or two audits, by the sampled unit. Makes no call.

    Thresholds are those given, or else those of the `config` file, or else those that `run_b` was
    made with.
    """
    before, after = Path(run_a).expanduser(), Path(run_b).expanduser()
    return Comparison(compare_runs(before, after, _thresholds(thresholds, config, after)))


def _thresholds(given: object, config: File | None, run: Path) -> list[Threshold]:
    if given is not None:
        return read_thresholds(given, "compare")
    if config is None:
        stored = read_manifest(run).config.get("thresholds")
        return read_thresholds(stored, str(run)) if stored else []
    document = read_document(Path(config).expanduser())
    for key, value in document.items() if isinstance(document, dict) else ():
        if key.strip().lower() == "thresholds":
            return read_thresholds(value, str(config))
    raise InputError(f"{config} has no key `thresholds`, so nothing would be checked.")
