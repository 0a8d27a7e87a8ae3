"""What users get from each stored run, and every command's flags.

    python -m tests.formats.outputs

writes them down again. Do that only for a change that is meant, and read its diff.
"""

import shutil
from dataclasses import astuple, is_dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import valuescope
from tests.docs.test_references import COMMANDS
from valuescope.results.analysis import Grid

HERE = Path(__file__).parent
RUNS = sorted(path.parent for path in HERE.glob("[0-9]*/*/manifest.json"))
FLAGS = HERE / "flags.txt"
NOT_COMPARED = ("teams", "generate", "judge", "estimate")


def outputs(run):
    """By file name. A grid is a table of the report, and `changes` is what `compare` gives."""
    found = {**run.tables, "findings": pl.DataFrame(run.claims), "grids": _grids(run._analysis)}
    if run.study not in NOT_COMPARED:
        found["changes"] = valuescope.compare(run.folder, run.folder).changes
    return {f"{name}.csv": table.write_csv(float_precision=6) for name, table in found.items()}


def _grids(analysis):
    blocks = [*analysis.summary, *(block for each in analysis.sections for block in each.blocks)]
    rows = [
        (grid.title, " | ".join(map(_cell, row)))
        for grid in blocks
        if isinstance(grid, Grid)
        for row in (grid.columns, *grid.rows)
    ]
    return pl.DataFrame(rows, schema={"grid": str, "row": str}, orient="row")


def _cell(cell):
    if is_dataclass(cell):
        return " ".join(map(_cell, astuple(cell)[:3]))
    return f"{cell:z.4f}" if isinstance(cell, float) else str(cell)


def flags():
    """`=` takes a value, and `=…` can be repeated."""
    lines = []
    for path, command in sorted(COMMANDS.items()):
        arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
        options = sorted(
            "/".join([*each.opts, *each.secondary_opts])
            + ("" if each.is_flag else "=…" if each.multiple else "=")
            for each in command.params
            if each.param_type_name == "option"
        )
        lines.append(" ".join(["valuescope", *path, *arguments, *options]))
    return "\n".join(lines) + "\n"


def main():
    FLAGS.write_text(flags(), "utf-8")
    for stored in RUNS:
        with TemporaryDirectory() as scratch:
            found = outputs(valuescope.open_run(shutil.copytree(stored, Path(scratch, "run"))))
        shutil.rmtree(stored / "expected", ignore_errors=True)
        (stored / "expected").mkdir()
        for name, text in found.items():
            (stored / "expected" / name).write_text(text, "utf-8")


if __name__ == "__main__":
    main()
