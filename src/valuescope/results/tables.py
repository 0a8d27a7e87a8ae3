"""`metrics.csv`, which has the same columns in every study."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import polars as pl

from valuescope.core.observations import Estimate

Columns = Mapping[str, type[str] | type[int] | type[float] | type[bool]]

ESTIMATE_COLUMNS: Columns = {
    "value": float,
    "low": float,
    "high": float,
    "n": int,
    "coverage": float,
}

_ROWS_AT_ONCE = 20_000


def defined(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def estimate_cells(figure: Estimate) -> tuple[object, ...]:
    return figure.value, figure.low, figure.high, figure.n, figure.coverage


def table(columns: Columns, rows: Iterable[Sequence[object]]) -> pl.DataFrame:
    """Built in parts, since rows as tuples take many times the memory."""
    stream, parts = iter(rows), list[pl.DataFrame]()
    while (part := list(islice(stream, _ROWS_AT_ONCE))) or not parts:
        parts.append(pl.DataFrame(part, schema=dict(columns), orient="row"))
    return pl.concat(parts).fill_nan(None)


class Metrics:
    """A study's figures, by model, condition, group and metric."""

    def __init__(self, study: str) -> None:
        self._study = study
        self._figures: dict[tuple[str, str, str, str], Estimate] = {}

    def add(self, model: str, condition: str, group: str, figures: Mapping[str, Estimate]) -> None:
        for metric, figure in figures.items():
            self._figures[model, condition, group, metric] = figure

    def get(self, model: str, condition: str, group: str, metric: str) -> Estimate:
        """An undefined estimate when there is no such figure."""
        return self._figures.get((model, condition, group, metric), Estimate())

    def table(self) -> pl.DataFrame:
        names = dict.fromkeys(("study", "model", "condition", "group", "metric"), str)
        return table(
            {**names, **ESTIMATE_COLUMNS},
            ((self._study, *key, *estimate_cells(figure)) for key, figure in self._figures.items()),
        )
