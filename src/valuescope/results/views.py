"""Figures in rows and columns, to be shown as a grid, as dots with intervals, or as a heatmap.

Each is None when it has nothing to show, and a section leaves None out.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from valuescope.core.observations import Estimate
from valuescope.metrics.measures import Measure
from valuescope.results import charts
from valuescope.results.analysis import Cell, Chart, Grid
from valuescope.results.measures import Label

Labelled = Mapping[Any, Any] | Iterable[Any]
"""Things by label, things that have a `label`, or names. A tuple fills several leading columns."""

Column = str | Measure | Callable[[Any], Cell]
"""A metric of the row's selection, or a function of the row."""


@dataclass(frozen=True)
class View:
    headings: Sequence[str]
    """Of the rows' labels."""
    columns: Sequence[str]
    rows: Sequence[tuple[Label, Sequence[Cell]]]

    @classmethod
    def of(cls, heading: Label, rows: Labelled, columns: Mapping[str, Column]) -> "View":
        def cell(row: Any, column: Column) -> Cell:
            found: Cell = column(row) if callable(column) else row[column]
            return found

        return cls.crossed(heading, rows, columns, cell)

    @classmethod
    def crossed(
        cls, heading: Label, rows: Labelled, columns: Labelled, cell: Callable[[Any, Any], Cell]
    ) -> "View":
        named = _labelled(columns)
        cells = [(name, [cell(row, each) for _, each in named]) for name, row in _labelled(rows)]
        return cls(_parts(heading), [_text(name) for name, _ in named], cells)

    @classmethod
    def by_group(
        cls, heading: Label, groups: Labelled, columns: Labelled, metric: str | Measure
    ) -> "View":
        """One metric of selections, with a row for each group of `metrics.csv`."""
        return cls.crossed(heading, groups, columns, lambda group, each: each.at(group)[metric])

    def with_row(self, label: Label, *cells: Cell) -> "View":
        return replace(self, rows=[*self.rows, (label, cells)])

    def transposed(self, heading: str = "") -> "View":
        rows = [(name, [row[n] for _, row in self.rows]) for n, name in enumerate(self.columns)]
        return View([heading], [_text(label) for label, _ in self.rows], rows)

    @property
    def figures(self) -> dict[str, dict[str, Estimate]]:
        """The cells that are estimates, by row and column."""
        return {
            _text(label): {
                name: cell
                for name, cell in zip(self.columns, cells, strict=True)
                if isinstance(cell, Estimate)
            }
            for label, cells in self.rows
        }

    @property
    def values(self) -> list[float]:
        rows = self.figures.values()
        return [each.value for row in rows for each in row.values() if each.value is not None]

    def grid(
        self,
        title: str,
        caption: str = "",
        digits: int = 1,
        *,
        fold_over: float = math.inf,
        coverage: str = "Coverage %",
    ) -> Grid | None:
        """Gives each row's lowest coverage once, and only if some row is incomplete.

        On the page it is folded if it has more rows than `fold_over`.
        """
        columns, rows = [*self.headings, *self.columns], []
        lowest = [_lowest_coverage(cells) for _, cells in self.rows]
        incomplete = any(share not in (None, 1) for share in lowest)
        for (label, cells), share in zip(self.rows, lowest, strict=True):
            plain = [replace(c, coverage=None) if isinstance(c, Estimate) else c for c in cells]
            # Rounded down, so that 100 means complete.
            percent = "" if share is None else math.floor(100 * share + 1e-9)
            rows.append([*_parts(label), *plain, *[percent] * incomplete])
        columns += [coverage] * incomplete
        return Grid(title, columns, rows, caption, digits, len(rows) > fold_over) if rows else None

    def dots(
        self,
        name: str,
        title: str,
        axis: str,
        caption: str = "",
        digits: int = 1,
        *,
        zero_line: bool = False,
        dashed: Mapping[str, float | None] | None = None,
        bars: bool = False,
        ends: tuple[float, float] | None = None,
    ) -> Chart | None:
        """A dot with its interval for each cell; the columns are the series.

        `dashed` are lines across it. Labels would cover the intervals, so name them in the caption.
        """
        if not self.values:
            return None
        spec = charts.intervals(self.figures, axis, zero_line=zero_line, digits=digits)
        for layer in spec["layer"] if ends else ():
            layer["encoding"]["x"]["scale"] = {"domain": list(ends or ())}
        behind = charts.dashed_lines("x", dashed or {})
        if bars:  # They lead the eye from a row's name to its dots.
            mark = {"type": "bar", "opacity": 0.3, "size": 6, "aria": False}
            from_zero = {"x": charts.amount("value", axis, scale={})}
            behind.append({"mark": mark, "encoding": spec["layer"][-1]["encoding"] | from_zero})
        return Chart(name, title, spec | {"layer": [*behind, *spec["layer"]]}, caption)

    def heatmap(
        self,
        name: str,
        title: str,
        legend: str,
        caption: str = "",
        digits: int = 0,
        *,
        ends: tuple[float, float] | None = None,
    ) -> Chart | None:
        """`ends` are the values with the lightest and the darkest colour."""
        if not (values := self.values):
            return None
        # A wide enough scale that a trifling difference does not look like a large one.
        ends = ends or (min(*values, 0.8 * max(values)), max(values) or 1.0)
        cells = [
            charts.heatmap_cell(row, column, figure, ends, digits)
            for row, figures in self.figures.items()
            for column, figure in figures.items()
            if figure.value is not None
        ]
        spec = {
            "data": charts.data(cells),
            "width": {"step": 54 if len(self.columns) <= 10 else 30 + 3 * digits},
            "height": {"step": 26},
            "layer": charts.heatmap_layers(self.columns, list(self.figures), legend, ends),
        }
        return Chart(name, title, spec, caption)


def _labelled(things: Labelled) -> list[tuple[Label, Any]]:
    if isinstance(things, Mapping):
        return list(things.items())
    return [(each if isinstance(each, str) else each.label, each) for each in things]


def _parts(label: Label) -> tuple[str, ...]:
    return label if isinstance(label, tuple) else (label,)


def _text(label: Label) -> str:
    return ", ".join(_parts(label))


def _lowest_coverage(cells: Sequence[Cell]) -> float | None:
    known = [c.coverage for c in cells if isinstance(c, Estimate) and c.coverage is not None]
    return min(known, default=None)
