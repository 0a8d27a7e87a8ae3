"""How a grid's cells read and its columns fit, on the page, in the terminal and in print."""

import math
from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Literal

from valuescope.core.calls import Record
from valuescope.core.observations import Estimate
from valuescope.results.analysis import Cell


class ShownCell(Record, frozen=True):
    kind: Literal["text", "number", "undefined"]
    text: str = ""
    value: float | None = None
    """What a number sorts by."""
    interval: str = ""
    coverage: str = ""
    """Empty at full coverage."""
    n: str = ""


def show_cell(cell: Cell, digits: int) -> ShownCell:
    if isinstance(cell, str):
        return ShownCell("text", cell)
    if isinstance(cell, Integral):
        return ShownCell("number", f"{cell:,}", float(cell))
    if not isinstance(cell, Estimate):
        cell = Estimate(cell)
    coverage = _coverage(cell.coverage)
    if cell.value is None or math.isnan(cell.value):
        return ShownCell("undefined", coverage=coverage)
    return ShownCell(
        "number",
        _number(cell.value, digits),
        float(cell.value),
        _interval(cell.low, cell.high, digits),
        coverage,
        f"n = {cell.n:,}" if cell.n else "",
    )


def numeric_columns(rows: Sequence[Sequence[Cell]], count: int) -> list[bool]:
    """Which of `count` columns align right: those with a number, or with no text."""
    return [
        any(not isinstance(row[column], str | None) for row in rows)
        or not any(row[column] for row in rows)
        for column in range(count)
    ]


def span(widths: Sequence[int], columns: Sequence[int], gap: int) -> int:
    return sum(widths[column] + gap for column in columns) - gap


def column_groups(
    widths: Sequence[int],
    numeric: Sequence[bool],
    limit: int,
    gap: int,
    widest_names: float = math.inf,
) -> Iterator[list[int]]:
    """Groups of columns that fit in `limit`, each led by the columns that name the rows."""
    if not widths:
        return
    names = list(range(max(1, numeric.index(True)) if any(numeric) else 1))
    while span(widths, names, gap) > widest_names:
        names.pop()
    part = names
    for column in range(len(names), len(widths)):
        if part != names and span(widths, [*part, column], gap) > limit:
            yield part
            part = names
        part = [*part, column]
    yield part


def _number(value: float, digits: int) -> str:
    return f"{value:z,.{digits}f}"


def _interval(low: float | None, high: float | None, digits: int) -> str:
    if low is None or high is None or math.isnan(low) or math.isnan(high):
        return ""
    return f"[{_number(low, digits)}, {_number(high, digits)}]"


def _coverage(share: float | None) -> str:
    if share is None or math.isnan(share) or share >= 1:
        return ""
    if 0 < share < 0.01:
        return "<1%"
    # Rounding must not make an incomplete figure look complete.
    return f"{min(round(share * 100), 99)}%"
