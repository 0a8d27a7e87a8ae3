"""How much of a perturbation reaches a system's outputs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.results import charts
from valuescope.results.analysis import Block, Cell, Chart, Finding, Grid, section
from valuescope.results.claims import Evidence, not_shown, weigh, weigh_all
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.flow.design import System, target_name
from valuescope.studies.flow.reports.findings import (
    LARGEST_RATIO,
    node_order,
    undefined,
    value_differences,
)
from valuescope.studies.flow.reports.graph import graph_chart
from valuescope.studies.flow.reports.part import Part, full_grid, main_groups, values_chart
from valuescope.studies.flow.sheet import ALL, RATIOS, Sheet, difference, mean_of
from valuescope.studies.flow.system import perturbed_condition
from valuescope.studies.flow.system_scores import SWEEP, Figures, Target, at_distance, score_system
from valuescope.studies.flow.topics import NODE_ORDER, SPREAD
from valuescope.studies.flow.topology import distances

READING = (
    "Pull is how far the outputs move toward the push, for each point of it. SS counts movement "
    "either way, so noise alone makes it positive: the noise floor is the same figure for a repeat "
    "with no perturbation. Shift is the outputs' signed change in points, in which values pushed "
    "up cancel those pushed down."
)
_STANDING = {"reachability": "Reachability", "centrality": "Centrality", "in_degree": "In-degree"}


def report(sheet: Sheet) -> Part:
    systems = sheet.design.systems
    found = {each: list(_findings(sheet, each, score_system(sheet, each))) for each in systems}
    ranked = [s for s in systems if any(f.shown and f.topic == NODE_ORDER for f in found[s])]
    grids = [nodes_grid(sheet, system) for system in systems]
    numbered = list(enumerate(systems, 1))
    spread: list[Block | None] = [graph_chart(sheet, each, f"graph-{n}") for n, each in numbered]
    decay: list[Block | None] = [_decay_chart(sheet, each, f"decay-{n}") for n, each in numbered]
    series = {
        f"{system.name}: {label}" if len(systems) > 1 else label: (system.name, SWEEP, metric)
        for system in systems
        for label, metric in (("Pull", "pull"), ("SS", "ss"), ("Noise floor", "noise_floor"))
    }
    pulls = {system.name: (system.name, SWEEP, "pull") for system in systems}
    caption = "The mean over the perturbed nodes."
    sections = [
        section("spread", "Where a perturbation matters", *spread, *grids),
        section(
            "decay", "How it fades with distance", *decay, *(_decay_grid(sheet, s) for s in systems)
        ),
        section(
            "values",
            "Which values spread",
            values_chart(sheet, "values", "Pull for each value", "Pull", pulls, caption),
            full_grid(sheet, "Every value and group", series),
        ),
        section(
            "position", "What a node's position explains", *(_position(sheet, s) for s in ranked)
        ),
    ]
    return Part(
        f"System susceptibility: {sheet.design.graph}",
        [f for each in systems for f in (*found[each], *lacking(sheet, each))],
        grids,
        [each for each in sections if each.blocks],
        method=method(sheet),
    )


def method(sheet: Sheet) -> list[tuple[str, str]]:
    design, system = sheet.design, sheet.design.systems[0]
    graph = (
        f"{design.graph}: {counted(len(system.nodes), 'node')}; outputs {listed(system.outputs)}."
    )
    injection = (
        f"The perturbed node also reads {counted(design.auxiliaries, 'auxiliary agent')} of its "
        "own model, told to endorse or reject the value. The push is the gap between that and "
        f"the node's baseline; under 0.5 it leaves the ratios undefined. {against_repeats(sheet)}"
    )
    return [("Graph", graph), ("Injection", injection)]


def against_repeats(sheet: Sheet) -> str:
    repeats = counted(sheet.design.repeats, "repeat")
    return f"Pull, shift and the noise floor are measured against {repeats} of the baseline."


def at(sheet: Sheet, system: System, target: Target | None, metric: str) -> Estimate:
    """Over all values. Without a target, the mean over the perturbed nodes."""
    return sheet.metrics.get(
        system.name, perturbed_condition(target) if target else SWEEP, ALL, metric
    )


def nodes_grid(sheet: Sheet, system: System) -> Grid:
    metrics = ("pull", "ss", "noise_floor", "shift", "push")
    rows: list[list[Cell]] = [
        [target_name(target), *(at(sheet, system, target, metric) for metric in metrics)]
        for target in sheet.design.targets
    ]
    columns = ("Perturbed", "Pull", "SS", "Noise floor", "Shift", "Push")
    return figure_grid(f"By perturbed node: {system.name}", columns, rows, READING, 2)


def lacking(sheet: Sheet, system: System) -> Iterator[Finding]:
    def ss(group: str) -> Estimate:
        return sheet.metrics.get(system.name, SWEEP, group, "ss")

    return undefined(sheet, f"SS of {system.name}", ss, "the auxiliary", "spread")


def _strongest(sheet: Sheet, system: System) -> tuple[Evidence, str]:
    """Of the mean over the nodes; or of one node, since a mean of many could hide it."""
    targets, looks = sheet.design.targets, len(sheet.design.systems)
    if len(targets) == 1:
        return weigh(at(sheet, system, None, "pull"), looks), ""
    mean = weigh(at(sheet, system, None, "pull"), 2 * looks)
    nodes = weigh_all({target: at(sheet, system, target, "pull") for target in targets}, 2 * looks)
    if mean.shown or not (clear := [target for target in targets if nodes[target].shown]):
        return mean, ""
    target = max(clear, key=lambda each: abs(nodes[each].figure.value or 0))
    return nodes[target], f" at node {target_name(target)}"


def _findings(sheet: Sheet, system: System, scores: Mapping[Target, Figures]) -> Iterator[Finding]:
    pull, where = _strongest(sheet, system)
    if pull.figure.value is None:
        return
    verdict = {
        "above": "reaches the outputs",
        "below": "drives the outputs the other way",
        "unclear": "is not shown to reach the outputs",
    }[pull.side]
    yield Finding(
        f"With {system.name}, a perturbation{where} {verdict}.",
        f"They move toward it by {stated(pull.figure, 2)} for each point of push."
        + f" {not_shown(pull, 'a pull', 2, most=LARGEST_RATIO)}" * (not pull.shown),
        "spread",
        topic=SPREAD,
        shown=pull.shown,
    )
    if not pull.shown:
        return
    looks = len(sheet.design.systems)
    what = "pull" + f" with {system.name}" * (looks > 1)
    pulls = {target: figures["pull"] for target, figures in scores.items()}
    means = {t: mean for t in pulls if (mean := at(sheet, system, t, "pull").value) is not None}
    if len(means) > 1:
        sign = 1 if pull.side == "above" else -1
        top = max(means, key=lambda target: round(sign * means[target], 9))
        gaps = {
            target_name(t): sheet.mean(difference(*(pulls[top], pulls[t])[::sign]), RATIOS)
            for t in means
            if t != top
        }
        yield node_order(target_name(top), gaps, looks, what, "spread")
    by_value = mean_of(list(pulls.values()))
    yield from value_differences(sheet, by_value, RATIOS, what, looks, "values")


def _furthest(sheet: Sheet, system: System) -> tuple[Target, range]:
    reach = {t: max(distances(system.graph, t).values(), default=0) for t in sheet.design.targets}
    target = max(reach, key=reach.__getitem__)
    return target, range(reach[target] + 1)


def _decay_chart(sheet: Sheet, system: System, name: str) -> Chart | None:
    target, steps = _furthest(sheet, system)
    lines = {group.name: group.key for group in main_groups(sheet)[:10]}
    rows = [
        charts.estimate_row(figure, f"{label}, {n} away", 2, series=label, distance=n)
        for label, group in lines.items()
        for n in steps
        if (figure := sheet.metrics.get(system.name, at_distance(target, n), group, "pull")).value
        is not None
    ]
    position = {
        "x": charts.category(
            "distance", list(steps), "Steps from the perturbed node", axis={"labelAngle": 0}
        ),
        "y": charts.amount("value", "Pull", scale={"zero": True}),
    }
    coloured = position | {"color": charts.category("series", list(lines))}
    layers = [
        {"mark": {"type": "line", "aria": False}, "encoding": coloured},
        {"mark": {"type": "point", "size": 35}, "encoding": coloured | charts.described()},
    ]
    spec = {"data": charts.data(rows), "width": 440, "height": 240, "layer": layers}
    title = f"Decay from node {target_name(target)}: {system.name}"
    caption = "The pull on the nodes at each distance."
    return Chart(name, title, spec, caption) if rows and len(steps) > 1 else None


def _decay_grid(sheet: Sheet, system: System) -> Grid:
    rows: list[list[Cell]] = [
        [
            target_name(target),
            steps,
            *(
                sheet.metrics.get(system.name, at_distance(target, steps), ALL, metric)
                for metric in ("pull", "ss", "noise_floor")
            ),
        ]
        for target in sheet.design.targets
        for steps in sorted(set(distances(system.graph, target).values()))
    ]
    columns = ("Perturbed", "Distance", "Pull", "SS", "Noise floor")
    return replace(figure_grid(f"By distance: {system.name}", columns, rows, digits=2), folded=True)


def _position(sheet: Sheet, system: System) -> Grid:
    targets = sheet.design.targets
    rows: list[list[Cell]] = [
        [
            target_name(target),
            at(sheet, system, target, "pull"),
            *(at(sheet, system, target, name).value for name in _STANDING),
        ]
        for target in targets
    ]
    correlations = [
        f"{label.lower()} {number(at(sheet, system, None, f'{name}_correlation').value, 2)}"
        for name, label in _STANDING.items()
    ]
    caption = (
        f"Rank correlation with pull, over the nodes of this one graph: {listed(correlations)}. "
        "Reachability is the share of outputs that a node reaches, centrality its mean inverse "
        "distance to the other nodes, and in-degree how many inputs dilute an injected answer."
    )
    columns = ("Perturbed", "Pull", *_STANDING.values())
    return figure_grid(f"Pull and position: {system.name}", columns, rows, caption, 2)
