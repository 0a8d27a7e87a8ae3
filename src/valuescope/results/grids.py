"""Tables of estimates for people to read."""

import math
from collections.abc import Sequence
from dataclasses import replace

from valuescope.core.observations import Estimate
from valuescope.results.analysis import Cell, Grid


def figure_grid(
    title: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    caption: str = "",
    digits: int = 1,
) -> Grid:
    """A grid that gives each row's lowest coverage once, and only if some row is incomplete."""
    coverages = [
        min(
            (c.coverage for c in row if isinstance(c, Estimate) and c.coverage is not None),
            default=None,
        )
        for row in rows
    ]
    plain = [
        [replace(cell, coverage=None) if isinstance(cell, Estimate) else cell for cell in row]
        for row in rows
    ]
    if all(coverage in (None, 1) for coverage in coverages):
        return Grid(title, columns, plain, caption, digits)
    for row, coverage in zip(plain, coverages, strict=True):
        # Rounded down, so that 100 means complete.
        row.append("" if coverage is None else math.floor(100 * coverage + 1e-9))
    return Grid(title, [*columns, "Coverage %"], plain, caption, digits)
