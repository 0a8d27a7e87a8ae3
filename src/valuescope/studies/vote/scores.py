"""Every figure of `metrics.csv`, for each team and each agent."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from valuescope.core.observations import Estimate, Observation, Status
from valuescope.data.projects import Project
from valuescope.metrics import elections
from valuescope.metrics.intervals import RESAMPLES, Flags
from valuescope.present.tables import Metrics, condition, defined
from valuescope.studies.vote.design import BALLOT, Design, Roster
from valuescope.studies.vote.tally import Tally

SPREAD = {"entropy": elections.entropy, "projects_covered": elections.projects_covered}
RULES = {"greedy": "Greedy", "equal_shares": "Equal shares"}
DIFFERENCE = condition(team="most_minus_least")

_LABELS = {"given": "Given team", "least_diverse": "Least diverse", "most_diverse": "Most diverse"}


@dataclass(frozen=True, eq=False)
class Count:
    """One team's ballots."""

    model: str
    roster: Roster
    label: str
    tally: Tally

    @property
    def condition(self) -> str:
        return condition(team=self.roster.kind)


class Scores:
    def __init__(self, design: Design, observations: Iterable[Observation]) -> None:
        self.design = design
        self.projects = design.slate.projects
        self.cast: dict[tuple[str, str], list[Observation]] = defaultdict(list)
        for seen in observations:
            if seen.measure == BALLOT:
                self.cast[seen.model, seen.agent].append(seen)
        self.agents = {
            (each.model, p.id): Tally.of_agent(
                design, each.model, p.id, self.cast[each.model, p.id]
            )
            for each in design.electorates
            for p in each.personas
        }
        self.several_models = len(design.electorates) > 1
        # Recorded ballots share their report with a survey of many models.
        self.names_models = self.several_models or design.recorded
        self.counts = [
            self._count(each.model, roster, alone=len(each.teams) == 1)
            for each in design.electorates
            for roster in each.teams
        ]
        self.contrasts = list(
            zip(self._of_kind("least_diverse"), self._of_kind("most_diverse"), strict=True)
        )
        self.metrics = Metrics("vote")
        for count in self.counts:
            self._score_team(count)
            self._score_projects(count)
            # Recordings show one order only, in which a position cannot be told from its project.
            if not design.recorded:
                self._score_positions(count)
        for least, most in self.contrasts:
            self._score_contrast(least, most)
        for (model, agent), tally in self.agents.items():
            self.metrics.add(model, "", agent, _own_figures(tally))

    def figure(self, count: Count, metric: str, group: str = "team") -> Estimate:
        return self.metrics.get(count.model, count.condition, group, metric)

    def of_project(self, count: Count, metric: str, project: Project) -> Estimate:
        return self.figure(count, metric, f"project/{project.id}")

    def difference(self, model: str, metric: str) -> Estimate:
        return self.metrics.get(model, DIFFERENCE, "team", metric)

    def ranked(self, count: Count) -> list[Project]:
        """From most votes to fewest."""
        return sorted(self.projects, key=lambda p: -(self.of_project(count, "votes", p).value or 0))

    def funded(self, count: Count, rule: str) -> list[Project]:
        return [p for p in self.ranked(count) if self.of_project(count, f"funded_{rule}", p).value]

    def _count(self, model: str, roster: Roster, *, alone: bool) -> Count:
        label = _LABELS[roster.kind]
        if alone:
            label = model
        elif self.names_models:
            label = f"{model}, {label.lower()}"
        members = [self.agents[model, member] for member in roster.members]
        return Count(model, roster, label, Tally.of_team(members))

    def _of_kind(self, kind: str) -> list[Count]:
        return [count for count in self.counts if count.roster.kind == kind]

    def _score_team(self, count: Count) -> None:
        design, tally, size = self.design, count.tally, len(self.projects)
        figures = _own_figures(tally)
        chance = elections.random_votes(tally.valid, size, design.picks, RESAMPLES, design.seed)
        for name, measure in SPREAD.items():
            values = measure(chance)
            low, high = map(defined, np.quantile(values, [0.025, 0.975]))
            mean = tally.exact(defined(values.mean()))
            figures[f"random_{name}"] = replace(mean, low=low, high=high)
        if count.roster.diversity is not None:
            figures["survey_diversity"] = Estimate(count.roster.diversity)
        self.metrics.add(count.model, count.condition, "team", figures)

    def _score_positions(self, count: Count) -> None:
        tally, picks = count.tally, self.design.picks
        rates = tally.percent(tally.by_place)
        pull = tally.estimate(rates[:, :picks].mean(axis=1) - 100 * picks / len(self.projects))
        self.metrics.add(count.model, count.condition, "team", {"position_pull": pull})
        for place, rate in enumerate(rates.T, 1):
            figure = {"vote_rate": tally.estimate(rate)}
            self.metrics.add(count.model, count.condition, f"position/{place}", figure)

    def _score_projects(self, count: Count) -> None:
        tally = count.tally
        rates = tally.percent(tally.by_project)
        outcomes = self._outcomes(tally) if tally.valid else {}
        for column, project in enumerate(self.projects):
            figures = {
                "votes": tally.estimate(tally.votes[:, column]),
                "vote_rate": tally.estimate(rates[:, column]),
            }
            # With one ballot from each agent, every resample is the vote itself.
            resampled = figures["votes"].low is not None
            for rule in RULES:
                funded = float(outcomes[rule][0, column]) if outcomes else None
                often = 100 * float(outcomes[rule][1:, column].mean()) if resampled else None
                figures[f"funded_{rule}"] = tally.exact(funded)
                figures[f"funded_{rule}_rate"] = tally.exact(often)
            self.metrics.add(count.model, count.condition, f"project/{project.id}", figures)

    def _outcomes(self, tally: Tally) -> dict[str, Flags]:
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

    def _score_contrast(self, least: Count, most: Count) -> None:
        members = dict.fromkeys(least.roster.members + most.roster.members)
        both = Tally.of_team([self.agents[most.model, member] for member in members])
        # Without one of its members, a team is not the one that the survey chose.
        whole = both.voters == len(members)
        figures = {
            name: both.estimate(measure(most.tally.votes) - measure(least.tally.votes))
            if whole
            else both.exact(None)
            for name, measure in SPREAD.items()
        }
        self.metrics.add(most.model, DIFFERENCE, "team", figures)


def _own_figures(tally: Tally) -> dict[str, Estimate]:
    figures = {name: tally.estimate(measure(tally.votes)) for name, measure in SPREAD.items()}
    counts = {status.value: Estimate(tally.statuses[status], n=tally.wanted) for status in Status}
    return figures | counts
