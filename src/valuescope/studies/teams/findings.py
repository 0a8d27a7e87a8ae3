"""What the search found, in sentences. The figure from held-out items comes first."""

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.engine.prices import dollars
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    ENOUGH_COVERAGE,
    HUMAN_DIVERSITY,
    MISSING_DATA,
    STUDY_DESIGN,
    not_shown,
    weigh_all,
)
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.teams.config import Goal
from valuescope.studies.teams.measures import DIVERSITY, HUMANS, MIXED, ListedTeam, TeamsResults
from valuescope.studies.teams.saved import TEAM_FILE
from valuescope.studies.teams.search import FEWEST_ITEMS_TO_SPLIT

GOALS: dict[Goal, str] = {
    "knee": "best balance",
    "diversity": "most diverse",
    "alignment": "most aligned",
}
METRICS = {DIVERSITY: "diversity", "alignment": "alignment"}

SEARCH_GAIN = Topic("search_gain", "The search's pick does better or worse than its baseline")
SEARCH_RESULT = Topic("search_result")


def findings(results: TeamsResults) -> list[Finding | None]:
    parts = (_held_out, _with_noise, _chosen, _thin, _range, _gap, _unproven)
    return [part(results) for part in parts]


def team_count(count: float) -> str:
    return counted(int(count), "team") if count < 1e12 else f"{count:.1e} teams".replace("e+", "e")


def _held_out(results: TeamsResults) -> Finding | None:
    criteria, mixed = results.criteria, results.search.mixed
    if not criteria.size and mixed and mixed.count == 1:
        return STUDY_DESIGN.finding(
            "",
            "Each seat has one model, so there is no choice of models to make.",
            "Add the surveys of other models, or let --size K choose among the cultures.",
        )
    figures = results.held_out.get(criteria.goal, {})
    scored = [m for m in METRICS if figures.get(f"held_out_{m}", Estimate()).value is not None]
    if not scored:
        return STUDY_DESIGN.caution(
            "",
            "The choice could not be checked on held-out items, so its figures flatter it.",
            f"That takes {FEWEST_ITEMS_TO_SPLIT} items or more, and a team that is within the "
            "limits on half of them.",
        )
    gains = {m: figures.get(f"held_out_{m}_over_baseline", Estimate()) for m in scored}
    baseline = "a random choice of cultures" if criteria.size else "the best single-model team"
    own = " and ".join(f"{METRICS[m]} {stated(figures[f'held_out_{m}'])}" for m in scored)
    searched = " and ".join(number(figures[f"searched_{m}"].value) for m in scored)
    detail = (
        f"Picked on half of the items, it has {own} on the other half, against {searched} on "
        "those it was picked on."
    )
    if any(gain.value is None for gain in gains.values()):
        headline = "No single-model team is eligible, so the choice has no baseline."
        return STUDY_DESIGN.finding("held-out", headline, detail)
    # With noise left in, picking the noisiest agents would pass for a gain in diversity.
    found = weigh_all({m: gains[m] for m in scored if results.pool.removes_noise or m != DIVERSITY})
    if not found:
        headline = "The search's gain in diversity cannot be told from noise."
        return STUDY_DESIGN.finding("held-out", headline, detail)
    sought = [m for m in found if criteria.goal in ("knee", METRICS[m])]
    better = listed([METRICS[m] for m in sought if found[m].side == "above"])
    worse = listed([METRICS[m] for m in found if found[m].side == "below"])
    verdict = f"is not clearly better than {baseline}"
    if better:
        verdict = f"beats {baseline} in {better}" + f", but loses in {worse}" * bool(worse)
    elif worse:
        verdict = f"falls below {baseline} in {worse}"
    changes = " and ".join(f"{stated(found[m].figure, signed=True)} in {METRICS[m]}" for m in found)
    detail += f" Its held-out gain is {changes}."
    if missed := len(results.search.splits) - int(figures["held_out_splits"].value or 0):
        detail += (
            f" In {missed} of {len(results.search.splits)} splits no team was within the limits."
        )
    shown = bool(better or worse)
    if not shown:
        detail += f" {not_shown(found.values(), 'a gain', unit=' points')}"
    headline = f"On held-out items, the search's pick {verdict}."
    return SEARCH_GAIN.finding("held-out", headline, detail, shown=shown)


def _with_noise(results: TeamsResults) -> Finding | None:
    if results.pool.removes_noise:
        return None
    return STUDY_DESIGN.caution(
        "",
        "These are the paper's figures, with the noise of single answers left in.",
        "A noisier model therefore seems more diverse. For figures without it, search surveys that "
        "have two askings an item and the default scoring.",
    )


