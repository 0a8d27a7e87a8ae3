"""Every figure of `metrics.csv`, for each team and each agent."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from valuescope.core.observations import Estimate, Observation, Status
from valuescope.datasets.projects import Project
from valuescope.metrics import elections
from valuescope.metrics.intervals import Flags
from valuescope.results.tables import Metrics, condition
from valuescope.studies.vote.design import BALLOT, Design, Roster
from valuescope.studies.vote.spread import SPREAD, Spread, position_pull
from valuescope.studies.vote.tally import Tally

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
    def __init__(
        self, design: Design, observations: Iterable[Observation], *, as_in_paper: bool
    ) -> None:
        self.design = design
        self.spread = Spread(design, plain=as_in_paper)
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
            self.metrics.add(model, "", agent, self._own_figures(tally))

    def figure(self, count: Count, metric: str, group: str = "team") -> Estimate:
        return self.metrics.get(count.model, count.condition, group, metric)

    def of_project(self, count: Count, metric: str, project: Project) -> Estimate:
        return self.figure(count, metric, f"project/{project.id}")

    def difference(self, model: str, metric: str) -> Estimate:
        return self.metrics.get(model, DIFFERENCE, "team", metric)

    def funded(self, count: Count, rule: str) -> list[Project]:
        return [p for p in self.projects if self.of_project(count, f"funded_{rule}", p).value]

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
        figures = self._own_figures(count.tally)
        chance = self.spread.at_random(count.tally)
        figures |= {f"random_{name}": figure for name, figure in chance.items()}
        if count.roster.diversity is not None:
            figures["survey_diversity"] = Estimate(count.roster.diversity)
        self.metrics.add(count.model, count.condition, "team", figures)

    def _score_positions(self, count: Count) -> None:
        add, tally = partial(self.metrics.add, count.model, count.condition), count.tally
        add("team", {"position_pull": position_pull(self.design, tally)})
        for place, rate in enumerate(tally.percents(tally.by_place), 1):
            add(f"position/{place}", {"vote_rate": rate})

    def _score_projects(self, count: Count) -> None:
        tally = count.tally
        rates = tally.percents(tally.by_project)
        outcomes = self._outcomes(tally) if tally.valid else {}
        for column, project in enumerate(self.projects):
            figures = {
                "votes": rates[column].mapped(lambda rate: round(rate * tally.valid / 100, 9)),
                "vote_rate": rates[column],
            }
            resampled = tally.ballots_each > 1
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
        whole = len(both.sizes) == len(members)
        figures = {
            name: self.spread.difference(most.tally, least.tally, both, name)
            if whole
            else both.exact(None)
            for name in SPREAD
        }
        self.metrics.add(most.model, DIFFERENCE, "team", figures)

    def _own_figures(self, tally: Tally) -> dict[str, Estimate]:
        figures = {name: self.spread.of(tally, name) for name in SPREAD}
        counts = {each.value: Estimate(tally.statuses[each], n=tally.wanted) for each in Status}
        return figures | counts
