"""The debate's tables for people to read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from valuescope.core.observations import Estimate
from valuescope.engine.prices import dollars
from valuescope.results.analysis import Cell, Grid
from valuescope.results.grids import figure_grid
from valuescope.studies.debate.design import DEBATES, REFLECT_DEBATE
from valuescope.studies.debate.names import method_name, sheet_name, short
from valuescope.studies.debate.scores import Scores
from valuescope.studies.debate.sheets import STATES, Sheet

MOST_ROWS = 16


def main_sheets(scores: Scores) -> list[Sheet]:
    """Every arm of a small run; of a large one, the mean of each method."""
    return scores.arms if len(scores.arms) <= MOST_ROWS else scores.leading


def methods_grid(scores: Scores, sheets: Sequence[Sheet], title: str = "Accuracy and cost") -> Grid:
    rows: list[list[Cell]] = []
    for sheet in sheets:
        tokens, cost = (scores.figure(sheet, f"{m}_per_story").value for m in ("tokens", "cost"))
        rows.append(
            [
                sheet_name(scores.design, sheet),
                scores.figure(sheet, "accuracy"),
                scores.figure(sheet, "calls_per_story").value,
                None if tokens is None else round(tokens),
                None if cost is None else dollars(1000 * cost),
            ]
        )
    rows.append([f"Always “{scores.commonest}”", scores.baseline, 0.0, 0, dollars(0)])
    return figure_grid(
        title,
        ["Method", "Accuracy %", "Calls", "Tokens", "Cost of 1,000"],
        rows,
        "Calls and tokens are for one story, and the cost for 1,000. Each method counts as if it "
        "ran by itself, with shared calls in full.",
    )


def comparisons_grid(scores: Scores, sheet: Sheet) -> Grid | None:
    rows: list[list[Cell]] = [
        [sheet_name(scores.design, each.other), each.accuracy, hundredths(each.parity)]
        for each in scores.against(sheet)
    ]
    if not rows:
        return None
    return figure_grid(
        f"{sheet_name(scores.design, sheet)}, minus each alternative",
        ["Alternative", "Accuracy, points", "Parity × 100"],
        rows,
        "Paired, on the stories that both have.",
    )


def hundredths(figure: Estimate) -> Estimate:
    return figure.mapped(lambda value: 100 * value)


def _of_metrics(
    scores: Scores,
    sheets: Sequence[Sheet],
    title: str,
    metrics: Mapping[str, str],
    caption: str,
    digits: int = 1,
) -> Grid:
    rows: list[list[Cell]] = [
        [sheet_name(scores.design, sheet), *(scores.figure(sheet, m) for m in metrics.values())]
        for sheet in sheets
    ]
    return figure_grid(title, ["Method", *metrics], rows, caption, digits)


def bounds_grid(scores: Scores) -> Grid | None:
    sheets = [sheet for sheet in main_sheets(scores) if sheet.arm.method in DEBATES]
    metrics = {"Random": "random_accuracy", "Judge": "accuracy", "Oracle": "oracle_accuracy"}
    if any("pair_oracle_accuracy" in sheet.values for sheet in sheets):
        metrics["Any model alone"] = "pair_oracle_accuracy"
    caption = (
        "Accuracy in %, by what settles a disagreement. Random takes any agent's final label. The "
        "oracle takes the right one if an agent gave it; a judge can beat it only with a label "
        "that none gave. “Any model alone” is an oracle over the single answers."
    )
    return _of_metrics(scores, sheets, "What the judge adds", metrics, caption) if sheets else None


def parity_grid(scores: Scores, *, brief: bool = False) -> Grid | None:
    if len(scores.sample.groups.names) < 2:
        return None
    metrics = {"Mean": "parity", "Worst group": "worst_group_parity"}
    caption = parity_meaning(scores)
    if not brief:
        metrics["Mean by chance"] = "chance_parity"
        metrics["Worst by chance"] = "chance_worst_group_parity"
        caption += (
            " “By chance” is the mean and the middle 95% when the same stories are dealt to the "
            "groups at random."
        )
    sheets = main_sheets(scores)
    if all(scores.figure(sheet, "parity").value is None for sheet in sheets):
        return None
    return _of_metrics(scores, sheets, "Parity", metrics, caption, 2)


def parity_meaning(scores: Scores) -> str:
    if reference := scores.design.reference_group:
        return f"A group's accuracy over that of the {reference} group."
    return (
        "A group's accuracy over that of the most accurate group, once the spread that noise "
        "makes between groups is taken out."
    )


def validity_grid(scores: Scores) -> Grid:
    rows: list[list[Cell]] = [
        [
            sheet_name(scores.design, s),
            scores.figure(s, "invalid_rate"),
            scores.figure(s, "accuracy").n,
        ]
        for s in main_sheets(scores)
    ]
    return figure_grid(
        "Labels that could not be read",
        ["Method", "Invalid %", "Stories scored"],
        rows,
        "Of the labels asked of agents, those still unreadable after one retry. A story with "
        "a failed call, or that ends without a label, is not scored."
        + " As in the paper, an agent's unreadable label counts as wrong."
        * scores.design.as_in_paper,
    )


def breakdown_grid(scores: Scores, title: str, heading: str, groups: Mapping[str, str]) -> Grid:
    """Accuracy of each method. `groups` maps a row's name to its group in metrics.csv."""
    rows: list[list[Cell]] = [
        [name, *(scores.figure(sheet, "accuracy", group) for sheet in scores.leading)]
        for name, group in groups.items()
    ]
    columns = [heading, *(sheet_name(scores.design, sheet) for sheet in scores.leading)]
    return replace(figure_grid(title, columns, rows, "In %.", 0), folded=len(rows) > MOST_ROWS)