def _chosen(results: TeamsResults) -> Finding:
    team = results.chosen
    figures = f"diversity {stated(team.diversity)}"
    if team.alignment.value is not None:
        figures += f" and alignment {stated(team.alignment)}"
    detail = f"On all items it has {figures}."
    if (people := results.of_team(team)[f"human_{DIVERSITY}"]).value is not None:
        detail += f" The people of its cultures have diversity {stated(people)}."
    if team.cost is not None:
        detail += f" Its part of the survey cost {dollars(team.cost)}."
    if results.pool.flags:
        detail += " Give that file to a study as --config."
    else:
        detail += " Its models come from recordings: fill in their providers before you use it."
    models = list(dict.fromkeys(member.model for member in team.members))
    who = results.name(models[0]) if len(models) == 1 else counted(len(models), "model")
    return SEARCH_RESULT.finding(
        "chosen",
        f"The chosen team, {who} as {listed(team.seats)}, is saved as {TEAM_FILE}.",
        detail,
    )


def _thin(results: TeamsResults) -> Finding | None:
    thin = [
        f"{results.name(member.model)} as {member.seat} has {member.percent_covered}%"
        for member in results.chosen.members
        if member.coverage < ENOUGH_COVERAGE
    ]
    if not thin:
        return None
    return MISSING_DATA.caution(
        "chosen",
        "Some answers of the chosen team are missing.",
        f"{listed(thin, 4)}. On fewer answers, an agent wins its seat by chance more easily; "
        "--min-coverage sets the bar.",
    )


def _range(results: TeamsResults) -> Finding | None:
    mixed = results.search.mixed
    if not mixed or mixed.count == 1:
        return None
    (least,), (most,) = (results.of_kind(kind, MIXED) for kind in ("least_diverse", "most_diverse"))
    detail = "The ends of so many teams owe something to chance."
    for aligned in results.of_kind("most_aligned", MIXED):
        detail += (
            f" Alignment reaches {stated(aligned.alignment)}. The front, where neither "
            f"figure can rise unless the other falls, holds {counted(len(mixed.front), 'team')}."
        )
    limited = results.criteria.max_cost is not None or results.criteria.min_alignment is not None
    return SEARCH_RESULT.finding(
        "models",
        f"Over {team_count(mixed.count)}, diversity{' within the limits' * limited} runs from "
        f"{number(least.diversity.value)} to {number(most.diversity.value)}.",
        detail,
    )


def _gap(results: TeamsResults) -> Finding | None:
    model, size = results.widest_model, len(results.chosen.seats)
    if results.criteria.size:
        model = results.chosen.members[0].model
    teams = {len(team.seats): team for team in results.of_kind("most_diverse_cultures", model)}
    if len(teams) < 2:
        return None
    if size not in teams or size == max(teams):
        # With every culture in the team there is no choice to report.
        size = min(max(min(teams), 5), max(teams) - 1)
    team = teams.get(size, teams[min(teams)])
    size = len(team.seats)
    detail = f"The search picks {listed(sorted(team.seats), 8)}, at {stated(team.diversity)}"
    people = results.of_size(model, size)[f"human_max_{DIVERSITY}"]
    if people.value is None or not results.pool.removes_noise:
        lowest = results.of_size(model, size)[f"min_{DIVERSITY}"]
        return SEARCH_RESULT.finding(
            "cultures",
            f"With {size} agents of {results.name(model)}, the choice moves diversity from "
            f"{number(lowest.value)} to {number(team.diversity.value)}.",
            f"{detail}. The ends of many choices owe something to chance.",
        )
    gaps = weigh_all({n: results.of_size(model, n)[f"max_{DIVERSITY}_over_humans"] for n in teams})
    below = sum(gap.side == "below" for gap in gaps.values())
    where = "at every team size" if below == len(gaps) else f"at {below} of {len(gaps)} team sizes"
    verdict = f"is clearly less diverse than the people's {where}"
    return HUMAN_DIVERSITY.finding(
        "cultures",
        f"The most diverse choice of cultures for {results.name(model)} "
        f"{verdict if below else 'is not clearly less diverse than that for the people'}.",
        f"{detail}; among the same cultures, the people's reach {stated(people)}. "
        f"The difference is {stated(gaps[size].figure, signed=True)}.",
        "" if below else not_shown(gaps.values(), "a difference", unit=" points"),
        shown=bool(below),
    )


def _unproven(results: TeamsResults) -> Finding | None:
    mixed, sentences = results.search.mixed, []
    open_ = [team for team in results.teams if team.bound is not None]
    sentences += [_bound(team) for team in open_ if team.model == MIXED]
    if mixed and not mixed.front_proven:
        sentences.append("The front and its knee are the best found.")
    if others := [team for team in open_ if team.model != MIXED]:
        who = listed(list(dict.fromkeys(results.name(team.model) for team in others)))
        sentences.append(
            f"For {who.replace(HUMANS, 'the people')}, {counted(len(others), 'choice')} of "
            "cultures may be improved on; teams.csv has each one's bound."
        )
    if not sentences:
        return None
    headline = "There are too many teams to score, and some results are not proven best."
    return SEARCH_RESULT.caution("", headline, " ".join(sentences))


def _bound(team: ListedTeam) -> str:
    figure = team.alignment if team.kind == "most_aligned" else team.diversity
    return (
        f"The {team.kind.replace('_', ' ')} team found has {number(figure.value)}, and none goes "
        f"past {number(team.bound)}."
    )
