"""The vote's tidy tables."""

from collections.abc import Iterator

import polars as pl

from valuescope.readers.rows import join_parts
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, estimate_cells, table
from valuescope.studies.vote.scores import RULES, Scores
from valuescope.studies.vote.tally import picks_of

_BALLOTS: Columns = {
    **dict.fromkeys(("model", "agent"), str),
    "draw": int,
    **dict.fromkeys(("status", "picks", "shown", "call"), str),
}
_FUNDING = [f"funded_{rule}{suffix}" for rule in RULES for suffix in ("", "_rate")]
_VOTES: Columns = {
    **dict.fromkeys(("model", "team", "project", "name", "dimension"), str),
    "cost": float,
    **{"votes" if name == "value" else name: kind for name, kind in ESTIMATE_COLUMNS.items()},
    **dict.fromkeys(_FUNDING, float),
}


def vote_tables(scores: Scores) -> dict[str, pl.DataFrame]:
    voters = [
        (count.model, count.roster.kind, member)
        for count in scores.counts
        for member in count.roster.members
    ]
    return {
        "metrics": scores.metrics.table(),
        "votes": table(_VOTES, _votes(scores)),
        "ballots": table(_BALLOTS, _ballots(scores)),
        "voters": table(dict.fromkeys(("model", "team", "agent"), str), voters),
    }


def _votes(scores: Scores) -> Iterator[tuple[object, ...]]:
    for count in scores.counts:
        for project in scores.projects:
            yield (
                *(count.model, count.roster.kind),
                *(project.id, project.name, project.dimension, float(project.cost)),
                *estimate_cells(scores.of_project(count, "votes", project)),
                *(scores.of_project(count, metric, project).value for metric in _FUNDING),
            )


def _ballots(scores: Scores) -> Iterator[tuple[object, ...]]:
    def named(indexes: list[int]) -> str | None:
        return join_parts([scores.projects[index].id for index in indexes]) or None

    for cast in scores.cast.values():
        for seen in cast:
            picks, shown = named(picks_of(seen)), named((seen.detail or {})["shown"])
            yield seen.model, seen.agent, seen.draw, seen.status.value, picks, shown, seen.calls[0]