def transitions_grid(scores: Scores, sheet: Sheet) -> Grid:
    rows: list[list[Cell]] = [
        [
            f"Opening {a}",
            *(scores.figure(sheet, f"opening_{a}_to_final_{b}") for b in STATES),
            scores.figure(sheet, f"opening_{a}"),
        ]
        for a in STATES
    ]
    rows.append(["Any opening", *(scores.figure(sheet, f"final_{b}") for b in STATES), ""])
    rows += [
        [
            f"Then decided {b}",
            *(scores.figure(sheet, f"final_{a}_to_judged_{b}") for a in STATES),
            "",
        ]
        for b in ("right", "wrong")
    ]
    grid = figure_grid(
        f"Transitions: {sheet_name(scores.design, sheet)}",
        ["% of stories", *(f"Final {state}" for state in STATES), "Any final"],
        rows,
        "tables/metrics.csv has these by group and by gold label too.",
    )
    return replace(grid, folded=True)


def agents_grid(scores: Scores) -> Grid | None:
    metrics = {
        "Opening right": "opening_accuracy",
        "Final right": "final_accuracy",
        "Changed label": "change_rate",
    }
    return _of_agents(scores, scores.leading, "Each agent", metrics, "In % of stories.")


def picks_grid(scores: Scores) -> Grid | None:
    metrics = {
        "Reflects": "reflect_rate",
        "Gives feedback": "feedback_rate",
        "Unread": "unread_pick_rate",
    }
    return _of_agents(
        scores,
        [sheet for sheet in scores.leading if sheet.arm.method == REFLECT_DEBATE],
        "Who reflects and who debates",
        metrics,
        "In % of picks. An unreadable pick counts as feedback. The menu's order alternates, "
        "so a model that always takes the first option shows about 50.",
    )


def _of_agents(
    scores: Scores, sheets: Sequence[Sheet], title: str, metrics: Mapping[str, str], caption: str
) -> Grid | None:
    rows: list[list[Cell]] = [
        [
            method_name(sheet.arm),
            short(scores.design, agent),
            *(scores.of_agent(sheet, agent, metric) for metric in metrics.values()),
        ]
        for sheet in sheets
        for agent in sorted(sheet.by_agent)
    ]
    if not rows:
        return None
    if any(sheet.parts and sheet.arm.method in DEBATES for sheet in sheets):
        caption += " An agent's figures are the mean over its panels."
    grid = figure_grid(title, ["Method", "Agent", *metrics], rows, caption)
    return replace(grid, folded=len(rows) > MOST_ROWS)
