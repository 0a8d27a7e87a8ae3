"""The debate's tidy tables."""

from collections.abc import Iterator

import polars as pl

from valuescope.core.observations import Observation
from valuescope.datasets.stories import LABELS
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, estimate_cells, table
from valuescope.studies.debate.design import FEEDBACK, MOVES, PICK, REFLECTION
from valuescope.studies.debate.scores import Scores
from valuescope.studies.debate.sheets import Deliberation

_ANSWERS: Columns = {
    **dict.fromkeys(("model", "agent", "item"), str),
    **dict.fromkeys(("round", "draw", "code"), int),
    **dict.fromkeys(("status", "condition", "stage", "label"), str),
}
_DECISIONS: Columns = {
    **dict.fromkeys(("model", "condition", "item", "country", "group", "gold", "label"), str),
    "correct": int,
    **dict.fromkeys(("status", "decided_by", "opening", "final"), str),
}
_COMPARISONS: Columns = {
    **dict.fromkeys(("model", "condition", "other_model", "other_condition", "metric"), str),
    **ESTIMATE_COLUMNS,
}
_ROWS_AT_ONCE = 20_000


class _Growing:
    """A table built in parts, since rows as tuples take many times the memory."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._parts: list[pl.DataFrame] = []
        self._rows: list[tuple[object, ...]] = []

    def add(self, *row: object) -> None:
        self._rows.append(row)
        if len(self._rows) == _ROWS_AT_ONCE:
            self._parts.append(table(self._columns, self._rows))
            self._rows = []

    def whole(self) -> pl.DataFrame:
        return pl.concat([*self._parts, table(self._columns, self._rows)])


class Tables:
    def __init__(self) -> None:
        self._answers, self._decisions = _Growing(_ANSWERS), _Growing(_DECISIONS)

    def enter(self, one: Deliberation) -> None:
        story, decision = one.story, one.decision
        for seen in one.speeches:
            if seen.measure not in (REFLECTION, FEEDBACK):
                code = None if seen.value is None else int(seen.value)
                self._answers.add(
                    *(seen.model, seen.agent, seen.item, seen.round, seen.draw, code),
                    *(seen.status.value, seen.condition, seen.measure, label_of(seen)),
                )
        opening, final, _ = one.path or (None, None, None)
        self._decisions.add(
            *(decision.model, decision.condition, story.id, story.country, story.group or None),
            *(story.label, label_of(decision), None if one.left_out else int(one.right(decision))),
            *(decision.status.value, one.by or None, opening, final),
        )

    def finished(self, scores: Scores) -> dict[str, pl.DataFrame]:
        return {
            "metrics": scores.metrics.table(),
            "answers": self._answers.whole(),
            "decisions": self._decisions.whole(),
            "comparisons": table(_COMPARISONS, _comparisons(scores)),
        }


def label_of(seen: Observation) -> str | None:
    """The label that was given, or the move that was picked."""
    if seen.value is None:
        return None
    return MOVES[int(seen.value)] if seen.measure == PICK else LABELS[int(seen.value)]


def _comparisons(scores: Scores) -> Iterator[tuple[object, ...]]:
    for sheet, other, accuracy, parity in scores.comparisons:
        names = (sheet.model, sheet.arm.condition, other.model, other.arm.condition)
        yield *names, "accuracy", *estimate_cells(accuracy)
        yield *names, "parity", *estimate_cells(parity)
