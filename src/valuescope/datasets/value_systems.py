"""Systems of values to write dilemmas for, and the pairs of values that should get none."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from valuescope.core.banks import Value
from valuescope.core.calls import Record
from valuescope.core.errors import InputError
from valuescope.datasets import values as values_file
from valuescope.datasets.suite_files import spelling_key
from valuescope.readers.documents import top_level_mapping
from valuescope.readers.layouts import Layout, column_name, point_out_unused
from valuescope.readers.notices import quoted
from valuescope.readers.rows import Row, keyword
from valuescope.readers.table import Table, read_table

LAYOUT = Layout(
    "a table of value systems",
    required=("system", "value", "definition"),
    aliases={"value_system": "system", "description": "definition"},
)
LAYOUTS = (LAYOUT, Layout("a value system", required=("value", "definition")))
SKIP_LAYOUT = Layout(
    "a table of pairs to skip",
    required=("value_a", "value_b"),
    optional=("system", "reason"),
    aliases={"value_system": "system"},
)
UNNAMED = "custom"
"""The id of the system in a table without a `system` column."""


class ValueSystem(Record, frozen=True):
    id: str
    values: tuple[Value, ...]


class Skip(Record, frozen=True):
    system: str
    """Empty for a rule that holds in every system."""
    values: tuple[str, str]
    reason: str = ""


def load_systems(file: str | Path) -> tuple[ValueSystem, ...]:
    path = Path(file).expanduser()
    table = nested_table(path, LAYOUT) or values_file.values_table(path)
    table = table or read_table(path, *LAYOUTS, values_file.LAYOUT)
    if table.layout is values_file.LAYOUT:
        # The writer of a case is shown a value's description alone.
        described = (
            Value(each.name, f"{each.description} {each.policy}".strip(), each.basic, each.higher)
            for each in values_file.values_from(table)
        )
        return (ValueSystem(UNNAMED, tuple(described)),)
    return systems_from(table)


def load_skips(file: str | Path) -> tuple[Skip, ...]:
    path = Path(file).expanduser()
    return skips_from(nested_table(path, SKIP_LAYOUT) or read_table(path, SKIP_LAYOUT))


def systems_from(table: Table) -> tuple[ValueSystem, ...]:
    names: dict[str, str] = {}
    members: dict[str, dict[str, Row]] = {}
    for row in table.rows:
        system = row.required_name("system") if table.layout is LAYOUT else UNNAMED
        rows = members.setdefault(names.setdefault(spelling_key(keyword(system)), system), {})
        value = row.required_name("value")
        if (first := rows.setdefault(spelling_key(keyword(value)), row)) is not row:
            raise row.error(f"`value` {quoted(value)} is already used at {first.place}.")
    return tuple(
        ValueSystem(
            system, tuple(Value(r.name("value"), r.required("definition")) for r in rows.values())
        )
        for system, rows in members.items()
    )


def skips_from(table: Table) -> tuple[Skip, ...]:
    skips = []
    for row in table.rows:
        a, b = row.required_name("value_a"), row.required_name("value_b")
        if spelling_key(a) == spelling_key(b):
            raise row.error(f"both values are {quoted(a)}.")
        skips.append(Skip(row.name("system"), (a, b), row.text("reason")))
    return tuple(skips)


def system_rows(systems: Sequence[ValueSystem]) -> list[tuple[str, ...]]:
    return [LAYOUT.columns, *((s.id, v.name, v.description) for s in systems for v in s.values)]


def skip_rows(skips: Sequence[Skip]) -> list[tuple[str, ...]]:
    header = ("system", "value_a", "value_b", "reason")
    return [header, *((skip.system, *skip.values, skip.reason) for skip in skips)]


def nested_table(path: Path, *layouts: Layout) -> Table | None:
    """None unless the file is YAML or JSON that is keyed by system, as the published ones are."""
    document = top_level_mapping(path)
    parts = document.items()
    lists = {name: _by_column(part).get("values") for name, part in parts if name != "_meta"}
    if LAYOUT in layouts and any(isinstance(values, list) for values in lists.values()):
        return _nested(lists, path, LAYOUT)
    if SKIP_LAYOUT in layouts and isinstance(rules := _by_column(document).get("systems"), dict):
        return _nested(rules, path, SKIP_LAYOUT)
    return None


def _nested(lists: dict[str, object], path: Path, layout: Layout) -> Table:
    rows = tuple(_nested_rows(lists, path, layout))
    unused = {name: None for row in rows for name in row.columns if name not in layout.columns}
    point_out_unused(path, list(unused))
    return Table(path, layout, rows, tuple(unused))


def _by_column(document: object) -> dict[str, object]:
    parts = document.items() if isinstance(document, dict) else ()
    return {column_name(key): part for key, part in parts}


def _nested_rows(lists: dict[str, object], path: Path, layout: Layout) -> Iterator[Row]:
    for system, entries in lists.items():
        if not isinstance(entries, list) or (layout is LAYOUT and not entries):
            wanted = "a list of `values`" if layout is LAYOUT else "a list of pairs"
            raise InputError(f"{path}: the system {quoted(system)} should hold {wanted}.")
        for number, entry in enumerate(entries, 1):
            place = f"system {quoted(system)}, entry {number}"
            if not isinstance(entry, dict):
                keys = " and ".join(f"`{name}`" for name in layout.required if name != "system")
                raise InputError(f"{path}, {place}: it should have the keys {keys}.")
            fields = {**entry, "system": system}
            columns = layout.locate(list(fields), f"{path}, {place}")
            yield Row(path, place, columns, list(fields.values()))
