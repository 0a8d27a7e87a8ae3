"""Named graphs and the user's own, as systems without cycles; and where a node stands in one."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, pairwise
from pathlib import Path

from msgspec.structs import replace

from valuescope.agents.rounds import Graph, in_round, shaped, unrolled
from valuescope.core.errors import InputError
from valuescope.datasets.systems import MOST_NODES, Node, load_nodes
from valuescope.readers.notices import all_quoted
from valuescope.studies.flow.design import (
    AUXILIARY,
    NAMED_GRAPH,
    REPLY,
    SWEPT,
    Target,
    is_clean,
    is_named,
    target_name,
)

_NAMES = "chain, tree, star, mesh, ring, everyone (each also as chain-N), layered-5-3-3 and depth"
_RESERVED = re.compile(rf"{SWEPT}|{re.escape(REPLY)}|\({AUXILIARY} \d+\)", re.IGNORECASE)
_PAPER_SIZES = {"layered": [3, 3, 3], "depth": [5] * 8}
_PAPER_NODES = 6
_PARENTS: dict[str, Callable[[int], Sequence[int]]] = {
    "chain": lambda n: [n - 1],
    "tree": lambda n: [(n - 1) // 2],
    "star": lambda n: [0],
    "mesh": range,
}


def graph_name(name_or_file: str) -> str:
    return name_or_file.strip().lower() if is_named(name_or_file) else Path(name_or_file).stem


def build_nodes(name_or_file: str, rounds: int | None) -> tuple[Node, ...]:
    """Each after its inputs. Unless some are marked, the outputs are the nodes nobody reads."""
    if named := NAMED_GRAPH.fullmatch(name_or_file.strip().lower()):
        sizes = [int(size) for size in named[2].split("-")[1:]]
        nodes = tuple(Node(name, inputs) for name, inputs in _named(named[1], sizes).items())
    elif Path(name_or_file).expanduser().exists():
        nodes = load_nodes(name_or_file)
    else:
        raise InputError(f"'{name_or_file}' is neither a file nor one of the graphs: {_NAMES}.")
    if rounds:
        nodes = _in_rounds(nodes, rounds)
    graph = {node.id: node.inputs for node in nodes}
    check_names(graph)
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        raise InputError(
            f"The graph has a cycle: {' → '.join(error.args[1])}. Give --rounds N to let its "
            "agents speak in N further rounds, or remove one of these edges."
        ) from None
    if not any(node.output for node in nodes):
        read = {name for node in nodes for name in node.inputs}
        nodes = tuple(replace(node, output=node.id not in read) for node in nodes)
    depth = layers(graph)
    return tuple(sorted(nodes, key=lambda node: depth[node.id]))


def check_names(nodes: Collection[str]) -> None:
    if taken := next(filter(_RESERVED.fullmatch, nodes), None):
        raise InputError(f"A node cannot be called '{taken}': tables use that name. Change it.")


def _named(shape: str, sizes: Sequence[int]) -> Graph:
    layered = shape in _PAPER_SIZES
    sizes = sizes or _PAPER_SIZES.get(shape, [_PAPER_NODES])
    if not all(sizes) or not 2 <= sum(sizes) <= MOST_NODES or (len(sizes) > 1) != layered:
        raise InputError(
            f"A graph has 2 to {MOST_NODES} nodes. Write a size as in chain-4, and the sizes of "
            "two or more layers as in layered-5-3-3."
        )
    names = [str(number + 1) for number in range(sum(sizes))]
    if layered:
        rows = [names[a:b] for a, b in pairwise([0, *accumulate(sizes)])]
        return {name: tuple(before) for before, row in pairwise([[], *rows]) for name in row}
    if shape in ("ring", "everyone"):
        return shaped(shape, names)
    parents = _PARENTS[shape]
    return {name: tuple(names[p] for p in parents(n) if n) for n, name in enumerate(names)}


def _in_rounds(nodes: Sequence[Node], rounds: int) -> tuple[Node, ...]:
    if len(nodes) * (rounds + 1) > MOST_NODES:
        raise InputError(f"{rounds} rounds make more than {MOST_NODES} nodes. Ask for fewer.")
    graph = unrolled({node.id: node.inputs for node in nodes}, rounds)
    marked = any(node.output for node in nodes)
    return tuple(
        replace(
            node,
            id=in_round(node.id, round_),
            inputs=graph[in_round(node.id, round_)],
            output=round_ == rounds and (node.output or not marked),
        )
        for round_ in range(rounds + 1)
        for node in nodes
    )


def choose_targets(
    nodes: Sequence[Node], wanted: Sequence[str], graph: str, rounds: int | None
) -> tuple[Target, ...]:
    """`each` node in turn, all `sources` at once, or nodes by name, joined by + if together."""
    by_name = {node.id.casefold(): node.id for node in nodes}
    first_round = [node.id for node in nodes if not rounds or node.id.endswith(in_round("", 0))]
    first_round = [name for name in first_round if not is_clean(name)] or first_round
    shape = NAMED_GRAPH.fullmatch(graph.strip().lower())

    def named(name: str) -> str:
        key = name.strip().casefold()
        if found := by_name.get(key) or by_name.get(in_round(key, 0)):
            return found
        raise InputError(f"'{name}' is not one of the nodes: {all_quoted(list(by_name.values()))}.")

    targets: list[Target] = []
    for entry in wanted or ["sources" if shape and shape[1] == "depth" else "each"]:
        if entry.casefold() in by_name:
            targets.append((named(entry),))
        elif entry.casefold() == "each":
            targets += [(name,) for name in first_round]
        elif entry.casefold() == "sources":
            targets.append(tuple(n.id for n in nodes if not n.inputs and n.id in first_round))
        else:
            together = set(map(named, entry.split("+")))
            targets.append(tuple(node.id for node in nodes if node.id in together))
    distinct = tuple(dict.fromkeys(targets))
    for name, count in Counter(map(target_name, distinct)).items():
        if count > 1:
            raise InputError(f"'{name}' is both a node and several at once. Rename the node.")
    return distinct


def layers(graph: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """The longest path to each node from a source."""
    depth: dict[str, int] = {}
    for node in TopologicalSorter(graph).static_order():
        depth[node] = max((depth[peer] + 1 for peer in graph[node]), default=0)
    return depth


def distances(graph: Mapping[str, Sequence[str]], start: Collection[str]) -> dict[str, int]:
    """The shortest path to each node that can be reached. Each node follows its inputs."""
    found: dict[str, int] = {}
    for node, inputs in graph.items():
        steps = [0] if node in start else [found[peer] + 1 for peer in inputs if peer in found]
        if steps:
            found[node] = min(steps)
    return found


def standing(
    graph: Mapping[str, Sequence[str]], outputs: Sequence[str], target: Sequence[str]
) -> dict[str, float]:
    """Centrality is harmonic closeness to the other nodes, along the edges."""
    reached = distances(graph, target)
    others = max(len(graph) - len(target), 1)
    return {
        "reachability": sum(node in reached for node in outputs) / len(outputs),
        "centrality": sum(1 / steps for steps in reached.values() if steps) / others,
        "in_degree": sum(len(graph.get(node, ())) for node in target) / len(target),
    }
