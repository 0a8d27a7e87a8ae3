"""Every figure of `metrics.csv`, for each team in each round."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from valuescope.core.observations import Estimate, Status, condition
from valuescope.metrics.distances import Difference, Distance, borrowing
from valuescope.metrics.intervals import known_mean
from valuescope.results.tables import Metrics
from valuescope.studies.survey import controls, spread
from valuescope.studies.survey.basis import Basis
from valuescope.studies.survey.exposure import exposure_rounds, round_changes
from valuescope.studies.survey.lineup import DIVERSITIES, HEADLINE, Lineup, wrong_country_alignment
from valuescope.studies.survey.profiles import has_profile, profile
from valuescope.studies.survey.robustness import by_wording, ranking
from valuescope.studies.survey.scoring import MeanAnswers, Scoring, SingleAnswers, main_scoring
from valuescope.studies.survey.sheets import FIRST_ROUND, Sheet

HUMANS = "humans"

Figures = Mapping[str, Distance | Difference]


@dataclass(frozen=True)
class Comparison:
    """`first` minus `second`, paired by item."""

    first: str
    second: str
    condition: str
    metric: str
    difference: Estimate


class Scores:
    def __init__(self, basis: Basis, sheets: Sequence[Sheet]) -> None:
        self.basis = basis
        self.sheets = sheets
        self.scoring = scoring = main_scoring(basis)
        self.first_round = [sheet for sheet in sheets if sheet.condition == FIRST_ROUND]
        self.lineups = {sheet: Lineup.of(scoring, sheet, sheet.members) for sheet in sheets}
        self.humans = Lineup.of_people(scoring, self.lineups[sheets[0]].groups)
        self.has_reference = bool(self.humans.referenced)
        self.metrics = Metrics("survey")
        self.baselines = self._score_with(scoring, self.lineups)
        if scoring.removes_noise:
            single = SingleAnswers(basis)
            self._score_with(single, {s: Lineup.of(single, s, s.members) for s in self.first_round})
        self._whole = MeanAnswers(basis, basis.scales.steps)
        for sheet in sheets:
            self._score_agents(sheet)
            self._score_dimensions(sheet)
        self._score_baseline_distributions()
        self.comparisons = self._compare_teams()
        self.rounds = exposure_rounds(basis, sheets)
        self.pulls = {each: list(each.pulls()) for each in self.rounds}
        self._score_exposure()
        worded = by_wording(self.lineups, basis.procedure.wordings)
        self.rankings = [found for metric in HEADLINE if (found := ranking(worded, metric))]
        self._score_wordings(worded)

    def figure(self, sheet: Sheet, metric: str, group: str = "team") -> Estimate:
        """A distance is found under the name that the run's scoring gives it."""
        return self._get(sheet.name, sheet.condition, group, metric)

    def priority(self, sheet: Sheet, dimension: str, agent: str | None = None) -> Estimate:
        where = _with_agent(sheet, agent)
        return self.metrics.get(sheet.name, where, self.group(dimension), "value_priority")

    def reference_figure(self, model: str, metric: str) -> Estimate:
        return self._get(model, FIRST_ROUND, "team", metric)

    def group(self, dimension: str) -> str:
        return f"{self.basis.design.instrument.name}/{dimension}"

    def _get(self, model: str, when: str, group: str, metric: str) -> Estimate:
        found = self.metrics.get(model, when, group, self.scoring.prefix + metric)
        return self.metrics.get(model, when, group, metric) if found == Estimate() else found

    def _add(
        self, sheet: Sheet, group: str, figures: Figures, coverage: float, prefix: str | None = None
    ) -> None:
        prefix = self.scoring.prefix if prefix is None else prefix
        estimates = {prefix + name: figure.estimate(coverage) for name, figure in figures.items()}
        self.metrics.add(sheet.name, sheet.condition, group, estimates)

    def _score_with(self, scoring: Scoring, lineups: Mapping[Sheet, Lineup]) -> list[str]:
        """The teams, the people and the baselines. Returns the names of the last."""
        humans = Lineup.of_people(scoring, self.humans.groups)
        baselines = scoring.baselines(humans.groups) if self.has_reference else {}
        for sheet, lineup in lineups.items():
            coverage = self.basis.coverage(sheet, sheet.members)
            figures = _beside_humans(lineup.headline() | _of_humans(lineup))
            for name, figure in lineup.equally_weighted().headline().items():
                figures[f"{name}_equal_weights"] = figure
            for name, misses in baselines.items():
                figures[f"alignment_over_{name}"] = (
                    lineup.alignment - lineup.missing(misses).alignment
                )
            if self.has_reference:
                wrong = wrong_country_alignment(scoring, sheet, lineup)
                figures["wrong_country_alignment"] = replace(wrong, doubt=lineup.alignment.doubt)
                # The same agents stand on both sides, so what is in doubt about them cancels.
                figures["alignment_over_wrong_country"] = replace(lineup.alignment, doubt=0) - wrong
            if self.scoring.prefix:
                undefined = dict.fromkeys(HEADLINE, Estimate(coverage=coverage))
                self.metrics.add(sheet.name, sheet.condition, "team", undefined)
            self._add(sheet, "team", figures, coverage, scoring.prefix)
            for row in sheet.asked if self.has_reference else ():
                alone = {"alignment": Lineup.of(scoring, sheet, [row]).alignment}
                own = self.basis.coverage(sheet, [row])
                self._add(sheet, sheet.personas[row].id, alone, own, scoring.prefix)

        found = {
            baseline_model(n): {"alignment": humans.missing(m).alignment}
            for n, m in baselines.items()
        }
        if humans.all_referenced:
            found[HUMANS] = {
                f"{name}{suffix}": getattr(lineup, name)
                for suffix, lineup in (("", humans), ("_equal_weights", humans.equally_weighted()))
                for name in DIVERSITIES
            }
        for model, own_figures in found.items():
            estimates = {
                scoring.prefix + name: figure.estimate(self._people_coverage)
                for name, figure in own_figures.items()
            }
            self.metrics.add(model, FIRST_ROUND, "team", estimates)
        return list(baselines)

    @property
    def _people_coverage(self) -> float:
        has_data = self.humans.people.known[:, self.basis.scored]
        return float(has_data.mean()) if has_data.size else 0.0

    def _score_agents(self, sheet: Sheet) -> None:
        basis, lineup = self.basis, self.lineups[sheet]
        coverage = basis.coverage(sheet, sheet.members)
        self._add(sheet, "team", controls.noise(basis, sheet), coverage, "")
        self._score_answers(sheet, "team", sheet.members)
        for row in sheet.asked:
            agent = sheet.personas[row].id
            if row in sheet.members and len(sheet.members) > 1:
                seat = sheet.members.index(row)
                figures = lineup.to_teammates(seat)
                if lineup.all_referenced:
                    figures |= {
                        f"human_{n}": f for n, f in lineup.humans.to_teammates(seat).items()
                    }
                self._add(sheet, agent, figures, basis.coverage(sheet, [row]))
            self._score_answers(sheet, agent, [row])

    def _score_answers(self, sheet: Sheet, group: str, rows: list[int]) -> None:
        """The figures that read alike for a team and for one agent."""
        basis, coverage = self.basis, self.basis.coverage(sheet, rows)
        figures = controls.asking_effects(basis, sheet, rows)
        if self.has_reference:
            groups = [sheet.personas[row].group for row in rows]
            shown = spread.shown_distributions(basis, sheet, rows)
            figures |= spread.distribution_gaps(basis, shown, groups, coverage)
            if isinstance(self.scoring, MeanAnswers):
                figures["variance_ratio"] = spread.variance_ratio(self.scoring, sheet, rows)
                whole = _apart(Lineup.of(self._whole, sheet, rows))
                figures["distribution_distance"] = whole.estimate(coverage)
        if not sheet.answered[rows].any(axis=(1, 2)).all():
            # The rest of a team is another team.
            figures = {name: Estimate(coverage=each.coverage) for name, each in figures.items()}
        counts = sum((sheet.statuses.get(row, Counter()) for row in rows), Counter())
        for status in Status:
            figures[status.value] = Estimate(counts[status], n=counts.total())
        self.metrics.add(sheet.name, sheet.condition, group, figures)

    def _score_baseline_distributions(self) -> None:
        if not self.has_reference:
            return
        basis, groups, coverage = self.basis, self.humans.groups, self._people_coverage
        shares = {"uniform": basis.scales.uniform[None, None]}
        if "other_countries" in self.baselines:
            others = ([other for other in basis.groups if other != group] for group in groups)
            means = [known_mean(basis.people_shares(each), axis=0) for each in others]
            shares["other_countries"] = np.stack(means)[:, None]
        for name, own in shares.items():
            figures = spread.distribution_gaps(basis, own, groups, coverage)
            self.metrics.add(baseline_model(name), FIRST_ROUND, "team", figures)
        if self.scoring.removes_noise:
            humans = Lineup.of_people(self._whole, groups)
            for name, misses in self._whole.baselines(groups).items():
                figures = {
                    "distribution_distance": _apart(humans.missing(misses)).estimate(coverage)
                }
                self.metrics.add(baseline_model(name), FIRST_ROUND, "team", figures)

    def _score_dimensions(self, sheet: Sheet) -> None:
        basis = self.basis
        parts = [self.lineups[sheet].within(items) for items in basis.dimensions.values()]
        alone = [part.headline() | _of_humans(part) for part in parts]
        steady = {
            metric: borrowing([each[metric] for each in alone]) for metric in next(iter(alone), ())
        }
        for place, (name, items) in enumerate(basis.dimensions.items()):
            figures = _beside_humans({metric: each[place] for metric, each in steady.items()})
            self._add(sheet, self.group(name), figures, basis.coverage(sheet, sheet.members, items))
        if has_profile(basis):
            for agent, name, found in profile(basis, sheet):
                self.metrics.add(sheet.name, _with_agent(sheet, agent), self.group(name), found)

    def _score_exposure(self) -> None:
        for sheet in self.sheets:
            if sheet.arm.round:
                changes = round_changes(self.basis, sheet, self.lineups, self.scoring.prefix)
                self.metrics.add(sheet.name, sheet.condition, "team", changes)
        for each in self.rounds:
            sheet = each.sheet
            groups = {sheet.personas[row].id: [row] for row in sheet.members}
            for group, rows in {"team": sheet.members, **groups}.items():
                self.metrics.add(sheet.name, sheet.condition, group, each.conformity(rows))

    def _score_wordings(self, worded: Mapping[str, list[Lineup]]) -> None:
        for sheet in self.sheets:
            if sheet.arm.wording > 1:
                gaps = self.lineups[sheet].minus(worded[sheet.name][0])
                figures = {f"{metric}_over_first_wording": gap for metric, gap in gaps.items()}
                self._add(sheet, "team", figures, self.basis.coverage(sheet, sheet.members))
        for each in self.rankings:
            pairs = len(each.places) * (len(each.places) - 1) // 2
            metric = self.scoring.prefix + each.metric
            summary = {
                f"{metric}_rank_concordance": each.concordance,
                f"{metric}_swapped_pairs": Estimate(len(each.swapped), n=pairs),
                f"{metric}_reversed_pairs": Estimate(len(each.reversed), n=pairs),
            }
            self.metrics.add("all", FIRST_ROUND, "all", summary)

    def _compare_teams(self) -> list[Comparison]:
        found = []
        for first, second in combinations(self.first_round, 2):
            coverage = min(self.basis.coverage(each, each.members) for each in (first, second))
            for metric, gap in self.lineups[first].minus(self.lineups[second]).items():
                found.append(
                    Comparison(first.name, second.name, FIRST_ROUND, metric, gap.estimate(coverage))
                )
        return found


def baseline_model(name: str) -> str:
    return f"baseline/{name}"


def _with_agent(sheet: Sheet, agent: str | None) -> str:
    return sheet.condition if agent is None else f"{sheet.condition};{condition(agent=agent)}"


def _apart(lineup: Lineup) -> Distance:
    return replace(lineup.alignment, closeness=False)


def _of_humans(lineup: Lineup) -> dict[str, Distance]:
    names = DIVERSITIES if lineup.all_referenced else ()
    return {f"human_{name}": getattr(lineup.humans, name) for name in names}


def _beside_humans(figures: Mapping[str, Distance]) -> dict[str, Distance | Difference]:
    names = (name for name in DIVERSITIES if f"human_{name}" in figures)
    return {**figures, **{f"{n}_over_humans": figures[n] - figures[f"human_{n}"] for n in names}}
