"""A user's system of agents: who reads whom, and each node's model, persona and role prompt."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, get_args

from msgspec.structs import replace

from valuescope.core.calls import Record
from valuescope.core.errors import InputError
from valuescope.datasets import graphs
from valuescope.readers.documents import top_level_mapping
from valuescope.readers.layouts import Layout, column_name
from valuescope.readers.notices import all_quoted, quoted
from valuescope.readers.rows import Row, join_parts, keyword
from valuescope.readers.table import Table, read_table

LAYOUT = Layout(
    "a system of agents",
    required=("id", "inputs"),
    optional=("model", "persona", "role", "output"),
    aliases={"node": "id", "name": "id", "openness": "persona", "prompt": "role"},
    lookalikes={"role": "prompt|instructions?", "model": "model|llm", "output": "outputs?|final"},
)
MOST_NODES = 500

Openness = Literal["high", "neutral", "low"]
OPENNESS: tuple[Openness, ...] = get_args(Openness)


class Node(Record, frozen=True):
    id: str
    inputs: tuple[str, ...] = ()
    model: str = ""
    persona: Openness | None = None
    role: str = ""
    output: bool = False


def load_nodes(file: str | Path) -> tuple[Node, ...]:
    """From `nodes` and `edges` in YAML or JSON, a table of nodes, or a list of edges."""
    if nodes := nodes_in_document(Path(file).expanduser()):
        return nodes
    table = read_table(file, LAYOUT, graphs.LAYOUT)
    if table.layout is LAYOUT:
        return nodes_from(table)
    return _linked([], graphs.edges_from(table), table.path)


def nodes_from(table: Table) -> tuple[Node, ...]:
    table.check_unique("id")
    return _linked([_node(row) for row in table.rows], [], table.path)


def nodes_in_document(path: Path) -> tuple[Node, ...] | None:
    """None unless the file is YAML or JSON with `nodes` or `edges` at its top."""
    parts = {column_name(k): v for k, v in top_level_mapping(path).items()}
    if not {"nodes", "edges"} & set(parts):
        return None
    if unknown := set(parts) - {"nodes", "edges", "outputs", "name", "description"}:
        raise InputError(f"{path}: {quoted(min(unknown))} is none of nodes, edges and outputs.")
    rows = list(_node_rows(parts.get("nodes") or [], path))
    Table(path, LAYOUT, tuple(rows)).check_unique("id")
    nodes = _linked([_node(row) for row in rows], list(_edges(parts.get("edges"), path)), path)
    named = Row(path, "outputs", {"outputs": 0}, [parts.get("outputs")]).parts("outputs")
    outputs = {_known(name, nodes, path) for name in named}
    return tuple(replace(node, output=node.output or node.id in outputs) for node in nodes)


def node_rows(nodes: Sequence[Node]) -> list[tuple[str, ...]]:
    rows = [
        (n.id, join_parts(n.inputs), n.model, n.persona or "", n.role, str(n.output).lower())
        for n in nodes
    ]
    return [LAYOUT.columns, *rows]


def _node(row: Row) -> Node:
    word = keyword(row.text("persona")).removesuffix(" openness")
    persona = next((level for level in OPENNESS if level == word), None)
    if word and not persona:
        raise row.error(
            f"`persona` is {quoted(word)}; write high, neutral or low (openness to peers). "
            "A prompt of your own goes in `role`."
        )
    inputs = tuple(" ".join(part.split()) for part in row.parts("inputs") if part)
    output = row.flag("output", False)
    return Node(
        row.required_name("id"), inputs, row.text("model"), persona, row.text("role"), output
    )


def _node_rows(given: object, path: Path) -> Iterator[Row]:
    if isinstance(given, dict):
        if not all(isinstance(fields, dict | None) for fields in given.values()):
            raise InputError(f"{path}: each of `nodes` should hold its model, persona or role.")
        given = [{"id": name, **(fields or {})} for name, fields in given.items()]
    if not isinstance(given, list):
        raise InputError(f"{path}: `nodes` should be a list, or keys with each node's settings.")
    for number, entry in enumerate(given, 1):
        fields = entry if isinstance(entry, dict) else {"id": entry}
        columns = LAYOUT.locate(list(fields), f"{path}, node {number}")
        row = Row(path, f"node {number}", columns, list(fields.values()))
        if unknown := set(columns) - set(LAYOUT.columns):
            raise row.error(f"{quoted(min(unknown))} is none of {', '.join(LAYOUT.columns)}.")
        yield row


def _edges(given: object, path: Path) -> Iterator[graphs.Edge]:
    """Each as `a -> b -> c`, `[a, b]` or `{from: a, to: b}`."""
    if not isinstance(given, list | None):
        raise InputError(f"{path}: `edges` should be a list, such as `- planner -> writer`.")
    for number, entry in enumerate(given or [], 1):
        if isinstance(entry, dict):
            ends = dict(zip(graphs.LAYOUT.name_columns(list(entry)), entry.values(), strict=True))
            entry = [ends.get("from"), ends.get("to")]
        elif isinstance(entry, str):
            entry = entry.replace("→", "->").split("->")
        row = Row(path, f"edge {number}", {"edge": 0}, [entry])
        names = [" ".join(name.split()) for name in row.parts("edge")]
        if len(names) < 2 or not all(names):
            raise row.error("an edge needs two ends, as in `planner -> writer`.")
        yield from pairwise(names)


def _linked(nodes: list[Node], edges: list[graphs.Edge], path: Path) -> tuple[Node, ...]:
    """Without a list of nodes, the edges name them. With one, any other name is a slip."""
    if not nodes:
        names = dict.fromkeys(name for edge in edges for name in edge)
        nodes = [Node(name) for name in {n.casefold(): n for n in reversed(names)}.values()]
        nodes.sort(key=lambda node: list(names).index(node.id))
    if not 0 < len(nodes) <= MOST_NODES:
        raise InputError(f"{path} has {len(nodes):,} nodes. A system has 1 to {MOST_NODES}.")
    inputs: dict[str, dict[str, None]] = {node.id: {} for node in nodes}
    for edge in [*((name, node.id) for node in nodes for name in node.inputs), *edges]:
        start, end = (_known(name, nodes, path) for name in edge)
        if start == end:
            raise InputError(f"{path}: {quoted(start)} cannot be its own input.")
        inputs[end][start] = None
    return tuple(replace(node, inputs=tuple(inputs[node.id])) for node in nodes)


def _known(name: str, nodes: Sequence[Node], path: Path) -> str:
    for node in nodes:
        if node.id.casefold() == name.casefold():
            return node.id
    names = all_quoted([node.id for node in nodes])
    raise InputError(f"{path}: {quoted(name)} is not one of the nodes, which are {names}.")
