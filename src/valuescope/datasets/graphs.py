"""A user's graph as a list of edges: what `from` says is seen by `to`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from valuescope.readers.countries import group_name
from valuescope.readers.layouts import Layout
from valuescope.readers.notices import all_quoted, quoted
from valuescope.readers.rows import Row
from valuescope.readers.table import Table, read_table

# Whether the node in place `a` of `n` sees the one in place `b`. The first is the star's hub.
SHAPES: dict[str, Callable[[int, int, int], bool]] = {
    "everyone": lambda a, b, n: True,
    "ring": lambda a, b, n: (a - b) % n in (1, n - 1),
    "star": lambda a, b, n: 0 in (a, b),
}

LAYOUT = Layout(
    "a graph",
    required=("from", "to"),
    aliases={"source": "from", "target": "to"},
    unsupported={
        "weights?|strength": "Every edge counts the same.",
        "(un)?directed|direction|bidirectional|mutual": "An edge runs one way; list both ways.",
    },
)

Edge = tuple[str, str]


def load_edges(file: str | Path, nodes: Sequence[str]) -> list[Edge]:
    return edges_from(read_table(file, LAYOUT), nodes)


def edges_from(table: Table, nodes: Sequence[str] | None = None) -> list[Edge]:
    """Each edge once. With `nodes`, both ends must be among them, and are spelled as there."""
    edges = []
    for row in table.rows:
        start, end = (_node(row, column, nodes) for column in LAYOUT.required)
        if start == end:
            raise row.error(f"{quoted(start)} cannot be its own peer. Remove the row.")
        edges.append((start, end))
    return list(dict.fromkeys(edges))


def edge_rows(edges: Sequence[Edge]) -> list[tuple[str, ...]]:
    return [LAYOUT.required, *edges]


def _node(row: Row, column: str, nodes: Sequence[str] | None) -> str:
    name = row.required_name(column)
    if nodes is None or name in nodes:
        return name
    for spelling in (name, group_name(name)):
        for node in nodes:
            if node.casefold() == spelling.casefold():
                return node
    raise row.error(f"{quoted(name)} is not on the team, which is {all_quoted(list(nodes))}.")
