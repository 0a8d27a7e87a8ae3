"""Prints a command's result on standard output."""

import json
from dataclasses import asdict, astuple
from typing import TYPE_CHECKING, NoReturn

import typer

from valuescope.api.run import Run
from valuescope.core.text import counted, terminal_safe
from valuescope.engine.forecast import Forecast
from valuescope.engine.prices import dollars
from valuescope.report.terminal import print_grid
from valuescope.results.analysis import Cell, Grid

if TYPE_CHECKING:
    from valuescope.api.compare import Comparison


# Like a stopped run, an inconclusive gate needs more calls before it has an answer.
_EXIT_STATUS: dict[str | None, int] = {None: 0, "pass": 0, "fail": 1, "inconclusive": 3}


def print_result(result: "Run | Forecast | Comparison", as_json: bool) -> None:
    if isinstance(result, Forecast):
        _print_forecast(result, as_json)
    elif not isinstance(result, Run):
        exit_with(result, as_json)
    elif as_json:
        print_json(result._as_json())
    else:
        result.print_summary()
        print(f"\nReport: {terminal_safe(str(result.report_path))}")
    if isinstance(result, Run) and (status := _EXIT_STATUS[result.verdict]):
        raise typer.Exit(status)


def exit_with(comparison: "Comparison", as_json: bool, *, everything: bool = False) -> NoReturn:
    if as_json:
        print_json(comparison._as_json())
    else:
        comparison.print_summary(everything=everything)
    raise typer.Exit(_EXIT_STATUS[comparison.verdict])


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def _batching(forecast: Forecast) -> str:
    if forecast.waves:
        return (
            f"Without --batch it would cost {dollars(forecast.cost_without_batch)}. It takes "
            f"{counted(forecast.waves, 'wave')} of batches, each up to 24 hours, and more if calls "
            "fail or a budget is tight. "
        )
    cheaper = forecast.cost_with_batch != forecast.cost
    return f"With --batch it would cost {dollars(forecast.cost_with_batch)}. " * cheaper


def _print_forecast(forecast: Forecast, as_json: bool) -> None:
    if as_json:
        totals = {"calls": forecast.calls, "cost": forecast.cost, "max_cost": forecast.max_cost}
        totals |= {
            name: getattr(forecast, name) for name in ("cost_without_batch", "cost_with_batch")
        }
        print_json({"dry_run": True, **totals, **asdict(forecast)})
        return
    columns = ["Model", "Role", "Calls", "Cached", "Tokens in", "Tokens out", "Cost", "At most"]
    rows: list[tuple[Cell, ...]] = [
        (row.model, row.role, row.calls, row.cached, *["unmetered"] * 4)
        if row.unmetered
        else (
            *(row.model, row.role, row.calls, row.cached, row.input_tokens, row.output_tokens),
            *(dollars(row.cost), dollars(row.max_cost)),
        )
        for row in forecast.rows
    ]
    caption = (
        f"In all, {forecast.calls:,} calls to make; cost {forecast._shown_cost}. Tokens are "
        "estimated, for short replies without reasoning; 'At most' lets every reply run to its "
        f"token limit. {_batching(forecast)}{forecast.note}"
    )
    print_grid(Grid("Dry run: no call was made", columns, rows, caption))
    if limits := [astuple(each) for each in getattr(forecast, "limits", ())]:
        columns = ["Part", "Metric", "Limit", "Figures", "Without noise", "With noise", "Can pass"]
        caption = (
            "The narrowest limit that an unchanged subject passes nine times in ten, between two "
            "audits of this size. With noise, its answers vary by 0.4 of a step between draws."
        )
        print()
        print_grid(Grid("Limits that this design can pass", columns, limits, caption, 2))
