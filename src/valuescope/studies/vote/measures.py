"""Every figure of a vote, for each team and each agent."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

import numpy as np

from valuescope.core.observations import Estimate, Observation, Status, condition
from valuescope.datasets.projects import Project
from valuescope.engine.records import Records
from valuescope.metrics import elections
from valuescope.metrics.intervals import Flags, ratio, unseen_variance
from valuescope.metrics.measures import PERCENT, Margin, Measure, invalid_rate
from valuescope.results.measures import Results, Selection
from valuescope.studies.vote.design import BALLOT, INPUT, Design, Roster
from valuescope.studies.vote.tally import ENTROPY, SPREAD, Spread, Tally, picks_of, position_pull

RULES = {"greedy": "Greedy", "equal_shares": "Equal shares"}

_LABELS = {"given": "Given team", "least_diverse": "Least diverse", "most_diverse": "Most diverse"}
_VOTE_RATE = Measure(
    "vote_rate", "Ballots for a project (%)", 100, PERCENT, margin=Margin(30, must_hold=False)
)


class TeamVotes(Selection):
    label: str

    def __init__(self, votes: "Votes", model: str, roster: Roster, *, alone: bool) -> None:
        label = model if alone else _LABELS[roster.kind]
        if votes.names_models and not alone:
            label = f"{model}, {label.lower()}"
        super().__init__(votes, model, condition(team=roster.kind), "team", label)
        self.roster = roster
        self.tally = Tally.of_team([votes.agents[model, member] for member in roster.members])

    def of(self, project: Project) -> Selection:
        return self.at(f"project/{project.id}")


def measure(records: Records) -> "Votes":
    return Votes(records.input(INPUT, Design), records.observations())


class Votes(Results):
    def __init__(
        self, design: Design, observations: Iterable[Observation], *, as_in_paper: bool = False
    ) -> None:
        super().__init__("vote")
        self.design, self.projects, self.as_in_paper = design, design.slate.projects, as_in_paper
        self.spread = Spread(design, plain=as_in_paper)
        self.cast: dict[tuple[str, str], list[Observation]] = defaultdict(list)
        for seen in observations:
            if seen.measure == BALLOT:
                self.cast[seen.model, seen.agent].append(seen)
        voters = [(each.model, p.id) for each in design.electorates for p in each.personas]
        self.agents = {voter: Tally.of_agent(design, *voter, self.cast[voter]) for voter in voters}
        self.several_models = len(design.electorates) > 1
        # Recorded ballots share their report with a survey of many models.
        self.names_models = self.several_models or design.recorded
        self.teams = [
            TeamVotes(self, each.model, roster, alone=len(each.teams) == 1)
            for each in design.electorates
            for roster in each.teams
        ]
        for team in self.teams:
            self._measure_team(team)
        pairs = zip(self._of_kind("least_diverse"), self._of_kind("most_diverse"), strict=True)
        self.contrasts = {pair: self._contrast(*pair) for pair in pairs}
        """For the least and the most diverse team of a model, the second minus the first."""
        for (model, agent), tally in self.agents.items():
            self.at(model, "", agent).add(self._own_figures(tally))
        self.terms = {
            "their projects": self.projects,
            "their funds": design.funds,
            "the size of their teams": {(t.roster.kind, len(t.roster.members)) for t in self.teams},
            "the way of asking": (design.picks, design.draws, design.recorded),
        }

    @property
    def chance(self) -> float:
        """The percentage of random ballots that pick a project."""
        return 100 * self.design.picks / len(self.projects)

    def funded(self, team: TeamVotes, rule: str) -> list[Project]:
        return [p for p in self.projects if team.of(p)[f"funded_{rule}"].value]

    def _of_kind(self, kind: str) -> list[TeamVotes]:
        return [team for team in self.teams if team.roster.kind == kind]

    def _own_figures(self, tally: Tally) -> dict[str, Estimate]:
        figures = {name: self.spread.of(tally, name) for name in SPREAD}
        counts = {each.value: Estimate(tally.statuses[each], n=tally.wanted) for each in Status}
        return figures | counts

    def _measure_team(self, team: TeamVotes) -> None:
        """Two runs' ballots pair by seat and draw."""
        tally, members, picks = team.tally, team.roster.members, self.design.picks
        units = list(product(members, range(self.design.draws)))
        own = {(m, seen.draw): seen for m in members for seen in self.cast[team.model, m]}
        ballots = np.full((len(self.projects), len(units)), np.nan)
        for place, unit in enumerate(units):
            if unit in own and own[unit].status is Status.ANSWERED:
                ballots[:, place] = np.isin(range(len(ballots)), picks_of(own[unit]))
        seats = [agent for agent, _ in units]

        # A pick that goes to a rare project moves entropy by about twice its share of the votes.
        label, ends = "Spread of the votes (entropy)", (0, self.spread.even)
        entropy = Measure(ENTROPY, label, 2 / picks, ends, self.spread.by_ballot, seats)
        figures = self._own_figures(tally)
        team.add(entropy.of(ballots, figures[ENTROPY]), figures)
        team.add({f"random_{name}": each for name, each in self.spread.at_random(tally).items()})
        if team.roster.diversity is not None:
            team.add({"survey_diversity": Estimate(team.roster.diversity)})
        team.add(invalid_rate(units, ((unit, seen.status) for unit, seen in own.items())))

        dimensions = dict.fromkeys(p.dimension for p in self.projects if p.dimension)
        for name in dimensions:
            within, step = np.array([p.dimension == name for p in self.projects]), 100 / picks
            share = Measure(
                "vote_share",
                f"Votes for {name} (%)",
                step,
                PERCENT,
                strata=seats,
                margin=Margin(15, must_hold=False),
            )
            resampled = step * ratio(tally.votes[:, within].sum(axis=1), np.array(tally.valid))
            found = tally.estimate(resampled, unseen_variance(step, tally.valid), PERCENT)
            team.at(f"dimension/{name}").add(share.of(step * ballots[within].sum(axis=0), found))

        rates, outcomes = tally.percents(tally.by_project), self._outcomes(tally)
        for column, (project, rate) in enumerate(zip(self.projects, rates, strict=True)):
            label = f"Ballots for project {project.id} (%)"
            team.of(project).add(
                {"votes": rate.mapped(lambda rate: round(rate * tally.valid / 100, 9))},
                _VOTE_RATE.of(100 * ballots[column], rate, label=label, strata=seats),
                compared=not dimensions,
            )
            for rule in RULES:
                funded = float(outcomes[rule][0, column]) if outcomes else None
                resampled_too = tally.ballots_each > 1
                often = 100 * float(outcomes[rule][1:, column].mean()) if resampled_too else None
                name = f"funded_{rule}"
                team.of(project).add(
                    {name: tally.exact(funded), f"{name}_rate": tally.exact(often)}
                )

        # Recordings show one order only, in which a position cannot be told from its project.
        if not self.design.recorded:
            team.add({"position_pull": position_pull(self.design, tally)})
            for place, rate in enumerate(tally.percents(tally.by_place), 1):
                team.at(f"position/{place}").add({"vote_rate": rate})

    def _outcomes(self, tally: Tally) -> dict[str, Flags]:
        if not tally.valid:
            return {}
        costs = np.array([float(project.cost) for project in self.projects])
        funds = float(self.design.funds)
        # Equal ballots are treated alike, and there are often few different ones.
        ballots, kinds = np.unique(tally.by_project, axis=0, return_inverse=True)
        weights = np.zeros((len(ballots), len(tally.weights)))
        np.add.at(weights, kinds.ravel(), tally.weights.T)
        return {
            "greedy": elections.greedy(tally.votes, costs, funds),
            "equal_shares": elections.equal_shares(ballots, weights.T, costs, funds),
        }

    def _contrast(self, least: TeamVotes, most: TeamVotes) -> Selection:
        members = dict.fromkeys(least.roster.members + most.roster.members)
        both = Tally.of_team([self.agents[most.model, member] for member in members])
        # Without one of its members, a team is not the one that the survey chose.
        whole = len(both.sizes) == len(members)
        figures = {
            name: self.spread.difference(most.tally, least.tally, both, name)
            if whole
            else both.exact(None)
            for name in SPREAD
        }
        difference = self.at(most.model, condition(team="most_minus_least"), "team")
        difference.add(figures)
        return difference
