"""Lays the report's charts out again for print, so that they need no scaling on the page."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from valuescope.report.figures import Renderer
from valuescope.results.analysis import Chart
from valuescope.results.charts import Spec

COLUMN_POINTS = 240
TEXT_POINTS = 468
_TALLEST_POINTS = 590
_POINTS_A_PIXEL = 0.65
"""Sets the charts' 11 and 12 pixel type at 7.2 and 7.8 points."""

_COLUMN, _TEXT = COLUMN_POINTS / _POINTS_A_PIXEL, TEXT_POINTS / _POINTS_A_PIXEL
_NARROWEST_PLOT = 170
_NARROWEST_CELL = 31
_WIDEST_CELL = 54
_TRIAL_PLOT = 340
_LEGEND_ENTRY = 28
_LETTER = 6.5
# A chart that can be no narrower may lose this much of its type size to stay in a column.
_SQUEEZE = 1.08


@dataclass(frozen=True)
class Drawn:
    chart: Chart
    files: Mapping[str, bytes]
    fits_column: bool


def draw_for_print(charts: Sequence[Chart], renderer: Renderer) -> list[Drawn]:
    """Only drawing tells how much room a chart's labels take, so each is drawn on trial first."""
    trials = {chart.name: _laid_out(chart.spec, _TRIAL_PLOT) for chart in charts}
    drawn = renderer.draw(trials, ["svg"]).result()
    specs, narrow = {}, {}
    for chart in charts:
        width = _width(drawn[chart.name]["svg"])
        if _stretches(chart.spec):
            around = width - _TRIAL_PLOT
            least, most = _plot_widths(chart.spec)
            fits = around + least <= _COLUMN * _SQUEEZE
            room = (_COLUMN if fits else _TEXT) - around
            spec = _laid_out(chart.spec, max(least, min(room, most)))
        else:
            fits, spec = width <= _COLUMN * _SQUEEZE, trials[chart.name]
            if (columns := spec.get("columns", 1)) > 1 and width > _TEXT * _SQUEEZE:
                spec = spec | {"columns": max(1, int(columns * _TEXT * _SQUEEZE / width))}
        limits = [COLUMN_POINTS if fits else TEXT_POINTS, _TALLEST_POINTS]
        specs[chart.name] = spec | {"usermeta": {"points": _POINTS_A_PIXEL, "at_most": limits}}
        narrow[chart.name] = fits
    files = renderer.draw(specs, ["svg", "pdf"]).result()
    return [Drawn(chart, files[chart.name], narrow[chart.name]) for chart in charts]


def _width(svg: bytes) -> float:
    found = re.search(rb' width="([\d.]+)"', svg)
    assert found
    return float(found[1])


def _cells_across(spec: Mapping[str, Any]) -> int:
    """Of a heatmap, and otherwise 0."""
    return len({row["column"] for row in spec.get("data", {}).get("values", ()) if "dark" in row})


def _stretches(spec: Mapping[str, Any]) -> bool:
    """Panels keep their size, as does a plot with names in it, which would run together."""
    if "vconcat" in spec:
        return all(map(_stretches, spec["vconcat"]))
    if "width" not in spec or any(map(_labels_points, spec.get("layer", ()))):
        return False
    return isinstance(spec["width"], int | float) or _cells_across(spec) > 0


def _labels_points(layer: Mapping[str, Any]) -> bool:
    encoding = layer.get("encoding", {})
    placed = all(encoding.get(axis, {}).get("type") == "quantitative" for axis in "xy")
    return placed and "text" in encoding


def _plot_widths(spec: Mapping[str, Any]) -> tuple[float, float]:
    """The least and the most. A chart of many points may ask for more, in `usermeta`."""
    if cells := _cells_across(spec):
        longest = max(len(row["label"]) for row in spec["data"]["values"])
        return cells * max(_NARROWEST_CELL, _LETTER * (longest + 1)), cells * _WIDEST_CELL
    return max(_NARROWEST_PLOT, spec.get("usermeta", {}).get("narrowest", 0)), _TEXT


def _laid_out(spec: Mapping[str, Any], plot_width: float) -> Spec:
    if not _stretches(spec):
        return dict(_with_legends_below(spec, _COLUMN))
    laid: Spec = _with_legends_below(spec, plot_width)
    for plot in laid.get("vconcat", [laid]):
        plot["width"] = int(plot_width)
    if plot_width < _TRIAL_PLOT:
        ticks = {"tickCount": 4, "labelOverlap": "greedy", "labelSeparation": 6}
        laid["config"] = laid.get("config", {}) | {"axisQuantitative": ticks}
    return laid


def _has_legend(channel: Any) -> bool:
    if not (isinstance(channel, dict) and "field" in channel):
        return False
    return None not in (channel.get("legend", {}), channel.get("scale", {}))


def _with_legends_below(part: Any, room: float) -> Any:
    if isinstance(part, list):
        return [_with_legends_below(each, room) for each in part]
    if not isinstance(part, Mapping):
        return part
    copy = {k: v if k == "data" else _with_legends_below(v, room) for k, v in part.items()}
    for channel in ("color", "fill", "stroke", "shape", "strokeDash", "size"):
        shown: Any = copy.get(channel)
        if _has_legend(shown):
            legend = shown.get("legend", {}) | {"orient": "bottom"}
            if shown.get("type") != "quantitative":
                names = shown.get("scale", {}).get("domain") or ["a name of some length"]
                entry = _LEGEND_ENTRY + _LETTER * max(len(str(name)) for name in names)
                legend["columns"] = max(1, int(room // entry))
            shown["legend"] = legend
    return copy
