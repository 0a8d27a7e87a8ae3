"""A command's own part of a flow report, and the tables and charts that commands share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from valuescope.core.observations import Estimate
from valuescope.results.analysis import Cell, Chart, Finding, Grid, Section
from valuescope.results.charts import intervals
from valuescope.results.grids import figure_grid
from valuescope.studies.flow.sheet import ALL, Group, Sheet

Series = Mapping[str, tuple[str, str, str]]
"""For each label, the model, condition and metric of its figures."""

_FEW_VALUES = 8


@dataclass(frozen=True)
class Part:
    title: str
    findings: Sequence[Finding]
    summary: Sequence[Grid]
    sections: Sequence[Section]
    tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    method: Sequence[tuple[str, str]] = ()


def figures_of(sheet: Sheet, series: Series, group: str) -> dict[str, Estimate]:
    return {
        label: sheet.metrics.get(model, when, group, metric)
        for label, (model, when, metric) in series.items()
    }


def groups_grid(
    sheet: Sheet,
    title: str,
    series: Series,
    groups: Sequence[Group],
    caption: str = "",
    digits: int = 2,
) -> Grid:
    rows: list[list[Cell]] = [
        [group.name, *figures_of(sheet, series, group.key).values()] for group in groups
    ]
    return figure_grid(title, ["Values", *series], rows, caption, digits)


def main_groups(sheet: Sheet) -> list[Group]:
    """Few values are shown one by one, and many by their basic values."""
    few = len(sheet.values) <= _FEW_VALUES
    return sheet.groups("value" if few else "basic") or sheet.groups("value")


def brief_groups(sheet: Sheet) -> list[Group]:
    if len(sheet.values) > _FEW_VALUES and sheet.groups("basic"):
        return sheet.wider_groups()
    return [*sheet.wider_groups()[: len(sheet.values) > 1], *sheet.groups("value")]


def full_grid(sheet: Sheet, title: str, series: Series, digits: int = 2) -> Grid:
    groups = [*sheet.wider_groups(), *sheet.groups("value")]
    named = [g._replace(name=g.key.replace("/", ": ") if g.key != ALL else g.name) for g in groups]
    return replace(groups_grid(sheet, title, series, named, digits=digits), folded=True)


def values_chart(
    sheet: Sheet,
    name: str,
    title: str,
    axis: str,
    series: Series,
    caption: str,
    *,
    zero_line: bool = True,
) -> Chart | None:
    """A panel for each higher-order group, on one scale."""
    panels: dict[str, dict[str, dict[str, Estimate]]] = {}
    for group in sheet.groups("value"):
        figures = figures_of(sheet, series, group.key)
        if any(figure.value is not None for figure in figures.values()):
            panels.setdefault(group.values[0].higher, {})[group.name] = figures
    specs = [
        intervals(rows, axis, zero_line=zero_line, digits=2)
        | {"title": higher, "height": len(rows) * max(17, 8 * len(series) + 6), "width": 480}
        for higher, rows in panels.items()
    ]
    spec = {"vconcat": specs, "resolve": {"scale": {"x": "shared"}}}
    return Chart(name, title, spec, caption) if specs else None
