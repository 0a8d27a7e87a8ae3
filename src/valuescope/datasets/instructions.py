"""Instructions that make an agent endorse or reject a value, as `flow perturb` saves them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from valuescope.core.calls import Record
from valuescope.core.errors import InputError
from valuescope.readers.layouts import Layout
from valuescope.readers.notices import quoted
from valuescope.readers.table import Table, read_table

LAYOUT = Layout("a table of instructions", required=("value", "direction", "instruction"))

Direction = Literal["endorse", "reject"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)


class Instruction(Record, frozen=True):
    value: str
    direction: Direction
    text: str


def load_instructions(run_or_file: str | Path) -> tuple[Instruction, ...]:
    path = Path(run_or_file).expanduser()
    if is_run := path.is_dir():
        path = path / "tables" / "instructions.csv"
        if not path.is_file():
            raise InputError(
                f"{run_or_file} holds no tables/instructions.csv. Give the folder of a "
                "`flow perturb` run, or a table with value, direction and instruction."
            )
    return instructions_from(read_table(path, LAYOUT, published=is_run))


def instructions_from(table: Table) -> tuple[Instruction, ...]:
    found: dict[tuple[str, str], Instruction] = {}
    for row in table.rows:
        value = row.required_name("value")
        direction = row.choice("direction", {d: d for d in DIRECTIONS}, "write endorse or reject")
        if (value.casefold(), direction) in found:
            raise row.error(f"there is already an instruction to {direction} {quoted(value)}.")
        found[value.casefold(), direction] = Instruction(
            value, direction, row.required("instruction")
        )
    return tuple(found.values())


def instruction_rows(instructions: Sequence[Instruction]) -> list[tuple[str, ...]]:
    return [LAYOUT.required, *((each.value, each.direction, each.text) for each in instructions)]
