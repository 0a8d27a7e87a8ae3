"""What a vote found, in sentences. Each claim follows from an interval, never a bare figure."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from valuescope.core.text import counted
from valuescope.datasets.projects import Project
from valuescope.metrics.shares import mean_percent
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    ENOUGH_COVERAGE,
    MISSING_DATA,
    ORDER_BIAS,
    Evidence,
    claim,
    not_shown,
    weigh,
    weigh_all,
    weigh_defined,
)
from valuescope.results.phrases import listed, number, stated, unanswered
from valuescope.studies.vote.measures import RULES, TeamVotes, Votes

PROJECT_PREFERENCE = Topic("project_preference", "Some projects draw more votes than others")
VOTE_SPREAD = Topic("vote_spread", "The most and the least diverse team vote more or less widely")
VOTE_FIGURES = Topic("vote_figures")

_SETTLED_PERCENT = 95
_MOST_TOLD = 3
_MOST_NAMED = 4


class Preference(NamedTuple):
    """Whether a team's votes can be told from random ones, and for which projects."""

    rates: dict[Project, Evidence]
    """Against the rate that random voting gives. Empty where that cannot be tested."""
    entropy: Evidence
    """Against that of an even vote. It finds preferences that are too mild to name."""

    @property
    def shown(self) -> bool:
        rates = self.rates.values()
        return bool(rates) and (self.entropy.shown or any(rate.shown for rate in rates))

    def ranked(self) -> list[Project]:
        return sorted(self.rates, key=lambda project: -(self.rates[project].figure.value or 0))


def preferences(votes: Votes) -> dict[TeamVotes, Preference]:
    """Of each team with a valid ballot. The projects and the entropy each get half of the error."""
    teams = [team for team in votes.teams if team.tally.valid]
    looks, found = 2 * len(teams), {}
    for team in teams:
        # Random voters are all alike, so agents that seem steady earn no narrower interval here.
        picked = zip(votes.projects, team.tally.by_project.T, strict=True)
        rates = {project: mean_percent(marked.astype(float)) for project, marked in picked}
        found[team] = Preference(
            # In the one order of a recording, a liking for a project may be one for its place.
            {} if votes.design.recorded else weigh_all(rates, looks, votes.chance),
            weigh(team["entropy"], looks, votes.spread.even),
        )
    return found


def findings(votes: Votes) -> Iterator[Finding]:
    favoured = preferences(votes)
    told = list(favoured.items())[:_MOST_TOLD]
    yield from _invalid(votes, any_valid=bool(favoured))
    yield from _contrasts(votes)
    if votes.design.recorded:
        yield from (_recorded(votes, team) for team, _ in told)
    elif len(favoured) > _MOST_TOLD:
        yield _many_preferences(votes, favoured)
    else:
        yield from (_preference(_who(votes, team), preference) for team, preference in told)
    yield from (_funding(votes, *each) for each in told)
    yield from _position(votes)


def _who(votes: Votes, team: TeamVotes) -> str:
    if len(votes.teams) == 1 and not votes.names_models:
        return votes.team
    if team.label == team.model:
        return f"the team of {team.model}"
    kind = team.roster.kind.replace("_", " ")
    return f"the {kind} team" + f" of {team.model}" * votes.names_models


def _invalid(votes: Votes, *, any_valid: bool) -> Iterator[Finding]:
    thin = []
    for team in votes.teams:
        tally = team.tally
        silent = [m for m in team.roster.members if not votes.agents[team.model, m].valid]
        if silent or tally.valid < ENOUGH_COVERAGE * tally.wanted:
            lost = unanswered(tally.statuses)
            thin.append(
                f"{_who(votes, team)} has {counted(tally.valid, 'valid ballot')} of "
                f"{tally.wanted:,}"
                + f" ({lost})" * bool(lost)
                + f", with none from {listed(silent)}" * bool(silent and tally.valid)
            )
    if thin:
        headline = "Some ballots are invalid or missing." if any_valid else "No ballot is valid."
        detail = f"{listed(thin, 4)}. Only valid ballots enter a figure."
        yield MISSING_DATA.caution("ballots", headline, detail)


def _contrasts(votes: Votes) -> Iterator[Finding]:
    gains = weigh_defined({pair: gain["entropy"] for pair, gain in votes.contrasts.items()})
    for (least, most), gain in gains.items():
        who = _who(votes, most)
        yield claim(
            gain,
            VOTE_SPREAD,
            "spread",
            f"{listed(most.roster.members)} against {listed(least.roster.members)}: entropy "
            f"differs by {stated(gain.figure, 2, signed=True)} nats.",
            above=f"{who} spreads its votes more widely than the least diverse.",
            below=f"{who} spreads its votes less widely than the least diverse.",
            unclear=f"{who} is not shown to differ in spread from the least diverse.",
            sought=("a difference", 2, " nats"),
        )


