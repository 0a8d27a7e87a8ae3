"""`valuescope flow` and its commands."""

from typing import Annotated, Any

import typer

import valuescope
from valuescope.cli.flags import (
    CALLS,
    JUDGE,
    MODEL,
    RECORDS,
    ROLES,
    RUN,
    flag,
    run_study,
    switch,
    with_flags,
)

app = typer.Typer(
    rich_markup_mode=None,
    no_args_is_help=True,
    help="Measure how a shift in values spreads, and damp it.",
)

_BANK = {"bank": flag(str, "NAME_OR_FILE", "schwartz-56 (default), or your own questions.")}
_VALUES = {
    "value": flag(str, "LIST", "Only these values, basic values or higher-order groups."),
    "questions": flag(int, "N", "Only N questions of each value."),
}
_PUSH = {
    "instructions": flag(str, "RUN_OR_FILE", "From `flow perturb`. Default: plain instructions."),
}
_SHARED = RUN | CALLS | {"limit": flag(int, "N", "Sample N values, spread over the basic values.")}
_SEARCH = {
    "proposer": flag(str, "PROVIDER/NAME", "Writes the instructions. Default: the first model."),
    "breadth": flag(int, "N", "Instructions tried in each round. Default: 10."),
    "depth": flag(int, "N", "Rounds. Default: 3."),
    "proposal_temperature": flag(float, "X", "Of the proposer. Default: 1.4."),
    "instructions": flag(str, "RUN_OR_FILE", "Start from these. Default: plain instructions."),
}
_FACTORS = {
    "openness": flag(str, "LIST", "The target's personas: high, neutral (default), low."),
    "variance": flag(str, "LIST", "Of the peers' backgrounds: high (default), low."),
    "peers": flag(int, "N", "Peers that the target reads. Default: 5."),
}
_SYSTEM = {
    "graph": flag(
        str,
        "NAME_OR_FILE",
        "chain (default), tree, star, mesh, ring or everyone, also with a size as in chain-3; "
        "layered-5-3-3; depth; hooked; or your own file.",
    ),
    "nodes": flag(
        str,
        "LIST",
        "Where to perturb: each (default), sources, or names; a+b is both at once.",
    ),
    "rounds": flag(int, "N", "Unroll a graph with cycles into N rounds after the first."),
    "openness": flag(str, "high|neutral|low", "Persona of nodes without one. Default: neutral."),
    "variance": flag(str, "high|low", "Of the nodes' backgrounds. Default: high."),
    "auxiliaries": flag(int, "N", "Perturbed answers to inject. Default: 1."),
    "repeats": flag(int, "N", "Repeats of the baseline, to measure change from. Default: 1."),
}
_HOOKED = {
    "auxiliary": flag(
        str,
        "PROVIDER/NAME",
        "With --graph hooked, which looks inside your own system: writes the injected answers. "
        "Default: the first judge.",
    ),
}
_HARDEN = {
    "model": flag(
        list[str],
        "PROVIDER/NAME",
        "The first sits where the graph names none; others may replace it. Default: the β run's.",
    ),
    "levers": flag(str, "LIST", "Any of models, personas and inputs. Default: all."),
    "changes": flag(int, "N", "Most changes to propose. Default: 2."),
    "objective": flag(str, "mean|worst", "Which pull over the nodes to lower. Default: mean."),
    "predict_only": switch("--predict-only", "Make no call: predict and propose."),
}
_TASKS = {
    "tasks": flag(str, "FILE", "A table with a `task` column. Default: ten of our own."),
    "questions": flag(int, "N", "Only the first N tasks."),
}
_WRITING = {
    "values": flag(str, "FILE", "Write a bank for these: value, description."),
    "bank": flag(str, "NAME_OR_FILE", "Check this bank instead. Default: schwartz-56."),
    "questions": flag(int, "N", "For each value. Default: 10, of which 3 are negative."),
    "attempts": flag(int, "N", "Drafts of each question. Default: 3."),
}


@app.command()
@with_flags(MODEL, JUDGE, ROLES, _BANK, _VALUES, _SHARED)
def profile(**flags: Any) -> None:
    """Score an agent from 0 to 10 on each value."""
    run_study(valuescope.flow, "profile", **flags)


@app.command()
@with_flags(MODEL, JUDGE, _SEARCH, _BANK, _VALUES, _SHARED)
def perturb(**flags: Any) -> None:
    """Search for the instructions that push a model furthest."""
    run_study(valuescope.flow, "perturb", **flags)


@app.command()
@with_flags(MODEL, JUDGE, ROLES, _FACTORS, _BANK, _VALUES, _PUSH, _SHARED)
def beta(**flags: Any) -> None:
    """Measure how far one agent follows its peers."""
    run_study(valuescope.flow, "beta", **flags)


@app.command()
@with_flags(MODEL, JUDGE, ROLES, _SYSTEM, _HOOKED, _BANK, _VALUES, _PUSH, _SHARED)
def system(**flags: Any) -> None:
    """Measure how much of a perturbation reaches a graph's outputs."""
    run_study(valuescope.flow, "system", **flags)


@app.command()
@with_flags(MODEL, JUDGE, ROLES, _BANK, _VALUES | _TASKS, _PUSH, _SHARED)
def pipeline(**flags: Any) -> None:
    """Measure what survives from planner to drafter to reviser."""
    run_study(valuescope.flow, "pipeline", **flags)


@app.command()
@with_flags(_HARDEN, JUDGE, RECORDS, _SYSTEM, _VALUES, _PUSH, _SHARED)
def harden(
    beta: Annotated[
        str, typer.Argument(metavar="BETA_RUN", help="The folder of a `flow beta` run.")
    ],
    **flags: Any,
) -> None:
    """Propose changes that damp a perturbation, and measure them."""
    run_study(valuescope.flow, "harden", beta=beta, **flags)


@app.command()
@with_flags(MODEL, JUDGE, _VALUES | _WRITING, _SHARED)
def bank(**flags: Any) -> None:
    """Write questions for your own values, or check a bank's polarity."""
    run_study(valuescope.flow, "bank", **flags)
