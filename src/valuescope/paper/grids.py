"""A grid as the plain text of its cells, for any markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from valuescope.report.cells import ShownCell, numeric_columns, show_cell
from valuescope.results.analysis import Analysis, Grid


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    headings: list[str]
    numeric: list[bool]
    rows: list[list[str]]


def tables_of(analysis: Analysis) -> Iterator[Table]:
    """The page's grids, then those that only the terminal shows."""
    blocks = (block for section in analysis.sections for block in section.blocks)
    grids = [block for block in blocks if isinstance(block, Grid)]
    titles = {grid.title for grid in grids}
    grids += [grid for grid in analysis.summary if grid and grid.title not in titles]
    names: set[str] = set()
    for grid in (each for each in grids if each.columns):
        stem = "-".join(re.findall("[a-z0-9]+", grid.title.lower()))[:48].strip("-") or "table"
        name, number = stem, 1
        while name in names:
            number += 1
            name = f"{stem}-{number}"
        names.add(name)
        yield _table(name, grid)


def _table(name: str, grid: Grid) -> Table:
    shown = [[show_cell(cell, grid.digits) for cell in row] for row in grid.rows]
    cells = [cell for row in shown for cell in row]
    legend = [
        grid.caption,
        "Brackets hold 95% intervals." * any(cell.interval for cell in cells),
        "Parentheses hold the share of answers that were usable." * any(c.coverage for c in cells),
        "A dash marks a figure that is undefined." * any(c.kind == "undefined" for c in cells),
    ]
    return Table(
        name,
        grid.title,
        " ".join(filter(None, legend)),
        list(grid.columns),
        numeric_columns(grid.rows, len(grid.columns)),
        [list(map(_text, row)) for row in shown],
    )


def _text(cell: ShownCell) -> str:
    if cell.kind == "text":
        return cell.text
    parts = (cell.text or "–", cell.interval, cell.coverage and f"({cell.coverage})")
    return " ".join(filter(None, parts)).replace("-", "−")


def captioned(title: str, caption: str) -> str:
    return f"{title}{'' if title.endswith(('.', '?')) else '.'} {caption}".strip()
