"""`metrics.csv`, which has the same columns in every study."""

import math
from collections.abc import Iterable, Mapping, Sequence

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

_ESCAPES = str.maketrans({"%": "%25", ";": "%3B", "=": "%3D"})


def condition(**pairs: object) -> str:
    """`key=value` pairs joined by `;`, leaving out those that are None.

    A value's own `%`, `;` and `=` are escaped as in a URL, so that it cannot pass for another pair.
    """
    given = {key: str(value) for key, value in pairs.items() if value is not None}
    return ";".join(f"{key}={value.translate(_ESCAPES)}" for key, value in given.items())


def defined(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def estimate_cells(figure: Estimate) -> tuple[object, ...]:
    return figure.value, figure.low, figure.high, figure.n, figure.coverage


def table(columns: Columns, rows: Iterable[Sequence[object]]) -> pl.DataFrame:
    return pl.DataFrame(list(rows), schema=dict(columns), orient="row").fill_nan(None)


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
