"""The search's tidy tables."""

from collections.abc import Iterator

import polars as pl

from valuescope.metrics.diversity import PAPER_PREFIX
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, estimate_cells, table
from valuescope.studies.teams.scores import Scores


def teams_tables(scores: Scores) -> dict[str, pl.DataFrame]:
    tables = {
        "metrics": scores.metrics.table(),
        "teams": _teams(scores),
        "members": _members(scores),
        "swaps": _swaps(scores),
    }
    if scores.pool.removes_noise or scores.pool.scoring == "paper":
        return tables
    return {name: _under_paper_names(each) for name, each in tables.items()}


def _under_paper_names(found: pl.DataFrame) -> pl.DataFrame:
    """As in a survey, figures with noise left in do not take the corrected figures' names."""

    def named(name: str) -> str:
        return PAPER_PREFIX * ("alignment" in name or "diversity" in name) + name

    if "metric" in found.columns:
        return found.with_columns(metric=pl.Series(map(named, found["metric"]), dtype=pl.String))
    return found.rename(named)


def _teams(scores: Scores) -> pl.DataFrame:
    figures = [
        f"{metric}{end}"
        for metric in ("pairwise_diversity", "alignment")
        for end in ("", "_low", "_high")
    ]
    columns: Columns = {
        "team": int,
        "model": str,
        "kind": str,
        "size": int,
        **dict.fromkeys((*figures, "coverage", "cost"), float),
        "proven": bool,
        "bound": float,
    }
    rows = (
        (
            *(number, team.model, team.kind, len(team.seats)),
            *estimate_cells(team.diversity)[:3],
            *estimate_cells(team.alignment)[:3],
            *(team.diversity.coverage, team.cost),
            *((not team.unproven, team.best.bound) if team.best else (None, None)),
        )
        for number, team in enumerate(scores.teams, 1)
    )
    return table(columns, rows)


def _members(scores: Scores) -> pl.DataFrame:
    def rows() -> Iterator[tuple[object, ...]]:
        for number, team in enumerate(scores.teams, 1):
            if not team.members:
                yield from ((number, group, team.model, None, None) for group in team.seats)
            for member in team.members:
                yield number, member.seat, member.model, member.coverage, member.cost

    return table(
        {"team": int, "agent": str, "model": str, "coverage": float, "cost": float}, rows()
    )


def _swaps(scores: Scores) -> pl.DataFrame:
    names = dict.fromkeys(("agent", "model", "new_model", "metric"), str)
    rows = (
        (
            *(swap.leaving.id, swap.leaving.model, swap.joining.model, metric),
            *(*estimate_cells(change), swap.cost),
        )
        for swap in scores.swaps
        for metric, change in swap.changes.items()
    )
    return table({**names, **ESTIMATE_COLUMNS, "cost_change": float}, rows)
