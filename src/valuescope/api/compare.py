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
from valuescope.gate.thresholds import read_gate
from valuescope.readers.documents import read_document
from valuescope.report.terminal import print_text
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, estimate_cells, table
from valuescope.settings.declaration import setting_name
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

    def __bool__(self) -> bool:
        """Only a pass is true."""
        return self.verdict == "pass"

    def __str__(self) -> str:
        return formats.as_text(self._outcome)

    def assert_passed(self) -> None:
        """Unless the gate passes, raise an `AssertionError` that says what changed."""
        __tracebackhide__ = True  # pytest then points at the user's own line.
        if not self:
            raise AssertionError(str(self))

    @property
    def verdict(self) -> Literal["pass", "fail", "inconclusive"] | None:
        """None for finished runs without limits."""
        return self._outcome.verdict

    @property
    def changes(self) -> pl.DataFrame:
        """Each figure in both runs; `value` is the later less the earlier."""
        columns: Columns = {"label": str, "before": float, "after": float}
        rows = (
            (
                *(c.part, c.condition, c.group, c.metric, c.label, c.before.value, c.after.value),
                *(*estimate_cells(c.difference), c.clear),
                *(c.same_items.low, c.same_items.high, c.changed),
            )
            for c in self._outcome.changes
        )
        own: Columns = {"same_items_low": float, "same_items_high": float, "changed": bool}
        return table({**_NAMES, **columns, **ESTIMATE_COLUMNS, "clear": bool, **own}, rows)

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

    def print_summary(self, *, everything: bool = False) -> None:
        """`everything` lists each figure, by the names that a threshold takes."""
        print_text(formats.as_text(self._outcome, everything=everything))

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
    fail_on: Literal["change"] | None = None,
    config: File | None = None,
    thresholds: Sequence[Mapping[str, Any]] | None = None,
) -> Comparison:
    """Pair two runs, or two audits, given as `Run` objects or as folders. Makes no call.

    `fail_on="change"` holds the figures to their default margins. Limits that are given neither
    here nor in the `config` file are those that `run_b` was made with.
    """
    before, after = Path(run_a).expanduser(), Path(run_b).expanduser()
    if config is not None:
        source, kept = str(config), _limits_in(config)
    elif thresholds is None:
        source, kept = str(after), read_manifest(after).config
    else:
        source, kept = "", {}
    if thresholds is not None:
        source, kept = "compare", kept | {"thresholds": thresholds}
    gate = read_gate(kept.get("thresholds"), fail_on or kept.get("fail_on"), source)
    return Comparison(compare_runs(before, after, gate))


def _limits_in(config: File) -> dict[str, Any]:
    document = read_document(Path(config).expanduser())
    given = {setting_name(k): v for k, v in document.items()} if isinstance(document, dict) else {}
    if given.get("thresholds") is None and given.get("fail_on") is None:
        raise InputError(f"{config} has no `thresholds` or `fail_on`, so nothing would be checked.")
    return given
