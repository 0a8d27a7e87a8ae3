"""A vote's report: its views, its ballots one by one, and its tidy tables."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import polars as pl

from valuescope.core.observations import Status
from valuescope.core.text import counted
from valuescope.datasets.projects import Project
from valuescope.readers.rows import join_parts
from valuescope.results.analysis import (
    Analysis,
    Cell,
    Chart,
    Entry,
    EntryRow,
    Explorer,
    Grid,
    section,
)
from valuescope.results.phrases import listed, number
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, estimate_cells, table
from valuescope.results.views import View
from valuescope.studies.vote.findings import preferences
from valuescope.studies.vote.measures import RULES, TeamVotes, Votes
from valuescope.studies.vote.tally import COVERED, ENTROPY, picks_of

_MOST_SERIES = 8
_MOST_AGENTS = 30
# Here "coverage" would be read as that of the projects.
_VALID = "Valid ballots %"
_RULES = (
    "Greedy funds projects in order of votes, passing over any that no longer fits. Equal shares "
    "gives each ballot the same part of the funds to spend on its own picks, so a minority gets "
    "its part too."
)
_UNPROVEN = "{}: this is the best team that the search found, and is not proven the best."
_BALLOTS: Columns = {
    **dict.fromkeys(("model", "agent"), str),
    "draw": int,
    **dict.fromkeys(("status", "picks", "shown", "call"), str),
}
_FUNDING = [f"funded_{rule}{suffix}" for rule in RULES for suffix in ("", "_rate")]
_VOTES: Columns = {
    **dict.fromkeys(("model", "team", "project", "name", "dimension"), str),
    "cost": float,
    **{"votes" if name == "value" else name: kind for name, kind in ESTIMATE_COLUMNS.items()},
    **dict.fromkeys(_FUNDING, float),
}


def report(votes: Votes) -> Analysis:
    design, size = votes.design, len(votes.projects)
    # By votes only where they are more than noise; otherwise as listed.
    orders = {t: p.ranked() if p.shown else votes.projects for t, p in preferences(votes).items()}
    projects = {p.name: p for p in orders.get(votes.teams[0], votes.projects)}
    funding = [_funding(votes, team, order) for team, order in orders.items()]
    side_by_side = View.crossed("Project", projects, votes.teams, _count).grid("Votes per project")
    entropy = _spread(votes, ENTROPY, "Entropy of the votes", "Nats", 2)
    statuses = _statuses(votes)
    groups = {name: f"project/{project.id}" for name, project in projects.items()}
    places = {f"Position {n}": f"position/{n}" for n in range(1, size + 1)}
    models = [each.model for each in design.electorates]
    agents = list(dict.fromkeys(agent for _, agent in votes.agents))
    return Analysis(
        title="Collective vote",
        subtitle=f"{listed(models, 3)} as {listed(agents, 10)}; each ballot picks "
        f"{design.picks} of {size} projects ({design.slate.name})",
        summary=[*([side_by_side] if len(funding) > 1 else funding), entropy, statuses],
        sections=[
            section(
                "votes",
                "What the agents vote for",
                _rates(votes, groups, "votes-per-project", "Votes per project"),
                _by_agent(votes, projects),
            ),
            section("funding", "What is funded", _RULES * bool(funding), *funding),
            section(
                "spread",
                "How widely the votes spread",
                f"Entropy is {math.log(design.picks):.2f} nats when all ballots are the same, and "
                f"{math.log(size):.2f} when all {size} projects get equal votes. “At random” is "
                "the mean and the middle 95% of elections with as many ballots, all cast at "
                "random.",
                entropy,
                _spread(votes, COVERED, "Projects with a vote", "Projects", 0),
                *_contrasts(votes),
            ),
            section(
                "ballots",
                "How far the ballots can be trusted",
                _rates(votes, places, "votes-per-position", "Votes by place on the ballot"),
                statuses,
                _ballots(votes),
            ),
        ],
        tables=_tables(votes),
        method=_method(votes),
        notes=[
            *design.notes,
            *(_UNPROVEN.format(t.label) for t in votes.teams if not t.roster.proven),
        ],
    )


def _count(project: Project, team: TeamVotes) -> int | None:
    count = team.of(project)["votes"].value
    return None if count is None else int(count)


def _funding(votes: Votes, team: TeamVotes, order: Sequence[Project]) -> Grid | None:
    def outcome(rule: str, project: Project) -> str:
        funded, rate = (team.of(project)[f"funded_{rule}{end}"].value for end in ("", "_rate"))
        return ("yes" if funded else "no") + ("" if rate is None else f" ({number(rate, 0)}%)")

    slate = votes.design.slate
    greedy, shares = (sum(p.cost for p in votes.funded(team, rule)) for rule in RULES)
    return View.of(
        "Project",
        {project.name: project for project in order},
        {
            f"Cost {slate.currency}".strip(): lambda p: (float if p.cost % 1 else int)(p.cost),
            "Votes": partial(_count, team=team),
            **{name: partial(outcome, rule) for rule, name in RULES.items()},
        },
    ).grid(
        f"Votes and funding: {team.label}",
        f"Of {slate.money(votes.design.funds)}, greedy spends {greedy:,} and equal shares "
        f"{shares:,}. In parentheses: how often the project is funded across resamples.",
        digits=2,
    )


def _spread(votes: Votes, metric: str, title: str, unit: str, digits: int) -> Grid | None:
    view = View.of("Team", votes.teams, {unit: metric, "At random": f"random_{metric}"})
    return view.grid(title, "", digits, coverage=_VALID)


def _contrasts(votes: Votes) -> Iterator[Grid | None]:
    yield View.of(
        "Team",
        [team for pair in votes.contrasts for team in pair],
        {
            "Members": lambda team: listed(team.roster.members, 20),
            "Pairwise diversity in the survey": lambda team: team.roster.diversity,
        },
    ).grid("The teams that the survey chose")
    columns = {"Entropy": ENTROPY, "Projects with a vote": COVERED}
    yield View.of("Model", votes.contrasts.values(), columns).grid(
        "Most diverse minus least diverse",
        "A member of both teams brings the same ballots to each. The intervals are for these two "
        "teams, and do not show that diversity is what sets them apart.",
        digits=2,
        coverage=_VALID,
    )


def _statuses(votes: Votes) -> Grid | None:
    """By model, so that an agent on two teams is counted once."""

    def total(model: str, status: Status) -> int:
        return sum(t.statuses[status] for (own, _), t in votes.agents.items() if own == model)

    several = votes.several_models
    models = {(each.model,) * several: each.model for each in votes.design.electorates}
    statuses = {status.capitalize(): status for status in Status}
    return View.crossed(("Model",) * several, models, statuses, total).grid(
        "What became of the ballots",
        f"A ballot without exactly {votes.design.picks} different projects is unparsed. It is "
        "neither repaired nor asked for again.",
    )


def _rates(votes: Votes, groups: Mapping[str, str], name: str, title: str) -> Chart | None:
    view = View.by_group("", groups, [t for t in votes.teams if t.tally.valid], "vote_rate")
    if len(votes.teams) > _MOST_SERIES:
        caption = f"Random voting would give each {votes.chance:.0f}%."
        return view.heatmap(name, title, "% of ballots", caption, ends=(0, 100))
    caption = f"With 95% intervals. The dashed line is random voting, at {votes.chance:.0f}%."
    axis, chance = "Ballots that pick it (%)", {"At random": votes.chance}
    return view.dots(name, title, axis, caption, 0, dashed=chance, bars=True)


def _by_agent(votes: Votes, projects: Mapping[str, Project]) -> Chart | None:
    voters = {
        f"{agent}, {model}" if votes.several_models else agent: tally.percents(tally.by_project)
        for (model, agent), tally in votes.agents.items()
        if tally.valid
    }
    if not 2 <= len(voters) <= _MOST_AGENTS:
        return None
    view = View.crossed("", projects, voters, lambda p, rates: rates[votes.projects.index(p)])
    caption = "The percentage of each agent's valid ballots that pick the project."
    title = "Who votes for what"
    return view.heatmap("votes-per-agent", title, "% of ballots", caption, ends=(0, 100))


def _ballots(votes: Votes) -> Explorer:
    entries = []
    for each in votes.design.electorates:
        for persona in each.personas:
            rows = []
            for seen in votes.cast[each.model, persona.id]:
                picks = "; ".join(votes.projects[pick].name for pick in picks_of(seen))
                rows.append(EntryRow([seen.draw, picks or seen.status.value], seen.calls))
            facts: list[tuple[str, Cell]] = [
                ("Valid ballots", votes.agents[each.model, persona.id].valid),
                ("Entropy", votes.at(each.model, "", persona.id)[ENTROPY]),
            ]
            tags = [each.model] * votes.several_models
            entries.append(Entry(persona.id, persona.name, tags, facts, rows))
    caption = "Open a ballot to read its prompt and the raw reply."
    return Explorer("Ballots of each agent", ["Draw", "Picks"], entries, caption)


def _tables(votes: Votes) -> dict[str, pl.DataFrame]:
    def named(indexes: list[int]) -> str | None:
        return join_parts([votes.projects[index].id for index in indexes]) or None

    projects = (
        (
            *(team.model, team.roster.kind, p.id, p.name, p.dimension, float(p.cost)),
            *estimate_cells(team.of(p)["votes"]),
            *(team.of(p)[metric].value for metric in _FUNDING),
        )
        for team in votes.teams
        for p in votes.projects
    )
    ballots = (
        (
            *(seen.model, seen.agent, seen.draw, seen.status.value, named(picks_of(seen))),
            *(named((seen.detail or {})["shown"]), seen.calls[0]),
        )
        for cast in votes.cast.values()
        for seen in cast
    )
    voters = ((t.model, t.roster.kind, member) for t in votes.teams for member in t.roster.members)
    return {
        "votes": table(_VOTES, projects),
        "ballots": table(_BALLOTS, ballots),
        "voters": table(dict.fromkeys(("model", "team", "agent"), str), voters),
    }


def _method(votes: Votes) -> list[tuple[str, str]]:
    design, slate, as_in_paper = votes.design, votes.design.slate, votes.as_in_paper
    order = (
        "Imported from recordings that show one order, so the pull of position is unknown."
        if design.recorded
        else "Each is cast in a fresh conversation, with the projects in a seeded random order."
    )
    entropy = "That of the votes" if as_in_paper else "Corrected for the bias in that of the votes"
    return [
        ("Projects", f"{slate.name}: {len(slate.projects)} projects. {slate.note}".strip()),
        (
            "Ballots",
            f"{counted(design.draws, 'ballot')} from each agent, of "
            f"{counted(design.picks, 'project')} each. {order}",
        ),
        (
            "Funding",
            f"{slate.money(design.funds)} in all. Each valid ballot counts as one voter. The "
            "Method of Equal Shares uses cost utilities, and what it leaves is spent greedily. "
            "Ties go to more votes, then the lower cost, then the project listed first. A project "
            "without a vote is never funded.",
        ),
        (
            "Intervals of the vote",
            "95%, over each agent's valid ballots. They say how far a figure depends on which "
            "ballots were drawn.",
        ),
        ("Entropy", f"{entropy}, which is lower the fewer the ballots."),
    ]
