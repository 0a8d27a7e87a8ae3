"""Every figure of `metrics.csv`, and the teams behind them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import polars as pl

from valuescope.core.items import Persona
from valuescope.core.observations import Estimate, condition
from valuescope.engine.records import Records
from valuescope.metrics.diversity import PAPER_PREFIX
from valuescope.results.measures import Results, Selection
from valuescope.results.tables import defined
from valuescope.studies.teams.config import Goal
from valuescope.studies.teams.pool import Candidate, Pool
from valuescope.studies.teams.result import (
    Best,
    Composition,
    Criteria,
    Mixed,
    SearchResult,
    Split,
    Team,
)
from valuescope.studies.teams.scorer import Scorer
from valuescope.studies.teams.search import rows_by_model, single_model_teams

CHOSEN, MIXED, HUMANS = "chosen", "mixed", "humans"
DIVERSITY = "pairwise_diversity"

_NAMES = {
    "knee": "Best balance (knee)",
    "most_diverse": "Most diverse",
    "most_aligned": "Most aligned",
    "least_diverse": "Least diverse",
}


@dataclass(frozen=True)
class ListedTeam:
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
    def bound(self) -> float | None:
        """What no team goes past, where this one is not proven the best."""
        return self.best.bound if self.best else None


@dataclass(frozen=True)
class Swap:
    leaving: Persona
    joining: Persona
    changes: dict[str, Estimate]
    cost: float | None


def measure(records: Records) -> "TeamsResults":
    """It does not search again."""
    pool, criteria = records.input("pool", Pool), records.input("brief", Criteria)
    return TeamsResults(pool, criteria, records.input("search", SearchResult))


class TeamsResults(Results):
    def __init__(self, pool: Pool, criteria: Criteria, search: SearchResult) -> None:
        super().__init__("teams")
        self.pool, self.criteria, self.search = pool, criteria, search
        self._scorer = Scorer(pool)
        self.teams: list[ListedTeam] = []
        self.chosen = self._in_full(CHOSEN, CHOSEN, search.chosen)
        self.held_out = _held_out(self._scorer, search.splits)
        for goal, figures in self.held_out.items():
            self.of_size(CHOSEN, len(search.chosen), goal=goal).add(figures)
        if search.mixed:
            self._score_mixed(search.mixed)
        for model, team in single_model_teams(pool, criteria.seats).items():
            self._in_full(model, "single_model", team)
        for model, composition in search.compositions.items():
            self._score_composition(model, composition)
        self._score_humans(search.humans)
        self.swaps = self._swaps(search.chosen)

    def of_kind(self, kind: str, model: str | None = None) -> list[ListedTeam]:
        return [team for team in self.teams if team.kind == kind and model in (None, team.model)]

    def of_size(self, model: str, size: int, **more: str) -> Selection:
        return self.at(model, condition(size=size, **more), "team")

    def of_team(self, team: ListedTeam) -> Selection:
        return self.of_size(team.model, len(team.seats), team=team.kind)

    @property
    def named_teams(self) -> dict[str, ListedTeam]:
        """The ends and the knee of the search over models."""
        if not self.search.mixed or self.search.mixed.count == 1:
            return {}
        return {name: team for kind, name in _NAMES.items() for team in self.of_kind(kind, MIXED)}

    @property
    def widest_model(self) -> str:
        """Played the most cultures; among equals, the one whose choice is most diverse."""
        rows = rows_by_model(self.pool)

        def rank(model: str) -> tuple[int, float]:
            teams = self.of_kind("most_diverse_cultures", model)
            return (len(rows[model]), teams[-1].diversity.value or 0) if teams else (0, 0)

        return max(rows, key=rank)

    def stored_name(self, name: str) -> str:
        """As in a survey, figures with noise left in do not take the corrected figures' names."""
        keeps_name = self.pool.removes_noise or self.pool.scoring == "paper"
        is_distance = "alignment" in name or "diversity" in name
        return PAPER_PREFIX + name if is_distance and not keeps_name else name

    def table(self) -> pl.DataFrame:
        figures = super().table()
        names = pl.Series(map(self.stored_name, figures["metric"]), dtype=pl.String)
        return figures.with_columns(metric=names)

    def _listed(self, model: str, kind: str, team: Team, best: Best | None = None) -> ListedTeam:
        figures = self._scorer.figures(team)
        members = tuple(self.pool.candidates[row] for row in team)
        scored = ListedTeam(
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

    def _in_full(self, model: str, kind: str, team: Team, best: Best | None = None) -> ListedTeam:
        scorer, scored = self._scorer, self._listed(model, kind, team, best)
        agents = scorer.agents(team)
        structural = agents.structural_diversity(team, skip_zeros=scorer.paper)
        estimates = {"alignment": scored.alignment, DIVERSITY: scored.diversity}
        estimates["structural_diversity"] = structural.estimate()
        if scorer.referenced[list(team)].all():
            people = scorer.own_people.pairwise_diversity(team)
            estimates[f"human_{DIVERSITY}"] = people.estimate()
            estimates[f"{DIVERSITY}_over_humans"] = agents.pairwise_diversity(team).minus(people)
        self.of_team(scored).add(estimates | {"cost": Estimate(scored.cost)})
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
        self.of_size(MIXED, len(mixed.knee)).add(figures)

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
            self.of_size(model, size).add(figures)

    def _score_humans(self, humans: Composition) -> None:
        for end, kind, by_size in (
            ("max", "most_diverse_cultures", humans.most),
            ("min", "least_diverse_cultures", humans.least),
        ):
            for size, best in by_size.items():
                figure = self._scorer.humans.pairwise_diversity(best.team).estimate()
                groups = tuple(self._scorer.groups[row] for row in best.team)
                self.teams.append(
                    ListedTeam(HUMANS, kind, groups, (), figure, Estimate(), None, best)
                )
                figures = _extreme(f"{end}_{DIVERSITY}", figure, best)
                self.of_size(HUMANS, size).add(figures)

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


def _extreme(metric: str, figure: Estimate, best: Best) -> dict[str, Estimate]:
    figures = {metric: figure, f"{metric}_proven": Estimate(int(best.bound is None))}
    if best.bound is not None:
        figures[f"{metric}_bound"] = Estimate(best.bound)
    return figures


def _held_out(scorer: Scorer, splits: Sequence[Split]) -> dict[Goal, dict[str, Estimate]]:
    """How the picked teams do on the items that were hidden from the search."""
    by_split: dict[Goal, dict[str, list[Estimate]]] = defaultdict(lambda: defaultdict(list))
    for split in splits:
        weights = np.zeros(len(scorer.spans))
        weights[list(split.held_out)] = 1
        hidden, searched = scorer.under(weights), scorer.under(1 - weights)
        for goal, pick in split.picks.items():
            found, flattered = by_split[goal], searched.figures(pick.team)
            baseline = hidden.figures(pick.baseline) if pick.baseline else {}
            for name, figure in hidden.figures(pick.team).items():
                found[f"held_out_{name}"].append(figure.estimate())
                found[f"searched_{name}"].append(flattered[name].estimate())
                if baseline:
                    found[f"held_out_{name}_of_baseline"].append(baseline[name].estimate())
                    found[f"held_out_{name}_over_baseline"].append(figure.minus(baseline[name]))
    return {
        goal: {name: _mean(parts) for name, parts in found.items()}
        | {"held_out_splits": Estimate(len(found["held_out_alignment"]), n=len(splits))}
        for goal, found in by_split.items()
    }


def _mean(parts: Sequence[Estimate]) -> Estimate:
    """The splits share their items, so their intervals are averaged and not narrowed."""
    known = [part for part in parts if part.value is not None]
    if not known:
        return Estimate()
    value = fmean(part.value or 0 for part in known)
    items, coverage = min(part.n for part in known), fmean(part.coverage or 0 for part in known)
    each = [part.bounds for part in known if part.bounds]
    if len(each) < len(known):
        return Estimate(value, n=items, coverage=coverage)

    def bounds(error: float) -> tuple[float, float]:
        lows, highs = zip(*(own(error) for own in each), strict=True)
        return fmean(lows), fmean(highs)

    return Estimate.of(value, bounds, items, coverage)
