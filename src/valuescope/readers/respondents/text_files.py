"""CSV too large to hold as text: it is checked line by line and parsed a part at a time."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.readers import limits
from valuescope.readers.delimited import SEPARATORS
from valuescope.readers.notices import notify
from valuescope.readers.respondents.columns import Column, Source, collect, header_index
from valuescope.readers.text import announce, check_start, encoding_of

if TYPE_CHECKING:
    import polars as pl

_PART_CHARACTERS = 48 * limits.MEGABYTE
_LONGEST_RECORD = 10 * limits.MEGABYTE


def open_text(file: Path, path: Path) -> Source:
    """`file` holds the bytes, and `path` is what the user calls it."""
    encoding = encoding_of(file.read_bytes(), path)
    first = islice(_records(file, encoding, path), limits.HEADER_ROW)
    start = [record.replace("\n", " ").removesuffix(" ") for _, record in first]
    check_start(start[0] if start else "", path)
    try:
        grids = {s: list(csv.reader(start, delimiter=s, skipinitialspace=True)) for s in SEPARATORS}
    except csv.Error:
        raise InputError(f"{path} is not CSV, Excel, SPSS or Stata.") from None
    # A header holds no decimal commas, and its separator also parts the rows below it.
    separator = max(grids, key=lambda sign: _width(grids[sign]))
    index = header_index(grids[separator])
    headers = grids[separator][index]

    def read(wanted: Sequence[int]) -> dict[int, Column]:
        announce(encoding, path)
        records = islice(_records(file, encoding, path), index, None)
        rows = _rows(records, separator, len(headers), path)
        parts = (_parse(part, separator, len(headers), wanted, path) for part in _parts(rows))
        return collect(parts, wanted, path)

    return Source(path, headers, read, first_rows=grids[separator][index + 1 :])


def _width(grid: list[list[str]]) -> tuple[int, int]:
    """Of two that are as wide, the earlier row is the header."""
    index = header_index(grid)
    return min(len(row) for row in grid[index : index + 2]), -index


def _records(file: Path, encoding: str, path: Path) -> Iterator[tuple[int, str]]:
    """The last line's number and the text of each record. A quoted cell may span lines."""
    number = 0
    with file.open(encoding=encoding, errors="replace", buffering=limits.MEGABYTE) as stream:
        while record := stream.readline(_LONGEST_RECORD):
            first = number = number + 1
            is_open = '"' in record and record.count('"') % 2
            while is_open:
                line = stream.readline(_LONGEST_RECORD)
                if not line or len(record) > _LONGEST_RECORD:
                    raise InputError(f"{path}, line {first}: a quote opens and never closes.")
                record, number, is_open = record + line, number + 1, not line.count('"') % 2
            record = record.removeprefix("\ufeff")
            if re.search(r'[^\s,;|"\x1a]', record):
                yield number, record


def _rows(
    records: Iterator[tuple[int, str]], separator: str, width: int, path: Path
) -> Iterator[str]:
    """The rows below the header. A stray separator would move answers to other questions."""
    _, header = next(records)
    short = []
    for number, record in records:
        if record == header:
            continue  # Joining files repeats the header.
        if record.count(separator) + 1 != width:
            bare = "x".join(record.split('"')[::2]) if '"' in record else record
            if bare.rstrip(f"{separator} \n\x1a").count(separator) >= width:
                raise InputError(
                    f"{path}, line {number}: there are more cells than the header's {width}. "
                    "Name every column, and put quotes around a cell that contains the separator."
                )
            if bare.count(separator) + 1 < width:
                if not record.endswith("\n"):
                    raise InputError(f"{path}, line {number}: the file is cut short.")
                short.append(number)
        yield record
    if short:
        notify(
            f"{path}: fewer cells than in the header on {counted(len(short), 'line')}, first on "
            f"line {short[0]}. The last columns count as missing there."
        )


def _parts(rows: Iterator[str]) -> Iterator[list[str]]:
    part, size = [], 0
    for row in rows:
        part.append(row)
        size += len(row)
        if size > _PART_CHARACTERS:
            yield part
            part, size = [], 0
    if part:
        yield part


def _parse(
    rows: list[str], separator: str, width: int, wanted: Sequence[int], path: Path
) -> list["pl.Series"]:
    import polars as pl

    header = separator.join(map(str, range(width))) + "\n"
    try:
        frame = pl.read_csv(
            "".join([header, *rows]).encode(),
            separator=separator,
            columns=list(wanted),
            infer_schema=False,
            truncate_ragged_lines=True,
        )
    except pl.exceptions.PolarsError:
        frame = None
    if frame is None or frame.height != len(rows):
        raise InputError(
            f"{path} has a misplaced quote. Quote the whole cell, and double any quote in it."
        )
    return frame.get_columns()
