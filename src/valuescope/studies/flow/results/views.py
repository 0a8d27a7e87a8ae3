"""Tables and charts of figures by value, which several commands show."""

from collections.abc import Mapping

from valuescope.results.analysis import Chart, Grid
from valuescope.results.charts import intervals
from valuescope.results.measures import ALL
from valuescope.results.views import View
from valuescope.studies.flow.results.scores import FlowResults, Group, Series

Columns = Mapping[str, Series]


def brief_grid(
    results: FlowResults, title: str, columns: Columns, caption: str, digits: int = 2
) -> Grid | None:
    return View.of("Values", results.brief_groups, columns).grid(title, caption, digits)


def full_grid(results: FlowResults, title: str, columns: Columns, digits: int = 2) -> Grid | None:
    rows = {g.label if g.key == ALL else g.key.replace("/", ": "): g for g in results.groups}
    return View.of("Values", rows, columns).grid(title, digits=digits, fold_over=0)


def values_chart(
    results: FlowResults,
    name: str,
    title: str,
    axis: str,
    columns: Columns,
    caption: str = "",
    *,
    zero_line: bool = True,
) -> Chart | None:
    """A panel for each higher-order group, on one scale."""
    panels: dict[str, list[Group]] = {}
    for group in results.value_groups:
        if any(column(group).value is not None for column in columns.values()):
            panels.setdefault(group.values[0].higher, []).append(group)
    specs = [
        intervals(View.of("", groups, columns).figures, axis, zero_line=zero_line, digits=2)
        | {"title": higher, "height": len(groups) * max(17, 8 * len(columns) + 6), "width": 480}
        for higher, groups in panels.items()
    ]
    spec = {"vconcat": specs, "resolve": {"scale": {"x": "shared"}}}
    return Chart(name, title, spec, caption) if specs else None
