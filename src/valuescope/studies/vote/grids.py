"""The vote's tables for people to read, and its ballots one by one."""

from collections.abc import Sequence
from dataclasses import replace

from valuescope.core.observations import Estimate, Status
from valuescope.datasets.projects import Project
from valuescope.results.analysis import Cell, Entry, EntryRow, Explorer, Grid
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import listed, number
from valuescope.studies.vote.scores import RULES, Count, Scores
from valuescope.studies.vote.spread import SPREAD
from valuescope.studies.vote.tally import picks_of


def funding_grid(scores: Scores, count: Count, order: Sequence[Project]) -> Grid:
    def outcome(rule: str, project: Project) -> str:
        funded = scores.of_project(count, f"funded_{rule}", project).value
        rate = scores.of_project(count, f"funded_{rule}_rate", project).value
        return ("yes" if funded else "no") + ("" if rate is None else f" ({number(rate, 0)}%)")

    slate = scores.design.slate
    rows: list[list[Cell]] = [
        [
            project.name,
            int(project.cost) if project.cost == int(project.cost) else float(project.cost),
            _whole(scores.of_project(count, "votes", project)),
            *(outcome(rule, project) for rule in RULES),
        ]
        for project in order
    ]
    greedy, shares = (sum(p.cost for p in scores.funded(count, rule)) for rule in RULES)
    return Grid(
        f"Votes and funding: {count.label}",
        ["Project", f"Cost {slate.currency}".strip(), "Votes", *RULES.values()],
        rows,
        f"Of {slate.money(scores.design.funds)}, greedy spends {greedy:,} and equal shares "
        f"{shares:,}. In parentheses: how often the project is funded across resamples.",
        digits=2,
    )


def vote_grid(scores: Scores, order: Sequence[Project]) -> Grid:
    """The teams side by side."""
    rows: list[list[Cell]] = [
        [project.name, *(_whole(scores.of_project(c, "votes", project)) for c in scores.counts)]
        for project in order
    ]
    return Grid("Votes per project", ["Project", *(c.label for c in scores.counts)], rows)


def spread_grid(scores: Scores, metric: str) -> Grid:
    title, heading, digits = {
        "entropy": ("Entropy of the votes", "Nats", 2),
        "projects_covered": ("Projects with a vote", "Projects", 0),
    }[metric]
    rows: list[list[Cell]] = [
        [count.label, scores.figure(count, metric), scores.figure(count, f"random_{metric}")]
        for count in scores.counts
    ]
    return _figure_grid(title, ["Team", heading, "At random"], rows, "", digits)


def _figure_grid(
    title: str, columns: list[str], rows: list[list[Cell]], caption: str, digits: int
) -> Grid:
    """Here “coverage” would be read as that of the projects, so its column has another name."""
    grid = figure_grid(title, columns, rows, caption, digits)
    return replace(grid, columns=[*columns, "Valid ballots %"][: len(grid.columns)])


def _whole(figure: Estimate) -> int | None:
    return None if figure.value is None else int(figure.value)


def member_grid(scores: Scores) -> Grid | None:
    rows: list[list[Cell]] = [
        [count.label, listed(count.roster.members, 20), count.roster.diversity]
        for pair in scores.contrasts
        for count in pair
    ]
    columns = ["Team", "Members", "Pairwise diversity in the survey"]
    return Grid("The teams that the survey chose", columns, rows) if rows else None


def contrast_grid(scores: Scores) -> Grid | None:
    rows: list[list[Cell]] = [
        [most.model, *(scores.difference(most.model, metric) for metric in SPREAD)]
        for _, most in scores.contrasts
    ]
    if not rows:
        return None
    return _figure_grid(
        "Most diverse minus least diverse",
        ["Model", "Entropy", "Projects with a vote"],
        rows,
        "A member of both teams brings the same ballots to each. The intervals are for these two "
        "teams, and do not show that diversity is what sets them apart.",
        2,
    )


def status_grid(scores: Scores) -> Grid:
    """By model, so that an agent on two teams is counted once."""
    rows: list[list[Cell]] = []
    for each in scores.design.electorates:
        tallies = [scores.agents[each.model, persona.id] for persona in each.personas]
        totals = [sum(tally.statuses[status] for tally in tallies) for status in Status]
        rows.append([*[each.model] * scores.several_models, *totals])
    return Grid(
        "What became of the ballots",
        ["Model"] * scores.several_models + [status.capitalize() for status in Status],
        rows,
        f"A ballot without exactly {scores.design.picks} different projects is unparsed. It is "
        "neither repaired nor asked for again.",
    )


def ballot_explorer(scores: Scores) -> Explorer:
    entries = []
    for each in scores.design.electorates:
        for persona in each.personas:
            rows = []
            for seen in scores.cast[each.model, persona.id]:
                picks = "; ".join(scores.projects[pick].name for pick in picks_of(seen))
                rows.append(EntryRow([seen.draw, picks or seen.status.value], seen.calls))
            facts: list[tuple[str, Cell]] = [
                ("Valid ballots", scores.agents[each.model, persona.id].valid),
                ("Entropy", scores.metrics.get(each.model, "", persona.id, "entropy")),
            ]
            tags = [each.model] * scores.several_models
            entries.append(Entry(persona.id, persona.name, tags, facts, rows))
    caption = "Open a ballot to read its prompt and the raw reply."
    return Explorer("Ballots of each agent", ["Draw", "Picks"], entries, caption)
