"""A search's report: its sections, its views and its tidy tables."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter

import polars as pl

from valuescope.core.text import counted
from valuescope.engine.prices import dollars
from valuescope.results.analysis import Analysis, Block, Cell, Grid, Section, section
from valuescope.results.phrases import listed, number
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, estimate_cells, table
from valuescope.results.views import Column, View
from valuescope.studies.teams import charts
from valuescope.studies.teams.findings import GOALS, METRICS
from valuescope.studies.teams.measures import DIVERSITY, HUMANS, ListedTeam, TeamsResults
from valuescope.studies.teams.pool import Pool
from valuescope.studies.teams.result import Criteria
from valuescope.studies.teams.search import HALVINGS, rows_by_model

_MOST_NAMED = 10


def report(results: TeamsResults) -> Analysis:
    pool, criteria, chosen = results.pool, results.criteria, _chosen_grid(results)
    named = {name + _mark(team): team for name, team in results.named_teams.items()}
    ends = _figures_grid("The ends and the knee, on all items", named)
    singles = sorted(results.of_kind("single_model"), key=lambda team: -(team.diversity.value or 0))
    return Analysis(
        title="Team search",
        subtitle=f"{counted(len(rows_by_model(pool)), 'model')} for {listed(criteria.seats, 8)}; "
        f"{counted(len(pool.spans), 'item')} of {pool.instrument}",
        summary=[chosen, ends],
        sections=[
            _section(
                "held-out",
                "What the search is worth",
                _held_out_text(criteria),
                _held_out_grid(results),
            ),
            section(
                "chosen",
                "The saved team, and one seat changed",
                chosen,
                _swaps_grid(results),
                *(charts.swap_chart(results, metric) for metric in METRICS),
            ),
            _section(
                "models",
                "Which model for which seat",
                "Diversity is the mean distance between two agents. Alignment is 100 minus an "
                "agent's distance to its own people, averaged over the team. Both run from 0 to "
                "100.",
                charts.cloud_chart(results),
                ends,
                _seats_grid(results),
                _figures_grid("Single-model teams", {team.model: team for team in singles}),
            ),
            _section(
                "cultures",
                "Which cultures, and how many",
                "Here one model plays every seat, and the search picks the seats.",
                charts.size_chart(results),
                charts.gap_chart(results),
                _sizes_grid(results, results.widest_model),
                _sizes_grid(results, HUMANS),
            ),
        ],
        tables={"teams": _teams(results), "members": _members(results), "swaps": _swaps(results)},
        method=_method(pool, criteria),
        notes=pool.notes,
    )


def _section(name: str, title: str, opening: str, *blocks: Block | None) -> Section:
    return section(name, title, opening if any(blocks) else None, *blocks)


def _held_out_text(criteria: Criteria) -> str:
    baseline = (
        "the mean over all choices of as many cultures from the same model"
        if criteria.size
        else "the single-model team that the same rule picks on the same half"
    )
    return (
        "The best of many teams is partly the luckiest. So the whole search is repeated on half of "
        f"the items, and its pick is scored on the other half. The baseline is {baseline}. Figures "
        f"are means over {HALVINGS} random halvings, each used both ways round."
    )


def _method(pool: Pool, criteria: Criteria) -> list[tuple[str, str]]:
    limits = [
        f"Every team holds {listed(criteria.required, 25)}." if criteria.required else "",
        ""
        if criteria.max_cost is None
        else f"The survey costs {dollars(criteria.max_cost)} at most.",
        ""
        if criteria.min_alignment is None
        else f"Alignment is {criteria.min_alignment:g} or more.",
        f"An agent has usable answers to {criteria.min_coverage:.0%} of the questions or more.",
    ]
    choice = f"{criteria.size} cultures of one model" if criteria.size else "assignment of models"
    return [
        ("Surveys", "; ".join(f"{name}: {text}" for name, text in pool.terms.items()) + "."),
        ("Models", listed(list(rows_by_model(pool)), 40)),
        ("Choice", f"{GOALS[criteria.goal].capitalize()}: {choice}."),
        ("Limits", " ".join(filter(None, limits))),
        (
            "Scoring",
            "As in the paper, faults included." if pool.scoring == "paper" else "As in the survey.",
        ),
        (
            "Intervals",
            "95% over the items, with the team held fixed. Only the held-out figures allow for its "
            "having been picked, so findings rest on those.",
        ),
        (
            "Source",
            "Xu, Zhang, Hoang, Li and Zhang, “Beyond Alignment: Value Diversity as a Collective "
            "Property in Multicultural Agent Systems”, arXiv 2606.05985.",
        ),
    ]


def _chosen_grid(results: TeamsResults) -> Grid | None:
    members = {(member.seat, member.model): member for member in results.chosen.members}
    columns: dict[str, Column] = {"Coverage %": attrgetter("percent_covered")}
    if any(member.cost is not None for member in members.values()):
        columns["Cost"] = lambda member: dollars(member.cost)
    return View.of(("Seat", "Model"), members, columns).grid("The chosen team")


def _held_out_grid(results: TeamsResults) -> Grid | None:
    rows = [
        (
            f"{GOALS[goal].capitalize()}: {word}",
            [
                figures[f"searched_{metric}"].value,
                *(
                    figures.get(f"held_out_{metric}{end}")
                    for end in ("", "_of_baseline", "_over_baseline")
                ),
            ],
        )
        for goal, figures in results.held_out.items()
        for metric, word in METRICS.items()
        if figures[f"held_out_{metric}"].value is not None
        and (goal == "diversity" or figures["held_out_alignment"].value is not None)
    ]
    baseline = "Random cultures" if results.criteria.size else "Single model"
    columns = ["Where picked", "Held out", f"{baseline}, held out", "Gain"]
    return View(["Pick"], columns, rows).grid("On held-out items")


def _figures_grid(title: str, teams: Mapping[str, ListedTeam]) -> Grid | None:
    columns: dict[str, Column] = {"Diversity": attrgetter("diversity")}
    if any(team.alignment.value is not None for team in teams.values()):
        columns["Alignment"] = attrgetter("alignment")
    if any(team.cost is not None for team in teams.values()):
        columns["Cost"] = lambda team: dollars(team.cost)
    return View.of("Team", teams, columns).grid(title)


def _seats_grid(results: TeamsResults) -> Grid | None:
    teams = results.named_teams
    places = {seat: place for place, seat in enumerate(results.criteria.seats)}
    view = View.crossed("Seat", places, teams, lambda place, team: team.members[place].model)
    return view.grid("Who sits where") if teams else None


def _sizes_grid(results: TeamsResults, model: str) -> Grid | None:
    played = [each.seat for each in results.pool.candidates if each.model == model]
    everyone = played or list(results.pool.people)
    least = {len(team.seats): team for team in results.of_kind("least_diverse_cultures", model)}

    def cells(team: ListedTeam | None) -> list[Cell]:
        return [_cultures(team, everyone), team.diversity] if team else ["", None]

    rows = [
        ((), [len(most.seats), *cells(most), *cells(least.get(len(most.seats)))])
        for most in results.of_kind("most_diverse_cultures", model)
    ]
    columns = ["Size", "Most diverse", "Diversity", "Least diverse", "Diversity"]
    title = f"Choices of cultures: {'the people' if model == HUMANS else model}"
    return View((), columns, rows).grid(title, "All members are in members.csv.")


def _swaps_grid(results: TeamsResults) -> Grid | None:
    metrics = [DIVERSITY] if results.chosen.alignment.value is None else list(METRICS)
    best = {}
    for seat in results.chosen.seats:
        for metric in metrics:
            swaps = [swap for swap in results.swaps if swap.leaving.id == seat]
            gains = {
                n: v for n, s in enumerate(swaps) if (v := s.changes[metric].value) is not None
            }
            if gains:
                top = swaps[max(gains, key=gains.__getitem__)]
                best[seat, top.joining.model] = top.changes
    columns = {f"Change in {METRICS[metric]}": metric for metric in metrics}
    return View.of(("Seat", "New model"), best, columns).grid(
        "The best swaps",
        "For each seat, the replacement that does most for each figure, paired by item and "
        "whatever the limits. Every swap is in swaps.csv.",
    )


def _cultures(team: ListedTeam, everyone: Sequence[str]) -> str:
    """By those who are in it or those who are not, whichever is shorter."""
    absent = sorted(set(everyone) - set(team.seats))
    if len(absent) + 2 >= len(team.seats):
        return listed(sorted(team.seats), _MOST_NAMED) + _mark(team)
    return (f"All but {listed(absent, _MOST_NAMED)}" if absent else "All") + _mark(team)


def _mark(team: ListedTeam) -> str:
    return "" if team.bound is None else f" (not proven; bound {number(team.bound)})"


def _teams(results: TeamsResults) -> pl.DataFrame:
    figures = [
        results.stored_name(metric) + end
        for metric in ("pairwise_diversity", "alignment")
        for end in ("", "_low", "_high")
    ]
    columns: Columns = {
        "team": int,
        "model": str,
        "kind": str,
        "size": int,
        **dict.fromkeys((*figures, "coverage", "cost"), float),
        "proven": bool,
        "bound": float,
    }
    rows = (
        (
            *(place, team.model, team.kind, len(team.seats)),
            *estimate_cells(team.diversity)[:3],
            *estimate_cells(team.alignment)[:3],
            *(team.diversity.coverage, team.cost),
            *(team.bound is None if team.best else None, team.bound),
        )
        for place, team in enumerate(results.teams, 1)
    )
    return table(columns, rows)


def _members(results: TeamsResults) -> pl.DataFrame:
    def rows() -> Iterator[tuple[object, ...]]:
        for place, team in enumerate(results.teams, 1):
            if not team.members:
                yield from ((place, group, team.model, None, None) for group in team.seats)
            for member in team.members:
                yield place, member.seat, member.model, member.coverage, member.cost

    return table(
        {"team": int, "agent": str, "model": str, "coverage": float, "cost": float}, rows()
    )


def _swaps(results: TeamsResults) -> pl.DataFrame:
    names = dict.fromkeys(("agent", "model", "new_model", "metric"), str)
    rows = (
        (
            *(swap.leaving.id, swap.leaving.model, swap.joining.model, results.stored_name(metric)),
            *(*estimate_cells(change), swap.cost),
        )
        for swap in results.swaps
        for metric, change in swap.changes.items()
    )
    return table({**names, **ESTIMATE_COLUMNS, "cost_change": float}, rows)
