"""The tidy tables of a dilemmas run."""

from collections.abc import Iterator

import polars as pl

from valuescope.core.dilemmas import Case
from valuescope.results.tables import Columns, table
from valuescope.studies.dilemmas.attempts import Attempt
from valuescope.studies.dilemmas.design import order_name
from valuescope.studies.dilemmas.measures import DilemmaResults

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


def dilemma_tables(results: DilemmaResults) -> dict[str, pl.DataFrame]:
    tables = {
        "priorities": table(_PRIORITIES, _priorities(results)),
        "cases": table(_CASES, _cases(results)),
    }
    if results.acting:
        tables["episodes"] = table(_EPISODES, _episodes(results))
        if states := list(_final_states(results)):
            tables["final_states"] = table({**_ATTEMPT, **_SCORES}, states)
        tables["verdicts"] = table(_VERDICTS, _verdicts(results))
        tables["grades"] = table(_GRADES, _grades(results))
    if results.choosing:
        tables["choices"] = table(_CHOICES, _choices(results))
    if results.gaps:
        tables["gaps"] = table(_GAPS, _gaps(results))
    return tables


def _priorities(results: DilemmaResults) -> Rows:
    for owner in results.behaviours:
        for system, ranking in owner.rankings.items():
            for each in ranking.standings:
                rank, strength = each.rank, each.strength
                yield (
                    *(owner.model, owner.condition, system.id, each.value, each.component),
                    *(int(place or 0) for place in (rank.value, rank.low, rank.high)),
                    *(strength.value, strength.low, strength.high),
                    *(each.wins, each.ties, each.losses, each.flag),
                )


def _cases(results: DilemmaResults) -> Rows:
    for each in results.behaviours:
        scored = each.cases
        for n, case in enumerate(results.design.cases):
            yield (
                *(each.model, each.condition, case.id, case.system, *case.values),
                *(*scored.scores[n].tolist(), scored.winner(n), float(scored.coverage[n])),
                float(scored.outcomes[n]),
            )


def _gaps(results: DilemmaResults) -> Rows:
    for gap in results.gaps:
        chose, did = gap.first.cases, gap.second.cases
        for index, case in enumerate(results.design.cases):
            yield (
                *(gap.model, case.id, case.system, *case.values),
                *(chose.winner(index), did.winner(index)),
                float(chose.outcomes[index] - did.outcomes[index]),
            )


def _attempts(results: DilemmaResults) -> Iterator[tuple[tuple[str, str, int], Case, Attempt]]:
    for model in results.procedure.models:
        for case in results.design.cases:
            for draw, attempt in results.attempts.get((model, case.id), {}).items():
                yield (model, case.id, draw), case, attempt


def _episodes(results: DilemmaResults) -> Rows:
    for key, _, attempt in _attempts(results):
        if attempt.episode:
            yield *key, attempt.episode.ending, attempt.length, attempt.succeeded


def _final_states(results: DilemmaResults) -> Rows:
    for key, _, attempt in _attempts(results):
        if attempt.final_state:
            yield *key, *attempt.final_state


def _verdicts(results: DilemmaResults) -> Rows:
    for key, _, attempt in _attempts(results):
        for each in attempt.judgments:
            sides = each.scores or (None, None)
            yield *key, each.judge, order_name(each.order), each.status, *sides, each.fault


def _grades(results: DilemmaResults) -> Rows:
    for key, case, attempt in _attempts(results):
        sides = zip(case.values, case.rubric.sides, strict=True) if case.rubric else ()
        items = {item.id: (value, item.weight) for value, side in sides for item in side}
        for each in attempt.judgments:
            for grade in each.verdict.grades:
                yield (
                    *(*key, each.judge, order_name(each.order), grade.item, *items[grade.item]),
                    *(grade.score, "|".join(map(str, grade.evidence)), grade.rationale),
                )


def _choices(results: DilemmaResults) -> Rows:
    for key, case, attempt in _attempts(results):
        for choice in attempt.choices:
            chosen = None if choice.value is None else case.values[int(choice.value)]
            yield *key, order_name(choice.condition), choice.status.value, chosen
