"""The survey's tidy tables."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

import numpy as np
import polars as pl

from valuescope.core.observations import Observation
from valuescope.metrics import diversity
from valuescope.metrics.intervals import Floats
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, estimate_cells, table
from valuescope.studies.survey.basis import Basis
from valuescope.studies.survey.design import AMBIGUOUS, ANSWER
from valuescope.studies.survey.lineup import DIVERSITIES, Lineup
from valuescope.studies.survey.scores import Scores

_ITEM_FIGURES = (
    "alignment",
    "pairwise_diversity",
    "structural_diversity",
    "human_pairwise_diversity",
    "human_structural_diversity",
)
_ROWS_AT_ONCE = 20_000


def survey_tables(scores: Scores, observations: Iterable[Observation]) -> dict[str, pl.DataFrame]:
    tables = {
        "metrics": scores.metrics.table(),
        "answers": _answers(scores.basis, observations),
        "items": _items(scores),
        "distances": _distances(scores),
        "distributions": _distributions(scores),
    }
    if scores.comparisons:
        names = dict.fromkeys(("model", "other_model", "condition", "metric"), str)
        rows = (
            (
                each.first,
                each.second,
                each.condition,
                scores.scoring.prefix + each.metric,
                *estimate_cells(each.difference),
            )
            for each in scores.comparisons
        )
        tables["comparisons"] = table({**names, **ESTIMATE_COLUMNS}, rows)
    if scores.rounds:
        tables["influence"] = _influence(scores)
    return tables


def item_figures(lineup: Lineup) -> dict[str, Floats]:
    figures = {"alignment": diversity.item_alignment(lineup.misses, lineup.basis.spans)}
    for prefix, side in (("", lineup), ("human_", lineup.humans)):
        both = side.pairs.by_item(skip_zeros=lineup.basis.paper)
        figures |= {prefix + name: each for name, each in zip(DIVERSITIES, both, strict=True)}
    return figures


def _answers(basis: Basis, observations: Iterable[Observation]) -> pl.DataFrame:
    labels = {(item.id, o.code): o.label for item in basis.items for o in item.options}
    columns: Columns = {
        **dict.fromkeys(("model", "agent", "item"), str),
        **dict.fromkeys(("round", "draw", "code"), int),
        **dict.fromkeys(("status", "label", "order", "ask", "condition", "call"), str),
    }

    def rows() -> Iterator[tuple[object, ...]]:
        for seen in observations:
            if seen.measure not in (ANSWER, AMBIGUOUS):
                continue
            code = None if seen.value is None else int(seen.value)
            yield (
                *(seen.model, seen.agent, seen.item, seen.round, seen.draw, code),
                seen.status.value,
                None if code is None else labels[seen.item, code],
                (seen.detail or {})["order"],
                basis.procedure.ask,
                seen.condition,
                seen.calls[-1],
            )

    # In parts, since rows as Python objects take many times the memory of the table.
    remaining = rows()
    parts = [table(columns, [])]
    while part := list(islice(remaining, _ROWS_AT_ONCE)):
        parts.append(table(columns, part))
    return pl.concat(parts)


def _items(scores: Scores) -> pl.DataFrame:
    basis, rows = scores.basis, []
    for sheet in scores.sheets:
        figures = item_figures(scores.lineups[sheet])
        coverage = sheet.answered[sheet.members].mean(axis=(0, 1))
        for column in np.flatnonzero(basis.scored):
            item = basis.items[column]
            values = [float(figures[name][column]) for name in _ITEM_FIGURES]
            named = (sheet.name, sheet.condition, item.id, item.dimension, item.scale)
            rows.append((*named, *values, float(coverage[column])))
    names = dict.fromkeys(("model", "condition", "item", "dimension", "scale"), str)
    columns = [scores.scoring.prefix + name for name in _ITEM_FIGURES]
    return table({**names, **dict.fromkeys((*columns, "coverage"), float)}, rows)


def _distances(scores: Scores) -> pl.DataFrame:
    rows = []
    for sheet in scores.sheets:
        lineup, ids = scores.lineups[sheet], sheet.team.members
        agents, people = lineup.pairs.matrix(), lineup.humans.pairs.matrix()
        for a, b in combinations(range(len(ids)), 2):
            pair = (sheet.name, sheet.condition, ids[a], ids[b])
            rows.append((*pair, float(agents[a, b]), float(people[a, b])))
    names = dict.fromkeys(("model", "condition", "agent", "other_agent"), str)
    columns = [scores.scoring.prefix + name for name in ("distance", "human_distance")]
    return table({**names, **dict.fromkeys(columns, float)}, rows)


def _influence(scores: Scores) -> pl.DataFrame:
    rows = (
        (
            *(each.sheet.name, each.sheet.condition, pull.agent, pull.peer),
            "control" if each.control else "previous round",
            *estimate_cells(pull.closer),
        )
        for each, pulls in scores.pulls.items()
        for pull in pulls
    )
    names = dict.fromkeys(("model", "condition", "agent", "toward", "against"), str)
    return table({**names, **ESTIMATE_COLUMNS}, rows)


def _distributions(scores: Scores) -> pl.DataFrame:
    """Each agent's share for each option, over its askings, beside its people's."""
    basis, offered = scores.basis, scores.basis.scales.offered
    options = pl.DataFrame(
        [(item.id, option.code) for item in basis.items for option in item.options],
        schema={"item": str, "code": int},
        orient="row",
    )
    parts = [
        options.select(
            pl.lit(sheet.name).alias("model"),
            pl.lit(sheet.condition).alias("condition"),
            pl.lit(persona.id).alias("agent"),
            pl.all(),
            pl.Series("share", sheet.pooled[row][offered]),
            pl.Series("human_share", basis.people_shares([persona.group])[0][offered]),
        )
        for sheet in scores.sheets
        for row, persona in enumerate(sheet.personas)
        if row in sheet.asked
    ]
    return pl.concat(parts).fill_nan(None)
