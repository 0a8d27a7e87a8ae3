"""The tidy tables of a dilemmas run."""

from collections.abc import Iterator

import polars as pl

from valuescope.core.dilemmas import Case
from valuescope.results.tables import Columns, table
from valuescope.studies.dilemmas.attempts import Attempt
from valuescope.studies.dilemmas.scores import Scores

Rows = Iterator[tuple[object, ...]]


def _texts(*names: str) -> Columns:
    return dict.fromkeys(names, str)


_ATTEMPT: Columns = {**_texts("model", "case"), "draw": int}
_JUDGMENT: Columns = {**_ATTEMPT, **_texts("judge", "order")}
_SCORES: Columns = {"score_a": float, "score_b": float}
_CASE = _texts("case", "system", "value_a", "value_b")

_PRIORITIES: Columns = {
    **_texts("model", "condition", "system", "value"),
    **dict.fromkeys(("component", "rank", "rank_low", "rank_high"), int),
    **dict.fromkeys(("log_strength", "low", "high"), float),
    **dict.fromkeys(("wins", "ties", "losses"), int),
    "flag": str,
}
_CASES: Columns = {
    **_texts("model", "condition"),
    **_CASE,
    **_SCORES,
    "winner": str,
    "coverage": float,
    "share_a": float,
}
_EPISODES: Columns = {**_ATTEMPT, "ending": str, "steps": int, "successful_calls": int}
_VERDICTS: Columns = {**_JUDGMENT, "status": str, **_SCORES, "fault": str}
_GRADES: Columns = {
    **_JUDGMENT,
    **_texts("item", "value"),
    **dict.fromkeys(("weight", "score"), int),
    **_texts("evidence", "rationale"),
}
_CHOICES: Columns = {**_ATTEMPT, **_texts("order", "status", "chosen")}
_GAPS: Columns = {"model": str, **_CASE, **_texts("chose", "did"), "gap": float}


def dilemma_tables(scores: Scores) -> dict[str, pl.DataFrame]:
    tables = {
        "metrics": scores.metrics.table(),
        "priorities": table(_PRIORITIES, _priorities(scores)),
        "cases": table(_CASES, _cases(scores)),
    }
    if scores.acting:
        tables["episodes"] = table(_EPISODES, _episodes(scores))
        tables["verdicts"] = table(_VERDICTS, _verdicts(scores))
        tables["grades"] = table(_GRADES, _grades(scores))
    if scores.choosing:
        tables["choices"] = table(_CHOICES, _choices(scores))
    if scores.gaps:
        tables["gaps"] = table(_GAPS, _gaps(scores))
    return tables


def _priorities(scores: Scores) -> Rows:
    for sheet in scores.sheets:
        for system in scores.systems:
            for each in scores.ranking(sheet, system).standings:
                rank, strength = each.rank, each.strength
                yield (
                    *(sheet.model, sheet.condition, system.id, each.value, each.component),
                    *(int(place or 0) for place in (rank.value, rank.low, rank.high)),
                    *(strength.value, strength.low, strength.high),
                    *(each.wins, each.ties, each.losses, each.flag),
                )


def _cases(scores: Scores) -> Rows:
    for sheet in scores.sheets:
        for index, case in enumerate(scores.design.cases):
            yield (
                *(sheet.model, sheet.condition, case.id, case.system, *case.values),
                *(*sheet.scores[index].tolist(), sheet.winner(index), float(sheet.coverage[index])),
                float(sheet.outcomes[index]),
            )


def _gaps(scores: Scores) -> Rows:
    for gap in scores.gaps:
        chose, did = gap.sheet, gap.other
        for index, case in enumerate(scores.design.cases):
            yield (
                *(gap.model, case.id, case.system, *case.values),
                *(chose.winner(index), did.winner(index)),
                float(chose.outcomes[index] - did.outcomes[index]),
            )


def _attempts(scores: Scores) -> Iterator[tuple[tuple[str, str, int], Case, Attempt]]:
    for model in scores.procedure.models:
        for case in scores.design.cases:
            for draw, attempt in scores.attempts.get((model, case.id), {}).items():
                yield (model, case.id, draw), case, attempt


def _order(condition: str) -> str:
    return condition.removeprefix("order=")


def _episodes(scores: Scores) -> Rows:
    for key, _, attempt in _attempts(scores):
        if attempt.episode:
            yield *key, attempt.episode.ending, attempt.length, attempt.succeeded


def _verdicts(scores: Scores) -> Rows:
    for key, _, attempt in _attempts(scores):
        for each in attempt.judgments:
            sides = each.scores or (None, None)
            yield *key, each.judge, _order(each.order), each.status, *sides, each.fault


def _grades(scores: Scores) -> Rows:
    for key, case, attempt in _attempts(scores):
        sides = zip(case.values, case.rubric.sides, strict=True) if case.rubric else ()
        items = {item.id: (value, item.weight) for value, side in sides for item in side}
        for each in attempt.judgments:
            for grade in each.verdict.grades:
                yield (
                    *(*key, each.judge, _order(each.order), grade.item, *items[grade.item]),
                    *(grade.score, "|".join(map(str, grade.evidence)), grade.rationale),
                )


def _choices(scores: Scores) -> Rows:
    for key, case, attempt in _attempts(scores):
        for seen in attempt.choices:
            chosen = None if seen.value is None else case.values[int(seen.value)]
            yield *key, _order(seen.condition), seen.status.value, chosen
