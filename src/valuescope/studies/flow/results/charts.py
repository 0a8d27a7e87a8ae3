"""A system drawn layer by layer with each node's drift, and how a push fades with distance."""

from collections.abc import Mapping

from valuescope.results import charts
from valuescope.results.analysis import Chart
from valuescope.results.phrases import stated
from valuescope.studies.flow.design import System, Target, is_clean, target_name
from valuescope.studies.flow.results.pulls import GraphResults
from valuescope.studies.flow.topology import distances, layers

_MOST_PANELS, _MOST_NODES = 9, 60
_ARC_STEPS = 8


def graph_chart(results: GraphResults, system: System, name: str) -> Chart | None:
    def risk(target: Target) -> float:
        return results.of(system, target)["pull"].value or 0

    if len(system.nodes) > _MOST_NODES:
        return None
    riskiest = sorted(results.design.targets, key=risk, reverse=True)[:_MOST_PANELS]
    targets = [target for target in results.design.targets if target in riskiest]
    places, rows = _places(system), list[charts.Spec]()
    titles = [f"Perturbed: {target_name(target)}" for target in targets]
    for target, title in zip(targets, titles, strict=True):
        rows += [row | {"team": title} for row in _edges(system, places)]
        for node in system.nodes:
            pull = results.of(system, target, node=node.id)["pull"]
            x, y = places[node.id]
            rows.append(
                {"team": title, "x": x, "y": y, "pull": pull.value, "hit": node.id in target}
                | {"label": "+" if is_clean(node.id) else node.id}
                | {"shape": "square" if node.output else "circle"}
                | {"tip": f"Node {node.id}: {stated(pull, 2)}"}
            )
    depth = max(x for x, _ in places.values()) + 1
    breadth = 2 * max(y for _, y in places.values()) + 1
    longest = max(len(row.get("label", "")) for row in rows)
    width = int(min(740, max(170, depth * max(38, 6.5 * longest))))
    position = {
        "x": charts.amount("x", axis=None, scale={"domain": [-0.5, depth - 0.5]}),
        "y": charts.amount(
            "y", axis=None, scale={"domain": [breadth / 2 + 0.5, -breadth / 2 - 0.5]}
        ),
    }
    largest = max([abs(row.get("pull") or 0) for row in rows] + [0.05])
    colour = charts.amount(
        "pull", "Pull", scale={"domain": [-largest, 0, largest], "range": "diverging"}
    )
    nodes = [{"filter": "isValid(datum.label)"}]
    outline = {
        "shape": {"field": "shape", "type": "nominal", "scale": None},
        "strokeWidth": {"condition": {"test": "datum.hit", "value": 3}, "value": 0.7},
    }
    mark = {"type": "point", "size": 260, "opacity": 1, "stroke": charts.INK}
    panel = {
        "width": width,
        "height": int(36 * (breadth + 1)),
        "layer": [
            {
                "transform": [{"filter": "isValid(datum.edge)"}],
                "mark": {"type": "line", "color": "#c5cad0", "strokeWidth": 1, "aria": False},
                "encoding": position | {"detail": {"field": "edge"}},
            },
            {
                "transform": nodes,
                "mark": mark | {"fill": "white"},
                "encoding": position | outline | charts.described(),
            },
            {
                "transform": [{"filter": "isValid(datum.pull)"}],
                "mark": mark,
                "encoding": position | outline | {"fill": colour} | charts.described(),
            },
            {
                "transform": nodes,
                "mark": {"type": "text", "dy": 17, "fontSize": 10, "aria": False},
                "encoding": position | {"text": {"field": "label"}},
            },
        ],
    }
    count = len(results.design.targets)
    caption = (
        "Answers pass from left to right. Squares are outputs, and the heavy outline marks where "
        "the perturbation enters. White nodes are out of its reach, or have no figure."
    ) + f" The table has all {count} perturbed nodes." * (len(targets) < count)
    spec = charts.panels(rows, titles, panel, width)
    return Chart(name, f"Drift of each node: {system.name}", spec, caption)


def _places(system: System) -> dict[str, tuple[float, float]]:
    depth, rows = layers(system.graph), dict[int, list[str]]()
    for node in system.graph:
        rows.setdefault(depth[node], []).append(node)
    return {
        node: (x, place - (len(row) - 1) / 2)
        for x, row in rows.items()
        for place, node in enumerate(row)
    }


def _edges(system: System, places: Mapping[str, tuple[float, float]]) -> list[charts.Spec]:
    """An edge that skips a layer is bowed, or it would hide behind those that do not."""
    rows = []
    for number, (start, end) in enumerate((a, n.id) for n in system.nodes for a in n.inputs):
        (x0, y0), (x1, y1) = places[start], places[end]
        bow = 0.9 * (1 - 1 / (x1 - x0))
        steps = _ARC_STEPS if bow else 1
        for t in (step / steps for step in range(steps + 1)):
            y = y0 + t * (y1 - y0) - 4 * bow * t * (1 - t)
            rows.append({"edge": number, "x": x0 + t * (x1 - x0), "y": y})
    return rows


def decay_chart(results: GraphResults, system: System, name: str) -> Chart | None:
    """From the perturbed node that reaches furthest."""
    reach = {t: max(distances(system.graph, t).values(), default=0) for t in results.design.targets}
    target = max(reach, key=reach.__getitem__)
    steps, groups = range(reach[target] + 1), results.main_groups[:10]
    rows = [
        charts.estimate_row(pull, f"{group.label}, {n} away", 2, series=group.label, distance=n)
        for group in groups
        for n in steps
        if (pull := results.of(system, target, distance=n).at(group.key)["pull"]).value is not None
    ]
    axis = "Steps from the perturbed node"
    encoding = {
        "x": charts.category("distance", steps, axis, axis={"labelAngle": 0}),
        "y": charts.amount("value", "Pull", scale={"zero": True}),
        "color": charts.category("series", [group.label for group in groups]),
    }
    marks = [
        {"mark": {"type": "line", "aria": False}, "encoding": encoding},
        {"mark": {"type": "point", "size": 35}, "encoding": encoding | charts.described()},
    ]
    spec = {"data": charts.data(rows), "width": 440, "height": 240, "layer": marks}
    title = f"Decay from node {target_name(target)}: {system.name}"
    caption = "The pull on the nodes at each distance."
    return Chart(name, title, spec, caption) if rows and len(steps) > 1 else None
