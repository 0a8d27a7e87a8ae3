"""The survey's tables for people to read."""

from collections.abc import Mapping

from valuescope.core.observations import Status
from valuescope.results.analysis import Cell, Grid
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import number
from valuescope.studies.survey.findings import clear_priorities
from valuescope.studies.survey.scores import HUMANS, Scores, baseline_model
from valuescope.studies.survey.scoring import BASELINES

_MOST_AGENT_COLUMNS = 8
_VALUES_NAMED = 2

HEADLINE_LABELS = {
    "alignment": "Alignment",
    "pairwise_diversity": "Pairwise diversity",
    "structural_diversity": "Structural diversity",
}


def team_grid(
    scores: Scores, title: str, metrics: Mapping[str, str], caption: str = "", digits: int = 1
) -> Grid | None:
    """The given metrics for each team, then for people and baselines, without empty columns."""
    teams = {
        sheet.name: {metric: scores.figure(sheet, metric) for metric in metrics}
        for sheet in scores.first_round
    }
    shown = [m for m in metrics if any(figures[m].value is not None for figures in teams.values())]
    if not shown:
        return None
    rows: list[list[Cell]] = [[label, *(each[m] for m in shown)] for label, each in teams.items()]
    references = {"People": HUMANS, **{BASELINES[n]: baseline_model(n) for n in scores.baselines}}
    for label, model in references.items():
        figures = [scores.reference_figure(model, metric) for metric in shown]
        if any(figure.value is not None for figure in figures):
            rows.append([label, *("" if figure.value is None else figure for figure in figures)])
    return figure_grid(
        title, ["Team", *(metrics[metric] for metric in shown)], rows, caption, digits
    )


def _scale(scores: Scores) -> str:
    kind = (
        "Mean answers, with noise taken out"
        if scores.scoring.removes_noise
        else "The paper's figures, noise included"
    )
    return f"{kind}. From 0 to 100, with 95% intervals over items."


def headline_grid(scores: Scores) -> Grid | None:
    return team_grid(scores, "Alignment and diversity", HEADLINE_LABELS, _scale(scores))


def brief_grid(scores: Scores) -> Grid | None:
    """The headline figures, narrow enough for a terminal."""
    if len(scores.first_round) > 1:
        return team_grid(scores, "Teams", dict(list(HEADLINE_LABELS.items())[:2]), _scale(scores))
    sheet, humans = scores.sheets[0], scores.humans.all_referenced
    if all(scores.figure(sheet, metric).value is None for metric in HEADLINE_LABELS):
        return None
    rows: list[list[Cell]] = []
    for metric, label in HEADLINE_LABELS.items():
        if metric != "alignment":
            people = [scores.figure(sheet, f"human_{metric}")] * humans
            rows.append([label, scores.figure(sheet, metric), *people])
        elif scores.has_reference:
            rows.append([label, scores.figure(sheet, metric), *[""] * humans])
    return figure_grid("The team", ["Figure", "Agents", *["People"] * humans], rows, _scale(scores))


def agent_grid(scores: Scores) -> Grid | None:
    if not scores.has_reference:
        return None
    members = scores.sheets[0].team.members
    if len(scores.first_round) > 1 and len(members) <= _MOST_AGENT_COLUMNS:
        by_team: list[list[Cell]] = [
            [sheet.name, *(scores.figure(sheet, "alignment", agent) for agent in members)]
            for sheet in scores.first_round
        ]
        return figure_grid("Alignment by agent", ["Team", *members], by_team)
    metrics = {"alignment": "Alignment"}
    metrics |= {"variance_ratio": "Variance ratio"} if scores.scoring.removes_noise else {}
    several = len(scores.first_round) > 1
    rows: list[list[Cell]] = [
        [*[sheet.name] * several, agent, *(scores.figure(sheet, m, agent) for m in metrics)]
        for sheet in scores.first_round
        for agent in members
    ]
    return figure_grid(
        "Alignment by agent", [*["Team"] * several, "Agent", *metrics.values()], rows
    )


def ranking_grid(scores: Scores) -> Grid:
    """The values that each agent is shown to put above and below its own mean."""
    several = len(scores.first_round) > 1
    agents = [(sheet, agent) for sheet in scores.first_round for agent in sheet.team.members]
    rows: list[list[Cell]] = []
    for sheet, agent in agents:
        found, *sides = clear_priorities(scores, sheet, agent, len(agents))
        known = any(each.figure.value is not None for each in found.values())
        ends = [
            ", ".join(
                f"{n} {number(found[n].figure.value, 2, signed=True)}"
                for n in names[:_VALUES_NAMED]
            )
            or ("none clear" if known else None)
            for names in sides
        ]
        rows.append([*[sheet.name] * several, agent, *ends])
    return Grid(
        "What each agent values",
        [*["Team"] * several, "Agent", "Most", "Least"],
        rows,
        "Scale points from the agent's own mean, where they are beyond chance. The report's chart "
        "has every value.",
    )


def comparison_grid(scores: Scores, most: int = 30) -> Grid | None:
    """Every pair of teams or, when there are many, each against the best aligned."""
    pairs: dict[tuple[str, str], dict[str, Cell]] = {}
    for each in scores.comparisons:
        if each.difference.value is not None:
            pairs.setdefault((each.first, each.second), {})[each.metric] = each.difference
    if not pairs:
        return None
    metrics = {"alignment": "Alignment"} if scores.has_reference else {}
    metrics["pairwise_diversity"] = "Pairwise diversity"
    caption = "The first team minus the second, paired by item."
    if len(pairs) > most:
        lead = next(iter(metrics))
        best = max(scores.first_round, key=lambda s: scores.figure(s, lead).value or 0).name
        pairs = {pair: figures for pair, figures in pairs.items() if best in pair}
        caption += f" These are the pairs with {best}; comparisons.csv has them all."
    rows = [[*pair, *(figures.get(m) for m in metrics)] for pair, figures in pairs.items()]
    return figure_grid(
        "Differences between teams", ["Team", "Minus", *metrics.values()], rows, caption
    )


def status_totals(scores: Scores) -> Grid:
    totals = [
        sum(int(scores.figure(sheet, status).value or 0) for sheet in scores.sheets)
        for status in Status
    ]
    return Grid("What became of the questions", [s.capitalize() for s in Status], [totals])


def status_grid(scores: Scores) -> Grid:
    several = len(scores.sheets) > len(scores.first_round)
    rows: list[list[Cell]] = [
        [
            sheet.name,
            *[sheet.condition] * several,
            *(int(scores.figure(sheet, status).value or 0) for status in Status),
        ]
        for sheet in scores.sheets
    ]
    return Grid(
        "What became of each question",
        ["Team", *["Condition"] * several, *(status.capitalize() for status in Status)],
        rows,
        "Only answered questions enter a figure.",
    )
