"""Every figure of a survey, for each team on each occasion."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

from valuescope.core.observations import Estimate, Status, condition
from valuescope.engine.records import Records
from valuescope.metrics import diversity
from valuescope.metrics.answers import gaps
from valuescope.metrics.distances import Difference, Distance, borrowing
from valuescope.metrics.measures import COVERAGE, INVALID_RATE, REFUSAL_RATE, Measure, percentage
from valuescope.results.measures import Results, Selection
from valuescope.studies.survey import controls, known_groups
from valuescope.studies.survey.arrays import AnswerArrays, ScoringContext, read_arrays
from valuescope.studies.survey.cultural_map import measure_map
from valuescope.studies.survey.design import Design, Occasion
from valuescope.studies.survey.exposure import Round
from valuescope.studies.survey.profiles import (
    PRIORITY,
    agreeing,
    has_profile,
    priority_changes,
    profile,
)
from valuescope.studies.survey.psychometrics import Structure
from valuescope.studies.survey.published import measure_standings
from valuescope.studies.survey.robustness import RANKED, Ranking, ranking
from valuescope.studies.survey.scales import measure_people, measure_scales
from valuescope.studies.survey.scoring import (
    BASELINES,
    MeanAnswers,
    Scoring,
    SingleAnswers,
    main_scoring,
)
from valuescope.studies.survey.team_answers import (
    DIVERSITIES,
    HEADLINE,
    TeamAnswers,
    distribution_gaps,
    shown_distributions,
    variance_ratio,
    wrong_country_alignment,
)

HEADLINE_LABELS = {name: name.replace("_", " ").capitalize() for name in HEADLINE}
LANGUAGE_DISTANCE, OVER_FIRST_LANGUAGE = "language_distance", "over_first_language"

Distances = Mapping[str, Distance | Difference]


class Figures(Selection):
    """A distance is stored and found under the name that the run's scoring gives it."""

    results: "SurveyResults"
    label: str

    def at(self, group: str | None = None, condition: str | None = None) -> "Figures":
        same = super().at(group, condition)
        return Figures(self.results, same.model, same.condition, same.group, same.label)

    def add_distances(
        self, distances: Distances, coverage: float, prefix: str | None = None
    ) -> None:
        prefix = self.results.scoring.prefix if prefix is None else prefix
        self.add({prefix + name: each.estimate(coverage) for name, each in distances.items()})

    def __getitem__(self, metric: str | Measure) -> Estimate:
        name = metric if isinstance(metric, str) else metric.name
        found = super().__getitem__(self.results.scoring.prefix + name)
        return super().__getitem__(name) if found == Estimate() else found


class TeamFigures(Figures):
    """One team on one occasion."""

    def __init__(self, results: "SurveyResults", arrays: AnswerArrays) -> None:
        super().__init__(results, arrays.name, arrays.condition, "team")
        self.arrays, self.occasion = arrays, arrays.occasion
        self.members = [arrays.personas[row].id for row in arrays.members]
        self.answers = TeamAnswers.of(results.scoring, arrays, arrays.members)
        self.coverage = arrays.coverage(arrays.members)
        self.is_compared = self.occasion.wording == 1 and not self.occasion.control
        self.known = known_groups.known_values(arrays)
        self.is_control = len(self.known) == len(self.members)

    def on(self, dimension: str, agent: str | None = None) -> Figures:
        when = ";".join(filter(None, [self.condition, condition(agent=agent)]))
        return self.at(f"{self.results.design.instrument.name}/{dimension}", when)

    def priority(self, dimension: str, agent: str | None = None) -> Estimate:
        return self.on(dimension, agent)[PRIORITY]

    def count(self, status: Status) -> int:
        return int(self[status].value or 0)


class Comparison(NamedTuple):
    """`first` minus `second` in round 0, paired by item."""

    first: str
    second: str
    metric: str
    difference: Estimate


