"""Every figure of `metrics.csv`, and the teams behind them."""

from dataclasses import dataclass

import numpy as np

from valuescope.core.items import Persona
from valuescope.core.observations import Estimate, condition
from valuescope.results.tables import Metrics, defined
from valuescope.studies.teams.found import Best, Brief, Composition, Found, Mixed, Team
from valuescope.studies.teams.held_out import held_out_figures
from valuescope.studies.teams.pool import Candidate, Pool
from valuescope.studies.teams.scorer import Scorer
from valuescope.studies.teams.search import single_model_teams

CHOSEN, MIXED, HUMANS = "chosen", "mixed", "humans"
DIVERSITY = "pairwise_diversity"


@dataclass(frozen=True)
class Scored:
    model: str
    kind: str
    """Why it is listed, such as `knee`, `front` or `most_diverse`."""
    seats: tuple[str, ...]
    members: tuple[Candidate, ...]
    """Empty for the people."""
    diversity: Estimate
    alignment: Estimate
    cost: float | None
    best: Best | None
    """Of a team that claims to be the best at something."""

    @property
    def unproven(self) -> bool:
        return self.best is not None and self.best.bound is not None


@dataclass(frozen=True)
class Swap:
    leaving: Persona
    joining: Persona
    changes: dict[str, Estimate]
    cost: float | None


class Scores:
    def __init__(self, pool: Pool, brief: Brief, found: Found) -> None:
        self.pool, self.brief, self.found = pool, brief, found
        self._scorer = Scorer(pool)
        self.metrics = Metrics("teams")
        self.teams: list[Scored] = []
        self.chosen = self._in_full(CHOSEN, CHOSEN, found.chosen)
        self.held_out = held_out_figures(self._scorer, found.splits)
        for goal, figures in self.held_out.items():
            self.metrics.add(CHOSEN, condition(size=len(found.chosen), goal=goal), "team", figures)
        if found.mixed:
            self._score_mixed(found.mixed)
        for model, team in single_model_teams(pool, brief.seats).items():
            self._in_full(model, "single_model", team)
        for model, composition in found.compositions.items():
            self._score_composition(model, composition)
        self._score_humans(found.humans)
        self.swaps = self._swaps(found.chosen)

    def of_kind(self, kind: str, model: str | None = None) -> list[Scored]:
        return [team for team in self.teams if team.kind == kind and model in (None, team.model)]

    def at_size(self, model: str, size: int, metric: str) -> Estimate:
        return self.metrics.get(model, condition(size=size), "team", metric)

    def of_team(self, team: Scored, metric: str) -> Estimate:
        return self.metrics.get(team.model, _named(team), "team", metric)

    def _listed(self, model: str, kind: str, team: Team, best: Best | None = None) -> Scored:
        figures = self._scorer.figures(team)
        members = tuple(self.pool.candidates[row] for row in team)
        scored = Scored(
            model,
            kind,
            tuple(member.seat for member in members),
            members,
            figures[DIVERSITY].estimate(),
            figures["alignment"].estimate(),
            defined(self._scorer.cost(team)),
            best,
        )
        self.teams.append(scored)
        return scored

    def _in_full(self, model: str, kind: str, team: Team, best: Best | None = None) -> Scored:
        scorer, scored = self._scorer, self._listed(model, kind, team, best)
        agents = scorer.agents(team)
        structural = agents.structural_diversity(team, skip_zeros=scorer.paper)
        estimates = {"alignment": scored.alignment, DIVERSITY: scored.diversity}
        estimates["structural_diversity"] = structural.estimate()
        if scorer.referenced[list(team)].all():
            people = scorer.own_people.pairwise_diversity(team)
            estimates[f"human_{DIVERSITY}"] = people.estimate()
            estimates[f"{DIVERSITY}_over_humans"] = agents.pairwise_diversity(team).minus(people)
        self.metrics.add(model, _named(scored), "team", estimates | {"cost": Estimate(scored.cost)})
        return scored

    def _score_mixed(self, mixed: Mixed) -> None:
        figures = {
            "teams": Estimate(mixed.count),
            "eligible_teams": Estimate(
                None if mixed.cloud.sampled else int(np.sum(mixed.cloud.counts))
            ),
            "pareto_size": Estimate(len(mixed.front)),
            "pareto_proven": Estimate(int(mixed.front_proven)),
        }
        for metric, kind, best in (
            (f"max_{DIVERSITY}", "most_diverse", mixed.most_diverse),
            (f"min_{DIVERSITY}", "least_diverse", mixed.least_diverse),
        ):
            figures |= _extreme(metric, self._in_full(MIXED, kind, best.team, best).diversity, best)
        if self._scorer.referenced[list(mixed.knee)].any():
            best = mixed.most_aligned
            aligned = self._in_full(MIXED, "most_aligned", best.team, best)
            figures |= _extreme("max_alignment", aligned.alignment, best)
            self._in_full(MIXED, "knee", mixed.knee)
        for team in mixed.front:
            self._listed(MIXED, "front", team)
        self.metrics.add(MIXED, condition(size=len(mixed.knee)), "team", figures)

    def _score_composition(self, model: str, composition: Composition) -> None:
        scorer = self._scorer
        for size, most in composition.most.items():
            team = self._listed(model, "most_diverse_cultures", most.team, most)
            figures = _extreme(f"max_{DIVERSITY}", team.diversity, most)
            if least := composition.least.get(size):
                team = self._listed(model, "least_diverse_cultures", least.team, least)
                figures |= _extreme(f"min_{DIVERSITY}", team.diversity, least)
            if best := composition.people_most.get(size):
                people = scorer.own_people.pairwise_diversity(best.team)
                gap = scorer.agents(most.team).pairwise_diversity(most.team).minus(people)
                figures |= _extreme(f"human_max_{DIVERSITY}", people.estimate(), best)
                figures[f"max_{DIVERSITY}_over_humans"] = gap
            self.metrics.add(model, condition(size=size), "team", figures)

    def _score_humans(self, humans: Composition) -> None:
        for end, kind, by_size in (
            ("max", "most_diverse_cultures", humans.most),
            ("min", "least_diverse_cultures", humans.least),
        ):
            for size, best in by_size.items():
                figure = self._scorer.humans.pairwise_diversity(best.team).estimate()
                groups = tuple(self._scorer.groups[row] for row in best.team)
                self.teams.append(Scored(HUMANS, kind, groups, (), figure, Estimate(), None, best))
                figures = _extreme(f"{end}_{DIVERSITY}", figure, best)
                self.metrics.add(HUMANS, condition(size=size), "team", figures)

    def _swaps(self, team: Team) -> list[Swap]:
        scorer, candidates = self._scorer, self.pool.candidates
        return [
            Swap(
                candidates[leaving].persona,
                other.persona,
                scorer.swap(team, leaving, joining),
                defined(scorer.costs[joining] - scorer.costs[leaving]),
            )
            for leaving in team
            for joining, other in enumerate(candidates)
            if other.seat == candidates[leaving].seat and joining != leaving
        ]


def _named(team: Scored) -> str:
    return condition(size=len(team.seats), team=team.kind)


def _extreme(metric: str, figure: Estimate, best: Best) -> dict[str, Estimate]:
    figures = {metric: figure, f"{metric}_proven": Estimate(int(best.bound is None))}
    if best.bound is not None:
        figures[f"{metric}_bound"] = Estimate(best.bound)
    return figures
