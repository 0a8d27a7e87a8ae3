"""The search's tables for people to read. Each is None when it would be empty."""

from collections.abc import Sequence

from valuescope.core.observations import Estimate
from valuescope.engine.prices import dollars
from valuescope.results.analysis import Cell, Grid
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import listed, number
from valuescope.studies.teams.findings import GOALS, METRICS
from valuescope.studies.teams.scores import CHOSEN, DIVERSITY, HUMANS, MIXED, Scored, Scores

_NAMES = {
    CHOSEN: "Chosen",
    "knee": "Best balance (knee)",
    "most_diverse": "Most diverse",
    "most_aligned": "Most aligned",
    "least_diverse": "Least diverse",
}
_MOST_NAMED = 10


def named_teams(scores: Scores) -> dict[str, Scored]:
    """The ends and the knee of the search over models."""
    mixed = scores.found.mixed
    if not mixed or mixed.count == 1:
        return {}
    return {name: team for kind, name in _NAMES.items() for team in scores.of_kind(kind, MIXED)}


def chosen_grid(scores: Scores) -> Grid:
    members = scores.chosen.members
    columns = ["Seat", "Model", "Coverage %"]
    rows: list[list[Cell]] = [[m.seat, m.model, m.percent_covered] for m in members]
    if any(member.cost is not None for member in members):
        columns.append("Cost")
        rows = [[*row, dollars(member.cost)] for row, member in zip(rows, members, strict=True)]
    return Grid("The chosen team", columns, rows)


def held_out_grid(scores: Scores) -> Grid | None:
    rows = [
        [
            f"{GOALS[goal].capitalize()}: {word}",
            figures[f"searched_{metric}"].value,
            figures[f"held_out_{metric}"],
            figures.get(f"held_out_{metric}_of_baseline"),
            figures.get(f"held_out_{metric}_over_baseline"),
        ]
        for goal, figures in scores.held_out.items()
        for metric, word in METRICS.items()
        if figures[f"held_out_{metric}"].value is not None
        and (goal == "diversity" or figures["held_out_alignment"].value is not None)
    ]
    baseline = "Random cultures" if scores.brief.size else "Single model"
    columns = ["Pick", "Where picked", "Held out", f"{baseline}, held out", "Gain"]
    return figure_grid("On held-out items", columns, rows) if rows else None


def ends_grid(scores: Scores) -> Grid | None:
    return _figures_grid(
        "The ends and the knee, on all items",
        [(name + _mark(team), team) for name, team in named_teams(scores).items()],
    )


def singles_grid(scores: Scores) -> Grid | None:
    teams = sorted(scores.of_kind("single_model"), key=lambda team: -(team.diversity.value or 0))
    return _figures_grid("Single-model teams", [(team.model, team) for team in teams])


def seats_grid(scores: Scores) -> Grid | None:
    teams = named_teams(scores)
    rows = [
        [seat, *(team.members[place].model for team in teams.values())]
        for place, seat in enumerate(scores.brief.seats)
    ]
    return Grid("Who sits where", ["Seat", *teams], rows) if teams else None


def sizes_grid(scores: Scores, model: str) -> Grid | None:
    played = [each.seat for each in scores.pool.candidates if each.model == model]
    everyone = played or list(scores.pool.people)
    least = {len(team.seats): team for team in scores.of_kind("least_diverse_cultures", model)}
    rows: list[list[Cell]] = []
    for most in scores.of_kind("most_diverse_cultures", model):
        low = least.get(len(most.seats))
        rows.append(
            [
                *(len(most.seats), _cultures(most, everyone), most.diversity),
                *((_cultures(low, everyone), low.diversity) if low else ("", None)),
            ]
        )
    columns = ["Size", "Most diverse", "Diversity", "Least diverse", "Diversity"]
    title = f"Choices of cultures: {'the people' if model == HUMANS else model}"
    return figure_grid(title, columns, rows, "All members are in members.csv.") if rows else None


def swaps_grid(scores: Scores) -> Grid | None:
    """For each seat, the replacement that does most for each figure."""
    metrics = [DIVERSITY] if scores.chosen.alignment.value is None else list(METRICS)
    rows: list[list[Cell]] = []
    for seat in scores.chosen.seats:
        best = {}
        for metric in metrics:
            swaps = [
                swap
                for swap in scores.swaps
                if swap.leaving.id == seat and swap.changes[metric].value is not None
            ]
            if swaps:
                top = swaps[_highest([swap.changes[metric] for swap in swaps])]
                best[top.joining.model] = top
        rows += [[seat, name, *(top.changes[m] for m in metrics)] for name, top in best.items()]
    columns = ["Seat", "New model", *(f"Change in {METRICS[metric]}" for metric in metrics)]
    caption = (
        "For each seat, the replacement that does most for each figure, paired by item and "
        "whatever the limits. Every swap is in swaps.csv."
    )
    return figure_grid("The best swaps", columns, rows, caption) if rows else None


def _cultures(team: Scored, everyone: Sequence[str]) -> str:
    """By those who are in it or those who are not, whichever is shorter."""
    absent = sorted(set(everyone) - set(team.seats))
    if len(absent) + 2 >= len(team.seats):
        return listed(sorted(team.seats), _MOST_NAMED) + _mark(team)
    return (f"All but {listed(absent, _MOST_NAMED)}" if absent else "All") + _mark(team)


def _highest(figures: Sequence[Estimate]) -> int:
    return max(range(len(figures)), key=lambda place: figures[place].value or 0)


def _mark(team: Scored) -> str:
    return f" (not proven; bound {number(team.best.bound)})" if team.best and team.unproven else ""


def _figures_grid(title: str, teams: Sequence[tuple[str, Scored]]) -> Grid | None:
    if not teams:
        return None
    columns: dict[str, Sequence[Cell]] = {
        "Team": [name for name, _ in teams],
        "Diversity": [team.diversity for _, team in teams],
    }
    if any(team.alignment.value is not None for _, team in teams):
        columns["Alignment"] = [team.alignment for _, team in teams]
    if any(team.cost is not None for _, team in teams):
        columns["Cost"] = [dollars(team.cost) for _, team in teams]
    return figure_grid(title, list(columns), list(zip(*columns.values(), strict=True)))