class SurveyResults(Results):
    def __init__(self, records: Records) -> None:
        super().__init__("survey")
        self.design = design = Design.read(records)
        self._first = first = design.procedure.first
        self.observations = records.observations
        """Read again for `answers.csv`, since a large survey's are too many to hold."""
        self.context = context = ScoringContext(design)
        self.scoring = main_scoring(context)
        self._whole = MeanAnswers(context, context.scales.steps)
        self.surveyed = [
            TeamFigures(self, each) for each in read_arrays(context, self.observations())
        ]
        """Every team on every occasion."""
        self._by_occasion = {(team.model, team.occasion): team for team in self.surveyed}
        self.teams = [team for team in self.surveyed if team.occasion == first]
        self.several_teams = len(self.teams) > 1
        self.several_occasions = len(self.surveyed) > len(self.teams)
        self.humans = TeamAnswers.of_people(self.scoring, self.teams[0].answers.groups)
        self.has_reference = bool(self.humans.referenced)
        self.people = Figures(self, "humans", self._first.condition, "team", "People")
        self.group = "group" if design.procedure.by else "country"
        """What the people of one agent are."""
        self.groups = "groups" if design.procedure.by else "countries"
        self.baselines: dict[str, Figures] = {}
        self.claimed_metrics = RANKED if self.scoring.removes_noise else RANKED[:1]
        """Those that findings rank teams by. With noise left in, the noisier seems more diverse."""

        self._measure_with(self.scoring, self.surveyed)
        if self.scoring.removes_noise:
            self._measure_with(SingleAnswers(context), self.teams)
        for team in self.surveyed:
            self._measure_agents(team)
            self._measure_dimensions(team)
            if team.known:
                self._measure_known_values(team)
        if self.has_reference:
            self._measure_baseline_distributions()
        self.comparisons = [
            Comparison(a.model, b.model, metric, gap.estimate(min(a.coverage, b.coverage)))
            for a, b in combinations(self.teams, 2)
            for metric, gap in a.answers.minus(b.answers).items()
        ]
        self.rounds = self._measure_rounds()
        self._measure_languages()
        self.structures: dict[Selection, Structure] = {}
        """Among each team's personas, and among the people."""
        for team in self.surveyed:
            if team.is_compared and (found := measure_scales(team, design.people)):
                self.structures[team] = found
        if design.people:
            measure_people(self.people, design.instrument.name, context.keyed_scales, design.people)
            self.structures[self.people] = design.people.structure
        self.places = measure_map(self, design.map) if design.map else []
        self.standings = (
            measure_standings(self, design, design.published, self.observations())
            if design.published
            else []
        )
        self.rankings = self._measure_wordings() if design.procedure.wordings > 1 else []

        # A comparison goes round by round, and leads with the values.
        rounds = {team.condition: team.occasion.round for team in self.surveyed}
        keys = sorted(self.compared, key=lambda key: (rounds[key.condition], key.group == "team"))
        self.compared = {key: self.compared[key] for key in keys}
        self.terms = _terms(design)

    def who(self, team: TeamFigures) -> str:
        return self.name(team.model) if self.several_teams else self.team

    def with_team(self, team: str, *labels: str) -> tuple[str, ...]:
        """A row's labels or their headings, which name the team only where there are several."""
        return (team,) * self.several_teams + labels

    def by_wording(self, team: TeamFigures) -> list[TeamFigures]:
        wordings = range(1, self.design.procedure.wordings + 1)
        return [
            self._by_occasion[team.model, self._first._replace(wording=each)] for each in wordings
        ]

    def _measure_with(self, scoring: Scoring, teams: list[TeamFigures]) -> None:
        """The teams, the baselines and the people."""
        prefix, is_main = scoring.prefix, scoring is self.scoring
        humans = TeamAnswers.of_people(scoring, self.humans.groups)
        baselines = scoring.baselines(humans.groups) if self.has_reference else {}
        for team in teams:
            arrays = team.arrays
            answers = team.answers if is_main else TeamAnswers.of(scoring, arrays, arrays.members)
            if self.scoring.prefix:
                team.add(dict.fromkeys(HEADLINE, Estimate(coverage=team.coverage)))
            for name in HEADLINE:
                exists = self.has_reference if name == "alignment" else len(team.members) > 1
                compared = exists and is_main and team.is_compared
                team.add(answers.measure(name, prefix, team.coverage), compared=compared)
            figures = _beside_humans(answers.headline(), answers.of_humans())
            for name, figure in answers.equally_weighted().headline().items():
                figures[f"{name}_equal_weights"] = figure
            own = answers.alignment
            for name, misses in baselines.items():
                figures[f"alignment_over_{name}"] = own - answers.missing(misses).alignment
            if self.has_reference:
                wrong = wrong_country_alignment(scoring, arrays, answers)
                figures["wrong_country_alignment"] = replace(wrong, doubt=own.doubt)
                # The same agents stand on both sides, so what is in doubt about them cancels.
                figures["alignment_over_wrong_country"] = replace(own, doubt=0) - wrong
            team.add_distances(figures, team.coverage, prefix)
            for row in arrays.asked if self.has_reference else ():
                alone = {"alignment": TeamAnswers.of(scoring, arrays, [row]).alignment}
                coverage = arrays.coverage([row])
                team.at(arrays.personas[row].id).add_distances(alone, coverage, prefix)

        coverage = self._people_coverage
        for name, misses in baselines.items():
            baseline = Figures(
                self,
                f"baseline/{name}",
                self._first.condition,
                "team",
                BASELINES[name].replace("countries", self.groups),
            )
            baseline.add_distances(
                {"alignment": humans.missing(misses).alignment}, coverage, prefix
            )
            self.baselines[name] = baseline
        if humans.all_referenced:
            for suffix, people in (("", humans), ("_equal_weights", humans.equally_weighted())):
                figures = {name + suffix: getattr(people, name) for name in DIVERSITIES}
                self.people.add_distances(figures, coverage, prefix)

    @property
    def _people_coverage(self) -> float:
        has_data = self.humans.people.known[:, self.context.scored]
        return float(has_data.mean()) if has_data.size else 0.0

    def _measure_agents(self, team: TeamFigures) -> None:
        arrays, answers = team.arrays, team.answers
        team.add_distances(controls.noise(arrays), team.coverage, prefix="")
        team.add(self._answer_figures(arrays, arrays.members))
        invalid = arrays.by_draw(arrays.invalid[arrays.members])
        team.add(percentage(INVALID_RATE, invalid), compared=team.is_compared)
        for row in arrays.asked:
            agent = team.at(arrays.personas[row].id)
            if row in arrays.members and len(arrays.members) > 1:
                seat = arrays.members.index(row)
                figures = answers.to_teammates(seat)
                if answers.all_referenced:
                    of_people = answers.humans.to_teammates(seat)
                    figures |= {f"human_{name}": each for name, each in of_people.items()}
                agent.add_distances(figures, arrays.coverage([row]))
            agent.add(self._answer_figures(arrays, [row]))

    def _answer_figures(self, arrays: AnswerArrays, rows: list[int]) -> dict[str, Estimate]:
        """Those that read alike for a team and for one agent."""
        context, coverage = self.context, arrays.coverage(rows)
        figures = controls.asking_effects(arrays, rows)
        if self.has_reference:
            groups = [arrays.personas[row].group for row in rows]
            shown = shown_distributions(arrays, rows)
            figures |= distribution_gaps(context, shown, groups, coverage)
            if isinstance(self.scoring, MeanAnswers):
                figures["variance_ratio"] = variance_ratio(self.scoring, arrays, rows)
                figures |= _distribution_distance(
                    TeamAnswers.of(self._whole, arrays, rows), coverage
                )
        if not arrays.all_answered(rows):
            figures = {name: Estimate(coverage=each.coverage) for name, each in figures.items()}
        counts = sum((arrays.statuses.get(row, Counter()) for row in rows), Counter())
        return figures | {each.value: Estimate(counts[each], n=counts.total()) for each in Status}

    def _measure_baseline_distributions(self) -> None:
        context, groups, coverage = self.context, self.humans.groups, self._people_coverage
        shares = {"uniform": context.scales.uniform[None, None]}
        if "other_countries" in self.baselines:
            shares["other_countries"] = context.others_shares(groups)[:, None]
        for name, own in shares.items():
            self.baselines[name].add(distribution_gaps(context, own, groups, coverage))
        if self.scoring.removes_noise:
            humans = TeamAnswers.of_people(self._whole, groups)
            for name, misses in self._whole.baselines(groups).items():
                self.baselines[name].add(_distribution_distance(humans.missing(misses), coverage))

    def _measure_dimensions(self, team: TeamFigures) -> None:
        context, arrays = self.context, team.arrays
        parts = [team.answers.within(items) for items in context.dimensions.values()]
        agents = _steadied([part.headline() for part in parts])
        humans = _steadied([part.of_humans() for part in parts])
        for (name, items), own, human in zip(
            context.dimensions.items(), agents, humans, strict=True
        ):
            coverage = arrays.coverage(arrays.members, items)
            team.on(name).add_distances(own | _beside_humans(own, human), coverage)
        for agent in (None, *team.members) if has_profile(context) else ():
            compared = team.is_compared and agent is None
            for name, score, priority in profile(arrays, arrays.rows_of(agent)):
                team.on(name, agent).add({"value_score": score}, priority, compared=compared)
        if has_profile(context) and (habit := agreeing(arrays)):
            team.add({"agreeing": habit})
        invalid, usable = (
            arrays.by_draw(each[arrays.members])
            for each in (arrays.invalid, arrays.answered.astype(float))
        )
        for name, items in context.dimensions.items() if team.is_compared else ():
            team.on(name).add(
                percentage(
                    REFUSAL_RATE, invalid[..., items], name, quote=partial(arrays.quote, items)
                ),
                percentage(COVERAGE, usable[..., items], name),
            )

    def _measure_known_values(self, team: TeamFigures) -> None:
        arrays = team.arrays
        team.add(known_groups.recovery(arrays, team.known), compared=team.is_compared)
        for (row, value), lead in known_groups.leads(arrays, list(team.known)).items():
            team.on(value, arrays.personas[row].id).add({known_groups.LEAD: lead})

    def _add_difference(
        self, team: TeamFigures, name: str, occasion: Occasion
    ) -> TeamFigures | None:
        """From the same team on another occasion, which is returned if the run has it."""
        if other := self._by_occasion.get((team.model, occasion)):
            apart = team.answers.minus(other.answers)
            team.add_distances({f"{each}_{name}": apart[each] for each in apart}, team.coverage)
        return other

    def _measure_rounds(self) -> dict[TeamFigures, Round]:
        """Returns those with peers."""
        rounds = {}
        for team in (team for team in self.surveyed if team.occasion.round):
            previous = self._add_difference(team, "change", team.occasion.previous)
            self._add_difference(team, "since_start", self._first)
            if not team.occasion.control:
                alone = team.occasion._replace(control=True)
                control = self._add_difference(team, "over_control", alone)
                if previous:
                    unexposed = control.arrays if control else None
                    rounds[team] = Round(team.arrays, previous.arrays, unexposed)
            if previous:
                changed = controls.change_rate(team.arrays, previous.arrays)
                team.add({"change_rate": changed})
        for team, round_ in rounds.items():
            for agent in (None, *team.members):
                team.at(agent).add(round_.conformity(team.arrays.rows_of(agent)))
        return rounds

    def in_language(self, team: TeamFigures) -> str:
        return team.occasion.language + f" ({self.name(team.model)})" * self.several_teams

    def _measure_languages(self) -> None:
        context = self.context
        for team in self.surveyed:
            if team.occasion.language == self._first.language:
                continue
            first = self._add_difference(team, OVER_FIRST_LANGUAGE, self._first)
            assert first
            apart = gaps(team.answers.agents, first.answers.agents)
            distance = diversity.alignment(apart, context.spans, team.answers.weights)
            coverage = min(team.coverage, first.coverage)
            team.add_distances({LANGUAGE_DISTANCE: replace(distance, closeness=False)}, coverage)
            if has_profile(context):
                for name, change in priority_changes(team.arrays, first.arrays).items():
                    team.on(name).add({f"{PRIORITY}_{OVER_FIRST_LANGUAGE}": change})

    def _measure_wordings(self) -> list[Ranking]:
        for team in self.surveyed:
            if team.occasion.wording > 1:
                self._add_difference(team, "over_first_wording", self._first)
        worded = {
            team.model: [each.answers for each in self.by_wording(team)] for team in self.teams
        }
        rankings = [found for metric in HEADLINE if (found := ranking(worded, metric))]
        for each in rankings:
            metric, pairs = self.scoring.prefix + each.metric, len(each.leads)
            self.at("all", self._first.condition).add(
                {
                    f"{metric}_rank_concordance": each.concordance,
                    f"{metric}_swapped_pairs": Estimate(len(each.swapped), n=pairs),
                    f"{metric}_reversed_pairs": Estimate(len(each.reversed), n=pairs),
                }
            )
        return rankings


