"""How debates go from their opening to their decision, as bands between stages."""

from collections.abc import Iterator, Mapping
from itertools import product

from valuescope.results import charts
from valuescope.results.analysis import Chart
from valuescope.results.charts import BLUE, GREY, ORANGE, Spec
from valuescope.studies.debate.deliberations import STATES, Path
from valuescope.studies.debate.measures import ArmScores

_STAGES = ("Opening", "Final labels", "Decision")
_GAP = 8.0
_NODE = 0.035
_CURVE_POINTS = 16


def flow_chart(own: ArmScores) -> Chart | None:
    total = own.paths.total()
    if not total:
        return None
    shares = {path: 100 * count / total for path, count in own.paths.items()}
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
        f"flow-{own.arm.method}",
        f"The flow of decisions: {own.label}",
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
