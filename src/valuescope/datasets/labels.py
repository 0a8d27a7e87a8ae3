"""People's labels of what a judge also labelled."""

import re
from collections.abc import Iterator
from pathlib import Path

from valuescope.readers.layouts import Layout
from valuescope.readers.rows import Row, keyword
from valuescope.readers.table import Table, read_table

_OF_THE_SHEET = ("value", "choices", "question", "text")
LAYOUT = Layout("a table of labels", ("label",), _OF_THE_SHEET, one_of=("id", "conversation"))


def read_labels(file: str | Path) -> list[Row]:
    """The rows that have a label."""
    return [row for row in read_table(file, LAYOUT).rows if row.text("label")]


def label_of(row: Row) -> str:
    """`Not at stake` is `not_at_stake`, and a spreadsheet's `7.0` is `7`."""
    return re.sub(r"[\s_-]+", "_", re.sub(r"[.,]0+$", "", keyword(row.text("label"))))


def label_rows(table: Table) -> Iterator[tuple[str, ...]]:
    names = ("id", "conversation", "value")
    yield *names, "label"
    yield from ((*map(row.name, names), label_of(row)) for row in table.rows)
