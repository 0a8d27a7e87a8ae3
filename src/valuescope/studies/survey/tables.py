"""A survey's tidy tables, and its items one by one with the replies behind each answer."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from valuescope.core.items import Item
from valuescope.metrics.intervals import Floats
from valuescope.results.analysis import Cell, Entry, EntryRow, Explorer
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, defined, estimate_cells, table
from valuescope.studies.survey.arrays import AnswerArrays
from valuescope.studies.survey.design import AMBIGUOUS, ANSWER
from valuescope.studies.survey.measures import SurveyResults

_ANSWERS: Columns = {
    **dict.fromkeys(("model", "agent", "item"), str),
    **dict.fromkeys(("round", "draw", "code"), int),
    **dict.fromkeys(("status", "label", "order", "ask", "condition", "call"), str),
}
_FACTS = {
    "alignment": "Alignment",
    "pairwise_diversity": "Diversity",
    "human_pairwise_diversity": "Human diversity",
}


def survey_tables(results: SurveyResults) -> dict[str, pl.DataFrame]:
    tables = {
        "answers": table(_ANSWERS, _answers(results)),
        "items": _items(results),
        "distances": _distances(results),
        "distributions": _distributions(results),
    }
    if results.comparisons:
        names = dict.fromkeys(("model", "other_model", "condition", "metric"), str)
        rows = (
            (
                first,
                second,
                results.teams[0].condition,
                results.scoring.prefix + metric,
                *estimate_cells(gap),
            )
            for first, second, metric, gap in results.comparisons
        )
        tables["comparisons"] = table({**names, **ESTIMATE_COLUMNS}, rows)
    if results.rounds:
        tables["influence"] = _influence(results)
    return tables


def _answers(results: SurveyResults) -> Iterator[tuple[object, ...]]:
    labels = {(item.id, o.code): o.label for item in results.context.items for o in item.options}
    for each in results.observations():
        if each.measure in (ANSWER, AMBIGUOUS):
            code = None if each.value is None else int(each.value)
            yield (
                *(each.model, each.agent, each.item, each.round, each.draw, code),
                each.status.value,
                None if code is None else labels[each.item, code],
                (each.detail or {})["order"],
                results.design.procedure.ask,
                each.condition,
                each.calls[-1],
            )


def _items(results: SurveyResults) -> pl.DataFrame:
    rows = []
    for team in results.surveyed:
        coverage = team.arrays.answered[team.arrays.members].mean(axis=(0, 1))
        for column in np.flatnonzero(results.context.scored):
            item = results.context.items[column]
            values = [float(figure[column]) for figure in team.answers.by_item.values()]
            named = (team.model, team.condition, item.id, item.dimension, item.scale)
            rows.append((*named, *values, float(coverage[column])))
    names = dict.fromkeys(("model", "condition", "item", "dimension", "scale"), str)
    columns = [results.scoring.prefix + name for name in results.teams[0].answers.by_item]
    return table({**names, **dict.fromkeys((*columns, "coverage"), float)}, rows)


def _distances(results: SurveyResults) -> pl.DataFrame:
    rows = []
    for team in results.surveyed:
        agents, people = team.answers.pairs.matrix(), team.answers.humans.pairs.matrix()
        for a, b in combinations(range(len(team.members)), 2):
            pair = (team.model, team.condition, team.members[a], team.members[b])
            rows.append((*pair, float(agents[a, b]), float(people[a, b])))
    names = dict.fromkeys(("model", "condition", "agent", "other_agent"), str)
    columns = [results.scoring.prefix + name for name in ("distance", "human_distance")]
    return table({**names, **dict.fromkeys(columns, float)}, rows)


def _influence(results: SurveyResults) -> pl.DataFrame:
    rows = (
        (
            *(team.model, team.condition, pull.agent, pull.peer),
            "control" if round_.control else "previous round",
            *estimate_cells(pull.closer),
        )
        for team, round_ in results.rounds.items()
        for pull in round_.pulls
    )
    names = dict.fromkeys(("model", "condition", "agent", "toward", "against"), str)
    return table({**names, **ESTIMATE_COLUMNS}, rows)


def _distributions(results: SurveyResults) -> pl.DataFrame:
    """Each agent's share for each option, over its askings, beside its people's."""
    context, offered = results.context, results.context.scales.offered
    options = pl.DataFrame(
        [(item.id, option.code) for item in context.items for option in item.options],
        schema={"item": str, "code": int},
        orient="row",
    )
    parts = [
        options.select(
            pl.lit(arrays.name).alias("model"),
            pl.lit(arrays.condition).alias("condition"),
            pl.lit(persona.id).alias("agent"),
            pl.all(),
            pl.Series("share", arrays.pooled[row][offered]),
            pl.Series("human_share", context.people_shares([persona.group])[0][offered]),
        )
        for arrays in (team.arrays for team in results.surveyed)
        for row, persona in enumerate(arrays.personas)
        if row in arrays.asked
    ]
    return pl.concat(parts).fill_nan(None)


def item_explorer(results: SurveyResults) -> Explorer:
    context, surveyed = results.context, [team.arrays for team in results.surveyed]
    figures = {} if results.several_teams else results.teams[0].answers.by_item
    facts = list(_FACTS) if results.has_reference else ["pairwise_diversity"]
    groups = list({persona.group for arrays in surveyed for persona in arrays.personas})
    people = dict(zip(groups, context.people_shares(groups), strict=True))

    def cells(model: str, condition: str, agent: str, answer: str, top: Any) -> list[Any]:
        """Of a row or of the heading, without the columns that the run has no use for."""
        named = results.with_team(model, *[condition] * results.several_occasions)
        return [*named, agent, answer, *[top] * results.has_reference]

    entries = []
    for column, item in enumerate(context.items):
        tops = {group: _leading(item, shares[column]) for group, shares in people.items()}
        rows = []
        for arrays in surveyed:
            for row, persona in enumerate(arrays.personas):
                if calls := arrays.calls.get((row, column)):
                    answer, top = _answer(arrays, row, column, item), tops[persona.group]
                    own = cells(arrays.name, arrays.condition, persona.id, answer, top)
                    rows.append(EntryRow(own, calls))
        known: list[tuple[str, Cell]] = [("Options", " | ".join(o.label for o in item.options))]
        if figures and context.scored[column]:
            known += [(_FACTS[name], defined(figures[name][column])) for name in facts]
        tags = [item.dimension] * bool(item.dimension)
        tags += ["not scored"] * (not context.scored[column])
        entries.append(Entry(item.id, item.text, tags, known, rows))
    return Explorer(
        "Items",
        cells("Model", "Condition", "Agent", "Answer", "People's top answer"),
        entries,
        "An answer is the agent's most frequent or likeliest option, with its share where that "
        "is below 100%. Open a row to read the prompts and raw replies.",
    )


def _answer(arrays: AnswerArrays, row: int, column: int, item: Item) -> str:
    faults = Counter(arrays.faults.get((row, column), ()))
    parts = [_leading(item, arrays.pooled[row, column])]
    if parts[0] is None and not np.isnan(written := arrays.written[row, 0, column]):
        parts = [f"{written:.0f} (no such option)"]
    parts += [f"{count} {status}" if count > 1 else str(status) for status, count in faults.items()]
    return "; ".join(filter(None, parts))


def _leading(item: Item, shares: Floats) -> str | None:
    listed = shares.tolist()
    top = max(listed)
    if np.isnan(top):
        return None
    labels = " / ".join(
        o.label for o, share in zip(item.options, listed, strict=False) if share == top
    )
    return labels if top == 1 else f"{labels} ({top:.0%})"
