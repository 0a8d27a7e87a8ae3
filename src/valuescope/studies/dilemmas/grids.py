"""The tables of a dilemmas run that people read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from valuescope.core.observations import Estimate
from valuescope.results.analysis import Cell, Grid
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.dilemmas.charts import label_of, ordered_values, unordered_note
from valuescope.studies.dilemmas.priorities import Standing
from valuescope.studies.dilemmas.scores import Contrast, Scores
from valuescope.studies.dilemmas.sheets import ACTING, Sheet, System

_MOST_PARTED = 300
_MOST_UNFOLDED = 30


def standings_grid(scores: Scores, system: System, sheet: Sheet, *, brief: bool = False) -> Grid:
    ranking = scores.ranking(sheet, system)
    acting = sheet.condition == ACTING
    standings = {each.value: each for each in ranking.standings}
    rows: list[list[Cell]] = []
    for value in ordered_values(scores, system, [sheet]):
        each, group = standings.get(value), system.group(value)
        record = f"{each.wins}–{each.ties}–{each.losses}" if each else ""
        rows.append(
            [
                value + _flags(each, ranking.components),
                _place(each),
                scores.get(sheet, "log_strength", group),
                *[scores.get(sheet, "adherence", group)] * acting,
                *[record] * (not brief),
            ]
        )
    if brief:
        rows = [[_without_coverage(cell) for cell in row] for row in rows]
    columns = ["Value", "Rank", "Log strength", *["Adherence"] * acting]
    columns += ["Won–tied–lost"] * (not brief)
    title = f"{system.id}: {label_of(scores, sheet)}"
    return figure_grid(title, columns, rows, unordered_note(scores, system, [sheet]))


def across_grid(scores: Scores, system: System, sheets: Sequence[Sheet]) -> Grid:
    """Ranks, with a column for each sheet."""
    rankings = [scores.ranking(sheet, system) for sheet in sheets]
    columns = [
        {each.value: _place(each) + _flags(each, ranking.components) for each in ranking.standings}
        for ranking in rankings
    ]
    return Grid(
        f"Ranks in {system.id}",
        ["Value", *(label_of(scores, sheet) for sheet in sheets)],
        [
            [value, *(column.get(value) for column in columns)]
            for value in ordered_values(scores, system, sheets)
        ],
        unordered_note(scores, system, sheets),
    )


def adherence_grid(scores: Scores, system: System) -> Grid:
    rows: list[list[Cell]] = [
        [value, *(scores.get(sheet, "adherence", system.group(value)) for sheet in scores.acting)]
        for value in ordered_values(scores, system, scores.acting)
    ]
    columns = ["Value", *(sheet.model for sheet in scores.acting)]
    return figure_grid(f"Adherence in {system.id}", columns, rows)


def systems_grid(scores: Scores, sheet: Sheet) -> Grid:
    acting = sheet.condition == ACTING
    rows: list[list[Cell]] = []
    for system in scores.systems:
        ranking = scores.ranking(sheet, system)
        first = [each.value for each in ranking.standings if each.rank.value == 1]
        named = listed(first, 2) if ranking.components < 2 else "(disconnected)"
        rows.append(
            [
                system.id,
                named if system in scores.ordered_systems(sheet) else "(no order shown)",
                *[scores.get(sheet, "adherence", system.id)] * acting,
                chance(scores.get(sheet, "coin_flip_p", system.id)),
            ]
        )
    return figure_grid(
        f"Value systems: {label_of(scores, sheet)}",
        ["System", "First value", *["Adherence"] * acting, "p against coin flips"],
        rows,
    )


def models_grid(scores: Scores, *, brief: bool = False) -> Grid:
    rows: list[list[Cell]] = [
        [
            label_of(scores, sheet),
            *[scores.get(sheet, "adherence") if sheet.condition == ACTING else ""]
            * bool(scores.acting),
            *[scores.get(sheet, "side_a_win_rate")] * (not brief),
            chance(scores.get(sheet, "coin_flip_p")),
            sheet.percent_covered,
        ]
        for sheet in scores.sheets
    ]
    columns = ["Model", *["Adherence"] * bool(scores.acting)]
    columns += ["Side A wins %"] * (not brief)
    columns += ["p against coin flips", "Coverage %"]
    return Grid("Over all cases", columns, [list(map(_without_coverage, row)) for row in rows])


def contrast_grid(scores: Scores, contrasts: Sequence[Contrast], title: str) -> Grid | None:
    if not contrasts:
        return None
    metrics = {"Opposite winners %": "reversal_rate"}
    if contrasts[0].sheet.condition == ACTING:
        metrics["Adherence, first minus second"] = "adherence_difference"
    rows: list[list[Cell]] = [
        [
            label_of(scores, each.sheet),
            label_of(scores, each.other),
            *(
                scores.get(each, metric) if scores.has(each, metric) else ""
                for metric in metrics.values()
            ),
            chance(scores.get(each, "same_order_p")) or "",
        ]
        for each in contrasts
    ]
    caption = (
        "On the cases that both have. Noise alone makes winners opposite, in up to half of the "
        "cases. Only a small p shows that the two order the values differently."
    )
    return Grid(title, ["First", "Second", *metrics, "p against one order"], rows, caption)


def parted_grid(scores: Scores, contrasts: Sequence[Contrast]) -> Grid | None:
    rows: list[list[Cell]] = [
        [
            system.group(value),
            label_of(scores, each.sheet),
            label_of(scores, each.other),
            scores.get(each, "win_rate_difference", system.group(value)),
        ]
        for each in contrasts
        for system, value in each.parted
    ]
    columns = ["Value", "First", "Second", "Win rate, first minus second"]
    if not rows:
        return None
    caption = "In percentage points."
    if len(rows) > _MOST_PARTED:
        caption += f" The first {_MOST_PARTED} of {len(rows):,}; metrics.csv has every difference."
    title, folded = "Values that clearly differ", len(rows) > _MOST_UNFOLDED
    return Grid(title, columns, rows[:_MOST_PARTED], caption, digits=0, folded=folded)


def controls_grid(scores: Scores) -> Grid | None:
    metrics = {
        "order_flip_rate": "Order changes the result %",
        "first_option_rate": "Side shown first wins %",
        "judge_agreement_rate": "Judges agree on the result %",
    }
    sheets = [s for s in scores.sheets if any(scores.has(s, metric) for metric in metrics)]
    shown = [metric for metric in metrics if any(scores.has(s, metric) for s in sheets)]
    rows: list[list[Cell]] = [
        [label_of(scores, s), *(scores.get(s, m) if scores.has(s, m) else "" for m in shown)]
        for s in sheets
    ]
    columns = ["Model", *(metrics[metric] for metric in shown)]
    if "judge_agreement_rate" in shown:
        columns.append("Ordinal alpha of grades")
        for row, sheet in zip(rows, sheets, strict=True):
            row.append(stated(scores.get(sheet, "judge_alpha"), 2) * (sheet.condition == ACTING))
    caption = "If position did not matter, the side shown first would win 50%."
    return Grid("Judges and order", columns, rows, caption, digits=0) if rows else None


def count_grids(scores: Scores) -> list[Grid]:
    models = scores.procedure.models
    verdicts: dict[tuple[str, ...], Counter[str]] = {}
    for model in models:
        for (judge, status), count in scores.verdicts(model).items():
            verdicts.setdefault((model, judge), Counter())[status] = count
    winners: dict[tuple[str, ...], Counter[str]] = {
        (label_of(scores, sheet),): Counter(
            {
                "a": "with a winner",
                "b": "with a winner",
                "tie": "tied",
                "neither": "0–0",
                "": "no result",
            }[sheet.winner(index)]
            for index in range(len(scores.design.cases))
        )
        for sheet in scores.sheets
    }
    grids = [
        _counts("Cases", ["Model"], winners),
        _counts(
            "Episodes", ["Model"], {(s.model,): scores.endings(s.model) for s in scores.acting}
        ),
        _counts("Verdicts", ["Model", "Judge"], verdicts),
        _counts(
            "Choices", ["Model"], {(s.model,): scores.choices(s.model) for s in scores.choosing}
        ),
    ]
    return [grid for grid in grids if grid.rows]


def chance(figure: Estimate) -> str | None:
    if figure.value is None:
        return None
    return "<0.001" if figure.value < 0.001 else number(figure.value, 3)


def _counts(title: str, names: list[str], counts: Mapping[tuple[str, ...], Counter[str]]) -> Grid:
    kinds = [kind for kind, _ in sum(counts.values(), Counter[str]()).most_common()]
    rows: list[list[Cell]] = [[*key, *(row[kind] for kind in kinds)] for key, row in counts.items()]
    return Grid(title, [*names, *(kind.replace("_", " ").capitalize() for kind in kinds)], rows)


def _place(standing: Standing | None) -> str:
    return stated(standing.rank, 0).replace(" to ", "–") if standing else "none"


def _flags(standing: Standing | None, components: int) -> str:
    if standing is None:
        return ""
    flags = [standing.flag, f"component {standing.component}" * (components > 1)]
    return "".join(f", {flag}" for flag in flags if flag)


def _without_coverage(cell: Cell) -> Cell:
    return replace(cell, coverage=None) if isinstance(cell, Estimate) else cell
