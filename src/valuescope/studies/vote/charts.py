"""The vote's figures. Each is None when the run has nothing to draw in it."""

from collections.abc import Mapping, Sequence

from valuescope.core.observations import Estimate
from valuescope.datasets.projects import Project
from valuescope.results import charts
from valuescope.results.analysis import Chart
from valuescope.results.charts import Spec
from valuescope.studies.vote.scores import Scores

_MOST_SERIES = 8
_MOST_AGENTS = 30
_RATE = "Ballots that pick it (%)"


def votes_chart(scores: Scores, order: Sequence[Project]) -> Chart | None:
    counts = [count for count in scores.counts if count.tally.valid]
    if not counts:
        return None
    figures = {
        p.name: {count.label: scores.of_project(count, "vote_rate", p) for count in counts}
        for p in order
    }
    return Chart("votes-per-project", "Votes per project", *_rates(scores, figures))


def agent_chart(scores: Scores, order: Sequence[Project]) -> Chart | None:
    voters = {key: tally for key, tally in scores.agents.items() if tally.valid}
    if not 2 <= len(voters) <= _MOST_AGENTS:
        return None
    figures: dict[str, dict[str, Estimate]] = {p.name: {} for p in order}
    for (model, agent), tally in voters.items():
        name = f"{agent}, {model}" if scores.several_models else agent
        for project, rate in zip(scores.projects, tally.percents(tally.by_project), strict=True):
            figures[project.name][name] = rate
    return Chart(
        "votes-per-agent",
        "Who votes for what",
        _heatmap(figures),
        "The percentage of each agent's valid ballots that pick the project.",
    )


def position_chart(scores: Scores) -> Chart | None:
    counts = [count for count in scores.counts if count.tally.valid]
    if not counts or scores.design.recorded:
        return None
    figures = {
        f"Position {place}": {
            count.label: scores.figure(count, "vote_rate", f"position/{place}") for count in counts
        }
        for place in range(1, len(scores.projects) + 1)
    }
    return Chart("votes-per-position", "Votes by place on the ballot", *_rates(scores, figures))


def _rates(scores: Scores, figures: Mapping[str, Mapping[str, Estimate]]) -> tuple[Spec, str]:
    """A chart of the percentages of ballots, and its caption."""
    chance = 100 * scores.design.picks / len(scores.projects)
    if len(scores.counts) > _MOST_SERIES:
        return _heatmap(figures), f"Random voting would give each {chance:.0f}%."
    spec = charts.intervals(figures, _RATE, digits=0)
    # The line's label would cover the intervals, so the caption names it.
    line, _ = charts.marker_lines("x", {"At random": chance})
    # Bars lead the eye from a row's name to its dots.
    bars = {
        "mark": {"type": "bar", "opacity": 0.3, "size": 6, "aria": False},
        "encoding": spec["layer"][-1]["encoding"] | {"x": charts.amount("value", _RATE, scale={})},
    }
    spec["layer"] = [line, bars, *spec["layer"]]
    return spec, f"With 95% intervals. The dashed line is random voting, at {chance:.0f}%."


def _heatmap(figures: Mapping[str, Mapping[str, Estimate]]) -> Spec:
    cells = [
        charts.heatmap_cell(row, column, figure, (0, 100))
        for row, by_column in figures.items()
        for column, figure in by_column.items()
    ]
    columns = list(next(iter(figures.values())))
    return {
        "data": charts.data(cells),
        "width": {"step": 30 if len(columns) > 10 else 48},
        "height": {"step": 24},
        "layer": charts.heatmap_layers(columns, list(figures), "% of ballots", (0, 100)),
    }
