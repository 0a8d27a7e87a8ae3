"""Kinds of chart that several studies draw, as Vega-Lite specifications.

They are plain dictionaries: Altair would take half a second to import, and longer to validate.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from valuescope.core.observations import Estimate
from valuescope.results.phrases import number, stated

Spec = dict[str, Any]

BLUE = "#0072b2"
ORANGE = "#d55e00"
GREY = "#7b848d"
INK = "#1d232a"

WIDTH = 560
LABEL_PITCH = 14


def data(rows: Sequence[Mapping[str, Any]]) -> Spec:
    return {"values": list(rows)}


def amount(field: str, title: str | None = None, **more: Any) -> Spec:
    """A quantitative encoding whose axis need not reach 0."""
    return {"field": field, "type": "quantitative", "title": title, "scale": {"zero": False}} | more


def exact_scale(ends: tuple[float, float]) -> Spec:
    """A scale whose ends are not rounded outward."""
    return {"domain": list(ends), "nice": False, "zero": False}


def category(field: str, order: Sequence[str | int], title: str | None = None, **more: Any) -> Spec:
    """A nominal encoding that shows exactly these values, in this order."""
    return {
        "field": field,
        "type": "nominal",
        "title": title,
        "scale": {"domain": list(order)},
    } | more


def described(field: str = "tip") -> Spec:
    """What a mark says when it is pointed at or read aloud."""
    return {"description": {"field": field}}


def estimate_row(figure: Estimate, subject: str, digits: int = 1, **fields: Any) -> Spec:
    tip = f"{subject}: {stated(figure, digits)}"
    return {"value": figure.value, "low": figure.low, "high": figure.high, "tip": tip, **fields}


def dashed_lines(axis: str, lines: Mapping[str, float | None], colour: str = GREY) -> list[Spec]:
    """Across a chart, at values on its `x` or `y` axis."""
    rows = [
        {"at": value, "label": label, "tip": f"{label}: {number(value)}"}
        for label, value in lines.items()
        if value is not None
    ]
    mark = {"type": "rule", "strokeDash": [4, 3], "color": colour}
    encoding = {axis: {"field": "at", "type": "quantitative"}} | described()
    return [{"data": data(rows), "mark": mark, "encoding": encoding}] if rows else []


def marker_lines(axis: str, lines: Mapping[str, float | None]) -> list[Spec]:
    """Dashed lines, labelled outside the plot: above it, or to its right."""
    layers = dashed_lines(axis, lines)
    if not layers:
        return []
    placed: Spec = (
        {"baseline": "bottom", "dy": -3, "y": 0}
        if axis == "x"
        else {"align": "left", "dx": 5, "x": "width"}
    )
    label = {
        "data": layers[0]["data"],
        "mark": {"type": "text", "fontSize": 11, "color": GREY, "aria": False, **placed},
        "encoding": {axis: {"field": "at", "type": "quantitative"}, "text": {"field": "label"}},
    }
    return [*layers, label]


class Named(NamedTuple):
    """A point to label. Without `x`, it is a line across the plot."""

    name: str
    x: float | None
    y: float
    colour: str = INK


def margin_labels(
    points: Sequence[Named], x_range: tuple[float, float], y_range: tuple[float, float], height: int
) -> list[Spec]:
    """Names to the right of a plot, where no mark can cross them, each led to by a dotted line.

    The plot must have these ranges, and `LABEL_PITCH` pixels of height for each name.
    """
    ordered = sorted(points, key=lambda point: point.y)
    gap = LABEL_PITCH * (y_range[1] - y_range[0]) / height
    places = _spread([point.y for point in ordered], gap, y_range)
    rows = [
        point._asdict() | {"x": x_range[1] if point.x is None else point.x, "place": place}
        for point, place in zip(ordered, places, strict=True)
    ]

    def at(field: str) -> Spec:
        return {"field": field, "type": "quantitative"}

    own = {"expr": "datum.colour"}
    leader = {"type": "rule", "color": own, "strokeWidth": 0.8, "strokeDash": [1, 2], "aria": False}
    text = {"type": "text", "align": "left", "x": "width", "dx": 4, "fontSize": 11}
    return [
        {
            "data": data(rows),
            "mark": leader,
            "encoding": {
                "x": at("x"),
                "y": at("y"),
                "x2": {"datum": x_range[1]},
                "y2": {"field": "place"},
            },
        },
        {
            "data": data(rows),
            "mark": text | {"color": own, "aria": False},
            "encoding": {"y": at("place"), "text": {"field": "name"}},
        },
    ]


def _spread(wanted: Sequence[float], gap: float, ends: tuple[float, float]) -> list[float]:
    """The nearest places to these ascending ones that lie `gap` apart, by pooling neighbours."""
    pools: list[list[float]] = []
    for rank, place in enumerate(wanted):
        pools.append([place - rank * gap])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    highest = ends[1] - (len(wanted) - 1) * gap
    starts = [max(ends[0], min(fmean(pool), highest)) for pool in pools for _ in pool]
    return [start + rank * gap for rank, start in enumerate(starts)]


def intervals(
    figures: Mapping[str, Mapping[str, Estimate]],
    title: str,
    *,
    zero_line: bool = False,
    digits: int = 1,
) -> Spec:
    """A dot with its interval for each row and series: `figures[row][series]`."""
    series = list(dict.fromkeys(name for by_series in figures.values() for name in by_series))
    rows = [
        estimate_row(figure, f"{row}, {name}", digits, row=row, series=name)
        for row, by_series in figures.items()
        for name, figure in by_series.items()
        if figure.value is not None
    ]
    shared = {"y": category("row", list(figures)), **described()}
    if len(series) > 1:
        shared["yOffset"] = category("series", series)
        shared["color"] = category("series", series, legend={"orient": "top", "columns": 5})
    layers = [
        {
            "mark": {"type": "rule", "strokeWidth": 1.5, "color": BLUE, "opacity": 0.6},
            "encoding": shared | {"x": amount("low", title), "x2": {"field": "high"}},
        },
        {"mark": {"type": "point", "size": 55}, "encoding": shared | {"x": amount("value", title)}},
    ]
    if zero_line:
        zero = {"x": {"field": "at", "type": "quantitative"}}
        rule = {"type": "rule", "aria": False}
        layers.insert(0, {"data": data([{"at": 0}]), "mark": rule, "encoding": zero})
    height = len(figures) * max(24, 9 * len(series) + 10)
    return {"data": data(rows), "width": WIDTH, "height": height, "layer": layers}


def heatmap_layers(
    columns: Sequence[str], rows: Sequence[str], title: str, ends: tuple[float, float]
) -> list[Spec]:
    """For data from `heatmap_cell`."""
    position = {
        "x": category("column", columns, axis={"orient": "top", "labelAngle": _angle(columns)}),
        "y": category("row", rows),
    }
    colour = amount("value", title, scale={"domain": list(ends), "clamp": True})
    ink = {"condition": {"test": "datum.dark", "value": "white"}, "value": INK}
    return [
        {
            "mark": {"type": "rect", "stroke": "white", "strokeWidth": 1},
            "encoding": position | {"color": colour} | described(),
        },
        {
            "mark": {"type": "text", "fontSize": 11, "aria": False},
            "encoding": position | {"text": {"field": "label"}, "color": ink},
        },
    ]


def heatmap_cell(
    row: str,
    column: str,
    figure: Estimate,
    ends: tuple[float, float],
    digits: int = 0,
    **fields: Any,
) -> Spec:
    """`ends` are the values with the lightest and the darkest colour."""
    assert figure.value is not None
    return estimate_row(
        figure,
        f"{row}, {column}",
        max(digits, 1),
        row=row,
        column=column,
        label=number(figure.value, digits),
        dark=figure.value - ends[0] > 0.55 * (ends[1] - ends[0]),
        **fields,
    )


def _angle(labels: Sequence[str]) -> int:
    return 0 if max(map(len, labels), default=0) <= 4 else -40


def panels(rows: list[Spec], teams: list[str], panel: Spec, panel_width: int) -> Spec:
    """One small chart for each value of the rows' `team`, wrapped to the page's width."""
    header = {"labelLimit": panel_width, "labelFontSize": 11}
    facet = {"field": "team", "type": "nominal", "title": None, "header": header}
    order = {team: place for place, team in enumerate(teams)}
    return {
        "data": data([row | {"place": order[row["team"]]} for row in rows]),
        "facet": facet | {"sort": {"field": "place", "op": "min"}},
        "columns": max(1, 760 // (panel_width + 12)),
        "spacing": 12,
        "spec": panel,
    }
