"""Every judged answer, as a table and as an explorer."""

import polars as pl

from valuescope.core.observations import Observation
from valuescope.results.analysis import Entry, EntryRow, Explorer
from valuescope.results.tables import Columns, table
from valuescope.studies.flow.design import SCORE
from valuescope.studies.flow.sheet import Sheet

_COLUMNS: Columns = {
    **dict.fromkeys(("model", "agent", "item"), str),
    **dict.fromkeys(("round", "draw"), int),
    "code": float,
    **dict.fromkeys(("status", "condition", "text"), str),
}
_MOST_ROWS = 40_000


def text_of(seen: Observation) -> str:
    return str((seen.detail or {}).get("text", ""))


def scores_table(sheet: Sheet) -> pl.DataFrame:
    """`code` is the score from 0 to 10, with negative questions already reversed."""
    rows = (
        (
            o.model,
            o.agent,
            o.item,
            o.round,
            o.draw,
            o.value,
            o.status.value,
            o.condition,
            text_of(o),
        )
        for o in sheet.observations
        if o.measure == SCORE
    )
    return table(_COLUMNS, rows)


def explorer(sheet: Sheet) -> Explorer:
    design = sheet.design
    scored = [seen for seen in sheet.observations if seen.measure == SCORE]
    rows: dict[str, list[EntryRow]] = {}
    for seen in scored[:_MOST_ROWS]:
        when = seen.condition.replace(";", ", ") + f", repeat {seen.draw}" * bool(seen.draw)
        score = str(seen.status) if seen.value is None else seen.value
        cells = (seen.model, when, seen.agent, text_of(seen), score)
        rows.setdefault(seen.item, []).append(EntryRow(cells, seen.calls))
    entries = [
        Entry(q.id, q.text, (q.value, q.polarity), rows=rows[q.id])
        for q in design.bank.questions
        if q.id in rows
    ]
    entries += [Entry(t.id, t.text, rows=rows[t.id]) for t in design.tasks if t.id in rows]
    caption = "A high score endorses the value." + (
        f" These are the first {_MOST_ROWS:,} answers; tables/answers.csv has all."
        * (len(scored) > _MOST_ROWS)
    )
    return Explorer("Answers", ("Model", "Condition", "Agent", "Answer", "Score"), entries, caption)