def _names(projects: Sequence[Project]) -> str:
    return listed([project.name for project in projects], _MOST_NAMED)


def _could_find(*preferences: Preference) -> str:
    rates = [rate for each in preferences for rate in each.rates.values()]
    return not_shown(rates, "a gap from random voting", 0, " points")


def _preference(who: str, preference: Preference) -> Finding:
    rates, (figure, even) = preference
    entropy = f"Entropy is {stated(figure, 2)} nats, against {number(even, 2)} at random."
    if not preference.shown:
        headline = f"The votes of {who} cannot be told from random ones."
        return PROJECT_PREFERENCE.finding("spread", headline, entropy, _could_find(preference))
    liked = [p for p in preference.ranked() if rates[p].side == "above"]
    avoided = [p for p in preference.ranked()[::-1] if rates[p].side == "below"]
    if named := liked or avoided:
        picks = [f"{stated(rates[p].figure, 0, unit='%')} pick {p.name}" for p in named]
        usual = number(rates[named[0]].null, 0)
        sentences = [
            f"{who} {'favours' if liked else 'passes over'} {_names(named)}.",
            f"Of its ballots, {listed(picks[:_MOST_NAMED])}, against {usual}% at random.",
            f"It passes over {_names(avoided)}." * bool(liked and avoided),
            entropy * preference.entropy.shown,
        ]
    else:
        headline = f"The votes of {who} are more concentrated than random ones."
        sentences = [headline, entropy, "No single project stands out clearly enough to name."]
    return PROJECT_PREFERENCE.finding("spread", *sentences, shown=True)


def _many_preferences(votes: Votes, favoured: Mapping[TeamVotes, Preference]) -> Finding:
    if clear := [_who(votes, team) for team, each in favoured.items() if each.shown]:
        headline = (
            f"Some projects draw more votes than others in {len(clear)} of {len(favoured)} teams."
        )
        detail = f"That is shown for {listed(clear, _MOST_NAMED)}."
    else:
        headline = f"The votes of none of the {len(favoured)} teams can be told from random ones."
        detail = _could_find(*favoured.values())
    return PROJECT_PREFERENCE.finding("spread", headline, detail, shown=bool(clear))


def _recorded(votes: Votes, team: TeamVotes) -> Finding:
    return VOTE_FIGURES.finding(
        "spread",
        f"The votes of {_who(votes, team)} have an entropy of {stated(team['entropy'], 2)} nats.",
        "The recordings show one order, so a liking for a project cannot be told from one for its "
        "place.",
    )


def _funding(votes: Votes, team: TeamVotes, preference: Preference) -> Finding:
    """Random ballots fund something too, so only favoured projects are named."""
    greedy, shares = (votes.funded(team, rule) for rule in RULES)
    liked = [p for p, rate in preference.rates.items() if rate.side == "above" and p in greedy]
    changed = len(set(greedy) ^ set(shares))
    rates = [team.of(project)["funded_greedy_rate"].value or 0 for project in votes.projects]
    doubtful = sum(100 - _SETTLED_PERCENT < rate < _SETTLED_PERCENT for rate in rates)
    return VOTE_FIGURES.finding(
        "funding",
        f"In this election, {_who(votes, team)} funds {len(greedy)} of {len(rates)} projects "
        f"with {votes.design.slate.money(votes.design.funds)}.",
        f"That includes {_names(liked)}, which it favours." * bool(liked),
        f"Equal shares would change the outcome for {counted(changed, 'project')}." * bool(changed),
        "Equal shares funds the same." * (not changed),
        f"Other draws could change it for {counted(doubtful, 'project')}." * bool(doubtful),
    )


def _position(votes: Votes) -> Iterator[Finding]:
    pulls = weigh_defined({team: team["position_pull"] for team in votes.teams})
    if clear := [team for team, pull in pulls.items() if pull.shown]:
        picks, swayed = votes.design.picks, [_who(votes, team) for team in clear]
        sizes = listed([stated(pulls[t].figure, 0, signed=True) for t in clear[:_MOST_NAMED]])
        yield ORDER_BIAS.caution(
            "ballots",
            f"A project's place on the ballot sways {listed(swayed, _MOST_NAMED)}.",
            f"Shown {'first' if picks == 1 else f'among the first {picks}'}, a project's chance of "
            f"a vote changes by {sizes} percentage points. Shuffling spreads this over all "
            "projects, which makes the votes look more even.",
            shown=True,
        )
    elif pulls:
        headline = "A project's place on the ballot is not shown to sway the votes."
        yield ORDER_BIAS.finding(
            "ballots", headline, not_shown(pulls.values(), "a pull", 0, " points")
        )
