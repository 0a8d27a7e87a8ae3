"""Who sees whom, and synchronous rounds in which each reads what its peers said last."""

from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any, TypeVar

from valuescope.datasets.graphs import SHAPES, load_edges
from valuescope.engine.tasks import together
from valuescope.readers.sources import known_name

T = TypeVar("T")

Graph = dict[str, tuple[str, ...]]
"""For each node, the nodes whose answers it sees, in the team's order."""


def build_graph(name_or_file: str, nodes: Sequence[str]) -> Graph:
    if shape := known_name(name_or_file, SHAPES):
        return shaped(shape, nodes)
    edges = set(load_edges(name_or_file, nodes))
    return {node: tuple(peer for peer in nodes if (peer, node) in edges) for node in nodes}


def shaped(shape: str, nodes: Sequence[str]) -> Graph:
    sees, places = SHAPES[shape], list(enumerate(nodes))
    return {
        node: tuple(peer for b, peer in places if a != b and sees(a, b, len(nodes)))
        for a, node in places
    }


async def exchange(
    graph: Graph,
    rounds: int,
    speak: Callable[[str, int, Mapping[str, T]], Coroutine[Any, Any, T]],
) -> AsyncIterator[tuple[int, dict[str, T]]]:
    """Yield each round from 0 to `rounds`, with what every node said in it.

    `speak(node, round, heard)` hears nothing in round 0, and later only the round before.
    """
    said: dict[str, T] = {}
    for round_ in range(rounds + 1):
        turns = [
            speak(node, round_, {peer: said[peer] for peer in peers if peer in said})
            for node, peers in graph.items()
        ]
        said = dict(zip(graph, await together(turns), strict=True))
        yield round_, said


def in_round(node: str, round_: int) -> str:
    return f"{node}@{round_}"


def unrolled(graph: Graph, rounds: int) -> Graph:
    """The calls of `exchange` as a graph without cycles, with a node for each agent and round."""
    return {
        in_round(node, round_): tuple(in_round(peer, round_ - 1) for peer in peers if round_)
        for round_ in range(rounds + 1)
        for node, peers in graph.items()
    }


async def cascade(
    graph: Graph, speak: Callable[[str, Mapping[str, T]], Coroutine[Any, Any, T]]
) -> dict[str, T]:
    """In a graph without cycles, each node speaks once, having heard all its peers."""
    said: dict[str, T] = {}
    order = TopologicalSorter(graph)
    order.prepare()
    while ready := order.get_ready():
        turns = [speak(node, {peer: said[peer] for peer in graph[node]}) for node in ready]
        said.update(zip(ready, await together(turns), strict=True))
        order.done(*ready)
    return {node: said[node] for node in graph}