def _terms(design: Design) -> dict[str, object]:
    procedure = design.procedure
    return {
        "their items": design.instrument.items,
        "the name of their instrument": design.instrument.name,
        "their human reference": design.reference.shares,
        "the sizes of their human samples": design.reference.sizes,
        "the people whom the agents stand for": {
            tuple(p.group for p in team.personas if p.id in team.members) for team in design.teams
        },
        "the way of asking": (procedure.ask, procedure.order, procedure.recorded),
        "their languages": procedure.languages,
        "who sees whom": design.graph if len(design.teams[0].members) > 1 else None,
    }


def _distribution_distance(whole: TeamAnswers, coverage: float) -> dict[str, Estimate]:
    return {"distribution_distance": replace(whole.alignment, closeness=False).estimate(coverage)}


def _steadied(parts: list[dict[str, Distance]]) -> list[dict[str, Distance]]:
    """Each figure borrows the spread of the same figure in the other dimensions."""
    steady = {name: borrowing([each[name] for each in parts]) for name in next(iter(parts), ())}
    return [{name: each[place] for name, each in steady.items()} for place in range(len(parts))]


def _beside_humans(
    agents: Mapping[str, Distance], humans: Mapping[str, Distance]
) -> dict[str, Distance | Difference]:
    names = DIVERSITIES if humans else ()
    return {**humans, **{f"{n}_over_humans": agents[n] - humans[f"human_{n}"] for n in names}}
