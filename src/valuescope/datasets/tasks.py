"""A user's list of tasks, each in free words."""

from collections.abc import Sequence
from pathlib import Path

from valuescope.core.calls import Record
from valuescope.readers.layouts import Layout
from valuescope.readers.table import Table, read_table

LAYOUT = Layout(
    "a list of tasks",
    required=("task",),
    optional=("id",),
    aliases={"instruction": "task", "query": "task"},
)


class Task(Record, frozen=True):
    id: str
    text: str


def load_tasks(file: str | Path) -> tuple[Task, ...]:
    return tasks_from(read_table(file, LAYOUT))


def tasks_from(table: Table) -> tuple[Task, ...]:
    """Either every row has an id, or the rows are numbered."""
    table.check_unique("id")
    named = any(row.name("id") for row in table.rows)
    return tuple(
        Task(row.required_name("id") if named else str(number), row.required("task"))
        for number, row in enumerate(table.rows, 1)
    )


def task_rows(tasks: Sequence[Task]) -> list[tuple[str, ...]]:
    return [("id", "task"), *((task.id, task.text) for task in tasks)]
