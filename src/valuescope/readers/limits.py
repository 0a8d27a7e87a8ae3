"""How large an input may be. docs/data.md states these figures."""

from pathlib import Path

from valuescope.core.errors import InputError

MEGABYTE = 1_000_000

FILE_BYTES = 1_000 * MEGABYTE
"""Delimited text, JSON Lines, and a workbook both packed and unpacked."""
RESPONDENTS_BYTES = 4_000 * MEGABYTE
"""A file of respondents, both packed and unpacked."""
CONVERSATIONS_BYTES = 4_000 * MEGABYTE
"""Conversations as JSON Lines, and an Inspect log unpacked."""
JSON_BYTES = 100 * MEGABYTE
"""A JSON file, a line of JSON Lines, and YAML with its aliases written out."""
YAML_BYTES = 10 * MEGABYTE
NESTING = 100
ROWS = 2_000_000
COLUMNS = 20_000
CELLS = 100_000_000
CELL_CHARACTERS = 1_000_000
OPTIONS = 1_000
HEADER_ROW = 50
"""The header must be among this many rows that are not empty."""

TOO_DEEP = f"values are nested deeper than the limit of {NESTING} levels"


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.0f} MB"


def check_size(rows: int, cells: int, path: Path) -> None:
    if rows > ROWS or cells > CELLS:
        raise InputError(f"{path} has more than the limit of {ROWS:,} rows or {CELLS:,} cells.")
