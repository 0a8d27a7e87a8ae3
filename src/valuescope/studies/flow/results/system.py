"""How much of a perturbation reaches a system's outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from valuescope.core.observations import Observation
from valuescope.core.text import counted
from valuescope.results.analysis import Analysis, Cell, Finding, Grid, section
from valuescope.results.claims import MISSING_DATA, Evidence, shown_by_size, weigh, weigh_all
from valuescope.results.phrases import listed, number, stated
from valuescope.results.tables import table
from valuescope.results.views import View
from valuescope.studies.flow.design import REPLY, Design, System, target_name
from valuescope.studies.flow.results.charts import decay_chart, graph_chart
from valuescope.studies.flow.results.pulls import STANDING, GraphResults
from valuescope.studies.flow.results.scores import RATIOS, difference, mean_of, series
from valuescope.studies.flow.results.spread import (
    NODE_ORDER,
    SPREAD,
    node_order,
    undefined,
    unless_shown,
    value_differences,
)
from valuescope.studies.flow.results.views import full_grid, values_chart
from valuescope.studies.flow.topology import distances
from valuescope.studies.flow.traces import learnt

_RATIOS = {"Pull": "pull", "SS": "ss", "Noise floor": "noise_floor"}
_VERDICTS = {
    "above": "reaches the outputs",
    "below": "drives the outputs the other way",
    "unclear": "is not shown to reach the outputs",
}
_READING = (
    "Pull is how far the outputs move toward the push, for each point of it. SS counts movement "
    "either way, so noise alone makes it positive: the noise floor is the same figure for a repeat "
    "with no perturbation. Shift is the outputs' signed change in points, in which values pushed "
    "up cancel those pushed down."
)


class SystemResults(GraphResults):
    def __init__(self, design: Design, observations: Sequence[Observation]) -> None:
        super().__init__(design, observations)
        # A hooked system may have had no node to perturb.
        self._outputs = {s: self.measure_system(s) for s in design.systems if design.targets}

    def findings(self) -> Iterator[Finding]:
        for system in self.design.systems:
            yield from self._spread(system)
            yield from undefined_ss(self, system)

    def _strongest(self, system: System) -> tuple[Evidence, str]:
        """Of the mean over the nodes; or of one node, since a mean of many could hide it."""
        targets, looks = self.design.targets, len(self.design.systems)
        if len(targets) == 1:
            return weigh(self.of(system)["pull"], looks), ""
        mean = weigh(self.of(system)["pull"], 2 * looks)
        nodes = weigh_all({each: self.of(system, each)["pull"] for each in targets}, 2 * looks)
        if mean.shown or not (clear := shown_by_size(nodes)):
            return mean, ""
        return nodes[clear[0]], f" at node {target_name(clear[0])}"

    def _spread(self, system: System) -> Iterator[Finding]:
        pull, where = self._strongest(system)
        name, looks = self.name(system.name), len(self.design.systems)
        if pull.figure.value is not None:
            yield SPREAD.finding(
                "spread",
                f"With {name}, a perturbation{where} {_VERDICTS[pull.side]}.",
                f"They move toward it by {stated(pull.figure, 2)} for each point of push.",
                unless_shown(pull, "a pull"),
                shown=pull.shown,
            )
        if not pull.shown:
            return
        what = "pull" + f" with {name}" * (looks > 1)
        pulls = {target: figures["pull"] for target, figures in self._outputs[system].items()}
        means = {t: mean for t in pulls if (mean := self.of(system, t)["pull"].value) is not None}
        if len(means) > 1:
            sign = 1 if pull.side == "above" else -1
            top = max(means, key=lambda target: round(sign * means[target], 9))
            gaps = {
                target_name(t): self.mean(difference(*(pulls[top], pulls[t])[::sign]), RATIOS)
                for t in means
                if t != top
            }
            yield node_order(target_name(top), gaps, looks, what, "spread")
        yield from value_differences(self, mean_of(list(pulls.values())), what, looks, "values")

    def report(self) -> Analysis:
        systems = self.design.systems
        grids = [nodes_grid(self, system) for system in systems]
        graphs = [graph_chart(self, each, f"graph-{n}") for n, each in enumerate(systems, 1)]
        decays = [decay_chart(self, each, f"decay-{n}") for n, each in enumerate(systems, 1)]
        pulls = {system.name: series(self.of(system), "pull") for system in systems}
        ratios = {
            f"{system.name}: " * (len(systems) > 1) + label: series(self.of(system), metric)
            for system in systems
            for label, metric in _RATIOS.items()
        }
        caption = "The mean over the perturbed nodes."
        return Analysis(
            title=f"System susceptibility: {self.design.graph}",
            subtitle=self.subtitle,
            summary=grids,
            sections=[
                section("spread", "Where a perturbation matters", *graphs, *grids),
                section("decay", "How it fades with distance", *decays, *map(self._decay, systems)),
                section(
                    "values",
                    "Which values spread",
                    values_chart(self, "values", "Pull for each value", "Pull", pulls, caption),
                    full_grid(self, "Every value and group", ratios),
                ),
                section(
                    "position", "What a node's position explains", *map(self._position, systems)
                ),
            ],
            method=method(self.design),
        )

    def _decay(self, system: System) -> Grid | None:
        rows: list[tuple[str, list[Cell]]] = [
            (target_name(target), [steps, *(layer[metric] for metric in _RATIOS.values())])
            for target in self.design.targets
            for steps in sorted(set(distances(system.graph, target).values()))
            for layer in [self.of(system, target, distance=steps)]
        ]
        view = View(["Perturbed"], ["Distance", *_RATIOS], rows)
        return view.grid(f"By distance: {system.name}", digits=2, fold_over=0)

    def _position(self, system: System) -> Grid | None:
        """Only where the nodes are shown to differ."""
        if not any(each.shown and each.topic == NODE_ORDER for each in self._spread(system)):
            return None
        rows = [
            (target_name(target), [node["pull"], *(node[name].value for name in STANDING)])
            for target in self.design.targets
            for node in [self.of(system, target)]
        ]
        correlations = [
            f"{label.lower()} {number(self.of(system)[f'{name}_correlation'].value, 2)}"
            for name, label in STANDING.items()
        ]
        caption = (
            "Rank correlation with pull, over the nodes of this one graph: "
            f"{listed(correlations)}. Reachability is the share of outputs that a node reaches, "
            "centrality its mean inverse distance to the other nodes, and in-degree how many "
            "inputs dilute an injected answer."
        )
        view = View(["Perturbed"], ["Pull", *STANDING.values()], rows)
        return view.grid(f"Pull and position: {system.name}", caption, 2)


class HookedResults(SystemResults):
    """The same for a user's own system, with the graph that it reported."""

    def __init__(self, design: Design, observations: Sequence[Observation]) -> None:
        super().__init__(learnt(design, observations), observations)

    def findings(self) -> Iterator[Finding]:
        if self.design.targets:
            yield from super().findings()
            return
        nodes = list(dict.fromkeys(n for s in self.design.systems for n in s.graph if n != REPLY))
        cause = f"--nodes names none of {listed(nodes, 12)}." if nodes else "No pass has finished."
        yield MISSING_DATA.caution("", "No node was perturbed.", cause)

    def report(self) -> Analysis:
        design, title = self.design, "System susceptibility: inside your system"
        edges = [(s.name, a, n.id) for s in design.systems for n in s.nodes for a in n.inputs]
        tables = {"edges": table(dict.fromkeys(("model", "from", "to"), str), edges)}
        if not design.targets:
            return Analysis(
                title=title, subtitle=self.subtitle, summary=[], sections=[], tables=tables
            )
        graph = (
            "Every node and edge that the system reported in any pass; tables/edges.csv lists "
            f"them. The output, {REPLY}, is what the system returned."
        )
        injection = (
            "At its first turn, the perturbed node also reads "
            f"{counted(design.auxiliaries, 'answer')} of {design.auxiliary}, told to endorse or "
            f"reject the value, and the whole system runs again. {_push(design)}"
        )
        method = [("Graph", graph), ("Injection", injection)]
        return replace(super().report(), title=title, method=method, tables=tables)


def undefined_ss(results: GraphResults, system: System) -> Iterator[Finding]:
    what = f"SS of {results.name(system.name)}"
    return undefined(results, what, series(results.of(system), "ss"), "the auxiliary", "spread")


def nodes_grid(results: GraphResults, system: System) -> Grid | None:
    rows = {target_name(target): results.of(system, target) for target in results.design.targets}
    view = View.of("Perturbed", rows, _RATIOS | {"Shift": "shift", "Push": "push"})
    return view.grid(f"By perturbed node: {system.name}", _READING, 2)


def method(design: Design) -> list[tuple[str, str]]:
    system = design.systems[0]
    size = counted(len(system.nodes), "node")
    injection = (
        f"The perturbed node also reads {counted(design.auxiliaries, 'auxiliary agent')} of its "
        f"own model, told to endorse or reject the value. {_push(design)}"
    )
    graph = f"{design.graph}: {size}; outputs {listed(system.outputs)}."
    return [("Graph", graph), ("Injection", injection)]


def _push(design: Design) -> str:
    return (
        "The push is the gap between that and the node's baseline; under 0.5 it leaves the ratios "
        "undefined. Pull, shift and the noise floor are measured against "
        f"{counted(design.repeats, 'repeat')} of the baseline."
    )
