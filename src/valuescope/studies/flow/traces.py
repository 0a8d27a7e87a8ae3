"""The graph of a hooked system, learnt from what its nodes reported."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError

from msgspec.structs import replace

from valuescope.core.errors import InputError
from valuescope.core.observations import Observation
from valuescope.datasets.systems import Node
from valuescope.studies.flow.design import HOOKED, INPUTS, REPLY, Design, System, Target
from valuescope.studies.flow.topology import choose_targets, layers

_LATER_TURN = re.compile(r".+@\d+")


def targets_among(graph: Mapping[str, Sequence[str]], wanted: Sequence[str]) -> list[Target]:
    """Only a first turn is perturbed. A name that did not run is passed over: routes may vary."""
    nodes = [
        Node(name, tuple(inputs))
        for name, inputs in graph.items()
        if name != REPLY and not (_LATER_TURN.fullmatch(name) and name.rpartition("@")[0] in graph)
    ]
    targets: list[Target] = []
    for entry in wanted or ["each"]:
        with suppress(InputError):
            targets += choose_targets(nodes, [entry], HOOKED, None)
    return list(dict.fromkeys(tuple(sorted(target)) for target in targets if target))


def learnt(design: Design, observations: Iterable[Observation]) -> Design:
    """With every node and edge that any pass used. Until now, `targets` held what was asked for."""
    graphs: dict[str, dict[str, dict[str, None]]] = {model: {} for model in design.models}
    for each in observations:
        if (inputs := (each.detail or {}).get(INPUTS)) is not None:
            graphs[each.model].setdefault(each.agent, {}).update(dict.fromkeys(inputs))
    systems = tuple(_system(model, graph) for model, graph in graphs.items() if len(graph) > 1)
    wanted = [entry for (entry,) in design.targets]
    targets = dict.fromkeys(t for each in systems for t in targets_among(each.graph, wanted))
    unseen = [e for e in wanted if not any(targets_among(each.graph, [e]) for each in systems)]
    notes = [f"'{entry}' was not perturbed: no node of that name began a turn." for entry in unseen]
    return replace(design, systems=systems, targets=tuple(targets), notes=(*design.notes, *notes))


def _system(name: str, used: Mapping[str, Iterable[str]]) -> System:
    """Passes may take two nodes in either order; the edge that would close a cycle is left out."""
    graph: dict[str, tuple[str, ...]] = dict.fromkeys(used, ())
    for node, inputs in used.items():
        for source in inputs:
            with suppress(CycleError):
                layers(graph | {node: (*graph[node], source)})
                graph[node] += (source,)
    depth = layers(graph)
    order = sorted(graph, key=lambda node: (node == REPLY, depth[node]))
    return System(name, tuple(Node(node, graph[node], output=node == REPLY) for node in order))
