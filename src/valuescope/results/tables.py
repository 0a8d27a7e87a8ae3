"""Tidy tables."""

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
