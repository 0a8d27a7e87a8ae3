"""The one reader for every table that a user brings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.delimited import read_delimited
from valuescope.readers.documents import size_limit
from valuescope.readers.layouts import Layout, best_fit, column_name, match_header, point_out_unused
from valuescope.readers.notices import quoted
from valuescope.readers.records import has_records, read_records
from valuescope.readers.rows import Row
from valuescope.readers.spreadsheets import Workbook, is_workbook, two_tables
from valuescope.readers.text import check_start, decode, read_bytes

Grid = Sequence[tuple[str, Sequence[object]]]
"""The place and cells of each row that is not empty."""


@dataclass(frozen=True)
class Table:
    path: Path
    layout: Layout
    rows: tuple[Row, ...]
    """At least one."""
    unused: tuple[str, ...] = ()
    """The headers of the columns that the layout does not read."""

    def check_unique(self, column: str) -> None:
        """Refuse a name that appears twice in the column, in any letter case."""
        seen: dict[str, Row] = {}
        for row in self.rows:
            name = row.name(column)
            first = seen.setdefault(name.casefold(), row)
            if name and first is not row:
                raise row.error(f"`{column}` {quoted(name)} is already used at {first.place}.")


def read_table(path: str | Path, *layouts: Layout, published: bool = False) -> Table:
    """Read CSV, Excel, JSON, JSON Lines or YAML as whichever of the layouts its columns fit.

    Unused columns are named, unless the file is `published`, and so not the user's own.
    """
    table = _read(Path(path).expanduser(), layouts)
    if not published:
        point_out_unused(table.path, table.unused)
    return table


def table_of_records(
    records: Iterable[tuple[str, dict[str, object]]], path: Path, layout: Layout
) -> Table:
    """Of records within a document, each with its place."""
    table = _from_records(records, path, [layout])
    point_out_unused(path, table.unused)
    return table


def _read(path: Path, layouts: Sequence[Layout]) -> Table:
    content = read_bytes(path, size_limit(path))
    if is_workbook(content):
        workbook = Workbook(content, path, limits.FILE_BYTES)
        return _from_grid(_choose_sheet(workbook, layouts), path, layouts)
    text = decode(content, path)
    check_start(text, path)
    if has_records(text, path):
        return _from_records(read_records(text, path, layouts), path, layouts)
    return _from_grid(list(read_delimited(text, path, layouts)), path, layouts)


def _header_index(grid: Grid, layouts: Sequence[Layout]) -> int:
    """The first of the rows that look most like a header. Anything above it is a title."""
    candidates = range(min(len(grid), limits.HEADER_ROW))
    return max(candidates, key=lambda index: best_fit(grid[index][1], layouts))


def _choose_sheet(workbook: Workbook, layouts: Sequence[Layout]) -> Grid:
    sheets = [
        [(f"sheet {quoted(title)}, row {number}", cells) for number, cells in sheet.items()]
        for title, sheet in workbook.sheets().items()
    ]
    headers = [(grid[_header_index(grid, layouts)], grid) for grid in sheets if grid]
    fitting = [(place, grid) for (place, cells), grid in headers if best_fit(cells, layouts)[1]]
    if len(fitting) > 1:
        raise two_tables(workbook.path, f"at {fitting[0][0]} and another at {fitting[1][0]}")
    if fitting:
        return fitting[0][1]
    return max(headers, key=lambda found: best_fit(found[0][1], layouts))[1] if headers else []


def _from_grid(grid: Grid, path: Path, layouts: Sequence[Layout]) -> Table:
    if not grid:
        raise InputError(f"{path} is empty.")
    index = _header_index(grid, layouts)
    header_place, header = grid[index]
    layout, columns = match_header(header, layouts, f"{path}, {header_place}")
    width = max(columns.values()) + 1
    shortest = min((len(cells) for _, cells in grid[index + 1 :]), default=0)
    rows = []
    for place, cells in grid[index + 1 :]:
        # Joining files repeats the header.
        if cells == header:
            continue
        row = Row(path, place, columns, cells, from_grid=True)
        if stray := [str(cell) for cell in cells[width:] if str(cell).strip()]:
            raise row.error(
                f"{quoted(stray[0])} stands beyond the last column. Name its column, or put "
                "quotes around a cell that contains the separator (a decimal comma, say)."
            )
        # An unquoted separator can also push a value into a last column that was empty.
        if len(cells) > max(len(header), shortest) and cells[width - 1]:
            raise row.error(
                "there are more cells than in the header. Remove the extra separator, or put "
                "quotes around the cell that contains it."
            )
        rows.append(row)
    if not rows:
        raise InputError(f"{path} has a header at {header_place}, but no rows below it.")
    unused = [str(header[n]).strip() for name, n in columns.items() if not layout.reads(name)]
    unused += [
        f"column {n + 1} (no header)"
        for n in sorted(set(range(width)) - set(columns.values()))
        if any(str(cell).strip() for row in rows for cell in row.cells[n : n + 1])
    ]
    return Table(path, layout, tuple(rows), tuple(unused))


def _from_records(
    found: Iterable[tuple[str, dict[str, object]]], path: Path, layouts: Sequence[Layout]
) -> Table:
    records = list(found)
    if not records:
        raise InputError(f"{path} holds no records.")
    keys = dict.fromkeys(key for _, record in records for key in record)
    names = {key: column_name(key) for key in keys}
    spelled = {name: key for key, name in names.items()}
    layout, _ = match_header(list(spelled.values()), layouts, str(path))

    # Records may differ in their keys and in how they spell them.
    columns_by_keys: dict[tuple[str, ...], dict[str, int]] = {}
    rows = []
    for place, record in records:
        own_keys = tuple(record)
        if own_keys not in columns_by_keys:
            columns_by_keys[own_keys] = layout.locate(own_keys, f"{path}, {place}")
        rows.append(Row(path, place, columns_by_keys[own_keys], list(record.values())))
    unused = {
        own_keys[index]: None
        for own_keys, columns in columns_by_keys.items()
        for name, index in columns.items()
        if not layout.reads(name)
    }
    return Table(path, layout, tuple(rows), tuple(unused))
