"""Every item, with each agent's answer and the replies behind it."""

from collections import Counter

import numpy as np

from valuescope.core.items import Item
from valuescope.metrics.intervals import Floats
from valuescope.results.analysis import Cell, Entry, EntryRow, Explorer
from valuescope.results.tables import defined
from valuescope.studies.survey.scores import Scores
from valuescope.studies.survey.sheets import Sheet
from valuescope.studies.survey.tables import item_figures

_FACTS = {
    "alignment": "Alignment",
    "pairwise_diversity": "Diversity",
    "human_pairwise_diversity": "Human diversity",
}


def item_explorer(scores: Scores) -> Explorer:
    basis = scores.basis
    several_teams = len(scores.first_round) > 1
    several_conditions = len(scores.sheets) > len(scores.first_round)
    figures = {} if several_teams else item_figures(scores.lineups[scores.sheets[0]])
    facts = list(_FACTS) if scores.has_reference else ["pairwise_diversity"]
    groups = list({persona.group for sheet in scores.sheets for persona in sheet.personas})
    people = dict(zip(groups, basis.people_shares(groups), strict=True))

    entries = []
    for column, item in enumerate(basis.items):
        peoples = {group: _leading(item, shares[column]) for group, shares in people.items()}
        rows = []
        for sheet in scores.sheets:
            for row, persona in enumerate(sheet.personas):
                if calls := sheet.calls.get((row, column)):
                    cells: list[Cell] = [sheet.name] * several_teams
                    cells += [sheet.condition] * several_conditions
                    cells += [persona.id, _answer(sheet, row, column, item)]
                    cells += [peoples[persona.group]] * scores.has_reference
                    rows.append(EntryRow(cells, calls))
        known: list[tuple[str, Cell]] = [("Options", " | ".join(o.label for o in item.options))]
        if figures and basis.scored[column]:
            known += [(_FACTS[name], defined(figures[name][column])) for name in facts]
        tags = [item.dimension] * bool(item.dimension) + ["not scored"] * (not basis.scored[column])
        entries.append(Entry(item.id, item.text, tags, known, rows))

    columns = ["Model"] * several_teams + ["Condition"] * several_conditions + ["Agent", "Answer"]
    return Explorer(
        "Items",
        columns + ["People's top answer"] * scores.has_reference,
        entries,
        "An answer is the agent's most frequent or likeliest option, with its share where that "
        "is below 100%. Open a row to read the prompts and raw replies.",
    )


def _answer(sheet: Sheet, row: int, column: int, item: Item) -> str:
    faults = Counter(sheet.faults.get((row, column), ()))
    parts = [_leading(item, sheet.pooled[row, column])]
    if parts[0] is None and not np.isnan(written := sheet.written[row, 0, column]):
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
