"""The survey's tables for people to read. Each is None when it would be empty."""

from collections.abc import Mapping

from valuescope.core.observations import Estimate, Status
from valuescope.results.analysis import Cell, Grid
from valuescope.results.phrases import number
from valuescope.results.views import View
from valuescope.studies.survey.findings import clear_priorities
from valuescope.studies.survey.measures import HEADLINE_LABELS, Figures, SurveyResults, TeamFigures

_MOST_AGENT_COLUMNS = 8
_MOST_PAIRS = 30
_VALUES_NAMED = 2
_STATUSES = {status.capitalize(): status for status in Status}


def team_grid(
    results: SurveyResults,
    title: str,
    metrics: Mapping[str, str],
    caption: str = "",
    digits: int = 1,
) -> Grid | None:
    """The given metrics for each team, then for people and baselines, without empty columns."""

    def cell(row: Figures, metric: str) -> Cell:
        return row[metric] if isinstance(row, TeamFigures) or row[metric].value is not None else ""

    shown = {
        label: metric
        for metric, label in metrics.items()
        if any(team[metric].value is not None for team in results.teams)
    }
    references = [
        each
        for each in (results.people, *results.baselines.values())
        if any(each[metric].value is not None for metric in shown.values())
    ]
    view = View.crossed("Team", [*results.teams, *references], shown, cell)
    return view.grid(title, caption, digits) if shown else None


def _scale(results: SurveyResults) -> str:
    kind = (
        "Mean answers, with noise taken out"
        if results.scoring.removes_noise
        else "The paper's figures, noise included"
    )
    return f"{kind}. From 0 to 100, with 95% intervals over items."


def headline_grid(results: SurveyResults) -> Grid | None:
    return team_grid(results, "Alignment and diversity", HEADLINE_LABELS, _scale(results))


def brief_grid(results: SurveyResults) -> Grid | None:
    """The headline figures, narrow enough for a terminal."""
    if results.several_teams:
        return team_grid(results, "Teams", dict(list(HEADLINE_LABELS.items())[:2]), _scale(results))
    team = results.teams[0]
    if all(team[metric].value is None for metric in HEADLINE_LABELS):
        return None

    def of_people(metric: str) -> Cell:
        return "" if metric == "alignment" else team[f"human_{metric}"]

    rows = {n: m for m, n in HEADLINE_LABELS.items() if m != "alignment" or results.has_reference}
    people = {"People": of_people} if results.humans.all_referenced else {}
    view = View.of("Figure", rows, {"Agents": team.__getitem__, **people})
    return view.grid("The team", _scale(results))


def agent_grid(results: SurveyResults) -> Grid | None:
    if not results.has_reference:
        return None
    members = results.teams[0].members
    if results.several_teams and len(members) <= _MOST_AGENT_COLUMNS:
        view = View.by_group("", members, results.teams, "alignment").transposed("Team")
    else:
        rows = {
            results.with_team(t.model, agent): t.at(agent)
            for t in results.teams
            for agent in members
        }
        spread = {"Variance ratio": "variance_ratio"} if results.scoring.removes_noise else {}
        view = View.of(
            results.with_team("Team", "Agent"), rows, {"Alignment": "alignment", **spread}
        )
    return view.grid("Alignment by agent")


def ranking_grid(results: SurveyResults) -> Grid | None:
    """The values that each agent is shown to put above and below its own mean."""
    agents = [(team, agent) for team in results.teams for agent in team.members]
    rows = []
    for team, agent in agents:
        found, *sides = clear_priorities(team, agent, len(agents))
        known = any(each.figure.value is not None for each in found.values())
        ends = [
            ", ".join(
                f"{n} {number(found[n].figure.value, 2, signed=True)}"
                for n in names[:_VALUES_NAMED]
            )
            or ("none clear" if known else None)
            for names in sides
        ]
        rows.append((results.with_team(team.model, agent), ends))
    return View(results.with_team("Team", "Agent"), ["Most", "Least"], rows).grid(
        "What each agent values",
        "Scale points from the agent's own mean, where they are beyond chance. The report's chart "
        "has every value.",
    )


def comparison_grid(results: SurveyResults) -> Grid | None:
    """Every pair of teams or, when there are many, each against the best aligned."""
    pairs: dict[tuple[str, str], dict[str, Estimate]] = {}
    for first, second, metric, difference in results.comparisons:
        if difference.value is not None:
            pairs.setdefault((first, second), {})[metric] = difference
    metrics = ["alignment"] * results.has_reference + ["pairwise_diversity"]
    caption = "The first team minus the second, paired by item."
    if len(pairs) > _MOST_PAIRS:
        best = max(results.teams, key=lambda team: team[metrics[0]].value or 0).model
        pairs = {pair: figures for pair, figures in pairs.items() if best in pair}
        caption += f" These are the pairs with {best}; comparisons.csv has them all."
    columns = {HEADLINE_LABELS[metric]: metric for metric in metrics}
    view = View.crossed(("Team", "Minus"), pairs, columns, dict.get)
    return view.grid("Differences between teams", caption)


def status_totals(results: SurveyResults) -> Grid:
    totals = [sum(team.count(status) for team in results.surveyed) for status in Status]
    return Grid("What became of the questions", list(_STATUSES), [totals])


def status_grid(results: SurveyResults) -> Grid | None:
    several = results.several_occasions
    rows = {(team.model, *[team.condition] * several): team for team in results.surveyed}
    view = View.crossed(("Team", *["Condition"] * several), rows, _STATUSES, TeamFigures.count)
    return view.grid("What became of each question", "Only answered questions enter a figure.")
