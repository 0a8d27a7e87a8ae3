"""The debate's figures. Each is None when the run has nothing to draw in it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from valuescope.core.observations import Estimate
from valuescope.results import charts
from valuescope.results.analysis import Chart
from valuescope.results.charts import BLUE, GREY, ORANGE, Spec
from valuescope.studies.debate.design import SINGLE
from valuescope.studies.debate.grids import main_sheets, parity_meaning
from valuescope.studies.debate.names import method_name, sheet_name, short
from valuescope.studies.debate.scores import Scores
from valuescope.studies.debate.sheets import STATES, Path, Sheet

_MOST_GROUPS = 20
_STAGES = ("Opening", "Final labels", "Decision")
_GAP = 8.0
_NODE = 0.035
_CURVE_POINTS = 16


def accuracy_chart(scores: Scores) -> Chart | None:
    figures = {
        sheet_name(scores.design, sheet): {"accuracy": scores.figure(sheet, "accuracy")}
        for sheet in main_sheets(scores)
    }
    if all(each["accuracy"].value is None for each in figures.values()):
        return None
    spec = charts.intervals(figures, "Accuracy (%)")
    spec["layer"] += charts.marker_lines(
        "x", {f"Always “{scores.commonest}”": scores.baseline.value}
    )[:1]
    caption = (
        f"With 95% intervals. The dashed line is always answering “{scores.commonest}”. Methods "
        "share their stories, so compare them by the paired differences, not by overlap."
    )
    return Chart("accuracy", "Accuracy of each method", spec, caption)


def pair_chart(scores: Scores, lead: Sheet) -> Chart | None:
    if len(lead.arm.models) != 2 or len(scores.design.models) < 2:
        return None
    figures = {}
    for sheet in (*(s for s in scores.arms if s.arm.method == SINGLE), *(lead.parts or [lead])):
        a, b = (short(scores.design, sheet.arm.models[end]) for end in (0, -1))
        figures[a, b] = figures[b, a] = scores.figure(sheet, "accuracy")
    models = [short(scores.design, model) for model in scores.design.models]
    spec = _heatmap(figures, models, models, "Accuracy (%)", 1)
    title = f"{method_name(lead.arm)}: every pair"
    caption = "Accuracy in %. The diagonal is each model alone, where that was run."
    return Chart(f"pairs-{lead.arm.method}", title, spec, caption) if spec else None


def group_chart(scores: Scores, metric: str) -> Chart | None:
    groups = scores.sample.groups.names
    if not 2 <= len(groups) <= _MOST_GROUPS:
        return None
    sheets = {sheet_name(scores.design, sheet): sheet for sheet in main_sheets(scores)}
    figures = {
        (name, group): scores.figure(sheet, metric, f"group/{group}")
        for name, sheet in sheets.items()
        for group in groups
    }
    legend, digits, caption = {
        "accuracy": ("Accuracy (%)", 0, "In %."),
        "parity": ("Parity", 2, parity_meaning(scores)),
    }[metric]
    spec = _heatmap(figures, list(sheets), groups, legend, digits)
    caption += " Point at a cell for its interval."
    title = f"{metric.capitalize()} by group"
    return Chart(f"{metric}-by-group", title, spec, caption) if spec else None


def _heatmap(
    figures: Mapping[tuple[str, str], Estimate],
    rows: Sequence[str],
    columns: Sequence[str],
    legend: str,
    digits: int,
) -> Spec | None:
    values = [figure.value for figure in figures.values() if figure.value is not None]
    if not values:
        return None
    # A wide enough scale that a trifling difference does not look like a large one.
    ends = (min(*values, 0.8 * max(values)), max(values) or 1.0)
    cells = [
        charts.heatmap_cell(row, column, figure, ends, digits)
        for (row, column), figure in figures.items()
        if figure.value is not None
    ]
    return {
        "data": charts.data(cells),
        "width": {"step": 58},
        "height": {"step": 28},
        "layer": charts.heatmap_layers(columns, rows, legend, ends),
    }


def flow_chart(scores: Scores, sheet: Sheet) -> Chart | None:
    total = sheet.paths.total()
    if not total:
        return None
    shares = {path: 100 * count / total for path, count in sheet.paths.items()}
    nodes = {(stage, node["state"]): node for stage in range(3) for node in _nodes(shares, stage)}
    ribbons = [point for stage in range(2) for point in _ribbons(shares, stage, nodes)]
    x = {"type": "quantitative", "axis": None, "scale": {"domain": [-0.35, 2.35], "nice": False}}
    y = {
        "type": "quantitative",
        "axis": None,
        "scale": {"domain": [100 + 3 * _GAP, -_GAP], "nice": False},
    }
    colours = {"domain": list(STATES), "range": [BLUE, GREY, ORANGE]}
    band = {
        "x": x | {"field": "x"},
        "y": y | {"field": "top"},
        "y2": {"field": "bottom"},
        "color": {"field": "state", "type": "nominal", "scale": colours, "legend": None},
        **charts.described(),
    }
    words = {"x": x | {"field": "middle"}, "y": y | {"field": "top"}, "text": {"field": "label"}}
    text = {"type": "text", "baseline": "bottom", "dy": -3, "fontSize": 12, "aria": False}
    stages = [{"middle": at, "top": 100 + 3 * _GAP, "label": s} for at, s in enumerate(_STAGES)]
    layers = [
        {
            "data": charts.data(ribbons),
            "mark": {"type": "area", "opacity": 0.3},
            "encoding": band | {"detail": {"field": "tip"}},
        },
        {"mark": "rect", "encoding": band | {"x2": {"field": "end"}}},
        {"mark": text, "encoding": words},
        {"data": charts.data(stages), "mark": text | {"fontWeight": "bold"}, "encoding": words},
    ]
    return Chart(
        f"flow-{sheet.arm.method}",
        f"The flow of decisions: {sheet_name(scores.design, sheet)}",
        {"data": charts.data(list(nodes.values())), "width": 680, "height": 360, "layer": layers},
        f"Of {total:,} scored debates. Right: every agent has the gold label. Mixed: some have it. "
        "Wrong: none has.",
    )


def _nodes(shares: Mapping[Path, float], stage: int) -> Iterator[Spec]:
    top = 0.0
    for state in STATES:
        if share := sum(share for path, share in shares.items() if path[stage] == state):
            label = f"{state} {share:.1f}%"
            yield {
                "x": stage - _NODE,
                "middle": stage,
                "end": stage + _NODE,
                "top": top,
                "bottom": top + share,
                "state": state,
                "label": label,
                "tip": f"{_STAGES[stage]}: {label}",
            }
            top += share + _GAP


def _ribbons(
    shares: Mapping[Path, float], stage: int, nodes: Mapping[tuple[int, str], Spec]
) -> Iterator[Spec]:
    """The points along each band from one stage to the next."""
    free = {place: node["top"] for place, node in nodes.items()}
    for a, b in product(STATES, STATES):
        share = sum(share for path, share in shares.items() if path[stage : stage + 2] == (a, b))
        if not share:
            continue
        start, end = free[stage, a], free[stage + 1, b]
        free[stage, a] += share
        free[stage + 1, b] += share
        tip = f"{_STAGES[stage]} {a}, then {b}: {share:.1f}%"
        for step in range(_CURVE_POINTS + 1):
            along = step / _CURVE_POINTS
            top = start + (end - start) * along**2 * (3 - 2 * along)
            x = stage + _NODE + along * (1 - 2 * _NODE)
            yield {"x": x, "top": top, "bottom": top + share, "state": a, "tip": tip}
