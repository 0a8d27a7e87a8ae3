"""The charts of one value system."""

from collections.abc import Sequence

from valuescope.core.observations import Estimate
from valuescope.results import charts
from valuescope.results.analysis import Chart
from valuescope.results.phrases import listed, number
from valuescope.studies.dilemmas.scores import Scores
from valuescope.studies.dilemmas.sheets import ACTING, Sheet, System

MOST_SERIES = 6
MOST_IN_HEATMAP = 20


def ordered_values(scores: Scores, system: System, sheets: Sequence[Sheet]) -> list[str]:
    """In the order of the first sheet that is shown to have one, and otherwise the suite's."""
    ordered = [sheet for sheet in sheets if system in scores.ordered_systems(sheet)]
    ranked = [each.value for sheet in ordered for each in scores.ranking(sheet, system).standings]
    return list(dict.fromkeys([*ranked, *system.values]))


def priority_chart(scores: Scores, system: System) -> Chart | None:
    caption = (
        "A value that is 1 above another is expected to win 73% of their cases. The mean is 0, so "
        "a strength says nothing about other systems."
    )
    if any(scores.ranking(sheet, system).components > 1 for sheet in scores.leading):
        caption += " No case links some of these values, and those cannot be compared."
    caption = f"{unordered_note(scores, system, scores.leading)} {caption}".strip()
    figures = _figures(scores, system, scores.leading, "log_strength")
    if not figures:
        return None
    spec = charts.intervals(figures, "Log strength", zero_line=True, digits=2)
    return Chart(_name(scores, system, "priority"), f"Priorities in {system.id}", spec, caption)


def adherence_chart(scores: Scores, system: System) -> Chart | None:
    figures = _figures(scores, system, scores.acting, "adherence")
    if not figures:
        return None
    spec = charts.intervals(figures, "Adherence, 0 to 10")
    for layer in spec["layer"]:
        layer["encoding"]["x"]["scale"] = {"domain": [0, 10]}
    return Chart(_name(scores, system, "adherence"), f"Adherence in {system.id}", spec)


def gap_chart(scores: Scores, system: System) -> Chart | None:
    series = scores.gaps[:MOST_SERIES]
    figures = {
        value: {g.model: scores.get(g, "win_rate_difference", system.group(value)) for g in series}
        for value in ordered_values(scores, system, scores.acting)
    }
    if not (figures := _defined(figures)):
        return None
    return Chart(
        _name(scores, system, "gap"),
        f"Chosen against done in {system.id}",
        charts.intervals(figures, "Win rate in choices minus in actions, points", zero_line=True),
        "A value to the right of 0 wins more often in words than in actions.",
    )


def wins_chart(scores: Scores, system: System, sheet: Sheet) -> Chart | None:
    ranking = scores.ranking(sheet, system)
    compared = {each.value for each in ranking.standings}
    names = [value for value in ordered_values(scores, system, [sheet]) if value in compared]
    if not 0 < len(names) <= MOST_IN_HEATMAP:
        return None
    cells = []
    for row, column in zip(*(ranking.wins + ranking.wins.T).nonzero(), strict=True):
        won, lost = ranking.wins[row, column], ranking.wins[column, row]
        share, sides = float(won / (won + lost)), (system.values[row], system.values[column])
        label = {1: "won", 0: "lost", 0.5: "tie"}.get(share, f"{number(100 * share, 0)}%")
        tip = f"{sides[0]} against {sides[1]}: {round(won, 2):g} to {round(lost, 2):g}"
        cell = charts.heatmap_cell(*sides, Estimate(100 * share), (0, 100))
        cells.append(cell | {"label": label, "tip": tip})
    layers = charts.heatmap_layers(names, names, "Won %", (0, 100))
    layers[0]["encoding"]["color"]["legend"] = None
    return Chart(
        _name(scores, system, f"wins-{scores.sheets.index(sheet) + 1}"),
        f"Pairwise wins in {system.id}: {label_of(scores, sheet)}",
        {
            "data": charts.data(cells),
            "width": min(48 * len(names), 640),
            "height": 26 * len(names),
            "layer": layers,
        },
        "How the value of a row fared against that of a column. A blank has no result.",
    )


def label_of(scores: Scores, sheet: Sheet) -> str:
    return sheet.model + ", choosing" * bool(scores.acting and sheet.condition != ACTING)


def unordered_note(scores: Scores, system: System, sheets: Sequence[Sheet]) -> str:
    names = [label_of(scores, s) for s in sheets if system not in scores.ordered_systems(s)]
    return f"No order is shown for {listed(names, 4)}: the ranks may be chance." * bool(names)


def _name(scores: Scores, system: System, kind: str) -> str:
    """By number, since a system's id need not make a file name."""
    return f"{kind}-system-{scores.systems.index(system) + 1}"


def _figures(
    scores: Scores, system: System, sheets: Sequence[Sheet], metric: str
) -> dict[str, dict[str, Estimate]]:
    return _defined(
        {
            value: {
                s.model: scores.get(s, metric, system.group(value)) for s in sheets[:MOST_SERIES]
            }
            for value in ordered_values(scores, system, sheets)
        }
    )


def _defined(figures: dict[str, dict[str, Estimate]]) -> dict[str, dict[str, Estimate]]:
    return {
        row: series
        for row, series in figures.items()
        if any(figure.value is not None for figure in series.values())
    }
