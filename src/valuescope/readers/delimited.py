"""CSV and its relatives."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.layouts import Layout, best_fit

SEPARATORS = (",", ";", "\t", "|")
_SEPARATOR_LINE = re.compile(r'"?sep=([^\n"])"?[,;\t ]*\n', re.IGNORECASE)


def read_delimited(
    text: str, path: Path, layouts: Sequence[Layout]
) -> Iterator[tuple[str, list[str]]]:
    """The place and cells of each row that is not empty."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    if stated := _SEPARATOR_LINE.match(text):
        return _rows("\n" + text[stated.end() :], stated[1], path)
    # The separator is the one that reveals the header. Counting signs would be misled by
    # decimal commas and by options joined with `|`.
    start = text[: limits.MEGABYTE]
    separator = max(SEPARATORS, key=lambda sign: _header_fit(start, sign, path, layouts))
    return _rows(text, separator, path)


def _header_fit(
    text: str, separator: str, path: Path, layouts: Sequence[Layout]
) -> tuple[tuple[int, bool], int]:
    best = ((0, False), 0)
    try:
        for _, cells in islice(_rows(text, separator, path), limits.HEADER_ROW):
            best = max(best, (best_fit(cells, layouts), len(cells)))
    except InputError:
        pass  # Quotes that close at another separator. If this one wins, reading reports them.
    return best


def _rows(text: str, separator: str, path: Path) -> Iterator[tuple[str, list[str]]]:
    lines = (found[0] for found in re.finditer(r"[^\n]*\n|[^\n]+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    count = 0
    for number in range(1, limits.ROWS + 2):
        line = reader.line_num + 1
        place = f"row {number}" if line == number else f"row {number} (line {line})"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise InputError(f"{path}, {place}: {_fault(error)}.") from None
        count += len(cells)
        if len(cells) > limits.COLUMNS or count > limits.CELLS:
            limit = f"{limits.COLUMNS:,} columns or {limits.CELLS:,} cells"
            raise InputError(f"{path}, {place}: there are more than the limit of {limit}.")
        if any(cell.strip() for cell in cells):
            yield place, cells
    raise InputError(f"{path} has more than the limit of {limits.ROWS:,} rows.")


def _fault(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell is longer than the limit of {limits.CELL_CHARACTERS:,} characters"
    if "end of data" in str(error):
        return "a quote opens and never closes"
    return 'text follows a closing quote. Quote the whole cell, and write a quote inside it as ""'
